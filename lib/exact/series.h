/* One Taylor step in long numbers, by the recurrences of taylor/series_lanes.h.
 *
 * The step's length h is a power of two, and is also the unit of time. So the rates are h omega,
 * integrating is a division by the order, and all coefficients are small enough for a fixed point.
 * The series goes on until its terms are below the error that is allowed. */
#ifndef DPI_EXACT_SERIES_H
#define DPI_EXACT_SERIES_H

#include "exact/equations.h"
#include "exact/products.h"

typedef struct {
    dpi_long y[4]; /* The angles and rates. */
} dpi_long_state;

typedef struct {
    /* The caller gives these their memory. `order` has room for factors.orders. */
    dpi_factors factors;
    dpi_long_state *order; /* With the rates in the step's unit. */

    int degree;
    double fall; /* The bits by which the coefficients fell at each order. */
    double h;
    dpi_long_equation equation[2]; /* In the step's unit. */
    dpi_long across[2];            /* The mass matrix's entries off its diagonal, negated. */
    dpi_long inverse_det;
    dpi_long term[DPI_TERM_COUNT]; /* Their latest order. */
    dpi_sum_of_longs product[DPI_PRODUCT_COUNT];
} dpi_long_series;

/* Expands the motion to within 2^-bits, in digits down to the depth `deepest`. False if the step h
 * is too long for that. */
bool dpi_expand_long_series(const dpi_long_equation equation[2], const dpi_long_state *start,
                            double h, int bits, int deepest, dpi_long_series *series);

/* The state after the share x of the step. `end` may be `start`. */
void dpi_sum_long_series(const dpi_long_series *series, const dpi_long_state *start,
                         const dpi_long *x, dpi_long_state *end);

#endif
