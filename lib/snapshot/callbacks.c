/* A snapshot holds no code, so a restored system takes over that of the system it replaces. */
#include "base/exact.h"

#include "snapshot/snapshot.h"

static dp_status check_same_count(const char *what, int32_t saved, int32_t attached,
                                  dp_failure *failure) {
    if (saved == attached) {
        return DP_OK;
    }
    return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                    "%s: the saved system had %d and this one has %d. A snapshot holds no code, so "
                    "attach the same ones before restoring it",
                    what, (int)saved, (int)attached);
}

static void reserve_id(dp_system *restored, int32_t id) {
    restored->last_id = id > restored->last_id ? id : restored->last_id;
}

static dp_status reattach_forces(dp_system *system, dp_system *restored) {
    const dpi_model *own = &system->run.model;
    dpi_model *saved = &restored->run.model;
    DPI_TRY(check_same_count("force callbacks", saved->callback_count, own->callback_count,
                             &system->run.failure));
    for (int32_t n = 0; n < own->callback_count; n++) {
        saved->callback[n] = own->callback[n];
        saved->callback_id[n] = own->callback_id[n];
        reserve_id(restored, own->callback_id[n]);
    }
    return DP_OK;
}

static int32_t list_function_events(dpi_events *events, dpi_event *list[DP_MAX_EVENTS]) {
    int32_t count = 0;
    for (int32_t n = 0; n < events->count; n++) {
        if (events->item[n].link == DPI_FUNCTION) {
            list[count++] = &events->item[n];
        }
    }
    return count;
}

static dp_status reattach_event_functions(dp_system *system, dp_system *restored) {
    dpi_event *own[DP_MAX_EVENTS];
    dpi_event *saved[DP_MAX_EVENTS];
    const int32_t count = list_function_events(&system->run.events, own);
    DPI_TRY(check_same_count("event functions", list_function_events(&restored->run.events, saved),
                             count, &system->run.failure));
    const int32_t fired = restored->run.events.hit.event;
    for (int32_t n = 0; n < count; n++) {
        if (saved[n]->id == fired) {
            restored->run.events.hit.event = own[n]->id;
        }
        reserve_id(restored, own[n]->id);
        saved[n]->id = own[n]->id;
        saved[n]->function = own[n]->function;
        saved[n]->user = own[n]->user;
    }
    restored->run.events.listener = system->run.events.listener;
    restored->run.events.listener_user = system->run.events.listener_user;
    return DP_OK;
}

static bool belongs_to_callback(const dp_system *restored, int32_t id) {
    const dpi_model *model = &restored->run.model;
    bool found = false;
    for (int32_t n = 0; n < model->callback_count; n++) {
        found = found || model->callback_id[n] == id;
    }
    for (int32_t n = 0; n < restored->run.events.count; n++) {
        const dpi_event *event = &restored->run.events.item[n];
        found = found || (event->link == DPI_FUNCTION && event->id == id);
    }
    return found;
}

/* The caller holds the ids of its callbacks, so where two collide, the angle event gives way. */
static void renumber_angle_events(dp_system *restored) {
    dpi_events *events = &restored->run.events;
    for (int32_t n = 0; n < events->count; n++) {
        const int32_t taken = events->item[n].id;
        if (events->item[n].link == DPI_FUNCTION || !belongs_to_callback(restored, taken)) {
            continue;
        }
        const int32_t id = dpi_new_id(restored);
        for (int32_t other = n; other < events->count; other++) {
            dpi_event *event = &events->item[other];
            event->id = event->link != DPI_FUNCTION && event->id == taken ? id : event->id;
        }
        if (events->hit.link != 0 && events->hit.event == taken) {
            events->hit.event = id;
        }
    }
}

static dp_status reattach_integrator(dp_system *system, dp_system *restored) {
    const bool custom = system->run.settings.method == DPI_CUSTOM;
    DPI_TRY(check_same_count("custom integrators", restored->run.settings.method == DPI_CUSTOM,
                             custom, &system->run.failure));
    if (!custom) {
        return DP_OK;
    }
    const dp_integrator *own = &system->run.settings.custom;
    const dp_integrator *saved = &restored->run.settings.custom;
    if (own->control != saved->control || own->variables != saved->variables ||
        own->error_order != saved->error_order ||
        (restored->run.model.width > 4 && own->takes_rows != saved->takes_rows) ||
        own->min_tolerance != saved->min_tolerance) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED, NULL,
                          "the custom integrator differs from the saved one, which had control = "
                          "%d, variables = %d, error_order = %d and min_tolerance = %.15g",
                          (int)saved->control, (int)saved->variables, (int)saved->error_order,
                          saved->min_tolerance);
    }
    restored->run.integrator = restored->run.settings.custom = *own;
    restored->run.settings.custom_user = system->run.settings.custom_user;
    return DP_OK;
}

dp_status dpi_reattach_callbacks(dp_system *system, dp_system *restored) {
    DPI_TRY(reattach_forces(system, restored));
    DPI_TRY(reattach_event_functions(system, restored));
    renumber_angle_events(restored);
    return reattach_integrator(system, restored);
}
