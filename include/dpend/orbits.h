/* Periodic orbits, by multiple shooting, and their families. These calls work at the default
 * tolerance, and refuse what dp_ensemble_sensitivities does. The system's budget applies to each
 * twelfth of an orbit: DP_ERROR_TOO_MANY_STEPS beyond it. */
#ifndef DPEND_ORBITS_H
#define DPEND_ORBITS_H

#include "system.h"

DP_BEGIN_DECLS

/** A periodic orbit. */
typedef struct dp_orbit {
    dp_state state;       /**< A point on it, at the system's time. */
    double period;        /**< s. */
    double energy;        /**< The total energy at that point, J. */
    double value;         /**< In a family, that of the parameter or energy that is followed. */
    double turns[2];      /**< The whole turns that each link makes in a period. */
    double monodromy[16]; /**< The state-transition matrix over a period, in angles and rates. */
    double multipliers[4][2]; /**< Its eigenvalues' real and imaginary parts, largest first. */
    int32_t stable;           /**< 1 if no multiplier lies outside the unit circle, else 0. */
    int32_t bifurcates;       /**< In a family, 1 if the stability changes at this orbit, else 0. */
} dp_orbit;

/** Finds the periodic orbit near `guess`, whose period is about `period` (s).
 *
 * Under a drive, `period` is exact: that of dp_get_drive_period, or a multiple of it. A system that
 * conserves energy gives the orbit at `energy` (J), or at the guess's if that is NaN; any other
 * needs NaN there. `turns` are as in dp_orbit; NULL takes them from the guess's own motion.
 *
 * DP_ERROR_NO_SOLUTION if none is found. An equilibrium does not count as one. */
DP_API dp_status dp_find_orbit(const dp_system *system, const dp_state *guess, double period,
                               double energy, const double turns[2], dp_orbit *orbit);

/** In place of a parameter's id, for a family that is followed through the energy. */
enum { DP_BY_ENERGY = -5 };

/** Follows the family of `start`, an orbit of this system, round any folds, until the parameter
 * `by` (or DP_BY_ENERGY) reaches `limit`. Orbits lie at most about `step` apart in it, and one more
 * marks each change of stability. Through a parameter, a conserved energy stays as it is.
 *
 * `count` receives how many of `family` were stored, the start being the first, whatever the
 * status: DP_BUDGET_SPENT if `capacity` ran out, DP_ERROR_NO_SOLUTION if the family ends before the
 * limit.
 * Lengths: family[capacity]. */
DP_API dp_status dp_follow_orbit(const dp_system *system, const dp_orbit *start, int32_t by,
                                 double limit, double step, size_t capacity, dp_orbit *family,
                                 size_t *count);

DP_END_DECLS

#endif
