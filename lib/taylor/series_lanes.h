/* The Taylor series of the motion, from the momentum equations of model.h.
 *
 * Series are carried for the sines and cosines of both angles and of their difference, and for the
 * rates. Each order costs nine Cauchy products and one 2 x 2 solve with the mass matrix of the
 * start. The series run in x = (t - start) / unit. */
#ifndef LANE_SERIES_H
#define LANE_SERIES_H

#include "math/state_lanes.h"
#include "taylor/products_lanes.h"

#include <dpend/integrator.h>

static const double lane_reciprocal[DP_MAX_DEGREE + 1] = {
    0,        1.0,      1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,
    1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17,
    1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23, 1.0 / 24};

typedef struct {
    _Alignas(64) lane_term term[DP_MAX_DEGREE + 1];
    lane unit;
    /* Factors that stay the same for every order. */
    lane inverse_det;
    lane across;                 /* The top right entry of the mass matrix, over A_1. */
    lane gain[LANE_LINKS];       /* Each rate's share of the solution for link 1. */
    lane carried[LANE_LINKS];    /* coupling_i w_j */
    lane exchanging[LANE_LINKS]; /* s w_j */
    lane_products ahead;         /* When packed: the middle of the next order's products. */
    /* Only with loads. */
    lane keep[LANE_LINKS];     /* Each rate's share of link 2's momentum. */
    lane load[LANE_LINKS];     /* In: order n - 1 of the loads, per inertia. */
    lane momentum[LANE_LINKS]; /* Out: the right-hand side for order n of the rates. */
} lane_series;

/* A cart's part in the solve. The links' rates are first found as if its velocity did not change,
 * and each unit of that change then adds `response` to them. The mass matrix is symmetric, so the
 * same response tells how much of each link's momentum the cart takes. */
typedef struct {
    lane lever[LANE_LINKS]; /* h_i */
    lane response[LANE_LINKS];
    lane passed[LANE_LINKS]; /* -A_i response_i */
    lane per_mass;           /* Of the cart with the links hinged on it; 0 while it is held. */
    lane force;              /* In: order n - 1 of dP/dt. */
    lane impulse;            /* Out: what is left of that for the cart... */
    lane speed;              /* ...and order n of its velocity. */
} lane_recoil;

/* Order 0. The caller then chooses `unit`. */
DPI_INLINE lane_products lane_begin_series(const lane_coefficients *k, const lane_state *state,
                                           lane_series *series) {
    lane_term *first = &series->term[0];
    const lane *rate = &state->y[LANE_LINKS];
    lane_find_pose(state->y, LANE_FIRST(state->carry) - LANE_SECOND(state->carry), &first->pose);
    series->inverse_det = 1.0 / lane_determinant(k, &first->pose);
    series->across = LANE_FIRST(k->coupling) * first->pose.c + LANE_FIRST(k->rotor);
    LANE_FOR_LINKS (i) {
        first->rate[i] = rate[i];
        series->gain[i] =
            LANE_BY_LINK(i, lane_all(1), -lane_across(k, i, first->pose.c)) * series->inverse_det;
        series->carried[i] = k->coupling[i] * LANE_OTHER(rate, i);
        series->exchanging[i] = first->pose.s * LANE_OTHER(rate, i);
    }
    first->s_rate1 = first->pose.s * LANE_FIRST(rate);
    lane_products products = lane_multiply(first, first);
    products.s_rate1_rate2 = LANE_SPREAD_SECOND(products.s_rate1_rate2);
    return products;
}

/* Order n - 1 of the applied torques. */
DPI_INLINE void lane_series_torque(const lane_coefficients *k, unsigned terms, int n,
                                   const lane_term *last, const lane_products *products,
                                   lane torque[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        torque[i] = k->force_y[i] * last->pose.sin[i];
    }
    if (terms & DPI_PUSH_TERMS) {
        LANE_FOR_LINKS (i) {
            torque[i] += k->force_x[i] * last->pose.cos[i];
            torque[i] = n == 1 ? torque[i] + k->torque[i] : torque[i];
        }
    }
    if (terms & DPI_VELOCITY_TERMS) {
        LANE_FOR_LINKS (i) {
            torque[i] += lane_velocity_torque(
                k, i, products->rate[i], LANE_OTHER(products->rate, i),
                LANE_OTHER(products->s_rate, i), LANE_OTHER(products->c_rate, i));
        }
    }
}

/* Order n of the products, less the two end terms that hold order n itself. */
DPI_INLINE lane_products lane_inner_products(const lane_series *series, int n,
                                             const lane_products *last) {
    const lane_term *term = series->term;
    if (LANE_LINKS == 2 || n == 1) {
        return lane_middle_products(term, (unsigned)n, 1);
    }
    /* A lone pendulum has registers to spare for the newest rates, and would wait on memory. */
    lane_term newest = {.pose = term[n - 1].pose, .s_rate1 = LANE_FIRST(last->s_rate)};
    LANE_FOR_LINKS (i) {
        newest.rate[i] = last->rate[i];
    }
    if (n == 2) {
        return lane_multiply(&newest, &newest);
    }
    lane_products sum = series->ahead;
    lane_add_both_ways(&term[1], &newest, &sum);
    return sum;
}

/* Back-substitution gives both rates the same rounding error. Separate errors would kick the stiff
 * mode of a light link 1. */
DPI_INLINE void lane_solve_for_rates(const lane_series *series, bool loaded,
                                     const lane momentum[LANE_LINKS], lane rate[LANE_LINKS]) {
    const lane eliminated = LANE_FIRST(momentum) - series->across * LANE_SECOND(momentum);
    LANE_FOR_LINKS (i) {
        rate[i] =
            series->gain[i] * eliminated + (loaded ? series->keep[i] * LANE_SECOND(momentum)
                                                   : LANE_BY_LINK(i, lane_all(-0.0), momentum[i]));
    }
}

/* Computes order n. `products` arrives at order n - 1 and leaves at order n. `dense` receives the
 * coefficient of x^n in the angles and the rates. Each order waits for the one before, so the sums
 * are bracketed to keep that wait short. `recoil` is NULL for a fixed pivot. */
DPI_INLINE void lane_extend_on_pivot(const lane_coefficients *k, unsigned terms, bool loaded, int n,
                                     lane_recoil *recoil, lane_series *series,
                                     lane_products *products, lane_term *next, lane_stored *dense) {
    const lane integrate = series->unit * lane_reciprocal[n];
    const lane_term *first = &series->term[0];

#ifdef LANE_PACKED
    lane_products sum = lane_inner_products(series, n, products);
#endif
    lane momentum[LANE_LINKS];
    lane coupled[LANE_LINKS]; /* The terms that wait longest for the order before. */
    lane_pose pose;
    lane_series_torque(k, terms, n, &series->term[n - 1], products, momentum);
    pose.c = (LANE_SECOND(products->s_rate) - LANE_FIRST(products->s_rate)) * integrate;
    pose.s = (LANE_FIRST(products->c_rate) - LANE_SECOND(products->c_rate)) * integrate;
    LANE_FOR_LINKS (i) {
        pose.sin[i] = products->cos_rate[i] * integrate;
        pose.cos[i] = products->sin_rate[i] * -integrate;
        dense[i] = products->rate[i] * integrate;
        momentum[i] = (loaded ? momentum[i] + series->load[i] : momentum[i]) * integrate;
        coupled[i] =
            (k->twist[i] * integrate) * products->s_rate1_rate2 + series->carried[i] * pose.c;
    }
    lane_store_pose(&pose, next);
#ifndef LANE_PACKED
    /* Placed after the old products are used up, the long sums get every register. */
    lane_products sum = lane_inner_products(series, n, products);
#endif

    /* With the known part of c w_j moved across, the momenta are linear in the new rates. */
    LANE_FOR_LINKS (i) {
        momentum[i] = (momentum[i] - k->coupling[i] * LANE_OTHER(sum.c_rate, i)) - coupled[i];
        if (loaded) {
            series->momentum[i] = momentum[i];
        }
    }
    if (LANE_LINKS == 1 && n >= 2) {
        /* Here the long sums give the CPU work while the solve waits for its input. */
        series->ahead = lane_middle_products(series->term, (unsigned)n + 1, 2);
    }
    lane rate[LANE_LINKS];
    lane_solve_for_rates(series, loaded, momentum, rate);
    if (recoil != NULL) {
        lane taken[LANE_LINKS];
        LANE_FOR_LINKS (i) {
            taken[i] = recoil->lever[i] * (sum.cos_rate[i] + pose.cos[i] * first->rate[i]) +
                       recoil->passed[i] * momentum[i];
        }
        recoil->impulse = recoil->force * integrate - lane_total(taken);
        recoil->speed = recoil->impulse * recoil->per_mass;
        LANE_FOR_LINKS (i) {
            rate[i] += recoil->response[i] * recoil->speed;
        }
    }

    lane exchange[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        sum.s_rate[i] += pose.s * first->rate[i];
        products->s_rate[i] = sum.s_rate[i] + first->pose.s * rate[i];
        exchange[i] = series->exchanging[i] * rate[i];
    }
    products->s_rate1_rate2 = (LANE_SPREAD_SECOND(sum.s_rate1_rate2) +
                               LANE_FIRST(sum.s_rate) * LANE_SECOND(first->rate)) +
                              (exchange[0] + LANE_OTHER(exchange, 0));
    next->s_rate1 = LANE_FIRST(products->s_rate);
    LANE_FOR_LINKS (i) {
        dense[LANE_LINKS + i] = next->rate[i] = products->rate[i] = rate[i];
        products->c_rate[i] = (sum.c_rate[i] + pose.c * first->rate[i]) + first->pose.c * rate[i];
        products->sin_rate[i] =
            (sum.sin_rate[i] + pose.sin[i] * first->rate[i]) + first->pose.sin[i] * rate[i];
        products->cos_rate[i] =
            (sum.cos_rate[i] + pose.cos[i] * first->rate[i]) + first->pose.cos[i] * rate[i];
    }
}

DPI_INLINE void lane_extend_series(const lane_coefficients *k, unsigned terms, bool loaded, int n,
                                   lane_series *series, lane_products *products, lane_term *next,
                                   lane_stored *dense) {
    lane_extend_on_pivot(k, terms, loaded, n, NULL, series, products, next, dense);
}

#endif
