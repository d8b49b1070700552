/* Newton's and Euler's laws for the links, worked out from positions and velocities alone. */
#ifndef GAME_BALANCE_H
#define GAME_BALANCE_H

#include <dpend/dpend.h>

typedef struct {
    double x;
    double y;
} vector;

/* The momentum of one link: linear, and angular about its own centre of mass. */
typedef struct {
    vector linear;
    double spin;
} link_momentum;

double cross(vector a, vector b);
vector minus(vector a, vector b);

/* Links count from 0 here. `at` is the distance from the link's joint. */
vector point_on_link(const dp_system *system, int link, double at);
link_momentum momentum_of_link(const dp_system *system, int link);

#endif
