#include "base/exact.h"

#include "driver/switches.h"

#include "driver/run.h"
#include "methods/switches_lanes.h"
#include "model/impact_lanes.h"

enum { SAMPLES_IN_A_STEP = 4 };

dp_status dpi_freeze_switches(dpi_run *run, dpi_regime *regime) {
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_state start = stepper->start;
    dpi_pose pose;
    dpi_loads loads = {0};
    dpi_convert_to_rates(&run->model, stepper->variables, start.y);
    lane_find_pose(start.y, 0, &pose);
    DPI_TRY(dpi_find_loads(&run->model, NULL, run->step.start_time.hi, &start, &pose, &loads,
                           run->message));
    *regime = loads.regime;
    regime->forgiving = run->integrator.control == DP_CONTROL_ERROR_ESTIMATE;
    return DP_OK;
}

dp_status dpi_scout_formula(dpi_run *run, dpi_forecast *forecast) {
    const dpi_tape *tape = dpi_tape_of(&run->model);
    if (tape == NULL || run->integrator.control == DP_CONTROL_FIXED_STEP) {
        return DP_OK;
    }
    dpi_model free = run->model;
    free.terms &= ~(unsigned)DPI_CONTACT_TERMS;
    dpi_stepper scout = run->step.stepper;
    dpi_convert_to_rates(&free, scout.variables, scout.start.y);
    scout.model = &free;
    scout.message = run->message;
    scout.failure = DP_OK;
    scout.attempt.t = run->step.start_time.hi;
    scout.attempt.h = run->step.direction;
    dpi_taylor_step(&scout);
    /* Just past a switch, so that the search sees it, unless the scout still stands on it. */
    const double past = 1.01 * fabs(scout.attempt.h);
    const double reach = scout.switching.reach;
    forecast->safe = run->model.traits.has_series ? fabs(scout.attempt.h) / 256 : 0;
    forecast->longest = past > 0x1p-20 * reach ? lane_min(past, reach) : reach;
    /* Beside a root's zero a series gets nowhere, but the method's own error control does. */
    const double rate =
        lane_max(lane_max(lane_largest(&scout.start.y[2]), free.coefficients.force_rate[0]),
                 1 / (1 + fabs(scout.attempt.t)));
    forecast->longest = lane_max(forecast->longest, 0x1p-26 / rate);
    return scout.failure;
}

typedef struct {
    dpi_run *run;
    const dpi_regime *regime;
} regime_search;

static dp_status margin_at(double x, double *margin, void *context) {
    const regime_search *search = context;
    dpi_run *run = search->run;
    dpi_state state;
    dpi_pose pose;
    dpi_loads loads;
    DPI_TRY(dpi_dense_state(run, x, &state));
    lane_find_pose(state.y, 0, &pose);
    const double t = dpi_time_at(&run->step, x).hi;
    DPI_TRY(dpi_find_loads(&run->model, search->regime, t, &state, &pose, &loads, run->message));
    *margin = loads.margin == 0 ? DBL_MIN : lane_min(loads.margin, 1e300);
    return loads.pole != 0 && loads.margin >= 0 && !search->regime->forgiving
               ? dpi_explain_fault(run->model.parameters.formula, loads.pole, t, run->message)
               : DP_OK;
}

/* Holding torques and a formula's switches have no polynomial here, so they are sampled. */
static dp_status search_margin(dpi_run *run, const dpi_regime *regime, lane_search *found) {
    regime_search search = {run, regime};
    const double end = lane_min(found->x, found->end);
    dpi_sample before = {0, 0};
    for (int n = 1; n <= SAMPLES_IN_A_STEP; n++) {
        dpi_sample after = {end * n / SAMPLES_IN_A_STEP, 0};
        DPI_TRY(margin_at(after.x, &after.value, &search));
        if (after.value < 0) {
            DPI_TRY(margin_at(before.x, &before.value, &search));
            DPI_TRY(before.value > 0 ? dpi_refine_root(margin_at, &search, before, &after) : DP_OK);
            found->x = before.value > 0 ? after.x : before.x;
            break;
        }
        before = after;
    }
    return DP_OK;
}

dp_status dpi_find_switch(dpi_run *run, const dpi_regime *regime, double *x) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    const dpi_model *model = &run->model;
    const dp_attempt *attempt = &stepper->attempt;
    DPI_TRY(dpi_need_dense(run));
    lane_search search = lane_new_search(step->x_end);
    if (model->terms & DPI_CONTACT_TERMS) {
        lane_joints joints;
        lane_find_joints(model->parameters.value, &stepper->start, &joints);
        const lane_mode mode = {.torque = {regime->torque[0], regime->torque[1]},
                                .held = {LANE_MASK(regime->held[0]), LANE_MASK(regime->held[1])}};
        for (int j = 0; j < 2; j++) {
            lane_search_moving_joint(&joints, &mode, lane_slip(&mode, j), j,
                                     (const double *)attempt->dense, attempt->degree, UINT64_MAX,
                                     &search);
        }
    }
    if (regime->held[0] || regime->held[1] || (model->terms & DPI_FORMULA_TERMS)) {
        DPI_TRY(search_margin(run, regime, &search));
    }
    const double rate = lane_max(dpi_speed(stepper, attempt->y), model->coefficients.force_rate[0]);
    const double scale = 1 / lane_max(rate, 0x1p-12 / fabs(attempt->h));
    const double stalls = stepper->switching.stalls;
    const double shortest =
        lane_shortest_step(scale, attempt->t, model->traits.depends_on_time, stalls);
    *x = lane_min(lane_max(search.x, shortest / fabs(step->unit)), step->x_end);
    const double reached = *x * (1 + 8 * DBL_EPSILON);
    stepper->switching =
        (dpi_switching){.stalls = (int32_t)lane_count_stalls(stalls, lane_is_finite(search.x),
                                                             fabs(*x * step->unit), shortest),
                        .held = regime->held[0] + 2 * regime->held[1],
                        .halted = (search.halt[0] <= reached) + 2 * (search.halt[1] <= reached),
                        .switched = isfinite(search.x)};
    return DP_OK;
}

void dpi_land(dpi_run *run, double impulse[2]) {
    dpi_step *step = &run->step;
    const dpi_switching *switching = &step->stepper.switching;
    const dpi_coefficients *k = &run->model.coefficients;
    const lane_bits halted[2] = {LANE_MASK(switching->halted % 2 == 1),
                                 LANE_MASK(switching->halted >= 2)};
    double faint[2];
    lane_impact impact = {0};
    lane_faint_rebounds(k, run->tolerance, (const double *)step->stepper.attempt.dense, step->unit,
                        faint);
    lane_halt_joints(halted, &step->end);
    lane_strike_stops(k, run->model.parameters.value, step->direction, UINT64_MAX, faint,
                      LANE_MASK(switching->stalls >= DPI_JAMMED_STALLS), &step->end, &impact);
    memcpy(impulse, impact.impulse, sizeof impact.impulse);
}

void dpi_respect_stops(const dpi_model *model, dpi_state *state) {
    lane_impact impact;
    lane_strike_stops(&model->coefficients, model->parameters.value, 1, UINT64_MAX,
                      (const double[2]){0, 0}, 0, state, &impact);
}
