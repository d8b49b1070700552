/* Moving through time, and the options that govern it.
 *
 * The times that you ask for do not alter the steps: the state between two steps is interpolated,
 * so every frame rate gives the same bits. Changing an input, or the direction of time, restarts
 * the steps from the current state. While a force callback is attached, no step goes past the time
 * asked for. */
#ifndef DPEND_STEPPING_H
#define DPEND_STEPPING_H

#include "system.h"

DP_BEGIN_DECLS

/** Advances to time `t` (s), which may lie in the past. It stops early, with a positive status, at
 * a stopping event or when the budget is spent. */
DP_API dp_status dp_advance_to(dp_system *system, double t);

/** As dp_advance_to, by `duration` (s, of either sign) from now. This is the call for a frame. It
 * moves by the whole duration even where the clock is too large for dp_get_time to show it. */
DP_API dp_status dp_advance_by(dp_system *system, double duration);

/** After an early stop, goes on to the time that was being advanced to. A frame that is finished
 * this way ends on the same bits as one that never stopped. With nothing to finish, it does
 * nothing. */
DP_API dp_status dp_resume(dp_system *system);

/** Advances to the end of the method's next step forward in time, or to a stopping event in it. */
DP_API dp_status dp_step(dp_system *system);

/** Advances through `times` (s) and stores the state at each. They must lead away from the current
 * time in one direction; repeats are allowed. `filled` (may be NULL) receives how many states were
 * stored, also after an early stop or a failure. One budget covers the whole call. To go on after a
 * stop, call it again for the times that are left.
 * Lengths: times[count], states[count]. */
DP_API dp_status dp_sample(dp_system *system, size_t count, const double *times, dp_state *states,
                           size_t *filled);

/** The name of the built-in method at `index`, counting from "auto" at 0, or NULL past the end. A
 * static string. */
DP_API const char *dp_method_name(int32_t index);

/** Chooses a built-in method by name.
 *
 * - "auto", the default: "taylor", or "dop853" while a force callback is attached.
 * - "taylor": adaptive Taylor series, and the fastest. It refuses force callbacks.
 * - "dop853": adaptive Runge-Kutta of order 8. Its tolerance has a floor of 1e-15.
 * - "rk4": the classical Runge-Kutta method, with a fixed step.
 * - "gauss2", "gauss4", "gauss8": symplectic Gauss-Legendre of that order, with a fixed step. */
DP_API dp_status dp_set_method(dp_system *system, const char *name);

/** The name of the method in use, so never "auto"; "custom" for one from dp_set_integrator. A
 * static string. */
DP_API dp_status dp_get_method(const dp_system *system, const char **name);

/** Chooses the variables that "rk4", "dop853" and custom methods integrate: DP_LAGRANGIAN or
 * DP_HAMILTONIAN. Taylor always expands the momentum equations and carries rates between steps;
 * the Gauss methods use momenta. With dry friction or stops, every method carries rates. */
DP_API dp_status dp_set_formulation(dp_system *system, int32_t formulation);

/** The chosen formulation. */
DP_API dp_status dp_get_formulation(const dp_system *system, int32_t *formulation);

/** The numerical options. */
enum {
    /** "tol": the bound on one adaptive step's error, relative to the size of the motion. From
     * 2.2e-16, the default, to 1e-3. */
    DP_OPTION_TOLERANCE = 0,
    /** "dt": the step of fixed-step methods, s. Positive; the default is 0.001. */
    DP_OPTION_DT = 1,
    /** "damping_factor": multiplies the rates after each fixed step (and divides them going
     * backward). Above 0 and at most 1, the default. Choose the method first: adaptive ones refuse
     * it. */
    DP_OPTION_DAMPING_FACTOR = 2,
    /** "budget": the most steps that one call may take before it returns DP_BUDGET_SPENT. A whole
     * number from 1, or infinity, the default. It does not change the trajectory. */
    DP_OPTION_BUDGET = 3,
    /** "event_resolution": the longest time between two evaluations of an event function, s. The
     * default, 0, means eight evaluations a step. */
    DP_OPTION_EVENT_RESOLUTION = 4,
    /** "crawl_limit": how many steps in a row an adaptive method may take at over 10,000 per
     * natural time of the pendulum, before DP_ERROR_TOO_MANY_STEPS. The default is 2e6, about a
     * second of work; infinity lifts the limit. A call that plainly needs more fails sooner. */
    DP_OPTION_CRAWL_LIMIT = 5,
    /** "max_step": the longest step of any method, s. A force callback is certain to be seen only
     * if it acts for longer than a step. With the default, infinity, adaptive methods under a
     * callback step no further than 0.08 s, or 1/128 of the time since the motion started if that
     * is more, nor than a quarter of the pendulum's natural time. */
    DP_OPTION_MAX_STEP = 6
};

/** An option's name, or NULL past the last one. A static string. */
DP_API const char *dp_option_name(int32_t option);

/** Changes a DP_OPTION_*. */
DP_API dp_status dp_set_option(dp_system *system, int32_t option, double value);

/** Reads a DP_OPTION_* back. */
DP_API dp_status dp_get_option(const dp_system *system, int32_t option, double *value);

/** The work counters. They run from the system's creation. */
enum {
    DP_COUNT_STEPS = 0,      /**< Accepted steps. */
    DP_COUNT_REJECTED = 1,   /**< Attempts whose error was too large. */
    DP_COUNT_EVALUATIONS = 2 /**< Evaluations of the derivative. A Taylor series counts as one. */
};

/** Reads a DP_COUNT_*. */
DP_API dp_status dp_get_count(const dp_system *system, int32_t counter, uint64_t *count);

/** Forces the vector instructions: "scalar", "sse2", "avx2", "avx512", "neon", "wasm", or "auto",
 * the default, for the best that the CPU has. All give the same bits, so this is for tests and
 * benchmarks. DP_ERROR_UNSUPPORTED if this build or CPU lacks them. */
DP_API dp_status dp_set_instruction_set(dp_system *system, const char *name);

/** The name of the instruction set in use. A static string. */
DP_API dp_status dp_get_instruction_set(const dp_system *system, const char **name);

DP_END_DECLS

#endif
