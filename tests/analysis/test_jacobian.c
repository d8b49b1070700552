/* Jacobians, against finite differences and closed forms. */
#include "fixtures.h"

/* Central differences of order 4. */
static void difference_jacobian(const dp_system *system, int32_t formulation, double t,
                                const double y[4], double jacobian[16]) {
    static const double offset[4] = {-2, -1, 1, 2};
    static const double weight[4] = {1, -8, 8, -1};
    const double step = 0x1p-14;
    memset(jacobian, 0, 16 * sizeof(double));
    for (int j = 0; j < 4; j++) {
        for (int n = 0; n < 4; n++) {
            double moved[4] = {y[0], y[1], y[2], y[3]};
            double derivative[4];
            moved[j] += offset[n] * step;
            assert_ok(dp_derivative_of(system, formulation, t, moved, derivative));
            for (int i = 0; i < 4; i++) {
                jacobian[4 * i + j] += weight[n] * derivative[i] / (12 * step);
            }
        }
    }
}

static void compare_on_random_models(bool with_callback, double tolerance) {
    uint64_t seed = 11;
    for (unsigned n = 0; n < 320; n++) {
        dp_system *system = new_random_system(&seed, n % (WITH_EVERY_FORCE + 1));
        if (with_callback) {
            assert_ok(dp_add_force(system, tangled_force, NULL, NULL));
        }
        for (int32_t formulation = 0; formulation < 2; formulation++) {
            set_context("model %u, formulation %d", n, (int)formulation);
            double y[4];
            double exact[16];
            double differenced[16];
            read_variables(system, formulation, y);
            assert_ok(dp_jacobian_of(system, formulation, 0.4, y, exact));
            difference_jacobian(system, formulation, 0.4, y, differenced);
            assert_matrix_close(exact, differenced, tolerance);
        }
        dp_destroy(system);
    }
}

TEST(builtin_forces_agree_with_finite_differences) {
    compare_on_random_models(false, 1e-9);
}

TEST(callbacks_agree_with_finite_differences) {
    compare_on_random_models(true, 1e-8);
}

/* The textbook's small swings of point masses on links of 1 m, with r = m2 / m1. */
TEST(the_hanging_pendulum_keeps_its_digits_at_any_mass_ratio) {
    const double g = STANDARD_GRAVITY;
    const double rest[4] = {0, 0, 0, 0};
    for (int power = 0; power <= 15; power += 3) {
        const double r = pow(10, power);
        dp_system *system = new_variant(DP_M2, r, wild_start());
        const double expected[4][4] = {{0, 0, 1, 0},
                                       {0, 0, 0, 1},
                                       {-g * (1 + r), g * r, 0, 0},
                                       {g * (1 + r), -g * (1 + r), 0, 0}};
        double jacobian[16];
        assert_ok(dp_jacobian_of(system, DP_LAGRANGIAN, 0, rest, jacobian));
        for (int n = 0; n < 16; n++) {
            assert_close(jacobian[n], expected[n / 4][n % 4], 1e-15 * fabs(expected[n / 4][n % 4]));
        }
        dp_destroy(system);
    }
}

/* Both act on link 1, on the time scale of the rate at `user`. */
static int32_t spring_and_cubic_brake(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    const double rate = *(const double *)user;
    load->q1 = -rate * rate * (sin(state->theta1) + pow(state->omega1 / rate, 3));
    return 0;
}

/* With the links at right angles, link 1 has an inertia of 2 to itself. */
TEST(differences_suit_any_time_scale_and_wound_angles) {
    for (int power = -15; power <= 15; power += 15) {
        double rate = pow(10, power);
        dp_system *system = new_variant(DP_GRAVITY, 0, wild_start());
        assert_ok(dp_add_force(system, spring_and_cubic_brake, &rate, NULL));
        double jacobian[16];
        assert_ok(
            dp_jacobian_of(system, DP_LAGRANGIAN, 0, (double[]){0, PI / 2, rate, 0}, jacobian));
        assert_close(jacobian[10] / rate, -1.5, 1e-9);

        /* Aligned, it has an inertia of 1. */
        assert_ok(dp_jacobian_of(system, DP_LAGRANGIAN, 0, (double[]){1e8, 1e8, 0, 0}, jacobian));
        assert_close(jacobian[8] / (rate * rate), -cos(1e8), 1e-5);
        dp_destroy(system);
    }
}

TEST(bad_input_is_refused) {
    dp_system *system = new_system();
    const double y[4] = {1, 2, 3, 4};
    double jacobian[16];
    assert_status(dp_jacobian_of(NULL, 0, 0, y, jacobian), DP_ERROR_NULL);
    assert_status(dp_jacobian_of(system, 0, 0, NULL, jacobian), DP_ERROR_NULL);
    assert_status(dp_jacobian_of(system, 0, 0, y, NULL), DP_ERROR_NULL);
    assert_status(dp_jacobian_of(system, 2, 0, y, jacobian), DP_ERROR_ARGUMENT);
    assert_status(dp_jacobian_of(system, 0, NAN, y, jacobian), DP_ERROR_ARGUMENT);
    assert_status(dp_jacobian_of(system, 1, 0, (double[]){0, 0, NAN, 0}, jacobian), DP_ERROR_STATE);

    int calls_left = 0;
    assert_ok(dp_add_force(system, failing_force, &calls_left, NULL));
    for (int call = 0; call < 9; call++) {
        calls_left = call;
        assert_status(dp_jacobian_of(system, 0, 0, y, jacobian), DP_ERROR_CALLBACK);
    }
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtin_forces_agree_with_finite_differences),
        cmocka_unit_test(callbacks_agree_with_finite_differences),
        cmocka_unit_test(the_hanging_pendulum_keeps_its_digits_at_any_mass_ratio),
        cmocka_unit_test(differences_suit_any_time_scale_and_wound_angles),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
