/* The handle, its state and its clock. */
#ifndef DPEND_SYSTEM_H
#define DPEND_SYSTEM_H

#include "base.h"

DP_BEGIN_DECLS

/** One double pendulum: its model, state, integrator, forces and events. */
typedef struct dp_system dp_system;

/** A state in Lagrangian variables. Angles are unwrapped: they count whole turns. */
typedef struct dp_state {
    double theta1; /**< Absolute angle of link 1, rad. At most 1e15 in size. */
    double theta2; /**< Absolute angle of link 2 (not relative to link 1), rad. */
    double omega1; /**< Rate of theta1, rad/s. At most 1e40 in size. */
    double omega2; /**< Rate of theta2, rad/s. */
} dp_state;

/** A state in Hamiltonian variables. The momenta leave out any magnetic vector potential. */
typedef struct dp_canonical {
    double theta1; /**< Absolute angle of link 1, rad. */
    double theta2; /**< Absolute angle of link 2, rad. */
    double p1;     /**< Momentum conjugate to theta1, kg m^2/s. */
    double p2;     /**< Momentum conjugate to theta2, kg m^2/s. */
} dp_canonical;

/** Creates the default pendulum: point masses of 1 kg on links of 1 m, at rest at (120, -30)
 * degrees, at time 0. Free it with dp_destroy.
 *
 * `allocator` is copied; NULL means malloc and free. On failure `*system` is NULL, and `message`
 * (which may be NULL) receives the cause, cut to `message_size` bytes. */
DP_API dp_status dp_create(const dp_allocator *allocator, dp_system **system, size_t message_size,
                           char *message);

/** Frees a system. NULL is allowed. It fails only inside one of the system's callbacks. */
DP_API dp_status dp_destroy(dp_system *system);

/** The cause of the latest failure of a call that changes this system, or "" if there was none.
 * The system owns the text, and its next failure overwrites it. Never NULL. */
DP_API const char *dp_get_message(const dp_system *system);

/** The whole record of the failure that dp_get_message describes. */
DP_API dp_status dp_get_failure(const dp_system *system, dp_failure *failure);

/** Hears why a const call failed. `message` lasts until it returns. Its result is ignored. */
typedef int32_t (*dp_report_fn)(const char *message, void *user);

/** Const calls cannot write a message into the system. Instead they pass the cause of a failure to
 * `reporter`, on the caller's thread, just before they return. An ensemble reports its first failed
 * member. NULL removes it. dp_copy and dp_restore leave it alone. */
DP_API dp_status dp_set_reporter(dp_system *system, dp_report_fn reporter, void *user);

/** As dp_report_fn, with the whole record. */
typedef int32_t (*dp_failure_fn)(const dp_failure *failure, void *user);

/** As dp_set_reporter, for the whole record. A system has one reporter, so each of the two calls
 * replaces what the other set. */
DP_API dp_status dp_set_failure_reporter(dp_system *system, dp_failure_fn reporter, void *user);

/** Sets the hook of every long call on this system: advancing, ensembles and analyses. It is called
 * on the caller's thread, every few milliseconds of work. NULL removes it. dp_copy and dp_restore
 * leave it alone. */
DP_API dp_status dp_set_monitor(dp_system *system, dp_monitor_fn monitor, void *user);

/** Starts a new motion from `state` at the current time. The energy variation starts from zero. It
 * always restarts the steps, so to roll back bit for bit, use dp_copy. */
DP_API dp_status dp_set_state(dp_system *system, const dp_state *state);

/** The current angles and rates. */
DP_API dp_status dp_get_state(const dp_system *system, dp_state *state);

/** As dp_set_state, from angles and momenta. Set the model first: the conversion uses it. */
DP_API dp_status dp_set_canonical(dp_system *system, const dp_canonical *canonical);

/** The current angles and momenta. */
DP_API dp_status dp_get_canonical(const dp_system *system, dp_canonical *canonical);

/** Sets the clock to `t` (s, at most 1e60 in size) and leaves the pendulum where it is. */
DP_API dp_status dp_set_time(dp_system *system, double t);

/** The current time, s. The clock itself has twice the digits, so frames add up without drift. */
DP_API dp_status dp_get_time(const dp_system *system, double *t);

DP_END_DECLS

#endif
