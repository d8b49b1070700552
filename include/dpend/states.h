/* Systems with more than four states: a cart, and a formula's own.
 *
 * A *row* is the whole state as plain doubles: theta1, theta2, omega1 and omega2; then cart_x and
 * cart_v if there is a cart; then the formula's states, in the order of its text. Its `width` is
 * their number. The caller says how wide its rows are, and any other width than the system's gives
 * DP_ERROR_ARGUMENT. In DP_HAMILTONIAN variables, momenta stand in place of the three rates.
 *
 * A dp_state is the first four numbers of a row. dp_get_state and dp_set_state read and change only
 * those, and the state that a force callback or an event function sees is the start of a whole row,
 * which NaN fills up to DP_MAX_WIDTH. A call that would need more than a dp_state holds gives
 * DP_ERROR_UNSUPPORTED, and names the cause. Ensembles take rows by `width` in dp_members, and
 * methods by `takes_rows` in dp_integrator. */
#ifndef DPEND_STATES_H
#define DPEND_STATES_H

#include "observables.h"

DP_BEGIN_DECLS

/** No row of this version is wider. */
enum { DP_MAX_WIDTH = 14 };

/** The name of the state at `index` in a row, or NULL past the last. It lasts as long as the text
 * of the formula does. */
DP_API dp_status dp_get_state_name(const dp_system *system, int32_t index, const char **name);

/** The current row, in the variables of `formulation`.
 * Lengths: row[width]. */
DP_API dp_status dp_get_row(const dp_system *system, int32_t formulation, size_t width,
                            double *row);

/** As dp_set_state, from a whole row. Each state past the fourth is at most 1e100 in size.
 * Lengths: row[width]. */
DP_API dp_status dp_set_row(dp_system *system, int32_t formulation, size_t width,
                            const double *row);

/** As dp_sample, for whole rows.
 * Lengths: times[count], rows[count * width]. */
DP_API dp_status dp_sample_rows(dp_system *system, size_t count, const double *times, size_t width,
                                double *rows, size_t *filled);

/** What can be measured on `rows`, which are in the variables of `formulation`. `converted`
 * receives them in the other formulation. Each of the three outputs may be NULL.
 * Lengths: rows[count * width], converted[count * width], energies[count], momenta[count]. */
DP_API dp_status dp_observe_rows(const dp_system *system, int32_t formulation, size_t count,
                                 size_t width, const double *rows, double *converted,
                                 dp_energy *energies, dp_momentum *momenta);

/** As dp_derivative_of, for a whole row.
 * Lengths: row[width], derivative[width]. */
DP_API dp_status dp_derivative_of_row(const dp_system *system, int32_t formulation, double t,
                                      size_t width, const double *row, double *derivative);

/** The matrix [A B] of the derivatives of dp_derivative_of_row: by the row, and then by each of the
 * parameters `by` (may be NULL if there are none), such as DP_CART_FORCE. It is `width` x (`width`
 * + `by_count`). It refuses what dp_jacobian_of does, and parameters with DP_HAMILTONIAN.
 * Lengths: row[width], by[by_count], matrix[width * (width + by_count)]. */
DP_API dp_status dp_linearisation_of_row(const dp_system *system, int32_t formulation, double t,
                                         size_t width, const double *row, size_t by_count,
                                         const int32_t *by, double *matrix);

/** As dp_backpropagate, for whole rows.
 * Lengths: matrices[count * (knot_count - 1) * width * (width + by_count)],
 * by_rows[count * knot_count * width], by_starts[count * width],
 * by_parameters[count * (knot_count - 1) * by_count]. */
DP_API dp_status dp_backpropagate_rows(size_t count, size_t knot_count, size_t width,
                                       size_t by_count, const double *matrices,
                                       const double *by_rows, double *by_starts,
                                       double *by_parameters);

DP_END_DECLS

#endif
