/* State-transition matrices. */
#include "fixtures.h"

static void transition(const dp_system *system, double duration, double matrix[16]) {
    assert_ok(dp_transition_matrix(system, DP_LAGRANGIAN, duration, matrix, NULL));
}

/* Central differences of order 4 between whole runs. It moves the system. */
static void difference_runs(dp_system *system, int32_t formulation, double duration,
                            double matrix[16]) {
    static const double offset[4] = {-2, -1, 1, 2};
    static const double weight[4] = {1, -8, 8, -1};
    const double step = 0x1p-15;
    const double t = time_now(system);
    double start[4];
    read_variables(system, formulation, start);
    memset(matrix, 0, 16 * sizeof(double));
    for (int n = 0; n < 16; n++) {
        double y[4] = {start[0], start[1], start[2], start[3]};
        y[n / 4] += offset[n % 4] * step;
        assert_ok(dp_set_time(system, t));
        write_variables(system, formulation, y);
        assert_ok(dp_advance_to(system, t + duration));
        read_variables(system, formulation, y);
        for (int i = 0; i < 4; i++) {
            matrix[4 * i + n / 4] += weight[n % 4] * y[i] / (12 * step);
        }
    }
    assert_ok(dp_set_time(system, t));
    write_variables(system, formulation, start);
}

static void compare_with_runs(unsigned models, bool with_callback) {
    uint64_t seed = 12;
    for (unsigned n = 0; n < models; n++) {
        set_context("model %u", n);
        dp_system *system = new_random_system(&seed, (5 * n) % (WITH_EVERY_FORCE + 1));
        const int32_t formulation = (int32_t)(random_bits(&seed) % 2);
        const double duration = random_between(&seed, -0.7, 0.7);
        assert_ok(dp_set_time(system, 3));
        if (with_callback) {
            assert_ok(dp_add_force(system, tangled_force, NULL, NULL));
        }
        double matrix[16];
        double differenced[16];
        double end[4];
        double expected_end[4];
        assert_ok(dp_transition_matrix(system, formulation, duration, matrix, end));
        difference_runs(system, formulation, duration, differenced);
        assert_matrix_close(matrix, differenced, 1e-8);
        assert_ok(dp_advance_by(system, duration));
        read_variables(system, formulation, expected_end);
        for (int v = 0; v < 4; v++) {
            assert_close(end[v], expected_end[v], 1e-11);
        }
        dp_destroy(system);
    }
}

TEST(builtin_forces_agree_with_neighbouring_runs) {
    compare_with_runs(96, false);
}

TEST(callbacks_agree_with_neighbouring_runs) {
    compare_with_runs(16, true);
}

TEST(the_series_and_the_sampled_jacobian_agree_to_twelve_digits) {
    uint64_t seed = 13;
    for (unsigned forces = 0; forces <= WITH_EVERY_FORCE; forces++) {
        dp_system *system = new_random_system(&seed, forces);
        double by_series[16];
        double by_samples[16];
        transition(system, 1, by_series);
        assert_ok(dp_add_force(system, no_force, NULL, NULL));
        transition(system, 1, by_samples);
        assert_matrix_close(by_samples, by_series, 1e-12);
        dp_destroy(system);
    }
}

TEST(the_hamiltonian_flow_is_symplectic) {
    uint64_t seed = 14;
    for (int n = 0; n < 20; n++) {
        dp_system *system = new_random_system(&seed, WITH_WIND | WITH_TORQUES);
        double m[16];
        assert_ok(dp_transition_matrix(system, DP_HAMILTONIAN, 1, m, NULL));
        for (int a = 0; a < 4; a++) {
            for (int b = a + 1; b < 4; b++) {
                const double form =
                    m[a] * m[8 + b] - m[8 + a] * m[b] + m[4 + a] * m[12 + b] - m[12 + a] * m[4 + b];
                assert_close(form, b == a + 2, 1e-10);
            }
        }
        dp_destroy(system);
    }
}

/* The motion's own series is zero here. The modes are (1, +-sqrt 2). */
TEST(at_an_equilibrium_the_modes_swing) {
    const double t = 50;
    const double slow = cos(sqrt((2 - sqrt(2)) * STANDARD_GRAVITY) * t);
    const double fast = cos(sqrt((2 + sqrt(2)) * STANDARD_GRAVITY) * t);
    dp_system *system = new_variant(DP_M1, 1, (dp_state){0, 0, 0, 0});
    for (int callbacks = 0; callbacks < 2; callbacks++) {
        double matrix[16];
        transition(system, t, matrix);
        assert_close(matrix[0], (slow + fast) / 2, 1e-12);
        assert_close(matrix[4], (slow - fast) / sqrt(2), 1e-12);
        assert_ok(dp_add_force(system, no_force, NULL, NULL));
    }
    dp_destroy(system);
}

/* Centrifugal force bends the elbow back at sqrt(5) times the spin, for equal point masses. */
TEST(in_rigid_rotation_the_elbow_swings) {
    dp_system *system = new_variant(DP_GRAVITY, 0, (dp_state){0, 0, 2, 2});
    double matrix[16];
    transition(system, 20, matrix);
    assert_close(matrix[0] - matrix[4], cos(sqrt(5) * 2 * 20), 1e-12);
    start_from(system, wild_start());
    transition(system, 1e9, matrix);
    assert_matrix_close(matrix, (double[]){1, 0, 1e9, 0, 0, 1, 0, 1e9, 0, 0, 1, 0, 0, 0, 0, 1}, 0);
    dp_destroy(system);
}

/* A spring on link 1 that stiffens at t = 0.3. */
static int32_t switched_spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = -(t < 0.3 ? 8 : 50) * state->theta1;
    return 0;
}

/* Uncoupled, link 1 has an inertia of 2, so its frequency goes from 2 to 5. */
TEST(a_force_that_changes_with_time_counts_even_at_rest) {
    dp_system *system = new_variant(DP_GRAVITY, 0, (dp_state){0, 0, 0, 0});
    assert_ok(dp_set_parameters(system, 2, (int32_t[]){DP_C2, DP_I2}, (double[]){0, 1}));
    assert_ok(dp_add_force(system, switched_spring, NULL, NULL));
    double matrix[16];
    transition(system, 2, matrix);
    assert_close(matrix[0], cos(0.6) * cos(8.5) - 0.4 * sin(0.6) * sin(8.5), 1e-6);
    dp_destroy(system);
}

static int32_t force_until_two(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state, (void)load, (void)user;
    return t < 0 || t > 2;
}

TEST(callbacks_see_no_time_outside_the_span) {
    dp_system *system = new_system();
    assert_ok(dp_add_force(system, force_until_two, NULL, NULL));
    double matrix[16];
    transition(system, 2, matrix);
    assert_same_bits(spectrum_over(system, 2).duration, 2);
    assert_status(dp_transition_matrix(system, 0, 2.01, matrix, NULL), DP_ERROR_CALLBACK);
    dp_destroy(system);
}

TEST(a_light_link_whips_without_spoiling_the_matrix) {
    const struct {
        double m1;
        double tolerance;
    } cases[] = {{1e-4, 1e-8}, {1e-8, 1e-6}, {1e-12, 1e-3}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        set_context("m1 = %g", cases[n].m1);
        dp_system *system = new_variant(DP_M1, cases[n].m1, wild_start());
        double matrix[16];
        double differenced[16];
        difference_runs(system, DP_LAGRANGIAN, 1, differenced);
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
        transition(system, 1, matrix);
        assert_matrix_close(matrix, differenced, cases[n].tolerance);
        dp_destroy(system);
    }
}

TEST(the_error_follows_the_tolerance) {
    dp_system *system = new_system();
    double exact[16];
    transition(system, 1, exact);
    for (int callbacks = 0; callbacks < 2; callbacks++) {
        for (int digits = 3; digits <= 12; digits += 3) {
            double matrix[16];
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, pow(10, -digits)));
            transition(system, 1, matrix);
            assert_matrix_close(matrix, exact, 30 * pow(10, -digits));
        }
        assert_ok(dp_add_force(system, no_force, NULL, NULL));
    }
    dp_destroy(system);
}

TEST(the_method_events_and_clock_play_no_part) {
    dp_system *system = new_system();
    double plain[16];
    double configured[16];
    transition(system, 3, plain);
    assert_ok(dp_set_method(system, "rk4"));
    assert_ok(dp_set_formulation(system, DP_HAMILTONIAN));
    assert_ok(dp_add_angle_event(system, 1, 0, DP_FALLING, DP_STOP, NULL));
    assert_ok(dp_set_time(system, 1e30));
    transition(system, 3, configured);
    assert_memory_equal(configured, plain, sizeof plain);
    assert_same_state(state_now(system), wild_start());
    dp_destroy(system);
}

TEST(no_time_gives_the_identity_and_long_damping_gives_zero) {
    dp_system *system = new_system();
    double matrix[16];
    assert_ok(dp_transition_matrix(system, DP_HAMILTONIAN, 0, matrix, NULL));
    assert_matrix_close(matrix, (double[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 0);
    set_drag(system, 4);
    transition(system, 400, matrix);
    assert_matrix_close(matrix, (double[16]){0}, 0);
    dp_destroy(system);
}

TEST(bad_input_is_refused_and_nothing_is_written) {
    dp_system *system = new_system();
    double m[16] = {0};
    assert_status(dp_transition_matrix(NULL, 0, 1, m, NULL), DP_ERROR_NULL);
    assert_status(dp_transition_matrix(system, 0, 1, NULL, NULL), DP_ERROR_NULL);
    assert_status(dp_transition_matrix(system, -1, 1, m, NULL), DP_ERROR_ARGUMENT);
    assert_status(dp_transition_matrix(system, 0, NAN, m, NULL), DP_ERROR_ARGUMENT);
    assert_status(dp_transition_matrix(system, 0, INFINITY, m, NULL), DP_ERROR_ARGUMENT);
    assert_status(dp_transition_matrix(system, 0, 1e4, m, NULL), DP_ERROR_DIVERGED);
    start_from(system, (dp_state){0.1, 0, 0, 0});
    assert_status(dp_transition_matrix(system, 0, 1e30, m, NULL), DP_ERROR_TOO_MANY_STEPS);
    start_from(system, (dp_state){0, 1, 1e40, 1e40});
    assert_status(dp_transition_matrix(system, 0, 1e-38, m, NULL), DP_ERROR_DIVERGED);
    assert_ok(dp_set_parameter(system, DP_M1, 1e-14));
    assert_status(dp_transition_matrix(system, 0, 1, m, NULL), DP_ERROR_UNSUPPORTED);
    assert_matrix_close(m, (double[16]){0}, 0);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtin_forces_agree_with_neighbouring_runs),
        cmocka_unit_test(callbacks_agree_with_neighbouring_runs),
        cmocka_unit_test(the_series_and_the_sampled_jacobian_agree_to_twelve_digits),
        cmocka_unit_test(the_hamiltonian_flow_is_symplectic),
        cmocka_unit_test(at_an_equilibrium_the_modes_swing),
        cmocka_unit_test(in_rigid_rotation_the_elbow_swings),
        cmocka_unit_test(a_force_that_changes_with_time_counts_even_at_rest),
        cmocka_unit_test(callbacks_see_no_time_outside_the_span),
        cmocka_unit_test(a_light_link_whips_without_spoiling_the_matrix),
        cmocka_unit_test(the_error_follows_the_tolerance),
        cmocka_unit_test(the_method_events_and_clock_play_no_part),
        cmocka_unit_test(no_time_gives_the_identity_and_long_damping_gives_zero),
        cmocka_unit_test(bad_input_is_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
