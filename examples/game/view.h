/* Draws the world with SDL's renderer. */
#ifndef GAME_VIEW_H
#define GAME_VIEW_H

#include "world.h"

#include <SDL.h>

enum { VIEW_WIDTH = 960, VIEW_HEIGHT = 640, PIXELS_PER_METRE = 120 };

place place_of_pixel(int x, int y);

void draw_world(SDL_Renderer *renderer, const world *game);

#endif
