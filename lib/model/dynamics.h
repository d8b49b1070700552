/* The derivative in each set of variables, and the conversions between them. */
#ifndef DPI_MODEL_DYNAMICS_H
#define DPI_MODEL_DYNAMICS_H

#include "base/exact.h"
#include "math/state.h"
#include "model/model.h"

#include <math.h>

/* What follows the two angles in a state vector. */
typedef enum {
    DPI_RATES,
    DPI_MOMENTA,
    DPI_CANONICAL /* Momenta plus the magnetic vector potential, (K / 2) (c - 1). */
} dpi_variables;

/* DPI_RATES or DPI_MOMENTA, for a public formulation. */
dp_status dpi_variables_of(int32_t formulation, dpi_variables *variables, char *message);

/* Checks a vector from the user and takes the whole turns out of its angles. */
dp_status dpi_read_vector(const dpi_model *model, dpi_variables variables, const double y[4],
                          dpi_state *state, char *message);

/* The same for a dp_state, which may be NULL. */
dp_status dpi_read_state(const dp_state *state, dpi_state *checked, char *message);

/* The same for a dp_canonical. `state` receives angles and rates. */
dp_status dpi_read_canonical(const dpi_model *model, const dp_canonical *canonical,
                             dpi_state *state, char *message);

/* A state of angles and rates, as the user sees it. */
dp_state dpi_public_state(const dpi_state *state);
dp_canonical dpi_public_canonical(const dpi_model *model, const dpi_state *state);

/* Converts in place. The angles of `y` are wrapped. */
void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double y[4]);
void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double y[4]);

/* The larger of the two rates in a vector, or of the rates that its momenta stand for. */
DPI_INLINE double dpi_rate_size(const dpi_model *model, dpi_variables variables,
                                const double y[4]) {
    const double first = variables == DPI_RATES ? fabs(y[2]) : fabs(y[2]) / model->inertia[0];
    const double second = variables == DPI_RATES ? fabs(y[3]) : fabs(y[3]) / model->inertia[1];
    return first > second ? first : second;
}

/* Solves M rate = momentum. */
void dpi_solve_mass_matrix(const dpi_model *model, const dpi_pose *pose, const double momentum[2],
                           double rate[2]);

/* The loads of all callbacks together. */
typedef struct {
    double torque[2]; /* Generalised, with the share of the Cartesian forces. */
    double force_x[2];
    double force_y[2];
} dpi_total_load;

/* callbacks.c */
dp_status dpi_sum_loads(const dpi_model *model, double t, const dp_state *state,
                        const dpi_pose *pose, dpi_total_load *total, char *message);

/* `turns` have been taken out of the angles of `y`; callbacks see them added back. */
dp_status dpi_derivative(const dpi_model *model, dpi_variables variables, double t,
                         const double y[4], const double turns[2], double derivative[4],
                         char *message);

#endif
