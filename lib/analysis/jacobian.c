#include "base/exact.h"

#include "analysis/jacobian.h"

#include "model/joints_lanes.h"
#include "system/system.h"

#include <dpend/chaos.h>

#include <math.h>

/* Near the cube root of rounding, where a central difference has its ten good digits. */
#define DIFFERENCE_STEP 0x1p-17

static dp_status torques_of_callbacks(const dpi_model *model, double t, const dpi_state *state,
                                      double torque[2], char *message) {
    dpi_pose pose;
    lane_find_pose(state->y, 0, &pose);
    dpi_total_load load;
    DPI_TRY(dpi_sum_callbacks(model, t, state, &pose, &load, message));
    for (int i = 0; i < 2; i++) {
        torque[i] = load.torque[i] / model->coefficients.inertia[i];
    }
    return DP_OK;
}

/* The distance over which variable v is differenced, once the slopes before it are known. */
static double difference_step(const dpi_model *model, const dpi_state *state,
                              const dpi_load_slopes *slopes, int v) {
    double scale = 0;
    if (v < 2) {
        /* A callback sees unwrapped angles, which have fewer digits. */
        scale = lane_max(1, 0x1p-16 * fabs(state->turns[v]));
    } else {
        scale = lane_max(lane_largest(&state->y[2]), model->coefficients.force_rate[0]);
        for (int i = 0; i < 2; i++) {
            scale = lane_max(scale, sqrt(fabs(slopes->torque[i]) + lane_largest(slopes->slope[i])));
        }
    }
    return scale > DPI_SMALLEST_VALUE ? DIFFERENCE_STEP / lane_reciprocal_power(scale)
                                      : DIFFERENCE_STEP;
}

static dp_status difference_callbacks(const dpi_model *model, double t, const dpi_state *state,
                                      dpi_load_slopes *slopes, char *message) {
    DPI_TRY(torques_of_callbacks(model, t, state, slopes->torque, message));
    for (int v = 0; v < 4; v++) {
        const double step = difference_step(model, state, slopes, v);
        dpi_state above = *state;
        dpi_state below = *state;
        above.y[v] += step;
        below.y[v] -= step;
        double high[2];
        double low[2];
        DPI_TRY(torques_of_callbacks(model, t, &above, high, message));
        DPI_TRY(torques_of_callbacks(model, t, &below, low, message));
        for (int i = 0; i < 2; i++) {
            slopes->slope[i][v] = (high[i] - low[i]) / (above.y[v] - below.y[v]);
        }
    }
    return DP_OK;
}

dp_status dpi_find_load_slopes(const dpi_model *model, double t, const dpi_state *state,
                               dpi_load_slopes *slopes, char *message) {
    *slopes = (dpi_load_slopes){0};
    DPI_TRY(model->callback_count > 0 ? difference_callbacks(model, t, state, slopes, message)
                                      : DP_OK);
    if (!(model->terms & DPI_LOAD_TERMS)) {
        return DP_OK;
    }
    const double *p = model->parameters.value;
    dpi_pose pose;
    dpi_loads loads = {0};
    double slope[2][4] = {{0}};
    lane_find_pose(state->y, 0, &pose);
    if (model->terms & DPI_FORMULA_TERMS) {
        DPI_TRY(dpi_add_formula(model, NULL, t, state, &pose, &loads, slope, message));
    }
    lane_joints joints;
    double torque[2];
    lane_find_joints(p, state, &joints);
    for (int j = 0; j < 2; j++) {
        torque[j] = lane_spring_torque(p, &joints, j) - p[DP_DRY1 + j] * lane_sign(joints.rate[j]);
    }
    lane_add_joint_torques(torque, (const double[2]){1, 1}, loads.smooth.torque);
    for (int i = 0; i < 2; i++) {
        slope[i][i] -= i == 0 ? p[DP_SPRING1] + p[DP_SPRING2] : p[DP_SPRING2];
        slope[i][1 - i] += p[DP_SPRING2];
        slopes->torque[i] += loads.smooth.torque[i] / model->coefficients.inertia[i];
        for (int v = 0; v < 4; v++) {
            slopes->slope[i][v] += slope[i][v] / model->coefficients.inertia[i];
        }
    }
    return DP_OK;
}

dp_status dpi_check_smooth(const dpi_model *model, const dpi_state *state, char *message) {
    const double *p = model->parameters.value;
    lane_joints joints;
    lane_find_joints(p, state, &joints);
    for (int j = 0; j < 2; j++) {
        const bool on_stop = joints.above_min[j] == 0 || joints.below_max[j] == 0;
        if (on_stop || (p[DP_DRY1 + j] > 0 && joints.rate[j] == 0)) {
            return DPI_FAIL(
                message, DP_ERROR_UNSUPPORTED,
                "joint %d is %s, where the forces jump, so there is no Jacobian. Sensitivities "
                "over a span of time do exist",
                j + 1,
                on_stop ? "on or past a stop (min, max)" : "still under dry friction (dry1, dry2)");
        }
    }
    return DP_OK;
}

/* The point at which the equations are differentiated, and a displacement of it. */
typedef struct {
    const dpi_coefficients *k;
    const dpi_load_slopes *loads;
    dpi_pose pose;
    double rate[2];
    double d_angle[2];
    double d_rate[2];
    double d_s;
    double d_c;
    double d_applied[2];
} displaced_point;

static displaced_point point_at(const dpi_model *model, const double y[4],
                                const dpi_load_slopes *loads) {
    displaced_point point = {.k = &model->coefficients, .loads = loads, .rate = {y[2], y[3]}};
    lane_find_pose(y, 0, &point.pose);
    return point;
}

static void displace(displaced_point *p, const dpi_matrix *displacements, int column) {
    for (int i = 0; i < 2; i++) {
        p->d_angle[i] = displacements->at[i][column];
        p->d_rate[i] = displacements->at[2 + i][column];
    }
    p->d_s = p->pose.c * (p->d_angle[0] - p->d_angle[1]);
    p->d_c = p->pose.s * (p->d_angle[1] - p->d_angle[0]);
    for (int i = 0; i < 2; i++) {
        const int j = 1 - i;
        p->d_applied[i] = lane_velocity_torque(p->k, i, p->d_rate[i], p->d_rate[j],
                                               p->d_s * p->rate[j] + p->pose.s * p->d_rate[j],
                                               p->d_c * p->rate[j] + p->pose.c * p->d_rate[j]);
        for (int v = 0; v < 4; v++) {
            p->d_applied[i] += p->loads->slope[i][v] * displacements->at[v][column];
        }
    }
}

/* Differentiates lane_accelerations term by term, which keeps its freedom from cancellation. */
static double acceleration_change(const displaced_point *p, const double applied[2],
                                  const double acceleration[2], int i) {
    const dpi_coefficients *k = p->k;
    const dpi_pose *pose = &p->pose;
    const double *w = p->rate;
    const int j = 1 - i;
    const double outward = (k->force_x[j] * pose->sin[j] - k->force_y[j] * pose->cos[j]) +
                           (w[j] * w[j] + k->coupling[j] * pose->c * w[i] * w[i]);
    const double d_outward = lane_steady_torque(k, j, pose->sin[j], pose->cos[j]) * p->d_angle[j] +
                             2 * w[j] * p->d_rate[j] +
                             k->coupling[j] * w[i] * (p->d_c * w[i] + 2 * pose->c * p->d_rate[i]);
    const double d_steady =
        (k->unshared_y[i] * pose->cos[i] - k->unshared_x[i] * pose->sin[i]) * p->d_angle[i];
    const double d_driven =
        p->d_applied[i] - k->coupling[i] * (p->d_c * applied[j] + pose->c * p->d_applied[j]);
    const double d_pulled = k->twist[i] * (p->d_s * outward + pose->s * d_outward);
    const double d_other = lane_steady_torque(k, j, pose->cos[j], -pose->sin[j]) * p->d_angle[j] +
                           p->d_applied[j] -
                           k->twist[j] * w[i] * (p->d_s * w[i] + 2 * pose->s * p->d_rate[i]);
    const double d_det = 2 * k->det_growth[0] * pose->s * p->d_s - k->det_skew[0] * p->d_c;
    return (d_steady + d_driven - d_pulled - k->rotor[i] * d_other - acceleration[i] * d_det) /
           lane_determinant(k, pose);
}

dpi_matrix dpi_rate_jacobian(const dpi_model *model, const double y[4],
                             const dpi_load_slopes *loads) {
    displaced_point point = point_at(model, y, loads);
    double applied[2] = {loads->torque[0], loads->torque[1]};
    double acceleration[2];
    lane_add_applied(point.k, &point.pose, point.rate, applied);
    lane_accelerations(point.k, model->terms, &point.pose, point.rate, applied, acceleration);

    const dpi_matrix displacements = dpi_identity();
    dpi_matrix jacobian;
    for (int column = 0; column < 4; column++) {
        displace(&point, &displacements, column);
        for (int i = 0; i < 2; i++) {
            jacobian.at[i][column] = point.d_rate[i];
            jacobian.at[2 + i][column] = acceleration_change(&point, applied, acceleration, i);
        }
    }
    return jacobian;
}

static dpi_matrix momentum_jacobian(const dpi_model *model, const double y[4],
                                    const dpi_load_slopes *loads) {
    displaced_point p = point_at(model, y, loads);
    const dpi_matrix displacements = dpi_rates_by_momenta(model, y);
    dpi_matrix jacobian;
    for (int column = 0; column < 4; column++) {
        displace(&p, &displacements, column);
        const double d_exchange = p.d_s * p.rate[0] * p.rate[1] +
                                  p.pose.s * (p.d_rate[0] * p.rate[1] + p.rate[0] * p.d_rate[1]);
        for (int i = 0; i < 2; i++) {
            const double d_steady =
                lane_steady_torque(p.k, i, p.pose.cos[i], -p.pose.sin[i]) * p.d_angle[i];
            jacobian.at[i][column] = p.d_rate[i];
            jacobian.at[2 + i][column] = model->coefficients.inertia[i] *
                                         (d_steady + p.d_applied[i] - p.k->twist[i] * d_exchange);
        }
    }
    return jacobian;
}

dpi_matrix dpi_momenta_by_rates(const dpi_model *model, const double y[4]) {
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    dpi_matrix slope = dpi_identity();
    for (int i = 0; i < 2; i++) {
        slope.at[2 + i][1] = model->coupling * pose.s * y[3 - i];
        slope.at[2 + i][0] = -slope.at[2 + i][1];
        slope.at[2 + i][2 + i] = model->coefficients.inertia[i];
        slope.at[2 + i][3 - i] = model->coupling * pose.c + model->rotor;
    }
    return slope;
}

dpi_matrix dpi_rates_by_momenta(const dpi_model *model, const double y[4]) {
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    const dpi_matrix forward = dpi_momenta_by_rates(model, y);
    dpi_matrix slope = dpi_identity();
    for (int column = 0; column < 4; column++) {
        double momentum[2];
        double rate[2];
        for (int i = 0; i < 2; i++) {
            momentum[i] = column < 2 ? -forward.at[2 + i][column] : slope.at[2 + i][column];
        }
        dpi_solve_mass_matrix(model, &pose, momentum, rate);
        slope.at[2][column] = rate[0];
        slope.at[3][column] = rate[1];
    }
    return slope;
}

dp_status dp_jacobian_of(const dp_system *system, int32_t formulation, double t, const double y[4],
                         double jacobian[16]) {
    DPI_NEED_POINTERS(system != NULL && y != NULL && jacobian != NULL);
    const dpi_model *model = &system->run.model;
    dpi_variables variables = DPI_RATES;
    dpi_state state;
    dpi_load_slopes loads;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_time("t", t, cause));
    DPI_TRY_REPORTING(system, dpi_read_vector(model, variables, y, &state, cause));
    dpi_convert_to_rates(model, variables, state.y);
    DPI_TRY_REPORTING(system, dpi_check_smooth(model, &state, cause));
    DPI_TRY_REPORTING(system, dpi_find_load_slopes(model, t, &state, &loads, cause));
    const dpi_matrix result = variables == DPI_RATES ? dpi_rate_jacobian(model, state.y, &loads)
                                                     : momentum_jacobian(model, state.y, &loads);
    memcpy(jacobian, &result, sizeof result);
    return DP_OK;
}
