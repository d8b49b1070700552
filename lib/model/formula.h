/* A model's formula at one instant. */
#ifndef DPI_MODEL_FORMULA_H
#define DPI_MODEL_FORMULA_H

#include "model/loads.h"

/* What every model may ask of its formula. It asks through this table, which comes with the
 * formula, so that a program without formulas links none of their code. `state` holds angles and
 * rates, here and below. */
struct dpi_formula_calls {
    /* Adds the formula's share to `loads`. */
    dp_status (*add_loads)(const dpi_model *model, const dpi_branch *branch, double t,
                           const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                           dp_failure *failure);
    /* The power of its forces, without those of its potential. */
    dp_status (*power)(const dpi_model *model, double t, const dpi_state *state, double *power,
                       dp_failure *failure);
    double (*potential)(const dpi_model *model, const double angle[2], double cart_x,
                        double pull[2], double slope[2][4]);
    double (*least_potential)(const dpi_model *model, const double low[2], const double high[2]);
    dp_status (*recompile)(bool has_cart, dpi_formula *formula, dpi_tape_room *room,
                           dp_failure *failure);
};

extern const struct dpi_formula_calls dpi_formula_calls;

/* The torques, and their derivatives by the angles and rates. It fails where there are none. The
 * model has four states. */
dp_status dpi_formula_slopes(const dpi_model *model, double t, const dpi_state *state,
                             double torque[2], double slope[2][4], dp_failure *failure);

/* The formula's potential at unwrapped angles: 0 without one, and NaN where it has no value. `pull`
 * receives its torques and `slope` their derivatives, unless they are NULL. */
DPI_INLINE double dpi_formula_potential(const dpi_model *model, const double angle[2],
                                        double cart_x, double pull[2], double slope[2][4]) {
    const dpi_parameters *p = &model->parameters;
    return p->formula != NULL && p->formula->has_potential
               ? p->calls->potential(model, angle, cart_x, pull, slope)
               : 0;
}

/* A bound from below on that potential, between `low` and `high` in each angle. They may be
 * infinite. It may be -DBL_MAX. */
DPI_INLINE double dpi_least_formula_potential(const dpi_model *model, const double low[2],
                                              const double high[2]) {
    const dpi_parameters *p = &model->parameters;
    return p->formula != NULL && p->formula->has_potential
               ? p->calls->least_potential(model, low, high)
               : 0;
}

/* As dpi_drive_period, and 0 without a formula. */
double dpi_formula_period(const dpi_model *model);

#endif
