/* Impulses, and placing the tip. States hold angles and rates. */
#ifndef DPI_MODEL_INTERACTION_H
#define DPI_MODEL_INTERACTION_H

#include "model/loads.h"

#include <dpend/interaction.h>

/* The jump of the rates from an impulse (x, y) on `link` (0 or 1), `at` from its joint. The
 * third is a cart's. */
void dpi_find_rate_jump(const dpi_model *model, const double y[4], int link, double at,
                        const double impulse[2], double jump[3]);

dp_status dpi_solve_tip(const dpi_model *model, const dpi_state *state, double x, double y,
                        dp_state poses[2]);

#endif
