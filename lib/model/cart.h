/* The cart of cart_lanes.h at one instant. */
#ifndef DPI_MODEL_CART_H
#define DPI_MODEL_CART_H

#include "model/inertia.h"

/* The jump of the rates when the rail's velocity jumps by `change`. */
void dpi_jolt_rail(const dpi_model *model, const dpi_pose *pose, const double change[2],
                   double jump[3]);

/* The momentum along the rail, for a row of angles and rates. */
double dpi_rail_momentum(const dpi_model *model, const dpi_pose *pose, const double *y);

/* What the field adds to it in canonical variables. */
double dpi_rail_potential(const dpi_model *model, const dpi_pose *pose);

/* Adds the loads that the cart's velocity puts on the links, per inertia, and gives the built-in
 * part of dP/dt. */
double dpi_add_cart_loads(const dpi_model *model, const dpi_pose *pose, const double *y,
                          double applied[2]);

/* The sum of h_i sin(theta_i) w_i^2, with which the turning links pull on the cart. */
double dpi_cart_pull(const dpi_model *model, const dpi_pose *pose, const double *y);

/* The errors in cart_x and in its rate or momentum that a step from `y` by `change` over a time `h`
 * may have, when the links' angles and rates may have these. */
void dpi_cart_allowance(const dpi_model *model, bool in_momenta, const double *y,
                        const double *change, double h, double tolerance, const double of_links[2],
                        double allowance[2]);

#endif
