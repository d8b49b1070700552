/* The two functions of long numbers that a step needs. */
#include "base/exact.h"

#include "exact/long.h"

#include <math.h>

enum { BITS_OF_A_GUESS = 48 };

/* Newton's method, y += y (1 - a y), doubles the bits of y. */
void dpi_long_reciprocal(const dpi_long *a, int last, dpi_long *result) {
    dpi_long one;
    dpi_long y;
    dpi_long_of(1, &one);
    dpi_long_of(1 / dpi_double_of(a), &y);
    const int top = y.low + y.count;
    const int digits = top - last < DPI_MOST_DIGITS ? top - last : DPI_MOST_DIGITS;
    for (int bits = BITS_OF_A_GUESS; bits < digits * DPI_DIGIT_BITS; bits *= 2) {
        dpi_long miss;
        dpi_multiply_longs(a, &y, -digits, &miss);
        dpi_add_longs(&one, -1, &miss, -digits, &miss);
        dpi_multiply_longs(&y, &miss, last, &miss);
        dpi_add_longs(&y, 1, &miss, last, &y);
    }
    *result = y;
}

/* exp(i angle) is the series of a small angle, squared again and again. That needs no pi. Each
 * squaring loses a bit, so the work is done with as many more. */
void dpi_long_sincos(const dpi_long *angle, int last, dpi_long *sine, dpi_long *cosine) {
    enum { SMALL_ANGLE_BITS = 8 };
    const int bits = dpi_bits_of(angle) + SMALL_ANGLE_BITS;
    const int halvings = bits > 0 ? bits : 0;
    const int fine = last - halvings / DPI_DIGIT_BITS - 1;
    dpi_long small;
    dpi_long_of(ldexp(1, -halvings), &small);
    dpi_multiply_longs(angle, &small, fine, &small);

    dpi_long term;
    dpi_sum_of_longs part[2]; /* The real and the imaginary one. */
    dpi_open_sum(&part[0], fine);
    dpi_open_sum(&part[1], fine);
    dpi_long_of(1, &term);
    for (int n = 0; term.count > 0; n++) {
        dpi_add_long(&part[n % 2], n % 4 < 2 ? 1 : -1, &term);
        dpi_sum_of_longs next;
        dpi_open_sum(&next, fine);
        dpi_add_product(&next, &term, &small);
        dpi_round_sum(&next, n + 1, &term);
    }
    dpi_round_sum(&part[0], 1, cosine);
    dpi_round_sum(&part[1], 1, sine);

    for (int n = 0; n < halvings; n++) {
        dpi_add_longs(cosine, 1, sine, fine, &small);
        dpi_add_longs(cosine, -1, sine, fine, &term);
        dpi_add_longs(sine, 1, sine, fine, sine);
        dpi_multiply_longs(sine, cosine, fine, sine);
        dpi_multiply_longs(&small, &term, fine, cosine);
    }
}
