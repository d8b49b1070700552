/* The loads at one instant, and the derivative that they give. */
#ifndef DPI_MODEL_LOADS_H
#define DPI_MODEL_LOADS_H

#include "model/variables.h"

/* One smooth branch of the forces: a setting of all switches, which may be kept past their edges.
 */
typedef struct {
    bool held[3];  /* By joint. The third is a cart. */
    double low[3]; /* A held joint's range of torques. A slipping one has `torque`. */
    double high[3];
    double torque[3];
    bool may_retry;  /* A formula without a value gives NaN, for a method that can try again. */
    bool only_sides; /* The state decides which joints are held. */
    double side[DPI_MAX_SWITCHES]; /* The values of its switches. */
} dpi_branch;

/* A sum of loads. */
typedef struct {
    double torque[3]; /* Generalised, with the share of the Cartesian forces; then the force on a
                         cart. */
    double force_x[2];
    double force_y[2];
} dpi_total_load;

typedef struct {
    dpi_total_load smooth; /* Of callbacks, the formula and springs. */
    dpi_branch branch;     /* Its `torque` is that of friction and stops, in each joint. */
    double applied[2];     /* All but gravity and the wind, per inertia. */
    double acceleration[3];
    double on_cart; /* The change of the momentum along the rail, but for friction and stops. */
    double extra_rate[DPI_MOST_EXTRA]; /* Those of the formula's states, each in its place. */
    double margin; /* Negative where the branch that was given no longer holds. */
} dpi_loads;

/* One bit a joint. */
DPI_INLINE int32_t dpi_held_joints(const dpi_branch *branch) {
    return branch->held[0] + 2 * branch->held[1] + 4 * branch->held[2];
}

DPI_INLINE bool dpi_has_loads(const dpi_model *model) {
    return model->callback_count > 0 || (model->terms & DPI_LOAD_TERMS);
}

/* `state` holds angles and rates, here and below. With `branch` NULL, the state decides it. */
dp_status dpi_find_loads(const dpi_model *model, const dpi_branch *branch, double t,
                         const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                         dp_failure *failure);

dp_status dpi_sum_callbacks(const dpi_model *model, double t, const dpi_state *state,
                            const dpi_pose *pose, dpi_total_load *total, dp_failure *failure);

/* Makes the callbacks' torques at this instant constant ones of `model`, which is a copy. */
dp_status dpi_freeze_callbacks(dpi_model *model, double t, const dpi_state *state,
                               dp_failure *failure);

/* `turns` have been taken out of the angles of `y`; loads see them added back. */
dp_status dpi_derivative(const dpi_model *model, const dpi_branch *branch, dpi_variables variables,
                         double t, const double *y, const double turns[2], double *derivative,
                         dp_failure *failure);

/* rest.c: whether a state stays as it is, to within rounding, for ever. `settling` says that energy
 * is being lost, so a remnant of motion in a stable equilibrium dies out. */
bool dpi_is_at_rest(const dpi_model *model, const dpi_state *state, bool settling);

#endif
