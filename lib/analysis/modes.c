/* Normal modes. About an equilibrium, each link obeys x_i'' + coupling_i c x_j'' = -g a_i x_i,
 * where c is 1 or -1. So a mode with omega^2 = g r has det r^2 - (a_1 + a_2) r + a_1 a_2 = 0. */
#include "base/exact.h"

#include "analysis/jacobian.h"
#include "math/elementary.h"
#include "model/formula.h"
#include "model/joints_lanes.h"
#include "system/system.h"

#include <dpend/control.h>

#include <math.h>

/* Both roots, from sums of terms of one sign. */
static void find_mode_roots(const dpi_coefficients *k, const double a[2], double root[2]) {
    const double det = k->aligned_det[0];
    const double sum = a[0] + a[1];
    const double product = a[0] * a[1];
    const double spread =
        sqrt(product > 0 ? (a[0] - a[1]) * (a[0] - a[1]) + 4 * k->det_growth[0] * product
                         : sum * sum - 4 * det * product);
    const double outer = 0.5 * (sum < 0 ? sum - spread : sum + spread);
    root[0] = product / outer;
    root[1] = outer / det;
}

/* Either link's equation gives the shape of mode n. The one further from its own resonance keeps
 * its digits. If both are at resonance, the two modes share the energy evenly between the links. */
static void find_mode_shape(const dpi_coefficients *k, const double a[2], double c, double root,
                            int n, double shape[2]) {
    const int i = fabs(a[0] - root) >= fabs(a[1] - root) ? 0 : 1;
    const double even = sqrt(k->coupling[0] / k->coupling[1]);
    const double ratio = a[i] != root ? root * k->coupling[i] * c / (a[i] - root)
                                      : copysign(even, (1 - 2 * n) * k->coupling[0] * c);
    const double length = sqrt(1 + ratio * ratio);
    const double sign = i == 0 && ratio < 0 ? -1 : 1;
    shape[i] = ratio == 0 ? 0 : sign * ratio / length;
    shape[1 - i] = sign / length;
}

/* With springs, rotors or a potential: det(K - omega^2 M) = 0, for full matrices K and M. */
static void find_general_modes(const dpi_model *model, const double angle[2], dp_modes *modes) {
    const dpi_coefficients *k = &model->coefficients;
    const dpi_potential potential = dpi_potential_at(model, angle);
    dpi_pose pose;
    dpi_sincos(angle[0] - angle[1], &pose.s, &pose.c);
    /* In the coordinates x1 and x2 + lean x1, the mass matrix is diagonal. */
    const double lean = lane_across(k, 1, pose.c);
    const double root_mass[2] = {sqrt(k->inertia[0] * lane_determinant(k, &pose)),
                                 sqrt(k->inertia[1])};
    const double shared = potential.shared_stiffness - lean * potential.stiffness[1];
    const double first = (potential.stiffness[0] - lean * (potential.shared_stiffness + shared)) /
                         (root_mass[0] * root_mass[0]);
    const double second = potential.stiffness[1] / k->inertia[1];
    const double off = shared / (root_mass[0] * root_mass[1]);
    const double half_gap = 0.5 * (second - first);
    const double tangent =
        off == 0 ? 0 : off / (half_gap + copysign(sqrt(half_gap * half_gap + off * off), half_gap));
    const double roots[2] = {first - tangent * off, second + tangent * off};
    for (int n = 0; n < 2; n++) {
        const int mode = (roots[0] <= roots[1]) == (n == 0) ? 0 : 1;
        const double x1 = (mode == 0 ? 1 : tangent) / root_mass[0];
        const double x2 = (mode == 0 ? -tangent : 1) / root_mass[1] - lean * x1;
        const double length = copysign(sqrt(x1 * x1 + x2 * x2), x1 != 0 ? x1 : x2);
        modes->omega_squared[n] = roots[mode];
        modes->shapes[n][0] = x1 / length;
        modes->shapes[n][1] = x2 / length;
    }
    modes->stable = modes->omega_squared[0] > 0;
    modes->reserved = 0;
}

static dp_status find_equilibrium(const dpi_model *model, int32_t equilibrium, double angle[2],
                                  dp_failure *failure) {
    const double *p = model->parameters.value;
    DPI_TRY(dpi_check_narrow(model, "normal modes", failure));
    const bool airspeed = lane_largest(&p[DP_PIVOT_VX]) > 0 && (model->terms & DPI_VELOCITY_TERMS);
    const dpi_formula *formula = model->parameters.formula;
    const bool has_forces = formula != NULL && !formula->only_potential;
    if (airspeed || has_forces || p[DP_DRY1] + p[DP_DRY2] > 0) {
        return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                        "normal modes cannot take %s: use the linearisation",
                        airspeed     ? "pivot_vx and pivot_vy"
                        : has_forces ? "a formula, unless it is a potential"
                                     : "dry friction (dry1, dry2)");
    }
    const double pose[2] = {equilibrium >= DP_UP_DOWN ? DPI_PI : 0,
                            equilibrium % 2 == 1 ? DPI_PI : 0};
    memcpy(angle, pose, sizeof pose);
    if (model->terms & (DPI_SPRING_TERMS | DPI_FORMULA_TERMS)) {
        const bool hangs = equilibrium == DP_DOWN_DOWN;
        if (!dpi_find_equilibrium(model, hangs, angle) ||
            (!hangs &&
             lane_max(fabs(angle[0] - pose[0]), fabs(angle[1] - pose[1])) >= DPI_PI / 2)) {
            return DPI_FAIL(failure, DP_ERROR_NO_SOLUTION, "the %s no equilibrium near that pose",
                            formula != NULL ? "potential leaves" : "springs leave");
        }
    }
    const dpi_state still = {.y = {angle[0], angle[1]}};
    double torque[2];
    double slope[2][4];
    DPI_TRY(formula != NULL ? dpi_formula_slopes(model, 0, &still, torque, slope, failure) : DP_OK);
    return dpi_check_smooth(model, &still, NULL) == DP_OK
               ? DP_OK
               : DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                          "that equilibrium is on or past a stop (min, max)");
}

dp_status dp_normal_modes(const dp_system *system, int32_t equilibrium, dp_modes *modes) {
    DPI_NEED_POINTERS(system != NULL && modes != NULL);
    DPI_REQUIRE(system, equilibrium >= DP_DOWN_DOWN && equilibrium <= DP_UP_UP, DP_ERROR_ARGUMENT,
                "equilibrium", "equilibrium = %d: must be from DP_DOWN_DOWN to DP_UP_UP",
                (int)equilibrium);
    const dpi_model *model = &system->run.model;
    double angle[2];
    DPI_TRY_REPORTING(system, find_equilibrium(model, equilibrium, angle, cause));
    if (model->terms & (DPI_SPRING_TERMS | DPI_ROTOR_TERMS | DPI_FORMULA_TERMS)) {
        find_general_modes(model, angle, modes);
        return DP_OK;
    }
    const double hanging[2] = {equilibrium >= DP_UP_DOWN ? -1 : 1, equilibrium % 2 == 1 ? -1 : 1};
    double a[2];
    for (int i = 0; i < 2; i++) {
        a[i] = hanging[i] * model->moment[i] / model->coefficients.inertia[i];
    }
    double root[2] = {a[0], a[1]};
    double shape[2][2] = {{1, 0}, {0, 1}};
    if (model->coupling != 0) {
        find_mode_roots(&model->coefficients, a, root);
        for (int n = 0; n < 2; n++) {
            find_mode_shape(&model->coefficients, a, hanging[0] * hanging[1], root[n], n, shape[n]);
        }
    }

    const double gravity = model->parameters.value[DP_GRAVITY];
    const int lower = gravity * root[0] <= gravity * root[1] ? 0 : 1;
    *modes = (dp_modes){.stable = gravity * root[lower] > 0};
    for (int n = 0; n < 2; n++) {
        const int mode = n == 0 ? lower : 1 - lower;
        modes->omega_squared[n] = gravity * root[mode];
        memcpy(modes->shapes[n], shape[mode], sizeof shape[mode]);
    }
    return DP_OK;
}
