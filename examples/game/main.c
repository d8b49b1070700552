/* How does the pendulum go into a game loop? This file turns SDL's events and clock into ticks;
 * world.c holds the calls that move the pendulum. */
#define SDL_MAIN_HANDLED
#include "view.h"

#include <stdio.h>

static const char USAGE[] = "Usage: dp-game\n"
                            "\n"
                            "  left, right       run\n"
                            "  up                jump\n"
                            "  down              lower the flail to the floor\n"
                            "  left button       drag the flail's head\n"
                            "  K                 kick the flail\n"
                            "  R, held           rewind, by up to 20 s\n"
                            "  space             pause\n"
                            "  escape            quit\n";

typedef struct {
    place mouse;
    bool holding;
    bool kick;
    bool paused;
    bool quit;
} controls;

static void handle_event(const SDL_Event *event, controls *player) {
    if (event->type == SDL_MOUSEMOTION) {
        player->mouse = place_of_pixel(event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT) {
        player->mouse = place_of_pixel(event->button.x, event->button.y);
        player->holding = true;
    } else if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT) {
        player->holding = false;
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        const SDL_Keycode key = event->key.keysym.sym;
        player->kick = player->kick || key == SDLK_k;
        player->paused = player->paused != (key == SDLK_SPACE);
        player->quit = player->quit || key == SDLK_ESCAPE;
    } else if (event->type == SDL_QUIT) {
        player->quit = true;
    }
}

static bool run_tick(world *game, controls *player) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const input move = {.rewind = keys[SDL_GetScancodeFromKey(SDLK_r)] != 0,
                        .hold_tip = player->holding,
                        .kick = player->kick,
                        .jump = keys[SDL_SCANCODE_UP] != 0,
                        .stoop = keys[SDL_SCANCODE_DOWN] != 0,
                        .run = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT],
                        .mouse = player->mouse};
    if (player->paused && !move.rewind && !player->holding) {
        return true;
    }
    player->kick = false;
    return world_tick(game, &move);
}

static void show_status(SDL_Window *window, const world *game, bool paused) {
    const moment *now = world_at(game, game->tick);
    double t = 0;
    dp_energy energy;
    dp_get_time(now->flail, &t);
    dp_get_energy(now->flail, &energy);
    char title[200];
    snprintf(title, sizeof title,
             "dpend: t = %.2f s, E = %.3f J, impacts: %ld%s | arrows, drag, K kicks, R rewinds, "
             "space pauses",
             t, energy.total, now->impacts, paused ? ", paused" : "");
    SDL_SetWindowTitle(window, title);
}

/* Input is applied in ticks of a fixed length, so a game replays whatever the display's rate. */
static bool run_game(SDL_Window *window, SDL_Renderer *renderer, world *game) {
    controls player = {0};
    double ticks_due = 0;
    Uint64 last_frame = SDL_GetTicks64();
    while (!player.quit) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            handle_event(&event, &player);
        }
        const Uint64 now = SDL_GetTicks64();
        /* After a stall, such as a sleeping laptop, the game goes on from where it was. */
        ticks_due += (double)SDL_min(now - last_frame, 250) * TICKS_PER_SECOND / 1000;
        last_frame = now;
        if (ticks_due < 1) {
            SDL_Delay(1);
            continue;
        }
        while (ticks_due >= 1) {
            ticks_due -= 1;
            if (!run_tick(game, &player)) {
                return false;
            }
        }
        draw_world(renderer, game);
        show_status(window, game, player.paused);
    }
    return true;
}

static const char *open_and_run(world *game) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return SDL_GetError();
    }
    /* Without a display, SDL may fall back on a window that nobody can see or close. */
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        return "there is no display to open a window on";
    }
    if (SDL_CreateWindowAndRenderer(VIEW_WIDTH, VIEW_HEIGHT, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) != 0) {
        return SDL_GetError();
    }
    SDL_RenderSetLogicalSize(renderer, VIEW_WIDTH, VIEW_HEIGHT);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    const bool finished = world_create(game) && run_game(window, renderer, game);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return finished ? NULL : game->failure;
}

int main(int argc, char **argv) {
    if (argc > 1 && SDL_strcmp(argv[1], "--help") == 0) {
        fputs(USAGE, stdout);
        return 0;
    }
    if (argc > 1) {
        fprintf(stderr, "dp-game: %s: there is no such flag; try --help\n", argv[1]);
        return 2;
    }
    static world game;
    const char *failure = open_and_run(&game);
    if (failure != NULL) {
        fprintf(stderr, "dp-game: %s\n", failure);
    }
    world_destroy(&game);
    SDL_Quit();
    return failure != NULL;
}
