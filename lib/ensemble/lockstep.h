/* An ensemble call whose members go from one time to the next together, a vector at a time. That
 * suits short intervals, inputs that change, and variations. */
#ifndef DPI_ENSEMBLE_LOCKSTEP_H
#define DPI_ENSEMBLE_LOCKSTEP_H

#include "ensemble/batch.h"

typedef enum {
    DPI_FOLLOW,    /* Samples the members, with any inputs and derivatives. */
    DPI_INTERVALS, /* Differentiates each interval between the samples on its own. */
    DPI_INDICATORS,
    DPI_CARRY
} dpi_task;

typedef struct {
    dpi_batch batch;
    dpi_task task;
    dp_schedule schedule;
    size_t by_count;
    const int32_t *by;
    double *derivatives;
    dp_indicators *indicators;
    double duration; /* Of a crowd's frame. */
    const double *moves;
    dp_carried *crowd;
    double *points;

    /* dpi_run_lockstep fills in the rest. */
    double strides[DP_MAX_DEGREE + 1]; /* Radii of convergence that each order needs, per step. */
    bool given[DP_I2 + 1]; /* Which of c and i are varied or inputs, and so follow no shape. */
    unsigned rounds;       /* Of steps, since the latest report of progress. */
} dpi_lockstep;

/* Runs a job whose arguments have been checked. */
void dpi_run_lockstep(dpi_lockstep *job);

/* Refuses a model or a method that has no exact derivatives. */
dp_status dpi_check_differentiable(const dpi_run *run, char *message);

/* The model of one member, from its parameters, and any fault in those. */
dp_status dpi_model_of_member(dpi_lockstep *job, const double *values, dpi_model *model);

/* The first failure of a member is the one that counts. */
void dpi_fail_member(dpi_lockstep *job, size_t index, dp_status status);

void dpi_run_lockstep_scalar(dpi_lockstep *job);
void dpi_run_lockstep_vector128(dpi_lockstep *job);
void dpi_run_lockstep_avx2(dpi_lockstep *job);
void dpi_run_lockstep_avx512(dpi_lockstep *job);

#endif
