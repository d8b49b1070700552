/* Integrators of your own. They use the same table as the built-in ones: a method attempts one
 * step, and the library does the step control, output, events, ledger and budget. */
#ifndef DPEND_INTEGRATOR_H
#define DPEND_INTEGRATOR_H

#include "system.h"

DP_BEGIN_DECLS

/** The sizes of the arrays in a dp_attempt. */
enum {
    DP_MAX_DEGREE = 24,    /**< The highest degree of dense output. */
    DP_WORKSPACE_SIZE = 64 /**< Doubles of workspace. */
};

/** One attempt at a step. The library owns it, and may append fields in later versions. */
typedef struct dp_attempt {
    double t;         /**< In: the time at the start, s. */
    double h;         /**< In: the length, s; negative going backward. See DP_CONTROL_OWN_LENGTH. */
    double tolerance; /**< In: the tolerance, raised to the method's floor. */
    double y[4];      /**< In: the start. Angles, less whole turns; then rates or momenta. */
    double change[4]; /**< Out: the end minus the start. It is added by compensated summation. */
    double error[4];  /**< Out, with DP_CONTROL_ERROR_ESTIMATE: the error of `change`. */
    /** Out, optional: y(t + x * unit) = y + dense[0] x + ... + dense[degree - 1] x^degree. */
    double dense[DP_MAX_DEGREE][4];
    double unit;       /**< Out, of `attempt` only: the time per unit of x. Left at 0, it is h. */
    int32_t degree;    /**< Out, optional. Left at 0, the step gets cubic Hermite interpolation. */
    int32_t restarted; /**< In: 1 if this step does not continue the one before, else 0. */
    /** The method's memory between attempts, rejected ones too. It is zeroed whenever `restarted`
     * is 1. Copies and snapshots include it. */
    double workspace[DP_WORKSPACE_SIZE];
    /** In: the number of states. A method that `takes_rows` uses the next five in place of `y`,
     * `change`, `error`, `dense` and `workspace`. They last until its function returns. */
    size_t width;
    const double *row;     /**< `width` numbers. */
    double *row_change;    /**< `width` numbers. */
    double *row_error;     /**< `width` numbers. */
    double *row_dense;     /**< DP_MAX_DEGREE rows of `width`. */
    double *row_workspace; /**< 16 rows of `width`. */
} dp_attempt;

/** For use inside a method, on the attempt that it was given: the derivative of `y` at time `t`,
 * in the method's variables. If this fails, return its status.
 * Lengths: y[attempt.width], derivative[attempt.width]. */
DP_API dp_status dp_attempt_derivative(dp_attempt *attempt, double t, const double *y,
                                       double *derivative);

/** A method's work on one attempt. */
typedef int32_t (*dp_attempt_fn)(dp_attempt *attempt, void *user);

/** Who decides the length of a step. */
enum {
    DP_CONTROL_FIXED_STEP = 0,     /**< DP_OPTION_DT does. */
    DP_CONTROL_ERROR_ESTIMATE = 1, /**< The library's controller does, from `error`. */
    /** The method does. `h` arrives as the longest step allowed, which may be infinite, and the
     * method replaces it with the one that it took. */
    DP_CONTROL_OWN_LENGTH = 2
};

/** The variables that a method integrates. DP_LAGRANGIAN and DP_HAMILTONIAN are not among these.
 * With dry friction or stops, every method gets angles and rates. */
enum {
    DP_VARIABLES_SELECTED = 0, /**< Those of dp_set_formulation. */
    DP_VARIABLES_RATES = 1,    /**< Always angles and rates. */
    /** Always angles and momenta, with the magnetic vector potential added, so that a symplectic
       method stays symplectic in a field. It is charge2 bz l1 c2 (cos(theta1 - theta2) - 1) / 2. */
    DP_VARIABLES_CANONICAL = 2
};

/** A method. Start from all zeros, with `size` set. */
typedef struct dp_integrator {
    uint32_t size;       /**< sizeof(dp_integrator). */
    int32_t control;     /**< A DP_CONTROL_*. */
    int32_t variables;   /**< A DP_VARIABLES_*. */
    int32_t error_order; /**< With DP_CONTROL_ERROR_ESTIMATE: `error` shrinks as this power of h. */
    double min_tolerance;  /**< The tightest tolerance that the method can reach, or 0. */
    dp_attempt_fn attempt; /**< Attempts a step. */
    /** Fills in `dense` and `degree` for the accepted step, when they are first needed. May be
     * NULL; `attempt` may also fill them in itself. */
    dp_attempt_fn interpolate;
    /** 1 if it works on rows of any width. Otherwise a system with over four states refuses to
     * step. */
    int32_t takes_rows;
    int32_t reserved; /**< 0. */
} dp_integrator;

/** Makes `integrator`, which is copied, the system's method until the next dp_set_method. */
DP_API dp_status dp_set_integrator(dp_system *system, const dp_integrator *integrator, void *user);

DP_END_DECLS

#endif
