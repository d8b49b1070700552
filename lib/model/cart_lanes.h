/* The cart. The pivot is at x on a level rail, with velocity v and acceleration a. The kinetic
 * energy gains M v^2 / 2 + v (h_1 cos(theta_1) w_1 + h_2 cos(theta_2) w_2), where M is the whole
 * mass, and h_i is the mass times distance that angle i moves. Drag and the field see v too, and
 * give each angle the like sums d_i and g_i. So link i feels one more load,
 *
 *   -(h_i a + d_i v) cos(theta_i) - g_i v sin(theta_i)
 *
 * and the momentum along the rail, P = M v + sum of h_i cos(theta_i) w_i, obeys
 *
 *   dP/dt = force - spring x - damping v - sum of (d_i cos(theta_i) - g_i sin(theta_i)) w_i
 *
 * plus the loads on the cart: a formula, callbacks, dry friction and the rail's ends. */
#ifndef LANE_CART_H
#define LANE_CART_H

#include "model/equations_lanes.h"

#if LANE_WIDTH == 1 || defined(LANE_PACKED)
typedef dpi_cart lane_cart;
#else
typedef struct {
    DPI_CART(lane)
} lane_cart;
#endif

DPI_INLINE lane lane_of_link(const lane_parameter pair[2], int i) {
    (void)i;
    return LANE_BY_LINK(i, LANE_FROM(pair[0]), LANE_FROM(pair[1]));
}

/* The forms below are linear, so they serve values, Taylor coefficients and variations alike. */

/* d_i cos + g_i sin: the load on link i is -v times this. */
DPI_INLINE lane lane_cart_wake(const lane_cart *cart, int i, lane sine, lane cosine) {
    return lane_of_link(cart->drag, i) * cosine + lane_of_link(cart->field, i) * sine;
}

/* The part of dP/dt that depends on the state, from sin(theta_i) w_i and cos(theta_i) w_i. */
DPI_INLINE lane lane_cart_force(const lane_cart *cart, lane x, lane v,
                                const lane sin_rate[LANE_LINKS], const lane cos_rate[LANE_LINKS]) {
    lane share[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        share[i] =
            lane_of_link(cart->field, i) * sin_rate[i] - lane_of_link(cart->drag, i) * cos_rate[i];
    }
    return lane_total(share) - (LANE_FROM(cart->spring) * x + LANE_FROM(cart->damping) * v);
}

/* The sum of h_i x_i. */
DPI_INLINE lane lane_by_levers(const lane_cart *cart, const lane x[LANE_LINKS]) {
    lane share[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        share[i] = lane_of_link(cart->lever, i) * x[i];
    }
    return lane_total(share);
}

/* How far the cart moves when the links turn by a radian, roughly. */
DPI_INLINE lane lane_cart_reach(const lane_cart *cart) {
    return (lane_abs(LANE_FROM(cart->lever[0])) + lane_abs(LANE_FROM(cart->lever[1]))) /
           LANE_FROM(cart->mass);
}

#endif
