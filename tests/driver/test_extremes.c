/* Hard cases of duration and speed: rest, settling, stiffness, spin and runaway. */
#include "fixtures.h"

/* Fails the test rather than hang. */
static dp_system *new_bounded_system(const char *method, double budget) {
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, budget));
    return system;
}

TEST(exact_rest_stays_exact_and_is_free) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int kind = 0; kind < 8; kind++) {
            set_context("%s, case %d", METHODS[m], kind);
            const double gravities[] = {G, -G, 0, 0};
            const dp_state start = {kind % 4 == 3 ? 1 : 0, kind % 4 == 3 ? -2 : 0, 0, 0};
            dp_system *system = new_bounded_system(METHODS[m], 2000);
            assert_ok(dp_set_parameter(system, DP_GRAVITY, gravities[kind % 4]));
            assert_ok(dp_set_parameter(system, DP_DRAG2, kind < 4 ? 0 : 0.5));
            start_from(system, start);
            assert_ok(dp_step(system));
            assert_true(time_now(system) > 0 && isfinite(time_now(system)));
            assert_ok(dp_set_time(system, 0));
            const double end = is_adaptive(METHODS[m]) ? 1e18 : 0.5;
            assert_states_close(state_after(system, end), start, 0, 0);
            assert_states_close(state_after(system, -end), start, 0, 0);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(a_pendulum_at_rest_wakes_when_pushed) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *rested = new_system_with(METHODS[m]);
        dp_system *fresh = new_system_with(METHODS[m]);
        dp_system *both[] = {rested, fresh};
        for (int i = 0; i < 2; i++) {
            start_from(both[i], (dp_state){0, 0, 0, 0});
            assert_ok(dp_advance_to(both[i], i == 0 ? 3.3333 : 0));
            assert_ok(dp_set_parameter(both[i], DP_WIND_FORCE, 2));
            assert_ok(dp_advance_by(both[i], 1));
        }
        assert_at_most(0.1, state_now(rested).theta1);
        assert_states_close(state_now(rested), state_now(fresh), 1e-14, 1e-13);
        assert_ok(dp_destroy(rested));
        assert_ok(dp_destroy(fresh));
    }
}

TEST(rigid_rotation_is_exact) {
    const double rates[] = {1e-30, 1e-9, -1, 7, 1e6, 1e15, 1e39};
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            const double omega = rates[i];
            const double turned = is_adaptive(METHODS[m]) ? 1e4 : 100;
            set_context("%s at %g rad/s", METHODS[m], omega);
            dp_system *system = new_spinning_system(METHODS[m], 0.3, omega);
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.1 / fabs(omega)));
            assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e5));
            const dp_state expected = {0.3 + turned, 0.3 + turned, omega, omega};
            assert_states_close(state_after(system, turned / omega), expected, 1e-15 * turned,
                                1e-14 * fabs(omega));
            assert_ok(dp_destroy(system));
        }
    }
}

/* Damping of each kind, towards equilibria that are and are not at zero. */
static const struct {
    double model[PARAMETER_COUNT];
    double rest[2];
} SETTLING[] = {
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = G, [DP_DRAG1] = 0.5, [DP_DRAG2] = 0.5}, {0, 0}},
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = G, [DP_FRICTION2] = 3}, {0, 0}},
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = G, [DP_DRAG2] = 20}, {0, 0}},
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = -G, [DP_DRAG1] = 0.5, [DP_DRAG2] = 0.5}, {PI, PI}},
    {{1, 1, 1, 1, 1, -0.5, [DP_GRAVITY] = G, [DP_FRICTION1] = 1, [DP_FRICTION2] = 0.2}, {0, PI}},
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = G, [DP_DRAG1] = 0.3, [DP_DRAG2] = 0.3, [DP_WIND_FORCE] = G},
     {PI / 4, PI / 4}},
    {{1, 1, 1, 1, 1, 1, [DP_GRAVITY] = G, [DP_DRAG1] = 2, [DP_DRAG2] = 2, [DP_TORQUE1] = G},
     {PI / 6, 0}},
    {{1, 1, 1, 1, 1,
      1, [DP_GRAVITY] = G, [DP_DRAG2] = 0.1, [DP_CHARGE2] = 1, [DP_BZ] = 2, [DP_PIVOT_AX] = G},
     {-PI / 4, -PI / 4}},
};

static void assert_at_rest_for_free(dp_system *system, double later) {
    const dp_state rest = state_now(system);
    assert_close(rest.omega1, 0, 0);
    assert_close(rest.omega2, 0, 0);
    assert_true(fpclassify(rest.theta1) != FP_SUBNORMAL && fpclassify(rest.theta2) != FP_SUBNORMAL);
    const double evaluations = count_now(system, DP_COUNT_EVALUATIONS);
    assert_ok(dp_advance_by(system, later));
    assert_same_state(state_now(system), rest);
    assert_at_most(count_now(system, DP_COUNT_EVALUATIONS), evaluations + 100);
}

TEST(a_damped_pendulum_comes_to_exact_rest_and_then_costs_nothing) {
    const double tolerances[] = {DBL_EPSILON, 1e-9, 1e-3};
    for (size_t i = 0; i < COUNT_OF(SETTLING); i++) {
        for (int kind = 0; kind < 9; kind++) {
            if (kind % 3 == 0 && kind != 0 && (i + (size_t)kind) % 4 != 0) {
                continue; /* dop853 is slow at full precision, so it gets a few of the models. */
            }
            const char *method = kind < 3 ? "taylor" : "dop853";
            set_context("model %d, %s, case %d", (int)i, method, kind);
            dp_system *system = new_bounded_system(method, 5e5);
            set_model(system, SETTLING[i].model);
            assert_ok(dp_set_formulation(system, kind / 6));
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, tolerances[kind % 3]));
            const dp_state rest = state_after(system, 3 * 3600);
            assert_close(remainder(rest.theta1 - SETTLING[i].rest[0], 2 * PI), 0, 1e-12);
            assert_close(remainder(rest.theta2 - SETTLING[i].rest[1], 2 * PI), 0, 1e-12);
            assert_at_rest_for_free(system, 1e9);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(weightless_links_coast_to_rest) {
    for (size_t m = 0; m < 2; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_spinning_system(METHODS[m], 1, 3);
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e5));
        assert_ok(dp_set_parameter(system, DP_DRAG1, 0.5));
        assert_ok(dp_set_parameter(system, DP_DRAG2, 0.5));
        assert_states_close(state_after(system, 3600), ((dp_state){7, 7, 0, 0}), 1e-13, 0);
        assert_at_rest_for_free(system, 1e9);
        assert_ok(dp_destroy(system));
    }
}

TEST(fixed_steps_come_to_exact_rest_too) {
    for (size_t m = 2; m < METHOD_COUNT; m++) {
        for (int kind = 0; kind < 4; kind++) {
            set_context("%s, case %d", METHODS[m], kind);
            dp_system *system = new_system_with(METHODS[m]);
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.02));
            if (kind < 2) {
                set_model(system, SETTLING[kind == 0 ? 0 : 5].model);
            } else {
                assert_ok(dp_set_parameter(system, DP_WIND_FORCE, kind - 2));
                assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.98));
            }
            assert_ok(dp_advance_to(system, 1000));
            assert_at_rest_for_free(system, 1000);
            assert_ok(dp_destroy(system));
        }
    }
}

static int32_t joint_damper(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)user;
    load->q1 = -3 * state->omega1;
    load->q2 = -3 * state->omega2;
    return 0;
}

TEST(damping_by_a_callback_stays_out_of_the_subnormals) {
    dp_system *system = new_bounded_system("auto", 1e5);
    assert_ok(dp_add_force(system, joint_damper, NULL, NULL));
    for (int frame = 0; frame < 300; frame++) {
        const dp_state state = state_after(system, 10.0 * frame);
        assert_true(fpclassify(state.omega1) != FP_SUBNORMAL);
        assert_true(fpclassify(state.theta2) != FP_SUBNORMAL);
    }
    assert_close(energy_now(system).above_rest, 0, 1e-25);
    assert_ok(dp_destroy(system));
}

TEST(tiny_damped_swings_are_not_mistaken_for_rest) {
    for (size_t m = 0; m < 2; m++) {
        for (int digits = 12; digits <= 40; digits += 14) {
            set_context("%s, 1e-%d", METHODS[m], digits);
            const double a = pow(10, -digits);
            dp_system *system = new_system_with(METHODS[m]);
            set_model(system, SETTLING[0].model);
            start_from(system, (dp_state){a, sqrt(2) * a, 0, 0});
            const double w = sqrt(G * (2 - sqrt(2)) - 0.0625);
            const double expected = exp(-2.5) * (cos(10 * w) + 0.25 / w * sin(10 * w));
            assert_close(state_after(system, 10).theta1 / a, expected, 1e-12);
            assert_ok(dp_destroy(system));
        }
    }
}

/* With the same drag per mass on both, the pendulum creeps as drag * velocity = weight. */
static void assert_creeping(const dp_system *system, double drag) {
    const dp_state at = state_now(system);
    const double c = cos(at.theta1 - at.theta2);
    assert_close(drag * (2 * at.omega1 + c * at.omega2), -2 * G * sin(at.theta1), 1e-6);
    assert_close(drag * (c * at.omega1 + at.omega2), -G * sin(at.theta2), 1e-6);
}

TEST(stiff_drag_is_right_or_refused_by_name_after_bounded_work) {
    const double drags[] = {1e5, 1e6, 1e9, 1e15, 1e30};
    for (size_t i = 0; i < 2 * COUNT_OF(drags); i++) {
        const double drag = drags[i / 2];
        set_context("%s, drag %g", METHODS[i % 2], drag);
        dp_system *system = new_bounded_system(METHODS[i % 2], 3e5);
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 2e4));
        assert_ok(dp_set_parameter(system, DP_DRAG1, drag));
        assert_ok(dp_set_parameter(system, DP_DRAG2, drag));
        const dp_status status = dp_advance_to(system, 10);
        if (status != DP_OK) {
            assert_refused(system, status, DP_ERROR_TOO_MANY_STEPS, "drag");
        }
        if (time_now(system) * drag > 100) {
            assert_creeping(system, drag);
        }
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, INFINITY));
        assert_ok(dp_advance_by(system, 1000 / drag));
        assert_creeping(system, drag);
        assert_ok(dp_destroy(system));
    }
}

TEST(fast_spin_is_right_or_refused_by_name_after_bounded_work) {
    const double rates[] = {1e7, 1e15, 1e39};
    for (size_t i = 0; i < 4 * COUNT_OF(rates); i++) {
        const double omega = rates[i / 4];
        set_context("%s at %g rad/s, case %d", METHODS[i % 2], omega, (int)i % 4);
        dp_system *system = new_bounded_system(METHODS[i % 2], 3e5);
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 2e4));
        /* Without gravity there is no natural time, and 1e7 rad/s is merely a long run. */
        assert_ok(dp_set_parameter(system, DP_GRAVITY, i % 4 < 2 || omega < 1e15 ? G : 0));
        start_from(system, (dp_state){0, 1, omega, -omega});
        assert_ok(dp_advance_to(system, 100 / omega));
        assert_refused(system, dp_advance_to(system, 10), DP_ERROR_TOO_MANY_STEPS, "spin");
        assert_close(variation_now(system), 0, 1e-10 * energy_now(system).above_rest);
        assert_ok(dp_destroy(system));
    }
}

TEST(the_default_limit_ends_a_hopeless_call) {
    dp_system *system = new_bounded_system("auto", 3e6);
    start_from(system, (dp_state){0, 1, 1e15, 0});
    assert_status(dp_advance_to(system, 10), DP_ERROR_TOO_MANY_STEPS);
    assert_ok(dp_destroy(system));
}

TEST(a_fixed_step_that_cannot_resolve_the_motion_is_an_error) {
    for (size_t m = 2; m < METHOD_COUNT; m++) {
        for (int kind = 0; kind < 10; kind++) {
            set_context("%s, case %d", METHODS[m], kind);
            dp_system *system = new_system_with(METHODS[m]);
            assert_ok(dp_set_formulation(system, kind % 2));
            if (kind < 4) {
                assert_ok(dp_set_parameter(system, DP_DRAG2, kind < 2 ? 1e6 : 3e4));
            } else if (kind < 8) {
                start_from(system, (dp_state){0, 1, kind < 6 ? 1e15 : 2e4, 0});
            } else {
                assert_ok(dp_set_option(system, DP_OPTION_DT, 1));
            }
            assert_refused(system, dp_advance_to(system, 10), DP_ERROR_STEP_TOO_LONG, "dt");
            assert_true(isfinite(energy_now(system).total));
            assert_ok(dp_destroy(system));
        }
    }
}

/* Backward in time, drag feeds the motion until it leaves any range. */
TEST(a_runaway_ends_in_an_error_with_a_state_that_is_still_valid) {
    for (size_t kind = 0; kind < 2 * METHOD_COUNT; kind++) {
        set_context("%s, case %d", METHODS[kind / 2], (int)kind % 2);
        dp_system *system = new_bounded_system(METHODS[kind / 2], 1e6);
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 1e4));
        if (kind % 2 == 0) {
            assert_ok(dp_set_parameter(system, DP_DRAG1, 5));
            assert_ok(dp_set_parameter(system, DP_DRAG2, 5));
        } else {
            assert_ok(dp_set_parameter(system, DP_GRAVITY, 0));
            start_from(system, (dp_state){-1e15 + 100, -1e15 + 100, 50, 50});
        }
        assert_at_most(dp_advance_to(system, -100), -1);
        assert_string_not_equal(dp_get_message(system), "");
        start_from(system, state_now(system));
        assert_ok(dp_destroy(system));
    }
}

TEST(the_energy_holds_over_hours_of_chaos) {
    dp_system *system = new_system();
    const double scale = energy_now(system).above_rest;
    assert_ok(dp_advance_to(system, 2e4));
    /* A faster drift would pass 1e-11 within 1e6 s. Rounding alone gives a tenth of this. */
    assert_close(variation_now(system), 0, 1e-11 * (2e4 / 1e6) * scale);
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_rest_stays_exact_and_is_free),
        cmocka_unit_test(a_pendulum_at_rest_wakes_when_pushed),
        cmocka_unit_test(rigid_rotation_is_exact),
        cmocka_unit_test(a_damped_pendulum_comes_to_exact_rest_and_then_costs_nothing),
        cmocka_unit_test(weightless_links_coast_to_rest),
        cmocka_unit_test(fixed_steps_come_to_exact_rest_too),
        cmocka_unit_test(damping_by_a_callback_stays_out_of_the_subnormals),
        cmocka_unit_test(tiny_damped_swings_are_not_mistaken_for_rest),
        cmocka_unit_test(stiff_drag_is_right_or_refused_by_name_after_bounded_work),
        cmocka_unit_test(fast_spin_is_right_or_refused_by_name_after_bounded_work),
        cmocka_unit_test(the_default_limit_ends_a_hopeless_call),
        cmocka_unit_test(a_fixed_step_that_cannot_resolve_the_motion_is_an_error),
        cmocka_unit_test(a_runaway_ends_in_an_error_with_a_state_that_is_still_valid),
        cmocka_unit_test(the_energy_holds_over_hours_of_chaos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
