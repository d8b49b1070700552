/* Notices a run that would never return: one whose steps are absurdly short for the pendulum, or
 * absurdly many for the time asked for. */
#ifndef DPI_SYSTEM_PACE_H
#define DPI_SYSTEM_PACE_H

#include "model/model.h"

enum { DPI_PACE_WINDOW = 16384 };

typedef struct {
    double window_start;  /* The time at which this window of steps began. */
    double crawled;       /* Steps in the slow windows just before it. */
    int32_t window_steps; /* The caller counts these. */
} dpi_pace;

/* For when a window is full, at time `t`. `remaining` is the time still to go, or 0 if an event
 * may stop the run sooner. `speed` is the larger angular rate. */
dp_status dpi_check_pace(dpi_pace *pace, const dpi_model *model, double crawl_limit, double t,
                         double remaining, double speed, char *message);

#endif
