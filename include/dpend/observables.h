/* Energy, momentum, Cartesian motion and the energy ledger. */
#ifndef DPEND_OBSERVABLES_H
#define DPEND_OBSERVABLES_H

#include "system.h"

DP_BEGIN_DECLS

/** Energies, J. The potential is that of gravity, springs and a formula's `potential`: other
 * forces count as work. */
typedef struct dp_energy {
    double kinetic;    /**< T. */
    double potential;  /**< V, zero at the pivot's height with slack springs. */
    double total;      /**< T + V. */
    double lagrangian; /**< T - V. */
    double above_rest; /**< The total less the lowest V, with full precision for tiny swings. */
} dp_energy;

/** The momentum of both links together, with any cart. */
typedef struct dp_momentum {
    double angular;  /**< About the pivot, kg m^2/s. It equals p1 + p2. */
    double linear_x; /**< kg m/s. */
    double linear_y; /**< kg m/s. */
} dp_momentum;

/** A moving point, relative to the pivot. */
typedef struct dp_point {
    double x;  /**< m. */
    double y;  /**< m. */
    double vx; /**< m/s. */
    double vy; /**< m/s. */
} dp_point;

/** The joints and centres of mass. */
typedef struct dp_points {
    dp_point elbow;   /**< The far end of link 1. */
    dp_point tip;     /**< The far end of link 2. */
    dp_point centre1; /**< Link 1's centre of mass. */
    dp_point centre2; /**< Link 2's centre of mass. */
} dp_points;

/** The current energies. */
DP_API dp_status dp_get_energy(const dp_system *system, dp_energy *energy);

/** The current momentum. */
DP_API dp_status dp_get_momentum(const dp_system *system, dp_momentum *momentum);

/** The current positions and velocities. */
DP_API dp_status dp_get_points(const dp_system *system, dp_points *points);

/** The energies at each state.
 * Lengths: states[count], energies[count]. */
DP_API dp_status dp_energy_of(const dp_system *system, size_t count, const dp_state *states,
                              dp_energy *energies);

/** The momentum at each state.
 * Lengths: states[count], momenta[count]. */
DP_API dp_status dp_momentum_of(const dp_system *system, size_t count, const dp_state *states,
                                dp_momentum *momenta);

/** The positions and velocities at each state.
 * Lengths: states[count], points[count]. */
DP_API dp_status dp_points_of(const dp_system *system, size_t count, const dp_state *states,
                              dp_points *points);

/** The change of total energy since the motion started, J. Changes to the model before its first
 * step count as part of the start. */
DP_API dp_status dp_get_energy_variation(const dp_system *system, double *variation);

/** Where the energy variation came from, J. The other fields add up to `variation`. */
typedef struct dp_ledger {
    double variation;   /**< As dp_get_energy_variation. */
    double dissipation; /**< Work of drag, joint friction, impacts and the damping factor. */
    double drive;       /**< Work of wind, motors, the formula and the pivot's motion. */
    double callbacks;   /**< Work of force callbacks. */
    double edits;       /**< Jumps from impulses, and from parameters changed mid-run. */
    double error;       /**< What is left: the numerical error. */
} dp_ledger;

/** Switches the ledger on (1) or off (0, the default). Switching it on starts the energy variation
 * from zero. It costs time, and makes extra calls to force callbacks. */
DP_API dp_status dp_set_ledger(dp_system *system, int32_t enabled);

/** The ledger up to the current time. DP_ERROR_UNSUPPORTED while it is off. */
DP_API dp_status dp_get_ledger(const dp_system *system, dp_ledger *ledger);

DP_END_DECLS

#endif
