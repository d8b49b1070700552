#include "view.h"

enum { TRAIL_TICKS = TICKS_PER_SECOND, FLASH_TICKS = 20, FLASH_RAYS = 10, DISC_CORNERS = 32 };

static const double TURN = 6.283185307179586;

static const SDL_Color ROD = {200, 205, 215, 255};
static const SDL_Color RUNNER = {120, 220, 140, 255};
static const SDL_Color ELBOW = {90, 170, 255, 255};
static const SDL_Color TIP = {255, 160, 60, 255};

place place_of_pixel(int x, int y) {
    return (place){(x - VIEW_WIDTH / 2.0) / PIXELS_PER_METRE,
                   (FLOOR_PIXEL - y) / (double)PIXELS_PER_METRE};
}

/* The vertex at an offset, in pixels, from a place. */
static SDL_Vertex vertex_at(place point, double right, double up, SDL_Color colour) {
    return (SDL_Vertex){.position = {(float)(VIEW_WIDTH / 2.0 + point.x * PIXELS_PER_METRE + right),
                                     (float)(FLOOR_PIXEL - point.y * PIXELS_PER_METRE - up)},
                        .color = colour};
}

static void draw_line(SDL_Renderer *renderer, place from, place to, double width,
                      SDL_Color colour) {
    const double angle = SDL_atan2(to.y - from.y, to.x - from.x);
    const double right = -SDL_sin(angle) * width / 2;
    const double up = SDL_cos(angle) * width / 2;
    const SDL_Vertex corners[] = {
        vertex_at(from, right, up, colour), vertex_at(from, -right, -up, colour),
        vertex_at(to, right, up, colour), vertex_at(to, -right, -up, colour)};
    SDL_RenderGeometry(renderer, NULL, corners, 4, (const int[]){0, 1, 2, 2, 1, 3}, 6);
}

static void draw_disc(SDL_Renderer *renderer, place centre, double radius, SDL_Color colour) {
    SDL_Vertex triangles[3 * DISC_CORNERS];
    for (int n = 0; n < 3 * DISC_CORNERS; n++) {
        const int corner = n / 3 + n % 3;
        const double angle = TURN * corner / DISC_CORNERS;
        const double reach = n % 3 == 0 ? 0 : radius;
        triangles[n] = vertex_at(centre, reach * SDL_cos(angle), reach * SDL_sin(angle), colour);
    }
    SDL_RenderGeometry(renderer, NULL, triangles, 3 * DISC_CORNERS, NULL, 0);
}

/* The trails are read from the history, so they rewind with it. */
static void draw_trails(SDL_Renderer *renderer, const world *game) {
    const long first = SDL_max(game->oldest_tick, game->tick - TRAIL_TICKS);
    joints from = joints_of(world_at(game, first));
    for (long tick = first + 1; tick <= game->tick; tick++) {
        const joints to = joints_of(world_at(game, tick));
        const Uint8 alpha = (Uint8)(200 * (TRAIL_TICKS - (game->tick - tick)) / TRAIL_TICKS);
        if (SDL_fabs(to.hand.x - from.hand.x) < ROOM_WIDTH / 2) {
            draw_line(renderer, from.elbow, to.elbow, 2,
                      (SDL_Color){ELBOW.r, ELBOW.g, ELBOW.b, alpha / 2});
            draw_line(renderer, from.tip, to.tip, 3, (SDL_Color){TIP.r, TIP.g, TIP.b, alpha});
        }
        from = to;
    }
}

/* At an angle from straight down. */
static place away_from(place from, double distance, double angle) {
    return (place){from.x + distance * SDL_sin(angle), from.y - distance * SDL_cos(angle)};
}

static void draw_limb(SDL_Renderer *renderer, place from, place joint, place to) {
    draw_line(renderer, from, joint, 10, RUNNER);
    draw_line(renderer, joint, to, 10, RUNNER);
    draw_disc(renderer, joint, 5, RUNNER);
}

static void draw_runner(SDL_Renderer *renderer, const runner *hero, place hand) {
    const double pace = hero->velocity.x / 5;
    const place hip = {hero->feet.x, hero->feet.y + 0.9};
    const place neck = away_from(hip, -0.55, -0.3 * pace);
    for (int side = -1; side <= 1; side += 2) {
        const double thigh = side * (0.1 + SDL_fabs(pace) * SDL_sin(hero->stride));
        const double bend = pace * (0.6 + 0.6 * side * SDL_cos(hero->stride));
        const place knee = away_from(hip, 0.45, thigh);
        draw_limb(renderer, hip, knee, away_from(knee, 0.45, thigh - bend));
    }
    draw_line(renderer, hip, neck, 16, RUNNER);
    draw_limb(renderer, neck, (place){(neck.x + hand.x) / 2, neck.y - 0.1}, hand);
    draw_disc(renderer, (place){neck.x, neck.y + 0.17}, 21, RUNNER);
}

/* Each impact leaves a fading star on the elbow, the larger the harder it was. */
static void draw_flashes(SDL_Renderer *renderer, const world *game, place elbow) {
    for (long age = 0; age < FLASH_TICKS && game->tick - age >= game->oldest_tick; age++) {
        const double impulse = world_at(game, game->tick - age)->impulse;
        const double fade = (double)age / FLASH_TICKS;
        const double size = (0.16 + 0.3 * impulse / (impulse + 2)) * (1 + fade / 2);
        const SDL_Color light = {255, 255, 140, (Uint8)(255 * (1 - fade * fade))};
        for (int ray = 0; ray < FLASH_RAYS && impulse > 0; ray++) {
            const double angle = TURN * ray / FLASH_RAYS;
            draw_line(renderer, away_from(elbow, size / 2, angle), away_from(elbow, size, angle), 4,
                      light);
        }
    }
}

/* A rod reddens with the force that its joint carries. */
static SDL_Color strained(double force_x, double force_y) {
    const double ease = 1 / (1 + (force_x * force_x + force_y * force_y) / (80 * 80));
    return (SDL_Color){ROD.r, (Uint8)(ROD.g * ease), (Uint8)(ROD.b * ease), ROD.a};
}

void draw_world(SDL_Renderer *renderer, const world *game) {
    SDL_SetRenderDrawColor(renderer, 16, 18, 26, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 36, 40, 56, 255);
    SDL_RenderFillRect(renderer,
                       &(SDL_Rect){0, FLOOR_PIXEL, VIEW_WIDTH, VIEW_HEIGHT - FLOOR_PIXEL});
    draw_trails(renderer, game);

    const moment *now = world_at(game, game->tick);
    const joints at = joints_of(now);
    draw_runner(renderer, &now->hero, at.hand);
    draw_flashes(renderer, game, at.elbow);
    dp_reactions forces = {0};
    dp_get_reactions(now->flail, &forces);
    draw_line(renderer, at.hand, at.elbow, 6, strained(forces.pivot_x, forces.pivot_y));
    draw_line(renderer, at.elbow, at.tip, 6, strained(forces.elbow_x, forces.elbow_y));
    draw_disc(renderer, at.hand, 10, RUNNER);
    draw_disc(renderer, at.elbow, 10, ELBOW);
    draw_disc(renderer, at.tip, 18, TIP);

    /* The bar along the bottom is the past that is left to rewind. */
    const SDL_Rect bar = {
        0, VIEW_HEIGHT - 4,
        (int)(VIEW_WIDTH * (game->tick - game->oldest_tick) / (HISTORY_TICKS - 1)), 4};
    SDL_SetRenderDrawColor(renderer, 90, 96, 120, 255);
    SDL_RenderFillRect(renderer, &bar);
    SDL_RenderPresent(renderer);
}
