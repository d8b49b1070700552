/* The equations of model.h at one instant. */
#ifndef LANE_EQUATIONS_H
#define LANE_EQUATIONS_H

#include "math/elementary_lanes.h"
#include "model/model.h"

#if LANE_WIDTH == 1
typedef dpi_coefficients lane_coefficients;
typedef dpi_pose lane_pose;
#else
typedef struct {
    DPI_COEFFICIENTS(lane, LANE_LINKS)
} lane_coefficients;

typedef struct {
    lane sin[LANE_LINKS];
    lane cos[LANE_LINKS];
    lane s;
    lane c;
} lane_pose;
#endif

/* The difference gets a sincos of its own: angle addition would leave s without correct digits
 * where the links line up. `carry` is what rounding left out of theta1 - theta2. */
LANE_LONG void lane_find_pose(const lane angle[LANE_LINKS], lane carry, lane_pose *pose) {
    const lane difference = LANE_FIRST(angle) - LANE_SECOND(angle);
    const lane lost = (LANE_FIRST(angle) - difference) - LANE_SECOND(angle);
    lane_sincos(difference, lost + carry, &pose->s, &pose->c);
    LANE_FOR_LINKS (i) {
        lane_sincos(angle[i], lane_all(0), &pose->sin[i], &pose->cos[i]);
    }
}

/* The largest turn that lane_turn_pose takes. */
#define LANE_SMALL_TURN 0x1p-5

DPI_INLINE void lane_turn_slightly(lane angle, lane *sine, lane *cosine) {
    const lane a2 = angle * angle;
    const lane a4 = a2 * a2;
    const lane sin_a = angle + (angle * a2) * ((-1.0 / 6 + a2 * (1.0 / 120)) - a4 * (1.0 / 5040));
    const lane versine = a2 * 0.5 + a4 * ((-1.0 / 24 + a2 * (1.0 / 720)) - a4 * (1.0 / 40320));
    const lane turned_sine = (*sine - *sine * versine) + *cosine * sin_a;
    *cosine = (*cosine - *cosine * versine) - *sine * sin_a;
    *sine = turned_sine;
}

/* Turns a pose by small angles, at a fraction of the cost of finding it anew. */
DPI_INLINE void lane_turn_pose(const lane turn[LANE_LINKS], lane_pose *pose) {
    lane_turn_slightly(LANE_FIRST(turn) - LANE_SECOND(turn), &pose->s, &pose->c);
    LANE_FOR_LINKS (i) {
        lane_turn_slightly(turn[i], &pose->sin[i], &pose->cos[i]);
    }
}

/* The determinant of the mass matrix over A_1 A_2, as a sum of positive terms. */
DPI_INLINE lane lane_determinant(const lane_coefficients *k, const lane_pose *pose) {
    return (k->aligned_det[0] + k->det_growth[0] * (pose->s * pose->s)) +
           (lane_abs(k->det_skew[0]) - k->det_skew[0] * pose->c);
}

/* The mass matrix's entry off the diagonal, over A_i. */
DPI_INLINE lane lane_across(const lane_coefficients *k, int i, lane c) {
    return k->coupling[i] * c + k->rotor[i];
}

/* The built-in forces on link i are linear in a few functions of the state. So the forms below give
 * a force's value, its Taylor coefficients and its variation, from those of their arguments. */
DPI_INLINE lane lane_steady_torque(const lane_coefficients *k, int i, lane sine, lane cosine) {
    return k->force_x[i] * cosine + k->force_y[i] * sine;
}

/* From w_i, w_j, s w_j and c w_j. */
DPI_INLINE lane lane_velocity_torque(const lane_coefficients *k, int i, lane own, lane other,
                                     lane s_other, lane c_other) {
    return (k->friction[i] * other - k->damping[i] * own) -
           (k->drag[i] * c_other + k->lorentz[i] * s_other);
}

/* Adds the motors and the velocity forces to `torque`, which is per inertia A_i. */
DPI_INLINE void lane_add_applied(const lane_coefficients *k, const lane_pose *pose,
                                 const lane rate[LANE_LINKS], lane torque[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        const lane other = LANE_OTHER(rate, i);
        torque[i] += k->torque[i] +
                     lane_velocity_torque(k, i, rate[i], other, pose->s * other, pose->c * other);
    }
}

/* The mass matrix times the accelerations, per inertia A_i. */
DPI_INLINE void lane_net_torques(const lane_coefficients *k, const lane_pose *pose,
                                 const lane rate[LANE_LINKS], const lane applied[LANE_LINKS],
                                 lane net[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        const lane other = LANE_OTHER(rate, i);
        net[i] = (lane_steady_torque(k, i, pose->sin[i], pose->cos[i]) + applied[i]) -
                 (k->twist[i] * pose->s) * (other * other);
    }
}

/* The Lagrangian form. Gravity and the centripetal terms are arranged so that nothing cancels when
 * link 1 is light and the links line up. */
DPI_INLINE void lane_accelerations(const lane_coefficients *k, unsigned terms,
                                   const lane_pose *pose, const lane rate[LANE_LINKS],
                                   const lane applied[LANE_LINKS], lane acceleration[LANE_LINKS]) {
    const lane inverse_det = 1.0 / lane_determinant(k, pose);
    lane outward[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        const lane other = LANE_OTHER(rate, i);
        outward[i] = (k->force_x[i] * pose->sin[i] - k->force_y[i] * pose->cos[i]) +
                     (rate[i] * rate[i] + (k->coupling[i] * pose->c) * (other * other));
    }
    LANE_FOR_LINKS (i) {
        const lane steady = k->unshared_x[i] * pose->cos[i] + k->unshared_y[i] * pose->sin[i];
        const lane driven = applied[i] - (k->coupling[i] * pose->c) * LANE_OTHER(applied, i);
        const lane pulled = (k->twist[i] * pose->s) * LANE_OTHER(outward, i);
        acceleration[i] = ((steady + driven) - pulled) * inverse_det;
    }
    if (terms & DPI_ROTOR_TERMS) {
        lane net[LANE_LINKS];
        lane_net_torques(k, pose, rate, applied, net);
        LANE_FOR_LINKS (i) {
            acceleration[i] -= k->rotor[i] * LANE_OTHER(net, i) * inverse_det;
        }
    }
}

/* The Hamiltonian form: the derivatives of p_i / A_i. */
DPI_INLINE void lane_momentum_rates(const lane_coefficients *k, const lane_pose *pose,
                                    const lane rate[LANE_LINKS], const lane applied[LANE_LINKS],
                                    lane momentum_rate[LANE_LINKS]) {
    const lane exchange = (pose->s * LANE_FIRST(rate)) * LANE_SECOND(rate);
    LANE_FOR_LINKS (i) {
        const lane steady = lane_steady_torque(k, i, pose->sin[i], pose->cos[i]);
        momentum_rate[i] = (steady + applied[i]) - k->twist[i] * exchange;
    }
}

#endif
