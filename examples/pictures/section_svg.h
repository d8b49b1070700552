/* The picture of dp-poincare: crossings in the plane of theta2 and p2. */
#ifndef EXAMPLES_SECTION_SVG_H
#define EXAMPLES_SECTION_SVG_H

#include "../common/flags.h"

typedef struct dot {
    double theta2, p2;
    size_t orbit;
} dot;

typedef struct section_labels {
    double period; /* The time between dots, s; 0 for crossings of theta1 = 0. */
    bool wrapped;  /* Whether theta2 is modulo a turn. */
    char caption[160];
} section_labels;

/* Draws the dots, which come orbit by orbit, in the file that `path` names. */
void write_section_svg(const flag *path, const section_labels *labels, size_t count,
                       const dot *dots);

#endif
