/* The timed loops that run in C: dpend through its public API, GSL, and the textbook RK4. */
#include "loops.h"

#include <dpend/dpend.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdlib.h>
#include <time.h>

static int gsl_lagrangian(double t, const double y[], double derivative[], void *user) {
    (void)t;
    (void)user;
    lagrangian_derivative(y, derivative);
    return GSL_SUCCESS;
}

static int gsl_hamiltonian(double t, const double y[], double derivative[], void *user) {
    (void)t;
    (void)user;
    hamiltonian_derivative(y, derivative);
    return GSL_SUCCESS;
}

int bench_gsl(int hamiltonian, double tolerance, double duration, double y[4]) {
    gsl_odeiv2_system system = {hamiltonian ? gsl_hamiltonian : gsl_lagrangian, NULL, 4, NULL};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-2, tolerance, tolerance);
    double t = 0;
    const int status = gsl_odeiv2_driver_apply(driver, &t, duration, y);
    gsl_odeiv2_driver_free(driver);
    return status;
}

static inline void rk4_step(void (*derivative)(const double *, double *), double h, double y[4]) {
    const double offset[4] = {0, h / 2, h / 2, h};
    double k[4][4];
    derivative(y, k[0]);
    for (int stage = 1; stage < 4; stage++) {
        double trial[4];
        for (int v = 0; v < 4; v++) {
            trial[v] = y[v] + offset[stage] * k[stage - 1][v];
        }
        derivative(trial, k[stage]);
    }
    for (int v = 0; v < 4; v++) {
        y[v] += h / 6 * (k[0][v] + 2 * k[1][v] + 2 * k[2][v] + k[3][v]);
    }
}

void bench_textbook(double h, size_t steps, size_t members, double *y) {
    for (size_t step = 0; step < steps; step++) {
        for (size_t member = 0; member < members; member++) {
            rk4_step(lagrangian_derivative, h, y + 4 * member);
        }
    }
}

void bench_tutorial(double h, size_t steps, size_t members, double *y) {
    for (size_t n = 0; n < steps * members; n++) {
        rk4_step(tutorial_derivative, h, y + 4 * (members > 1 ? n % members : 0));
    }
}

int bench_steps(dp_system *system, size_t steps) {
    dp_status status = DP_OK;
    for (size_t step = 0; step < steps && status == DP_OK; step++) {
        status = dp_step(system);
    }
    return status;
}

static double seconds_since(const struct timespec *start) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec - start->tv_sec) + 1e-9 * (double)(now.tv_nsec - start->tv_nsec);
}

int bench_frames(dp_system *system, size_t frames, double *seconds) {
    dp_status status = DP_OK;
    for (size_t frame = 0; frame < frames && status == DP_OK; frame++) {
        struct timespec start = {0};
        if (seconds != NULL) {
            (void)timespec_get(&start, TIME_UTC);
        }
        dp_state state;
        status = dp_advance_by(system, 1.0 / 60);
        (void)dp_get_state(system, &state);
        if (seconds != NULL) {
            seconds[frame] = seconds_since(&start);
        }
    }
    return status;
}

static void *allocate_and_tell(size_t size, void *user) {
    *(size_t *)user += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *user) {
    (void)size;
    (void)user;
    free(block);
}

size_t bench_handle_bytes(void) {
    size_t bytes = 0;
    const dp_allocator allocator = {allocate_and_tell, release, &bytes};
    dp_system *system = NULL;
    (void)dp_create(&allocator, &system, 0, NULL);
    (void)dp_destroy(system);
    return bytes;
}

typedef double four __attribute__((vector_size(32)));

/* Seven independent chains of each kind are enough to fill the pipes. */
double bench_peak(size_t rounds, double seed) {
    enum { CHAINS = 7 };
    four product[CHAINS];
    four sum[CHAINS];
    const four one = {seed, seed, seed, seed};
    for (int n = 0; n < CHAINS; n++) {
        product[n] = one * (double)(n + 1);
        sum[n] = one * (double)(n + 9);
    }
    for (size_t round = 0; round < rounds; round++) {
#pragma GCC unroll 7
        for (int n = 0; n < CHAINS; n++) {
            product[n] *= one;
            sum[n] += one;
        }
    }
    four total = one;
    for (int n = 0; n < CHAINS; n++) {
        total += product[n] + sum[n];
    }
    return total[0] + total[1] + total[2] + total[3];
}
