/* The linearisation of a whole row. Each column is order 1 of the series of one variation.
 *
 * In Hamiltonian variables the row is p(y), so its variation is p'(y) dy. The column is then the
 * derivative of that by time, for the dy that changes one number of p. */
#include "base/exact.h"

#include "analysis/jacobian.h"
#include "model/members_lanes.h"
#include "system/system.h"
#include "taylor/step_lanes.h"

#include <dpend/states.h>

typedef struct {
    const dpi_model *model;
    double t;
    dpi_state state; /* Angles and rates. */
    dpi_pose pose;
    double motion[DP_MAX_WIDTH]; /* Its derivative by time. */
    dpi_model frozen;            /* With the callbacks' loads as constants. */
    lane_models models;          /* The same again, as the kernels take it. */
} operating_point;

/* The variation of the three momenta, with its derivative by time. `rate` is that of `change`. */
static void vary_momenta(const operating_point *at, const double *change, const double *rate,
                         lane_dual momentum[3]) {
    const dpi_model *model = at->model;
    const dpi_pose *pose = &at->pose;
    const double *y = at->state.y;
    lane_dual dy[DPI_CART_V + 1];
    lane_dual own[DPI_CART_V + 1];
    for (int v = 0; v < 4 + 2 * dpi_has_cart(model); v++) {
        dy[v] = (lane_dual){change[v], rate[v]};
        own[v] = (lane_dual){y[v], at->motion[v]};
    }
    const double apart = y[2] - y[3];
    const lane_dual across = {model->coupling * pose->c + model->rotor,
                              -model->coupling * pose->s * apart};
    const lane_dual varied_across =
        lane_times((lane_dual){model->coupling * pose->s, model->coupling * pose->c * apart},
                   lane_minus(dy[1], dy[0]));
    for (int i = 0; i < 2; i++) {
        momentum[i] = lane_plus(
            lane_times((lane_dual){model->coefficients.inertia[i], 0}, dy[2 + i]),
            lane_plus(lane_times(across, dy[3 - i]), lane_times(varied_across, own[3 - i])));
    }
    momentum[2] = dpi_has_cart(model) ? lane_times((lane_dual){model->cart.mass, 0}, dy[DPI_CART_V])
                                      : (lane_dual){0, 0};
    for (int i = 0; i < 2 && dpi_has_cart(model); i++) {
        const double h = model->cart.lever[i];
        const lane_dual lever = {h * pose->cos[i], -h * pose->sin[i] * y[2 + i]};
        const lane_dual varied =
            lane_times((lane_dual){-h * pose->sin[i], -h * pose->cos[i] * y[2 + i]}, dy[i]);
        momentum[i] = lane_plus(momentum[i], lane_plus(lane_times(lever, dy[DPI_CART_V]),
                                                       lane_times(varied, own[DPI_CART_V])));
        momentum[2] = lane_plus(
            momentum[2], lane_plus(lane_times(lever, dy[2 + i]), lane_times(varied, own[2 + i])));
    }
}

/* Adds to the rates of a row what these momenta give them. */
static void add_response(const operating_point *at, const double momentum[3], double *y) {
    double rate[3];
    dpi_solve_masses(at->model, &at->pose, momentum, rate);
    y[2] += rate[0];
    y[3] += rate[1];
    y[DPI_CART_V] += rate[2];
}

/* Turns a change of a row of momenta into that of the row of rates. */
static void change_rates_instead(const operating_point *at, double *change) {
    double momentum[3] = {change[2], change[3], change[DPI_CART_V]};
    lane_dual by_angles[3];
    dpi_make_still(at->model, change);
    vary_momenta(at, change, change, by_angles);
    for (int i = 0; i < 3; i++) {
        momentum[i] -= by_angles[i].value;
    }
    add_response(at, momentum, change);
}

static dp_status add_callbacks(const operating_point *at, const double *change, double *rate,
                               dp_failure *failure) {
    const dpi_model *model = at->model;
    const double pace =
        lane_max(lane_largest(&at->state.y[2]), at->frozen.coefficients.force_rate[0]);
    for (int v = 0; v < model->width && model->callback_count > 0; v++) {
        double slope[3] = {0, 0, 0};
        DPI_TRY(change[v] != 0
                    ? dpi_difference_callbacks(model, at->t, &at->state, v, pace, slope, failure)
                    : DP_OK);
        for (int i = 0; i < 3; i++) {
            slope[i] *= i < 2 ? change[v] * model->coefficients.inertia[i] : change[v];
        }
        add_response(at, slope, rate);
    }
    return DP_OK;
}

/* By the state `index`, or if that is negative, by the parameter `by`. */
static dp_status find_column(operating_point *at, dpi_variables variables, int index, int32_t by,
                             double *column, dp_failure *failure) {
    const dpi_formula *formula = at->model->parameters.formula;
    lane_variation variation = {.slot = index >= 0 ? LANE_NO_SLOT : dpi_slot_of(by)};
    if (index >= 0) {
        variation.y[index] = 1;
    } else if (by < DPI_PARAMETER_COUNT) {
        lane_prepare_derivative(by, &at->models);
        lane_differentiate_constants(&at->models, by, &variation.raw, &variation.cart,
                                     variation.follows);
    }
    if (variables != DPI_RATES) {
        change_rates_instead(at, variation.y);
    }
    double change[DP_MAX_WIDTH];
    memcpy(change, variation.y, sizeof change);
    lane_model model = lane_model_of(&at->frozen, &at->frozen.coefficients,
                                     formula != NULL ? &formula->varied : NULL);
    model.terms = at->models.terms;
    memcpy(model.minds_slip, at->models.minds_slip, sizeof model.minds_slip);
    DPI_TRY(
        LANE_SHARED(dpi_vary_derivative)(formula, &model, at->t, &at->state, &variation, failure));
    DPI_TRY(add_callbacks(at, change, variation.y, failure));
    memcpy(column, variation.y, sizeof variation.y);
    if (variables != DPI_RATES) {
        lane_dual momentum[3];
        vary_momenta(at, change, variation.y, momentum);
        dpi_copy_rates(
            at->model,
            (const double[]){0, 0, momentum[0].slope, momentum[1].slope, 0, momentum[2].slope},
            column);
    }
    return DP_OK;
}

static dp_status check_inputs(const dpi_model *model, dpi_variables variables, size_t by_count,
                              const int32_t *by, dp_failure *failure) {
    if (by_count > 0 && variables != DPI_RATES) {
        return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "by",
                           "a derivative by a parameter needs the Lagrangian variables");
    }
    DPI_TRY(dpi_check_parameter_ids(model->parameters.formula, by_count, by, failure));
    for (size_t n = 0; n < by_count && model->callback_count > 0; n++) {
        if (by[n] <= DP_C2 && by[n] != DP_M1 && by[n] != DP_M2) {
            return DPI_FAIL_ON(
                failure, DP_ERROR_UNSUPPORTED, "by",
                "%s moves the place of a callback's force, which has no exact derivative",
                dp_parameter_name(by[n]));
        }
    }
    return dpi_check_varied_tape(model, failure);
}

static dp_status begin_point(operating_point *at, dpi_variables variables, const double *row,
                             dp_failure *failure) {
    const dpi_model *model = at->model;
    DPI_TRY(dpi_check_time("t", at->t, failure));
    DPI_TRY(dpi_read_row(model, variables, row, &at->state, failure));
    DPI_TRY(dpi_check_smooth(model, &at->state, failure));
    DPI_TRY(dpi_derivative(model, NULL, DPI_RATES, at->t, at->state.y, at->state.turns, at->motion,
                           failure));
    dpi_find_pose(at->state.y, &at->pose);
    at->frozen = *model;
    DPI_TRY(dpi_freeze_callbacks(&at->frozen, at->t, &at->state, failure));
    lane_begin_models(&at->frozen, &at->models);
    return DP_OK;
}

dp_status dp_linearisation_of_row(const dp_system *system, int32_t formulation, double t,
                                  size_t width, const double *row, size_t by_count,
                                  const int32_t *by, double *matrix) {
    DPI_NEED_POINTERS(system != NULL && row != NULL && matrix != NULL &&
                      (by_count == 0 || by != NULL));
    operating_point at = {.model = &system->run.model, .t = t};
    dpi_variables variables = DPI_RATES;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_width(at.model, width, cause));
    DPI_TRY_REPORTING(system, check_inputs(at.model, variables, by_count, by, cause));
    DPI_TRY_REPORTING(system, begin_point(&at, variables, row, cause));
    const size_t columns = width + by_count;
    for (size_t n = 0; n < columns; n++) {
        double column[DP_MAX_WIDTH];
        DPI_TRY_REPORTING(
            system, n < width ? find_column(&at, variables, (int)n, 0, column, cause)
                              : find_column(&at, variables, -1, by[n - width], column, cause));
        for (size_t v = 0; v < width; v++) {
            matrix[v * columns + n] = column[v];
        }
    }
    return DP_OK;
}
