/* An independent solver: the textbook's equations of two unit point masses, and the classical
 * Runge-Kutta method in tiny steps, which it halves at anything abrupt. */
#ifndef DIFFERENTIAL_SOLVER_H
#define DIFFERENTIAL_SOLVER_H

#include "generator.h"

/* The state at the case's end, from a start whose angles are moved by `nudge`, in steps `pace`
 * times as long as usual. False if the motion chatters on a jump. With contact, the library steps
 * the same force as a callback. */
bool solve_case(const random_case *problem, double nudge, double pace, dp_state *end);

/* Whether a force that jumps with a rate pushes that rate back from both sides. */
bool case_slides(const random_case *problem, double t, dp_state state);

#endif
