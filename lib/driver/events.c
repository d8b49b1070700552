#include "base/exact.h"

#include "driver/run.h"
#include "math/lane.h"

#include <math.h>

enum { FEWEST_SAMPLES = 8, MOST_SAMPLES = 10000000 };

bool dpi_has_function_event(const dpi_events *events) {
    bool found = false;
    for (int n = 0; n < events->count; n++) {
        found = found || events->item[n].link == DPI_FUNCTION;
    }
    return found;
}

bool dpi_may_stop(const dpi_events *events) {
    bool found = false;
    for (int n = 0; n < events->count; n++) {
        found = found || events->item[n].action == DP_STOP;
    }
    return found;
}

static dp_status call_function(dpi_run *run, const dpi_event *event, double t,
                               const dpi_state *state, double *value) {
    const dp_state seen = dpi_public_state(state);
    *value = NAN;
    const int32_t code = event->function(t, &seen, value, event->user);
    if (code != 0 || !isfinite(*value)) {
        return DPI_FAIL(run->message, DP_ERROR_CALLBACK,
                        "event function %d returned %d, with the value %g, at t = %.15g",
                        (int)event->id, (int)code, *value, t);
    }
    return DP_OK;
}

static dp_status anchor_function(dpi_run *run, dpi_event *event) {
    double value = 0;
    DPI_TRY(call_function(run, event, run->now.hi, &run->state, &value));
    if (event->fired_at == run->now.hi && fabs(value) < event->residual) {
        event->side = 0;
    } else if (value != 0 || !event->anchored) {
        /* Otherwise a running motion has just reached a root, which is yet to fire. */
        event->side = value;
    }
    return DP_OK;
}

dp_status dpi_anchor_events(dpi_run *run, bool restarted) {
    for (int n = 0; n < run->events.count; n++) {
        dpi_event *event = &run->events.item[n];
        if (event->anchored && !restarted) {
            continue;
        }
        if (event->link == DPI_FUNCTION) {
            DPI_TRY(anchor_function(run, event));
        } else if (!event->anchored || dpi_is_on_level(event->side)) {
            /* Between levels, the count is surer than the rounded angle. */
            event->side = dpi_starting_winding(event->level, run->state.y[event->link],
                                               run->state.turns[event->link]);
        }
        event->anchored = true;
        event->x = run->step.open ? run->step.x_now : 0;
        event->next.sense = 0;
    }
    return DP_OK;
}

static dp_status search_angle(dpi_run *run, dpi_event *event) {
    DPI_TRY(dpi_need_dense(run));
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_link_motion motion;
    motion.turns = stepper->start.turns[event->link];
    motion.x_end = run->step.x_end;
    motion.angle.degree = stepper->attempt.degree;
    motion.angle.coefficient[0] = stepper->start.y[event->link];
    for (int n = 1; n <= motion.angle.degree; n++) {
        motion.angle.coefficient[n] = stepper->attempt.dense[n - 1][event->link];
    }
    /* Only a steady spin under a fixed step gets here, and its crossings would never end. */
    if (!(dpi_polynomial_reach(&motion.angle, motion.x_end) +
              fabs(event->side - 2 * motion.turns) <=
          1e5)) {
        return DPI_FAIL(
            run->message, DP_ERROR_STEP_TOO_LONG,
            "dt = %.6g is too long for an angle event: link %d spins by over 1e5 rad in a step",
            fabs(stepper->attempt.h), (int)event->link + 1);
    }
    event->next = dpi_next_crossing(&motion, event->level, event->x, event->side);
    if (event->next.sense == 0) {
        event->x = event->next.x;
        event->side = event->next.winding;
    }
    return DP_OK;
}

typedef struct {
    dpi_run *run;
    const dpi_event *event;
} function_search;

static dp_status function_in_step(double x, double *value, void *context) {
    const function_search *search = context;
    dpi_state state;
    DPI_TRY(dpi_state_at(search->run, x, &state));
    return call_function(search->run, search->event, dpi_time_at(&search->run->step, x).hi, &state,
                         value);
}

/* Moves on to the next of the step's evenly spaced samples, or finds the root before it. */
static dp_status search_function(dpi_run *run, dpi_event *event) {
    const double resolution = run->settings.option[DP_OPTION_EVENT_RESOLUTION];
    const double length = fabs(run->step.stepper.attempt.h);
    const double samples = lane_max(resolution > 0 ? ceil(length / resolution) : 0, FEWEST_SAMPLES);
    if (samples > MOST_SAMPLES) {
        return DPI_FAIL(run->message, DP_ERROR_TOO_MANY_STEPS,
                        "event_resolution = %.6g needs over %d evaluations in a step of %.3g",
                        resolution, MOST_SAMPLES, length);
    }
    const double x_end = run->step.x_end;
    double index = floor(event->x / x_end * samples) + 1;
    index += x_end * (index / samples) <= event->x ? 1 : 0;
    dpi_sample after = {lane_min(x_end * (index / samples), x_end), 0};

    function_search search = {run, event};
    dpi_sample before = {event->x, event->side};
    if (before.value == 0) {
        /* On a root, a small move shows which side the motion leaves to. */
        before.x += (after.x - before.x) / 1024;
        DPI_TRY(function_in_step(before.x, &before.value, &search));
    }
    DPI_TRY(function_in_step(after.x, &after.value, &search));
    if (before.value == 0 || (after.value != 0 && (after.value < 0) == (before.value < 0))) {
        event->x = after.x;
        event->side = after.value;
        return DP_OK;
    }
    const double span = fabs(after.value - before.value);
    DPI_TRY(dpi_refine_root(function_in_step, &search, before, &after));
    event->next = (dpi_crossing){after.x, after.value, before.value < 0 ? 1 : -1};
    event->residual = lane_min(fabs(after.value), 1e-3 * span) + 1e-9 * span;
    return DP_OK;
}

dp_status dpi_first_crossing(dpi_run *run, double x, dpi_event **first) {
    *first = NULL;
    for (int n = 0; n < run->events.count; n++) {
        dpi_event *event = &run->events.item[n];
        while (event->next.sense == 0 && event->x < x) {
            DPI_TRY(event->link == DPI_FUNCTION ? search_function(run, event)
                                                : search_angle(run, event));
        }
        if (event->next.sense != 0 && (*first == NULL ? event->next.x <= x : event->next.x < x)) {
            *first = event;
            x = event->next.x;
        }
    }
    return DP_OK;
}

dp_status dpi_pass_crossing(dpi_run *run, dpi_event *event) {
    const int32_t direction = event->next.sense * run->step.direction;
    event->x = event->next.x;
    event->side = event->next.winding;
    event->next.sense = 0;
    event->fired_at = run->now.hi;
    if (event->link != DPI_FUNCTION) {
        /* Exactly on the level, so that a restart from here does not meet it again. */
        run->state.y[event->link] = event->level;
        run->state.turns[event->link] = event->side / 2;
    }
    if (event->direction != DP_EITHER && event->direction != direction) {
        return DP_OK;
    }
    dpi_events *events = &run->events;
    events->hit = (dp_hit){.t = run->now.hi,
                           .state = dpi_public_state(&run->state),
                           .event = event->id,
                           .link = event->link + 1,
                           .direction = direction};
    const int32_t code =
        events->listener != NULL ? events->listener(&events->hit, events->listener_user) : 0;
    if (code != 0) {
        return DPI_FAIL(run->message, DP_ERROR_CALLBACK, "the listener returned %d at t = %.15g",
                        (int)code, run->now.hi);
    }
    return event->action == DP_STOP ? DP_STOPPED_AT_EVENT : DP_OK;
}
