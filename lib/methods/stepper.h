/* What a method works on. The built-in methods see all of it; a user's sees only the attempt. */
#ifndef DPI_METHODS_STEPPER_H
#define DPI_METHODS_STEPPER_H

#include "base/cpu.h"
#include "base/exact.h"
#include "methods/table.h"
#include "model/loads.h"
#include "taylor/plan.h"
#include "taylor/rows.h"

#include <dpend/integrator.h>

enum { DPI_WORKSPACE_ROWS = DP_WORKSPACE_SIZE / 4 };

/* The rows of an attempt with extra states. The driver reads the links' part from the attempt's own
 * arrays, and only the rest from here. */
typedef struct {
    double y[DP_MAX_WIDTH];
    double change[DP_MAX_WIDTH];
    double error[DP_MAX_WIDTH];
    double dense[DP_MAX_DEGREE * DP_MAX_WIDTH];
    double workspace[DPI_WORKSPACE_ROWS * DP_MAX_WIDTH];
} dpi_wide_attempt;

typedef struct {
    dp_attempt attempt;     /* First, so that a method can get from it to the rest. */
    dpi_state start;        /* attempt.y, with its carries and turns. */
    dpi_wide_attempt *wide; /* Each run with extra states has its own. */
    dpi_variables variables;
    dpi_instruction_set instruction_set;
    const dpi_repertoire *repertoire;
    dpi_taylor_plan taylor;
    dpi_switching switching;
    double time_rest;   /* What attempt.t leaves out of the clock. */
    double time_limit;  /* No callback is called for a time beyond this. */
    double load_rate;   /* A stand-in for the unknown frequency of callbacks and formulas. */
    double safe_length; /* Up to this length, a formula's own states have no error but rounding. */
    uint64_t evaluations;
    /* The driver lends these for one step, so a copy of a stepper never reads its original's. */
    const dpi_model *model;
    /* NULL to take the switches as each state finds them. A Taylor step puts its sides there. */
    dpi_branch *branch;
    dp_failure *failure;
    dp_status status; /* Set, with the message, when the library knows why a method failed. */
} dpi_stepper;

DPI_INLINE dpi_stepper *dpi_stepper_of(dp_attempt *attempt) {
    return (dpi_stepper *)attempt;
}

/* Points the attempt's rows at their storage. A copy of a stepper has to do so again. */
DPI_INLINE void dpi_lend_rows(dpi_stepper *stepper, int width) {
    dp_attempt *attempt = &stepper->attempt;
    dpi_wide_attempt *wide = width > 4 ? stepper->wide : NULL;
    attempt->width = (size_t)width;
    attempt->row = wide != NULL ? wide->y : attempt->y;
    attempt->row_change = wide != NULL ? wide->change : attempt->change;
    attempt->row_error = wide != NULL ? wide->error : attempt->error;
    attempt->row_dense = wide != NULL ? wide->dense : (double *)attempt->dense;
    attempt->row_workspace = wide != NULL ? wide->workspace : attempt->workspace;
}

DPI_INLINE double dpi_speed(const dpi_stepper *stepper, const double y[4]) {
    return dpi_rate_size(stepper->model, stepper->variables, y);
}

/* The size of a row of errors in the attempt's change, where 1 is what the tolerance allows. That
 * is at least `noise` in the rates. */
double dpi_error_size(const dpi_stepper *stepper, const double *error, double noise);

/* Widens the checks on a fixed step that follows a change of input. Simulators for reinforcement
 * learning take single, very coarse steps on purpose, and clip the result themselves. */
DPI_INLINE double dpi_leniency(const dp_attempt *attempt) {
    return attempt->restarted ? 4 : 1;
}

/* Fails the attempt because its fixed step cannot resolve the motion. */
dp_status dpi_refuse_step(dpi_stepper *stepper, const char *evidence);

/* The dense output of a method that has none of its own. */
int32_t dpi_interpolate_hermite(dp_attempt *attempt, void *user);

/* The Taylor step, and its kernel for each instruction set. */
void dpi_taylor_step(dpi_stepper *stepper);
void dpi_taylor_step_scalar(dpi_stepper *stepper);
void dpi_taylor_step_vector128(dpi_stepper *stepper);
void dpi_taylor_step_avx2(dpi_stepper *stepper);
/* Those two with vectors take no formula. This does, with the best set of the build. */
void dpi_formula_step(dpi_stepper *stepper);

#endif
