/* The sets of variables, and the conversions between them. */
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
/* The same for a state of a motion, which rounding must not put past a stop. */
dp_state dpi_shown_state(const dpi_model *model, const dpi_state *state);
dp_canonical dpi_public_canonical(const dpi_model *model, const dpi_state *state);

/* Refuses a state that lies past a stop. */
dp_status dpi_check_stops(const dpi_model *model, const dpi_state *state, dp_status status,
                          char *message);

/* The rates for a vector in any variables. */
void dpi_find_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                    const double y[4], double rate[2]);

/* Converts in place. The angles of `y` are wrapped. */
void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double y[4]);
void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double y[4]);

/* The larger of the two rates in a vector, or of the rates that its momenta stand for. */
DPI_INLINE double dpi_rate_size(const dpi_model *model, dpi_variables variables,
                                const double y[4]) {
    const double first =
        variables == DPI_RATES ? fabs(y[2]) : fabs(y[2]) / model->coefficients.inertia[0];
    const double second =
        variables == DPI_RATES ? fabs(y[3]) : fabs(y[3]) / model->coefficients.inertia[1];
    return first > second ? first : second;
}

/* Solves M rate = momentum. */
void dpi_solve_mass_matrix(const dpi_model *model, const dpi_pose *pose, const double momentum[2],
                           double rate[2]);

#endif
