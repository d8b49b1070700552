/* Touching the pendulum, and carrying it about. */
#ifndef DPEND_INTERACTION_H
#define DPEND_INTERACTION_H

#include "system.h"

DP_BEGIN_DECLS

/** Strikes `link` (1 or 2) with an impulse (N s), at the distance `at` (m) along it from its own
 * joint. The rates jump; the angles stay. As with a centre of mass, `at` may lie beyond either end.
 * A joint that is driven into its stop bounces at once. The ledger books the change of energy under
 * `edits`. */
DP_API dp_status dp_apply_impulse(dp_system *system, int32_t link, double at, double impulse_x,
                                  double impulse_y);

/** One frame of a carried pendulum: moves the pivot by (dx, dy) (m) at a steady speed, over a
 * positive `duration` (s). It sets DP_PIVOT_VX and DP_PIVOT_VY, applies the jolt of their change as
 * an impulse, and calls dp_advance_by. A frame of no length and no displacement does nothing. */
DP_API dp_status dp_carry(dp_system *system, double dx, double dy, double duration);

/** The two poses, at rest, that put the tip at (x, y) (m); pass either to dp_set_state. In the
 * first, theta2 - theta1 is in [0, pi] modulo a turn, and in the second in [-pi, 0]. Each angle is
 * within half a turn of the current one.
 *
 * Out of reach, it returns DP_ERROR_NO_SOLUTION, and both poses are the one that comes nearest.
 * For the pivot itself, which has no direction, theta1 stays as it is. Angles move by whole
 * turns to lie within the stops, and a pose that the stops forbid is replaced by the other. */
DP_API dp_status dp_solve_tip(const dp_system *system, double x, double y, dp_state poses[2]);

/** The forces that the joints carry, N. */
typedef struct dp_reactions {
    double pivot_x; /**< On link 1 from the pivot, along x. */
    double pivot_y; /**< On link 1 from the pivot, along y. */
    double elbow_x; /**< On link 2 from link 1, along x. */
    double elbow_y; /**< On link 2 from link 1, along y. */
} dp_reactions;

/** The current joint forces, with every force and the pivot's acceleration counted: after dp_carry,
 * that is the frame's jolt spread over the frame. It calls each
 * force callback once, so it must not be called from one. DP_ERROR_DIVERGED if a force overflows.
 */
DP_API dp_status dp_get_reactions(const dp_system *system, dp_reactions *reactions);

/** The torque (N m) that dry friction and the stops now put on each joint, toward larger angles. It
 * calls the force callbacks as dp_get_reactions does. */
DP_API dp_status dp_get_contact_torques(const dp_system *system, double torques[2]);

DP_END_DECLS

#endif
