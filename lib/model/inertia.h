/* The mass matrix at one pose. Vectors of three hold the links' part, then a cart's. */
#ifndef DPI_MODEL_INERTIA_H
#define DPI_MODEL_INERTIA_H

#include "model/model.h"

/* lane_find_pose, for the files that have no copy of their own. */
void dpi_find_pose(const double angle[2], dpi_pose *pose);

/* Solves M rate = momentum. Without a cart, its rate is 0. */
void dpi_solve_masses(const dpi_model *model, const dpi_pose *pose, const double momentum[3],
                      double rate[3]);

#endif
