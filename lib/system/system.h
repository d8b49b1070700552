/* The handle. It holds no pointer into itself or the heap, so assignment copies it. */
#ifndef DPI_SYSTEM_SYSTEM_H
#define DPI_SYSTEM_SYSTEM_H

#include "base/message.h"
#include "methods/stepper.h"
#include "methods/table.h"
#include "model/observables.h"
#include "system/crossing.h"
#include "system/pace.h"

#include <dpend/events.h>
#include <dpend/stepping.h>

enum {
    DPI_OPTION_COUNT = DP_OPTION_CRAWL_LIMIT + 1,
    DPI_FUNCTION = -1 /* In place of a link, for an event on a user's function. */
};

/* How the user wants the steps taken. */
typedef struct {
    dpi_method method;
    int32_t formulation;
    double option[DPI_OPTION_COUNT];
    dp_integrator custom;
    void *custom_user;
} dpi_settings;

/* The steps since the last restart. They run ahead of the time that the user sees: the latest one
 * stays open, as `stepper.attempt` from `stepper.start`, until a later time is asked for. */
typedef struct {
    int32_t direction; /* Of time: 1 or -1, or 0 if the next advance must restart. */
    bool open;
    bool dense_ready;
    bool resting;    /* The open step is a rest, not the method's work. */
    bool off_grid;   /* The latest fixed step was cut short of `grid`. */
    bool continuing; /* The next attempt follows on from the last. */
    dpi_clock start_time;
    dpi_clock end_time;
    dpi_clock grid; /* The restart's time plus a whole number of fixed steps. */
    dpi_state end;  /* In the method's variables, as `stepper.start` is. */
    double unit;    /* The time per unit of x, the dense output's variable. */
    double x_end;   /* The open step's length. */
    double x_now;
    double next_length; /* The controller's proposal, or 0. */
    dpi_pace pace;
} dpi_track;

/* An event on one angle or function. */
typedef struct {
    int32_t id;
    int32_t link; /* 0, 1 or DPI_FUNCTION. */
    int32_t direction;
    int32_t action;
    double level; /* Wrapped. */
    dp_event_fn function;
    void *user;
    bool anchored; /* `side` belongs to the current motion. */
    double x;      /* The open step holds no crossing before this. */
    double side;   /* At x: an angle's place, or a function's value. */
    /* The next crossing, once found. For a function, `place` is its value just past the root. */
    dpi_crossing next;
    double fired_at; /* The time of a function's latest root... */
    double residual; /* ...and the size of value that counts as still being on it. */
} dpi_watch;

typedef struct {
    dpi_watch watch[DP_MAX_EVENTS];
    int32_t count;
    dp_listener_fn listener;
    void *listener_user;
    dp_hit hit; /* Its `event` is 0 until one fires. */
} dpi_events;

typedef struct {
    bool enabled;
    bool moved; /* The motion is under way, so a change to the model is an edit. */
    double start_above_rest;
    double start_lowest_potential;
    double edits;
    double work_before_step[DPI_WORK_KINDS];
    double work[DPI_WORK_KINDS];
} dpi_ledger;

struct dp_system {
    dpi_stepper stepper;
    dpi_settings settings;
    dp_integrator integrator; /* Derived from the settings, as is `tolerance`. */
    double tolerance;
    dpi_state state; /* Angles and rates at `now`. */
    dpi_clock now;
    double frame_remainder; /* What the durations of dp_advance_by add up to beyond `now`. */
    dpi_clock goal;         /* Where the latest call was heading. */
    dpi_track track;
    dpi_events events;
    dpi_ledger ledger;
    uint64_t steps;
    uint64_t rejected;
    int32_t last_id;
    bool busy;
    dp_allocator allocator;
};

#define DPI_REFUSE(system, status, ...) DPI_FAIL((system)->stepper.message, status, __VA_ARGS__)

/* Begins every public call that changes a system. */
DPI_INLINE dp_status dpi_check_changeable(dp_system *system) {
    if (system == NULL) {
        return DP_ERROR_NULL;
    }
    if (system->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY,
                          "a callback may not change the system that runs it");
    }
    return DP_OK;
}

/* Drops the open step, after a change of input. The next advance starts from `state` and `now`. */
DPI_INLINE void dpi_restart(dp_system *system) {
    system->track.direction = 0;
    system->track.open = false;
}

/* lifecycle.c: an id for a force or event. */
int32_t dpi_new_id(dp_system *system);

/* state.c */
dp_status dpi_check_time(const char *name, double t, char *message);

/* settings.c */
dpi_settings dpi_default_settings(void);
dp_status dpi_check_option(int32_t option, double value, char *message);
dpi_method dpi_method_in_use(const dpi_settings *settings, int32_t force_count);
/* Adopts the settings and restarts, unless they conflict with each other or with the callbacks. */
dp_status dpi_apply_settings(dp_system *system, const dpi_settings *settings, int32_t force_count);

/* advance.c: checks that `times` lead away from `start`, and gives their direction. */
dp_status dpi_check_times(double start, size_t count, const double *times, int *direction,
                          char *message);

#endif
