/* First flips of ensembles, and the energy bound that rules them out. */
#include "fixtures.h"
#include "newton.h"

static bool can_flip(const dp_system *system, dp_state state) {
    int32_t possible = -1;
    assert_ok(dp_can_flip(system, &state, &possible));
    assert_in_range(possible, 0, 1);
    return possible == 1;
}

static double first_flip(const dp_system *system, dp_state start, double duration) {
    const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
    double flip = NAN;
    assert_ok(dp_ensemble_first_flip(system, &members, duration, &flip, NULL));
    return flip;
}

TEST(first_flips_match_the_reference) {
    table rows;
    for (table_open(&rows, NULL, "events.csv"); table_next(&rows);) {
        if (strcmp(table_text(&rows, "event"), "flip") == 0) {
            dp_system *system = table_system(&rows);
            const double t = table_number(&rows, "t");
            assert_close(first_flip(system, state_now(system), 10), t, 1e-9);
            assert_close(first_flip(system, state_now(system), -10), -t, 1e-9);
            assert_same_bits(first_flip(system, state_now(system), t - 1e-6), INFINITY);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(a_flip_that_barely_clears_the_top_is_found) {
    dp_system *system = new_spinning_system("auto", 0, 0);
    assert_ok(dp_set_parameter(system, DP_TORQUE1, -5));
    assert_ok(dp_set_parameter(system, DP_TORQUE2, -2));
    for (int digits = 3; digits <= 12; digits += 3) {
        /* Both angles rise by t - t^2/2. */
        const double depth = pow(10, -digits);
        const double over = PI - 0.5 + depth;
        const double under = PI - 0.5 - depth;
        assert_close(first_flip(system, (dp_state){over, over, 1, 1}, 2), 1 - sqrt(2 * depth),
                     1e-14 / sqrt(depth));
        assert_same_bits(first_flip(system, (dp_state){under, under, 1, 1}, 2), INFINITY);
    }
    assert_ok(dp_destroy(system));
}

TEST(the_bound_for_equal_links_is_the_known_one) {
    uint64_t seed = 12;
    dp_system *system = new_system();
    for (int trial = 0; trial < 4000; trial++) {
        const int32_t shape = trial % 2;
        dp_state state = random_state(&seed);
        state.omega1 = state.omega2 = 0;
        assert_ok(dp_set_shape(system, shape));
        const bool trapped = shape == DP_SHAPE_RODS ? 3 * cos(state.theta1) + cos(state.theta2) > 2
                                                    : 2 * cos(state.theta1) + cos(state.theta2) > 1;
        assert_true(can_flip(system, state) == !trapped);
    }
    assert_ok(dp_destroy(system));
}

static double steady_potential(const double model[], double theta1, double theta2) {
    const dp_points at = newton_points(model, (dp_state){theta1, theta2, 0, 0});
    double potential = 0;
    for (int body = 0; body < 2; body++) {
        const dp_point centre = body == 0 ? at.centre1 : at.centre2;
        potential += model[DP_M1 + body] * (model[DP_PIVOT_AX] * centre.x +
                                            (model[DP_PIVOT_AY] + model[DP_GRAVITY]) * centre.y);
        potential -= model[DP_WIND_FORCE] *
                     (centre.x * cos(model[DP_WIND_ANGLE]) + centre.y * sin(model[DP_WIND_ANGLE]));
    }
    return potential;
}

TEST(the_bound_is_the_lowest_pose_with_a_link_upright) {
    uint64_t seed = 13;
    int trapped = 0;
    for (int trial = 0; trial < 40; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, (unsigned)trial % 8);
        double model[PARAMETER_COUNT];
        read_model(system, model);
        double pass = INFINITY;
        for (int degrees = 0; degrees < 360; degrees++) {
            pass = fmin(pass, steady_potential(model, PI, degrees * PI / 180));
            pass = fmin(pass, steady_potential(model, degrees * PI / 180, PI));
        }
        for (int i = 0; i < 100; i++) {
            dp_state state = random_state(&seed);
            state.omega1 /= 3;
            const double spare = newton_kinetic(model, state) +
                                 steady_potential(model, state.theta1, state.theta2) - pass;
            assert_true(fabs(spare) < 0.01 || can_flip(system, state) == (spare > 0));
            trapped += spare < 0;
        }
        assert_ok(dp_destroy(system));
    }
    assert_true(trapped > 100);
}

TEST(motors_and_callbacks_lift_the_bound) {
    const dp_state hanging = {0, 0, 0, 0};
    for (int kind = 0; kind < 3; kind++) {
        dp_system *system = new_system();
        assert_false(can_flip(system, hanging));
        assert_ok(kind < 2 ? dp_set_parameter(system, DP_TORQUE1 + kind, 0.01)
                           : dp_add_force(system, no_load, NULL, NULL));
        assert_true(can_flip(system, hanging));
        assert_ok(dp_destroy(system));
    }
}

TEST(trapped_members_are_skipped_unless_drag_feeds_them_backward) {
    const dp_state start = {0.5, 0.5, 0, 0};
    dp_system *system = new_system();
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e4));
    assert_same_bits(first_flip(system, start, -1e9), INFINITY);
    assert_ok(dp_set_parameter(system, DP_DRAG2, 1));
    assert_same_bits(first_flip(system, start, 1e9), INFINITY);

    start_from(system, start);
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    assert_status(dp_advance_to(system, -20), DP_STOPPED_AT_EVENT);
    assert_same_bits(first_flip(system, start, -20), time_now(system));
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_flips_match_the_reference),
        cmocka_unit_test(a_flip_that_barely_clears_the_top_is_found),
        cmocka_unit_test(the_bound_for_equal_links_is_the_known_one),
        cmocka_unit_test(the_bound_is_the_lowest_pose_with_a_link_upright),
        cmocka_unit_test(motors_and_callbacks_lift_the_bound),
        cmocka_unit_test(trapped_members_are_skipped_unless_drag_feeds_them_backward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
