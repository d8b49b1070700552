/* A model: its parameters and forces, and the constants and traits that follow from them.
 *
 * With s = sin(theta1 - theta2) and c = cos(theta1 - theta2), link i has the momentum
 * p_i = A_i w_i + (C c + R) w_j, where j is the other link. Dividing by A_i takes the units of mass
 * and length out of its equation:
 *
 *   d/dt (w_i + (coupling c + rotor) w_j) = force_x cos(theta_i) + force_y sin(theta_i) + torque
 *                                           - damping w_i + (friction - drag c - lorentz s) w_j
 *                                           - twist s w_1 w_2 + load_i / A_i
 *
 * The loads are the forces that do not fold into constants: springs, a formula, callbacks, dry
 * friction and stops. cart_lanes.h adds a cart.
 */
#ifndef DPI_MODEL_MODEL_H
#define DPI_MODEL_MODEL_H

#include "model/parameters.h"
#include "model/traits.h"

#include <dpend/forces.h>
#include <stdbool.h>

/* One list serves the plain struct below and its twin over lanes. The last six are the same for
 * both links. */
#define DPI_COEFFICIENTS(type, links)                                                              \
    type inertia[links]; /* A_i */                                                                 \
    type per_inertia[links];                                                                       \
    type rotor[links];    /* R / A_i */                                                            \
    type coupling[links]; /* C / A_i */                                                            \
    type twist[links];    /* The coupling, negated for link 2. */                                  \
    type force_x[links];                                                                           \
    type force_y[links];                                                                           \
    type torque[links];                                                                            \
    type damping[links];                                                                           \
    type friction[links];                                                                          \
    type drag[links];                                                                              \
    type lorentz[links];                                                                           \
    type unshared_x[links]; /* force_i - coupling_i force_j, formed without cancellation. */       \
    type unshared_y[links];                                                                        \
    type aligned_det[links];  /* The mass matrix's determinant over A_1 A_2, at its least... */    \
    type det_growth[links];   /* ...what it gains per s^2... */                                    \
    type det_skew[links];     /* ...and what rotors take from it per c. */                         \
    type force_rate[links];   /* The frequency that gravity, wind and torques set, 1/s. */         \
    type damping_rate[links]; /* The rate that drag, friction and the field set, 1/s. */           \
    type quiet_rate[links];   /* Above this angular rate, the pendulum is not at rest. */

typedef struct {
    DPI_COEFFICIENTS(double, 2)
} dpi_coefficients;

/* The sines and cosines of both angles, and those (s, c) of their difference. */
typedef struct {
    double sin[2];
    double cos[2];
    double s;
    double c;
} dpi_pose;

/* The constants of cart_lanes.h. */
#define DPI_CART(type)                                                                             \
    type mass;     /* M, with the links. */                                                        \
    type lever[2]; /* h_i */                                                                       \
    type drag[2];  /* d_i */                                                                       \
    type field[2]; /* g_i */                                                                       \
    type force;                                                                                    \
    type damping;                                                                                  \
    type spring;

typedef struct {
    DPI_CART(double)
} dpi_cart;

/* The groups of terms that a model needs. Including a needless one changes no result. */
enum {
    DPI_PUSH_TERMS = 1,
    DPI_VELOCITY_TERMS = 2,
    DPI_ROTOR_TERMS = 4,
    DPI_SPRING_TERMS = 8,
    DPI_CONTACT_TERMS = 16,
    DPI_FORMULA_TERMS = 32,
    DPI_CART_TERMS = 64,
    DPI_LOAD_TERMS = DPI_SPRING_TERMS | DPI_CONTACT_TERMS | DPI_FORMULA_TERMS | DPI_CART_TERMS
};

typedef struct {
    dp_force_fn function;
    void *user;
} dpi_callback;

typedef struct dpi_model {
    dpi_coefficients coefficients;
    dpi_parameters parameters;
    double coupling;   /* C */
    double rotor;      /* R */
    double moment[2];  /* The mass times distance that gravity acts on, for each angle. */
    double push[2][2]; /* The constant force on each centre of mass, along x and y. */
    double field;      /* K = charge2 bz l1 c2 */
    double push_angle; /* The size of the shift of the equilibrium by wind and torques, up to 1. */
    dpi_cart cart;     /* Only with DPI_CART_TERMS. */
    int32_t width;     /* The number of states. */
    unsigned terms;
    dpi_traits traits;
    bool awaits_state; /* A new system's start, which nobody chose, may lie past its stops. */
    int32_t callback_count;
    dpi_callback callback[DP_MAX_FORCES];
    int32_t callback_id[DP_MAX_FORCES];
} dpi_model;

static inline const dpi_tape *dpi_tape_of(const dpi_model *model) {
    return model->parameters.formula != NULL ? &model->parameters.formula->tape : NULL;
}

static inline bool dpi_has_cart(const dpi_model *model) {
    return (model->terms & DPI_CART_TERMS) != 0;
}

/* Fills in everything from the callbacks and the parameters, whose single values are checked. */
dp_status dpi_derive_model(dpi_model *model, dp_failure *failure);

#endif
