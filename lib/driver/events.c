#include "base/exact.h"

#include "driver/run.h"

#include <math.h>

bool dpi_has_function_event(const dpi_events *events) {
    bool found = false;
    for (int n = 0; n < events->count; n++) {
        found = found || events->item[n].link == DPI_FUNCTION;
    }
    return found;
}

bool dpi_may_stop(const dpi_run *run, const dpi_state *state) {
    bool found = false;
    for (int n = 0; n < run->events.count; n++) {
        const dpi_event *event = &run->events.item[n];
        found = found || (event->action == DP_STOP &&
                          (event->link < 0 || dpi_can_reach(&run->model, run->step.direction, state,
                                                            event->link, event->level)));
    }
    return found;
}

dp_status dpi_anchor_events(dpi_run *run, bool restarted) {
    for (int n = 0; n < run->events.count; n++) {
        dpi_event *event = &run->events.item[n];
        if (event->link == DPI_CONTACT || (event->anchored && !restarted)) {
            continue;
        }
        if (event->link == DPI_FUNCTION) {
            DPI_TRY(dpi_anchor_function(run, event));
        } else if (!event->anchored || dpi_is_on_level(event->side)) {
            /* Between levels, the count is surer than the rounded angle. */
            event->side = dpi_starting_winding(event->level, run->state.y[event->link],
                                               run->state.turns[event->link]);
        }
        event->anchored = true;
        event->x = run->step.open ? run->step.x_now : 0;
        event->next.sense = 0;
    }
    return DP_OK;
}

static dp_status search_angle(dpi_run *run, dpi_event *event) {
    DPI_TRY(dpi_need_dense(run));
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_link_motion motion;
    motion.turns = stepper->start.turns[event->link];
    motion.x_end = run->step.x_end;
    motion.angle.degree = stepper->attempt.degree;
    motion.angle.coefficient[0] = stepper->start.y[event->link];
    for (int n = 1; n <= motion.angle.degree; n++) {
        motion.angle.coefficient[n] = stepper->attempt.dense[n - 1][event->link];
    }
    /* Only a steady spin under a fixed step gets here, and its crossings would never end. */
    if (!(dpi_polynomial_swing(&motion.angle, motion.x_end) +
              fabs(event->side - 2 * motion.turns) <=
          1e5)) {
        return DPI_FAIL_ON(
            &run->failure, DP_ERROR_STEP_TOO_LONG, "dt",
            "dt = %.6g is too long for an angle event: link %d spins by over 1e5 rad in a step",
            fabs(stepper->attempt.h), (int)event->link + 1);
    }
    event->next = dpi_next_crossing(&motion, event->level, event->x, event->side);
    if (event->next.sense == 0) {
        event->x = event->next.x;
        event->side = event->next.winding;
    }
    return DP_OK;
}

dp_status dpi_first_crossing(dpi_run *run, double x, double t, dpi_event **first) {
    *first = NULL;
    for (int n = 0; n < run->events.count; n++) {
        dpi_event *event = &run->events.item[n];
        while (event->link != DPI_CONTACT && event->next.sense == 0 && event->x < x) {
            DPI_TRY(event->link == DPI_FUNCTION ? dpi_search_function(run, event, x, t)
                                                : search_angle(run, event));
        }
        if (event->next.sense != 0 && (*first == NULL ? event->next.x <= x : event->next.x < x)) {
            *first = event;
            x = event->next.x;
        }
    }
    return DP_OK;
}

static dp_status announce_hit(dpi_run *run, const dpi_event *event, int32_t link,
                              int32_t direction) {
    dpi_events *events = &run->events;
    events->hit = (dp_hit){.t = run->now.hi,
                           .state = dpi_shown_state(&run->model, &run->state),
                           .event = event->id,
                           .link = link,
                           .direction = direction};
    const int32_t code =
        events->listener != NULL ? events->listener(&events->hit, events->listener_user) : 0;
    if (code != 0) {
        return DPI_FAIL_AT(&run->failure, DP_ERROR_CALLBACK, run->now.hi,
                           "the listener returned %d at t = %.15g", (int)code, run->now.hi);
    }
    return event->action == DP_STOP ? DP_STOPPED_AT_EVENT : DP_OK;
}

dp_status dpi_pass_crossing(dpi_run *run, dpi_event *event) {
    const int32_t direction = event->next.sense * run->step.direction;
    event->x = event->next.x;
    event->side = event->next.winding;
    event->next.sense = 0;
    event->fired_at = run->now.hi;
    if (event->link != DPI_FUNCTION) {
        /* Exactly on the level, so that a restart from here does not meet it again. */
        run->state.y[event->link] = event->level;
        run->state.turns[event->link] = event->side / 2;
    }
    if (event->direction != DP_EITHER && event->direction != direction) {
        return DP_OK;
    }
    run->events.contact = (dp_contact){0};
    return announce_hit(run, event, event->link + 1, direction);
}

/* From one bit a joint. `kind` is 0 for an impact, 1 for a stick and 2 for a release. */
static unsigned contacts_in(unsigned joints, unsigned kind) {
    return (joints & 3U) << 2 * kind | (joints >> 2U) << (6 + kind);
}

int32_t dpi_impacts_of(const dpi_events *events) {
    const double *impulse = events->impulse;
    return (int32_t)contacts_in((impulse[0] != 0) + 2U * (impulse[1] != 0) + 4U * (impulse[2] != 0),
                                0);
}

void dpi_note_contacts(dpi_events *events, int32_t held, const double impulse[3]) {
    const unsigned now = (unsigned)held;
    const unsigned before = events->held < 0 ? now : (unsigned)events->held;
    events->held = held;
    memcpy(events->impulse, impulse, sizeof events->impulse);
    const unsigned contacts = (unsigned)dpi_impacts_of(events) | contacts_in(now & ~before, 1) |
                              contacts_in(before & ~now, 2);
    for (int n = 0; n < events->count; n++) {
        events->item[n].pending = (int16_t)(contacts & (unsigned)events->item[n].contacts);
    }
}

dpi_event *dpi_pending_contact(dpi_events *events, int32_t contacts) {
    for (int n = 0; n < events->count; n++) {
        if ((unsigned)events->item[n].pending & (unsigned)contacts) {
            return &events->item[n];
        }
    }
    return NULL;
}

dp_status dpi_pass_contact(dpi_run *run, dpi_event *event, int32_t contacts) {
    unsigned bit = 0;
    while (((unsigned)event->pending & (unsigned)contacts & 1U << bit) == 0) {
        bit++;
    }
    event->pending = (int16_t)(event->pending - (int)(1U << bit));
    const unsigned kind = bit < 6 ? bit / 2 : bit - 6;
    const unsigned joint = bit < 6 ? bit % 2 : 2;
    run->events.contact = (dp_contact){kind == 0 ? run->events.impulse[joint] : 0,
                                       (int32_t)(1U << kind), (int32_t)joint + 1};
    return announce_hit(run, event, run->events.contact.joint, DP_EITHER);
}
