#include "world.h"

#include <math.h>

static const double TICK = 1.0 / TICKS_PER_SECOND;

const moment *world_at(const world *game, long tick) {
    return &game->history[tick % HISTORY_TICKS];
}

joints joints_of(const moment *then) {
    const place pivot = then->pivot.at;
    dp_points points;
    dp_get_points(then->pendulum, &points);
    return (joints){pivot,
                    {pivot.x + points.elbow.x, pivot.y + points.elbow.y},
                    {pivot.x + points.tip.x, pivot.y + points.tip.y}};
}

bool world_create(world *game) {
    *game = (world){0};
    for (int n = 0; n < HISTORY_TICKS; n++) {
        const dp_status status = dp_create(NULL, &game->history[n].pendulum, 0, NULL);
        if (status != DP_OK) {
            game->failure = dp_status_text(status);
            return false;
        }
    }
    return true;
}

void world_destroy(world *game) {
    for (int n = 0; n < HISTORY_TICKS; n++) {
        dp_destroy(game->history[n].pendulum);
    }
}

/* Moves one coordinate on a critically damped spring, and gives its acceleration. */
static double follow(double goal, double *at, double *velocity) {
    const double acceleration = 25 * (goal - *at) - 10 * *velocity;
    if (fabs(acceleration) + fabs(*velocity) < 1e-4) {
        *velocity = 0;
        return 0; /* While no input changes, the library keeps its long steps. */
    }
    *at += (*velocity + acceleration * TICK / 2) * TICK;
    *velocity += acceleration * TICK;
    return acceleration;
}

static dp_status move_pivot(moment *now, place goal) {
    trolley *pivot = &now->pivot;
    pivot->goal = goal;
    const int32_t ids[] = {DP_PIVOT_AX, DP_PIVOT_AY};
    const double acceleration[] = {follow(goal.x, &pivot->at.x, &pivot->velocity.x),
                                   follow(goal.y, &pivot->at.y, &pivot->velocity.y)};
    return dp_set_parameters(now->pendulum, 2, ids, acceleration);
}

static double squared_distance(const dp_state *a, const dp_state *b) {
    const double upper = a->theta1 - b->theta1;
    const double lower = a->theta2 - b->theta2;
    return upper * upper + lower * lower;
}

/* Takes the nearer of the two poses. Out of reach, both point at the hand, which suits a drag. */
static dp_status hold_tip(moment *now, const dp_system *before, place hand) {
    dp_state held;
    dp_state poses[2];
    dp_get_state(before, &held);
    const dp_status status =
        dp_solve_tip(before, hand.x - now->pivot.at.x, hand.y - now->pivot.at.y, poses);
    if (status != DP_OK && status != DP_ERROR_NO_SOLUTION) {
        return status;
    }
    const bool second = squared_distance(&poses[1], &held) < squared_distance(&poses[0], &held);
    return dp_set_state(now->pendulum, &poses[second ? 1 : 0]);
}

static dp_status play(moment *now, const dp_system *before, const input *player) {
    dp_status status = dp_copy(now->pendulum, before);
    if (status == DP_OK) {
        status = move_pivot(now, player->pivot_goal);
    }
    if (status == DP_OK && player->kick) {
        status = dp_apply_impulse(now->pendulum, 2, 1, 4, 0);
    }
    if (status == DP_OK) {
        status = dp_advance_by(now->pendulum, TICK);
    }
    return status == DP_OK && player->hold_tip ? hold_tip(now, before, player->hand) : status;
}

bool world_tick(world *game, const input *player) {
    if (player->rewind) {
        game->tick -= game->tick > game->oldest_tick ? 1 : 0;
        return true;
    }
    const moment *before = world_at(game, game->tick);
    moment *now = &game->history[++game->tick % HISTORY_TICKS];
    if (game->tick - game->oldest_tick == HISTORY_TICKS) {
        game->oldest_tick++;
    }
    now->pivot = before->pivot;
    if (play(now, before->pendulum, player) != DP_OK) {
        game->failure = dp_get_message(now->pendulum);
        return false;
    }
    return true;
}
