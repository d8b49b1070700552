/* The lane type: a double, or a vector of doubles on which + - * / act element by element.
 *
 * The *_lanes.h headers are written once over this type. A kernel file defines LANE_WIDTH and
 * LANE_LAYOUT before it includes them; everywhere else a lane is a plain double. Each element goes
 * through the same operations in the same order at any width, and so ends with the same bits.
 *
 * A quantity that each link has is an array `lane x[LANE_LINKS]`, in one of two layouts:
 * - By default there are two lanes, one a link, and each element is a different pendulum.
 * - With LANE_PACKED there is one pendulum, and one lane of width 2 holds both of its links. A
 *   quantity of the whole pendulum then stands in both elements. */
#ifndef LANE_H
#define LANE_H

#include "base/check.h"
#include "base/cpu.h"
#include "base/exact.h"

#ifndef LANE_WIDTH
#define LANE_WIDTH 1
#define LANE_LAYOUT scalar
#endif

/* The name under which one layout's kernel is shared between files, such as dpi_step_avx2. */
#define LANE_JOIN(name, layout) name##_##layout
#define LANE_WITH_LAYOUT(name, layout) LANE_JOIN(name, layout)
#define LANE_SHARED(name) LANE_WITH_LAYOUT(name, LANE_LAYOUT)

/* Whether a layout is among the best that the build has. The others are spared copies of code. */
#if defined(LANE_PACKED) || LANE_WIDTH > 2 || !defined(DPI_VECTOR128_NAME) ||                      \
    (LANE_WIDTH == 2 && !defined(DPI_HAVE_AVX))
#define LANE_IS_FAST 1
#else
#define LANE_IS_FAST 0
#endif

/* For a long function: only a fast vector kernel needs it inlined. */
#if LANE_WIDTH == 1 || !LANE_IS_FAST
#define LANE_LONG DPI_OUTLINE
#else
#define LANE_LONG DPI_INLINE
#endif

#ifdef LANE_PACKED
#define LANE_LINKS 1
#else
#define LANE_LINKS 2
#endif

#if defined(DPI_GNU_C) && defined(DPI_FLATTENS)
#define LANE_UNROLL _Pragma("GCC unroll 4")
#define LANE_UNROLL_FULLY _Pragma("GCC unroll 24")
#else
#define LANE_UNROLL
#define LANE_UNROLL_FULLY
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define LANE_FOR_LINKS(i)                                                                          \
    LANE_UNROLL                                                                                    \
    for (int i = 0; (i) < LANE_LINKS; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#if LANE_WIDTH == 1
typedef double lane;
typedef uint64_t lane_bits;
typedef double lane_stored;
#define LANE_MASK(comparison) (0 - (lane_bits)(comparison))
#define LANE_AT(x, element) (x)
#else
typedef double lane __attribute__((vector_size(8 * LANE_WIDTH)));
typedef uint64_t lane_bits __attribute__((vector_size(8 * LANE_WIDTH)));
/* A lane that may lie in an array of doubles. */
typedef double lane_stored __attribute__((vector_size(8 * LANE_WIDTH), aligned(8), may_alias));
#define LANE_MASK(comparison) ((lane_bits)(comparison))
#define LANE_AT(x, element) ((x)[element])
#endif

/* `x` in every element. */
DPI_INLINE lane lane_all(double x) {
    return x - (lane){0};
}

/* Built in one piece: filling in element after element would make each wait for the one before. */
DPI_INLINE lane lane_of(const double x[LANE_WIDTH]) {
#if LANE_WIDTH == 8
    return (lane){x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]};
#elif LANE_WIDTH == 4
    return (lane){x[0], x[1], x[2], x[3]};
#elif LANE_WIDTH == 2
    return (lane){x[0], x[1]};
#else
    return x[0];
#endif
}

DPI_INLINE lane_bits lane_to_bits(lane x) {
    lane_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

DPI_INLINE lane lane_from_bits(lane_bits bits) {
    lane x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

DPI_INLINE lane lane_select(lane_bits mask, lane if_set, lane if_clear) {
    return lane_from_bits((mask & lane_to_bits(if_set)) | (~mask & lane_to_bits(if_clear)));
}

DPI_INLINE lane lane_abs(lane x) {
    return lane_from_bits(lane_to_bits(x) & (UINT64_MAX >> 1U));
}

/* Gives `b` if either is NaN, as x86 does. */
DPI_INLINE lane lane_max(lane a, lane b) {
#if LANE_WIDTH == 1
    return a > b ? a : b;
#elif LANE_WIDTH == 2 && defined(DPI_HAVE_SSE2)
    return __builtin_ia32_maxpd(a, b);
#elif LANE_WIDTH == 4
    return __builtin_ia32_maxpd256(a, b);
#elif LANE_WIDTH == 8
    return _mm512_max_pd(a, b);
#else
    return lane_select(LANE_MASK(a > b), a, b);
#endif
}

DPI_INLINE lane lane_min(lane a, lane b) {
#if LANE_WIDTH == 1
    return a < b ? a : b;
#elif LANE_WIDTH == 2 && defined(DPI_HAVE_SSE2)
    return __builtin_ia32_minpd(a, b);
#elif LANE_WIDTH == 4
    return __builtin_ia32_minpd256(a, b);
#elif LANE_WIDTH == 8
    return _mm512_min_pd(a, b);
#else
    return lane_select(LANE_MASK(a < b), a, b);
#endif
}

/* Bit e is set where element e of the mask is. */
DPI_INLINE unsigned lane_flags(lane_bits mask) {
#if LANE_WIDTH == 2 && defined(DPI_HAVE_SSE2)
    return (unsigned)__builtin_ia32_movmskpd(lane_from_bits(mask));
#elif LANE_WIDTH == 4
    return (unsigned)__builtin_ia32_movmskpd256(lane_from_bits(mask));
#elif LANE_WIDTH == 8
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask);
#else
    unsigned flags = 0;
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        flags |= (unsigned)(LANE_AT(mask, e) & 1U) << e;
    }
    return flags;
#endif
}

DPI_INLINE bool lane_any(lane_bits mask) {
    return lane_flags(mask) != 0;
}

#define LANE_EVERY_ELEMENT ((1U << LANE_WIDTH) - 1)
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define LANE_FOR_EACH(e, elements)                                                                 \
    for (unsigned e = 0; (e) < LANE_WIDTH; (e)++)                                                  \
        if ((elements) >> (e)&1U)

/* NOLINTEND(bugprone-macro-parentheses) */

/* The inverse of lane_flags. */
DPI_INLINE lane_bits lane_mask_of(unsigned elements) {
    lane_bits bit = {0};
    LANE_FOR_EACH (e, LANE_EVERY_ELEMENT) {
        LANE_AT(bit, e) = 1U << e;
    }
    return LANE_MASK((bit & elements) != 0);
}

/* `x` where the mask is set, and 0 elsewhere. */
DPI_INLINE lane lane_where(lane_bits mask, lane x) {
    return lane_from_bits(mask & lane_to_bits(x));
}

/* -1, 0 or 1. */
DPI_INLINE lane lane_sign(lane x) {
    return lane_where(LANE_MASK(x > 0), lane_all(1)) - lane_where(LANE_MASK(x < 0), lane_all(1));
}

DPI_INLINE lane_bits lane_is_finite(lane x) {
    return LANE_MASK(lane_abs(x) <= DBL_MAX);
}

DPI_INLINE lane_bits lane_is_nan(lane x) {
    return ~LANE_MASK(lane_abs(x) >= 0);
}

DPI_INLINE lane lane_sqrt(lane x) {
#if LANE_WIDTH == 2 && defined(DPI_HAVE_SSE2) && !defined(__clang__)
    return __builtin_ia32_sqrtpd(x);
#elif LANE_WIDTH == 4 &&                                                                           \
    !defined(__clang__) /* Clang has dropped these two, and vectorises the loop. */
    return __builtin_ia32_sqrtpd256(x);
#elif LANE_WIDTH == 8
    return _mm512_sqrt_pd(x);
#else
    LANE_FOR_EACH (e, LANE_EVERY_ELEMENT) {
        LANE_AT(x, e) = sqrt(LANE_AT(x, e));
    }
    return x;
#endif
}

/* Adding this rounds a number below 2^51 to a whole one, which lands in the lowest bits. */
#define LANE_ROUNDER 0x1.8p52

DPI_INLINE lane lane_round(lane x) {
    return (x + LANE_ROUNDER) - LANE_ROUNDER;
}

DPI_INLINE lane lane_floor(lane x) {
    const lane nearest = lane_round(x);
    return lane_select(LANE_MASK(lane_abs(x) < 0x1p51),
                       nearest - lane_where(LANE_MASK(nearest > x), lane_all(1)), x);
}

#ifdef LANE_PACKED
/* The value of link 1, of link 2, and of the link that is not `i`. */
#define LANE_FIRST(x) ((lane){(x)[0][0], (x)[0][0]})
#define LANE_SECOND(x) LANE_SPREAD_SECOND((x)[0])
#define LANE_OTHER(x, i) ((lane){(x)[i][1], (x)[i][0]})
/* `first` for link 1, and `second` for link 2. */
#define LANE_BY_LINK(i, first, second) ((lane){(first)[0], (second)[1]})
/* Completes a quantity of the whole pendulum that was computed from x[LANE_LINKS - 1]. */
#define LANE_SPREAD_SECOND(x) ((lane){(x)[1], (x)[1]})
#else
#define LANE_FIRST(x) ((x)[0])
#define LANE_SECOND(x) ((x)[1])
#define LANE_OTHER(x, i) ((x)[1 - (i)])
#define LANE_SPREAD_SECOND(x) (x)
#define LANE_BY_LINK(i, first, second) ((i) == 0 ? (first) : (second))
#endif

/* A model's parameters: an array of lanes, or of plain doubles for one pendulum. */
#ifdef LANE_PACKED
typedef double lane_parameter;
#define LANE_FROM(parameter) lane_all(parameter)
#else
typedef lane lane_parameter;
#define LANE_FROM(parameter) (parameter)
#endif
#define LANE_PARAMETER(parameters, id) LANE_FROM((parameters)[id])

DPI_INLINE lane lane_total(const lane x[LANE_LINKS]) {
    return LANE_FIRST(x) + LANE_SECOND(x);
}

/* The larger magnitude of the two links' values. */
DPI_INLINE lane lane_largest(const lane x[LANE_LINKS]) {
    return lane_max(lane_abs(LANE_FIRST(x)), lane_abs(LANE_SECOND(x)));
}

#endif
