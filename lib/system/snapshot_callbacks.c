/* A snapshot holds no code, so a restored system takes over that of the system it replaces. */
#include "base/exact.h"

#include "system/snapshot.h"

static dp_status check_same_count(const char *what, int32_t saved, int32_t attached,
                                  char *message) {
    if (saved == attached) {
        return DP_OK;
    }
    return DPI_FAIL(message, DP_ERROR_UNSUPPORTED,
                    "%s: the saved system had %d and this one has %d. A snapshot holds no code, so "
                    "attach the same ones before restoring it",
                    what, (int)saved, (int)attached);
}

static void reserve_id(dp_system *restored, int32_t id) {
    restored->last_id = id > restored->last_id ? id : restored->last_id;
}

static dp_status keep_forces(dp_system *system, dp_system *restored) {
    const dpi_forces *own = &system->stepper.dynamics.forces;
    dpi_forces *saved = &restored->stepper.dynamics.forces;
    DPI_TRY(check_same_count("force callbacks", saved->count, own->count, system->stepper.message));
    *saved = *own;
    for (int32_t n = 0; n < own->count; n++) {
        reserve_id(restored, own->item[n].id);
    }
    return DP_OK;
}

static int32_t list_function_watches(dpi_events *events, dpi_watch *list[DP_MAX_EVENTS]) {
    int32_t count = 0;
    for (int32_t n = 0; n < events->count; n++) {
        if (events->watch[n].link == DPI_FUNCTION) {
            list[count++] = &events->watch[n];
        }
    }
    return count;
}

static dp_status keep_event_functions(dp_system *system, dp_system *restored) {
    dpi_watch *own[DP_MAX_EVENTS];
    dpi_watch *saved[DP_MAX_EVENTS];
    const int32_t count = list_function_watches(&system->events, own);
    DPI_TRY(check_same_count("event functions", list_function_watches(&restored->events, saved),
                             count, system->stepper.message));
    const int32_t fired = restored->events.hit.event;
    for (int32_t n = 0; n < count; n++) {
        if (saved[n]->id == fired) {
            restored->events.hit.event = own[n]->id;
        }
        reserve_id(restored, own[n]->id);
        saved[n]->id = own[n]->id;
        saved[n]->function = own[n]->function;
        saved[n]->user = own[n]->user;
    }
    restored->events.listener = system->events.listener;
    restored->events.listener_user = system->events.listener_user;
    return DP_OK;
}

static bool belongs_to_code(const dp_system *restored, int32_t id) {
    const dpi_forces *forces = &restored->stepper.dynamics.forces;
    bool found = false;
    for (int32_t n = 0; n < forces->count; n++) {
        found = found || forces->item[n].id == id;
    }
    for (int32_t n = 0; n < restored->events.count; n++) {
        const dpi_watch *watch = &restored->events.watch[n];
        found = found || (watch->link == DPI_FUNCTION && watch->id == id);
    }
    return found;
}

/* The caller holds the ids of its callbacks, so where two collide, the angle event gives way. */
static void renumber_angle_events(dp_system *restored) {
    dpi_events *events = &restored->events;
    for (int32_t n = 0; n < events->count; n++) {
        const int32_t taken = events->watch[n].id;
        if (events->watch[n].link == DPI_FUNCTION || !belongs_to_code(restored, taken)) {
            continue;
        }
        int32_t id = dpi_new_id(restored);
        while (belongs_to_code(restored, id)) {
            id = dpi_new_id(restored);
        }
        for (int32_t other = n; other < events->count; other++) {
            dpi_watch *watch = &events->watch[other];
            watch->id = watch->link != DPI_FUNCTION && watch->id == taken ? id : watch->id;
        }
        if (events->hit.link != 0 && events->hit.event == taken) {
            events->hit.event = id;
        }
    }
}

static dp_status keep_integrator(dp_system *system, dp_system *restored) {
    const bool custom = system->settings.method == DPI_CUSTOM;
    DPI_TRY(check_same_count("custom integrators", restored->settings.method == DPI_CUSTOM, custom,
                             system->stepper.message));
    if (!custom) {
        return DP_OK;
    }
    const dp_integrator *own = &system->settings.custom;
    const dp_integrator *saved = &restored->settings.custom;
    if (own->control != saved->control || own->variables != saved->variables ||
        own->error_order != saved->error_order || own->min_tolerance != saved->min_tolerance) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "the custom integrator differs from the saved one, which had control = "
                          "%d, variables = %d, error_order = %d and min_tolerance = %.15g",
                          (int)saved->control, (int)saved->variables, (int)saved->error_order,
                          saved->min_tolerance);
    }
    restored->integrator = restored->settings.custom = *own;
    restored->settings.custom_user = system->settings.custom_user;
    return DP_OK;
}

dp_status dpi_keep_code(dp_system *system, dp_system *restored) {
    DPI_TRY(keep_forces(system, restored));
    DPI_TRY(keep_event_functions(system, restored));
    renumber_angle_events(restored);
    return keep_integrator(system, restored);
}
