/* Forces of your own. The built-in ones are parameters of the model, and are faster. */
#ifndef DPEND_FORCES_H
#define DPEND_FORCES_H

#include "system.h"

DP_BEGIN_DECLS

/** What one callback applies. It arrives with no force or torque, and with `at1` and `at2` on the
 * centres of mass; set the fields that you need. */
typedef struct dp_load {
    double q1;  /**< Generalised torque on theta1: a couple on link 1 alone, N m. */
    double q2;  /**< Generalised torque on theta2. An elbow motor u is q1 = -u, q2 = u. */
    double fx1; /**< Force on link 1 along x, N. */
    double fy1; /**< Force on link 1 along y, N. */
    double fx2; /**< Force on link 2 along x, N. */
    double fy2; /**< Force on link 2 along y, N. */
    double at1; /**< Where link 1's force acts: its distance along the link from the pivot, m. */
    double at2; /**< Where link 2's force acts: its distance along the link from the elbow, m. */
} dp_load;

/** Computes a load at time `t` (s). Integrators call it at trial states and out of time order, so
 * it should depend on its arguments, and on data that changes only between calls to the library. */
typedef int32_t (*dp_force_fn)(double t, const dp_state *state, dp_load *load, void *user);

/** The most force callbacks on one system. */
enum { DP_MAX_FORCES = 16 };

/** Attaches a callback; the loads of all callbacks add up. `id` (may be NULL) receives a positive
 * number for dp_remove_force. */
DP_API dp_status dp_add_force(dp_system *system, dp_force_fn force, void *user, int32_t *id);

/** Detaches a callback. */
DP_API dp_status dp_remove_force(dp_system *system, int32_t id);

DP_END_DECLS

#endif
