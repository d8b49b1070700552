/* What a method works on. The built-in methods see all of it; a user's sees only the attempt. */
#ifndef DPI_METHODS_STEPPER_H
#define DPI_METHODS_STEPPER_H

#include "base/cpu.h"
#include "base/exact.h"
#include "methods/taylor.h"
#include "model/loads.h"

#include <dpend/integrator.h>

/* How a step met the switches of its model. */
typedef struct {
    int32_t stalls; /* Steps in a row that got next to nowhere. */
    int32_t held;   /* One bit a joint, as is `halted`. */
    int32_t halted; /* The joints whose slip ends with the step. */
    bool switched;  /* A switch ends the step. */
    double reach;   /* The length that a Taylor step would have had without one. */
} dpi_switching;

/* With this many stalls, two stops are taken to be jammed; with the next, a force to chatter. By
 * then the steps have outgrown a switch whose argument was only rounding, as tip_x is from rest. */
enum { DPI_JAMMED_STALLS = 40, DPI_MOST_STALLS = 184 };

typedef struct {
    dp_attempt attempt; /* First, so that a method can get from it to the rest. */
    dpi_state start;    /* attempt.y, with its carries and turns. */
    dpi_variables variables;
    dpi_instruction_set instruction_set;
    dpi_taylor_plan taylor;
    dpi_switching switching;
    double time_limit;    /* No callback is called for a time beyond this. */
    double callback_rate; /* A stand-in for the unknown frequency of the callbacks' forces. */
    uint64_t evaluations;
    /* The driver lends these for one step, so a copy of a stepper never reads its original's. */
    const dpi_model *model;
    const dpi_regime *regime; /* NULL to take the switches as each state finds them. */
    char *message;
    dp_status failure; /* Set, with the message, when the library knows why a method failed. */
} dpi_stepper;

DPI_INLINE dpi_stepper *dpi_stepper_of(dp_attempt *attempt) {
    return (dpi_stepper *)attempt;
}

DPI_INLINE double dpi_speed(const dpi_stepper *stepper, const double y[4]) {
    return dpi_rate_size(stepper->model, stepper->variables, y);
}

/* The size of an error in the attempt's `change`, where 1 is what the tolerance allows. That is at
 * least `noise` in the rates. */
double dpi_error_size(const dpi_stepper *stepper, const double error[4], double noise);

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

#endif
