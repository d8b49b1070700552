#include "base/exact.h"

#include "model/model.h"

#include "base/message.h"
#include "math/elementary.h"
#include "math/state.h"

#include <math.h>

/* Nearer to singular than this, the links' passage through alignment outruns a double's digits. */
#define SMALLEST_DET 1e-18

/* A damped motion counts as over at this amplitude: relative to the angles at which it settles,
 * because rounding keeps it alive just below, or absolute when those are zero. */
#define REST_RELATIVE 0x1p-45
#define REST_ABSOLUTE 1e-60

static double larger(double a, double b) {
    return a > b ? a : b;
}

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

/* Gravity, the pivot's acceleration, wind and motors. */
static void derive_steady_forces(dpi_model *model) {
    const double *p = model->parameters.value;
    double wind_x = 0;
    double wind_y = 0;
    if (p[DP_WIND_FORCE] != 0) {
        dpi_sincos(p[DP_WIND_ANGLE], &wind_y, &wind_x);
        wind_x *= p[DP_WIND_FORCE];
        wind_y *= p[DP_WIND_FORCE];
    }
    model->wind[0] = wind_x;
    model->wind[1] = wind_y;
    const double gravity_x = -p[DP_PIVOT_AX];
    const double gravity_y = -(p[DP_GRAVITY] + p[DP_PIVOT_AY]);
    const double arm[2] = {p[DP_C1] + p[DP_L1], p[DP_C2]};
    const double torque[2] = {p[DP_TORQUE1] - p[DP_TORQUE2], p[DP_TORQUE2]};
    const double unshared_moment[2] = {
        p[DP_M1] * p[DP_C1] + p[DP_M2] * p[DP_L1] * (p[DP_I2] / model->inertia[1]),
        model->moment[1] *
            ((p[DP_I1] + p[DP_M1] * p[DP_C1] * (p[DP_C1] - p[DP_L1])) / model->inertia[0])};

    dpi_coefficients *k = &model->coefficients;
    for (int i = 0; i < 2; i++) {
        const double inertia = model->inertia[i];
        const double unshared_arm = arm[i] - k->coupling[1 - i] * arm[1 - i];
        k->force_x[i] = (gravity_x * model->moment[i] + wind_x * arm[i]) / inertia;
        k->force_y[i] = (gravity_y * model->moment[i] + wind_y * arm[i]) / inertia;
        k->unshared_x[i] = (gravity_x * unshared_moment[i] + wind_x * unshared_arm) / inertia;
        k->unshared_y[i] = (gravity_y * unshared_moment[i] + wind_y * unshared_arm) / inertia;
        k->torque[i] = torque[i] / inertia;
    }
}

/* Drag, joint friction and the Lorentz force. */
static void derive_velocity_forces(dpi_model *model) {
    const double *p = model->parameters.value;
    const double own[2] = {p[DP_DRAG1] * p[DP_C1] * p[DP_C1] + p[DP_DRAG2] * p[DP_L1] * p[DP_L1] +
                               p[DP_FRICTION1] + p[DP_FRICTION2],
                           p[DP_DRAG2] * p[DP_C2] * p[DP_C2] + p[DP_FRICTION2]};
    model->field = p[DP_CHARGE2] * p[DP_BZ] * p[DP_L1] * p[DP_C2];
    model->dissipative = own[0] > 0 || own[1] > 0;

    dpi_coefficients *k = &model->coefficients;
    for (int i = 0; i < 2; i++) {
        const double inertia = model->inertia[i];
        k->damping[i] = own[i] / inertia;
        k->friction[i] = p[DP_FRICTION2] / inertia;
        k->drag[i] = p[DP_DRAG2] * p[DP_L1] * p[DP_C2] / inertia;
        k->lorentz[i] = (i == 0 ? model->field : -model->field) / inertia;
    }
}

static double steady_force_size(const dpi_coefficients *k, int i) {
    return fabs(k->force_x[i]) + fabs(k->force_y[i]) + fabs(k->torque[i]);
}

static dp_status derive_rates(dpi_model *model, char *message) {
    dpi_coefficients *k = &model->coefficients;
    const double force_rate = sqrt(larger(steady_force_size(k, 0), steady_force_size(k, 1)));
    const double damping_rate =
        larger(larger(k->damping[0], k->damping[1]), sqrt(fabs(k->lorentz[0] * k->lorentz[1])));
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
            model->push_angle = larger(model->push_angle, push / steady_force_size(k, i));
        }
        k->force_rate[i] = force_rate;
        k->damping_rate[i] = damping_rate;
        k->quiet_rate[i] = 4 * REST_RELATIVE * force_rate + REST_ABSOLUTE * damping_rate;
    }
    model->terms = (model->push_angle > 0 ? DPI_PUSH_TERMS : 0U) |
                   (model->dissipative || model->field != 0 ? DPI_VELOCITY_TERMS : 0U);
    return DP_OK;
}

dp_status dpi_derive_model(dpi_model *model, char *message) {
    DPI_TRY(derive_inertia(model, message));
    derive_steady_forces(model);
    derive_velocity_forces(model);
    return derive_rates(model, message);
}

bool dpi_is_at_rest(const dpi_model *model, const double y[4], bool settling) {
    const dpi_coefficients *k = &model->coefficients;
    const double speed = larger(fabs(y[2]), fabs(y[3]));
    if (speed > k->quiet_rate[0] || (speed > 0 && !settling)) {
        return false;
    }
    /* A link that no steady force acts on may stop anywhere, so its angle sets no scale. */
    double offset = model->push_angle;
    for (int i = 0; i < 2; i++) {
        offset = larger(offset, steady_force_size(k, i) > 0 ? fabs(y[i]) : 0);
    }
    const double amplitude = REST_RELATIVE * offset + REST_ABSOLUTE;
    bool balanced = speed == 0;
    bool settled =
        settling && speed <= amplitude * k->force_rate[0] + REST_ABSOLUTE * k->damping_rate[0];
    for (int i = 0; i < 2 && (balanced || settled); i++) {
        double sine = 0;
        double cosine = 0;
        dpi_sincos(y[i], &sine, &cosine);
        const double torque = k->force_x[i] * cosine + k->force_y[i] * sine + k->torque[i];
        const double stiffness = k->force_x[i] * sine - k->force_y[i] * cosine;
        balanced = balanced && torque == 0;
        settled = settled && stiffness >= 0 && fabs(torque) <= amplitude * steady_force_size(k, i);
    }
    return balanced || settled;
}
