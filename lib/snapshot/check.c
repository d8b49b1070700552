/* The relations between fields that stepping relies on. A checksum finds accidents, but anyone can
 * compute one, so a snapshot's fields have to be checked against each other too. */
#include "base/exact.h"

#include "snapshot/snapshot.h"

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

/* Whether `to` comes `duration` after `from`, to within `margin` and the rounding of the clock. */
static bool lies_after(const dp_system *system, dpi_clock from, dpi_clock to, double duration,
                       double margin) {
    const double rounding = 1e-28 * fabs(from.hi) + 4 * dpi_grid_slack(&system->run, to.hi);
    return fabs(dpi_time_between(from, to) - duration) <= margin + rounding;
}

static bool keeps_its_grid(const dp_system *system) {
    const dpi_step *step = &system->run.step;
    const double half_step =
        system->run.control.off_grid ? dpi_fixed_step(&system->run.settings) / 2 : 0;
    return system->run.integrator.control != DP_CONTROL_FIXED_STEP ||
           lies_after(system, step->open ? step->end_time : step->start_time,
                      system->run.control.grid, step->direction * half_step, 1.001 * half_step);
}

static bool keeps_its_times(const dp_system *system) {
    const dpi_step *step = &system->run.step;
    if (!step->open) {
        return lies_after(system, step->start_time, system->run.now, 0, 0);
    }
    const double h = system->run.step.stepper.attempt.h;
    return step->direction * h > 0 && step->direction * step->unit > 0 &&
           fabs(step->x_end * step->unit - h) <= 1e-9 * fabs(h) &&
           lies_after(system, step->start_time, step->end_time, h, 1e-9 * fabs(h)) &&
           lies_after(system, step->start_time, system->run.now, step->x_now * step->unit,
                      1e-9 * fabs(h));
}

static bool has_whole_turns(const dpi_state *state) {
    return floor(state->turns[0]) == state->turns[0] && floor(state->turns[1]) == state->turns[1];
}

/* Far beyond any step that follows a motion, yet safe to add up and to convert. */
static bool is_moderate(const dp_system *system, const double y[4]) {
    return fabs(y[0]) + fabs(y[1]) <= 1e40 && isfinite(y[2] + y[3]) &&
           dpi_rate_size(&system->run.model, system->run.step.stepper.variables, y) <= 1e200;
}

static bool is_sound_state(const dp_system *system, const dpi_state *state) {
    return has_whole_turns(state) && is_moderate(system, state->y) &&
           is_moderate(system, state->carry);
}

static bool has_sound_dense_output(const dp_system *system) {
    const dp_attempt *attempt = &system->run.step.stepper.attempt;
    if (attempt->degree < 2 || attempt->degree > DP_MAX_DEGREE || attempt->degree % 2 != 0) {
        return false;
    }
    double swing[4] = {0, 0, 0, 0};
    for (int n = attempt->degree - 1; n >= 0; n--) {
        for (int v = 0; v < 4; v++) {
            swing[v] = (swing[v] + fabs(attempt->dense[n][v])) * system->run.step.x_end;
        }
    }
    bool moderate = is_moderate(system, swing);
    const int width = system->run.model.width;
    for (int v = 4; v < width; v++) {
        double own = 0;
        for (int n = attempt->degree - 1; n >= 0; n--) {
            own = (own + fabs(system->run.step.stepper.wide->dense[n * width + v])) *
                  system->run.step.x_end;
        }
        moderate = moderate && own <= 1e20 * DPI_MAX_EXTRA;
    }
    return moderate;
}

/* A dense output that is yet to be made cannot be checked, so nothing may be left to read off it.
 */
static bool is_used_up(const dp_system *system) {
    const double x_end = system->run.step.x_end;
    bool used_up = system->run.step.x_now == x_end;
    for (int32_t n = 0; n < system->run.events.count; n++) {
        const dpi_event *event = &system->run.events.item[n];
        used_up = used_up && (!event->anchored || (event->x == x_end && event->next.sense == 0));
    }
    return used_up;
}

static bool keeps_its_states(const dp_system *system) {
    const dpi_stepper *stepper = &system->run.step.stepper;
    const dpi_step *step = &system->run.step;
    if (!step->open) {
        return is_sound_state(system, &stepper->start);
    }
    return is_sound_state(system, &stepper->start) && is_sound_state(system, &step->end) &&
           (step->dense_ready ? has_sound_dense_output(system) : is_used_up(system));
}

/* A winding counts half turns, and stays beside its link until the next crossing is passed. */
static bool is_beside(double winding, double turns) {
    return floor(winding) == winding && fabs(winding - 2 * turns) <= 16;
}

static bool follows_its_link(const dpi_event *event, const dpi_state *state) {
    if (event->link == DPI_FUNCTION || !event->anchored) {
        return true;
    }
    const double turns = state->turns[event->link];
    return is_beside(event->side, turns) &&
           (event->next.sense == 0 || is_beside(event->next.winding, turns));
}

const char *dpi_find_contradiction(const dp_system *system) {
    if (!has_its_shape(&system->run.model.parameters)) {
        return "shape";
    }
    if (!has_whole_turns(&system->run.state)) {
        return "state";
    }
    if (system->run.step.direction != 0 &&
        !(keeps_its_times(system) && keeps_its_grid(system) && keeps_its_states(system))) {
        return "step";
    }
    for (int32_t n = 0; n < system->run.events.count; n++) {
        if (!follows_its_link(&system->run.events.item[n], &system->run.state)) {
            return "events";
        }
    }
    return NULL;
}
