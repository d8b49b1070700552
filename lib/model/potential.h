/* The potential energy of gravity, springs and a formula, and its equilibria. Angles here are
 * unwrapped. */
#ifndef DPI_MODEL_POTENTIAL_H
#define DPI_MODEL_POTENTIAL_H

#include "base/exact.h"
#include "model/model.h"

typedef struct {
    double height; /* Above dpi_potential_floor, with full precision near it. */
    double slope[2];
    double stiffness[2];
    double shared_stiffness;
} dpi_potential;

/* A bound from below, which is the lowest potential unless springs pull elsewhere. A formula's
 * potential may lie below it. */
double dpi_potential_floor(const dpi_model *model);

/* That of the springs and the formula. Without a cart, `cart_x` is 0. */
double dpi_stored_energy(const dpi_model *model, const double angle[2], double cart_x);

dpi_potential dpi_potential_at(const dpi_model *model, const double angle[2]);

/* Moves `angle` to a nearby equilibrium by Newton's method: any, or with `downhill` a minimum. */
bool dpi_find_equilibrium(const dpi_model *model, bool downhill, double angle[2]);

/* A bound from below on it, which may be -DBL_MAX. */
double dpi_least_stored_energy(const dpi_model *model);

/* Finds how far each angle can go at a `height`, under a formula's potential: `extent` receives pi
 * if the potential repeats with each turn. False if the angles have no bound. */
bool dpi_find_extent(const dpi_model *model, double height, double extent[2]);

/* Whether the stops allow these angles. */
bool dpi_lies_within_stops(const dpi_model *model, const double angle[2]);

DPI_INLINE bool dpi_has_potential(const dpi_model *model) {
    return model->parameters.formula != NULL && model->parameters.formula->has_potential;
}

/* Refuses a model whose motions do not stay on a surface of one energy. */
dp_status dpi_check_energy_surface(const dpi_model *model, dp_failure *failure);

/* The least height. */
double dpi_lowest_height(const dpi_model *model);

#endif
