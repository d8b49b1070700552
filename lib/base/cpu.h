/* Which vector instructions this build has kernels for, and which of them the CPU can run. */
#ifndef DPI_BASE_CPU_H
#define DPI_BASE_CPU_H

#include "base/exact.h"

/* The kernels' system headers, which must not fall under DPI_BEGIN_TARGET. */
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Emscripten defines __SSE2__ too, for the instructions that it emulates. */
#if defined(DPI_GNU_C) && defined(__SSE2__) && (defined(__x86_64__) || defined(__i386__))
#define DPI_HAVE_SSE2
#define DPI_VECTOR128_NAME "sse2"
#elif defined(DPI_GNU_C) && defined(__aarch64__)
#define DPI_VECTOR128_NAME "neon"
#elif defined(DPI_GNU_C) && defined(__wasm_simd128__)
#define DPI_VECTOR128_NAME "wasm"
#endif

/* GCC on Windows does not align the stack for AVX registers. */
#if defined(DPI_GNU_C) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define DPI_HAVE_AVX
#endif

/* Where there is AVX, 128 bits serve only old CPUs, and those run an ensemble member by member,
 * and a transition matrix column by column. */
#if defined(DPI_VECTOR128_NAME) && !defined(DPI_HAVE_AVX)
#define DPI_HAVE_MEMBERS128
#endif

/* The code between these two may use more instructions than the compiler's flags allow. */
#define DPI_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define DPI_BEGIN_TARGET(name)                                                                     \
    DPI_PRAGMA(clang attribute push(__attribute__((target(name))), apply_to = function))
#define DPI_END_TARGET DPI_PRAGMA(clang attribute pop)
#else
#define DPI_BEGIN_TARGET(name) DPI_PRAGMA(GCC push_options) DPI_PRAGMA(GCC target(name))
#define DPI_END_TARGET DPI_PRAGMA(GCC pop_options)
#endif

/* A CPU that runs one of these runs those before it. */
typedef enum { DPI_SCALAR, DPI_VECTOR128, DPI_AVX2, DPI_AVX512 } dpi_instruction_set;

/* A list with one entry for each instruction set of this build, to be indexed by it. */
#if defined(DPI_HAVE_AVX)
#define DPI_BY_INSTRUCTION_SET(scalar, vector128, avx2, avx512) scalar, vector128, avx2, avx512
#elif defined(DPI_VECTOR128_NAME)
#define DPI_BY_INSTRUCTION_SET(scalar, vector128, avx2, avx512) scalar, vector128
#else
#define DPI_BY_INSTRUCTION_SET(scalar, vector128, avx2, avx512) scalar
#endif

/* The same for the kernels that have no 128-bit form beside AVX. */
#ifdef DPI_HAVE_AVX
#define DPI_BY_WIDE_SET(scalar, vector128, avx2, avx512) scalar, scalar, avx2, avx512
#else
#define DPI_BY_WIDE_SET DPI_BY_INSTRUCTION_SET
#endif

dpi_instruction_set dpi_best_instruction_set(void);

const char *dpi_instruction_set_name(dpi_instruction_set set);

#endif
