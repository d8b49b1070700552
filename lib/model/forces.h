/* The user's force callbacks. */
#ifndef DPI_MODEL_FORCES_H
#define DPI_MODEL_FORCES_H

#include "model/model.h"

#include <dpend/forces.h>

typedef struct {
    dp_force_fn function;
    void *user;
    int32_t id;
} dpi_force;

typedef struct {
    dpi_force item[DP_MAX_FORCES];
    int32_t count;
} dpi_forces;

/* The loads of all callbacks together. */
typedef struct {
    double torque[2]; /* Generalised, with the share of the Cartesian forces. */
    double force_x[2];
    double force_y[2];
} dpi_total_load;

dp_status dpi_sum_loads(const dpi_model *model, const dpi_forces *forces, double t,
                        const dp_state *state, const dpi_pose *pose, dpi_total_load *total,
                        char *message);

#endif
