/* Finds every crossing of an angle, modulo a turn, on the polynomial of a step.
 *
 * Crossings are counted, not detected by sign, so none is lost or doubled where steps meet. An
 * angle's `winding` is 2 n on the level `angle` + n turns, and 2 n + 1 between that and the next.
 */
#ifndef DPI_DRIVER_CROSSING_H
#define DPI_DRIVER_CROSSING_H

#include "math/roots.h"
#include "math/state.h"

#include <stdbool.h>

/* One link's motion over a step. */
typedef struct {
    dpi_polynomial angle; /* Less `turns`. */
    double turns;
    double x_end;
} dpi_link_motion;

/* How far a search has come. */
typedef struct {
    double x;
    double winding;
    int32_t sense; /* 1 or -1 on a crossing toward larger or smaller angles; 0 at the step's end. */
} dpi_crossing;

bool dpi_is_on_level(double winding);

/* The winding at the start of a motion. Within the rounding of the user's numbers counts as on the
 * level, so that a run which starts from an event does not meet it again. */
double dpi_starting_winding(double level, double angle, double turns);

/* The first crossing after `x`, where the angle is at `winding`. Leaving a level is no crossing. */
dpi_crossing dpi_next_crossing(const dpi_link_motion *motion, double level, double x,
                               double winding);

#endif
