/* Many pendulums at once, across the lanes of the vector unit.
 *
 * Each member gets the same bits as a copy of `system` that is given the member's parameters, the
 * start time and the member's start. The system's state, events and ledger play no part, and its
 * budget applies to each member. Taylor is vectorised; other methods run one member at a time.
 *
 * Rollouts, sensitivities, indicators and crowds end their steps at the times given, with only the
 * order that each step needs. A member then has the same bits alone and in any batch, and agrees
 * with a system to within the tolerance.
 *
 * The calls allocate nothing and start no threads.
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
    void *user;        /**< Passed to `progress`. */
    double start_time; /**< The time at which every member starts, s. */
    /** The width of a row, as in states.h; 0 means 4. Each dp_state of the call, the starts too, is
     * then a row of so many doubles, and each 4 in the shape of a matrix is this number. */
    int32_t width;
    int32_t reserved; /**< 0. */
} dp_members;

/** Advances every member by `duration` (s, of either sign). `ends` may be the array of starts. A
 * member that does not get there keeps its start.
 * Lengths: ends[members.count], statuses[members.count]. */
DP_API dp_status dp_ensemble_advance(const dp_system *system, const dp_members *members,
                                     double duration, dp_state *ends, dp_status *statuses);

/** Samples every member at `times` (s), which lead away from the start time as in dp_sample.
 * `samples` has one row of `time_count` states a member. States that a member does not reach are
 * NaN.
 * Lengths: times[time_count], samples[members.count * time_count], statuses[members.count]. */
DP_API dp_status dp_ensemble_sample(const dp_system *system, const dp_members *members,
                                    size_t time_count, const double *times, dp_state *samples,
                                    dp_status *statuses);

/** The time (s) on each member's clock at its first flip, within `duration` (s, of either sign):
 * infinity if it has none, and NaN if it failed or ran out of steps. Taylor skips the members that
 * dp_can_flip rules out.
 * Lengths: times[members.count], statuses[members.count]. */
DP_API dp_status dp_ensemble_first_flip(const dp_system *system, const dp_members *members,
                                        double duration, double *times, dp_status *statuses);

/** Each member's first `capacity` crossings, within `duration` (s, of either sign), of the section
 * that dp_add_angle_event's `link`, `angle` and `direction` describe. `times` and `states` have one
 * row of `capacity` a member, and NaN past its last crossing.
 * Lengths: times[members.count * capacity], states[members.count * capacity],
 * statuses[members.count]. */
DP_API dp_status dp_ensemble_section(const dp_system *system, const dp_members *members,
                                     int32_t link, double angle, int32_t direction, double duration,
                                     size_t capacity, double *times, dp_state *states,
                                     dp_status *statuses);

/** A stroboscopic section: each member at the end of `count` periods, after `skip` in which it
 * settles. `periods` has one positive time (s) a member, and `states` one row of `count` a member.
 * States that a member does not reach are NaN.
 * Lengths: periods[members.count], states[members.count * count], statuses[members.count]. */
DP_API dp_status dp_ensemble_strobe(const dp_system *system, const dp_members *members,
                                    const double *periods, size_t skip, size_t count,
                                    dp_state *states, dp_status *statuses);

/** Moves each member's start within its stops, if it is past them by no more than `rounding` times
 * the size of its angles; any other stays as it is. Use 1.2e-7 for states that were stored as
 * floats, and infinity to move them all. The rates stay, and so does the elbow's angle if only the
 * pivot is past a stop. `states` may be the array of starts. Lengths: states[members.count]. */
DP_API dp_status dp_ensemble_confine(const dp_system *system, const dp_members *members,
                                     double rounding, dp_state *states);

/** How fast a small displacement of a member's start grew. */
typedef struct dp_indicators {
    double exponent; /**< The largest finite-time Lyapunov exponent, 1/s. */
    double megno;    /**< The mean MEGNO. It tends to 2 or less on a regular orbit, and grows on a
                        chaotic one. */
} dp_indicators;

/** Each member's indicators of chaos over a positive `duration` (s); NaN if it failed. It takes
 * derivatives, so it refuses what dp_ensemble_sensitivities does.
 * Lengths: indicators[members.count], statuses[members.count]. */
DP_API dp_status dp_ensemble_indicators(const dp_system *system, const dp_members *members,
                                        double duration, dp_indicators *indicators,
                                        dp_status *statuses);

/** One member of a crowd. It is all that the member remembers, so a copy of it rolls back. */
typedef struct dp_carried {
    dp_state state;  /**< Its angles and rates. */
    double pivot_vx; /**< Its pivot's velocity in the latest frame, m/s. */
    double pivot_vy; /**< The same along y, m/s. */
} dp_carried;

/** dp_carry for a crowd, in place; `members->starts` is not used. `moves` has each member's dx and
 * dy (m), or is NULL for none. `points` (may be NULL) receives x and y of each member's elbow and
 * tip (m), from its pivot. A member that fails stays as it was. Only Taylor carries a crowd.
 * Lengths: moves[members.count * 2], crowd[members.count], points[members.count * 4],
 * statuses[members.count]. */
DP_API dp_status dp_ensemble_carry(const dp_system *system, const dp_members *members,
                                   double duration, const double *moves, dp_carried *crowd,
                                   double *points, dp_status *statuses);

/** Stores 0 in `possible` if `state` lacks the energy ever to bring a link upright as time goes
 * forward, and else 1. With motor torques, force callbacks, or a formula other than a potential
 * with a lower bound, there is no such bound, and it stores 1. */
DP_API dp_status dp_can_flip(const dp_system *system, const dp_state *state, int32_t *possible);

DP_END_DECLS

#endif
