/* Where to start the next orbit of a Poincare section: in the largest gap that the others have
 * left. That finds the small islands which evenly spread starts would miss. */
#ifndef EXAMPLES_SURVEY_H
#define EXAMPLES_SURVEY_H

#include <dpend/dpend.h>

enum { SURVEY_SIDE = 65 };

/* A grid of possible starts over the section. */
typedef struct survey {
    dp_section_box box;
    dp_state starts[SURVEY_SIDE][SURVEY_SIDE];
    /* The squared distance, in cells, to the nearest crossing or edge; negative outside. */
    double gaps[SURVEY_SIDE][SURVEY_SIDE];
} survey;

/* For the caller to free; NULL if the section at this energy is empty. */
survey *create_survey(const dp_system *system, double energy);

/* Notes a crossing. theta2 lies within the box. */
void mark_crossing(survey *grid, double theta2, double p2);

dp_state next_start(survey *grid);

#endif
