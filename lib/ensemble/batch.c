#include "base/exact.h"

#include "ensemble/batch.h"

#include "math/elementary.h"
#include "math/state_lanes.h"

#include <math.h>

static void fill_samples(dpi_batch *batch, size_t index, size_t from, size_t to, dp_state state) {
    for (size_t n = from; n < to && batch->samples != NULL; n++) {
        batch->samples[index * batch->time_count + n] = state;
    }
}

void dpi_note_failure(dpi_batch *batch, size_t index, dp_status status) {
    if (batch->outcome >= DP_OK) {
        batch->outcome = status < 0 ? DP_ERROR_MEMBER : status;
        dpi_explain(batch->message, "member %lu: %.290s", (unsigned long)index, batch->cause);
    }
}

void dpi_clear_section(const dpi_batch *batch, size_t index) {
    const dpi_section *section = &batch->section;
    for (size_t n = index * section->capacity; n < (index + 1) * section->capacity; n++) {
        section->times[n] = NAN;
        section->states[n] = (dp_state){NAN, NAN, NAN, NAN};
    }
}

void dpi_finish_member(dpi_batch *batch, const dpi_member *member, dp_status status) {
    dpi_record_status(batch, member, status);
    if (status == DP_OK) {
        return;
    }
    fill_samples(batch, member->index, member->sampled, batch->time_count,
                 batch->keeps_starts ? batch->members.starts[member->index]
                                     : (dp_state){NAN, NAN, NAN, NAN});
    if (batch->flip_times != NULL) {
        batch->flip_times[member->index] = NAN;
    }
    dpi_note_failure(batch, member->index, status);
}

static dp_status derive_own_model(dpi_batch *batch, dpi_member *member) {
    const dp_members *members = &batch->members;
    dpi_model *model = &member->own_model;
    member->model = model;
    model->parameters = batch->run->model.parameters;
    DPI_TRY(dpi_change_parameters(&model->parameters, members->varied_count, members->varied,
                                  members->values + member->index * members->varied_count,
                                  batch->cause));
    return dpi_derive_model(model, batch->cause);
}

bool dpi_prepare_member(dpi_batch *batch, dpi_member *member) {
    dpi_state start;
    dpi_clear_section(batch, member->index);
    dp_status status = batch->members.varied_count > 0 ? derive_own_model(batch, member) : DP_OK;
    if (status == DP_OK) {
        status = dpi_read_state(&batch->members.starts[member->index], &start, batch->cause);
    }
    if (status == DP_OK) {
        status = dpi_check_start(member->model, batch->direction, &start, batch->cause);
    }
    if (status != DP_OK) {
        dpi_finish_member(batch, member, status);
        return false;
    }
    while (member->sampled < batch->time_count &&
           batch->times[member->sampled] == batch->members.start_time) {
        fill_samples(batch, member->index, member->sampled, member->sampled + 1,
                     dpi_shown_state(member->model, &start));
        member->sampled++;
    }
    bool needs_steps = member->sampled < batch->time_count;
    if (batch->flip_times != NULL) {
        batch->flip_times[member->index] = INFINITY;
        for (int i = 0; i < 2; i++) {
            member->winding[i] = dpi_starting_winding(DPI_PI, start.y[i], start.turns[i]);
        }
        needs_steps = needs_steps && dpi_can_flip(member->model, batch->direction, &start);
    }
    if (batch->section.capacity > 0) {
        const int link = batch->section.link;
        member->crossings = 0;
        member->winding[link] =
            dpi_starting_winding(batch->section.level, start.y[link], start.turns[link]);
    }
    if (!needs_steps) {
        dpi_finish_member(batch, member, DP_OK);
    }
    return needs_steps;
}

static void rest_for_good(dpi_batch *batch, dpi_member *member, const dpi_state *state) {
    const double no_change[4] = {0, 0, 0, 0};
    dpi_state rest;
    lane_move_state(state, no_change, &rest);
    fill_samples(batch, member->index, member->sampled, batch->time_count,
                 dpi_shown_state(member->model, &rest));
    dpi_finish_member(batch, member, DP_OK);
}

bool dpi_review_member(dpi_batch *batch, dpi_member *member, dpi_state *state, double t,
                       double steps, double *checkpoint) {
    const double *option = batch->run->settings.option;
    const double windows = floor(steps / DPI_WATCHDOG_WINDOW);
    dp_status status = steps >= option[DP_OPTION_BUDGET] ? DP_BUDGET_SPENT : DP_OK;
    if (status == DP_OK && steps > 0 && steps == windows * DPI_WATCHDOG_WINDOW) {
        if (batch->flip_times != NULL && !dpi_can_flip(member->model, batch->direction, state)) {
            dpi_finish_member(batch, member, DP_OK);
            return false;
        }
        const dpi_progress progress = {.t = t,
                                       .target = batch->times[member->sampled],
                                       .speed = lane_largest(&state->y[2]),
                                       .may_stop = batch->samples == NULL};
        status = dpi_check_progress(&member->watchdog, member->model, &batch->run->settings,
                                    &progress, batch->cause);
    }
    if (status != DP_OK) {
        dpi_finish_member(batch, member, status);
        return false;
    }
    if (dpi_comes_to_rest(member->model, &batch->run->settings, batch->direction, DPI_RATES,
                          state)) {
        rest_for_good(batch, member, state);
        return false;
    }
    *checkpoint = lane_min((windows + 1) * DPI_WATCHDOG_WINDOW, option[DP_OPTION_BUDGET]);
    return true;
}

static dpi_link_motion motion_of(const dpi_member_step *step, int link) {
    dpi_link_motion motion = {
        {step->degree, {step->start.y[link]}}, step->start.turns[link], step->x_end};
    for (int n = 0; n < step->degree; n++) {
        motion.angle.coefficient[n + 1] = step->dense[n][link];
    }
    return motion;
}

static bool finds_flip(dpi_batch *batch, dpi_member *member, const dpi_member_step *step,
                       double x) {
    double first = INFINITY;
    for (int i = 0; i < 2; i++) {
        const dpi_link_motion motion = motion_of(step, i);
        const dpi_crossing crossing = dpi_next_crossing(&motion, DPI_PI, 0, member->winding[i]);
        member->winding[i] = crossing.winding;
        first = crossing.sense != 0 ? lane_min(first, crossing.x) : first;
    }
    if (first <= x) {
        batch->flip_times[member->index] = lane_clock_plus(step->start_time, first * step->unit).hi;
    }
    return first <= x;
}

static bool fills_section(dpi_batch *batch, dpi_member *member, const dpi_member_step *step,
                          double x) {
    const dpi_section *section = &batch->section;
    const int link = section->link;
    const dpi_link_motion motion = motion_of(step, link);
    for (dpi_crossing crossing = {0, member->winding[link], 0};
         member->crossings < section->capacity;) {
        crossing = dpi_next_crossing(&motion, section->level, crossing.x, crossing.winding);
        member->winding[link] = crossing.winding;
        if (crossing.sense == 0 || crossing.x > x) {
            return false;
        }
        if (section->direction != -crossing.sense * batch->direction) {
            double change[4];
            dpi_state state;
            dpi_dense_change((const double *)step->dense, step->degree, crossing.x, change);
            dpi_move_state(&step->start, change, &state);
            state.y[link] = section->level;
            state.turns[link] = crossing.winding / 2;
            const size_t place = member->index * section->capacity + member->crossings++;
            section->times[place] = lane_clock_plus(step->start_time, crossing.x * step->unit).hi;
            section->states[place] = dpi_shown_state(member->model, &state);
        }
    }
    return true;
}

bool dpi_search_member(dpi_batch *batch, dpi_member *member, const dpi_member_step *step,
                       double x) {
    const bool finished =
        (batch->flip_times != NULL ? finds_flip : fills_section)(batch, member, step, x);
    if (finished) {
        dpi_finish_member(batch, member, DP_OK);
    }
    return finished;
}

dp_status dpi_explain_step(dpi_batch *batch, double fault, double t) {
    return fault != 0 ? dpi_explain_fault(batch->run->model.parameters.formula, (int)fault, t,
                                          batch->cause)
                      : dpi_check_stalls(DPI_MOST_STALLS, t, batch->cause);
}

void dpi_cancel_the_rest(dpi_batch *batch) {
    while (batch->admitted < batch->members.count) {
        const dpi_member cancelled = {.index = batch->admitted++};
        dpi_clear_section(batch, cancelled.index);
        dpi_finish_member(batch, &cancelled, DP_ERROR_CALLBACK);
    }
}

bool dpi_report_progress(dpi_batch *batch) {
    const dp_members *members = &batch->members;
    if (members->progress != NULL && members->progress(batch->finished, members->user) != 0) {
        batch->outcome =
            DPI_FAIL(batch->message, DP_ERROR_CALLBACK, "the progress callback cancelled the call");
    }
    return batch->outcome != DP_ERROR_CALLBACK;
}
