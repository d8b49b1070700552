/* Events: moments found within the steps, with every method and in both directions of time.
 *
 * A call that advances from t0 to t1 searches (t0, t1]. So an event does not fire at the start, nor
 * again on resuming, nor in a new run that starts from a hit. Events do not alter the steps. */
#ifndef DPEND_EVENTS_H
#define DPEND_EVENTS_H

#include "system.h"

DP_BEGIN_DECLS

/** Which crossings count. The sense is that of increasing time, also in a backward run. */
enum {
    DP_FALLING = -1, /**< The angle or function decreases. */
    DP_EITHER = 0,   /**< Both senses. */
    DP_RISING = 1    /**< The angle or function increases. */
};

/** What an event does, besides calling the listener. */
enum {
    DP_CONTINUE = 0, /**< The run goes on. */
    DP_STOP = 1      /**< The call returns DP_STOPPED_AT_EVENT, with the system at the event. */
};

/** The most events on one system. A flip event counts as two. */
enum { DP_MAX_EVENTS = 16 };

/** One firing of an event. */
typedef struct dp_hit {
    double t;          /**< s. */
    dp_state state;    /**< The state at that time. */
    int32_t event;     /**< The event's id. */
    int32_t link;      /**< 1 or 2 for an angle, flip or joint; 3 for the cart; 0 for a function. */
    int32_t direction; /**< DP_RISING or DP_FALLING; DP_EITHER for a contact event. */
    int32_t reserved;  /**< 0. */
} dp_hit;

/** Stores a value that changes sign at the event. */
typedef int32_t (*dp_event_fn)(double t, const dp_state *state, double *value, void *user);

/** Hears of a hit. The system is at the hit, so its dp_get_* functions describe that moment. */
typedef int32_t (*dp_listener_fn)(const dp_hit *hit, void *user);

/** Watches for the absolute angle of `link` (1 or 2) crossing `angle` (rad) modulo a turn. Every
 * crossing is found, however many fall in one step. `id` (may be NULL) receives a positive number
 * that identifies the event. */
DP_API dp_status dp_add_angle_event(dp_system *system, int32_t link, double angle,
                                    int32_t direction, int32_t action, int32_t *id);

/** As dp_add_angle_event, for either link passing the upright. */
DP_API dp_status dp_add_flip_event(dp_system *system, int32_t direction, int32_t action,
                                   int32_t *id);

/** As dp_add_angle_event, for `function` changing sign. Two changes closer together than
 * DP_OPTION_EVENT_RESOLUTION can be missed. Arriving at 0 is a change and leaving 0 is none, except
 * that a Boolean function fires on going from 0 to 1 too. It is never called for a time past the
 * one asked for. */
DP_API dp_status dp_add_function_event(dp_system *system, dp_event_fn function, void *user,
                                       int32_t direction, int32_t action, int32_t *id);

/** What happens in a joint with dry friction or stops, as flags that may be combined. */
enum {
    DP_IMPACT = 1, /**< A stop gives it an impulse. The hit's state is that just after. */
    DP_STICK = 2,  /**< It comes to be held, by friction or on a stop. */
    DP_RELEASE = 4 /**< It starts to move again. */
};

/** As dp_add_angle_event, for any of `kinds` in any joint. Joint 1 is the pivot, and joint 3
 * the cart on its rail. */
DP_API dp_status dp_add_contact_event(dp_system *system, int32_t kinds, int32_t action,
                                      int32_t *id);

/** More about the hit of a contact event. */
typedef struct dp_contact {
    double impulse; /**< Of an impact, toward larger angles (N m s) or cart_x (N s). Else 0. */
    int32_t kind;   /**< DP_IMPACT, DP_STICK or DP_RELEASE. */
    int32_t joint;  /**< 1, 2 or 3. */
} dp_contact;

/** Describes the latest hit. DP_ERROR_NO_SOLUTION unless that was of a contact event. */
DP_API dp_status dp_get_contact(const dp_system *system, dp_contact *contact);

/** Stops watching for an event. */
DP_API dp_status dp_remove_event(dp_system *system, int32_t id);

/** Sets the function that hears of every hit, in order of time. NULL removes it. */
DP_API dp_status dp_set_listener(dp_system *system, dp_listener_fn listener, void *user);

/** The latest hit. DP_ERROR_NO_SOLUTION if nothing has fired yet. */
DP_API dp_status dp_get_hit(const dp_system *system, dp_hit *hit);

DP_END_DECLS

#endif
