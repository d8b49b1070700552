/* The series of the cart of model/cart_lanes.h. The rigid body has those of cos(theta_i) w_i, so
 * the momentum along the rail costs no product. The load on each link costs one, of cos(theta_i)
 * with the moment (h_i a + d_i v) / A_i, and another in a magnetic field. Its term in the newest
 * order of a is not known yet, and is what lane_recoil solves for. */
#ifndef LANE_CART_SERIES_H
#define LANE_CART_SERIES_H

#include "model/cart_lanes.h"
#include "taylor/series_lanes.h"

typedef struct {
    lane_recoil recoil;
    lane lever[LANE_LINKS]; /* These three are per inertia A_i. */
    lane drag[LANE_LINKS];
    lane field[LANE_LINKS];
    lane moment[DP_MAX_DEGREE][LANE_LINKS];
    lane free_mass; /* What `per_mass` is the reciprocal of, unless the cart is held. */

    bool charged;
    bool feels_rates; /* The force on the cart depends on some rate. */
} lane_cart_series;

/* Order 0 of the forces, before the joints' modes are known. */
DPI_INLINE void lane_begin_cart(const lane_coefficients *k, const lane_cart *cart,
                                const lane_products *products, const lane_orders own[2],
                                lane_series *series, lane_cart_series *more) {
    const lane_pose *pose = &series->term[0].pose;
    const lane v = own[1].at[0];
    LANE_FOR_LINKS (i) {
        more->recoil.lever[i] = lane_of_link(cart->lever, i);
        more->lever[i] = more->recoil.lever[i] * k->per_inertia[i];
        more->drag[i] = lane_of_link(cart->drag, i) * k->per_inertia[i];
        more->field[i] = lane_of_link(cart->field, i) * k->per_inertia[i];
        series->load[i] -=
            lane_cart_wake(cart, i, pose->sin[i], pose->cos[i]) * v * k->per_inertia[i];
    }
    more->charged = lane_any(LANE_MASK(lane_largest(more->field) > 0));
    more->feels_rates = more->charged || lane_any(LANE_MASK(LANE_FROM(cart->damping) > 0));
    more->recoil.force =
        LANE_FROM(cart->force) +
        lane_cart_force(cart, own[0].at[0], v, products->sin_rate, products->cos_rate);
}

/* Completes the recoil, once the series knows which joints are held. Gives the frequency that the
 * cart's forces set. */
DPI_INLINE lane lane_couple_cart(const lane_coefficients *k, const lane_cart *cart, lane_bits held,
                                 const lane_series *series, lane_cart_series *more) {
    lane_recoil *recoil = &more->recoil;
    const lane *cosine = series->term[0].pose.cos;
    lane push[LANE_LINKS];
    lane taken[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        push[i] = -more->lever[i] * cosine[i];
    }
    lane_solve_for_rates(series, true, push, recoil->response);
    LANE_FOR_LINKS (i) {
        recoil->passed[i] = -k->inertia[i] * recoil->response[i];
        taken[i] = recoil->lever[i] * cosine[i] * recoil->response[i];
    }
    more->free_mass = LANE_FROM(cart->mass) + lane_total(taken);
    recoil->per_mass = lane_where(~held, 1.0 / more->free_mass);
    const lane square =
        LANE_FROM(cart->spring) + lane_abs(recoil->force) * lane_largest(more->lever);
    return lane_max(lane_sqrt(square * recoil->per_mass),
                    LANE_FROM(cart->damping) * recoil->per_mass);
}

/* The rates for the links' momenta, per inertia, and the momentum along the rail. */
DPI_INLINE lane lane_solve_on_cart(const lane_series *series, const lane_recoil *recoil,
                                   const lane momentum[LANE_LINKS], lane along_rail,
                                   lane rate[LANE_LINKS]) {
    lane taken[LANE_LINKS];
    lane_solve_for_rates(series, true, momentum, rate);
    LANE_FOR_LINKS (i) {
        taken[i] = recoil->passed[i] * momentum[i];
    }
    const lane speed = (along_rail - lane_total(taken)) * recoil->per_mass;
    LANE_FOR_LINKS (i) {
        rate[i] += recoil->response[i] * speed;
    }
    return speed;
}

/* Once order n of the velocity, its `speed`, is known, so is order n - 1 of the moments. This adds
 * order n of the loads on the links, without the term in order n of a. `per_time` is n over the
 * unit. The next order waits for `speed`, so that comes last. */
DPI_INLINE void lane_add_cart_loads(lane_cart_series *more, const lane_term *term, int n,
                                    lane per_time, lane speed, const lane *v,
                                    lane load[LANE_LINKS]) {
    lane sum[2][LANE_LINKS];
    LANE_FOR_LINKS (i) {
        const lane dragged = more->drag[i] * v[n - 1];
        more->moment[n - 1][i] = (more->lever[i] * per_time) * speed + dragged;
        sum[0][i] = dragged * term[1].pose.cos[i];
        sum[1][i] = n % 2 == 0 ? more->moment[n - 2][i] * term[2].pose.cos[i] : lane_all(0);
    }
    for (ptrdiff_t k = (n - 1) / 2 * 2 - 1; k > 0; k -= 2) {
        LANE_FOR_LINKS (i) {
            sum[0][i] += more->moment[k][i] * term[n - k].pose.cos[i];
            sum[1][i] += more->moment[k - 1][i] * term[n - k + 1].pose.cos[i];
        }
    }
    LANE_FOR_LINKS (i) {
        const lane per_speed =
            (more->lever[i] * per_time) * term[1].pose.cos[i] + more->drag[i] * term[0].pose.cos[i];
        load[i] = (load[i] - (sum[0][i] + sum[1][i])) - per_speed * speed;
    }
    for (int m = 0; m <= n && more->charged; m++) {
        LANE_FOR_LINKS (i) {
            load[i] -= more->field[i] * (v[m] * term[n - m].pose.sin[i]);
        }
    }
}

#endif
