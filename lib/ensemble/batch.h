/* One ensemble call, and what happens to its members one at a time. */
#ifndef DPI_ENSEMBLE_BATCH_H
#define DPI_ENSEMBLE_BATCH_H

#include "system/system.h"

#include <dpend/rollout.h>

/* Steps between two reports of progress. */
enum { DPI_PROGRESS_INTERVAL = 4096 };

typedef struct {
    int32_t link; /* 0 or 1. */
    int32_t direction;
    double level; /* Wrapped. */
    size_t capacity;
    double *times;
    dp_state *states;
} dpi_section;

typedef struct {
    const dpi_run *run; /* The system's. */
    dp_members members;
    size_t time_count;
    const double *times;
    double end_time; /* What `times` points to, in a call that takes a duration. */
    int direction;
    dp_state *samples;   /* Either this... */
    double *flip_times;  /* ...or this... */
    dpi_section section; /* ...or this is wanted. */
    bool keeps_starts;   /* An unfinished member gives its start, not NaN. */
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
    size_t crossings;
    const dpi_model *model; /* The system's, or `own_model`. */
    dpi_model own_model;
    dpi_watchdog watchdog;
    double winding[2]; /* Relative to the upright or the section, as in crossing.h. */
} dpi_member;

DPI_INLINE void dpi_record_status(dpi_batch *batch, const dpi_member *member, dp_status status) {
    batch->finished++;
    if (batch->statuses != NULL) {
        batch->statuses[member->index] = status;
    }
}

/* Notes a failure, whose cause is in `cause`, for the call as a whole. */
void dpi_note_failure(dpi_batch *batch, size_t index, dp_status status);

/* Records a member's status, and fills in the results that a failure left out. */
void dpi_finish_member(dpi_batch *batch, const dpi_member *member, dp_status status);

/* Prepares a member's model, and whatever needs no step. False if that finished it. */
bool dpi_prepare_member(dpi_batch *batch, dpi_member *member);

/* Before a step, does what a system would about budget, watchdog and rest. False if that finished
 * the member; otherwise `checkpoint` receives the count of steps at which to ask again. */
bool dpi_review_member(dpi_batch *batch, dpi_member *member, dpi_state *state, double t,
                       double steps, double *checkpoint);

/* One member's step, out of its vector. */
typedef struct {
    dpi_state start;
    dpi_clock start_time;
    double dense[DP_MAX_DEGREE][4];
    int degree;
    double unit;
    double x_end;
} dpi_member_step;

/* Searches a step up to `x` for a flip or the section. True if that finished the member. */
bool dpi_search_member(dpi_batch *batch, dpi_member *member, const dpi_member_step *step, double x);

/* Fills a member's row of the section with NaN. */
void dpi_clear_section(const dpi_batch *batch, size_t index);

/* The cause of a step that failed at `t`: a formula's node `fault`, or if that is 0, chatter. */
dp_status dpi_explain_step(dpi_batch *batch, double fault, double t);

/* Fails the members that a cancelled call never came to. */
void dpi_cancel_the_rest(dpi_batch *batch);

/* False if the caller cancels. */
bool dpi_report_progress(dpi_batch *batch);

/* ensemble.c: the parts of every call. `has_starts` says that it reads the members' starts. */
dp_status dpi_begin_batch(dpi_batch *batch, const dp_system *system, const dp_members *given,
                          bool has_starts, char *message);
/* The time `duration` after the members' start. */
dp_status dpi_find_end_time(const dpi_batch *batch, double duration, double *end, char *message);
/* The widest instruction set that has room for the formula. */
dpi_instruction_set dpi_kernel_for(const dpi_run *run, bool has_tangent);

/* Runs all members with the Taylor method; one for each instruction set. */
void dpi_run_batch_scalar(dpi_batch *batch);
void dpi_run_batch_vector128(dpi_batch *batch);
void dpi_run_batch_avx2(dpi_batch *batch);
void dpi_run_batch_avx512(dpi_batch *batch);

/* Runs them with any method, each on a copy of the system. `schedule` may be NULL. */
void dpi_run_batch_singly(dpi_batch *batch, const dp_schedule *schedule);

#endif
