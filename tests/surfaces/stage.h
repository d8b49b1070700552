/* A pendulum in a world of planes, which stay where they are while its pivot moves. */
#ifndef SURFACES_STAGE_H
#define SURFACES_STAGE_H

#include "support.h"

#define FRAME (1.0 / 60)

typedef struct {
    dp_system *system;
    size_t count;
    dp_surface surfaces[4]; /* From the pivot as it now stands. */
    dp_touch touches[8];
    double pivot_impulse[2];
} stage;

/* Starts from `start` above a floor at `height`. */
stage new_stage(const char *settings, const char *formula, dp_state start, double height,
                double restitution, double friction);

void play_frame(stage *scene, double dx, double dy, double turn, double duration);
void play_still(stage *scene, int frames);

dp_points points_now(const dp_system *system);

/* How far the deepest place is inside its surface, from the positions alone. Negative if outside.
 */
double deepest(const stage *scene);

#endif
