/* The Taylor series of the motion, from the momentum equations of model.h.
 *
 * Series are carried for the sines and cosines of both angles and of their difference, and for the
 * rates. Each order costs nine Cauchy products and one 2 x 2 solve with the mass matrix of the
 * start. The series run in x = (t - start) / unit. */
#ifndef LANE_SERIES_H
#define LANE_SERIES_H

#include "math/state_lanes.h"
#include "model/equations_lanes.h"

#include <dpend/integrator.h>

static const double lane_reciprocal[DP_MAX_DEGREE + 1] = {
    0,        1.0,      1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,
    1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17,
    1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23, 1.0 / 24};

/* One order of every series. */
typedef struct {
    lane_pose pose;
    lane rate[LANE_LINKS];
    lane s_rate1;
} lane_term;

/* One order of the nine products. */
typedef struct {
    lane sin_rate[LANE_LINKS];
    lane cos_rate[LANE_LINKS];
    lane s_rate[LANE_LINKS];
    lane c_rate[LANE_LINKS];
    lane s_rate1_rate2;
} lane_products;

typedef struct {
    lane_term term[DP_MAX_DEGREE + 1];
    lane unit;
    lane inverse_diagonal; /* The inverse of the mass matrix, with rows scaled as in model.h. */
    lane inverse_across[LANE_LINKS];
} lane_series;

DPI_INLINE lane_products lane_multiply(const lane_term *a, const lane_term *b) {
    lane_products product;
    LANE_FOR_LINKS (i) {
        product.sin_rate[i] = a->pose.sin[i] * b->rate[i];
        product.cos_rate[i] = a->pose.cos[i] * b->rate[i];
        product.s_rate[i] = a->pose.s * b->rate[i];
        product.c_rate[i] = a->pose.c * b->rate[i];
    }
    product.s_rate1_rate2 = a->s_rate1 * b->rate[LANE_LINKS - 1];
    return product;
}

DPI_INLINE void lane_add_both_ways(const lane_term *a, const lane_term *b, lane_products *sum) {
    LANE_FOR_LINKS (i) {
        sum->sin_rate[i] += a->pose.sin[i] * b->rate[i] + b->pose.sin[i] * a->rate[i];
        sum->cos_rate[i] += a->pose.cos[i] * b->rate[i] + b->pose.cos[i] * a->rate[i];
    }
    LANE_FOR_LINKS (i) {
        sum->s_rate[i] += a->pose.s * b->rate[i] + b->pose.s * a->rate[i];
    }
    LANE_FOR_LINKS (i) {
        sum->c_rate[i] += a->pose.c * b->rate[i] + b->pose.c * a->rate[i];
    }
    sum->s_rate1_rate2 +=
        a->s_rate1 * b->rate[LANE_LINKS - 1] + b->s_rate1 * a->rate[LANE_LINKS - 1];
}

/* Order n of the products, less the two end terms that hold order n itself. It sums from the middle
 * outward, so that only the last addition waits for the newest coefficients. */
DPI_INLINE lane_products lane_inner_products(const lane_term *term, int n) {
    lane_products sum = {0};
    if (n % 2 == 0) {
        sum = lane_multiply(&term[n / 2], &term[n / 2]);
    }
    const lane_term *high = &term[n / 2 + 1];
    for (const lane_term *low = &term[(n - 1) / 2]; low != term; low--, high++) {
        lane_add_both_ways(low, high, &sum);
    }
    return sum;
}

/* Order 0. The caller then chooses `unit`. */
DPI_INLINE lane_products lane_begin_series(const lane_coefficients *k, const lane_state *state,
                                           lane_series *series) {
    lane_term *first = &series->term[0];
    lane_find_pose(state->y, LANE_FIRST(state->carry) - LANE_SECOND(state->carry), &first->pose);
    series->inverse_diagonal = 1.0 / lane_determinant(k, first->pose.s);
    LANE_FOR_LINKS (i) {
        first->rate[i] = state->y[LANE_LINKS + i];
        series->inverse_across[i] = (k->coupling[i] * first->pose.c) * series->inverse_diagonal;
    }
    first->s_rate1 = first->pose.s * LANE_FIRST(first->rate);
    lane_products products = lane_multiply(first, first);
    products.s_rate1_rate2 = LANE_SPREAD_SECOND(products.s_rate1_rate2);
    return products;
}

/* Order n - 1 of the right-hand sides. */
DPI_INLINE void lane_series_torque(const lane_coefficients *k, unsigned terms, int n,
                                   const lane_term *last, const lane_products *products,
                                   lane torque[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        torque[i] = k->force_y[i] * last->pose.sin[i];
        if (terms & DPI_PUSH_TERMS) {
            torque[i] += k->force_x[i] * last->pose.cos[i];
            if (n == 1) {
                torque[i] += k->torque[i];
            }
        }
        if (terms & DPI_VELOCITY_TERMS) {
            torque[i] += lane_velocity_torque(k, i, last->rate[i], LANE_OTHER(last->rate, i),
                                              LANE_OTHER(products->s_rate, i),
                                              LANE_OTHER(products->c_rate, i));
        }
        torque[i] -= k->twist[i] * products->s_rate1_rate2;
    }
}

/* Computes order n. `products` arrives at order n - 1 and leaves at order n. `dense` receives the
 * coefficient of x^n in the angles and the rates. */
DPI_INLINE void lane_extend_series(const lane_coefficients *k, unsigned terms, int n,
                                   lane_series *series, lane_products *products, lane_term *next,
                                   lane_stored *dense) {
    const lane integrate = series->unit * lane_reciprocal[n];
    const lane_term *first = &series->term[0];
    const lane_term *last = &series->term[n - 1];

    lane momentum[LANE_LINKS];
    lane_series_torque(k, terms, n, last, products, momentum);
    lane_pose pose;
    pose.s = (LANE_FIRST(products->c_rate) - LANE_SECOND(products->c_rate)) * integrate;
    pose.c = (LANE_SECOND(products->s_rate) - LANE_FIRST(products->s_rate)) * integrate;
    LANE_FOR_LINKS (i) {
        momentum[i] *= integrate;
        pose.sin[i] = products->cos_rate[i] * integrate;
        pose.cos[i] = products->sin_rate[i] * -integrate;
        dense[i] = last->rate[i] * integrate;
    }
    next->pose = pose;

    /* With the known part of c w_j moved across, the momenta are linear in the new rates. */
    lane_products sum = lane_inner_products(series->term, n);
    LANE_FOR_LINKS (i) {
        sum.sin_rate[i] += next->pose.sin[i] * first->rate[i];
        sum.cos_rate[i] += next->pose.cos[i] * first->rate[i];
        sum.s_rate[i] += next->pose.s * first->rate[i];
        sum.c_rate[i] += next->pose.c * first->rate[i];
    }
    LANE_FOR_LINKS (i) {
        momentum[i] -= k->coupling[i] * LANE_OTHER(sum.c_rate, i);
    }
    lane rate[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        rate[i] = series->inverse_diagonal * momentum[i] -
                  series->inverse_across[i] * LANE_OTHER(momentum, i);
        dense[LANE_LINKS + i] = next->rate[i] = rate[i];
        products->sin_rate[i] = sum.sin_rate[i] + first->pose.sin[i] * rate[i];
        products->cos_rate[i] = sum.cos_rate[i] + first->pose.cos[i] * rate[i];
        products->s_rate[i] = sum.s_rate[i] + first->pose.s * rate[i];
        products->c_rate[i] = sum.c_rate[i] + first->pose.c * rate[i];
    }
    next->s_rate1 = LANE_FIRST(products->s_rate);
    const lane with_new_rate = sum.s_rate1_rate2 + first->s_rate1 * rate[LANE_LINKS - 1];
    products->s_rate1_rate2 =
        LANE_SPREAD_SECOND(with_new_rate) + next->s_rate1 * LANE_SECOND(first->rate);
}

#endif
