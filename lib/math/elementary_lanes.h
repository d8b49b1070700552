/* Our own sine, cosine and roots, because libm's differ between platforms in the last bit. */
#ifndef LANE_ELEMENTARY_H
#define LANE_ELEMENTARY_H

#include "math/lane.h"

/* The sine and cosine of x + tail, to about 1 ulp, for |x| < 1e6 and a tail of rounding size. The
 * three parts of pi/2 and the minimax coefficients are those of Sun's fdlibm. */
DPI_INLINE void lane_sincos(lane x, lane tail, lane *sine, lane *cosine) {
    const lane shifted = x * 6.36619772367581382433e-01 + LANE_ROUNDER;
    const lane quadrants = shifted - LANE_ROUNDER;
    const lane head = x - quadrants * 1.57079632673412561417e+00;
    const lane middle = quadrants * 6.07710050630396597660e-11;
    const lane r = head - middle;
    const lane r_tail = ((head - r) - middle) + (tail - quadrants * 2.02226624879595063154e-21);

    /* Grouped in pairs, which the CPU evaluates side by side. */
    const lane r2 = r * r;
    const lane r4 = r2 * r2;
    const lane r8 = r4 * r4;
    const lane odd = (-1.66666666666666324348e-01 + 8.33333333332248946124e-03 * r2) +
                     (r4 * (-1.98412698298579493134e-04 + 2.75573137070700676789e-06 * r2) +
                      r8 * (-2.50507602534068634195e-08 + 1.58969099521155010221e-10 * r2));
    const lane even = (4.16666666666666019037e-02 - 1.38888888888741095749e-03 * r2) +
                      (r4 * (2.48015872894767294178e-05 - 2.75573143513906633035e-07 * r2) +
                       r8 * (2.08757232129817482790e-09 - 1.13596475577881948265e-11 * r2));
    const lane half_r2 = 0.5 * r2;
    const lane parabola = 1.0 - half_r2;
    const lane sin_r = r + ((r * r2) * odd + r_tail * parabola);
    const lane cos_r = parabola + (r4 * even + (((1.0 - parabola) - half_r2) - r * r_tail));

    const lane_bits quadrant = lane_to_bits(shifted);
    const lane_bits swap = (lane_to_bits(sin_r) ^ lane_to_bits(cos_r)) & (0 - (quadrant & 1U));
    *sine = lane_from_bits(lane_to_bits(sin_r) ^ (quadrant & 2U) << 62U ^ swap);
    *cosine = lane_from_bits(lane_to_bits(cos_r) ^ ((quadrant + 1U) & 2U) << 62U ^ swap);
}

/* log2 of a positive x, at most 0.09 too low: a double's bits are nearly its logarithm. Step
 * control divides this by the order, so it needs no more. */
DPI_INLINE lane lane_rough_log2(lane x) {
    const lane_bits offset = lane_to_bits(lane_all(0x1p11));
    return lane_from_bits(lane_to_bits(x) >> 11U | offset) - (0x1p11 + 1023);
}

/* 2^x within 0.4%, for |x| < 1000. */
DPI_INLINE lane lane_rough_exp2(lane x) {
    const uint64_t fraction_bits = UINT64_MAX >> 12U;
    const lane_bits linear = lane_to_bits(x + (0x1p11 + 1023)) << 12U >> 1U;
    const lane mantissa = lane_from_bits((linear & fraction_bits) | lane_to_bits(lane_all(1)));
    const lane power = lane_from_bits(linear & ~fraction_bits);
    return (power * (1.0 / 3)) * (mantissa * mantissa + 2.0);
}

/* The power of two that brings |x| into [1, 2). Scaling by it rounds nothing. */
DPI_INLINE lane lane_reciprocal_power(lane x) {
    return lane_from_bits((UINT64_C(0x7fe) << 52U) - (lane_to_bits(x) & UINT64_C(0x7ff) << 52U));
}

#endif
