/* The functions of the formula language, to about 1 ulp. The minimax coefficients are those of
 * Sun's fdlibm, and for tanh of Moshier's Cephes. */
#ifndef LANE_FUNCTIONS_H
#define LANE_FUNCTIONS_H

#include "math/elementary_lanes.h"
#include "math/state_lanes.h"

#define LANE_LN2_HEAD 6.93147180369123816490e-01 /* Its multiples are exact. */
#define LANE_LN2_TAIL 1.90821492927058770002e-10

/* NaN beyond DPI_MAX_ANGLE. */
DPI_OUTLINE void lane_any_sincos(lane x, lane *sine, lane *cosine) {
    const lane_bits near = LANE_MASK(lane_abs(x) < 1e6);
    if (lane_any(~near)) {
        lane turns;
        const lane_bits in_range = LANE_MASK(lane_abs(x) <= DPI_MAX_ANGLE);
        x = lane_select(near, x, lane_select(in_range, lane_wrap(x, &turns), lane_all(NAN)));
    }
    lane_sincos(x, lane_all(0), sine, cosine);
}

/* exp(x + tail), for a tail of rounding size. It is 0 below 1e-300, clear of the subnormals. */
DPI_OUTLINE lane lane_exp(lane x, lane tail) {
    const lane shifted = x * 1.44269504088896338700e+00 + LANE_ROUNDER;
    const lane doublings = shifted - LANE_ROUNDER;
    const lane head = x - doublings * LANE_LN2_HEAD;
    const lane low = doublings * LANE_LN2_TAIL - tail;
    const lane r = head - low;
    const lane r2 = r * r;
    const lane r4 = r2 * r2;
    const lane c = r - r2 * ((1.66666666666666019037e-01 - 2.77777777770155933842e-03 * r2) +
                             r4 * ((6.61375632143793436117e-05 - 1.65339022054652515390e-06 * r2) +
                                   4.13813679705723846039e-08 * r4));
    const lane mantissa = 1.0 - ((low - (r * c) / (2.0 - c)) - head);
    const lane power = lane_from_bits((lane_to_bits(shifted) + 1023U) << 52U);
    return lane_select(LANE_MASK(x > 709), lane_all(INFINITY),
                       lane_where(~LANE_MASK(x < -690), mantissa * power));
}

/* What rounding leaves out of a b, by Dekker's splitting. */
DPI_INLINE lane lane_product_error(lane a, lane b) {
    const lane a_head = a * 134217729.0 - (a * 134217729.0 - a);
    const lane b_head = b * 134217729.0 - (b * 134217729.0 - b);
    return (((a_head * b_head - a * b) + a_head * (b - b_head)) + (a - a_head) * b_head) +
           (a - a_head) * (b - b_head);
}

/* NaN unless x is a positive, normal number. `tail` receives a few more digits. */
DPI_OUTLINE lane lane_log(lane x, lane *tail) {
    const uint64_t root_half = UINT64_C(0x3fe6a09e667f3bcd);
    const lane_bits shifted = lane_to_bits(x) + (UINT64_C(0x3ff0000000000000) - root_half);
    const lane exponent =
        lane_from_bits(shifted >> 52U | lane_to_bits(lane_all(0x1p52))) - (0x1p52 + 1023);
    const lane f = lane_from_bits((shifted & UINT64_MAX >> 12U) + root_half) - 1.0;

    /* log(1 + f) = 2 atanh(s), with the leading terms in f, which is exact. */
    const lane s = f / (2.0 + f);
    const lane s2 = s * s;
    const lane s4 = s2 * s2;
    const lane series =
        s2 * (6.666666666666735130e-01 +
              s4 * (2.857142874366239149e-01 +
                    s4 * (1.818357216161805012e-01 + s4 * 1.479819860511658591e-01))) +
        s4 * (3.999999999940941908e-01 +
              s4 * (2.222219843214978396e-01 + s4 * 1.531383769920937332e-01));
    const lane half_f2 = 0.5 * (f * f);
    const lane parabola = f - half_f2;
    const lane head = exponent * LANE_LN2_HEAD + parabola;
    const lane lost = ((exponent * LANE_LN2_HEAD - head) + parabola) +
                      (((f - parabola) - half_f2) - 0.5 * lane_product_error(f, f));
    const lane rest = s * (half_f2 + series) + (lost + exponent * LANE_LN2_TAIL);
    const lane sum = head + rest;
    *tail = rest - (sum - head);
    return lane_select(LANE_MASK(x >= DBL_MIN) & lane_is_finite(x), sum, lane_all(NAN));
}

/* A negative base needs a whole exponent. */
DPI_OUTLINE lane lane_pow(lane base, lane exponent) {
    lane tail;
    const lane logarithm = lane_log(lane_abs(base), &tail);
    const lane size =
        lane_exp(exponent * logarithm, exponent * tail + lane_product_error(exponent, logarithm));
    const lane sign = lane_select(LANE_MASK(lane_round(exponent) == exponent),
                                  1.0 - 4.0 * lane_abs(lane_round(0.5 * exponent) - 0.5 * exponent),
                                  lane_all(NAN));
    const lane at_zero = lane_select(LANE_MASK(exponent < 0), lane_all(INFINITY),
                                     lane_where(LANE_MASK(exponent == 0), lane_all(1)));
    return lane_select(LANE_MASK(lane_abs(base) < DBL_MIN), at_zero,
                       lane_select(LANE_MASK(base < 0), sign * size, size));
}

DPI_INLINE lane lane_with_sign_of(lane size, lane x) {
    return lane_from_bits(lane_to_bits(size) | (lane_to_bits(x) & UINT64_C(1) << 63U));
}

DPI_INLINE lane lane_tanh(lane x) {
    const lane x2 = x * x;
    const lane above = (-9.64399179425052238628e-1 * x2 - 9.92877231001918586564e1) * x2 -
                       1.61468768441708447952e3;
    const lane below = ((x2 + 1.12811678491632931402e2) * x2 + 2.23548839060100448583e3) * x2 +
                       4.84406305325125486048e3;
    const lane far = 1.0 - 2.0 / (lane_exp(2.0 * lane_abs(x), lane_all(0)) + 1.0);
    return lane_select(LANE_MASK(x2 < 0.390625), x + x * x2 * (above / below),
                       lane_with_sign_of(far, x));
}

/* atan(x) = atan(a) + atan((x - a) / (1 + a x)), about the nearest a of 0, 1/2, 1, 3/2 and
 * infinity. */
DPI_OUTLINE lane lane_atan(lane x) {
    static const double from[4] = {0.4375, 0.6875, 1.1875, 2.4375};
    static const double heads[4] = {4.63647609000806093515e-01, 7.85398163397448278999e-01,
                                    9.82793723247329054082e-01, 1.57079632679489655800e+00};
    static const double tails[4] = {2.26987774529616870924e-17, 3.06161699786838301793e-17,
                                    1.39033110312309984516e-17, 6.12323399573676603587e-17};
    const lane size = lane_abs(x);
    lane above = size;
    lane below = lane_all(1);
    lane head = lane_all(0);
    lane tail = lane_all(0);
    LANE_UNROLL
    for (int n = 0; n < 4; n++) {
        const lane_bits beyond = LANE_MASK(size >= from[n]);
        above = lane_select(beyond, n < 3 ? size - 0.5 * (n + 1) : lane_all(-1), above);
        below = lane_select(beyond, n < 3 ? 1.0 + size * (0.5 * (n + 1)) : size, below);
        head = lane_select(beyond, lane_all(heads[n]), head);
        tail = lane_select(beyond, lane_all(tails[n]), tail);
    }
    const lane r = above / below;
    const lane r2 = r * r;
    const lane r4 = r2 * r2;
    const lane odd =
        r2 *
        (3.33333333333329318027e-01 +
         r4 * (1.42857142725034663711e-01 +
               r4 * (9.09088713343650656196e-02 +
                     r4 * (6.66107313738753120669e-02 +
                           r4 * (4.97687799461593236017e-02 + r4 * 1.62858201153657823623e-02)))));
    const lane even =
        r4 * (1.99999999998764832476e-01 +
              r4 * (1.11111104054623557880e-01 +
                    r4 * (7.69187620504482999495e-02 +
                          r4 * (5.83357013379057348645e-02 + r4 * 3.65315727442169155270e-02))));
    return lane_with_sign_of(head - ((r * (odd - even) - tail) - r), x);
}

#endif
