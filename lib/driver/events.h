/* Searches the steps for events. */
#ifndef DPI_DRIVER_EVENTS_H
#define DPI_DRIVER_EVENTS_H

#include "driver/crossing.h"
#include "driver/step.h"

#include <dpend/events.h>

/* In place of a link, for an event on a user's function, and for one on the joints' contact. */
enum { DPI_FUNCTION = -1, DPI_CONTACT = -2 };

/* Contacts as bits: for each kind two of the links' joints, and after those one for each kind of
 * the cart's. An impact ends a step; the others begin one. */
enum {
    DPI_IMPACTS = 3 + 64,
    DPI_STICKS = 12 + 128,
    DPI_RELEASES = 48 + 256,
    DPI_LINK_CONTACTS = 63
};

/* The contacts of these kinds, as DP_IMPACT and the others name them. */
static inline int32_t dpi_contacts_of(int32_t kinds) {
    return kinds % 2 * DPI_IMPACTS + kinds / 2 % 2 * DPI_STICKS + kinds / 4 * DPI_RELEASES;
}

/* An event on one angle or function. */
typedef struct {
    int32_t id;
    int32_t link; /* 0, 1, DPI_FUNCTION or DPI_CONTACT. */
    int32_t direction;
    int32_t action;
    int16_t contacts; /* Those that a contact event wants... */
    int16_t pending;  /* ...and those in the open step that it has yet to fire for. */
    bool anchored;    /* `side` belongs to the current motion. */
    union {
        double level; /* Wrapped. */
        struct {
            dp_event_fn function;
            void *user;
        };
    };
    double x;    /* The open step holds no crossing before this. */
    double side; /* At x: an angle's winding, or a function's value. */
    /* The next crossing, once found. For a function, `winding` is its value just past the root. */
    dpi_crossing next;
    double fired_at; /* The time of a function's latest root or start... */
    double residual; /* ...and the size of value that counts as still being on it. */
} dpi_event;

typedef struct {
    dp_listener_fn listener;
    void *listener_user;
    dp_hit hit;         /* Its `event` is 0 until one fires. */
    dp_contact contact; /* Its `kind` is 0 unless `hit` is a contact. */
    int32_t held;       /* The joints that the latest step held, or -1 before the first. */
    double impulse[3];  /* At the end of the open step. */
    int32_t count;
    dpi_event item[DP_MAX_EVENTS];
} dpi_events;

bool dpi_has_function_event(const dpi_events *events);

/* Whether a stopping event could still fire, from these angles and rates. */
bool dpi_may_stop(const dpi_run *run, const dpi_state *state);

/* Starts the search from the current state: for new events, or after a restart for all. */
dp_status dpi_anchor_events(dpi_run *run, bool restarted);

/* The event whose crossing comes first, no later than `x` in the open step; else NULL. No function
 * is called for a time past `t`. */
dp_status dpi_first_crossing(dpi_run *run, double x, double t, dpi_event **first);

/* Passes that crossing, once the run stands at it. May return DP_STOPPED_AT_EVENT. */
dp_status dpi_pass_crossing(dpi_run *run, dpi_event *event);

/* Notes the contacts of a step that has just been opened, and that holds these joints. */
void dpi_note_contacts(dpi_events *events, int32_t held, const double impulse[3]);

/* The impacts at the end of the open step, as contacts. */
int32_t dpi_impacts_of(const dpi_events *events);

/* The first event that has one of `contacts` to fire for, or NULL. */
dpi_event *dpi_pending_contact(dpi_events *events, int32_t contacts);

/* Fires for it, once the run stands there. May return DP_STOPPED_AT_EVENT. */
dp_status dpi_pass_contact(dpi_run *run, dpi_event *event, int32_t contacts);

/* event_function.c: the parts of the above that are for a function. A search moves on by one
 * sample, or finds the root before it. */
dp_status dpi_anchor_function(dpi_run *run, dpi_event *event);
dp_status dpi_search_function(dpi_run *run, dpi_event *event, double x_limit, double time_limit);

#endif
