/* Long numbers: whole digits in base B = 2^28, each between -B/2 and B/2.
 *
 * A digit at `place` p is worth B^p. Signed digits need no sign of their own, and 64 bits hold the
 * sum of 511 of their products. So all arithmetic gathers terms in the columns of a sum, and
 * carries once, at the end. A sum ends at a place that its caller chooses. Digits that could only
 * reach lower places are never multiplied, so a small number costs little. */
#ifndef DPI_EXACT_LONG_H
#define DPI_EXACT_LONG_H

#include "base/exact.h"

#include <stdint.h>

enum {
    DPI_DIGIT_BITS = 28,
    DPI_MOST_DIGITS = 128,
    DPI_MOST_PRODUCTS = 511,
    DPI_EVERY_PLACE = -100000 /* As a last place: keep as many digits as fit. */
};

#define DPI_BASE (INT64_C(1) << DPI_DIGIT_BITS)

_Static_assert((INT64_C(-3) >> 1) == -2, "a shift must round down"); /* NOLINT */

typedef struct {
    int low;   /* The place of digit[0]. */
    int count; /* The last of these is not 0. */
    int32_t digit[DPI_MOST_DIGITS];
} dpi_long;

typedef struct {
    int low; /* The place of column[0], which only guards the rounding. */
    int count;
    int64_t column[DPI_MOST_DIGITS];
} dpi_sum_of_longs;

/* Starts a sum at 0, which is wanted down to the place `last`. */
DPI_INLINE void dpi_open_sum(dpi_sum_of_longs *sum, int last) {
    sum->low = last - 1;
    sum->count = 0;
}

/* Gives a sum its columns up to `place`. If there is no room, its lowest ones go. */
void dpi_widen_sum(dpi_sum_of_longs *sum, int place);

/* Adds up to DPI_MOST_PRODUCTS products of digits to a column, and their carry to the next. */
DPI_INLINE void dpi_add_to_column(int64_t *column, int64_t products) {
    const int64_t carry = products >> DPI_DIGIT_BITS; /* NOLINT(hicpp-signed-bitwise) */
    column[0] += products - carry * DPI_BASE;
    column[1] += carry;
}

/* `multiple` is a small whole number. */
void dpi_add_long(dpi_sum_of_longs *sum, int multiple, const dpi_long *a);
void dpi_add_product(dpi_sum_of_longs *sum, const dpi_long *a, const dpi_long *b);

/* The sum over a small whole `divisor`, of either sign. */
void dpi_round_sum(const dpi_sum_of_longs *sum, int divisor, dpi_long *result);

/* Here and below, a result may be one of the operands. */
void dpi_multiply_longs(const dpi_long *a, const dpi_long *b, int last, dpi_long *result);

/* a + multiple b. */
void dpi_add_longs(const dpi_long *a, int multiple, const dpi_long *b, int last, dpi_long *result);

void dpi_long_of(double x, dpi_long *result);

/* The nearest double, but for one case in some 1e8. 0 below the least normal one. */
double dpi_double_of(const dpi_long *a);

/* The size of `a` is below 2 to this power, and above an eighth of that. Very low for 0. */
int dpi_bits_of(const dpi_long *a);

/* functions.c */

/* For a positive `a` in the range of doubles. */
void dpi_long_reciprocal(const dpi_long *a, int last, dpi_long *result);

void dpi_long_sincos(const dpi_long *angle, int last, dpi_long *sine, dpi_long *cosine);

#endif
