/* The model: links, gravity and built-in forces, and the equations of motion that they give. */
#ifndef DPEND_MODEL_H
#define DPEND_MODEL_H

#include "system.h"

DP_BEGIN_DECLS

/** The parameters. Their default is 0, unless one is given here. */
enum {
    DP_L1 = 0,           /**< Length of link 1, m. Default 1. */
    DP_L2 = 1,           /**< Length of link 2, m. Default 1. */
    DP_M1 = 2,           /**< Mass of link 1, kg. Default 1. */
    DP_M2 = 3,           /**< Mass of link 2, kg. Default 1. */
    DP_C1 = 4,           /**< From the pivot to link 1's centre of mass, m. Default l1. */
    DP_C2 = 5,           /**< From the elbow to link 2's centre of mass, m. Default l2. */
    DP_I1 = 6,           /**< Inertia of link 1 about its centre of mass (not its joint), kg m^2. */
    DP_I2 = 7,           /**< Inertia of link 2 about its centre of mass (not its joint), kg m^2. */
    DP_GRAVITY = 8,      /**< Downward acceleration, m/s^2, of either sign. Default 9.80665. */
    DP_DRAG1 = 9,        /**< Force -drag1 * velocity at link 1's centre of mass, kg/s. */
    DP_DRAG2 = 10,       /**< Force -drag2 * velocity at link 2's centre of mass, kg/s. */
    DP_WIND_FORCE = 11,  /**< A constant force at each centre of mass, N. */
    DP_WIND_ANGLE = 12,  /**< The wind's direction, counter-clockwise from +x, rad. */
    DP_CHARGE1 = 13,     /**< Charge at link 1's centre of mass, C. It loads only the pivot. */
    DP_CHARGE2 = 14,     /**< Charge at link 2's centre of mass, C. */
    DP_BZ = 15,          /**< Magnetic field out of the plane, T. */
    DP_FRICTION1 = 16,   /**< Viscous friction at the pivot, on omega1, N m s. */
    DP_FRICTION2 = 17,   /**< Viscous friction at the elbow, on omega2 - omega1, N m s. */
    DP_TORQUE1 = 18,     /**< Motor torque between the ground and link 1, N m. */
    DP_TORQUE2 = 19,     /**< Motor torque between the links, N m. */
    DP_PIVOT_AX = 20,    /**< The pivot's acceleration along x, m/s^2. All else is in its frame. */
    DP_PIVOT_AY = 21,    /**< The pivot's acceleration along y, m/s^2. */
    DP_PIVOT_VX = 22,    /**< The pivot's velocity through the air and the field, along x, m/s. */
    DP_PIVOT_VY = 23,    /**< The same along y, m/s. */
    DP_SPRING1 = 24,     /**< Torque -spring1 (theta1 - rest1) at the pivot, N m. */
    DP_SPRING2 = 25,     /**< Torque -spring2 (theta2 - theta1 - rest2) at the elbow, N m. */
    DP_REST1 = 26,       /**< The angle at which spring 1 is slack, rad. */
    DP_REST2 = 27,       /**< The elbow angle at which spring 2 is slack, rad. */
    DP_ARMATURE1 = 28,   /**< Rotor inertia on the pivot's rate, kg m^2, of either sign. */
    DP_ARMATURE2 = 29,   /**< Rotor inertia on the elbow's rate, kg m^2, of either sign. */
    DP_ARMATURE12 = 30,  /**< Rotor inertia on the product of both joints' rates, kg m^2. */
    DP_DRY1 = 31,        /**< Dry friction: the largest torque that the pivot holds, N m. */
    DP_DRY2 = 32,        /**< Dry friction at the elbow, N m. */
    DP_MIN1 = 33,        /**< The lower stop on theta1, rad. Default -infinity. */
    DP_MIN2 = 34,        /**< The lower stop on theta2 - theta1, rad. Default -infinity. */
    DP_MAX1 = 35,        /**< The upper stop on theta1, rad. Default infinity. */
    DP_MAX2 = 36,        /**< The upper stop on theta2 - theta1, rad. Default infinity. */
    DP_RESTITUTION = 37, /**< The share of a joint's rate that a stop gives back, from 0 to 1. */
    DP_CART_MASS = 38,   /**< Of a cart under the pivot, kg. Default infinity: there is no cart. */
    DP_CART_FORCE = 39,  /**< Motor force on the cart, along its level rail, N. */
    DP_CART_FRICTION = 40, /**< Force -cart_friction * cart_v on the cart, kg/s. */
    DP_CART_SPRING = 41,   /**< Force -cart_spring * cart_x on the cart, N/m. */
    DP_CART_DRY = 42,      /**< Dry friction: the largest force that the rail holds, N. */
    DP_CART_MIN = 43,      /**< The rail's left end, m. Default -infinity. */
    DP_CART_MAX = 44       /**< The rail's right end, m. Default infinity. */
};

/** A parameter's name: "l1", "wind_force" and so on. A static string. Ids count up from 0 without
 * gaps, and the first one past the end gives NULL. */
DP_API const char *dp_parameter_name(int32_t parameter);

/** What a program needs to offer a parameter to its user. The strings are static. */
typedef struct dp_parameter_info {
    double initial;    /**< Its value in a new system. */
    double lowest;     /**< The least value allowed. */
    double highest;    /**< The greatest value allowed. */
    const char *name;  /**< As dp_parameter_name. */
    const char *unit;  /**< The SI unit, such as "kg m^2"; "rad" for an angle, "" for a ratio. */
    const char *help;  /**< A few words on what it is. */
    const char *group; /**< The heading that it belongs under, such as "links" or "joints". */
} dp_parameter_info;

/** Describes a parameter. DP_ERROR_ARGUMENT past the last one. */
DP_API dp_status dp_describe_parameter(int32_t parameter, dp_parameter_info *info);

/** How mass is spread along the links. */
enum {
    DP_SHAPE_POINT_MASSES = 0, /**< c = l and i = 0. The default. */
    DP_SHAPE_RODS = 1,         /**< Uniform rods: c = l/2 and i = m l^2/12. */
    DP_SHAPE_LINKS = 2         /**< General links: c and i are free. */
};

/** Chooses a DP_SHAPE_*. With point masses and rods, c and i follow l and m from then on. */
DP_API dp_status dp_set_shape(dp_system *system, int32_t shape);

/** The current DP_SHAPE_*. */
DP_API dp_status dp_get_shape(const dp_system *system, int32_t *shape);

/** Changes one parameter, at any point of a run. The angles and rates stay as they are. Giving c or
 * i a value that the shape does not imply makes the shape DP_SHAPE_LINKS. A stop may not leave its
 * joint outside, except while a new system still waits for its first state. A finite DP_CART_MASS
 * adds two states, which start at 0: see states.h. */
DP_API dp_status dp_set_parameter(dp_system *system, int32_t parameter, double value);

/** Changes several parameters, all or none. Their order does not matter: lengths and masses take
 * effect before c and i. Naming a parameter twice is an error.
 * Lengths: parameters[count], values[count]. */
DP_API dp_status dp_set_parameters(dp_system *system, size_t count, const int32_t *parameters,
                                   const double *values);

/** Reads a parameter back. */
DP_API dp_status dp_get_parameter(const dp_system *system, int32_t parameter, double *value);

/** The two sets of state variables. */
enum {
    DP_LAGRANGIAN = 0, /**< (theta1, theta2, omega1, omega2). The default. */
    DP_HAMILTONIAN = 1 /**< (theta1, theta2, p1, p2). */
};

/** The time derivative of `y`, in the variables of `formulation`, with every force and callback:
 * the right-hand side for a solver of your own. `t` (s) goes to the callbacks. */
DP_API dp_status dp_derivative_of(const dp_system *system, int32_t formulation, double t,
                                  const double y[4], double derivative[4]);

/** Converts rates to momenta.
 * Lengths: states[count], canonicals[count]. */
DP_API dp_status dp_canonical_of(const dp_system *system, size_t count, const dp_state *states,
                                 dp_canonical *canonicals);

/** Converts momenta to rates.
 * Lengths: canonicals[count], states[count]. */
DP_API dp_status dp_state_of(const dp_system *system, size_t count, const dp_canonical *canonicals,
                             dp_state *states);

DP_END_DECLS

#endif
