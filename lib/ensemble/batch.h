/* One ensemble call, and what happens to its members one at a time. */
#ifndef DPI_ENSEMBLE_BATCH_H
#define DPI_ENSEMBLE_BATCH_H

#include "system/system.h"

#include <dpend/ensemble.h>

/* Steps between two reports of progress. */
enum { DPI_PROGRESS_INTERVAL = 4096 };

typedef struct {
    const dpi_run *run; /* The system's. */
    dp_members members;
    size_t time_count;
    const double *times;
    int direction;
    dp_state *samples;  /* Either this... */
    double *flip_times; /* ...or this is wanted. */
    bool keeps_starts;  /* An unfinished member gives its start, not NaN. */
    dp_status *statuses;
    size_t admitted;
    size_t finished;
    dp_status outcome;
    char cause[DP_MESSAGE_SIZE];   /* Of the latest failure. */
    char message[DP_MESSAGE_SIZE]; /* Of the first, with its member. */
} dpi_batch;

/* A member that is under way. */
typedef struct {
    size_t index;
    size_t sampled;
    const dpi_model *model; /* The system's, or `own_model`. */
    dpi_model own_model;
    dpi_watchdog watchdog;
    double winding[2]; /* Relative to the upright, as in crossing.h. */
} dpi_member;

DPI_INLINE void dpi_record_status(dpi_batch *batch, const dpi_member *member, dp_status status) {
    batch->finished++;
    if (batch->statuses != NULL) {
        batch->statuses[member->index] = status;
    }
}

/* Records a member's status, and fills in the results that a failure left out. */
void dpi_finish_member(dpi_batch *batch, const dpi_member *member, dp_status status);

/* Prepares a member's model, and whatever needs no step. False if that finished it. */
bool dpi_prepare_member(dpi_batch *batch, dpi_member *member);

/* Before a step, does what a system would about budget, watchdog and rest. False if that finished
 * the member; otherwise `checkpoint` receives the count of steps at which to ask again. */
bool dpi_review_member(dpi_batch *batch, dpi_member *member, dpi_state *state, double t,
                       double steps, double *checkpoint);

/* Searches one step for a flip up to `x`. True if it found one, which finishes the member. */
bool dpi_member_flips(dpi_batch *batch, dpi_member *member, const dpi_link_motion motion[2],
                      double x, dpi_clock start_time, double unit);

/* False if the caller cancels. */
bool dpi_report_progress(dpi_batch *batch);

/* Runs all members with the Taylor method; one for each instruction set. */
void dpi_run_batch_scalar(dpi_batch *batch);
void dpi_run_batch_vector128(dpi_batch *batch);
void dpi_run_batch_avx2(dpi_batch *batch);
void dpi_run_batch_avx512(dpi_batch *batch);

/* Runs them with any method, each on a copy of the system. */
void dpi_run_batch_singly(dpi_batch *batch);

#endif
