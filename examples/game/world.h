/* The game's physics: a runner who carries a flail, a mouse that drags it, and a past to rewind. */
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include <dpend/dpend.h>

#include <stdbool.h>

enum { TICKS_PER_SECOND = 60, HISTORY_TICKS = 20 * TICKS_PER_SECOND };

/* The runner leaves the room at one side and comes back at the other. Metres. */
static const double ROOM_WIDTH = 7;

/* Metres from the middle of the floor, with y up. */
typedef struct {
    double x;
    double y;
} place;

/* The runner is the game's own object. The library needs only how far the hand moves. */
typedef struct {
    place feet;
    place velocity;
    double stride; /* The phase of the legs, rad. */
    double stoop;  /* How far the hand is lowered. */
} runner;

typedef struct {
    dp_system *flail;
    runner hero;
    long impacts;   /* Of the elbow on its stops, since the start. */
    double impulse; /* The sum of their sizes within this tick, N m s. */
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
    bool hold_tip; /* At `mouse`. */
    bool kick;
    bool jump;
    bool stoop;
    int run; /* -1 to the left, 1 to the right, or 0. */
    place mouse;
} input;

typedef struct {
    place hand;
    place elbow;
    place tip;
} joints;

/* The world must stay at this address. */
bool world_create(world *game);
void world_destroy(world *game);

/* Moves one tick forward, or back. The same inputs always give the same bits. */
bool world_tick(world *game, const input *player);

const moment *world_at(const world *game, long tick);
joints joints_of(const moment *then);

#endif
