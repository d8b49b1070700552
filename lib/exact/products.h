/* The nine Cauchy products of taylor/series_lanes.h, in long numbers.
 *
 * Every coefficient is below B/2, and is stored as its digits at the places 0, -1, -2 and so on:
 * its depths. A product of series is then a convolution in both order and depth. Coefficients fall
 * from order to order, so only the first few orders have a digit at a shallow depth, and five
 * sixths of that convolution's terms are known to be 0. */
#ifndef DPI_EXACT_PRODUCTS_H
#define DPI_EXACT_PRODUCTS_H

#include "exact/long.h"

#include <stdbool.h>

/* The series that are stored. Order n of DPI_FACTOR_S_RATE1 holds order n - 1 of s w_1, so the
 * ninth product runs one order behind the rest. */
enum {
    DPI_FACTOR_SIN,
    DPI_FACTOR_COS = DPI_FACTOR_SIN + 2,
    DPI_FACTOR_S = DPI_FACTOR_COS + 2,
    DPI_FACTOR_C,
    DPI_FACTOR_S_RATE1,
    DPI_FACTOR_RATE,
    DPI_FACTOR_COUNT = DPI_FACTOR_RATE + 2
};

/* All but the last are pairs, with the rate of either link. */
enum {
    DPI_SIN_BY_RATE,
    DPI_COS_BY_RATE = DPI_SIN_BY_RATE + 2,
    DPI_S_BY_RATE = DPI_COS_BY_RATE + 2,
    DPI_C_BY_RATE = DPI_S_BY_RATE + 2,
    DPI_S_BY_BOTH_RATES = DPI_C_BY_RATE + 2,
    DPI_PRODUCT_COUNT
};

typedef int32_t dpi_factor_digits[DPI_FACTOR_COUNT];

typedef struct {
    dpi_factor_digits *digits; /* A row of `orders` for each depth. */
    int orders;
    int deepest;
    int highest_order[DPI_MOST_DIGITS]; /* With a digit at each depth, or -1. */
} dpi_factors;

void dpi_clear_factors(dpi_factors *factors, int deepest);

/* False if the coefficient is too large. */
bool dpi_store_factor(dpi_factors *factors, int factor, int order, const dpi_long *coefficient);

void dpi_open_products(const dpi_factors *factors, dpi_sum_of_longs sum[DPI_PRODUCT_COUNT]);

/* Adds those terms of order n in which the factor of the rate has an order from `first` to `last`.
 */
void dpi_convolve(const dpi_factors *factors, int n, int first, int last,
                  dpi_sum_of_longs sum[DPI_PRODUCT_COUNT]);

#endif
