/* Folds the parameters into the constants of model.h. This file alone knows the built-in forces
 * that way. It has no packed layout. */
#ifndef LANE_CONSTANTS_H
#define LANE_CONSTANTS_H

#include "math/dual_lanes.h"
#include "math/functions_lanes.h"
#include "model/cart_lanes.h"

/* Nearer to singular than this, the links' passage through alignment outruns a double's digits. */
#define LANE_SMALLEST_DET 1e-18
#define LANE_SMALLEST_INERTIA 1e-200
/* The least of that determinant times the cart's share of the mass. The solve for the cart loses as
 * many digits when the links line up. */
#define LANE_SMALLEST_CART_DET 1e-9

/* A damped motion counts as over at this amplitude: relative to the angles at which it settles,
 * because rounding keeps it alive just below, or absolute when those are zero. */
#define LANE_REST_RELATIVE 0x1p-45
#define LANE_REST_ABSOLUTE 1e-60

/* The constants before their division by A_i. The equations are linear in them. */
typedef struct {
    lane inertia[2];
    lane coupling;
    lane rotor;
    lane force_x[2];
    lane force_y[2];
    lane torque[2];
    lane damping[2];
    lane friction;
    lane drag;
    lane field;
} lane_constants;

/* The parameters, and their derivatives by one of them. Without `slope`, those are 0. */
typedef struct {
    const lane *value;
    const lane *slope;
} lane_source;

#define LANE_P(id) ((lane_dual){p.value[id], p.slope != NULL ? p.slope[id] : lane_all(0)})

/* c1, c2, i1 or i2 of point masses or of rods. */
DPI_INLINE lane_dual lane_implied_by_shape(lane_source p, int32_t shape, int id) {
    const lane_dual length = LANE_P(DP_L1 + id % 2);
    if (shape == DP_SHAPE_RODS) {
        return id < DP_I1 ? lane_over(length, 2)
                          : lane_over(lane_times3(LANE_P(DP_M1 + id % 2), length, length), 12);
    }
    return id < DP_I1 ? length : (lane_dual){lane_all(0), lane_all(0)};
}

/* A link's inertia about its centre, with the rotors' share of A_i. */
DPI_INLINE lane_dual lane_central_inertia(lane_source p, int link) {
    const lane_dual twice_shared = lane_plus(LANE_P(DP_ARMATURE12), LANE_P(DP_ARMATURE12));
    return lane_plus(
        LANE_P(DP_I1 + link),
        link == 0 ? lane_plus(lane_minus(LANE_P(DP_ARMATURE1), twice_shared), LANE_P(DP_ARMATURE2))
                  : LANE_P(DP_ARMATURE2));
}

/* The mass times distance that gravity acts on, for an angle. */
DPI_INLINE lane_dual lane_mass_moment(lane_source p, int link) {
    return link == 0 ? lane_plus(lane_times(LANE_P(DP_M1), LANE_P(DP_C1)),
                                 lane_times(LANE_P(DP_M2), LANE_P(DP_L1)))
                     : lane_times(LANE_P(DP_M2), LANE_P(DP_C2));
}

DPI_INLINE lane lane_own_inertia(const lane *p, int link) {
    return lane_central_inertia((lane_source){p, NULL}, link).value;
}

DPI_INLINE lane lane_moment(const lane *p, int link) {
    return lane_mass_moment((lane_source){p, NULL}, link).value;
}

/* The constant force on a centre of mass: the wind's, and that of the pivot's airspeed. */
DPI_INLINE void lane_steady_push(lane_source p, int link, lane_dual push[2]) {
    const lane_dual lorentz = lane_times(LANE_P(DP_CHARGE1 + link), LANE_P(DP_BZ));
    const lane_dual drag = LANE_P(DP_DRAG1 + link);
    push[0] =
        lane_minus(lane_times(lorentz, LANE_P(DP_PIVOT_VY)), lane_times(drag, LANE_P(DP_PIVOT_VX)));
    push[1] = lane_minus(lane_times(lane_negative(lorentz), LANE_P(DP_PIVOT_VX)),
                         lane_times(drag, LANE_P(DP_PIVOT_VY)));
    if (p.slope != NULL || lane_any(LANE_MASK(p.value[DP_WIND_FORCE] != 0))) {
        const lane_dual angle = LANE_P(DP_WIND_ANGLE);
        lane sine;
        lane cosine;
        lane_any_sincos(angle.value, &sine, &cosine);
        push[0] = lane_plus(
            push[0], lane_times((lane_dual){cosine, -sine * angle.slope}, LANE_P(DP_WIND_FORCE)));
        push[1] = lane_plus(
            push[1], lane_times((lane_dual){sine, cosine * angle.slope}, LANE_P(DP_WIND_FORCE)));
    }
}

/* The elbow's motor turns link 2 by pushing against link 1. */
DPI_INLINE lane_dual lane_motor_torque(lane_source p, int link) {
    return link == 0 ? lane_minus(LANE_P(DP_TORQUE1), LANE_P(DP_TORQUE2)) : LANE_P(DP_TORQUE2);
}

DPI_INLINE lane lane_wanted_part(lane_source p, lane_dual x) {
    return p.slope != NULL ? x.slope : x.value;
}

/* The constants, or with slopes their derivatives. */
DPI_INLINE void lane_fold(lane_source p, lane_constants *raw) {
    const lane_dual l1 = LANE_P(DP_L1);
    const lane_dual c1 = LANE_P(DP_C1);
    const lane_dual c2 = LANE_P(DP_C2);
    const lane_dual m2 = LANE_P(DP_M2);
    const lane_dual drag2 = LANE_P(DP_DRAG2);
    const lane_dual friction2 = LANE_P(DP_FRICTION2);
    const lane_dual upper =
        lane_plus(lane_central_inertia(p, 0), lane_times3(LANE_P(DP_M1), c1, c1));
    raw->inertia[0] = lane_wanted_part(p, lane_plus(upper, lane_times3(m2, l1, l1)));
    raw->inertia[1] =
        lane_wanted_part(p, lane_plus(lane_central_inertia(p, 1), lane_times3(m2, c2, c2)));
    raw->coupling = lane_wanted_part(p, lane_times3(m2, l1, c2));
    raw->rotor = lane_wanted_part(p, lane_minus(LANE_P(DP_ARMATURE12), LANE_P(DP_ARMATURE2)));

    lane_dual push[2][2];
    lane_steady_push(p, 0, push[0]);
    lane_steady_push(p, 1, push[1]);
    const lane_dual gravity[2] = {
        lane_negative(LANE_P(DP_PIVOT_AX)),
        lane_negative(lane_plus(LANE_P(DP_GRAVITY), LANE_P(DP_PIVOT_AY)))};
    for (int axis = 0; axis < 2; axis++) {
        lane *force = axis == 0 ? raw->force_x : raw->force_y;
        const lane_dual on_both = lane_times(push[1][axis], lane_plus(c1, l1));
        const lane_dual excess = lane_times(lane_minus(push[0][axis], push[1][axis]), c1);
        force[0] = lane_wanted_part(p, lane_plus(lane_times(gravity[axis], lane_mass_moment(p, 0)),
                                                 lane_plus(on_both, excess)));
        force[1] = lane_wanted_part(p, lane_plus(lane_times(gravity[axis], lane_mass_moment(p, 1)),
                                                 lane_times(push[1][axis], c2)));
        raw->torque[axis] = lane_wanted_part(p, lane_motor_torque(p, axis));
    }

    const lane_dual air =
        lane_plus(lane_times3(LANE_P(DP_DRAG1), c1, c1), lane_times3(drag2, l1, l1));
    raw->damping[0] =
        lane_wanted_part(p, lane_plus(lane_plus(air, LANE_P(DP_FRICTION1)), friction2));
    raw->damping[1] = lane_wanted_part(p, lane_plus(lane_times3(drag2, c2, c2), friction2));
    raw->friction = lane_wanted_part(p, friction2);
    raw->drag = lane_wanted_part(p, lane_times3(drag2, l1, c2));
    raw->field =
        lane_wanted_part(p, lane_times3(lane_times(LANE_P(DP_CHARGE2), LANE_P(DP_BZ)), l1, c2));
}

DPI_OUTLINE void lane_fold_forces(const lane *p, lane_constants *raw) {
    lane_fold((lane_source){p, NULL}, raw);
}

/* The cart's constants, or with slopes their derivatives. */
DPI_RARE void lane_fold_cart(lane_source p, lane_cart *cart) {
    lane_dual push[2][2];
    lane_dual lorentz[2];
    for (int i = 0; i < 2; i++) {
        lane_steady_push(p, i, push[i]);
        lorentz[i] = lane_times(LANE_P(DP_CHARGE1 + i), LANE_P(DP_BZ));
    }
    const lane_dual per_centre[3][2] = {{LANE_P(DP_M1), LANE_P(DP_M2)},
                                        {LANE_P(DP_DRAG1), LANE_P(DP_DRAG2)},
                                        {lorentz[0], lorentz[1]}};
    lane *const per_angle[3] = {cart->lever, cart->drag, cart->field};
    for (int n = 0; n < 3; n++) {
        const lane_dual *of = per_centre[n];
        per_angle[n][0] = lane_wanted_part(
            p, lane_plus(lane_times(of[0], LANE_P(DP_C1)), lane_times(of[1], LANE_P(DP_L1))));
        per_angle[n][1] = lane_wanted_part(p, lane_times(of[1], LANE_P(DP_C2)));
    }
    const lane_dual mass = lane_plus(LANE_P(DP_CART_MASS), lane_plus(LANE_P(DP_M1), LANE_P(DP_M2)));
    const lane_dual steady =
        lane_minus(lane_plus(push[0][0], push[1][0]), lane_times(mass, LANE_P(DP_PIVOT_AX)));
    cart->mass = lane_wanted_part(p, mass);
    cart->force = lane_wanted_part(p, lane_plus(LANE_P(DP_CART_FORCE), steady));
    cart->damping = lane_wanted_part(
        p, lane_plus(LANE_P(DP_CART_FRICTION), lane_plus(LANE_P(DP_DRAG1), LANE_P(DP_DRAG2))));
    cart->spring = lane_wanted_part(p, LANE_P(DP_CART_SPRING));
}

DPI_INLINE lane lane_steady_size(const lane_coefficients *k, int i) {
    return lane_abs(k->force_x[i]) + lane_abs(k->force_y[i]) + lane_abs(k->torque[i]);
}

/* After a change of the steady forces or the motors. */
DPI_INLINE void lane_derive_force_rate(const lane *p, lane_coefficients *k) {
    k->force_rate[0] = k->force_rate[1] = lane_sqrt(
        lane_max(lane_steady_size(k, 0) + (p[DP_SPRING1] + p[DP_SPRING2]) * k->per_inertia[0],
                 lane_steady_size(k, 1) + p[DP_SPRING2] * k->per_inertia[1]));
}

DPI_INLINE void lane_derive_quiet_rate(lane_coefficients *k) {
    k->quiet_rate[0] = k->quiet_rate[1] =
        4 * LANE_REST_RELATIVE * k->force_rate[0] + LANE_REST_ABSOLUTE * k->damping_rate[0];
}

/* Fills in all of `k` but its `unshared` forces, which only a single pendulum needs. */
DPI_INLINE void lane_derive_coefficients(const lane *p, const lane_constants *raw,
                                         lane_coefficients *k) {
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        const lane inertia = k->inertia[i] = raw->inertia[i];
        k->per_inertia[i] = 1.0 / inertia;
        k->rotor[i] = raw->rotor * k->per_inertia[i];
        k->coupling[i] = raw->coupling / inertia;
        k->twist[i] = i == 0 ? k->coupling[i] : -k->coupling[i];
        k->force_x[i] = raw->force_x[i] / inertia;
        k->force_y[i] = raw->force_y[i] / inertia;
        k->torque[i] = raw->torque[i] / inertia;
        k->damping[i] = raw->damping[i] / inertia;
        k->friction[i] = raw->friction / inertia;
        k->drag[i] = raw->drag / inertia;
        k->lorentz[i] = (i == 0 ? raw->field : -raw->field) / inertia;
    }
    const lane upper = lane_own_inertia(p, 0) + p[DP_M1] * p[DP_C1] * p[DP_C1];
    const lane carried = p[DP_M2] * p[DP_L1] * p[DP_L1];
    k->det_growth[0] = k->det_growth[1] = k->coupling[0] * k->coupling[1];
    k->det_skew[0] = k->det_skew[1] = 2.0 * k->coupling[0] * k->rotor[1];
    k->aligned_det[0] = k->aligned_det[1] =
        (upper / k->inertia[0] +
         (carried / k->inertia[0]) * (lane_own_inertia(p, 1) / k->inertia[1])) -
        (k->rotor[0] * k->rotor[1] + lane_abs(k->det_skew[0]));
    lane_derive_force_rate(p, k);
    k->damping_rate[0] = k->damping_rate[1] = lane_max(
        lane_max(k->damping[0], k->damping[1]), lane_sqrt(lane_abs(k->lorentz[0] * k->lorentz[1])));
    lane_derive_quiet_rate(k);
}

/* The least mass that the cart shows when the links are free to turn. They are then upright or
 * hanging, with the rotors' coupling of either sign. Without rotors, its own mass is a bound. */
DPI_INLINE lane lane_least_cart_mass(const lane *p, const lane_coefficients *k,
                                     const lane_cart *cart) {
    const lane *h = cart->lever;
    lane least = cart->mass;
    for (int sign = -1; sign <= 1; sign += 2) {
        const lane across[2] = {k->coupling[0] + (double)sign * k->rotor[0],
                                k->coupling[1] + (double)sign * k->rotor[1]};
        const lane taken = h[0] * (h[0] - 2.0 * across[1] * h[1]) * k->per_inertia[0] +
                           h[1] * h[1] * k->per_inertia[1];
        least = lane_min(least, cart->mass - taken / (1.0 - across[0] * across[1]));
    }
    return lane_select(LANE_MASK(lane_largest(&p[DP_ARMATURE1]) + lane_abs(p[DP_ARMATURE12]) > 0),
                       least, p[DP_CART_MASS]);
}

/* Folds the cart, and adds its rates to those of `k`. The result is set where it is sound. */
DPI_RARE lane_bits lane_derive_cart(const lane *p, lane_coefficients *k, lane_cart *cart) {
    lane_fold_cart((lane_source){p, NULL}, cart);
    k->force_rate[0] = k->force_rate[1] =
        lane_max(lane_sqrt(cart->spring / cart->mass), k->force_rate[0]);
    k->damping_rate[0] = k->damping_rate[1] =
        lane_max(cart->damping / cart->mass, k->damping_rate[0]);
    lane_derive_quiet_rate(k);
    const lane share = lane_least_cart_mass(p, k, cart) / cart->mass;
    return LANE_MASK(share * k->aligned_det[0] >= LANE_SMALLEST_CART_DET) &
           LANE_MASK(cart->mass <= 1e100) &
           LANE_MASK(lane_abs(cart->force) <= DPI_MAX_RATE * DPI_MAX_RATE * cart->mass * p[DP_L1]) &
           LANE_MASK(p[DP_CART_MIN] <= p[DP_CART_MAX]);
}

/* Set where dpi_derive_model would find no fault. */
DPI_INLINE lane_bits lane_is_sound(const lane *p, const lane_coefficients *k) {
    return LANE_MASK(lane_min(k->inertia[0], k->inertia[1]) >= LANE_SMALLEST_INERTIA) &
           LANE_MASK(k->aligned_det[0] >= 0.99 * LANE_SMALLEST_DET) &
           LANE_MASK(k->force_rate[0] <= DPI_MAX_RATE) &
           LANE_MASK(k->damping_rate[0] <= DPI_MAX_RATE) & LANE_MASK(p[DP_MIN1] <= p[DP_MAX1]) &
           LANE_MASK(p[DP_MIN2] <= p[DP_MAX2]);
}

DPI_INLINE lane_bits lane_has_cart(const lane *p) {
    return lane_is_finite(p[DP_CART_MASS]);
}

DPI_INLINE lane_bits lane_has_stops(const lane *p) {
    return lane_is_finite(lane_max(p[DP_MIN1], p[DP_MIN2])) |
           lane_is_finite(lane_min(p[DP_MAX1], p[DP_MAX2])) |
           (lane_has_cart(p) & (lane_is_finite(p[DP_CART_MIN]) | lane_is_finite(p[DP_CART_MAX])));
}

DPI_INLINE lane_bits lane_has_dry_friction(const lane *p) {
    return LANE_MASK(p[DP_DRY1] + p[DP_DRY2] + lane_where(lane_has_cart(p), p[DP_CART_DRY]) > 0);
}

DPI_INLINE lane_bits lane_has_contact(const lane *p) {
    return lane_has_dry_friction(p) | lane_has_stops(p);
}

DPI_INLINE lane_bits lane_is_reversible(const lane *p) {
    return ~lane_has_dry_friction(p) & (~lane_has_stops(p) | LANE_MASK(p[DP_RESTITUTION] == 1));
}

/* The terms that any element needs, a formula's and a cart's aside. */
DPI_INLINE unsigned lane_terms(const lane *p, const lane_coefficients *k) {
    const lane push = lane_largest(k->force_x) + lane_largest(k->torque);
    const lane rotors =
        lane_abs(p[DP_ARMATURE1]) + lane_abs(p[DP_ARMATURE2]) + lane_abs(p[DP_ARMATURE12]);
    return (lane_any(LANE_MASK(push > 0)) ? DPI_PUSH_TERMS : 0U) |
           (lane_any(LANE_MASK(k->damping_rate[0] + lane_largest(k->lorentz) > 0))
                ? DPI_VELOCITY_TERMS
                : 0U) |
           (lane_any(LANE_MASK(rotors > 0)) ? DPI_ROTOR_TERMS : 0U) |
           (lane_any(LANE_MASK(p[DP_SPRING1] + p[DP_SPRING2] > 0)) ? DPI_SPRING_TERMS : 0U) |
           (lane_any(lane_has_contact(p)) ? DPI_CONTACT_TERMS : 0U);
}

#endif
