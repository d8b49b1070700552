/* What the suites of this folder share. */
#ifndef ANALYSIS_FIXTURES_H
#define ANALYSIS_FIXTURES_H

#include "support.h"

#define STANDARD_GRAVITY 9.80665

/* The default pendulum, with one parameter changed, from `start`. */
dp_system *new_variant(int32_t parameter, double value, dp_state start);

/* The default start. */
dp_state wild_start(void);

/* Sets drag1 and drag2. */
void set_drag(dp_system *system, double drag);

void write_variables(dp_system *system, int32_t formulation, const double y[4]);

/* Entries differ by at most `tolerance` times the largest that is expected. */
void assert_matrix_close(const double actual[16], const double expected[16], double tolerance);

dp_lyapunov *new_estimate(const dp_system *system);
dp_spectrum spectrum_now(const dp_lyapunov *lyapunov);
dp_spectrum spectrum_over(const dp_system *system, double duration);
double horizon_of(dp_spectrum spectrum, double start_error, double allowed_error);

/* Force callbacks. */
int32_t no_force(double t, const dp_state *state, dp_load *load, void *user);
int32_t tangled_force(double t, const dp_state *state, dp_load *load, void *user);

/* No force, but it fails once the `int` at `calls_left` has counted down to zero. */
int32_t failing_force(double t, const dp_state *state, dp_load *load, void *calls_left);

#endif
