/* The variation of the series of cart_lanes.h. With m_i for the moments, it takes the product rule
 * through m_i cos(theta_i), v sin(theta_i), cos(theta_i) w_i and sin(theta_i) w_i. A varied
 * parameter adds the motion's own terms, with the constants' derivatives in their place. */
#ifndef LANE_VARIED_CART_H
#define LANE_VARIED_CART_H

#include "taylor/expansion_lanes.h"
#include "taylor/variation_lanes.h"

typedef struct {
    lane sin[DP_MAX_DEGREE + 1][2];
    lane cos[DP_MAX_DEGREE + 1][2];
    lane moment[DP_MAX_DEGREE][2];
    lane cos_rate[2]; /* Of the latest order. */
    lane force;
    const lane_model *model;
    const lane_expansion *expansion;
    const lane_cart *slope; /* The constants' derivatives, or NULL if they are 0. */
    lane_varied_term *links;
    lane_orders *own; /* The variations of cart_x and cart_v. */
    bool charged;
} lane_varied_cart;

enum { LANE_TERM_SIZE = sizeof(lane_term) / sizeof(lane) };

/* Order n of the product of two series, whose orders lie so many lanes apart. */
DPI_OUTLINE lane lane_cauchy(const lane *a, ptrdiff_t a_stride, const lane *b, ptrdiff_t b_stride,
                             ptrdiff_t n) {
    lane sum = lane_all(0);
    for (ptrdiff_t k = 0; k <= n; k++) {
        sum += a[k * a_stride] * b[(n - k) * b_stride];
    }
    return sum;
}

/* Order n of the variation of pose(theta_i) w_i, where `pose` is a sine or a cosine. */
DPI_INLINE lane lane_vary_turning(const lane_varied_cart *cart, const lane *pose,
                                  const lane *varied_pose, int i, int n) {
    const lane_term *term = cart->expansion->series.term;
    return lane_cauchy(pose, LANE_TERM_SIZE, &cart->links[0][2 + i], 4, n) +
           lane_cauchy(varied_pose, 2, &term->rate[i], LANE_TERM_SIZE, n);
}

/* Order n of what follows from the links' variation alone. */
DPI_OUTLINE void lane_vary_cart_poses(int n, lane_varied_cart *cart) {
    const lane_pose *pose = &cart->expansion->series.term->pose;
    for (int i = 0; i < 2; i++) {
        cart->cos[n][i] = -lane_cauchy(&pose->sin[i], LANE_TERM_SIZE, &cart->links[0][i], 4, n);
        if (cart->charged) {
            cart->sin[n][i] = lane_cauchy(&pose->cos[i], LANE_TERM_SIZE, &cart->links[0][i], 4, n);
        }
        cart->cos_rate[i] = lane_vary_turning(cart, &pose->cos[i], &cart->cos[0][i], i, n);
    }
}

/* Order n of pose(theta_i) w_i in the motion itself. */
DPI_INLINE lane lane_turning_at(const lane_term *term, const lane *pose, int i, int n) {
    return lane_cauchy(pose, LANE_TERM_SIZE, &term->rate[i], LANE_TERM_SIZE, n);
}

/* Sets order n of the varied force on the cart, and adds that of its loads on the links, without
 * the term in order n of the varied acceleration. */
DPI_OUTLINE void lane_vary_cart_loads(int n, lane_varied_cart *cart, lane torque[2]) {
    const lane_cart_series *motion = &cart->expansion->cart;
    const lane_term *term = cart->expansion->series.term;
    const lane *v = cart->expansion->extra[1].at;
    const lane *varied_v = cart->own[1].at;
    const lane_cart *slope = cart->slope;
    lane sin_rate[2] = {lane_all(0), lane_all(0)};
    for (int i = 0; i < 2; i++) {
        const lane per_inertia = cart->model->k->per_inertia[i];
        const lane *sine = &term->pose.sin[i];
        cart->moment[n][i] = motion->drag[i] * varied_v[n];
        if (slope != NULL) {
            const lane a = (n + 1.0) * v[n + 1] / cart->expansion->series.unit;
            cart->moment[n][i] += (slope->lever[i] * a + slope->drag[i] * v[n]) * per_inertia;
            torque[i] -= slope->field[i] * per_inertia * lane_cauchy(v, 1, sine, LANE_TERM_SIZE, n);
        }
        torque[i] -= lane_cauchy(&cart->moment[0][i], 2, &term->pose.cos[i], LANE_TERM_SIZE, n) +
                     lane_cauchy(&motion->moment[0][i], 2, &cart->cos[0][i], 2, n);
        if (cart->charged) {
            torque[i] -= motion->field[i] * (lane_cauchy(varied_v, 1, sine, LANE_TERM_SIZE, n) +
                                             lane_cauchy(v, 1, &cart->sin[0][i], 2, n));
            sin_rate[i] = lane_vary_turning(cart, sine, &cart->sin[0][i], i, n);
        }
    }
    cart->force = lane_cart_force(cart->model->cart, cart->own[0].at[n], varied_v[n], sin_rate,
                                  cart->cos_rate);
    if (slope != NULL) {
        lane cos_rate[2];
        for (int i = 0; i < 2; i++) {
            sin_rate[i] = lane_turning_at(term, &term->pose.sin[i], i, n);
            cos_rate[i] = lane_turning_at(term, &term->pose.cos[i], i, n);
        }
        cart->force +=
            lane_cart_force(slope, cart->expansion->extra[0].at[n], v[n], sin_rate, cos_rate) +
            (n == 0 ? slope->force : lane_all(0));
    }
}

/* The links have order n as if the cart's varied velocity did not change. This finds that order,
 * and gives what it adds to their rates. */
DPI_OUTLINE void lane_vary_recoil(int n, lane_varied_cart *cart, lane recoil[2]) {
    const lane_cart_series *motion = &cart->expansion->cart;
    const lane_series *series = &cart->expansion->series;
    const lane_term *term = series->term;
    const lane integrate = series->unit * lane_reciprocal[n];
    lane_vary_cart_poses(n, cart);
    lane impulse = cart->force * integrate - lane_by_levers(cart->model->cart, cart->cos_rate);
    if (cart->slope != NULL) {
        const lane cos_rate[2] = {lane_turning_at(term, &term->pose.cos[0], 0, n),
                                  lane_turning_at(term, &term->pose.cos[1], 1, n)};
        impulse -= cart->slope->mass * cart->expansion->extra[1].at[n] +
                   lane_by_levers(cart->slope, cos_rate);
    }
    const lane speed = cart->own[1].at[n] = impulse * motion->recoil.per_mass;
    cart->own[0].at[n] = cart->own[1].at[n - 1] * integrate;
    for (int i = 0; i < 2; i++) {
        recoil[i] = motion->recoil.response[i] * speed;
        cart->cos_rate[i] += term->pose.cos[i] * recoil[i];
        cart->moment[n - 1][i] += motion->lever[i] * (speed / integrate);
    }
}

#endif
