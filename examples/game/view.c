#include "view.h"

enum { TRAIL_TICKS = 4 * TICKS_PER_SECOND, DISC_CORNERS = 32 };

static const SDL_Color ROD = {200, 205, 215, 255};
static const SDL_Color PIVOT = {120, 220, 140, 255};
static const SDL_Color ELBOW = {90, 170, 255, 255};
static const SDL_Color TIP = {255, 160, 60, 255};

place place_of_pixel(int x, int y) {
    return (place){(x - VIEW_WIDTH / 2.0) / PIXELS_PER_METRE,
                   (VIEW_HEIGHT / 2.0 - y) / PIXELS_PER_METRE};
}

/* The vertex at an offset, in pixels, from a place. */
static SDL_Vertex vertex_at(place point, double right, double up, SDL_Color colour) {
    return (SDL_Vertex){.position = {(float)(VIEW_WIDTH / 2.0 + point.x * PIXELS_PER_METRE + right),
                                     (float)(VIEW_HEIGHT / 2.0 - point.y * PIXELS_PER_METRE - up)},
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
        const double angle = 2 * 3.141592653589793 * corner / DISC_CORNERS;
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
        draw_line(renderer, from.elbow, to.elbow, 2,
                  (SDL_Color){ELBOW.r, ELBOW.g, ELBOW.b, alpha / 2});
        draw_line(renderer, from.tip, to.tip, 3, (SDL_Color){TIP.r, TIP.g, TIP.b, alpha});
        from = to;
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
    draw_trails(renderer, game);

    const moment *now = world_at(game, game->tick);
    const joints at = joints_of(now);
    dp_reactions forces = {0};
    dp_get_reactions(now->pendulum, &forces);
    draw_line(renderer, at.pivot, at.elbow, 6, strained(forces.pivot_x, forces.pivot_y));
    draw_line(renderer, at.elbow, at.tip, 6, strained(forces.elbow_x, forces.elbow_y));
    draw_disc(renderer, at.pivot, 10, PIVOT);
    draw_disc(renderer, at.elbow, 14, ELBOW);
    draw_disc(renderer, at.tip, 14, TIP);

    /* The bar along the bottom is the past that is left to rewind. */
    const SDL_Rect bar = {
        0, VIEW_HEIGHT - 4,
        (int)(VIEW_WIDTH * (game->tick - game->oldest_tick) / (HISTORY_TICKS - 1)), 4};
    SDL_SetRenderDrawColor(renderer, 90, 96, 120, 255);
    SDL_RenderFillRect(renderer, &bar);
    SDL_RenderPresent(renderer);
}
