#include "base/exact.h"

#include "driver/switches.h"

#include "driver/run.h"
#include "taylor/switches_lanes.h"

enum { SAMPLES_IN_A_STEP = 4 };

/* A fixed step is cut only where even this tolerance would not let a Taylor step be so long. */
#define COARSEST_TOLERANCE 1e-3

/* How far a step may go past a switch, in the motion's own time. The switch's next crossing must
 * not come before that. */
#define PAST_A_SWITCH 0x1p-24

/* Over this share of a Taylor step, a method of order 8 has no error but rounding. */
#define SAFE_SHARE 0x1p-4

/* In place of the motion's own time where it has none, as a share of the step. */
#define LEAST_PACE 0x1p-12

static dp_status freeze(dpi_run *run, const dpi_branch *given, dpi_branch *branch) {
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_state start = stepper->start;
    dpi_pose pose;
    dpi_loads loads;
    dpi_convert_to_rates(&run->model, stepper->variables, start.y);
    dpi_find_pose(start.y, &pose);
    DPI_TRY(dpi_find_loads(&run->model, given, run->step.start_time.hi, &start, &pose, &loads,
                           &run->failure));
    const dpi_tape *tape = dpi_tape_of(&run->model);
    memcpy(branch, &loads.branch,
           tape != NULL && tape->switches ? sizeof *branch : offsetof(dpi_branch, side));
    branch->may_retry = run->integrator.control == DP_CONTROL_ERROR_ESTIMATE;
    return DP_OK;
}

dp_status dpi_freeze_switches(dpi_run *run, dpi_branch *branch) {
    return freeze(run, NULL, branch);
}

/* Callbacks count as they are at the start. */
static dp_status take_preview(dpi_run *run, dpi_model *model, dpi_stepper *preview) {
    dpi_convert_to_rates(model, preview->variables, preview->start.y);
    preview->model = model;
    preview->failure = &run->failure;
    preview->status = DP_OK;
    preview->attempt.t = run->step.start_time.hi;
    preview->attempt.h = run->step.direction;
    DPI_TRY(dpi_freeze_callbacks(model, preview->attempt.t, &preview->start, &run->failure));
    dpi_taylor_step(preview);
    return preview->status;
}

/* An extra state's series may be a polynomial, which no Taylor step is too long for. So its safe
 * length is where the orders that a method of order 8 leaves out are below rounding. */
static double safe_length_of(const dpi_stepper *preview, int width) {
    enum { MOST_HALVINGS = 24, FIRST_LEFT_OUT = 8 };
    const dp_attempt *attempt = &preview->attempt;
    double x = SAFE_SHARE * (attempt->h / attempt->unit);
    for (int v = 4, halvings = 0; v < width && halvings < MOST_HALVINGS;) {
        double size[2] = {fabs(preview->start.y[v]), 0};
        double power = 1;
        for (int n = 1; n <= attempt->degree; n++) {
            power *= x;
            size[n >= FIRST_LEFT_OUT] += fabs(preview->wide->dense[(n - 1) * width + v]) * power;
        }
        const bool is_safe = size[1] <= 256 * DBL_EPSILON * size[0];
        v += is_safe;
        halvings += !is_safe;
        x *= is_safe ? 1 : 0.5;
    }
    return x * fabs(attempt->unit);
}

/* How long the angles stay within their rounding, as they do on the upright. */
static double blind_time_of(const dpi_stepper *preview) {
    const dp_attempt *attempt = &preview->attempt;
    const double rounding = DBL_EPSILON * lane_largest(preview->start.y);
    const double x = lane_min(rounding / (lane_largest(attempt->dense[0]) + DBL_MIN),
                              sqrt(rounding / (lane_largest(attempt->dense[1]) + DBL_MIN)));
    return x * fabs(attempt->unit);
}

/* How far a step may go past the switch at which `preview` ends, which this uses up. The method's
 * own motion meets it at a slightly different time, and must pass it. While the angles stay within
 * their rounding, the method may never meet it, so the next Taylor step vouches for going on. */
static double length_past_switch(dpi_stepper *preview, double rate) {
    dp_attempt *attempt = &preview->attempt;
    const double least = PAST_A_SWITCH * lane_max(fabs(attempt->h), 1 / rate);
    const double blind = lane_min(blind_time_of(preview), SAFE_SHARE / rate);
    if (fabs(attempt->h) > least || blind <= least) {
        return least;
    }
    dp_failure unheard;
    dpi_lend_rows(preview, preview->model->width);
    dpi_move_row(&preview->start, preview->model->width, attempt->change, attempt->row_change,
                 &preview->start);
    attempt->t += attempt->h;
    preview->branch = NULL;
    preview->failure = &unheard;
    dpi_taylor_step(preview);
    preview->failure = NULL;
    return preview->status == DP_OK ? lane_max(least, lane_min(blind, fabs(attempt->h) / 2))
                                    : least;
}

dp_status dpi_preview_formula(dpi_run *run, dpi_forecast *forecast) {
    const dpi_tape *tape = dpi_tape_of(&run->model);
    const bool fixed = run->integrator.control == DP_CONTROL_FIXED_STEP;
    if (tape == NULL || (fixed && !tape->is_checked)) {
        return DP_OK;
    }
    dpi_model model = run->model;
    dpi_stepper preview = run->step.stepper;
    if (fixed) {
        preview.taylor = dpi_plan_taylor(COARSEST_TOLERANCE, INFINITY, tape->order);
    }
    /* A force that rounds to 0, as log(1 + 1e-20) does, leaves such a method at rest. The short
     * step that gets a Taylor series going would then come again and again. */
    if (lane_largest(&preview.start.y[2]) == 0) {
        const double slowest = 1 / (1 + fabs(run->step.start_time.hi));
        preview.taylor.least_speed =
            DBL_EPSILON * lane_max(model.coefficients.force_rate[0], slowest);
    }
    DPI_TRY(take_preview(run, &model, &preview));
    if (tape->switches && model.traits.has_rows) { /* A switch on its edge now has a side. */
        preview.branch->only_sides = true;
        DPI_TRY(freeze(run, preview.branch, preview.branch));
    }
    const double rate =
        lane_max(lane_max(lane_largest(&preview.start.y[2]), model.coefficients.force_rate[0]),
                 1 / (1 + fabs(preview.attempt.t)));
    const dpi_switching foreseen = preview.switching;
    run->step.stepper.safe_length = safe_length_of(&preview, model.width);
    forecast->longest = fabs(preview.attempt.h);
    forecast->longest += foreseen.switched ? length_past_switch(&preview, rate) : 0;
    forecast->safe = foreseen.leaps                 ? forecast->longest
                     : run->model.traits.has_series ? run->step.stepper.safe_length
                                                    : 0;

    run->step.stepper.switching.leaps = foreseen.leaps;
    if (!run->model.traits.switches && !foreseen.leaps) {
        run->step.stepper.switching.stalls = foreseen.stalls;
    }
    return DP_OK;
}

typedef struct {
    dpi_run *run;
    const dpi_branch *branch;
} branch_search;

static dp_status margin_at(double x, double *margin, void *context) {
    const branch_search *search = context;
    dpi_run *run = search->run;
    dpi_state state;
    dpi_pose pose;
    dpi_loads loads;
    DPI_TRY(dpi_dense_state(run, x, &state));
    dpi_find_pose(state.y, &pose);
    const double t = dpi_time_at(&run->step, x).hi;
    DPI_TRY(dpi_find_loads(&run->model, search->branch, t, &state, &pose, &loads, &run->failure));
    *margin = loads.margin == 0 ? DBL_MIN : lane_min(loads.margin, 1e300);
    return DP_OK;
}

/* Holding torques and a formula's switches have no polynomial here, so they are sampled. */
static dp_status search_margin(dpi_run *run, const dpi_branch *branch, lane_search *found) {
    branch_search search = {run, branch};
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

dp_status dpi_find_switch(dpi_run *run, const dpi_branch *branch, double *x) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    const dpi_model *model = &run->model;
    const dp_attempt *attempt = &stepper->attempt;
    DPI_TRY(dpi_need_dense(run));
    lane_search search = lane_new_search(step->x_end);
    search.x = dpi_search_rows(model, branch, &stepper->start, attempt, step->x_end, search.halt);
    if (dpi_held_joints(branch) != 0 || dpi_tape_of(model) != NULL) {
        DPI_TRY(search_margin(run, branch, &search));
    }
    const double rate = lane_max(dpi_speed(stepper, attempt->y), model->coefficients.force_rate[0]);
    const double scale = 1 / lane_max(rate, LEAST_PACE / fabs(attempt->h));
    const double stalls = stepper->switching.stalls;
    const double shortest =
        lane_shortest_step(scale, attempt->t, model->traits.depends_on_time, stalls);
    *x = lane_min(lane_max(search.x, shortest / fabs(step->unit)), step->x_end);
    const double reached = *x * (1 + 8 * DBL_EPSILON);
    stepper->switching =
        (dpi_switching){.stalls = (int32_t)lane_count_stalls(
                            stalls, lane_is_finite(search.x) | LANE_MASK(stepper->switching.leaps),
                            LANE_MASK(dpi_tape_of(model) != NULL), fabs(*x * step->unit), shortest),
                        .held = dpi_held_joints(branch),
                        .halted = (search.halt[0] <= reached) + 2 * (search.halt[1] <= reached) +
                                  4 * (search.halt[2] <= reached),
                        .switched = isfinite(search.x)};
    return DP_OK;
}
