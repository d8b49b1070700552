#include "world.h"

#include <math.h>

static const double TICK = 1.0 / TICKS_PER_SECOND;
static const double TOP_SPEED = 4;      /* m/s */
static const double ACCELERATION = 20;  /* m/s^2 */
static const double JUMP_SPEED = 5;     /* m/s */
static const double FALL = 15;          /* m/s^2; games fall faster than things do. */
static const double HEAD_RADIUS = 0.12; /* m */

const moment *world_at(const world *game, long tick) {
    return &game->history[tick % HISTORY_TICKS];
}

/* From the feet. It bobs with each step. */
static place reach_of(const runner *hero) {
    return (place){0.65,
                   1.6 - hero->stoop + 0.03 * hero->velocity.x / TOP_SPEED * sin(2 * hero->stride)};
}

static place hand_of(const runner *hero) {
    const place reach = reach_of(hero);
    return (place){hero->feet.x + reach.x, hero->feet.y + reach.y};
}

joints joints_of(const moment *then) {
    const place hand = hand_of(&then->hero);
    dp_points points;
    dp_get_points(then->flail, &points);
    return (joints){hand,
                    {hand.x + points.elbow.x, hand.y + points.elbow.y},
                    {hand.x + points.tip.x, hand.y + points.tip.y}};
}

static int32_t note_impact(const dp_hit *hit, void *user) {
    (void)hit;
    world *game = user;
    moment *now = &game->history[game->tick % HISTORY_TICKS];
    dp_contact contact = {0};
    const dp_status status = dp_get_contact(now->flail, &contact);
    now->impacts++;
    now->impulse += fabs(contact.impulse);
    return status;
}

/* Later moments are copies of the first, with its event and listener. */
static bool build_flail(world *game) {
    const int32_t ids[] = {DP_L1,   DP_L2,      DP_M1,   DP_M2,   DP_DRAG2,
                           DP_DRY1, DP_SPRING2, DP_MIN2, DP_MAX2, DP_RESTITUTION};
    const double values[] = {0.7, 0.6, 1, 2, 0.5, 0.3, 3, -1, 1, 0.5};
    dp_system *flail = game->history[0].flail;
    if (dp_set_state(flail, &(dp_state){1, 1, 0, 0}) ||
        dp_set_parameters(flail, sizeof ids / sizeof ids[0], ids, values) ||
        dp_add_contact_event(flail, DP_IMPACT, DP_CONTINUE, NULL) ||
        dp_set_listener(flail, note_impact, game)) {
        game->failure = dp_get_message(flail);
        return false;
    }
    return true;
}

bool world_create(world *game) {
    *game = (world){0};
    for (int n = 0; n < HISTORY_TICKS; n++) {
        const dp_status status = dp_create(NULL, &game->history[n].flail, 0, NULL);
        if (status != DP_OK) {
            game->failure = dp_status_text(status);
            return false;
        }
    }
    return build_flail(game);
}

void world_destroy(world *game) {
    for (int n = 0; n < HISTORY_TICKS; n++) {
        dp_destroy(game->history[n].flail);
    }
}

/* Gives how far the hand moves. */
static place move_runner(runner *hero, const input *player) {
    const place before = hand_of(hero);
    const double change = player->run * TOP_SPEED - hero->velocity.x;
    hero->velocity.x += copysign(fmin(fabs(change), ACCELERATION * TICK), change);
    if (hero->feet.y > 0) {
        hero->velocity.y -= FALL * TICK;
    } else {
        hero->velocity.y = player->jump ? JUMP_SPEED : 0;
        hero->stride += 2.5 * hero->velocity.x * TICK;
    }
    hero->feet.x += hero->velocity.x * TICK;
    hero->feet.y = fmax(0, hero->feet.y + hero->velocity.y * TICK);
    hero->stoop = fmax(0, fmin(hero->stoop + (player->stoop ? 2 : -2) * TICK, 0.7));
    const place after = hand_of(hero);
    /* This teleport is no part of the move, so the flail feels no jolt. */
    hero->feet.x = remainder(hero->feet.x, ROOM_WIDTH);
    return (place){after.x - before.x, after.y - before.y};
}

static double squared_distance(const dp_state *a, const dp_state *b) {
    const double upper = a->theta1 - b->theta1;
    const double lower = a->theta2 - b->theta2;
    return upper * upper + lower * lower;
}

/* Takes the nearer of the two poses. Out of reach, both point at the mouse, which suits a drag. */
static dp_status hold_tip(moment *now, const dp_system *before, place mouse) {
    const place hand = hand_of(&now->hero);
    dp_state held;
    dp_state poses[2];
    dp_get_state(before, &held);
    const dp_status status = dp_solve_tip(before, mouse.x - hand.x, mouse.y - hand.y, poses);
    if (status != DP_OK && status != DP_ERROR_NO_SOLUTION) {
        return status;
    }
    const bool second = squared_distance(&poses[1], &held) < squared_distance(&poses[0], &held);
    return dp_set_state(now->flail, &poses[second ? 1 : 0]);
}

static dp_status play(moment *now, const dp_system *before, const input *player) {
    const dp_surface floor = {.y = -hand_of(&now->hero).y,
                              .normal_y = 1,
                              .restitution = 0.4,
                              .friction = 0.6,
                              .radius = HEAD_RADIUS};
    const place move = move_runner(&now->hero, player);
    dp_status status = dp_copy(now->flail, before);
    if (status == DP_OK && player->kick) {
        status = dp_apply_impulse(now->flail, 1, 0.7, 9, 0);
    }
    if (status == DP_OK) {
        status = dp_carry_among(now->flail, move.x, move.y, 0, TICK, 1, &floor, NULL, NULL);
    }
    return status == DP_OK && player->hold_tip ? hold_tip(now, before, player->mouse) : status;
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
    *now = (moment){.flail = now->flail, .hero = before->hero, .impacts = before->impacts};
    if (play(now, before->flail, player) != DP_OK) {
        game->failure = dp_get_message(now->flail);
        return false;
    }
    return true;
}
