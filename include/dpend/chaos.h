/* Sensitivity, Lyapunov exponents and Poincare sections. */
#ifndef DPEND_CHAOS_H
#define DPEND_CHAOS_H

#include "system.h"

DP_BEGIN_DECLS

/** The Jacobian of dp_derivative_of: entry 4 i + j is d(derivative[i]) / d(y[j]). It is exact for
 * the built-in forces and a formula, and uses finite differences for callbacks. There is none for a
 * joint that is on a stop or still under dry friction, or on a jump or kink of the formula:
 * DP_ERROR_UNSUPPORTED. */
DP_API dp_status dp_jacobian_of(const dp_system *system, int32_t formulation, double t,
                                const double y[4], double jacobian[16]);

/** The state-transition matrix from the current state over `duration` (s, of either sign), in the
 * variables of `formulation`: entry 4 i + j is d(end[i]) / d(start[j]). `end` may be NULL. It uses
 * the system's tolerance and budget, but not its method or events. After DP_BUDGET_SPENT it has
 * stored nothing. DP_ERROR_DIVERGED if an entry overflows; DP_ERROR_UNSUPPORTED with a damping
 * factor, a nearly massless link 1, or a force callback beside contact or a formula that jumps. */
DP_API dp_status dp_transition_matrix(const dp_system *system, int32_t formulation, double duration,
                                      double matrix[16], double end[4]);

/** A running estimate of the Lyapunov spectrum, in constant memory. */
typedef struct dp_lyapunov dp_lyapunov;

/** What a spectrum says about the motion. */
enum {
    DP_UNDECIDED = 0, /**< The run is too short to tell. */
    DP_REGULAR = 1,   /**< Nearby starts do not separate exponentially. */
    DP_CHAOTIC = 2    /**< They do. */
};

/** "undecided", "regular" or "chaotic"; NULL for any other value. A static string. */
DP_API const char *dp_verdict_name(int32_t verdict);

/** An estimate of the Lyapunov spectrum. */
typedef struct dp_spectrum {
    double exponents[4]; /**< Largest first, 1/s. */
    double uncertainty;  /**< Of the largest exponent, 1/s. Infinite before the first step. */
    double duration;     /**< The time covered so far, s. */
    int32_t verdict;     /**< DP_UNDECIDED, DP_REGULAR or DP_CHAOTIC. */
    int32_t reserved;    /**< 0. */
} dp_spectrum;

/** Starts an estimate from a copy of the system's model, state, time, force callbacks, monitor,
 * tolerance and budget. It uses the system's allocator, and may outlive the system. Free it with
 * dp_lyapunov_destroy. `message` is as in dp_create. It refuses what dp_transition_matrix does,
 * and also dry friction and lossy stops, under which an exponent is -infinity. */
DP_API dp_status dp_lyapunov_create(const dp_system *system, dp_lyapunov **lyapunov,
                                    size_t message_size, char *message);

/** Frees an estimate. NULL is allowed. It fails only inside one of its callbacks. */
DP_API dp_status dp_lyapunov_destroy(dp_lyapunov *lyapunov);

/** Extends the run until it covers `duration` (s) in all, counted from its creation; a shorter one
 * does nothing. How a run is split into calls does not change its result. After DP_BUDGET_SPENT or
 * a failure, the spectrum covers the steps taken so far, and the run can go on. */
DP_API dp_status dp_lyapunov_advance_to(dp_lyapunov *lyapunov, double duration);

/** The estimate so far. */
DP_API dp_status dp_lyapunov_get_spectrum(const dp_lyapunov *lyapunov, dp_spectrum *spectrum);

/** Tells chaos that passes. If the motion was chaotic at first and has since settled, so that its
 * verdict is DP_REGULAR, `duration` receives how long (s) displacements kept growing; else 0. */
DP_API dp_status dp_lyapunov_get_transient(const dp_lyapunov *lyapunov, double *duration);

/** As dp_get_message, for dp_lyapunov_advance_to. */
DP_API const char *dp_lyapunov_get_message(const dp_lyapunov *lyapunov);

/** As dp_get_failure, for dp_lyapunov_advance_to. */
DP_API dp_status dp_lyapunov_get_failure(const dp_lyapunov *lyapunov, dp_failure *failure);

/** The time (s) in which `start_error` grows to `allowed_error` (both rad) at the largest exponent.
 * A start error of 0 means rounding alone. A regular motion has no such horizon, and gives
 * infinity; an undecided one gives DP_ERROR_NO_SOLUTION. */
DP_API dp_status dp_predictability_horizon(const dp_spectrum *spectrum, double start_error,
                                           double allowed_error, double *horizon);

/** The horizon from the growth that really occurs: how long (s) it takes until a start that differs
 * from the current state by `start_error` in either angle is `allowed_error` away in one (both rad,
 * and positive). Infinity if that is longer than `duration` (s). It works with every force. */
DP_API dp_status dp_measure_horizon(const dp_system *system, double start_error,
                                    double allowed_error, double duration, double *horizon);

/** `count` random states with total energy `energy` (J), spread evenly in the natural (Liouville)
 * measure of that surface. The same `seed` gives the same states everywhere. DP_ERROR_NO_SOLUTION
 * if no state has that energy. DP_ERROR_UNSUPPORTED unless the model conserves its energy.
 * Lengths: states[count]. */
DP_API dp_status dp_surface_starts(const dp_system *system, double energy, uint64_t seed,
                                   size_t count, dp_state *states);

/** The state with total energy `energy` (J) at the point (theta2 in rad, p2 in kg m^2/s) of the
 * section theta1 = 0, omega1 > 0. DP_ERROR_NO_SOLUTION if that point needs more energy.
 * DP_ERROR_UNSUPPORTED with a force callback, or a formula that is not just a `potential`. */
DP_API dp_status dp_section_start(const dp_system *system, double energy, double theta2, double p2,
                                  dp_state *state);

/** The smallest box around the points that dp_section_start accepts. */
typedef struct dp_section_box {
    double theta2_min; /**< rad. */
    double theta2_max; /**< rad; without a spring, at most a turn above theta2_min. */
    double p2_max;     /**< p2 runs from -p2_max to p2_max, kg m^2/s. */
} dp_section_box;

/** The extent of the section at `energy` (J). DP_ERROR_NO_SOLUTION if it is empty. */
DP_API dp_status dp_section_bounds(const dp_system *system, double energy, dp_section_box *box);

/** `count` starts that fill that section: each lies in the largest gap that the crossings of those
 * before it leave within a positive `duration` (s). So it finds small islands too.
 * DP_ERROR_UNSUPPORTED unless the model conserves its energy.
 * Lengths: starts[count]. */
DP_API dp_status dp_section_starts(const dp_system *system, double energy, double duration,
                                   size_t count, dp_state *starts);

DP_END_DECLS

#endif
