/* The energy ledger. */
#include "fixtures.h"
#include "newton.h"

static dp_ledger ledger_now(const dp_system *system) {
    dp_ledger ledger;
    assert_ok(dp_get_ledger(system, &ledger));
    assert_close(ledger.dissipation + ledger.drive + ledger.callbacks + ledger.edits + ledger.error,
                 ledger.variation, 1e-12);
    assert_same_bits(ledger.variation, variation_now(system));
    return ledger;
}

/* A spring from the elbow to the horizontal, and a shaking force. */
static int32_t spring_and_shaker(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = -0.5 * sin(state->theta1 - 1);
    load->fx2 = cos(3 * t);
    return 0;
}

TEST(the_balance_closes_with_every_force_on) {
    const char *methods[] = {"auto", "dop853", "gauss8"};
    for (uint64_t trial = 0; trial < 24; trial++) {
        set_context("trial %d, %s", (int)trial, methods[trial % 3]);
        uint64_t seed = trial;
        dp_system *system = new_random_system(&seed, WITH_EVERY_FORCE);
        assert_ok(dp_set_method(system, methods[trial % 3]));
        assert_ok(dp_set_formulation(system, (int32_t)(trial / 12)));
        assert_ok(dp_set_option(system, DP_OPTION_DT, 0.004));
        if (trial % 2 == 1) {
            assert_ok(dp_add_force(system, spring_and_shaker, NULL, NULL));
        }
        assert_ok(dp_set_ledger(system, 1));
        const double scale = energy_now(system).above_rest;
        for (int frame = 0; frame < 7; frame++) {
            assert_ok(dp_advance_by(system, 10.0 / 7));
            assert_close(ledger_now(system).error, 0, 1e-11 * scale);
        }
        const dp_ledger ledger = ledger_now(system);
        assert_true(ledger.dissipation < 0 && ledger.drive != 0 && ledger.edits == 0);
        assert_true((ledger.callbacks != 0) == (trial % 2 == 1));
        assert_ok(dp_destroy(system));
    }
}

/* Constant forces and torques do work in proportion to the displacement. */
static double drive_potential(const double model[], dp_state state) {
    const dp_points at = newton_points(model, state);
    double work =
        model[DP_TORQUE1] * state.theta1 + model[DP_TORQUE2] * (state.theta2 - state.theta1);
    for (int body = 0; body < 2; body++) {
        const dp_point centre = body == 0 ? at.centre1 : at.centre2;
        work += model[DP_WIND_FORCE] *
                (centre.x * cos(model[DP_WIND_ANGLE]) + centre.y * sin(model[DP_WIND_ANGLE]));
        work -=
            model[DP_M1 + body] * (model[DP_PIVOT_AX] * centre.x + model[DP_PIVOT_AY] * centre.y);
    }
    return work;
}

TEST(each_kind_of_work_has_its_own_entry_in_both_directions) {
    for (size_t m = 0; m < 2 * METHOD_COUNT; m++) {
        const double end = m % 2 == 0 ? 2.0003 : -1.0003;
        set_context("%s to t = %g", METHODS[m / 2], end);
        dp_system *system = new_forced_system(METHODS[m / 2]);
        dp_load couple = {.q2 = m < 2 ? 0 : 0.3};
        if (m >= 2) {
            assert_ok(dp_add_force(system, constant_load, &couple, NULL));
        }
        double model[PARAMETER_COUNT];
        read_model(system, model);
        assert_ok(dp_set_ledger(system, 1));
        const dp_state start = state_now(system);
        const dp_state last = state_after(system, end);
        const dp_ledger ledger = ledger_now(system);
        const double tolerance = m / 2 == 3 ? 1e-3 : m / 2 == 2 || m / 2 == 4 ? 1e-8 : 1e-12;
        assert_close(ledger.drive, drive_potential(model, last) - drive_potential(model, start),
                     tolerance);
        assert_close(ledger.callbacks, couple.q2 * (last.theta2 - start.theta2), tolerance);
        assert_close(ledger.error, 0, tolerance);
        assert_true(ledger.dissipation * end < 0);
        assert_ok(dp_destroy(system));
    }
}

TEST(numerical_error_is_not_booked_as_work) {
    dp_system *system = new_system_with("rk4");
    assert_ok(dp_set_parameter(system, DP_CHARGE2, 1));
    assert_ok(dp_set_parameter(system, DP_BZ, 1));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.03));
    assert_ok(dp_set_ledger(system, 1));
    assert_ok(dp_advance_to(system, 10));
    const dp_ledger ledger = ledger_now(system);
    assert_at_most(1e-3, fabs(ledger.variation));
    assert_close(ledger.error, ledger.variation, 1e-13);
    assert_ok(dp_destroy(system));
}

TEST(edits_are_booked_at_their_jump_in_energy) {
    dp_system *system = new_forced_system("auto");
    assert_ok(dp_set_ledger(system, 1));
    assert_ok(dp_set_parameter(system, DP_M1, 2.5));
    assert_close(ledger_now(system).edits, 0, 0);
    double jumps = 0;
    for (int32_t id = 0; id <= PARAMETER_COUNT; id++) {
        assert_ok(dp_advance_by(system, 0.0777));
        jumps -= energy_now(system).total;
        assert_ok(id == PARAMETER_COUNT
                      ? dp_set_shape(system, DP_SHAPE_RODS)
                      : dp_set_parameter(system, id, -0.01 + 1.4 * parameter_now(system, id)));
        jumps += energy_now(system).total;
        assert_close(ledger_now(system).edits, jumps, 1e-12);
        assert_close(ledger_now(system).error, 0, 1e-12);
    }
    assert_ok(dp_destroy(system));
}

TEST(the_damping_factor_counts_as_dissipation) {
    for (int kind = 0; kind < 8; kind++) {
        set_context("case %d", kind);
        dp_system *system = new_system_with(kind % 2 == 0 ? "rk4" : "gauss8");
        assert_ok(dp_set_option(system, DP_OPTION_DT, 4e-4));
        assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.9998));
        if (kind >= 4) {
            assert_ok(dp_add_force(system, no_load, NULL, NULL));
        }
        assert_ok(dp_set_ledger(system, 1));
        for (int frame = 0; frame < 60; frame++) {
            assert_ok(dp_advance_by(system, (kind / 2 % 2 == 0 ? 1 : -1) / 60.0));
            assert_close(ledger_now(system).error, 0, 1e-7);
        }
        assert_at_most(1, fabs(ledger_now(system).dissipation));
        assert_ok(dp_destroy(system));
    }
}

static int32_t check_balance(const dp_hit *hit, void *user) {
    (void)hit;
    assert_close(ledger_now(user).error, 0, 1e-12);
    return 0;
}

TEST(the_ledger_is_current_at_events_and_independent_of_frames) {
    dp_system *plain = new_forced_system("auto");
    dp_system *at_once = new_forced_system("auto");
    dp_system *framed = new_forced_system("auto");
    assert_ok(dp_set_ledger(at_once, 1));
    assert_ok(dp_set_ledger(framed, 1));
    assert_ok(dp_add_angle_event(framed, 1, 0, DP_EITHER, DP_CONTINUE, NULL));
    assert_ok(dp_set_listener(framed, check_balance, framed));
    for (int frame = 1; frame <= 300; frame++) {
        assert_ok(dp_advance_to(framed, frame / 100.0));
    }
    assert_same_state(state_after(at_once, 3), state_after(plain, 3));
    assert_same_state(state_now(framed), state_now(plain));
    assert_close(ledger_now(framed).dissipation, ledger_now(at_once).dissipation, 1e-13);
    assert_close(ledger_now(framed).drive, ledger_now(at_once).drive, 1e-13);
    assert_ok(dp_destroy(plain));
    assert_ok(dp_destroy(at_once));
    assert_ok(dp_destroy(framed));
}

TEST(switching_on_or_a_new_motion_starts_the_ledger_from_zero) {
    dp_system *system = new_forced_system("auto");
    dp_ledger ledger;
    assert_status(dp_get_ledger(system, &ledger), DP_ERROR_UNSUPPORTED);
    for (int round = 0; round < 2; round++) {
        assert_ok(dp_advance_by(system, 0.5));
        if (round == 0) {
            assert_ok(dp_set_ledger(system, 1));
        } else {
            start_from(system, DEFAULT_START);
        }
        ledger = ledger_now(system);
        assert_close(fabs(ledger.variation) + fabs(ledger.dissipation) + fabs(ledger.drive), 0, 0);
        assert_ok(dp_advance_by(system, 0.5));
        assert_close(ledger_now(system).error, 0, 1e-12);
    }
    assert_ok(dp_set_ledger(system, 0));
    assert_status(dp_get_ledger(system, &ledger), DP_ERROR_UNSUPPORTED);
    assert_ok(dp_destroy(system));
}

TEST(the_balance_closes_for_tiny_swings_and_stiff_drag) {
    const double amplitudes[] = {1e-12, 1e-6, 1, 1};
    for (size_t i = 0; i < COUNT_OF(amplitudes); i++) {
        set_context("case %d", (int)i);
        dp_system *system = new_system();
        assert_ok(dp_set_parameter(system, DP_DRAG2, i == 3 ? 500 : 0.2));
        start_from(system, (dp_state){amplitudes[i], 0, 0, 3 * amplitudes[i]});
        assert_ok(dp_set_ledger(system, 1));
        const double scale = energy_now(system).above_rest;
        assert_ok(dp_advance_to(system, 10));
        assert_close(ledger_now(system).error, 0, 1e-11 * scale);
        assert_close(ledger_now(system).dissipation, energy_now(system).above_rest - scale,
                     1e-11 * scale);
        assert_ok(dp_destroy(system));
    }
}

static int32_t fail_on_call(double t, const dp_state *state, dp_load *load, void *user) {
    return --*(int *)user == 0 ? 1 : spring_and_shaker(t, state, load, NULL);
}

TEST(a_callback_failing_at_any_call_leaves_the_balance_closed) {
    for (int kind = 0; kind < 600; kind++) {
        int calls_left = 1 + kind / 3;
        const char *methods[] = {"dop853", "rk4", "gauss8"};
        set_context("%s, call %d", methods[kind % 3], calls_left);
        dp_system *system = new_forced_system(methods[kind % 3]);
        assert_ok(dp_add_force(system, fail_on_call, &calls_left, NULL));
        assert_ok(dp_add_angle_event(system, 2, -0.99, DP_EITHER, DP_CONTINUE, NULL));
        assert_ok(dp_set_ledger(system, 1));
        assert_status(dp_advance_to(system, 1), DP_ERROR_CALLBACK);
        assert_close(ledger_now(system).error, 0, 1e-9);
        assert_ok(dp_advance_by(system, 0.02));
        assert_close(ledger_now(system).error, 0, 1e-9);
        assert_ok(dp_destroy(system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_balance_closes_with_every_force_on),
        cmocka_unit_test(each_kind_of_work_has_its_own_entry_in_both_directions),
        cmocka_unit_test(numerical_error_is_not_booked_as_work),
        cmocka_unit_test(edits_are_booked_at_their_jump_in_energy),
        cmocka_unit_test(the_damping_factor_counts_as_dissipation),
        cmocka_unit_test(the_ledger_is_current_at_events_and_independent_of_frames),
        cmocka_unit_test(switching_on_or_a_new_motion_starts_the_ledger_from_zero),
        cmocka_unit_test(the_balance_closes_for_tiny_swings_and_stiff_drag),
        cmocka_unit_test(a_callback_failing_at_any_call_leaves_the_balance_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
