/* The rules that end a run or put it to rest. One pendulum and a vector of them both obey these. */
#ifndef DPI_DRIVER_RULES_H
#define DPI_DRIVER_RULES_H

#include "driver/settings.h"
#include "model/loads.h"

/* Range: a state that a step gave must be one that the user could set. */
dp_status dpi_check_range(const dpi_model *model, dpi_variables variables, const dpi_state *state,
                          double t, char *message);

/* Start: the state must lie within the stops, and the motion must have a past to go back to. */
dp_status dpi_check_start(const dpi_model *model, int direction, const dpi_state *state,
                          char *message);

/* Chatter: fails once `stalls` steps in a row have got next to nowhere. */
dp_status dpi_check_stalls(double stalls, double t, char *message);

/* Rest: if the motion is over, makes `state` exactly still and gives true. */
bool dpi_comes_to_rest(const dpi_model *model, const dpi_settings *settings, int direction,
                       dpi_variables variables, dpi_state *state);

/* Stall: a watchdog looks at the steps, a window at a time, for a run that would never return. */
enum { DPI_WATCHDOG_WINDOW = 16384 };

typedef struct {
    double origin;        /* The time at which the motion started. */
    double window_start;  /* The time at which this window of steps began. */
    double crawled;       /* Steps in the slow windows just before it. */
    double waited;        /* Steps spent waiting for an end that may never come. */
    int32_t window_steps; /* The caller counts these. */
} dpi_watchdog;

/* Where a run stands at the end of a window. */
typedef struct {
    double t;
    double target; /* Infinite for a single step. */
    double speed;  /* The larger angular rate. */
    bool may_stop; /* An event may end the run sooner. */
    bool fixed_step;
    bool has_tangent;
} dpi_progress;

dp_status dpi_check_progress(dpi_watchdog *watchdog, const dpi_model *model,
                             const dpi_settings *settings, const dpi_progress *progress,
                             char *message);

dp_status dpi_check_time(const char *name, double t, char *message);

dp_status dpi_check_frame(double duration, char *message);

/* Checks that `times` lead away from `start`, and gives their direction. */
dp_status dpi_check_times(double start, size_t count, const double *times, int *direction,
                          char *message);

#endif
