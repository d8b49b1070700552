/* Fits a job into the stack, and takes its members through the loop in one pass or several. A
 * kernel file for each width includes this once. */
#ifndef LANE_PASSES_H
#define LANE_PASSES_H

#include "ensemble/loop_lanes.h"

/* What a job with variations keeps in its room, in lanes. The variations come first, then the
 * series of the extra states and of their variations, and then for a formula its pool and the
 * variations' starts. */
enum {
    LANE_VARIATION_SLOTS = (sizeof(lane_variation) + sizeof(lane) - 1) / sizeof(lane),
    LANE_EXTRA_SLOTS = 2 * sizeof(lane_orders) / sizeof(lane),
    LANE_LARGEST_ROOM = LANE_MOST_VARIATIONS * (LANE_VARIATION_SLOTS + 4 + LANE_MOST_EXTRA) +
                        LANE_MOST_EXTRA * LANE_EXTRA_SLOTS + DPI_MAX_VARIED_POOL
};

#define LANE_ROOM(slots)                                                                           \
    union {                                                                                        \
        lane_variation variation[LANE_MOST_VARIATIONS];                                            \
        lane slot[slots];                                                                          \
    }

DPI_INLINE int lane_variations_for(size_t columns) {
    return columns < LANE_MOST_VARIATIONS ? (int)columns : LANE_MOST_VARIATIONS;
}

/* `tangent` has the places of the variations, if there are any. */
DPI_OUTLINE void lane_run_passes(dpi_job *job, lane_orders *extra, lane_tangent tangent) {
    const dpi_model *model = &job->system->run.model;
    const size_t columns = dpi_variation_count(job);
    lane_group group;
    memset(&group, 0, offsetof(lane_group, models));
    lane_begin_models(model, &group.models);
    group.extra = extra;
    group.tangent = tangent;
    for (size_t n = 0; n < job->by_count && columns > 0; n++) {
        lane_prepare_derivative(job->by[n], &group.models);
        group.tangent.by_parameters = group.tangent.by_parameters || job->by[n] >= 0;
    }
    group.model =
        (lane_model){.k = &group.models.k,
                     .p = group.models.p,
                     .tape = job->tape,
                     .cart = lane_cart_of(&group.models),
                     .extra = model->width - 4,
                     .terms = group.models.terms,
                     .minds_slip = {group.models.minds_slip[0], group.models.minds_slip[1],
                                    group.models.minds_slip[LANE_CART]}};
    const size_t passes = columns > 0 ? (columns - 1) / LANE_MOST_VARIATIONS + 1 : 1;
    job->pass_share /= (double)passes;
    for (size_t pass = 0; pass < passes; pass++) {
        group.first_column = pass * LANE_MOST_VARIATIONS;
        group.tangent.count = lane_variations_for(columns - group.first_column);
        if (tangent.variation != NULL) {
            memset(tangent.variation, 0, (size_t)group.tangent.count * sizeof(lane_variation));
        }
        lane_run_pass(job, &group);
        job->passes_done += job->pass_share;
    }
}

DPI_OUTLINE bool lane_run_without_variations(dpi_job *job) {
    lane_orders extra[LANE_MOST_EXTRA];
    if (job->tape != NULL && job->tape->pool_size > DPI_POOL_SLOTS(LANE_WIDTH)) {
        return false;
    }
    lane_run_passes(job, extra, (lane_tangent){0});
    return true;
}

/* `variations` and the `size` lanes of `room` are the same memory. */
DPI_OUTLINE bool lane_run_in_room(dpi_job *job, lane_variation *variations, lane *room, int size) {
    const int extra = job->system->run.model.width - 4;
    const int count = lane_variations_for(dpi_variation_count(job));
    const int first_series = count * LANE_VARIATION_SLOTS;
    const int first_of_pool = first_series + extra * LANE_EXTRA_SLOTS;
    const int first_start = first_of_pool + (job->tape != NULL ? job->tape->pool_size : 0);
    if (first_start + (job->tape != NULL ? count * (4 + extra) : 0) > size) {
        return false;
    }
    lane_orders *series = (lane_orders *)&room[first_series];
    lane_run_passes(job, series,
                    (lane_tangent){.variation = variations,
                                   .extra = &series[extra],
                                   .pool = &room[first_of_pool],
                                   .starts = &room[first_start],
                                   .sets_length = job->task == DPI_INDICATORS});
    return true;
}

DPI_OUTLINE bool lane_run_with_variations(dpi_job *job) {
    LANE_ROOM(DPI_VARIED_ROOM_SLOTS(LANE_WIDTH)) room;
    return lane_run_in_room(job, room.variation, room.slot, DPI_VARIED_ROOM_SLOTS(LANE_WIDTH));
}

/* False, with nothing done, if vectors of this width leave no room for the job. */
DPI_INLINE bool lane_run_job(dpi_job *job) {
    return job->system->run.model.width <= 4 + LANE_MOST_EXTRA &&
           (dpi_variation_count(job) > 0 ? lane_run_with_variations(job)
                                         : lane_run_without_variations(job));
}

#endif
