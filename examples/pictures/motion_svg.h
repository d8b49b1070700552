/* The picture of dp-simulate: the motion, the angles, a phase portrait and the energy. */
#ifndef EXAMPLES_MOTION_SVG_H
#define EXAMPLES_MOTION_SVG_H

#include "../common/setup.h"

/* Replays the run, or the true motion, up to time `end`, and draws it in the file that `path`
 * names. */
void write_motion_svg(const flag *path, const setup *flags, double end, bool is_exact);

#endif
