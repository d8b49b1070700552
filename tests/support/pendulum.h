/* Short forms of the calls that every test makes. Each fails the test if the library refuses. */
#ifndef SUPPORT_PENDULUM_H
#define SUPPORT_PENDULUM_H

#include <dpend/dpend.h>

/* The count is that of the parameters of the rigid body and its constant forces. */
enum { PARAMETER_COUNT = DP_PIVOT_AY + 1, METHOD_COUNT = 6 };

/* Every built-in method but "auto": the two adaptive ones, then rk4, then Gauss by order. */
extern const char *const METHODS[METHOD_COUNT];

dp_system *new_system(void);
dp_system *new_system_with(const char *method);

/* A new system from a list such as "m2=3 dry1=0.5", and a formula. Either may be "". */
dp_system *new_model(const char *settings, const char *formula);
dp_system *new_copy(const dp_system *system);

/* A copy that has gone to time t in `frames`. Each is carried on by a new system, from a copy or
 * from a snapshot that must fit in `capacity` bytes. */
dp_system *new_copy_by_frames(const dp_system *original, double t, int frames, size_t capacity);
int32_t id_of(const dp_system *system, const char *name);

/* Sets all parameters, indexed by their ids. */
void set_model(dp_system *system, const double parameters[PARAMETER_COUNT]);
void start_from(dp_system *system, dp_state state);
dp_state state_after(dp_system *system, double t);

/* The current angles, and the rates or momenta. */
void read_variables(const dp_system *system, int32_t formulation, double y[4]);

dp_state state_now(const dp_system *system);
dp_energy energy_now(const dp_system *system);
double time_now(const dp_system *system);
double variation_now(const dp_system *system);
double count_now(const dp_system *system, int32_t counter);
double parameter_now(const dp_system *system, int32_t parameter);

#endif
