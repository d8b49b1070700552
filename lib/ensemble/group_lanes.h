/* A group: the members that are in the lanes of one vector. Sets of elements are bit flags. */
#ifndef LANE_GROUP_H
#define LANE_GROUP_H

#include "ensemble/job.h"
#include "model/members_lanes.h"
#include "taylor/step_lanes.h"

/* More variations than this take further passes, which bounds the stack. */
enum { LANE_MOST_VARIATIONS = 8 };

/* How a small displacement has grown so far. */
typedef struct {
    lane time; /* In which a rate turns by one radian, for the displacement's length. */
    lane elapsed;
    lane logarithm;
    lane weighted;
    lane megno;
    lane integral;
} lane_growth;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what starts at 0 comes first. */
typedef struct {
    lane_state state;
    lane_clock clock;
    lane target; /* The member's next time. */
    lane steps;
    lane checkpoint;
    lane stalls;
    lane pivot_velocity[2];
    lane_growth growth;
    unsigned active;
    unsigned watched; /* The elements whose watchdog has been started. */
    unsigned known;   /* The elements whose model `own_model` is. */
    /* Each element's rows in the caller's tables. An idle one keeps rows that exist. */
    size_t index[LANE_WIDTH];
    size_t interval[LANE_WIDTH];
    size_t first_column; /* Of the derivatives that this pass finds. */
    dpi_member member[LANE_WIDTH];

    lane_models models;
    lane_model model;
    lane_tangent tangent;
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    lane_orders *extra;
    dpi_model own_model;
} lane_group;

DPI_RARE void lane_fail_elements(dpi_job *job, lane_group *group, unsigned elements,
                                 dp_status status) {
    LANE_FOR_EACH (e, status != DP_OK ? elements : 0) {
        dpi_finish_member(job, &group->member[e], status);
        group->active &= ~(1U << e);
    }
}

DPI_INLINE bool lane_models_differ(const dpi_job *job) {
    return job->schedule.input_count + job->members.varied_count > 0 || job->task == DPI_CARRY;
}

/* Element e's model as a single pendulum's, until the next call. If it is unsound, this fails the
 * member and gives NULL. */
DPI_OUTLINE const dpi_model *lane_model_at(dpi_job *job, lane_group *group, unsigned e) {
    if (!(group->known >> e & 1U)) {
        double values[DPI_SLOT_COUNT];
        for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
            values[slot] = LANE_AT(group->models.p[slot], e);
        }
        const dp_status status = dpi_model_of_member(job, values, &group->own_model);
        group->known = 0;
        if (status != DP_OK) {
            lane_fail_elements(job, group, 1U << e, status);
            return NULL;
        }
        group->known = lane_models_differ(job) ? 1U << e : LANE_EVERY_ELEMENT;
    }
    return &group->own_model;
}

/* The vector only suspects. The rules for one pendulum decide, and name the cause. */
DPI_RARE void lane_examine_starts(dpi_job *job, lane_group *group, unsigned suspects) {
    LANE_FOR_EACH (e, suspects) {
        const dpi_model *model = lane_model_at(job, group, e);
        const dpi_state state = lane_state_at(&group->state, e);
        dpi_state unused;
        dp_status status = model != NULL
                               ? dpi_read_vector(model, DPI_RATES, state.y, &unused, &job->cause)
                               : DP_OK;
        if (model != NULL && status == DP_OK) {
            status = dpi_check_start(model, job->direction, &state, &job->cause);
        }
        lane_fail_elements(job, group, 1U << e, status);
    }
}

/* Element e takes values[row[e] * stride]. */
DPI_INLINE lane lane_gather(const double *values, const size_t row[LANE_WIDTH], size_t stride) {
    double x[LANE_WIDTH];
    LANE_UNROLL_FULLY
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        x[e] = values[row[e] * stride];
    }
    return lane_of(x);
}

/* `count` lanes go side by side into each element's `row` of a table. */
DPI_INLINE void lane_scatter(const lane *x, size_t count, unsigned elements,
                             const size_t row[LANE_WIDTH], size_t stride, double *table) {
    LANE_UNROLL_FULLY
    LANE_FOR_EACH (e, elements) {
        for (size_t n = 0; n < count; n++) {
            table[row[e] * stride + n] = LANE_AT(x[n], e);
        }
    }
}

/* Loads `count` parameters from a table with one row of them for each of `row`. */
DPI_INLINE lane_change lane_load_parameters(lane_group *group, size_t count, const int32_t *ids,
                                            const double *values, const size_t row[LANE_WIDTH],
                                            lane_change most, lane_bits *suspects) {
    for (size_t n = 0; n < count; n++) {
        const lane_change change = lane_set_parameter(
            &group->models, ids[n], lane_gather(values + n, row, count), suspects);
        most = change > most ? change : most;
    }
    return most;
}

/* Completes a change of the parameters of `elements` with the inputs of their intervals. `restarts`
 * says that their states are new too. */
LANE_LONG void lane_load_inputs(dpi_job *job, lane_group *group, unsigned elements, bool restarts,
                                lane_change change, lane_bits suspects) {
    const dp_schedule *schedule = &job->schedule;
    change = lane_load_parameters(group, schedule->input_count, schedule->inputs, schedule->values,
                                  group->interval, change, &suspects);
    suspects |= lane_adopt_parameters(&group->models, change);
    if (restarts || change == LANE_EVERYTHING) {
        suspects |= lane_may_not_start(&group->models, job->direction, &group->state);
    }
    group->model.terms = group->models.terms;
    if (lane_models_differ(job)) {
        group->known &= ~elements;
    }
    if (group->active & elements & lane_flags(suspects)) {
        lane_examine_starts(job, group, group->active & elements & lane_flags(suspects));
    }
}

#endif
