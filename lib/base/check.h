/* Assertions of the library's own invariants, never of the user's input. Only test builds have
 * them: elsewhere the library must not abort. */
#ifndef DPI_BASE_CHECK_H
#define DPI_BASE_CHECK_H

#ifdef DP_ASSERTIONS
#include <assert.h>
#define DPI_ASSERT(invariant) assert(invariant)
#else
#define DPI_ASSERT(invariant) ((void)sizeof(invariant))
#endif

/* The same, for an invariant that a static analyser cannot see for itself. */
#if defined(__clang_analyzer__)
#define DPI_ASSUME(invariant) ((invariant) ? (void)0 : __builtin_unreachable())
#else
#define DPI_ASSUME(invariant) DPI_ASSERT(invariant)
#endif

#endif
