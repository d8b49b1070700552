/* Folds the parameters into the constants of model.h. This file alone knows the built-in forces
 * that way. It has no packed layout. */
#ifndef LANE_CONSTANTS_H
#define LANE_CONSTANTS_H

#include "math/functions_lanes.h"
#include "model/equations_lanes.h"

/* Nearer to singular than this, the links' passage through alignment outruns a double's digits. */
#define LANE_SMALLEST_DET 1e-18
#define LANE_SMALLEST_INERTIA 1e-200

/* A damped motion counts as over at this amplitude: relative to the angles at which it settles,
 * because rounding keeps it alive just below, or absolute when those are zero. */
#define LANE_REST_RELATIVE 0x1p-45
#define LANE_REST_ABSOLUTE 1e-60

/* The constants before their division by A_i. The equations are linear in them, and each is at most
 * quadratic in any one parameter but the wind's angle. */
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

/* A link's inertia about its centre, with the rotors' share of A_i. */
DPI_INLINE lane lane_own_inertia(const lane *p, int link) {
    return p[DP_I1 + link] + (link == 0
                                  ? (p[DP_ARMATURE1] - 2.0 * p[DP_ARMATURE12]) + p[DP_ARMATURE2]
                                  : p[DP_ARMATURE2]);
}

/* The mass times distance that gravity acts on, for an angle. */
DPI_INLINE lane lane_moment(const lane *p, int link) {
    return link == 0 ? p[DP_M1] * p[DP_C1] + p[DP_M2] * p[DP_L1] : p[DP_M2] * p[DP_C2];
}

/* The constant force on a centre of mass: the wind's, and that of the pivot's airspeed. */
DPI_INLINE void lane_steady_push(const lane *p, int link, lane push[2]) {
    const lane lorentz = p[DP_CHARGE1 + link] * p[DP_BZ];
    push[0] = lorentz * p[DP_PIVOT_VY] - p[DP_DRAG1 + link] * p[DP_PIVOT_VX];
    push[1] = -lorentz * p[DP_PIVOT_VX] - p[DP_DRAG1 + link] * p[DP_PIVOT_VY];
    if (lane_any(LANE_MASK(p[DP_WIND_FORCE] != 0))) {
        lane sine;
        lane cosine;
        lane_any_sincos(p[DP_WIND_ANGLE], &sine, &cosine);
        push[0] += cosine * p[DP_WIND_FORCE];
        push[1] += sine * p[DP_WIND_FORCE];
    }
}

DPI_INLINE void lane_fold_motors(const lane *p, lane torque[2]) {
    torque[0] = p[DP_TORQUE1] - p[DP_TORQUE2];
    torque[1] = p[DP_TORQUE2];
}

DPI_OUTLINE void lane_fold_forces(const lane *p, lane_constants *raw) {
    raw->inertia[0] =
        (lane_own_inertia(p, 0) + p[DP_M1] * p[DP_C1] * p[DP_C1]) + p[DP_M2] * p[DP_L1] * p[DP_L1];
    raw->inertia[1] = lane_own_inertia(p, 1) + p[DP_M2] * p[DP_C2] * p[DP_C2];
    raw->coupling = p[DP_M2] * p[DP_L1] * p[DP_C2];
    raw->rotor = p[DP_ARMATURE12] - p[DP_ARMATURE2];

    lane push[2][2];
    lane_steady_push(p, 0, push[0]);
    lane_steady_push(p, 1, push[1]);
    const lane gravity[2] = {-p[DP_PIVOT_AX], -(p[DP_GRAVITY] + p[DP_PIVOT_AY])};
    for (int axis = 0; axis < 2; axis++) {
        lane *force = axis == 0 ? raw->force_x : raw->force_y;
        force[0] = gravity[axis] * lane_moment(p, 0) + (push[1][axis] * (p[DP_C1] + p[DP_L1]) +
                                                        (push[0][axis] - push[1][axis]) * p[DP_C1]);
        force[1] = gravity[axis] * lane_moment(p, 1) + push[1][axis] * p[DP_C2];
    }
    lane_fold_motors(p, raw->torque);

    raw->damping[0] = p[DP_DRAG1] * p[DP_C1] * p[DP_C1] + p[DP_DRAG2] * p[DP_L1] * p[DP_L1] +
                      p[DP_FRICTION1] + p[DP_FRICTION2];
    raw->damping[1] = p[DP_DRAG2] * p[DP_C2] * p[DP_C2] + p[DP_FRICTION2];
    raw->friction = p[DP_FRICTION2];
    raw->drag = p[DP_DRAG2] * p[DP_L1] * p[DP_C2];
    raw->field = p[DP_CHARGE2] * p[DP_BZ] * p[DP_L1] * p[DP_C2];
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
    k->quiet_rate[0] = k->quiet_rate[1] =
        4 * LANE_REST_RELATIVE * k->force_rate[0] + LANE_REST_ABSOLUTE * k->damping_rate[0];
}

/* Set where dpi_derive_model would find no fault. */
DPI_INLINE lane_bits lane_is_sound(const lane *p, const lane_coefficients *k) {
    return LANE_MASK(lane_min(k->inertia[0], k->inertia[1]) >= LANE_SMALLEST_INERTIA) &
           LANE_MASK(k->aligned_det[0] >= 0.99 * LANE_SMALLEST_DET) &
           LANE_MASK(k->force_rate[0] <= DPI_MAX_RATE) &
           LANE_MASK(k->damping_rate[0] <= DPI_MAX_RATE) & LANE_MASK(p[DP_MIN1] <= p[DP_MAX1]) &
           LANE_MASK(p[DP_MIN2] <= p[DP_MAX2]);
}

DPI_INLINE lane_bits lane_has_stops(const lane *p) {
    return lane_is_finite(lane_max(p[DP_MIN1], p[DP_MIN2])) |
           lane_is_finite(lane_min(p[DP_MAX1], p[DP_MAX2]));
}

DPI_INLINE lane_bits lane_has_contact(const lane *p) {
    return LANE_MASK(p[DP_DRY1] + p[DP_DRY2] > 0) | lane_has_stops(p);
}

DPI_INLINE lane_bits lane_is_reversible(const lane *p) {
    return LANE_MASK(p[DP_DRY1] + p[DP_DRY2] == 0) &
           (~lane_has_stops(p) | LANE_MASK(p[DP_RESTITUTION] == 1));
}

/* The terms that any element needs, a formula's aside. */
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
