/* A second opinion: the pendulum from Cartesian first principles, in long double. It shares no
 * formula with the library. Models are arrays of parameters, indexed by their ids. */
#ifndef CORE_NEWTON_H
#define CORE_NEWTON_H

#include "support.h"

/* Reads a system's parameters. */
void read_model(const dp_system *system, double model[PARAMETER_COUNT]);

dp_points newton_points(const double model[], dp_state state);
double newton_kinetic(const double model[], dp_state state);
double newton_potential(const double model[], dp_state state);

/* The rates and accelerations, by d'Alembert's principle. */
void newton_derivative(const double model[], dp_state state, double derivative[4]);

/* The state of `system` after `duration`, good to about 1e-15 for rates up to 30 rad/s. */
dp_state newton_state_after(const dp_system *system, double duration);

#endif
