/* The records of a snapshot: their fields in order, each with its range.
 *
 * A field is left out while it cannot affect what happens next, so leftovers of earlier steps never
 * reach the bytes. A released record never changes: what is new goes in a new one, at the end. */
#include "base/exact.h"

#include "math/elementary.h"
#include "snapshot/snapshot.h"

#include <math.h>

/* Steps and interpolation overshoot the limits on input, so these leave room beyond them. */
#define STORED_TIME_LIMIT (1e20 * DPI_MAX_TIME)
#define STORED_RATE_LIMIT (1e20 * DPI_MAX_RATE)
#define STORED_X_LIMIT 1e100

static void transfer_sized(dpi_codec *codec, const char *name, double *values, int count,
                           double limit) {
    for (int n = 0; n < count; n++) {
        dpi_transfer_double(codec, name, &values[n], -limit, limit);
    }
}

static void transfer_clock(dpi_codec *codec, const char *name, dpi_clock *clock) {
    transfer_sized(codec, name, &clock->hi, 1, STORED_TIME_LIMIT);
    transfer_sized(codec, name, &clock->lo, 1, DBL_EPSILON * fabs(clock->hi));
}

static void transfer_state(dpi_codec *codec, const char *name, dpi_state *state,
                           double rate_limit) {
    transfer_sized(codec, name, &state->y[0], 2, 2 * DPI_PI);
    transfer_sized(codec, name, &state->y[2], 2, rate_limit);
    transfer_sized(codec, name, &state->carry[0], 2, 1);
    transfer_sized(codec, name, &state->carry[2], 2, DBL_MAX);
    transfer_sized(codec, name, state->turns, 2, DPI_MAX_ANGLE / 2);
}

static void transfer_model(dpi_codec *codec, dp_system *system) {
    dpi_model *model = &system->run.model;
    dpi_parameters *parameters = &model->parameters;
    dpi_transfer_raw(codec, "parameters", parameters->value, DPI_FORMAT_1_PARAMETERS);
    dpi_transfer_int(codec, "shape", &parameters->shape, DP_SHAPE_POINT_MASSES, DP_SHAPE_LINKS);
    dpi_transfer_int(codec, "forces", &model->callback_count, 0, DP_MAX_FORCES);
}

static void transfer_settings(dpi_codec *codec, dp_system *system) {
    dpi_settings *settings = &system->run.settings;
    int32_t method = settings->method;
    dpi_transfer_int(codec, "method", &method, DPI_CUSTOM, DPI_METHOD_COUNT - 1);
    settings->method = (dpi_method)method;
    dpi_transfer_int(codec, "formulation", &settings->formulation, DP_LAGRANGIAN, DP_HAMILTONIAN);
    dpi_transfer_raw(codec, "options", settings->option, DPI_FORMAT_1_OPTIONS);
    if (settings->method == DPI_CUSTOM) {
        dp_integrator *custom = &settings->custom;
        dpi_transfer_int(codec, "integrator", &custom->control, DP_CONTROL_FIXED_STEP,
                         DP_CONTROL_OWN_LENGTH);
        dpi_transfer_int(codec, "integrator", &custom->variables, DP_VARIABLES_SELECTED,
                         DP_VARIABLES_CANONICAL);
        dpi_transfer_int(codec, "integrator", &custom->error_order, INT32_MIN, INT32_MAX);
        dpi_transfer_double(codec, "integrator", &custom->min_tolerance, 0, 1);
    }
}

static void transfer_history(dpi_codec *codec, dp_system *system) {
    dpi_watchdog *watchdog = &system->run.watchdog;
    dpi_transfer_bits(codec, "counters", &system->run.steps, sizeof(uint64_t));
    dpi_transfer_bits(codec, "counters", &system->run.rejected, sizeof(uint64_t));
    dpi_transfer_bits(codec, "counters", &system->run.step.stepper.evaluations, sizeof(uint64_t));
    dpi_transfer_int(codec, "latest id", &system->last_id, 0, INT32_MAX);
    dpi_transfer_double(codec, "watchdog", &system->run.step.stepper.callback_rate, 0, DBL_MAX);
    transfer_sized(codec, "watchdog", &watchdog->window_start, 1, STORED_TIME_LIMIT);
    dpi_transfer_double(codec, "watchdog", &watchdog->crawled, 0, DBL_MAX);
    dpi_transfer_int(codec, "watchdog", &watchdog->window_steps, 0, INT32_MAX);
    watchdog->origin =
        codec->in != NULL ? watchdog->window_start : watchdog->origin; /* Format 1 has no other. */
}

/* Without its trailing zeros, which for most methods is most of it. */
static void transfer_workspace(dpi_codec *codec, double workspace[DP_WORKSPACE_SIZE]) {
    int32_t used = 0;
    for (int32_t n = 0; n < DP_WORKSPACE_SIZE; n++) {
        uint64_t bits = 0;
        memcpy(&bits, &workspace[n], sizeof bits);
        used = bits != 0 ? n + 1 : used;
    }
    dpi_transfer_int(codec, "workspace", &used, 0, DP_WORKSPACE_SIZE);
    dpi_transfer_raw(codec, "workspace", workspace, used);
}

/* What a method needs to add its dense output later. */
static void transfer_attempt(dpi_codec *codec, dp_system *system) {
    dp_attempt *attempt = &system->run.step.stepper.attempt;
    const dpi_settings *settings = &system->run.settings;
    transfer_sized(codec, "step", &attempt->t, 1, STORED_TIME_LIMIT);
    transfer_sized(codec, "step", &system->run.step.stepper.time_limit, 1, INFINITY);
    dpi_transfer_double(codec, "step", &attempt->tolerance, 0, 1);
    transfer_sized(codec, "step", attempt->y, 4, DBL_MAX);
    transfer_sized(codec, "step", attempt->change, 4, DBL_MAX);
    transfer_sized(codec, "step", &attempt->unit, 1, DBL_MAX);
    dpi_transfer_int(codec, "step", &attempt->restarted, 0, 1);
    if (settings->method == DPI_CUSTOM && settings->custom.control == DP_CONTROL_ERROR_ESTIMATE) {
        transfer_sized(codec, "step", attempt->error, 4, DBL_MAX);
    }
}

static void transfer_open_step(dpi_codec *codec, dp_system *system) {
    dpi_step *step = &system->run.step;
    dp_attempt *attempt = &system->run.step.stepper.attempt;
    transfer_clock(codec, "step's end", &step->end_time);
    transfer_state(codec, "step's end", &step->end, DBL_MAX);
    transfer_sized(codec, "step", &attempt->h, 1, DBL_MAX);
    transfer_sized(codec, "step", &step->unit, 1, DBL_MAX);
    dpi_transfer_flag(codec, "dense output", &step->dense_ready);
    /* Until the dense output is ready, it is a custom method's word, which is checked on use. */
    dpi_transfer_int(codec, "dense output", &attempt->degree, INT32_MIN, INT32_MAX);
    for (int32_t n = 0; n < attempt->degree && n < DP_MAX_DEGREE; n++) {
        dpi_transfer_raw(codec, "dense output", attempt->dense[n], 4);
    }
    if (!step->resting && !step->dense_ready) {
        transfer_attempt(codec, system);
    }
}

static void transfer_step(dpi_codec *codec, dp_system *system) {
    dpi_step *step = &system->run.step;
    dpi_transfer_int(codec, "direction", &step->direction, -1, 1);
    if (step->direction == 0) {
        return;
    }
    dpi_transfer_flag(codec, "step", &step->open);
    dpi_transfer_flag(codec, "step", &step->resting);
    dpi_transfer_flag(codec, "step", &system->run.control.off_grid);
    dpi_transfer_flag(codec, "step", &system->run.control.continuing);
    transfer_clock(codec, "step's start", &step->start_time);
    transfer_state(codec, "step's start", &system->run.step.stepper.start, DBL_MAX);
    transfer_clock(codec, "grid", &system->run.control.grid);
    dpi_transfer_double(codec, "step", &system->run.control.next_length, 0, DBL_MAX);
    /* A root search would not end among subnormal numbers. */
    dpi_transfer_double(codec, "step", &step->x_end, step->open ? 1 / STORED_X_LIMIT : 0,
                        STORED_X_LIMIT);
    dpi_transfer_double(codec, "step", &step->x_now, 0, step->x_end);
    if (!step->resting && (step->open || system->run.control.continuing)) {
        transfer_workspace(codec, system->run.step.stepper.attempt.workspace);
    }
    if (step->open) {
        transfer_open_step(codec, system);
    }
}

static void transfer_event(dpi_codec *codec, dpi_event *event, const dpi_step *step) {
    dpi_transfer_int(codec, "events", &event->id, 1, INT32_MAX);
    dpi_transfer_int(codec, "events", &event->link, DPI_CONTACT, 1);
    dpi_transfer_int(codec, "events", &event->direction, DP_FALLING, DP_RISING);
    dpi_transfer_int(codec, "events", &event->action, DP_CONTINUE, DP_STOP);
    if (event->link == DPI_CONTACT) {
        const int32_t all = DPI_IMPACTS + DPI_STICKS + DPI_RELEASES;
        dpi_transfer_int(codec, "events", &event->contacts, 1, all);
        if (step->open) {
            dpi_transfer_int(codec, "events", &event->pending, 0, all);
        }
        return;
    }
    if (event->link == DPI_FUNCTION) {
        transfer_sized(codec, "events", &event->fired_at, 1, STORED_TIME_LIMIT);
        dpi_transfer_double(codec, "events", &event->residual, 0, INFINITY);
    } else {
        transfer_sized(codec, "events", &event->level, 1, 2 * DPI_PI);
    }
    dpi_transfer_flag(codec, "events", &event->anchored);
    if (event->anchored) {
        transfer_sized(codec, "events", &event->side, 1, DBL_MAX);
    }
    if (event->anchored && step->open) {
        dpi_transfer_double(codec, "events", &event->x, 0, step->x_end);
        dpi_transfer_int(codec, "events", &event->next.sense, -1, 1);
        if (event->next.sense != 0) {
            dpi_transfer_double(codec, "events", &event->next.x, 0, step->x_end);
            transfer_sized(codec, "events", &event->next.winding, 1, DBL_MAX);
        }
    }
}

static void transfer_hit(dpi_codec *codec, dp_hit *hit) {
    dpi_transfer_int(codec, "latest hit", &hit->event, 0, INT32_MAX);
    if (hit->event != 0) {
        dpi_transfer_int(codec, "latest hit", &hit->link, 0, 2);
        dpi_transfer_int(codec, "latest hit", &hit->direction, DP_FALLING, DP_RISING);
        transfer_sized(codec, "latest hit", &hit->t, 1, STORED_TIME_LIMIT);
        transfer_sized(codec, "latest hit", &hit->state.theta1, 1, DBL_MAX);
        transfer_sized(codec, "latest hit", &hit->state.theta2, 1, DBL_MAX);
        transfer_sized(codec, "latest hit", &hit->state.omega1, 1, DBL_MAX);
        transfer_sized(codec, "latest hit", &hit->state.omega2, 1, DBL_MAX);
    }
}

static void transfer_ledger(dpi_codec *codec, dpi_ledger *ledger, const dpi_step *step) {
    dpi_transfer_flag(codec, "ledger", &ledger->enabled);
    dpi_transfer_flag(codec, "ledger", &ledger->moved);
    transfer_sized(codec, "ledger", &ledger->start_above_rest, 1, INFINITY);
    transfer_sized(codec, "ledger", &ledger->start_lowest_potential, 1, INFINITY);
    if (ledger->enabled) {
        transfer_sized(codec, "ledger", &ledger->edits, 1, INFINITY);
        transfer_sized(codec, "ledger", ledger->work, DPI_WORK_KINDS, INFINITY);
    }
    if (ledger->enabled && step->direction != 0) {
        transfer_sized(codec, "ledger", ledger->work_before_step, DPI_WORK_KINDS, INFINITY);
    }
}

static void transfer_present(dpi_codec *codec, dp_system *system) {
    transfer_clock(codec, "time", &system->run.now);
    transfer_sized(codec, "time", &system->run.frame_remainder, 1,
                   2 * DBL_EPSILON * fabs(system->run.now.hi));
    transfer_clock(codec, "time", &system->run.goal);
    transfer_state(codec, "state", &system->run.state, STORED_RATE_LIMIT);
}

static void transfer_events_and_ledger(dpi_codec *codec, dp_system *system) {
    dpi_transfer_int(codec, "events", &system->run.events.count, 0, DP_MAX_EVENTS);
    for (int32_t n = 0; n < system->run.events.count; n++) {
        transfer_event(codec, &system->run.events.item[n], &system->run.step);
    }
    transfer_hit(codec, &system->run.events.hit);
    transfer_ledger(codec, &system->run.ledger, &system->run.step);
}

/* The values from `first` on that differ from their defaults, each behind its index. */
static void transfer_changed(dpi_codec *codec, const char *name, double *values,
                             const double *defaults, int32_t first, int32_t end) {
    for (int32_t index = first; index < end && codec->in == NULL; index++) {
        if (values[index] != defaults[index]) {
            dpi_transfer_int(codec, name, &index, first, end - 1);
            dpi_transfer_raw(codec, name, &values[index], 1);
        }
    }
    while (codec->in != NULL && codec->position < codec->size && codec->fault == NULL) {
        int32_t index = first;
        dpi_transfer_int(codec, name, &index, first, end - 1);
        dpi_transfer_raw(codec, name, &values[index], 1);
    }
}

static void transfer_later_options(dpi_codec *codec, dp_system *system) {
    const dpi_settings defaults = dpi_default_settings();
    transfer_changed(codec, "or newer option", system->run.settings.option, defaults.option,
                     DPI_FORMAT_1_OPTIONS, DPI_OPTION_COUNT);
}

static void transfer_progress(dpi_codec *codec, dp_system *system) {
    dpi_run *run = &system->run;
    dpi_transfer_flag(codec, "time", &run->exact_goal);
    transfer_sized(codec, "watchdog", &run->watchdog.origin, 1, STORED_TIME_LIMIT);
    dpi_transfer_double(codec, "watchdog", &run->watchdog.waited, 0, DBL_MAX);
    if (run->step.direction != 0) {
        dpi_transfer_int(codec, "step", &run->control.short_steps, 0, INT16_MAX);
    }
}

/* The text only: it is compiled again once all is read. */
static void transfer_formula(dpi_codec *codec, dp_system *system) {
    char *text = system->formula->text;
    int32_t length = codec->in == NULL ? (int32_t)strlen(text) : 0;
    dpi_transfer_int(codec, "formula", &length, 1, DP_MAX_FORMULA_LENGTH);
    for (int32_t n = 0; n < length; n++) {
        uint64_t byte = codec->in == NULL ? (uint8_t)text[n] : 0;
        dpi_transfer_bits(codec, "formula", &byte, 1);
        if (codec->in != NULL) {
            ((uint8_t *)text)[n] = (uint8_t)byte;
            text[n + 1] = '\0';
        }
    }
    dpi_parameters *parameters = &system->run.model.parameters;
    int32_t count = codec->in == NULL ? system->formula->parameter_count : 0;
    dpi_transfer_int(codec, "formula", &count, 0, DP_MAX_FORMULA_PARAMETERS);
    transfer_sized(codec, "formula", &parameters->value[DPI_PARAMETER_COUNT], count, DBL_MAX);
    parameters->formula = system->formula;
}

static bool has_formula(const dp_system *system) {
    return system->run.model.parameters.formula != NULL;
}

static void transfer_later_parameters(dpi_codec *codec, dp_system *system) {
    const dpi_parameters defaults = dpi_default_parameters();
    transfer_changed(codec, "or newer parameter", system->run.model.parameters.value,
                     defaults.value, DPI_FORMAT_1_PARAMETERS, DPI_PARAMETER_COUNT);
}

static void transfer_switches(dpi_codec *codec, dp_system *system) {
    dpi_run *run = &system->run;
    dpi_events *events = &run->events;
    dpi_transfer_flag(codec, "state", &run->model.awaits_state);
    dpi_transfer_int(codec, "contact", &events->held, -1, 3);
    dpi_transfer_int(codec, "contact", &events->contact.kind, 0, DP_RELEASE);
    if (events->contact.kind != 0) {
        dpi_transfer_int(codec, "contact", &events->contact.joint, 1, 2);
        transfer_sized(codec, "contact", &events->contact.impulse, 1, INFINITY);
    }
    if (run->step.direction != 0) {
        dpi_transfer_int(codec, "contact", &run->step.stepper.switching.stalls, 0, DPI_MOST_STALLS);
    }
    if (run->step.open) {
        dpi_transfer_flag(codec, "contact", &run->step.stepper.switching.switched);
        transfer_sized(codec, "contact", events->impulse, 2, INFINITY);
    }
}

const dpi_record *dpi_record_of(size_t tag) {
    static const dpi_record records[] = {
        {transfer_present, NULL},
        {transfer_model, NULL},
        {transfer_settings, NULL},
        {transfer_history, NULL},
        {transfer_step, NULL},
        {transfer_events_and_ledger, NULL},
        {transfer_later_options, NULL},
        {transfer_progress, NULL},
        {transfer_later_parameters, NULL},
        {transfer_formula, has_formula},
        {transfer_switches, NULL},
    };
    return tag < sizeof records / sizeof *records ? &records[tag] : NULL;
}
