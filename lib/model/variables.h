/* The sets of variables, and the conversions between them. */
#ifndef DPI_MODEL_VARIABLES_H
#define DPI_MODEL_VARIABLES_H

#include "base/exact.h"
#include "math/state.h"
#include "model/cart.h"
#include "model/width.h"

#include <math.h>

/* What follows the two angles in a state vector. */
typedef enum {
    DPI_RATES,
    DPI_MOMENTA,
    DPI_CANONICAL /* Momenta plus the magnetic vector potential, (K / 2) (c - 1). */
} dpi_variables;

/* DPI_RATES or DPI_MOMENTA, for a public formulation. */
dp_status dpi_variables_of(int32_t formulation, dpi_variables *variables, dp_failure *failure);

/* Checks a row from the user and takes the whole turns out of its angles. Without a model, the row
 * is four angles and rates. */
dp_status dpi_read_vector(const dpi_model *model, dpi_variables variables, const double *y,
                          dpi_state *state, dp_failure *failure);

/* The same for a dp_state, which may be NULL. */
dp_status dpi_read_state(const dp_state *state, dpi_state *checked, dp_failure *failure);

/* The same, but `state` receives angles and rates. */
dp_status dpi_read_row(const dpi_model *model, dpi_variables variables, const double *row,
                       dpi_state *state, dp_failure *failure);

/* The same for a dp_canonical, which leaves any extra states at 0. */
dp_status dpi_read_canonical(const dpi_model *model, const dp_canonical *canonical,
                             dpi_state *state, dp_failure *failure);

/* A row, whose start is what a caller sees who asks for no more. */
typedef union {
    double y[DP_MAX_WIDTH];
    dp_state links;
} dpi_row;
extern const dpi_row dpi_empty_row; /* All NaN. */

/* A state of angles and rates, as the user sees it. */
void dpi_public_row(const dpi_model *model, const dpi_state *state, double *row);
/* The same for a state of a motion, which rounding must not put past a stop. */
void dpi_show_row(const dpi_model *model, const dpi_state *state, double *row);
dp_state dpi_shown_state(const dpi_model *model, const dpi_state *state);
dp_canonical dpi_public_canonical(const dpi_model *model, const dpi_state *state);

/* Puts each joint of a row that is past a stop, by no more than `rounding` times the size of its
 * angles, on that stop. `p` holds the parameters. */
void dpi_confine(const double *p, bool has_cart, double rounding, double *y);

/* Refuses a state that lies past a stop. */
dp_status dpi_check_stops(const dpi_model *model, const dpi_state *state, dp_status status,
                          dp_failure *failure);

/* Turns a row of momenta of either kind into one of rates. */
void dpi_find_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                    double *y);

/* Converts in place. The angles of `y` are wrapped. */
void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double *y);
void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double *y);

/* Copies the rates or momenta of a row: the links', and any cart's. */
DPI_INLINE void dpi_copy_rates(const dpi_model *model, const double *from, double *to) {
    to[2] = from[2];
    to[3] = from[3];
    if (dpi_has_cart(model)) {
        to[DPI_CART_V] = from[DPI_CART_V];
    }
}

DPI_INLINE void dpi_make_still(const dpi_model *model, double *y) {
    dpi_copy_rates(model, (const double[DPI_CART_V + 1]){0}, y);
}

/* The larger of the two rates in a vector, or of the rates that its momenta stand for. */
DPI_INLINE double dpi_rate_size(const dpi_model *model, dpi_variables variables,
                                const double y[4]) {
    const double first =
        variables == DPI_RATES ? fabs(y[2]) : fabs(y[2]) / model->coefficients.inertia[0];
    const double second =
        variables == DPI_RATES ? fabs(y[3]) : fabs(y[3]) / model->coefficients.inertia[1];
    return first > second ? first : second;
}

#endif
