/* Finds the roots of a user's event function, by sampling it along the open step. */
#include "base/exact.h"

#include "driver/run.h"
#include "math/lane.h"

#include <math.h>

enum { FEWEST_SAMPLES = 8, MOST_SAMPLES = 10000000 };

/* Stands for a value of 0 that counts as past the root. */
#define JUST_PAST 1e-300

static dp_status call_function(dpi_run *run, const dpi_event *event, double t,
                               const dpi_state *state, double *value) {
    dpi_row seen = dpi_empty_row;
    dpi_show_row(&run->model, state, seen.y);
    *value = NAN;
    const int32_t code = event->function(t, &seen.links, value, event->user);
    if (code != 0 || !isfinite(*value)) {
        return DPI_FAIL_AT(&run->failure, DP_ERROR_CALLBACK, t,
                           "event function %d returned %d, with the value %g, at t = %.15g",
                           (int)event->id, (int)code, *value, t);
    }
    return DP_OK;
}

dp_status dpi_anchor_function(dpi_run *run, dpi_event *event) {
    double value = 0;
    DPI_TRY(call_function(run, event, run->now.hi, &run->state, &value));
    if (event->fired_at == run->now.hi && fabs(value) < event->residual) {
        event->side = 0;
    } else if (value != 0 || !event->anchored) {
        /* Otherwise a running motion has just reached a root, which is yet to fire. */
        event->side = value;
    }
    if (!event->anchored && event->fired_at != run->now.hi) {
        event->fired_at = run->now.hi;
        event->residual = 0;
    }
    return DP_OK;
}

typedef struct {
    dpi_run *run;
    const dpi_event *event;
    double time_limit;
    double zero; /* What a value of 0 is read as. A function may stay there, so it takes a side. */
} function_search;

static dp_status function_in_step(double x, double *value, void *context) {
    const function_search *search = context;
    const dpi_step *step = &search->run->step;
    const double t = dpi_time_at(step, x).hi;
    const bool late = step->direction * (t - search->time_limit) > 0;
    dpi_state state;
    DPI_TRY(dpi_state_at(search->run, x, &state));
    DPI_TRY(
        call_function(search->run, search->event, late ? search->time_limit : t, &state, value));
    *value = *value == 0 ? search->zero : *value;
    return DP_OK;
}

/* A root's last bits depend on the bracket, and that on the times asked for. So the root is found
 * once more, from the cell of a fixed fine grid that holds it. */
static dp_status locate_root(function_search *search, dpi_sample before, dpi_sample *root) {
    DPI_TRY(dpi_refine_root(function_in_step, search, before, root));
    const double x_end = search->run->step.x_end;
    const double width = 0x1p-32 * x_end;
    double cell = floor(root->x / width);
    for (int tries = 0; tries < 2 && cell >= 0 && cell < 0x1p32; tries++) {
        dpi_sample low = {cell * width, 0};
        dpi_sample high = {(cell + 1) * width, 0};
        DPI_TRY(function_in_step(low.x, &low.value, search));
        DPI_TRY(function_in_step(high.x, &high.value, search));
        const bool low_is_past = (low.value < 0) != (before.value < 0);
        if (!low_is_past && (high.value < 0) != (before.value < 0)) {
            DPI_TRY(dpi_refine_root(function_in_step, search, low, &high));
            *root = high.x >= before.x ? high : *root;
            break;
        }
        cell += low_is_past ? -1 : 1;
    }
    return DP_OK;
}

/* Whether a root at x is the one that the motion started on, give or take the rounding of a hit. */
static bool is_at_the_start(const dpi_run *run, const dpi_event *event, double x) {
    const dpi_step *step = &run->step;
    const double rate = dpi_motion_rate(run);
    const double time_scale = 1 / lane_max(rate, 1e-3 / fabs(step->stepper.attempt.h));
    const double blur = (0x1p-40 + 0x1p-47 * lane_largest(run->state.turns)) * time_scale;
    return run->now.hi == event->fired_at && x - event->x <= 0x1p-16 * step->x_end &&
           fabs(dpi_time_at(step, x).hi - event->fired_at) <= blur;
}

/* The next of the step's evenly spaced samples. */
static dp_status next_sample(dpi_run *run, double from, double *x) {
    const double resolution = run->settings.option[DP_OPTION_EVENT_RESOLUTION];
    const double length = fabs(run->step.stepper.attempt.h);
    const double samples = lane_max(resolution > 0 ? ceil(length / resolution) : 0, FEWEST_SAMPLES);
    if (samples > MOST_SAMPLES) {
        return DPI_FAIL_ON(&run->failure, DP_ERROR_TOO_MANY_STEPS, "event_resolution",
                           "event_resolution = %.6g needs over %d evaluations in a step of %.3g",
                           resolution, MOST_SAMPLES, length);
    }
    const double x_end = run->step.x_end;
    double index = floor(from / x_end * samples) + 1;
    index += x_end * (index / samples) <= from ? 1 : 0;
    *x = lane_min(x_end * (index / samples), x_end);
    return DP_OK;
}

dp_status dpi_search_function(dpi_run *run, dpi_event *event, double x_limit, double time_limit) {
    double x = 0;
    DPI_TRY(next_sample(run, event->x, &x));
    function_search search = {run, event, time_limit, 0};
    dpi_sample before = {event->x, event->side};
    dpi_sample after = {lane_min(x, x_limit), 0};
    if (before.value == 0) {
        /* On a root, a small move shows which side the motion leaves to. */
        dpi_sample near = {lane_min(before.x + (x - before.x) / 1024, after.x), 0};
        DPI_TRY(function_in_step(near.x, &near.value, &search));
        after.x = near.value == 1 ? near.x : after.x;
        before = near.value == 1 ? before : near;
    }
    DPI_TRY(function_in_step(after.x, &after.value, &search));
    if (before.value == 0 && after.value == 1) {
        before.value = search.zero = -1; /* A Boolean function has become true. */
    } else if (before.value != 0 && (after.value == 0 || (after.value < 0) != (before.value < 0))) {
        search.zero = before.value < 0 ? JUST_PAST : -JUST_PAST;
        after.value = after.value == 0 ? search.zero : after.value;
    } else {
        event->x = after.x;
        event->side = after.value;
        return DP_OK;
    }
    const double span = fabs(after.value - before.value);
    DPI_TRY(locate_root(&search, before, &after));
    const double value = after.value == search.zero ? 0 : after.value;
    if (is_at_the_start(run, event, after.x)) {
        event->x = after.x;
        event->side = value;
        return DP_OK;
    }
    event->next = (dpi_crossing){after.x, value, before.value < 0 ? 1 : -1};
    event->residual = lane_min(fabs(value), 1e-3 * span) + 1e-9 * span;
    return DP_OK;
}
