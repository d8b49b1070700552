#include "fixtures.h"

dp_system *new_variant(int32_t parameter, double value, dp_state start) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, parameter, value));
    start_from(system, start);
    return system;
}

dp_state wild_start(void) {
    return (dp_state){2 * PI / 3, -PI / 6, 0, 0};
}

void set_drag(dp_system *system, double drag) {
    assert_ok(dp_set_parameter(system, DP_DRAG1, drag));
    assert_ok(dp_set_parameter(system, DP_DRAG2, drag));
}

void write_variables(dp_system *system, int32_t formulation, const double y[4]) {
    if (formulation == DP_LAGRANGIAN) {
        start_from(system, (dp_state){y[0], y[1], y[2], y[3]});
    } else {
        assert_ok(dp_set_canonical(system, &(dp_canonical){y[0], y[1], y[2], y[3]}));
    }
}

void assert_matrix_close(const double actual[16], const double expected[16], double tolerance) {
    double largest = 0;
    for (int n = 0; n < 16; n++) {
        largest = fmax(largest, fabs(expected[n]));
    }
    for (int n = 0; n < 16; n++) {
        assert_close(actual[n], expected[n], tolerance * largest);
    }
}

dp_lyapunov *new_estimate(const dp_system *system) {
    dp_lyapunov *lyapunov = NULL;
    assert_ok(dp_lyapunov_create(system, &lyapunov, 0, NULL));
    return lyapunov;
}

dp_spectrum spectrum_now(const dp_lyapunov *lyapunov) {
    dp_spectrum spectrum;
    assert_ok(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
    return spectrum;
}

dp_spectrum spectrum_over(const dp_system *system, double duration) {
    dp_lyapunov *lyapunov = new_estimate(system);
    assert_ok(dp_lyapunov_advance_to(lyapunov, duration));
    const dp_spectrum spectrum = spectrum_now(lyapunov);
    assert_ok(dp_lyapunov_destroy(lyapunov));
    return spectrum;
}

double horizon_of(dp_spectrum spectrum, double start_error, double allowed_error) {
    double horizon = NAN;
    assert_ok(dp_predictability_horizon(&spectrum, start_error, allowed_error, &horizon));
    return horizon;
}

int32_t no_force(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state, (void)load, (void)user;
    return 0;
}

int32_t tangled_force(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = sin(3 * t) * cos(state->theta2) - 0.2 * state->omega2;
    load->q2 = 0.1 * sin(state->omega1);
    load->fx1 = 0.3 * state->theta1;
    load->fy2 = cos(state->theta1 + t) * tanh(state->omega2);
    return 0;
}

int32_t failing_force(double t, const dp_state *state, dp_load *load, void *calls_left) {
    (void)t, (void)state, (void)load;
    int *left = calls_left;
    return (*left)-- == 0 ? 7 : 0;
}
