/* The forces in the joints. States hold angles and rates. */
#ifndef DPI_MODEL_REACTIONS_H
#define DPI_MODEL_REACTIONS_H

#include "model/loads.h"

#include <dpend/interaction.h>

dp_status dpi_find_reactions(const dpi_model *model, double t, const dpi_state *state,
                             dp_reactions *reactions, double torques[2], dp_failure *failure);

#endif
