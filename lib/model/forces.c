#include "base/exact.h"

#include "model/forces.h"

#include "math/elementary.h"

/* Gravity, the pivot's acceleration, wind and motors. */
static unsigned fold_steady_forces(dpi_model *model) {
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
    const bool pushed = p[DP_WIND_FORCE] != 0 || p[DP_PIVOT_AX] != 0 || p[DP_PIVOT_AY] != 0;
    const bool motored = torque[0] != 0 || torque[1] != 0;
    return (pushed || motored ? DPI_DRIVES : 0U) | (motored ? DPI_PUMPS : 0U);
}

/* Drag, joint friction and the Lorentz force. */
static unsigned fold_velocity_forces(dpi_model *model) {
    const double *p = model->parameters.value;
    const double own[2] = {p[DP_DRAG1] * p[DP_C1] * p[DP_C1] + p[DP_DRAG2] * p[DP_L1] * p[DP_L1] +
                               p[DP_FRICTION1] + p[DP_FRICTION2],
                           p[DP_DRAG2] * p[DP_C2] * p[DP_C2] + p[DP_FRICTION2]};
    model->field = p[DP_CHARGE2] * p[DP_BZ] * p[DP_L1] * p[DP_C2];

    dpi_coefficients *k = &model->coefficients;
    for (int i = 0; i < 2; i++) {
        const double inertia = model->inertia[i];
        k->damping[i] = own[i] / inertia;
        k->friction[i] = p[DP_FRICTION2] / inertia;
        k->drag[i] = p[DP_DRAG2] * p[DP_L1] * p[DP_C2] / inertia;
        k->lorentz[i] = (i == 0 ? model->field : -model->field) / inertia;
    }
    return own[0] > 0 || own[1] > 0 ? DPI_DISSIPATES : 0U;
}

unsigned dpi_fold_forces(dpi_model *model) {
    return fold_steady_forces(model) | fold_velocity_forces(model);
}

void dpi_centre_force(const dpi_model *model, int link, const dp_point *centre, double force[2]) {
    const double *p = model->parameters.value;
    const double drag = p[DP_DRAG1 + link];
    const double lorentz = p[DP_CHARGE1 + link] * p[DP_BZ];
    force[0] = model->wind[0] - drag * centre->vx + lorentz * centre->vy;
    force[1] = model->wind[1] - drag * centre->vy - lorentz * centre->vx;
}

void dpi_add_link_power(const dpi_model *model, int link, const dp_point *centre, double joint_rate,
                        double power[DPI_WORK_KINDS]) {
    const double *p = model->parameters.value;
    const double vx = centre->vx;
    const double vy = centre->vy;
    const double force_x = model->wind[0] - p[DP_M1 + link] * p[DP_PIVOT_AX];
    const double force_y = model->wind[1] - p[DP_M1 + link] * p[DP_PIVOT_AY];
    power[DPI_DISSIPATION] -= p[DP_DRAG1 + link] * (vx * vx + vy * vy) +
                              p[DP_FRICTION1 + link] * (joint_rate * joint_rate);
    power[DPI_DRIVE] += force_x * vx + force_y * vy + p[DP_TORQUE1 + link] * joint_rate;
}
