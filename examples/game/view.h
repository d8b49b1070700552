/* Draws the world with SDL's renderer. */
#ifndef GAME_VIEW_H
#define GAME_VIEW_H

#include "world.h"

#include <SDL.h>

enum { VIEW_WIDTH = 960, VIEW_HEIGHT = 640, FLOOR_PIXEL = 580, PIXELS_PER_METRE = 150 };

place place_of_pixel(int x, int y);

void draw_world(SDL_Renderer *renderer, const world *game);

#endif
