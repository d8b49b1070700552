/* Ensembles for control and learning: inputs that change along the way, and exact derivatives. What
 * ensemble.h says of members and statuses holds here too. */
#ifndef DPEND_ROLLOUT_H
#define DPEND_ROLLOUT_H

#include "ensemble.h"

DP_BEGIN_DECLS

/** Inputs that are held between knots. Start from all zeros, with `size` set. */
typedef struct dp_schedule {
    size_t size;       /**< sizeof(dp_schedule). */
    size_t knot_count; /**< At least 1. There is one interval fewer. */
    /** Their times, in order, s. The first replaces the members' start time. */
    const double *knots;
    size_t input_count; /**< How many parameters are inputs; may be 0. */
    /** Their ids, such as DP_TORQUE2 or a formula's. None may be varied too. */
    const int32_t *inputs;
    const double *values; /**< For each member, one row of `input_count` values an interval. */
} dp_schedule;

/** Takes each member through its own inputs. `states` has one row of `knot_count` a member, which
 * begins with its start. States that a member does not reach are NaN.
 * Lengths: states[members.count * schedule.knot_count], statuses[members.count]. */
DP_API dp_status dp_ensemble_rollout(const dp_system *system, const dp_members *members,
                                     const dp_schedule *schedule, dp_state *states,
                                     dp_status *statuses);

/** What a derivative may be taken by, besides a parameter. */
enum {
    DP_BY_THETA1 = -4, /**< The start's theta1. */
    DP_BY_THETA2 = -3, /**< The start's theta2. */
    DP_BY_OMEGA1 = -2, /**< The start's omega1. */
    DP_BY_OMEGA2 = -1, /**< The start's omega2. */
    DP_BY_STATE = -256 /**< Plus an index: that number of the start's row. */
};

/** As dp_ensemble_sample, and the exact derivatives of each sample by each of `by`: a DP_BY_* or a
 * parameter's id. `derivatives` has a 4 x `by_count` matrix for each sample. They hold through
 * sticking, impacts and a formula's switches. With a shape, c and i follow l and m here too.
 *
 * It uses the system's tolerance and budget, but always the Taylor method. DP_ERROR_UNSUPPORTED
 * with a force callback or a damping factor.
 * Lengths: times[time_count], by[by_count], samples[members.count * time_count],
 * derivatives[members.count * time_count * members.width * by_count], statuses[members.count]. */
DP_API dp_status dp_ensemble_sensitivities(const dp_system *system, const dp_members *members,
                                           size_t time_count, const double *times, size_t by_count,
                                           const int32_t *by, dp_state *samples,
                                           double *derivatives, dp_status *statuses);

/** As dp_ensemble_rollout, and the matrix [A B] of every interval of every member: the derivatives
 * of its end by its start, and by each of the parameters `by` (may be NULL if there are none) as it
 * stands in that interval. Each is 4 x (4 + `by_count`). It refuses what dp_ensemble_sensitivities
 * does.
 * Lengths: by[by_count], states[members.count * schedule.knot_count],
 * matrices[members.count * (schedule.knot_count - 1) * members.width * (members.width + by_count)],
 * statuses[members.count]. */
DP_API dp_status dp_ensemble_linearise(const dp_system *system, const dp_members *members,
                                       const dp_schedule *schedule, size_t by_count,
                                       const int32_t *by, dp_state *states, double *matrices,
                                       dp_status *statuses);

/** The chain rule over the `matrices` of dp_ensemble_linearise, for `count` members. `by_states`
 * has the derivatives of a cost by each state of the rollout, in the layout of those states.
 * `by_starts` receives the total derivatives by each start, and `by_parameters` (may be NULL if
 * `by_count` is 0) one row of `by_count` for each interval of each member. A state whose
 * derivative is 0 adds nothing, even if it is NaN. DP_ERROR_DIVERGED if a result overflows, as over
 * a long chaotic run; the other members' results are stored all the same.
 * Lengths: matrices[count * (knot_count - 1) * 4 * (4 + by_count)], by_states[count * knot_count],
 * by_starts[count], by_parameters[count * (knot_count - 1) * by_count]. */
DP_API dp_status dp_backpropagate(size_t count, size_t knot_count, size_t by_count,
                                  const double *matrices, const dp_state *by_states,
                                  dp_state *by_starts, double *by_parameters);

DP_END_DECLS

#endif
