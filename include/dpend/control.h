/* The pendulum as a robot: M(theta) alpha + bias = (torque1 - torque2, torque2), in absolute
 * angles. Motor torques are arguments here, and replace DP_TORQUE1 and DP_TORQUE2. `t` (s) goes to
 * the force callbacks. */
#ifndef DPEND_CONTROL_H
#define DPEND_CONTROL_H

#include "system.h"

DP_BEGIN_DECLS

/** The 2 x 2 mass matrix M, kg m^2. */
DP_API dp_status dp_mass_matrix_of(const dp_system *system, const dp_state *state,
                                   double matrix[4]);

/** The bias, N m: centripetal terms, gravity, and every force and callback except the motors.
 * Dry friction counts in a joint that moves; what holds a joint, or a stop, does not. */
DP_API dp_status dp_bias_of(const dp_system *system, double t, const dp_state *state,
                            double bias[2]);

/** The motor torques (N m) that give these absolute angular accelerations (rad/s^2). A joint that
 * starts to move has to overcome its dry friction; none gets help from a stop. */
DP_API dp_status dp_inverse_dynamics_of(const dp_system *system, double t, const dp_state *state,
                                        const double accelerations[2], double torques[2]);

/** The linearisation d(state)/dt = A state + B torques about any state and motor torques (N m).
 * `a` is 4 x 4 and `b` is 4 x 2. It refuses what dp_jacobian_of does. */
DP_API dp_status dp_linearisation_of(const dp_system *system, double t, const dp_state *state,
                                     const double torques[2], double a[16], double b[8]);

/** The four equilibria under gravity, by the directions of link 1 and link 2. */
enum { DP_DOWN_DOWN = 0, DP_DOWN_UP = 1, DP_UP_DOWN = 2, DP_UP_UP = 3 };

/** Small motions about an equilibrium. */
typedef struct dp_modes {
    /** Ascending, 1/s^2. A positive one is the square of an angular frequency; a negative one is
     * minus the square of a growth rate. */
    double omega_squared[2];
    double shapes[2][2]; /**< Each mode's (theta1, theta2), with length 1 and theta1 >= 0. */
    int32_t stable;      /**< 1 if both modes oscillate, else 0. */
    int32_t reserved;    /**< 0. */
} dp_modes;

/** The normal modes at one of the four equilibria, under gravity, springs and a
 * `potential`, which move it.
 * DP_ERROR_NO_SOLUTION if they leave none there. With other forces, use the eigenvalues of A from
 * dp_linearisation_of: DP_ERROR_UNSUPPORTED with any other formula, dry friction, the pivot's
 * airspeed, or a stop in the way. */
DP_API dp_status dp_normal_modes(const dp_system *system, int32_t equilibrium, dp_modes *modes);

/** Takes a robot's joint-space inertias (kg m^2): each link's about its own joint, and that of the
 * rotor of each joint's motor, which turns `gear_ratio` times as fast. Set the lengths, masses and
 * centres first. It sets i1, i2 and the armatures, and accepts every positive-definite model, also
 * where a link has less inertia than its mass at its centre would give it. */
DP_API dp_status dp_set_joint_inertias(dp_system *system, double inertia1, double inertia2,
                                       double rotor_inertia, double gear_ratio);

/** Other people's coordinates, as flags that may be combined. */
enum {
    DP_RELATIVE_ELBOW = 1, /**< The second angle and rate are relative to link 1. */
    DP_FROM_UPRIGHT = 2    /**< Absolute angles are counter-clockwise from straight up. */
};

/** Converts two angles (rad) and two rates (rad/s) in the given convention to a state. */
DP_API dp_status dp_state_from_convention(int32_t convention, const double coordinates[4],
                                          dp_state *state);

/** The inverse of dp_state_from_convention. */
DP_API dp_status dp_state_to_convention(int32_t convention, const dp_state *state,
                                        double coordinates[4]);

/** Converts a link's inertia about its joint to that about its centre of mass (kg m^2), which lies
 * `centre` (m) from the joint, for a `mass` in kg. DP_ERROR_PARAMETER if no link has these values.
 */
DP_API dp_status dp_inertia_about_centre(double mass, double centre, double about_joint,
                                         double *about_centre);

/** The inverse of dp_inertia_about_centre. */
DP_API dp_status dp_inertia_about_joint(double mass, double centre, double about_centre,
                                        double *about_joint);

DP_END_DECLS

#endif
