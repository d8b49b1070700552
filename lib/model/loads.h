/* The loads at one instant, and the derivative that they give. */
#ifndef DPI_MODEL_LOADS_H
#define DPI_MODEL_LOADS_H

#include "model/dynamics.h"

/* A setting of all the switches. With one fixed, the forces are smooth, also past a switch. */
typedef struct {
    bool held[2];
    double low[2]; /* A held joint's range of torques. A slipping one has `torque`. */
    double high[2];
    double torque[2];
    int8_t sign[DPI_MAX_SWITCHES];
    bool forgiving; /* A formula without a value gives NaN, for a method that can try again. */
} dpi_regime;

/* A sum of loads. */
typedef struct {
    double torque[2]; /* Generalised, with the share of the Cartesian forces. */
    double force_x[2];
    double force_y[2];
} dpi_total_load;

typedef struct {
    dpi_total_load smooth; /* Of callbacks, the formula and springs. */
    dpi_regime regime;     /* Its `torque` is that of friction and stops, in each joint. */
    double applied[2];     /* All but gravity and the wind, per inertia. */
    double acceleration[2];
    double margin; /* Negative where the regime that was given no longer holds. */
    int pole;      /* A node whose denominator has then changed sign, or 0. */
} dpi_loads;

DPI_INLINE bool dpi_has_loads(const dpi_model *model) {
    return model->callback_count > 0 || (model->terms & DPI_LOAD_TERMS);
}

/* `state` holds angles and rates, here and below. With `regime` NULL, the state decides it. */
dp_status dpi_find_loads(const dpi_model *model, const dpi_regime *regime, double t,
                         const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                         char *message);

dp_status dpi_sum_callbacks(const dpi_model *model, double t, const dpi_state *state,
                            const dpi_pose *pose, dpi_total_load *total, char *message);

/* Adds the formula's share to `loads`. `slope`, unless it is NULL, receives the derivatives of its
 * torques by the angles and rates. */
dp_status dpi_add_formula(const dpi_model *model, const dpi_regime *regime, double t,
                          const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                          double slope[2][4], char *message);

/* `turns` have been taken out of the angles of `y`; loads see them added back. */
dp_status dpi_derivative(const dpi_model *model, const dpi_regime *regime, dpi_variables variables,
                         double t, const double y[4], const double turns[2], double derivative[4],
                         char *message);

/* rest.c: whether a state stays as it is, to within rounding, for ever. `settling` says that energy
 * is being lost, so a remnant of motion in a stable equilibrium dies out. */
bool dpi_is_at_rest(const dpi_model *model, const dpi_state *state, bool settling);

#endif
