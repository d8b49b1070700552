/* The relations between fields that stepping relies on. A checksum finds accidents, but anyone can
 * compute one, so a snapshot's fields have to be checked against each other too. */
#include "base/exact.h"

#include "system/snapshot.h"
#include "system/track.h"

#include <math.h>

static bool has_its_shape(const dpi_parameters *parameters) {
    dpi_parameters implied = *parameters;
    dpi_apply_shape(&implied, parameters->shape);
    bool same = true;
    for (int id = DP_C1; id <= DP_I2; id++) {
        same = same && implied.value[id] == parameters->value[id];
    }
    return same;
}

static double time_between(dpi_clock from, dpi_clock to) {
    return (to.hi - from.hi) + (to.lo - from.lo);
}

/* Whether `to` comes `duration` after `from`, to within `margin` and the rounding of the clock. */
static bool lies_after(const dp_system *system, dpi_clock from, dpi_clock to, double duration,
                       double margin) {
    const double rounding = 1e-28 * fabs(from.hi) + 4 * dpi_grid_slack(system, to.hi);
    return fabs(time_between(from, to) - duration) <= margin + rounding;
}

static bool keeps_its_grid(const dp_system *system) {
    const dpi_track *track = &system->track;
    const double half_step = track->off_grid ? system->settings.option[DP_OPTION_DT] / 2 : 0;
    return system->integrator.control != DP_CONTROL_FIXED_STEP ||
           lies_after(system, track->open ? track->end_time : track->start_time, track->grid,
                      track->direction * half_step, 1.001 * half_step);
}

static bool keeps_its_times(const dp_system *system) {
    const dpi_track *track = &system->track;
    if (!track->open) {
        return lies_after(system, track->start_time, system->now, 0, 0);
    }
    const double h = system->stepper.attempt.h;
    return track->direction * h > 0 && track->direction * track->unit > 0 &&
           fabs(track->x_end * track->unit - h) <= 1e-9 * fabs(h) &&
           lies_after(system, track->start_time, track->end_time, h, 1e-9 * fabs(h)) &&
           lies_after(system, track->start_time, system->now, track->x_now * track->unit,
                      1e-9 * fabs(h));
}

static bool has_whole_turns(const dpi_state *state) {
    return floor(state->turns[0]) == state->turns[0] && floor(state->turns[1]) == state->turns[1];
}

/* Far beyond any step that follows a motion, yet safe to add up and to convert. */
static bool is_moderate(const dpi_stepper *stepper, const double y[4]) {
    return fabs(y[0]) + fabs(y[1]) <= 1e40 && isfinite(y[2] + y[3]) &&
           dpi_rate_size(stepper, y) <= 1e200;
}

static bool is_sound_state(const dpi_stepper *stepper, const dpi_state *state) {
    return has_whole_turns(state) && is_moderate(stepper, state->y) &&
           is_moderate(stepper, state->carry);
}

static bool has_sound_dense_output(const dp_system *system) {
    const dp_attempt *attempt = &system->stepper.attempt;
    if (attempt->degree < 2 || attempt->degree > DP_MAX_DEGREE || attempt->degree % 2 != 0) {
        return false;
    }
    double reach[4] = {0, 0, 0, 0};
    for (int n = attempt->degree - 1; n >= 0; n--) {
        for (int v = 0; v < 4; v++) {
            reach[v] = (reach[v] + fabs(attempt->dense[n][v])) * system->track.x_end;
        }
    }
    return is_moderate(&system->stepper, reach);
}

/* A dense output that is yet to be made cannot be checked, so nothing may be left to read off it.
 */
static bool is_used_up(const dp_system *system) {
    const double x_end = system->track.x_end;
    bool used_up = system->track.x_now == x_end;
    for (int32_t n = 0; n < system->events.count; n++) {
        const dpi_watch *watch = &system->events.watch[n];
        used_up = used_up && (!watch->anchored || (watch->x == x_end && watch->next.sense == 0));
    }
    return used_up;
}

static bool keeps_its_states(const dp_system *system) {
    const dpi_stepper *stepper = &system->stepper;
    const dpi_track *track = &system->track;
    if (!track->open) {
        return is_sound_state(stepper, &stepper->start);
    }
    return is_sound_state(stepper, &stepper->start) && is_sound_state(stepper, &track->end) &&
           (track->dense_ready ? has_sound_dense_output(system) : is_used_up(system));
}

/* A place counts half turns, and stays beside its link until the next crossing is passed. */
static bool is_beside(double place, double turns) {
    return floor(place) == place && fabs(place - 2 * turns) <= 16;
}

static bool follows_its_link(const dpi_watch *watch, const dpi_state *state) {
    if (watch->link == DPI_FUNCTION || !watch->anchored) {
        return true;
    }
    const double turns = state->turns[watch->link];
    return is_beside(watch->side, turns) &&
           (watch->next.sense == 0 || is_beside(watch->next.place, turns));
}

const char *dpi_find_contradiction(const dp_system *system) {
    if (!has_its_shape(&system->stepper.dynamics.model.parameters)) {
        return "shape";
    }
    if (!has_whole_turns(&system->state)) {
        return "state";
    }
    if (system->track.direction != 0 &&
        !(keeps_its_times(system) && keeps_its_grid(system) && keeps_its_states(system))) {
        return "step";
    }
    for (int32_t n = 0; n < system->events.count; n++) {
        if (!follows_its_link(&system->events.watch[n], &system->state)) {
            return "events";
        }
    }
    return NULL;
}
