/* The records of a snapshot: their fields in order, each with its range.
 *
 * A field is left out while it cannot affect what happens next, so leftovers of earlier steps never
 * reach the bytes. A released record never changes: what is new goes in a new one, at the end. */
#include "base/exact.h"

#include "math/elementary.h"
#include "model/formula.h"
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
    dpi_transfer_double(codec, "watchdog", &system->run.step.stepper.load_rate, 0, DBL_MAX);
    transfer_sized(codec, "watchdog", &watchdog->window_start, 1, STORED_TIME_LIMIT);
    dpi_transfer_double(codec, "watchdog", &watchdog->crawled, 0, DBL_MAX);
    dpi_transfer_int(codec, "watchdog", &watchdog->window_steps, 0, INT32_MAX);
    watchdog->origin =
        codec->in != NULL ? watchdog->window_start : watchdog->origin; /* Format 1 has no other. */
}

/* Without its trailing zeros, which for most methods is most of it. */
static void transfer_workspace(dpi_codec *codec, double *workspace, int32_t size) {
    int32_t used = 0;
    for (int32_t n = 0; n < size; n++) {
        uint64_t bits = 0;
        memcpy(&bits, &workspace[n], sizeof bits);
        used = bits != 0 ? n + 1 : used;
    }
    dpi_transfer_int(codec, "workspace", &used, 0, size);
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
        transfer_workspace(codec, system->run.step.stepper.attempt.workspace, DP_WORKSPACE_SIZE);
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
        /* The links' bits tell the kinds, and so the cart's. */
        int32_t contacts = (int32_t)((unsigned)event->contacts & DPI_LINK_CONTACTS);
        int32_t pending = event->pending;
        dpi_transfer_int(codec, "events", &contacts, 1, DPI_LINK_CONTACTS);
        if (step->open) {
            dpi_transfer_int(codec, "events", &pending, 0, DPI_IMPACTS + DPI_STICKS + DPI_RELEASES);
        }
        event->contacts =
            (int16_t)dpi_contacts_of(contacts % 2 + contacts / 4 % 2 * 2 + contacts / 16 % 2 * 4);
        event->pending = (int16_t)pending;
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
        dpi_transfer_int(codec, "latest hit", &hit->link, 0, 3);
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
    dpi_parameters *parameters = &system->run.model.parameters;
    const dpi_formula *formula = codec->in != NULL ? codec->formula : parameters->formula;
    int32_t length = codec->in == NULL ? (int32_t)strlen(formula->text) : 0;
    dpi_transfer_int(codec, "formula", &length, 1, DP_MAX_FORMULA_LENGTH);
    for (int32_t n = 0; n < length; n++) {
        uint64_t byte = codec->in == NULL ? (uint8_t)formula->text[n] : 0;
        dpi_transfer_bits(codec, "formula", &byte, 1);
        if (codec->in != NULL) {
            ((uint8_t *)codec->formula->text)[n] = (uint8_t)byte;
            codec->formula->text[n + 1] = '\0';
        }
    }
    int32_t count = codec->in == NULL ? formula->parameter_count : 0;
    dpi_transfer_int(codec, "formula", &count, 0, DP_MAX_FORMULA_PARAMETERS);
    transfer_sized(codec, "formula", &parameters->value[DPI_PARAMETER_COUNT], count, DBL_MAX);
    parameters->formula = formula;
    parameters->calls = &dpi_formula_calls;
}

/* In this record, the words that the language has gained since 1.1 are names like any other. */
static void transfer_early_formula(dpi_codec *codec, dp_system *system) {
    transfer_formula(codec, system);
    if (codec->in != NULL) {
        dpi_rename_later_words(codec->formula->text);
    }
}

static bool has_later_formula(const dp_system *system) {
    const dpi_formula *formula = system->run.model.parameters.formula;
    return formula != NULL && dpi_has_later_words(formula->text);
}

static bool has_early_formula(const dp_system *system) {
    return system->run.model.parameters.formula != NULL && !has_later_formula(system);
}

static void transfer_jolt(dpi_codec *codec, dp_system *system) {
    transfer_sized(codec, "jolt", system->run.jolt, 2, INFINITY);
    transfer_sized(codec, "jolt", &system->run.jolt_from, 1, STORED_TIME_LIMIT);
    transfer_sized(codec, "jolt", &system->run.jolt_until, 1, STORED_TIME_LIMIT);
}

static bool has_jolt(const dp_system *system) {
    return system->run.jolt[0] != 0 || system->run.jolt[1] != 0;
}

static void transfer_touch(dpi_codec *codec, dp_system *system) {
    dpi_transfer_flag(codec, "touch", &system->run.was_touched);
}

static bool was_touched(const dp_system *system) {
    return system->run.was_touched;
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
    dpi_transfer_int(codec, "contact", &events->held, -1, 7);
    dpi_transfer_int(codec, "contact", &events->contact.kind, 0, DP_RELEASE);
    if (events->contact.kind != 0) {
        dpi_transfer_int(codec, "contact", &events->contact.joint, 1, 3);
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

static void transfer_extra_of(dpi_codec *codec, const char *name, dpi_state *state, int32_t width) {
    transfer_sized(codec, name, &state->y[4], width - 4, 1e20 * DPI_MAX_EXTRA);
    transfer_sized(codec, name, &state->carry[4], width - 4, DPI_MAX_EXTRA);
}

/* What the records before it hold of the links, for the extra states. */
static void transfer_extra(dpi_codec *codec, dp_system *system) {
    dpi_run *run = &system->run;
    dpi_step *step = &run->step;
    dpi_wide_attempt *wide = step->stepper.wide;
    dpi_transfer_int(codec, "width", &run->model.width, 5, DP_MAX_WIDTH);
    const int32_t width = run->model.width;
    transfer_extra_of(codec, "state", &run->state, width);
    if (run->settings.method == DPI_CUSTOM) {
        dpi_transfer_int(codec, "integrator", &run->settings.custom.takes_rows, 0, 1);
    }
    if (step->direction == 0) {
        return;
    }
    transfer_extra_of(codec, "step's start", &step->stepper.start, width);
    bool has_rows =
        run->integrator.takes_rows && !step->resting && (step->open || run->control.continuing);
    dpi_transfer_flag(codec, "workspace", &has_rows);
    if (has_rows) {
        transfer_workspace(codec, wide->workspace, DPI_WORKSPACE_ROWS * width);
    }
    if (!step->open) {
        return;
    }
    transfer_extra_of(codec, "step's end", &step->end, width);
    transfer_sized(codec, "contact", &run->events.impulse[2], 1, INFINITY);
    for (int32_t n = 0; n < step->stepper.attempt.degree && n < DP_MAX_DEGREE; n++) {
        dpi_transfer_raw(codec, "dense output", &wide->dense[n * width + 4], width - 4);
        memcpy(&wide->dense[n * width], step->stepper.attempt.dense[n], 4 * sizeof(double));
    }
    if (!step->resting && !step->dense_ready) {
        transfer_sized(codec, "step", wide->y, width, DBL_MAX);
        transfer_sized(codec, "step", wide->change, width, DBL_MAX);
        if (run->settings.custom.control == DP_CONTROL_ERROR_ESTIMATE &&
            run->settings.method == DPI_CUSTOM) {
            transfer_sized(codec, "step", wide->error, width, DBL_MAX);
        }
    }
}

static bool has_extra(const dp_system *system) {
    return system->run.model.width > 4;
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
        {transfer_early_formula, has_early_formula},
        {transfer_switches, NULL},
        {transfer_formula, has_later_formula},
        {transfer_jolt, has_jolt},
        {transfer_touch, was_touched},
        {transfer_extra, has_extra},
    };
    return tag < sizeof records / sizeof *records ? &records[tag] : NULL;
}
