/* Systems with extra states: short forms of the calls on rows, and a second opinion on the cart. */
#ifndef SUPPORT_ROWS_H
#define SUPPORT_ROWS_H

#include "pendulum.h"

/* The numbers past the width are 0. */
typedef struct {
    double y[DP_MAX_WIDTH];
} whole_row;

size_t width_of(const dp_system *system);
whole_row row_now(const dp_system *system);
whole_row row_after(dp_system *system, double t);
void start_from_row(dp_system *system, whole_row start);

/* The id for a derivative by a state or a parameter. */
int32_t state_or_parameter(const dp_system *system, const char *name);

/* The largest difference. NaN counts as infinite. */
double row_distance(whole_row a, whole_row b);

/* The derivatives of the row at `t`, from the system's own, by `by`: exact, and by central
 * differences over `h`. */
dp_status exact_slope(const dp_system *system, double t, int32_t by, whole_row *slope);
dp_status differenced_slope(const dp_system *system, double t, int32_t by, double h,
                            whole_row *slope);

/* The derivative of six states by d'Alembert's principle, from Cartesian positions, with every
 * smooth built-in force. `loads` are added to the torques on the two angles and the cart's force.
 */
whole_row newton_on_cart(const double *parameters, whole_row state, const double loads[3]);

#endif
