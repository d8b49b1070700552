/* The default pendulum's equations for the peers, with no wasted operation, and the timed loops. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include <dpend/observables.h>
#include <math.h>

#define BENCH_GRAVITY 9.80665

static inline void lagrangian_derivative(const double y[4], double derivative[4]) {
    const double s = sin(y[0] - y[1]);
    const double c = cos(y[0] - y[1]);
    const double torque1 = -2 * BENCH_GRAVITY * sin(y[0]) - s * y[3] * y[3];
    const double torque2 = -BENCH_GRAVITY * sin(y[1]) + s * y[2] * y[2];
    const double inverse_det = 1 / (1 + s * s);
    derivative[0] = y[2];
    derivative[1] = y[3];
    derivative[2] = (torque1 - c * torque2) * inverse_det;
    derivative[3] = (2 * torque2 - c * torque1) * inverse_det;
}

/* The closed form that most tutorials print, for equal masses and lengths. */
static inline void tutorial_derivative(const double y[4], double derivative[4]) {
    const double s = sin(y[0] - y[1]);
    const double c = cos(y[0] - y[1]);
    const double denominator = 3 - cos(2 * y[0] - 2 * y[1]);
    derivative[0] = y[2];
    derivative[1] = y[3];
    derivative[2] = (-3 * BENCH_GRAVITY * sin(y[0]) - BENCH_GRAVITY * sin(y[0] - 2 * y[1]) -
                     2 * s * (y[3] * y[3] + y[2] * y[2] * c)) /
                    denominator;
    derivative[3] =
        2 * s * (2 * y[2] * y[2] + 2 * BENCH_GRAVITY * cos(y[0]) + y[3] * y[3] * c) / denominator;
}

static inline void hamiltonian_derivative(const double y[4], double derivative[4]) {
    const double s = sin(y[0] - y[1]);
    const double c = cos(y[0] - y[1]);
    const double omega1 = (y[2] - c * y[3]) / (1 + s * s);
    const double omega2 = y[3] - c * omega1;
    derivative[0] = omega1;
    derivative[1] = omega2;
    derivative[2] = -2 * BENCH_GRAVITY * sin(y[0]) - s * omega1 * omega2;
    derivative[3] = -BENCH_GRAVITY * sin(y[1]) + s * omega1 * omega2;
}

DP_BEGIN_DECLS

/* GSL's rk8pd and Boost's Fehlberg 7(8) or Bulirsch-Stoer. Each returns 0 on success. */
int bench_gsl(int hamiltonian, double tolerance, double duration, double y[4]);
int bench_boost_fehlberg(int hamiltonian, double tolerance, double duration, double y[4]);
int bench_boost_bulirsch(int hamiltonian, double tolerance, double duration, double y[4]);

/* `y` has four values a member. */
void bench_textbook(double h, size_t steps, size_t members, double *y);
void bench_tutorial(double h, size_t steps, size_t members, double *y);

int bench_steps(dp_system *system, size_t steps);

/* 60 Hz frames. `seconds` may be NULL, or receives each frame's cost. */
int bench_frames(dp_system *system, size_t frames, double *seconds);

/* A crowd of copies of one system. A frame takes each pivot's move along x and y. */
int bench_handles_create(size_t count, const dp_system *original, dp_system **handles);
int bench_handles_frame(size_t count, dp_system **handles, double duration, const double *moves,
                        dp_points *points);
void bench_handles_destroy(size_t count, dp_system **handles);

size_t bench_handle_bytes(void);

/* 56 separate multiplications and additions a round. Pass a seed of 1. */
double bench_peak(size_t rounds, double seed);

DP_END_DECLS

#endif
