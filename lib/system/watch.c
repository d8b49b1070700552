#include "base/exact.h"

#include "system/watch.h"

#include "math/lane.h"
#include "system/track.h"

#include <math.h>

enum { FEWEST_SAMPLES = 8, MOST_SAMPLES = 10000000 };

bool dpi_watches_a_function(const dp_system *system) {
    bool found = false;
    for (int n = 0; n < system->events.count; n++) {
        found = found || system->events.watch[n].link == DPI_FUNCTION;
    }
    return found;
}

bool dpi_may_stop(const dp_system *system) {
    bool found = false;
    for (int n = 0; n < system->events.count; n++) {
        found = found || system->events.watch[n].action == DP_STOP;
    }
    return found;
}

void dpi_unanchor_watches(dp_system *system) {
    for (int n = 0; n < system->events.count; n++) {
        system->events.watch[n].anchored = false;
    }
}

static dp_status call_function(dp_system *system, const dpi_watch *watch, double t,
                               const dpi_state *state, double *value) {
    const dp_state seen = dpi_public_state(state);
    *value = NAN;
    const int32_t code = watch->function(t, &seen, value, watch->user);
    if (code != 0 || !isfinite(*value)) {
        return DPI_REFUSE(system, DP_ERROR_CALLBACK,
                          "event function %d returned %d, with the value %g, at t = %.15g",
                          (int)watch->id, (int)code, *value, t);
    }
    return DP_OK;
}

static dp_status anchor_function(dp_system *system, dpi_watch *watch) {
    double value = 0;
    DPI_TRY(call_function(system, watch, system->now.hi, &system->state, &value));
    if (watch->fired_at == system->now.hi && fabs(value) < watch->residual) {
        watch->side = 0;
    } else if (value != 0 || !watch->anchored) {
        /* Otherwise a running motion has just reached a root, which is yet to fire. */
        watch->side = value;
    }
    return DP_OK;
}

dp_status dpi_anchor_watches(dp_system *system, bool restarted) {
    for (int n = 0; n < system->events.count; n++) {
        dpi_watch *watch = &system->events.watch[n];
        if (watch->anchored && !restarted) {
            continue;
        }
        if (watch->link == DPI_FUNCTION) {
            DPI_TRY(anchor_function(system, watch));
        } else if (!watch->anchored || dpi_is_on_level(watch->side)) {
            /* Between levels, the count is surer than the rounded angle. */
            watch->side = dpi_starting_place(watch->level, system->state.y[watch->link],
                                             system->state.turns[watch->link]);
        }
        watch->anchored = true;
        watch->x = system->track.open ? system->track.x_now : 0;
        watch->next.sense = 0;
    }
    return DP_OK;
}

static dp_status search_angle(dp_system *system, dpi_watch *watch) {
    DPI_TRY(dpi_need_dense(system));
    const dpi_stepper *stepper = &system->stepper;
    dpi_swing swing;
    swing.turns = stepper->start.turns[watch->link];
    swing.x_end = system->track.x_end;
    swing.angle.degree = stepper->attempt.degree;
    swing.angle.coefficient[0] = stepper->start.y[watch->link];
    for (int n = 1; n <= swing.angle.degree; n++) {
        swing.angle.coefficient[n] = stepper->attempt.dense[n - 1][watch->link];
    }
    /* Only a steady spin under a fixed step gets here, and its crossings would never end. */
    if (!(dpi_polynomial_reach(&swing.angle, swing.x_end) + fabs(watch->side - 2 * swing.turns) <=
          1e5)) {
        return DPI_REFUSE(
            system, DP_ERROR_STEP_TOO_LONG,
            "dt = %.6g is too long for an angle event: link %d spins by over 1e5 rad in a step",
            fabs(stepper->attempt.h), (int)watch->link + 1);
    }
    watch->next = dpi_next_crossing(&swing, watch->level, watch->x, watch->side);
    if (watch->next.sense == 0) {
        watch->x = watch->next.x;
        watch->side = watch->next.place;
    }
    return DP_OK;
}

typedef struct {
    dp_system *system;
    const dpi_watch *watch;
} function_search;

static dp_status function_in_step(double x, double *value, void *context) {
    const function_search *search = context;
    dpi_state state;
    DPI_TRY(dpi_state_at(search->system, x, &state));
    return call_function(search->system, search->watch, dpi_time_at(search->system, x).hi, &state,
                         value);
}

/* Moves on to the next of the step's evenly spaced samples, or finds the root before it. */
static dp_status search_function(dp_system *system, dpi_watch *watch) {
    const double resolution = system->settings.option[DP_OPTION_EVENT_RESOLUTION];
    const double length = fabs(system->stepper.attempt.h);
    const double samples = lane_max(resolution > 0 ? ceil(length / resolution) : 0, FEWEST_SAMPLES);
    if (samples > MOST_SAMPLES) {
        return DPI_REFUSE(system, DP_ERROR_TOO_MANY_STEPS,
                          "event_resolution = %.6g needs over %d evaluations in a step of %.3g",
                          resolution, MOST_SAMPLES, length);
    }
    const double x_end = system->track.x_end;
    double index = floor(watch->x / x_end * samples) + 1;
    index += x_end * (index / samples) <= watch->x ? 1 : 0;
    dpi_sample after = {lane_min(x_end * (index / samples), x_end), 0};

    function_search search = {system, watch};
    dpi_sample before = {watch->x, watch->side};
    if (before.value == 0) {
        /* On a root, a small move shows which side the motion leaves to. */
        before.x += (after.x - before.x) / 1024;
        DPI_TRY(function_in_step(before.x, &before.value, &search));
    }
    DPI_TRY(function_in_step(after.x, &after.value, &search));
    if (before.value == 0 || (after.value != 0 && (after.value < 0) == (before.value < 0))) {
        watch->x = after.x;
        watch->side = after.value;
        return DP_OK;
    }
    const double span = fabs(after.value - before.value);
    DPI_TRY(dpi_refine_root(function_in_step, &search, before, &after));
    watch->next = (dpi_crossing){after.x, after.value, before.value < 0 ? 1 : -1};
    watch->residual = lane_min(fabs(after.value), 1e-3 * span) + 1e-9 * span;
    return DP_OK;
}

dp_status dpi_first_crossing(dp_system *system, double x, dpi_watch **first) {
    *first = NULL;
    for (int n = 0; n < system->events.count; n++) {
        dpi_watch *watch = &system->events.watch[n];
        while (watch->next.sense == 0 && watch->x < x) {
            DPI_TRY(watch->link == DPI_FUNCTION ? search_function(system, watch)
                                                : search_angle(system, watch));
        }
        if (watch->next.sense != 0 && (*first == NULL ? watch->next.x <= x : watch->next.x < x)) {
            *first = watch;
            x = watch->next.x;
        }
    }
    return DP_OK;
}

dp_status dpi_pass_crossing(dp_system *system, dpi_watch *watch) {
    const int32_t direction = watch->next.sense * system->track.direction;
    watch->x = watch->next.x;
    watch->side = watch->next.place;
    watch->next.sense = 0;
    watch->fired_at = system->now.hi;
    if (watch->link != DPI_FUNCTION) {
        /* Exactly on the level, so that a restart from here does not meet it again. */
        system->state.y[watch->link] = watch->level;
        system->state.turns[watch->link] = watch->side / 2;
    }
    if (watch->direction != DP_EITHER && watch->direction != direction) {
        return DP_OK;
    }
    dpi_events *events = &system->events;
    events->hit = (dp_hit){.t = system->now.hi,
                           .state = dpi_public_state(&system->state),
                           .event = watch->id,
                           .link = watch->link + 1,
                           .direction = direction};
    const int32_t code =
        events->listener != NULL ? events->listener(&events->hit, events->listener_user) : 0;
    if (code != 0) {
        return DPI_REFUSE(system, DP_ERROR_CALLBACK, "the listener returned %d at t = %.15g",
                          (int)code, system->now.hi);
    }
    return watch->action == DP_STOP ? DP_STOPPED_AT_EVENT : DP_OK;
}
