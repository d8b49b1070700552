/* What happens to a member on its own, outside its vector: the rules, searches and failures. */
#include "base/exact.h"

#include "ensemble/job.h"

#include "math/elementary.h"
#include "math/state_lanes.h"

#include <math.h>

static void fill_samples(dpi_job *job, const dpi_model *model, const dpi_member *member, size_t end,
                         const dpi_state *state) {
    for (size_t n = member->knot; n < end && job->samples != NULL; n++) {
        dpi_show_row(model, state,
                     &job->samples[(member->index * job->time_count + n) * job->width]);
    }
}

static void fill_with_nan(double *values, size_t from, size_t to) {
    for (size_t n = from; n < to && values != NULL; n++) {
        values[n] = NAN;
    }
}

void dpi_clear_section(const dpi_job *job, size_t index) {
    const dpi_section *section = &job->section;
    const size_t first = index * section->capacity;
    fill_with_nan(section->times, first, first + section->capacity);
    fill_with_nan(section->states, first * job->width, (first + section->capacity) * job->width);
}

static void fill_what_is_left(dpi_job *job, const dpi_member *member) {
    const size_t index = member->index;
    const size_t matrix = job->width * job->column_count;
    if (job->task == DPI_INTERVALS) {
        const size_t interval = index * (job->time_count - 1) + member->knot - 1;
        fill_with_nan(job->derivatives, interval * matrix, (interval + 1) * matrix);
        return;
    }
    if (job->keeps_starts && member->knot == 0) {
        memmove(&job->samples[index * job->width], dpi_start_of(job, index),
                job->width * sizeof(double));
    } else {
        fill_with_nan(job->samples, (index * job->time_count + member->knot) * job->width,
                      (index + 1) * job->time_count * job->width);
    }
    fill_with_nan(job->derivatives, (index * job->time_count + member->knot) * matrix,
                  (index + 1) * job->time_count * matrix);
    fill_with_nan(job->flip_times, index, index + 1);
    fill_with_nan(job->points, 4 * index, 4 * index + 4);
    if (job->indicators != NULL) {
        job->indicators[index] = (dp_indicators){NAN, NAN};
    }
}

void dpi_finish_member(dpi_job *job, const dpi_member *member, dp_status status) {
    job->finished++;
    if (status == DP_OK) {
        return;
    }
    fill_what_is_left(job, member);
    const size_t place = member->index - job->first_item;
    job->unfinished |= place < 8 * sizeof job->unfinished ? UINT32_C(1) << place : 0;
    /* The first failure counts. An interval that starts from NaN only repeats an earlier one. */
    if (job->statuses != NULL && job->statuses[member->index] == DP_OK) {
        job->statuses[member->index] = status;
    }
    if (job->task == DPI_INTERVALS ? job->outcome == DP_OK : job->outcome >= DP_OK) {
        job->outcome = status < 0 ? DP_ERROR_MEMBER : status;
        dp_failure prefix;
        (void)DPI_FAIL(&prefix, status, "member %lu: ", (unsigned long)member->index);
        dpi_pass_on(&job->cause, prefix.text, &job->failure);
        job->failure.member = (int64_t)member->index;
        job->failure.status = status;
    }
}

dp_status dpi_model_of_member(dpi_job *job, const double *values, dpi_model *model) {
    *model = job->system->run.model;
    model->awaits_state = false;
    const dpi_formula *formula = model->parameters.formula;
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        if (values[slot] != model->parameters.value[slot]) {
            DPI_TRY(dpi_check_parameter(formula, dpi_id_of(slot), values[slot], &job->cause));
        }
        model->parameters.value[slot] = values[slot];
    }
    const bool has_cart = dpi_has_cart(model);
    DPI_TRY(dpi_derive_model(model, &job->cause));
    return dpi_has_cart(model) == has_cart ? DP_OK : dpi_refuse_other_width(model, &job->cause);
}

bool dpi_prepare_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                        const dpi_state *start) {
    while (member->knot < job->time_count && dpi_time_of(job, member) == job->members.start_time) {
        fill_samples(job, model, member, member->knot + 1, start);
        member->knot++;
    }
    bool needs_steps = member->knot < job->time_count;
    if (job->task == DPI_FLIP) {
        job->flip_times[member->index] = INFINITY;
        for (int i = 0; i < 2; i++) {
            member->winding[i] = dpi_starting_winding(DPI_PI, start->y[i], start->turns[i]);
        }
        needs_steps = needs_steps && dpi_can_flip(model, job->direction, start);
    }
    if (job->task == DPI_SECTION) {
        const int link = job->section.link;
        member->crossings = 0;
        member->winding[link] =
            dpi_starting_winding(job->section.level, start->y[link], start->turns[link]);
    }
    if (!needs_steps) {
        dpi_finish_member(job, member, DP_OK);
    }
    return needs_steps;
}

bool dpi_review_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                       dpi_review *review) {
    const dpi_settings *settings = &job->system->run.settings;
    const double budget = settings->option[DP_OPTION_BUDGET];
    const double windows = floor(review->steps / DPI_WATCHDOG_WINDOW);
    const bool ends_window = review->steps > 0 && review->steps == windows * DPI_WATCHDOG_WINDOW;
    if (ends_window && job->task == DPI_FLIP &&
        !dpi_can_flip(model, job->direction, &review->state)) {
        dpi_finish_member(job, member, DP_OK);
        return false;
    }
    /* Steps that the caller's own times cut short are no sign of trouble. */
    const bool was_cut =
        dpi_cuts_steps(job) && member->knot - member->window_knot >= DPI_WATCHDOG_WINDOW / 2;
    if (ends_window) {
        member->window_knot = member->knot;
        member->watchdog.window_steps = was_cut ? 0 : DPI_WATCHDOG_WINDOW;
        member->watchdog.window_start = was_cut ? review->t : member->watchdog.window_start;
    }
    const dpi_progress progress = {.t = review->t,
                                   .target = dpi_time_of(job, member),
                                   .direction = job->direction,
                                   .variables = DPI_RATES,
                                   .may_stop = job->task == DPI_FLIP || job->task == DPI_SECTION,
                                   .has_tangent = dpi_variation_count(job) > 0};
    dpi_state still = review->state;
    const dp_status status = review->steps >= budget
                                 ? DP_BUDGET_SPENT
                                 : dpi_apply_rules(&member->watchdog, model, settings, &progress,
                                                   &still, &review->rests, &job->cause);
    review->rests = status == DP_OK && review->rests && !progress.has_tangent;
    review->checkpoint = lane_min((windows + 1) * DPI_WATCHDOG_WINDOW, budget);
    if (review->rests) {
        review->state = still;
        lane_move_state(&still, (const double[4]){0, 0, 0, 0}, &review->state);
    }
    const bool rests_for_good = review->rests && !dpi_cuts_steps(job);
    if (rests_for_good) {
        fill_samples(job, model, member, job->time_count, &review->state);
    }
    if (status != DP_OK || rests_for_good) {
        dpi_finish_member(job, member, status);
    }
    return status == DP_OK && !rests_for_good;
}

static dpi_link_motion motion_of(const dpi_member_step *step, int link) {
    dpi_link_motion motion = {
        {step->degree, {step->start.y[link]}}, step->start.turns[link], step->x_end};
    for (int n = 0; n < step->degree; n++) {
        motion.angle.coefficient[n + 1] = step->dense[n][link];
    }
    return motion;
}

static bool finds_flip(dpi_job *job, dpi_member *member, const dpi_member_step *step, double x) {
    double first = INFINITY;
    for (int i = 0; i < 2; i++) {
        const dpi_link_motion motion = motion_of(step, i);
        const dpi_crossing crossing = dpi_next_crossing(&motion, DPI_PI, 0, member->winding[i]);
        member->winding[i] = crossing.winding;
        first = crossing.sense != 0 ? lane_min(first, crossing.x) : first;
    }
    if (first <= x) {
        job->flip_times[member->index] = lane_clock_plus(step->start_time, first * step->unit).hi;
    }
    return first <= x;
}

static bool fills_section(dpi_job *job, dpi_member *member, const dpi_model *model,
                          const dpi_member_step *step, double x) {
    const dpi_section *section = &job->section;
    const int link = section->link;
    const dpi_link_motion motion = motion_of(step, link);
    for (dpi_crossing crossing = {0, member->winding[link], 0};
         member->crossings < section->capacity;) {
        crossing = dpi_next_crossing(&motion, section->level, crossing.x, crossing.winding);
        member->winding[link] = crossing.winding;
        if (crossing.sense == 0 || crossing.x > x) {
            return false;
        }
        if (section->direction != -crossing.sense * job->direction) {
            double change[DP_MAX_WIDTH];
            dpi_state state;
            dpi_dense_change((const double *)step->dense, step->degree, crossing.x, change);
            dpi_extra_change(step->extra, model->width, step->degree, crossing.x, change);
            dpi_move_row(&step->start, model->width, change, change, &state);
            state.y[link] = section->level;
            state.turns[link] = crossing.winding / 2;
            const size_t place = member->index * section->capacity + member->crossings++;
            section->times[place] = lane_clock_plus(step->start_time, crossing.x * step->unit).hi;
            dpi_show_row(model, &state, &section->states[place * job->width]);
        }
    }
    return true;
}

bool dpi_search_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                       const dpi_member_step *step, double x) {
    const bool finished = job->task == DPI_FLIP ? finds_flip(job, member, step, x)
                                                : fills_section(job, member, model, step, x);
    if (finished) {
        dpi_finish_member(job, member, DP_OK);
    }
    return finished;
}

void dpi_cancel_the_rest(dpi_job *job) {
    for (; job->admitted < job->item_count; job->admitted++) {
        const size_t intervals = job->task == DPI_INTERVALS ? job->time_count - 1 : 1;
        const dpi_member cancelled = {
            .index = job->admitted / intervals,
            .knot = job->task == DPI_INTERVALS ? job->admitted % intervals + 1 : 0};
        dpi_clear_section(job, cancelled.index);
        dpi_finish_member(job, &cancelled, DP_ERROR_CALLBACK);
    }
}

bool dpi_report_progress(dpi_job *job, double partial) {
    const dp_members *members = &job->members;
    const double items = (double)job->item_count;
    const double done = job->passes_done + job->pass_share * ((double)job->finished / items);
    const size_t finished =
        job->pass_share == 1 ? job->finished : (size_t)(done * (double)members->count);
    if (members->progress != NULL && members->progress(finished, members->user) != 0) {
        job->outcome = DPI_FAIL_ON(&job->failure, DP_ERROR_CALLBACK, "progress",
                                   "the progress callback cancelled the call");
    } else if (dpi_ask_monitor(&job->system->monitor, done + job->pass_share * partial / items,
                               &job->failure) != DP_OK) {
        job->outcome = DP_ERROR_CALLBACK;
    }
    return job->outcome != DP_ERROR_CALLBACK;
}
