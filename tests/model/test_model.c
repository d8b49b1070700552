/* Parameters, shapes, the equations of motion and the observables, against first principles. */
#include "fixtures.h"
#include "newton.h"

enum { TRIALS = 300 };

static int32_t shape_now(const dp_system *system) {
    int32_t shape = -1;
    assert_ok(dp_get_shape(system, &shape));
    return shape;
}

TEST(parameters_have_their_names_and_defaults) {
    const char *names[PARAMETER_COUNT] = {
        "l1",        "l2",        "m1",      "m2",         "c1",         "c2",      "i1",      "i2",
        "gravity",   "drag1",     "drag2",   "wind_force", "wind_angle", "charge1", "charge2", "bz",
        "friction1", "friction2", "torque1", "torque2",    "pivot_ax",   "pivot_ay"};
    const double defaults[PARAMETER_COUNT] = {1, 1, 1, 1, 1, 1, 0, 0, G};
    dp_system *system = new_system();
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        assert_string_equal(dp_parameter_name(id), names[id]);
        assert_same_bits(parameter_now(system, id), defaults[id]);
    }
    assert_null(dp_parameter_name(DP_CART_MAX + 1));
    assert_null(dp_parameter_name(-1));
    assert_ok(dp_destroy(system));
}

TEST(parameters_read_back_whatever_their_order) {
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double model[PARAMETER_COUNT];
        double values[PARAMETER_COUNT];
        int32_t ids[PARAMETER_COUNT];
        random_parameters(&seed, WITH_EVERY_FORCE, model);
        for (int32_t i = 0; i < PARAMETER_COUNT; i++) {
            ids[i] = (trial + 7 * i) % PARAMETER_COUNT;
            values[i] = model[ids[i]];
        }
        dp_system *system = new_system();
        assert_ok(dp_set_shape(system, trial % 3));
        assert_ok(dp_set_parameters(system, PARAMETER_COUNT, ids, values));
        for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
            assert_same_bits(parameter_now(system, id), model[id]);
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(centres_and_inertias_follow_the_shape) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_L2, 3));
    assert_ok(dp_set_parameter(system, DP_C2, 3));
    assert_int_equal(shape_now(system), DP_SHAPE_POINT_MASSES);

    assert_ok(dp_set_shape(system, DP_SHAPE_RODS));
    assert_ok(dp_set_parameter(system, DP_M2, 8));
    assert_same_bits(parameter_now(system, DP_C1), 0.5);
    assert_same_bits(parameter_now(system, DP_C2), 1.5);
    assert_close(parameter_now(system, DP_I1), 1.0 / 12, 1e-17);
    assert_close(parameter_now(system, DP_I2), 6, 1e-15);

    assert_ok(dp_set_parameter(system, DP_C1, -0.25));
    assert_int_equal(shape_now(system), DP_SHAPE_LINKS);
    assert_ok(dp_set_parameter(system, DP_L2, 5));
    assert_same_bits(parameter_now(system, DP_C2), 1.5);

    assert_ok(dp_set_shape(system, DP_SHAPE_POINT_MASSES));
    assert_same_bits(parameter_now(system, DP_C2), 5);
    assert_same_bits(parameter_now(system, DP_I2), 0);
    assert_ok(dp_destroy(system));
}

static dp_canonical canonical_at(const dp_system *system, dp_state state) {
    dp_canonical canonical;
    assert_ok(dp_canonical_of(system, 1, &state, &canonical));
    return canonical;
}

TEST(accelerations_follow_from_dalemberts_principle) {
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, (unsigned)trial % 16);
        double model[PARAMETER_COUNT];
        read_model(system, model);
        const dp_state state = random_state(&seed);
        const double y[4] = {state.theta1, state.theta2, state.omega1, state.omega2};
        double actual[4];
        double expected[4];
        assert_ok(dp_derivative_of(system, DP_LAGRANGIAN, 0, y, actual));
        newton_derivative(model, state, expected);
        for (int i = 0; i < 4; i++) {
            assert_close(actual[i], expected[i], 1e-14 * (10 + fabs(expected[i])));
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(hamiltons_equations_give_the_slope_of_the_momenta) {
    const double h = 1e-5;
    uint64_t seed = 4;
    for (int trial = 0; trial < TRIALS; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, (unsigned)trial % 16);
        const dp_state state = state_now(system);
        const dp_canonical now = canonical_at(system, state);
        const dp_canonical before = canonical_at(system, newton_state_after(system, -h));
        const dp_canonical after = canonical_at(system, newton_state_after(system, h));
        double y[4] = {now.theta1, now.theta2, now.p1, now.p2};
        assert_ok(dp_derivative_of(system, DP_HAMILTONIAN, 0, y, y));
        assert_close(y[0], state.omega1, 1e-13);
        assert_close(y[1], state.omega2, 1e-13);
        assert_close(y[2], (after.p1 - before.p1) / (2 * h), 1e-6);
        assert_close(y[3], (after.p2 - before.p2) / (2 * h), 1e-6);
        assert_ok(dp_destroy(system));
    }
}

/* T is quadratic in the rates, so a central difference of any width is exact. */
static double kinetic_slope(const double model[], dp_state state, double along1, double along2) {
    const dp_state faster = {state.theta1, state.theta2, state.omega1 + along1,
                             state.omega2 + along2};
    const dp_state slower = {state.theta1, state.theta2, state.omega1 - along1,
                             state.omega2 - along2};
    return (newton_kinetic(model, faster) - newton_kinetic(model, slower)) / 2;
}

TEST(momenta_are_the_slopes_of_the_kinetic_energy_and_convert_back) {
    uint64_t seed = 5;
    for (int trial = 0; trial < TRIALS; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, WITH_EVERY_FORCE);
        double model[PARAMETER_COUNT];
        read_model(system, model);
        const dp_state state = state_now(system);
        dp_canonical canonical;
        assert_ok(dp_get_canonical(system, &canonical));
        assert_close(canonical.p1, kinetic_slope(model, state, 1, 0), 1e-13);
        assert_close(canonical.p2, kinetic_slope(model, state, 0, 1), 1e-13);

        dp_state back;
        assert_ok(dp_state_of(system, 1, &canonical, &back));
        assert_states_close(back, state, 0, 1e-13);
        start_from(system, DEFAULT_START);
        assert_ok(dp_set_canonical(system, &canonical));
        assert_states_close(state_now(system), state, 0, 1e-13);
        assert_ok(dp_destroy(system));
    }
}

static void check_point(dp_point actual, dp_point expected) {
    assert_close(actual.x, expected.x, 2e-15);
    assert_close(actual.y, expected.y, 2e-15);
    assert_close(actual.vx, expected.vx, 6e-15);
    assert_close(actual.vy, expected.vy, 6e-15);
}

static void check_observables(const double model[], dp_state state, dp_energy energy,
                              dp_momentum momentum, dp_points points) {
    const dp_points at = newton_points(model, state);
    check_point(points.elbow, at.elbow);
    check_point(points.tip, at.tip);
    check_point(points.centre1, at.centre1);
    check_point(points.centre2, at.centre2);

    const double kinetic = newton_kinetic(model, state);
    const double potential = newton_potential(model, state);
    double lowest = INFINITY;
    for (int pose = 0; pose < 4; pose++) {
        const dp_state balanced = {pose < 2 ? 0 : PI, pose % 2 == 0 ? 0 : PI, 0, 0};
        lowest = fmin(lowest, newton_potential(model, balanced));
    }
    const double tolerance = 2e-15 * (kinetic - lowest + 10);
    assert_close(energy.kinetic, kinetic, tolerance);
    assert_close(energy.potential, potential, tolerance);
    assert_close(energy.total, kinetic + potential, tolerance);
    assert_close(energy.lagrangian, kinetic - potential, tolerance);
    assert_close(energy.above_rest, kinetic + potential - lowest, tolerance);

    dp_momentum sum = {model[DP_I1] * state.omega1 + model[DP_I2] * state.omega2, 0, 0};
    for (int body = 0; body < 2; body++) {
        const dp_point centre = body == 0 ? at.centre1 : at.centre2;
        sum.angular += model[DP_M1 + body] * (centre.x * centre.vy - centre.y * centre.vx);
        sum.linear_x += model[DP_M1 + body] * centre.vx;
        sum.linear_y += model[DP_M1 + body] * centre.vy;
    }
    assert_close(momentum.angular, sum.angular, 1e-13);
    assert_close(momentum.linear_x, sum.linear_x, 3e-14);
    assert_close(momentum.linear_y, sum.linear_y, 3e-14);
}

TEST(observables_follow_from_cartesian_motion) {
    uint64_t seed = 6;
    for (int trial = 0; trial < TRIALS; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, WITH_EVERY_FORCE);
        double model[PARAMETER_COUNT];
        read_model(system, model);
        const dp_state states[3] = {random_state(&seed), {1e6, -40, 1, 2}, state_now(system)};
        dp_energy energies[4];
        dp_momentum momenta[4];
        dp_points points[4];
        assert_ok(dp_energy_of(system, 3, states, energies));
        assert_ok(dp_momentum_of(system, 3, states, momenta));
        assert_ok(dp_points_of(system, 3, states, points));
        assert_ok(dp_get_energy(system, &energies[3]));
        assert_ok(dp_get_momentum(system, &momenta[3]));
        assert_ok(dp_get_points(system, &points[3]));
        for (int i = 0; i < 4; i++) {
            check_observables(model, states[i < 3 ? i : 2], energies[i], momenta[i], points[i]);
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(energy_above_rest_keeps_its_digits_for_tiny_swings) {
    dp_system *system = new_system();
    for (int digits = 9; digits <= 100; digits += 13) {
        const double a = pow(10, -digits);
        start_from(system, (dp_state){a, 2 * a, a, a});
        assert_close(energy_now(system).above_rest / (a * a), 3 * G + 2.5, 1e-13);
    }
    assert_ok(dp_destroy(system));
}

TEST(the_energy_variation_counts_from_the_start_of_the_motion) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_M1, 3));
    assert_ok(dp_set_parameter(system, DP_DRAG2, 0.5));
    assert_close(variation_now(system), 0, 0);
    const double start = energy_now(system).total;
    assert_ok(dp_advance_to(system, 2));
    assert_ok(dp_set_parameter(system, DP_GRAVITY, 3));
    assert_ok(dp_set_time(system, 0));
    assert_ok(dp_advance_to(system, 1));
    assert_close(variation_now(system), energy_now(system).total - start, 1e-13);
    start_from(system, DEFAULT_START);
    assert_close(variation_now(system), 0, 0);
    assert_ok(dp_destroy(system));
}

/* A formula in circulation makes this pendulum gain 45 J. */
TEST(drag_drains_the_default_pendulum) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_DRAG1, 0.1));
    assert_ok(dp_set_parameter(system, DP_DRAG2, 0.1));
    assert_ok(dp_advance_to(system, 10));
    assert_close(energy_now(system).total, -16.64, 0.005);
    assert_ok(dp_destroy(system));
}

TEST(a_state_reads_back_exactly) {
    uint64_t seed = 7;
    dp_system *system = new_system();
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        dp_state state = random_state(&seed);
        state.theta1 *= pow(10, trial % 15);
        state.theta2 *= pow(10, trial % 4 - 1);
        start_from(system, state);
        assert_same_state(state_now(system), state);
    }
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_have_their_names_and_defaults),
        cmocka_unit_test(parameters_read_back_whatever_their_order),
        cmocka_unit_test(centres_and_inertias_follow_the_shape),
        cmocka_unit_test(accelerations_follow_from_dalemberts_principle),
        cmocka_unit_test(hamiltons_equations_give_the_slope_of_the_momenta),
        cmocka_unit_test(momenta_are_the_slopes_of_the_kinetic_energy_and_convert_back),
        cmocka_unit_test(observables_follow_from_cartesian_motion),
        cmocka_unit_test(energy_above_rest_keeps_its_digits_for_tiny_swings),
        cmocka_unit_test(the_energy_variation_counts_from_the_start_of_the_motion),
        cmocka_unit_test(drag_drains_the_default_pendulum),
        cmocka_unit_test(a_state_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
