#include "base/exact.h"

#include "model/model.h"

#include "base/message.h"
#include "math/elementary.h"
#include "math/state.h"
#include "model/equations_lanes.h"
#include "model/forces.h"

#include <math.h>

/* Nearer to singular than this, the links' passage through alignment outruns a double's digits. */
#define SMALLEST_DET 1e-18

/* A damped motion counts as over at this amplitude: relative to the angles at which it settles,
 * because rounding keeps it alive just below, or absolute when those are zero. */
#define REST_RELATIVE 0x1p-45
#define REST_ABSOLUTE 1e-60

static dp_status derive_inertia(dpi_model *model, char *message) {
    const double *p = model->parameters.value;
    const double upper = p[DP_I1] + p[DP_M1] * p[DP_C1] * p[DP_C1];
    const double carried = p[DP_M2] * p[DP_L1] * p[DP_L1];
    const double a = upper + carried;
    const double b = p[DP_I2] + p[DP_M2] * p[DP_C2] * p[DP_C2];
    if (b < 1e-200) {
        return DPI_FAIL(message, DP_ERROR_PARAMETER,
                        "c2 = %.15g and i2 = %.15g: link 2 has no inertia about its joint",
                        p[DP_C2], p[DP_I2]);
    }
    const double det = upper / a + (carried / a) * (p[DP_I2] / b);
    if (det < 0.99 * SMALLEST_DET) {
        return DPI_FAIL(
            message, DP_ERROR_PARAMETER,
            "m1 = %.15g, c1 = %.15g, i1 = %.15g and i2 = %.15g: link 1 has too little "
            "inertia beside m2 = %.15g, so the mass matrix is singular (%.2g, below %g)",
            p[DP_M1], p[DP_C1], p[DP_I1], p[DP_I2], p[DP_M2], det, SMALLEST_DET);
    }
    model->inertia[0] = a;
    model->inertia[1] = b;
    model->coupling = p[DP_M2] * p[DP_L1] * p[DP_C2];
    model->moment[0] = p[DP_M1] * p[DP_C1] + p[DP_M2] * p[DP_L1];
    model->moment[1] = p[DP_M2] * p[DP_C2];

    dpi_coefficients *k = &model->coefficients;
    k->coupling[0] = k->twist[0] = model->coupling / a;
    k->coupling[1] = model->coupling / b;
    k->twist[1] = -k->coupling[1];
    k->aligned_det[0] = k->aligned_det[1] = det;
    k->det_growth[0] = k->det_growth[1] = k->coupling[0] * k->coupling[1];
    return DP_OK;
}

static double steady_force_size(const dpi_coefficients *k, int i) {
    return fabs(k->force_x[i]) + fabs(k->force_y[i]) + fabs(k->torque[i]);
}

static dp_status derive_rates(dpi_model *model, char *message) {
    dpi_coefficients *k = &model->coefficients;
    const double force_rate = sqrt(lane_max(steady_force_size(k, 0), steady_force_size(k, 1)));
    const double damping_rate =
        lane_max(lane_max(k->damping[0], k->damping[1]), sqrt(fabs(k->lorentz[0] * k->lorentz[1])));
    if (!(force_rate <= DPI_MAX_RATE && damping_rate <= DPI_MAX_RATE)) {
        return DPI_FAIL(message, DP_ERROR_PARAMETER,
                        "%s too strong for these links: the pendulum would move faster than %g/s",
                        force_rate <= DPI_MAX_RATE ? "drag, friction or bz is"
                                                   : "gravity, wind_force or a torque is",
                        DPI_MAX_RATE);
    }
    model->push_angle = 0;
    for (int i = 0; i < 2; i++) {
        const double push = fabs(k->force_x[i]) + fabs(k->torque[i]);
        if (push > 0) {
            model->push_angle = lane_max(model->push_angle, push / steady_force_size(k, i));
        }
        k->force_rate[i] = force_rate;
        k->damping_rate[i] = damping_rate;
        k->quiet_rate[i] = 4 * REST_RELATIVE * force_rate + REST_ABSOLUTE * damping_rate;
    }
    model->terms = (model->push_angle > 0 ? DPI_PUSH_TERMS : 0U) |
                   (damping_rate > 0 || model->field != 0 ? DPI_VELOCITY_TERMS : 0U);
    return DP_OK;
}

static dpi_traits derive_traits(const dpi_coefficients *k, unsigned effects) {
    const bool bounded = !(effects & DPI_PUMPS);
    const bool uncoupled = k->coupling[0] == 0 && k->friction[0] == 0;
    /* Friction at the elbow alone spares a weightless spin as one body, and damping on link 1
     * spares a link 2 that it is not coupled to. */
    const bool spins_on = (k->force_rate[0] == 0 && k->damping[0] == k->friction[0] &&
                           k->damping[1] == k->friction[1]) ||
                          (uncoupled && k->damping[1] == 0);
    return (dpi_traits){.has_series = !(effects & DPI_OPAQUE),
                        .reads_outside = (effects & DPI_OPAQUE) != 0,
                        .depends_on_time = (effects & DPI_TIMED) != 0,
                        .conserves_energy = effects == 0,
                        .bounds_energy = bounded,
                        .loses_energy = (effects & DPI_DISSIPATES) && !(effects & DPI_OPAQUE),
                        .comes_to_rest = bounded && (effects & DPI_DISSIPATES) && !spins_on,
                        /* Without steady forces, angular momentum is a second integral, or damping
                         * ends all motion. Without coupling, each link is a simple pendulum. */
                        .is_integrable =
                            !(effects & DPI_OPAQUE) && (k->force_rate[0] == 0 || uncoupled)};
}

dp_status dpi_derive_model(dpi_model *model, char *message) {
    DPI_TRY(derive_inertia(model, message));
    unsigned effects = dpi_fold_forces(model);
    effects |= model->callback_count > 0 ? DPI_DRIVES | DPI_PUMPS | DPI_TIMED | DPI_OPAQUE : 0U;
    DPI_TRY(derive_rates(model, message));
    model->traits = derive_traits(&model->coefficients, effects);
    return DP_OK;
}

bool dpi_is_at_rest(const dpi_model *model, const double y[4], bool settling) {
    const dpi_coefficients *k = &model->coefficients;
    const double speed = lane_max(fabs(y[2]), fabs(y[3]));
    if (model->traits.depends_on_time || speed > k->quiet_rate[0] || (speed > 0 && !settling)) {
        return false;
    }
    /* A link that no steady force acts on may stop anywhere, so its angle sets no scale. */
    double offset = model->push_angle;
    for (int i = 0; i < 2; i++) {
        offset = lane_max(offset, steady_force_size(k, i) > 0 ? fabs(y[i]) : 0);
    }
    const double amplitude = REST_RELATIVE * offset + REST_ABSOLUTE;
    bool balanced = speed == 0;
    bool settled =
        settling && speed <= amplitude * k->force_rate[0] + REST_ABSOLUTE * k->damping_rate[0];
    for (int i = 0; i < 2 && (balanced || settled); i++) {
        double sine = 0;
        double cosine = 0;
        dpi_sincos(y[i], &sine, &cosine);
        const double torque = lane_steady_torque(k, i, sine, cosine) + k->torque[i];
        const double stiffness = -lane_steady_torque(k, i, cosine, -sine);
        balanced = balanced && torque == 0;
        settled = settled && stiffness >= 0 && fabs(torque) <= amplitude * steady_force_size(k, i);
    }
    return balanced || settled;
}
