/* Adding and removing events. */
#include "base/exact.h"

#include "math/elementary.h"
#include "math/state_lanes.h"
#include "system/system.h"

#include <math.h>

dp_status dpi_check_crossing(int32_t link, double angle, int32_t direction, dp_failure *failure) {
    if (link != 1 && link != 2) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "link", "link = %d: must be 1 or 2",
                           (int)link);
    }
    if (!(fabs(angle) <= DPI_MAX_ANGLE)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "angle",
                           "angle = %.15g: must be finite and at most %g in size", angle,
                           DPI_MAX_ANGLE);
    }
    if (direction < DP_FALLING || direction > DP_RISING) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "direction",
                           "direction = %d: must be DP_FALLING, DP_EITHER or DP_RISING",
                           (int)direction);
    }
    return DP_OK;
}

/* Adds `count` events under one id, for the links from `event.link` on. */
static dp_status add_events(dp_system *system, dpi_event event, int count, int32_t *id) {
    dpi_events *events = &system->run.events;
    DPI_TRY(dpi_check_crossing(1, 0, event.direction, &system->run.failure));
    if (event.action != DP_CONTINUE && event.action != DP_STOP) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "action",
                          "action = %d: must be DP_CONTINUE or DP_STOP", (int)event.action);
    }
    if (events->count + count > DP_MAX_EVENTS) {
        return DPI_REFUSE(system, DP_ERROR_CAPACITY, NULL, "a system holds at most %d events",
                          DP_MAX_EVENTS);
    }
    event.id = dpi_new_id(system);
    for (int n = 0; n < count; n++, event.link++) {
        events->item[events->count++] = event;
    }
    if (system->run.step.resting) {
        dpi_restart(&system->run.step); /* A rest is one endless step, too long to search. */
    }
    if (id != NULL) {
        *id = event.id;
    }
    return DP_OK;
}

dp_status dp_add_angle_event(dp_system *system, int32_t link, double angle, int32_t direction,
                             int32_t action, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_crossing(link, angle, direction, &system->run.failure));
    double turns = 0;
    const dpi_event event = {.link = link - 1,
                             .level = lane_flush(lane_wrap(angle, &turns)),
                             .direction = direction,
                             .action = action};
    return add_events(system, event, 1, id);
}

dp_status dp_add_flip_event(dp_system *system, int32_t direction, int32_t action, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    const dpi_event event = {.level = DPI_PI, .direction = direction, .action = action};
    return add_events(system, event, 2, id);
}

dp_status dp_add_function_event(dp_system *system, dp_event_fn function, void *user,
                                int32_t direction, int32_t action, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(&system->run.failure, function);
    const dpi_event event = {.link = DPI_FUNCTION,
                             .function = function,
                             .user = user,
                             .direction = direction,
                             .action = action};
    return add_events(system, event, 1, id);
}

dp_status dp_add_contact_event(dp_system *system, int32_t kinds, int32_t action, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    if (kinds < 1 || kinds > DP_IMPACT + DP_STICK + DP_RELEASE) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "kinds",
                          "kinds = %d: must combine DP_IMPACT, DP_STICK and DP_RELEASE",
                          (int)kinds);
    }
    dpi_event event = {.link = DPI_CONTACT, .action = action};
    event.contacts = (int16_t)dpi_contacts_of(kinds);
    const dpi_run *run = &system->run;
    if (kinds % 2 == 1 && run->step.open && run->step.stepper.switching.switched &&
        run->step.x_now < run->step.x_end) {
        event.pending = (int16_t)dpi_impacts_of(&run->events);
    }
    return add_events(system, event, 1, id);
}

dp_status dp_get_contact(const dp_system *system, dp_contact *contact) {
    DPI_NEED_POINTERS(system != NULL && contact != NULL);
    DPI_REQUIRE(system, system->run.events.contact.kind != 0, DP_ERROR_NO_SOLUTION, NULL,
                "the latest hit is not that of a contact event");
    *contact = system->run.events.contact;
    return DP_OK;
}

dp_status dp_remove_event(dp_system *system, int32_t id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_events *events = &system->run.events;
    int32_t kept = 0;
    for (int32_t n = 0; n < events->count; n++) {
        if (events->item[n].id != id) {
            events->item[kept++] = events->item[n];
        }
    }
    if (kept == events->count) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "id", "id = %d: there is no such event",
                          (int)id);
    }
    events->count = kept;
    return DP_OK;
}

dp_status dp_set_listener(dp_system *system, dp_listener_fn listener, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    system->run.events.listener = listener;
    system->run.events.listener_user = user;
    return DP_OK;
}

dp_status dp_get_hit(const dp_system *system, dp_hit *hit) {
    DPI_NEED_POINTERS(system != NULL && hit != NULL);
    DPI_REQUIRE(system, system->run.events.hit.event != 0, DP_ERROR_NO_SOLUTION, NULL,
                "no event has fired yet");
    *hit = system->run.events.hit;
    return DP_OK;
}
