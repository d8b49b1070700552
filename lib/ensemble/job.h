/* One ensemble call, and what happens to its members one at a time. */
#ifndef DPI_ENSEMBLE_JOB_H
#define DPI_ENSEMBLE_JOB_H

#include "system/system.h"

#include <dpend/rollout.h>

/* The first three take a single system's steps, and interpolate at their times. The rest cut a step
 * there, which suits short intervals, inputs that change, and variations. */
typedef enum {
    DPI_SAMPLE,
    DPI_FLIP,
    DPI_SECTION,
    DPI_FOLLOW,    /* Samples the members, with any inputs and derivatives. */
    DPI_INTERVALS, /* Differentiates each interval between the samples on its own. */
    DPI_INDICATORS,
    DPI_CARRY
} dpi_task;

typedef struct {
    int32_t link; /* 0 or 1. */
    int32_t direction;
    double level; /* Wrapped. */
    size_t capacity;
    double *times;
    double *states;
} dpi_section;

typedef struct {
    const dp_system *system;
    dpi_task task;
    dp_members members;
    size_t width; /* Of the rows: the starts, samples and states. */
    size_t time_count;
    const double *times;
    const double *periods; /* In place of `times`: each member's own, after `skipped` of them. */
    size_t skipped;
    double end_time; /* What `times` points to, in a call that takes a duration. */
    double duration;
    int direction;
    dp_schedule schedule;
    size_t by_count;
    const int32_t *by;
    bool needs_series; /* It takes Taylor steps, whatever the system's method is. */
    const double *moves;

    /* The outputs that the task has. */
    double *samples;
    bool keeps_starts; /* An unfinished member gives its start, not NaN. */
    double *flip_times;
    dpi_section section;
    double *derivatives;
    dp_indicators *indicators;
    dp_carried *crowd;
    double *points;
    dp_status *statuses;

    /* dpi_run_job fills in the rest. An item is a member, or one interval of it. */
    dpi_taylor_plan plan;
    const dpi_tape *tape;              /* The formula's, varied if the pass is; or NULL. */
    double strides[DP_MAX_DEGREE + 1]; /* Radii of convergence that each order needs, per step. */
    size_t first_item;                 /* Those before it are done already. */
    size_t item_count;
    uint32_t unfinished; /* One bit for each of the first few items that did not get there. */
    size_t column_count; /* Of the derivatives. */
    size_t admitted;
    size_t finished;
    double passes_done; /* The share of the work that earlier passes over the items did... */
    double pass_share;  /* ...and that of this one. */
    dp_status outcome;
    dp_failure cause;   /* Of the latest failure. */
    dp_failure failure; /* Of the first, with its member. */
} dpi_job;

/* A member that is under way. */
typedef struct {
    size_t index;
    size_t knot;        /* The index of the time that it is heading for. */
    size_t window_knot; /* The same when the watchdog last looked. */
    size_t crossings;
    dpi_watchdog watchdog;
    double winding[2]; /* Relative to the upright or the section, as in crossing.h. */
} dpi_member;

DPI_INLINE const double *dpi_start_of(const dpi_job *job, size_t index) {
    return (const double *)job->members.starts + index * job->width;
}

/* The index in a row of the start's state that a derivative is `by`. Negative for a parameter. */
DPI_INLINE int dpi_state_index(int32_t by) {
    return by >= 0 ? -1 : by >= DP_BY_THETA1 ? by - DP_BY_THETA1 : by - DP_BY_STATE;
}

/* The time that a member is heading for. */
DPI_INLINE double dpi_time_of(const dpi_job *job, const dpi_member *member) {
    return job->periods == NULL
               ? job->times[member->knot]
               : job->members.start_time +
                     job->periods[member->index] * (double)(job->skipped + member->knot + 1);
}

/* How many variations each member carries. */
DPI_INLINE size_t dpi_variation_count(const dpi_job *job) {
    return job->task == DPI_INDICATORS ? 1 : job->column_count;
}

DPI_INLINE bool dpi_cuts_steps(const dpi_job *job) {
    return job->task >= DPI_FOLLOW;
}

DPI_INLINE void dpi_start_watchdog(const dpi_job *job, dpi_member *member) {
    member->window_knot = job->task == DPI_INTERVALS ? member->knot : 0;
    const double start =
        member->window_knot > 0 ? job->times[member->knot - 1] : job->members.start_time;
    member->watchdog = (dpi_watchdog){.origin = start, .window_start = start};
}

/* job.c */

/* Runs a job whose arguments have been checked, and reports any failure. */
dp_status dpi_run_job(dpi_job *job);

/* Runs some of its members across the lanes, and leaves the outcome in the job. */
void dpi_run_items(dpi_job *job, size_t from, size_t to);

/* arguments.c: reads the members. `has_starts` says that the call needs their starts. */
dp_status dpi_begin_job(dpi_job *job, const dp_system *system, const dp_members *given,
                        bool has_starts, dp_failure *failure);

/* Gives the job the one time that lies `duration` after the members' start. */
dp_status dpi_end_job_after(dpi_job *job, double duration, dp_failure *failure);

/* Checks the times and the arrays. A member has `matrices` doubles of derivatives. */
dp_status dpi_check_job(dpi_job *job, size_t matrices, dp_failure *failure);

/* member.c */

/* Counts a member as finished. After a failure, whose cause is in `cause`, it fills in the results
 * that are left out. */
void dpi_finish_member(dpi_job *job, const dpi_member *member, dp_status status);

/* A member's model, from all of its parameters. */
dp_status dpi_model_of_member(dpi_job *job, const double *values, dpi_model *model);

/* Does whatever an interpolating task needs no step for. False if that finished the member. */
bool dpi_prepare_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                        const dpi_state *start);

/* Where a member stands before a step. */
typedef struct {
    dpi_state state;
    double t;
    double steps;
    double checkpoint; /* Out: the count of steps at which to ask again. */
    bool rests;        /* Out: it stays as `state` now has it, until its next time. */
} dpi_review;

/* Applies the rules of stepping. False if that finished the member. */
bool dpi_review_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                       dpi_review *review);

/* One member's step, out of its vector. */
typedef struct {
    dpi_state start;
    dpi_clock start_time;
    double dense[DP_MAX_DEGREE][4];
    double
        extra[DP_MAX_DEGREE * DP_MAX_WIDTH]; /* Whole rows, of which only the extra states count. */
    int degree;
    double unit;
    double x_end;
} dpi_member_step;

/* Searches a step up to `x` for a flip or the section. True if that finished the member. */
bool dpi_search_member(dpi_job *job, dpi_member *member, const dpi_model *model,
                       const dpi_member_step *step, double x);

/* Fills a member's row of the section with NaN. */
void dpi_clear_section(const dpi_job *job, size_t index);

/* Fails the items that a cancelled call never came to. */
void dpi_cancel_the_rest(dpi_job *job);

/* `partial` is how much the members under way have done, in members. False if the caller cancels.
 */
bool dpi_report_progress(dpi_job *job, double partial);

/* The loop across lanes, for each instruction set. False, with nothing done, if its vectors leave
 * no room on the stack for the job; the scalar one takes any. */
bool dpi_run_lanes_scalar(dpi_job *job);
bool dpi_run_lanes_vector128(dpi_job *job);
bool dpi_run_lanes_avx2(dpi_job *job);
bool dpi_run_lanes_avx512(dpi_job *job);

/* singly.c: runs the members with any method, each on a copy of the system. */
void dpi_run_singly(dpi_job *job);

#endif
