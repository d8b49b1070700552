/* The potential energy of gravity and springs, and its equilibria. Angles here are unwrapped. */
#ifndef DPI_MODEL_POTENTIAL_H
#define DPI_MODEL_POTENTIAL_H

#include "model/model.h"

typedef struct {
    double height; /* Above dpi_potential_floor, with full precision near it. */
    double slope[2];
    double stiffness[2];
    double shared_stiffness;
} dpi_potential;

/* A bound from below, which is the lowest potential unless springs pull elsewhere. */
double dpi_potential_floor(const dpi_model *model);

double dpi_spring_energy(const dpi_model *model, const double angle[2]);

dpi_potential dpi_potential_at(const dpi_model *model, const double angle[2]);

/* Moves `angle` to a nearby equilibrium by Newton's method: any, or with `downhill` a minimum. */
bool dpi_find_equilibrium(const dpi_model *model, bool downhill, double angle[2]);

/* The least height. */
double dpi_lowest_height(const dpi_model *model);

#endif
