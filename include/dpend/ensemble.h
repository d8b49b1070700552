/* Many pendulums at once, across the lanes of the vector unit.
 *
 * Each member gets the same bits as a copy of `system` that is given the member's parameters, time
 * 0 and the member's start. The system's state, events and ledger play no part, and its budget
 * applies to each member. Taylor is vectorised; other methods run one member at a time.
 *
 * The calls allocate nothing and start no threads. To use more cores, give each thread a slice of
 * the arrays and the same system.
 *
 * `statuses` (may be NULL) receives one status a member. A call returns DP_ERROR_MEMBER if any
 * member failed, and otherwise DP_BUDGET_SPENT if any ran out of steps. The others are
 * complete. A member cannot be resumed. A call that refuses its arguments writes no output.
 * No output may overlap an input or another output, except as dp_ensemble_advance allows. */
#ifndef DPEND_ENSEMBLE_H
#define DPEND_ENSEMBLE_H

#include "system.h"

DP_BEGIN_DECLS

/** Hears how many of a call's members are finished. */
typedef int32_t (*dp_progress_fn)(size_t finished, void *user);

/** The members. Start from all zeros, with `size` set. */
typedef struct dp_members {
    size_t size;            /**< sizeof(dp_members). */
    size_t count;           /**< The number of members. */
    const dp_state *starts; /**< One start a member. */
    size_t varied_count;    /**< How many parameters differ between members; may be 0. */
    const int32_t *varied;  /**< Their ids, such as DP_M2 or DP_TORQUE1. */
    const double *values;   /**< One row of `varied_count` values a member. */
    /** May be NULL. It is called every few milliseconds of work, and can cancel the call by
     * failing; the unfinished members then get DP_ERROR_CALLBACK, as does the call. */
    dp_progress_fn progress;
    void *user; /**< Passed to `progress`. */
} dp_members;

/** Advances every member by `duration` (s, of either sign). `ends` may be the array of starts. A
 * member that does not get there keeps its start. */
DP_API dp_status dp_ensemble_advance(const dp_system *system, const dp_members *members,
                                     double duration, dp_state *ends, dp_status *statuses);

/** Samples every member at `times` (s), which lead away from 0 as in dp_sample. `samples` has one
 * row of `time_count` states a member. States that a member does not reach are NaN. */
DP_API dp_status dp_ensemble_sample(const dp_system *system, const dp_members *members,
                                    size_t time_count, const double *times, dp_state *samples,
                                    dp_status *statuses);

/** The time (s) of each member's first flip within `duration` (s, of either sign): infinity if it
 * has none, and NaN if it failed or ran out of steps. Taylor skips the members that dp_can_flip
 * rules out. */
DP_API dp_status dp_ensemble_first_flip(const dp_system *system, const dp_members *members,
                                        double duration, double *times, dp_status *statuses);

/** Stores 0 in `possible` if `state` lacks the energy ever to bring a link upright as time goes
 * forward, and else 1. With motor torques or force callbacks there is no such bound, and it
 * stores 1. */
DP_API dp_status dp_can_flip(const dp_system *system, const dp_state *state, int32_t *possible);

DP_END_DECLS

#endif
