/* The pendulum as a robot: mass matrix, bias, inverse dynamics and linearisation. */
#include "base/exact.h"

#include "analysis/jacobian.h"
#include "model/joints_lanes.h"
#include "system/system.h"

#include <dpend/control.h>

#include <math.h>

dp_status dp_mass_matrix_of(const dp_system *system, const dp_state *state, double matrix[4]) {
    DPI_NEED_POINTERS(system != NULL && matrix != NULL);
    const dpi_model *model = &system->run.model;
    dpi_state point;
    dpi_pose pose;
    DPI_TRY_REPORTING(system, dpi_check_no_cart(model, "the mass matrix of the links", cause));
    DPI_TRY_REPORTING(system, dpi_read_state(state, &point, cause));
    dpi_find_pose(point.y, &pose);
    matrix[0] = model->coefficients.inertia[0];
    matrix[1] = matrix[2] = model->coupling * pose.c + model->rotor;
    matrix[3] = model->coefficients.inertia[1];
    return DP_OK;
}

dp_status dp_bias_of(const dp_system *system, double t, const dp_state *state, double bias[2]) {
    DPI_NEED_POINTERS(system != NULL && bias != NULL);
    const dpi_model *model = &system->run.model;
    dpi_state point;
    dpi_pose pose;
    dpi_loads loads;
    DPI_TRY_REPORTING(system, dpi_check_narrow(model, "the bias of a dp_state", cause));
    DPI_TRY_REPORTING(system, dpi_check_time("t", t, cause));
    DPI_TRY_REPORTING(system, dpi_read_state(state, &point, cause));
    dpi_find_pose(point.y, &pose);
    DPI_TRY_REPORTING(system, dpi_find_loads(model, NULL, t, &point, &pose, &loads, cause));
    const double *dry = &model->parameters.value[DP_DRY1];
    const double friction[2] = {-dry[0] * lane_sign(point.y[2]),
                                -dry[1] * lane_sign(point.y[3] - point.y[2])};
    lane_add_joint_torques(friction, (const double[2]){1, 1}, loads.smooth.torque);

    dpi_coefficients k = model->coefficients;
    k.torque[0] = k.torque[1] = 0;
    double applied[2] = {0, 0};
    lane_add_applied(&k, &pose, &point.y[2], applied);
    for (int i = 0; i < 2; i++) {
        const double centripetal = k.twist[i] * pose.s * point.y[3 - i] * point.y[3 - i];
        applied[i] += lane_steady_torque(&k, i, pose.sin[i], pose.cos[i]);
        bias[i] =
            model->coefficients.inertia[i] * (centripetal - applied[i]) - loads.smooth.torque[i];
    }
    return DP_OK;
}

dp_status dp_inverse_dynamics_of(const dp_system *system, double t, const dp_state *state,
                                 const double accelerations[2], double torques[2]) {
    DPI_NEED_POINTERS(accelerations != NULL && torques != NULL);
    double mass[4] = {0};
    double needed[2] = {0};
    DPI_TRY(dp_mass_matrix_of(system, state, mass));
    DPI_TRY(dp_bias_of(system, t, state, needed));
    for (int i = 0; i < 2; i++) {
        needed[i] += mass[2 * i] * accelerations[0] + mass[2 * i + 1] * accelerations[1];
    }
    DPI_REQUIRE(system, isfinite(needed[0] + needed[1]), DP_ERROR_ARGUMENT, "accelerations",
                "accelerations = (%.15g, %.15g): the torques for them are not finite",
                accelerations[0], accelerations[1]);
    const double *dry = &system->run.model.parameters.value[DP_DRY1];
    torques[0] =
        needed[0] + needed[1] + (state->omega1 == 0 ? dry[0] * lane_sign(accelerations[0]) : 0);
    torques[1] = needed[1] + (state->omega2 == state->omega1
                                  ? dry[1] * lane_sign(accelerations[1] - accelerations[0])
                                  : 0);
    return DP_OK;
}

dp_status dp_linearisation_of(const dp_system *system, double t, const dp_state *state,
                              const double torques[2], double a[16], double b[8]) {
    DPI_NEED_POINTERS(system != NULL && torques != NULL && a != NULL && b != NULL);
    dpi_model driven = system->run.model;
    dpi_state point;
    DPI_TRY_REPORTING(system, dpi_check_width(&driven, 4, cause));
    DPI_TRY_REPORTING(system, dpi_check_time("t", t, cause));
    DPI_TRY_REPORTING(system, dpi_read_state(state, &point, cause));
    for (int i = 0; i < 2; i++) {
        DPI_TRY_REPORTING(system, dpi_check_parameter(NULL, DP_TORQUE1 + i, torques[i], cause));
        driven.parameters.value[DP_TORQUE1 + i] = torques[i];
    }
    DPI_TRY_REPORTING(system, dpi_derive_model(&driven, cause));
    DPI_TRY_REPORTING(system, dpi_check_smooth(&driven, &point, cause));
    dpi_load_slopes loads;
    DPI_TRY_REPORTING(system, dpi_find_load_slopes(&driven, t, &point, &loads, cause));
    const dpi_matrix jacobian = dpi_rate_jacobian(&driven, point.y, &loads);
    memcpy(a, &jacobian, sizeof jacobian);

    /* The elbow motor turns link 2 by pushing against link 1. */
    static const double couple[2][3] = {{1, 0, 0}, {-1, 1, 0}};
    dpi_pose pose;
    dpi_find_pose(point.y, &pose);
    for (int motor = 0; motor < 2; motor++) {
        double acceleration[3];
        dpi_solve_masses(&driven, &pose, couple[motor], acceleration);
        b[motor] = b[2 + motor] = 0;
        b[4 + motor] = acceleration[0];
        b[6 + motor] = acceleration[1];
    }
    return DP_OK;
}
