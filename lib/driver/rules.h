/* The rules that end a run or put it to rest. One pendulum and a vector of them both obey these. */
#ifndef DPI_DRIVER_RULES_H
#define DPI_DRIVER_RULES_H

#include "base/monitor.h"
#include "driver/settings.h"
#include "model/diagnosis.h"
#include "model/loads.h"

/* Range: a state that a step gave must be one that the user could set. */
dp_status dpi_check_range(const dpi_model *model, dpi_variables variables, const dpi_state *state,
                          double t, dp_failure *failure);

/* Stall: a watchdog looks at the steps, a window at a time, for a run that would never return. */
enum { DPI_WATCHDOG_WINDOW = 16384 };

typedef struct {
    double origin;        /* The time at which the motion started. */
    double window_start;  /* The time at which this window of steps began. */
    double crawled;       /* Steps in the slow windows just before it. */
    double waited;        /* Steps spent waiting for an end that may never come. */
    int32_t window_steps; /* The caller counts these. */
} dpi_watchdog;

/* Where a run stands before a step. */
typedef struct {
    double t;
    double target; /* Infinite for a single step. */
    int direction;
    dpi_variables variables;
    bool may_stop; /* An event may end the run sooner. */
    bool fixed_step;
    bool has_tangent;
} dpi_progress;

/* The rules before a step: the watchdog's, once its window is full, and that of rest. If the motion
 * is over, this makes `state` exactly still, and sets `rests`. */
dp_status dpi_apply_rules(dpi_watchdog *watchdog, const dpi_model *model,
                          const dpi_settings *settings, const dpi_progress *progress,
                          dpi_state *state, bool *rests, dp_failure *failure);

/* One call on one pendulum, which goes from one time to another. */
typedef struct {
    double budget; /* The steps that are left. */
    double from;
    double to;
    const dpi_monitor *monitor;
    uint32_t steps;
} dpi_call;

/* Takes a step at time `t` out of the budget, and now and then asks the monitor. */
dp_status dpi_spend_step(dpi_call *call, double t, dp_failure *failure);

/* Refuses a damping factor other than 1, because of `why`. */
dp_status dpi_check_undamped(const dpi_settings *settings, const char *why, dp_failure *failure);

/* Refuses a model or settings that the tangent equations cannot take. */
dp_status dpi_check_differentiable(const dpi_model *model, const dpi_settings *settings,
                                   bool takes_callbacks, dp_failure *failure);

dp_status dpi_check_time(const char *name, double t, dp_failure *failure);

dp_status dpi_check_frame(double duration, dp_failure *failure);

/* Checks that `times` lead away from `start`, and gives their direction. */
dp_status dpi_check_times(double start, size_t count, const double *times, int *direction,
                          dp_failure *failure);

#endif
