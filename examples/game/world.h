/* The game's physics: a pendulum on a movable pivot, a hand that drags it, and a past to rewind. */
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include <dpend/dpend.h>

#include <stdbool.h>

enum { TICKS_PER_SECOND = 60, HISTORY_TICKS = 20 * TICKS_PER_SECOND };

/* In the room: metres from its centre, with y up. */
typedef struct {
    double x;
    double y;
} place;

/* The pivot is the game's own object. The library needs only its acceleration. */
typedef struct {
    place at;
    place velocity;
    place goal;
} trolley;

typedef struct {
    dp_system *pendulum;
    trolley pivot;
} moment;

/* A ring of moments, all allocated at the start. The latest one is the present. */
typedef struct {
    moment history[HISTORY_TICKS];
    long tick;
    long oldest_tick;
    const char *failure; /* The cause, once a call has returned false. */
} world;

/* What the player does during one tick. */
typedef struct {
    bool rewind;
    bool hold_tip; /* At `hand`. */
    bool kick;
    place hand;
    place pivot_goal;
} input;

typedef struct {
    place pivot;
    place elbow;
    place tip;
} joints;

bool world_create(world *game);
void world_destroy(world *game);

/* Moves one tick forward, or back. The same inputs always give the same bits. */
bool world_tick(world *game, const input *player);

const moment *world_at(const world *game, long tick);
joints joints_of(const moment *then);

#endif
