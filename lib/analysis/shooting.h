/* Multiple shooting: a loop of short segments, whose ends are made to meet. However unstable the
 * orbit, no segment magnifies an error by much. */
#ifndef DPI_ANALYSIS_SHOOTING_H
#define DPI_ANALYSIS_SHOOTING_H

#include "analysis/matrix.h"
#include "system/system.h"

#include <dpend/orbits.h>

/* The unknowns: each segment's start, the period, and the value that a family is followed through.
 */
enum { DPI_SEGMENTS = 12, DPI_PERIOD = 4 * DPI_SEGMENTS, DPI_VALUE, DPI_UNKNOWNS };

typedef struct {
    double x[DPI_UNKNOWNS];
} dpi_loop;

typedef struct {
    dp_system system; /* A quiet copy, at the default tolerance. */
    int32_t by;       /* What the value is of: DP_BY_ENERGY, or a parameter. */
    double energy;    /* What a conserved energy stays at while a parameter changes. */
    double turns[2];
    dp_status
        stopped; /* Not DP_OK once the monitor has cancelled the call, or its budget is spent. */
    dp_failure cause;
    dpi_loop scale; /* A change of each unknown that counts as 1. */
} dpi_shooting;

dp_status dpi_begin_shooting(dpi_shooting *shooting, const dp_system *system, dp_failure *failure);
void dpi_scale_shooting(dpi_shooting *shooting, const dpi_loop *loop, double value_scale);

/* Follows `state` from the loop's time `from` to `to`, both as shares of the period. */
dp_status dpi_shoot(dpi_shooting *shooting, const dpi_loop *loop, double from, double to,
                    double state[4]);

/* Closes the loop, which may only move at right angles to `along`, or if that is NULL, keeps its
 * value. False if it cannot, within so many rounds, or comes to an equilibrium. */
bool dpi_close_loop(dpi_shooting *shooting, const dpi_loop *along, int most_rounds, dpi_loop *loop,
                    dp_orbit *orbit);

/* Refuses a period after which the drive does not repeat. */
dp_status dpi_check_drive(dpi_shooting *shooting, const dpi_loop *loop, dp_failure *failure);

/* multipliers.c: from the segments' matrices, whose product has `trivial` multipliers of 1. */
void dpi_find_multipliers(const dpi_matrix segment[DPI_SEGMENTS], int trivial, dp_orbit *orbit);

/* The monitor hears this share until it is next set, since no one shot says how far the call is. */
void dpi_set_share_done(dpi_shooting *shooting, double done);

#endif
