/* Every source file includes this first. It holds the compiler to IEEE doubles with one rounding
 * per operation, which is what gives the same bits on every machine. */
#ifndef DPI_BASE_EXACT_H
#define DPI_BASE_EXACT_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    defined(__RECIPROCAL_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "dpend cannot be compiled with fast-math: it would change results and hide failures"
#endif

#if (defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0)) ||                 \
    (defined(__i386__) && !defined(__SSE2_MATH__)) || (defined(_M_IX86_FP) && _M_IX86_FP < 2)
#error "dpend cannot be compiled with x87 precision: use -msse2 -mfpmath=sse"
#endif

#if defined(__clang__)
/* Clang announces only the whole of -ffast-math, and no pragma undoes the fusing that a part of it
 * brings. But it rejects this pragma under such a part, and quotes the line. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) && __clang_major__ >= 16
#pragma float_control(except, on, push) /* dpend cannot be compiled with fast-math */
#pragma float_control(pop)
#pragma float_control(precise, on)
#endif
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(DP_EXACT_FLAGS)
/* GCC ignores the standard pragma, and its SLP vectoriser fuses even with contraction off. */
#pragma GCC optimize("fp-contract=off", "no-tree-slp-vectorize", "no-math-errno")
#endif

/* Tuned for an AVX-512 CPU, GCC 12 can store the constant {1, 1, 0, 0} as {1, 1, 1, 1}. The vector
 * kernels switch AVX on for themselves. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ == 12 && defined(__AVX__)
#pragma GCC target("no-avx")
#endif

/* The kernels are fast because they are inlined and unrolled whole. Under a sanitizer that takes
 * minutes to compile. Without optimisation, or with -fno-inline, it is not wanted, nor in the files
 * that lib/meson.build marks as compact. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define DPI_SANITIZED
#endif
#endif
#if !defined(__NO_INLINE__) && !defined(DPI_SANITIZED) && !defined(__SANITIZE_ADDRESS__) &&        \
    !defined(DP_COMPACT)
#define DPI_FLATTENS
#endif

#if defined(__GNUC__) || defined(__clang__) /* clang-cl has the extensions, but not the macro. */
#define DPI_GNU_C
#ifdef DPI_FLATTENS
#define DPI_INLINE static inline __attribute__((always_inline, unused))
#else
#define DPI_INLINE static inline __attribute__((unused))
#endif
#define DPI_OUTLINE static __attribute__((noinline, unused))
#define DPI_RARE static __attribute__((noinline, unused, cold))
#define DPI_PREFETCH(address) __builtin_prefetch(address)
#else
#define DPI_INLINE static inline
#define DPI_OUTLINE static
#define DPI_RARE static
#define DPI_PREFETCH(address) ((void)0)
#endif

#endif
