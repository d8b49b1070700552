/* Mass matrix, inverse dynamics, linearisation, normal modes and conventions. */
#include "fixtures.h"

static void set_torques(dp_system *system, const double torques[2]) {
    assert_ok(dp_set_parameters(system, 2, (int32_t[]){DP_TORQUE1, DP_TORQUE2}, torques));
}

static void derivative_now(const dp_system *system, double t, double derivative[4]) {
    double y[4];
    read_variables(system, DP_LAGRANGIAN, y);
    assert_ok(dp_derivative_of(system, DP_LAGRANGIAN, t, y, derivative));
}

/* Every other one has a callback. */
static dp_system *new_robot(uint64_t *seed, int n) {
    set_context("model %d", n);
    dp_system *system = new_random_system(seed, WITH_EVERY_FORCE);
    if (n % 2 == 1) {
        assert_ok(dp_add_force(system, tangled_force, NULL, NULL));
    }
    return system;
}

TEST(the_mass_matrix_gives_the_kinetic_energy) {
    uint64_t seed = 51;
    for (int n = 0; n < 100; n++) {
        dp_system *system = new_robot(&seed, n);
        const dp_state s = state_now(system);
        double m[4];
        assert_ok(dp_mass_matrix_of(system, &s, m));
        assert_same_bits(m[1], m[2]);
        const double twice = m[0] * s.omega1 * s.omega1 + 2 * m[1] * s.omega1 * s.omega2 +
                             m[3] * s.omega2 * s.omega2;
        assert_close(twice / 2, energy_now(system).kinetic, 1e-13);
        dp_destroy(system);
    }
}

TEST(holding_both_links_level_takes_the_torques_of_statics) {
    dp_system *system = new_variant(DP_TORQUE1, 99, wild_start());
    const dp_state level = {PI / 2, PI / 2, 0, 0};
    double bias[2];
    double torques[2];
    assert_ok(dp_bias_of(system, 0, &level, bias));
    assert_ok(dp_inverse_dynamics_of(system, 0, &level, (double[]){0, 0}, torques));
    assert_close(bias[0], 2 * STANDARD_GRAVITY, 1e-14);
    assert_close(bias[1], STANDARD_GRAVITY, 1e-14);
    assert_close(torques[0], 3 * STANDARD_GRAVITY, 1e-14);
    assert_close(torques[1], STANDARD_GRAVITY, 1e-14);
    dp_destroy(system);
}

TEST(inverse_dynamics_inverts_forward_dynamics) {
    uint64_t seed = 52;
    for (int n = 0; n < 400; n++) {
        dp_system *system = new_robot(&seed, n);
        const dp_state state = state_now(system);
        double derivative[4];
        double torques[2];
        derivative_now(system, 0.7, derivative);
        assert_ok(dp_inverse_dynamics_of(system, 0.7, &state, &derivative[2], torques));
        assert_close(torques[0], parameter_now(system, DP_TORQUE1), 1e-12);
        assert_close(torques[1], parameter_now(system, DP_TORQUE2), 1e-12);

        const double wanted[2] = {random_between(&seed, -9, 9), random_between(&seed, -9, 9)};
        assert_ok(dp_inverse_dynamics_of(system, 0.7, &state, wanted, torques));
        set_torques(system, torques);
        derivative_now(system, 0.7, derivative);
        assert_close(derivative[2], wanted[0], 1e-11);
        assert_close(derivative[3], wanted[1], 1e-11);
        dp_destroy(system);
    }
}

/* The dynamics are linear in the torques, so B is a plain difference. */
TEST(a_and_b_are_the_derivatives_at_the_given_torques) {
    uint64_t seed = 53;
    for (int n = 0; n < 200; n++) {
        dp_system *system = new_robot(&seed, n);
        const dp_state state = state_now(system);
        const double torques[2] = {random_between(&seed, -9, 9), random_between(&seed, -9, 9)};
        double a[16];
        double b[8];
        assert_ok(dp_linearisation_of(system, 0.7, &state, torques, a, b));

        double y[4];
        double jacobian[16];
        double base[4];
        set_torques(system, torques);
        read_variables(system, DP_LAGRANGIAN, y);
        assert_ok(dp_jacobian_of(system, DP_LAGRANGIAN, 0.7, y, jacobian));
        assert_matrix_close(a, jacobian, 1e-15);
        derivative_now(system, 0.7, base);
        for (int motor = 0; motor < 2; motor++) {
            double pushed[4];
            set_torques(system, (double[]){torques[0] + (motor == 0), torques[1] + (motor == 1)});
            derivative_now(system, 0.7, pushed);
            for (int i = 0; i < 4; i++) {
                assert_close(b[2 * i + motor], pushed[i] - base[i], 1e-11);
            }
        }
        dp_destroy(system);
    }
}

static dp_modes modes_at(const dp_system *system, int32_t equilibrium) {
    dp_modes modes;
    assert_ok(dp_normal_modes(system, equilibrium, &modes));
    return modes;
}

TEST(equal_point_masses_and_equal_rods_have_the_textbook_modes) {
    const double length = 0.4;
    const double unit = sqrt(STANDARD_GRAVITY / length);
    dp_system *system = new_variant(DP_L1, length, wild_start());
    assert_ok(dp_set_parameter(system, DP_L2, length));
    dp_modes modes = modes_at(system, DP_DOWN_DOWN);
    assert_close(sqrt(modes.omega_squared[0]) / unit, sqrt(2 - sqrt(2)), 1e-15);
    assert_close(sqrt(modes.omega_squared[1]) / unit, sqrt(2 + sqrt(2)), 1e-15);
    assert_close(modes.shapes[0][1] / modes.shapes[0][0], sqrt(2), 1e-15);
    assert_close(modes.shapes[1][1] / modes.shapes[1][0], -sqrt(2), 1e-15);

    assert_ok(dp_set_shape(system, DP_SHAPE_RODS));
    modes = modes_at(system, DP_DOWN_DOWN);
    assert_close(sqrt(modes.omega_squared[0]) / unit, 0.855695, 5e-7);
    assert_close(sqrt(modes.omega_squared[1]) / unit, 2.295166, 5e-7);
    dp_destroy(system);
}

TEST(only_the_lowest_equilibrium_is_stable) {
    for (int sign = -1; sign <= 1; sign++) {
        dp_system *system = new_variant(DP_GRAVITY, sign, wild_start());
        for (int32_t at = DP_DOWN_DOWN; at <= DP_UP_UP; at++) {
            const bool lowest = (sign > 0 && at == DP_DOWN_DOWN) || (sign < 0 && at == DP_UP_UP);
            assert_int_equal(modes_at(system, at).stable, lowest);
        }
        dp_destroy(system);
    }
}

static void assert_modes_solve_the_linearisation(const dp_system *system) {
    static const dp_state equilibria[] = {
        [DP_DOWN_DOWN] = {0, 0, 0, 0},
        [DP_DOWN_UP] = {0, PI, 0, 0},
        [DP_UP_DOWN] = {PI, 0, 0, 0},
        [DP_UP_UP] = {PI, PI, 0, 0},
    };
    for (int32_t at = DP_DOWN_DOWN; at <= DP_UP_UP; at++) {
        const dp_modes modes = modes_at(system, at);
        const double *square = modes.omega_squared;
        double a[16];
        double b[8];
        assert_ok(dp_linearisation_of(system, 0, &equilibria[at], (double[]){0, 0}, a, b));
        const double tolerance = 1e-14 * (fabs(square[0]) + fabs(square[1]));
        assert_at_most(square[0], square[1]);
        assert_close(square[0] + square[1], -(a[8] + a[13]), tolerance);
        for (int n = 0; n < 2; n++) {
            const double *x = modes.shapes[n];
            assert_at_most(0, x[0]);
            assert_close(hypot(x[0], x[1]), 1, 1e-15);
            assert_close(a[8] * x[0] + a[9] * x[1], -square[n] * x[0], tolerance);
            assert_close(a[12] * x[0] + a[13] * x[1], -square[n] * x[1], tolerance);
        }
    }
}

TEST(modes_are_eigenvectors_at_all_four_equilibria) {
    uint64_t seed = 54;
    for (int n = 0; n < 200; n++) {
        set_context("model %d", n);
        dp_system *system = new_random_system(&seed, GRAVITY_ONLY);
        assert_modes_solve_the_linearisation(system);
        dp_destroy(system);
    }
}

TEST(uncoupled_balanced_and_weightless_links_have_modes_too) {
    const int32_t ids[] = {DP_C1, DP_C2, DP_I2, DP_GRAVITY};
    const double models[][4] = {
        {1, 0, 1, 9}, {-1, 0, 1, 9}, {-1, 1, 0, 9}, {1, 1, 0, 0}, {1, 1e-200, 1e-200, 9}};
    for (size_t n = 0; n < COUNT_OF(models); n++) {
        set_context("model %d", (int)n);
        dp_system *system = new_system();
        assert_ok(dp_set_parameters(system, COUNT_OF(ids), ids, models[n]));
        assert_modes_solve_the_linearisation(system);
        dp_destroy(system);
    }
}

/* Without link 1's mass, the slow mode is a simple pendulum of both lengths. */
TEST(a_light_link_leaves_the_slow_mode_its_digits) {
    dp_system *system = new_variant(DP_M1, 1e-16, wild_start());
    assert_close(modes_at(system, DP_DOWN_DOWN).omega_squared[0], STANDARD_GRAVITY / 2, 1e-14);
    dp_destroy(system);
}

TEST(conventions_convert_both_ways) {
    const double given[4] = {0.25, 0.5, 1, 2};
    const dp_state expected[] = {
        {0.25, 0.5, 1, 2},
        [DP_RELATIVE_ELBOW] = {0.25, 0.75, 1, 3},
        [DP_FROM_UPRIGHT] = {PI + 0.25, PI + 0.5, 1, 2},
        [DP_RELATIVE_ELBOW | DP_FROM_UPRIGHT] = {PI + 0.25, PI + 0.75, 1, 3},
    };
    for (int32_t convention = 0; convention < 4; convention++) {
        dp_state state;
        double back[4];
        assert_ok(dp_state_from_convention(convention, given, &state));
        assert_same_state(state, expected[convention]);
        assert_ok(dp_state_to_convention(convention, &state, back));
        assert_memory_equal(back, given, sizeof given);
    }
}

TEST(inertia_moves_between_joint_and_centre) {
    double inertia = 0;
    assert_ok(dp_inertia_about_joint(3, 1, 1, &inertia)); /* A rod of 3 kg and 2 m. */
    assert_close(inertia, 4, 0);
    assert_ok(dp_inertia_about_centre(3, -1, 4, &inertia));
    assert_close(inertia, 1, 0);
    assert_ok(dp_inertia_about_centre(0.3, 0.1, 0.003, &inertia)); /* A point mass, as typed. */
    assert_same_bits(inertia, 0);
    assert_ok(dp_inertia_about_centre(1, 0.1, 0.01, &inertia));
    assert_same_bits(inertia, 0);
}

TEST(converters_refuse_bad_input) {
    dp_state state = {0, 0, NAN, 0};
    double y[4] = {0, 0, 0, 0};
    assert_status(dp_state_to_convention(0, &state, y), DP_ERROR_STATE);
    assert_status(dp_state_to_convention(4, &state, y), DP_ERROR_ARGUMENT);
    assert_status(dp_state_to_convention(0, NULL, y), DP_ERROR_NULL);
    assert_status(dp_state_from_convention(-1, y, &state), DP_ERROR_ARGUMENT);
    assert_status(dp_state_from_convention(0, y, NULL), DP_ERROR_NULL);
    assert_status(dp_state_from_convention(0, (double[]){INFINITY, 0, 0, 0}, &state),
                  DP_ERROR_STATE);

    const double links[][3] = {{0, 1, 1}, {1, NAN, 1}, {1, 1, -1}, {1, 1, INFINITY}};
    for (size_t n = 0; n < COUNT_OF(links); n++) {
        const double *link = links[n];
        assert_status(dp_inertia_about_centre(link[0], link[1], link[2], y), DP_ERROR_PARAMETER);
        assert_status(dp_inertia_about_joint(link[0], link[1], link[2], y), DP_ERROR_PARAMETER);
    }
    assert_status(dp_inertia_about_centre(1, 1, 0.999, y), DP_ERROR_PARAMETER);
    assert_status(dp_inertia_about_joint(1, 1, 1, NULL), DP_ERROR_NULL);
}

TEST(dynamics_refuse_bad_input) {
    dp_system *system = new_system();
    const dp_state good = wild_start();
    const dp_state bad = {0, NAN, 0, 0};
    const double zero[2] = {0, 0};
    double a[16];
    double b[8];
    dp_modes modes;
    assert_status(dp_mass_matrix_of(NULL, &good, a), DP_ERROR_NULL);
    assert_status(dp_mass_matrix_of(system, NULL, a), DP_ERROR_NULL);
    assert_status(dp_mass_matrix_of(system, &bad, a), DP_ERROR_STATE);
    assert_status(dp_bias_of(system, 0, &good, NULL), DP_ERROR_NULL);
    assert_status(dp_bias_of(system, NAN, &good, a), DP_ERROR_ARGUMENT);
    assert_status(dp_bias_of(system, 0, &bad, a), DP_ERROR_STATE);
    assert_status(dp_inverse_dynamics_of(system, 0, &good, NULL, a), DP_ERROR_NULL);
    assert_status(dp_inverse_dynamics_of(system, 0, &bad, zero, a), DP_ERROR_STATE);
    assert_status(dp_inverse_dynamics_of(system, 0, &good, (double[]){0, NAN}, a),
                  DP_ERROR_ARGUMENT);
    assert_status(dp_linearisation_of(system, 0, &good, zero, a, NULL), DP_ERROR_NULL);
    assert_status(dp_linearisation_of(system, NAN, &good, zero, a, b), DP_ERROR_ARGUMENT);
    assert_status(dp_linearisation_of(system, 0, &bad, zero, a, b), DP_ERROR_STATE);
    assert_status(dp_linearisation_of(system, 0, &good, (double[]){NAN, 0}, a, b),
                  DP_ERROR_PARAMETER);
    assert_status(dp_linearisation_of(system, 0, &good, (double[]){0, 1e199}, a, b),
                  DP_ERROR_PARAMETER);
    assert_status(dp_normal_modes(system, 0, NULL), DP_ERROR_NULL);
    assert_status(dp_normal_modes(system, 4, &modes), DP_ERROR_ARGUMENT);
    assert_status(dp_normal_modes(system, -1, &modes), DP_ERROR_ARGUMENT);

    int calls_left = 0;
    assert_ok(dp_add_force(system, failing_force, &calls_left, NULL));
    assert_status(dp_inverse_dynamics_of(system, 0, &good, zero, a), DP_ERROR_CALLBACK);
    calls_left = 0;
    assert_status(dp_linearisation_of(system, 0, &good, zero, a, b), DP_ERROR_CALLBACK);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mass_matrix_gives_the_kinetic_energy),
        cmocka_unit_test(holding_both_links_level_takes_the_torques_of_statics),
        cmocka_unit_test(inverse_dynamics_inverts_forward_dynamics),
        cmocka_unit_test(a_and_b_are_the_derivatives_at_the_given_torques),
        cmocka_unit_test(equal_point_masses_and_equal_rods_have_the_textbook_modes),
        cmocka_unit_test(only_the_lowest_equilibrium_is_stable),
        cmocka_unit_test(modes_are_eigenvectors_at_all_four_equilibria),
        cmocka_unit_test(uncoupled_balanced_and_weightless_links_have_modes_too),
        cmocka_unit_test(a_light_link_leaves_the_slow_mode_its_digits),
        cmocka_unit_test(conventions_convert_both_ways),
        cmocka_unit_test(inertia_moves_between_joint_and_centre),
        cmocka_unit_test(converters_refuse_bad_input),
        cmocka_unit_test(dynamics_refuse_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
