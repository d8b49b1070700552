#include "base/exact.h"

#include "analysis/jacobian.h"

#include "model/formula.h"
#include "system/system.h"
#include "taylor/variation_lanes.h"

#include <dpend/chaos.h>
#include <math.h>

/* Near the cube root of rounding, where a central difference has its ten good digits. */
#define DIFFERENCE_STEP 0x1p-17

/* The torques are per inertia. */
static dp_status loads_of_callbacks(const dpi_model *model, double t, const dpi_state *state,
                                    double load[3], dp_failure *failure) {
    dpi_pose pose;
    dpi_find_pose(state->y, &pose);
    dpi_total_load total;
    DPI_TRY(dpi_sum_callbacks(model, t, state, &pose, &total, failure));
    for (int i = 0; i < 3; i++) {
        load[i] = i < 2 ? total.torque[i] / model->coefficients.inertia[i] : total.torque[i];
    }
    return DP_OK;
}

/* The distance over which state v is differenced. */
static double difference_step(const dpi_model *model, const dpi_state *state, int v, double rate) {
    const bool of_cart = dpi_has_cart(model) && (v == DPI_CART_X || v == DPI_CART_V);
    const double length = model->parameters.value[DP_L1];
    /* A callback sees unwrapped angles, which have fewer digits. */
    const double scale =
        v < 2   ? lane_max(1, 0x1p-16 * fabs(state->turns[v]))
        : v < 4 ? rate
                : lane_max(of_cart ? length * (v == DPI_CART_V ? rate : 1) : 0, fabs(state->y[v]));
    return scale > DPI_SMALLEST_VALUE ? DIFFERENCE_STEP / lane_reciprocal_power(scale)
                                      : DIFFERENCE_STEP;
}

dp_status dpi_difference_callbacks(const dpi_model *model, double t, const dpi_state *state, int v,
                                   double rate, double slope[3], dp_failure *failure) {
    const double step = difference_step(model, state, v, rate);
    dpi_state above = *state;
    dpi_state below = *state;
    above.y[v] += step;
    below.y[v] -= step;
    double high[3];
    double low[3];
    DPI_TRY(loads_of_callbacks(model, t, &above, high, failure));
    DPI_TRY(loads_of_callbacks(model, t, &below, low, failure));
    for (int i = 0; i < 3; i++) {
        slope[i] = (high[i] - low[i]) / (above.y[v] - below.y[v]);
    }
    return DP_OK;
}

/* The slopes by the angles come first, and tell how fast the rates change. */
static dp_status difference_callbacks(const dpi_model *model, double t, const dpi_state *state,
                                      dpi_load_slopes *slopes, dp_failure *failure) {
    double load[3];
    DPI_TRY(loads_of_callbacks(model, t, state, load, failure));
    memcpy(slopes->torque, load, sizeof slopes->torque);
    double rate = lane_max(lane_largest(&state->y[2]), model->coefficients.force_rate[0]);
    for (int v = 0; v < 4; v++) {
        DPI_TRY(dpi_difference_callbacks(model, t, state, v, rate, load, failure));
        for (int i = 0; i < 2; i++) {
            slopes->slope[i][v] = load[i];
            rate = lane_max(rate, sqrt(fabs(slopes->torque[i]) + lane_largest(slopes->slope[i])));
        }
    }
    return DP_OK;
}

dp_status dpi_find_load_slopes(const dpi_model *model, double t, const dpi_state *state,
                               dpi_load_slopes *slopes, dp_failure *failure) {
    *slopes = (dpi_load_slopes){0};
    DPI_TRY(model->callback_count > 0 ? difference_callbacks(model, t, state, slopes, failure)
                                      : DP_OK);
    if (!(model->terms & DPI_LOAD_TERMS)) {
        return DP_OK;
    }
    const double *p = model->parameters.value;
    double total[2] = {0, 0};
    double slope[2][4] = {{0}};
    if (model->terms & DPI_FORMULA_TERMS) {
        DPI_TRY(dpi_formula_slopes(model, t, state, total, slope, failure));
    }
    lane_joints joints;
    double torque[2];
    lane_find_joints(p, state, &joints);
    for (int j = 0; j < 2; j++) {
        torque[j] = lane_spring_torque(p, &joints, j) - p[DP_DRY1 + j] * lane_sign(joints.rate[j]);
    }
    lane_add_joint_torques(torque, (const double[2]){1, 1}, total);
    for (int i = 0; i < 2; i++) {
        slope[i][i] -= i == 0 ? p[DP_SPRING1] + p[DP_SPRING2] : p[DP_SPRING2];
        slope[i][1 - i] += p[DP_SPRING2];
        slopes->torque[i] += total[i] / model->coefficients.inertia[i];
        for (int v = 0; v < 4; v++) {
            slopes->slope[i][v] += slope[i][v] / model->coefficients.inertia[i];
        }
    }
    return DP_OK;
}

dp_status dpi_check_smooth(const dpi_model *model, const dpi_state *state, dp_failure *failure) {
    const double *p = model->parameters.value;
    lane_joints joints;
    const int count = lane_find_all_joints(p, dpi_has_cart(model), state, &joints);
    for (int j = 0; j < count; j++) {
        const bool on_stop = joints.above_min[j] == 0 || joints.below_max[j] == 0;
        if (on_stop || (p[lane_of_joint(DP_DRY1, j)] > 0 && joints.rate[j] == 0)) {
            return DPI_FAIL(
                failure, DP_ERROR_UNSUPPORTED,
                "%s is %s, where the forces jump, so there is no Jacobian. Sensitivities "
                "over a span of time do exist",
                j == 0   ? "joint 1"
                : j == 1 ? "joint 2"
                         : "the cart",
                on_stop ? "on or past a stop (min, max)"
                        : "still under dry friction (dry1, dry2, cart_dry)");
        }
    }
    return DP_OK;
}

/* A Jacobian is order 1 of the series of a variation, in a unit of 1 s. `rates` receives the
 * derivative of each displacement, and `torques` that of its momenta, per inertia. */
static void vary_once(const dpi_model *model, const double y[4], const dpi_load_slopes *loads,
                      const dpi_matrix *displacements, dpi_matrix *rates, double torques[2][4]) {
    const dpi_coefficients *k = &model->coefficients;
    lane_series series;
    lane_factors factors = {.k = k, .terms = model->terms};
    double first[4];
    lane_products products =
        lane_begin_series(k, &(dpi_state){.y = {y[0], y[1], y[2], y[3]}}, &series);
    lane_record_products(&products, &factors.at[0]);
    series.unit = 1;
    for (int i = 0; i < 2; i++) {
        series.load[i] = loads->torque[i];
        series.keep[i] = i;
    }
    lane_extend_series(k, model->terms, true, 1, &series, &products, &series.term[1], first);
    lane_record_products(&products, &factors.at[1]);
    lane_complete_factors(&series, true, 1, &factors);
    for (int column = 0; column < 4; column++) {
        lane_varied_term x[2];
        lane_varied_sums sum = {0};
        double torque[2];
        for (int v = 0; v < 4; v++) {
            x[0][v] = displacements->at[v][column];
        }
        lane_add_varied(&factors.at[0], x[0], &sum);
        lane_vary_torques(&factors, 0, x, &sum, torque);
        for (int n = 0; n < 8; n++) {
            torque[n / 4] += loads->slope[n / 4][n % 4] * x[0][n % 4];
        }
        lane_extend_variation(&factors, 1, torque, NULL, x, &sum);
        for (int v = 0; v < 4; v++) {
            rates->at[v][column] = x[1][v];
            torques[v % 2][column] = torque[v % 2];
        }
    }
}

dpi_matrix dpi_rate_jacobian(const dpi_model *model, const double y[4],
                             const dpi_load_slopes *loads) {
    const dpi_matrix displacements = dpi_identity();
    dpi_matrix jacobian;
    double unused[2][4];
    vary_once(model, y, loads, &displacements, &jacobian, unused);
    return jacobian;
}

static dpi_matrix momentum_jacobian(const dpi_model *model, const double y[4],
                                    const dpi_load_slopes *loads) {
    const dpi_matrix displacements = dpi_rates_by_momenta(model, y);
    dpi_matrix jacobian;
    double torques[2][4];
    vary_once(model, y, loads, &displacements, &jacobian, torques);
    for (int n = 0; n < 8; n++) {
        jacobian.at[2 + n / 4][n % 4] = model->coefficients.inertia[n / 4] * torques[n / 4][n % 4];
    }
    return jacobian;
}

dpi_matrix dpi_momenta_by_rates(const dpi_model *model, const double y[4]) {
    dpi_pose pose;
    dpi_find_pose(y, &pose);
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
    dpi_find_pose(y, &pose);
    const dpi_matrix forward = dpi_momenta_by_rates(model, y);
    dpi_matrix slope = dpi_identity();
    for (int column = 0; column < 4; column++) {
        double momentum[3] = {0, 0, 0};
        double rate[3];
        for (int i = 0; i < 2; i++) {
            momentum[i] = column < 2 ? -forward.at[2 + i][column] : slope.at[2 + i][column];
        }
        dpi_solve_masses(model, &pose, momentum, rate);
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
    DPI_TRY_REPORTING(system, dpi_check_width(model, 4, cause));
    DPI_TRY_REPORTING(system, dpi_read_vector(model, variables, y, &state, cause));
    dpi_convert_to_rates(model, variables, state.y);
    DPI_TRY_REPORTING(system, dpi_check_smooth(model, &state, cause));
    DPI_TRY_REPORTING(system, dpi_find_load_slopes(model, t, &state, &loads, cause));
    const dpi_matrix result = variables == DPI_RATES ? dpi_rate_jacobian(model, state.y, &loads)
                                                     : momentum_jacobian(model, state.y, &loads);
    memcpy(jacobian, &result, sizeof result);
    return DP_OK;
}
