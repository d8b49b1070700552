/* Clocks with few digits, and targets that no run could reach. */
#include "fixtures.h"

static const double THETA1_AFTER_4_S = -0.860226119;

static dp_system *new_system_at(const char *method, double t) {
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_time(system, t));
    start_from(system, (dp_state){1, 0.5, 0, 0});
    return system;
}

TEST(step_by_step_on_a_huge_clock_ends_at_the_time_asked_for) {
    for (int trial = 0; trial < 6; trial++) {
        dp_system *system = new_system_at(METHODS[trial % 3], 1e14);
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, trial < 3 ? 1 : INFINITY));
        while (time_now(system) < 1e14 + 4) {
            assert_at_most(0, trial < 3 ? dp_advance_to(system, 1e14 + 4) : dp_step(system));
        }
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, INFINITY));
        set_context("trial %d", trial);
        assert_close(state_after(system, 1e14 + 4).theta1, THETA1_AFTER_4_S, 2e-9);
        dp_destroy(system);
    }
}

TEST(frames_move_however_large_the_clock) {
    const double starts[] = {1e12, 1e14, 1e17, -1e40};
    for (size_t n = 0; n < 3 * COUNT_OF(starts); n++) {
        dp_system *system = new_system_at(METHODS[n % 3], starts[n / 3]);
        dp_system *early = new_system_at(METHODS[n % 3], 0);
        set_context("%s from %g", METHODS[n % 3], starts[n / 3]);
        for (int frame = 0; frame < 240; frame++) {
            assert_ok(dp_advance_by(system, 1.0 / 60));
            assert_ok(dp_advance_by(early, 1.0 / 60));
            assert_states_close(state_now(system), state_now(early), 1e-6, 1e-5);
        }
        assert_close(state_now(system).theta1, THETA1_AFTER_4_S, 2e-9);
        dp_destroy(system);
        dp_destroy(early);
    }
}

static void check_refused_soon(dp_system *system, double most_steps) {
    assert_refused(system, dp_advance_to(system, 1e50), DP_ERROR_TOO_MANY_STEPS, "duration");
    assert_at_most(count_now(system, DP_COUNT_STEPS), most_steps);
    dp_destroy(system);
}

TEST(damping_that_spares_a_spin_is_no_excuse) {
    dp_system *system = new_system();
    assert_ok(
        dp_set_parameters(system, 2, (int32_t[]){DP_GRAVITY, DP_FRICTION2}, (double[]){0, 0.1}));
    start_from(system, (dp_state){1, 0, 1, 0});
    check_refused_soon(system, 2e4);

    system = new_system();
    assert_ok(dp_set_parameters(system, 3, (int32_t[]){DP_C2, DP_I2, DP_FRICTION1},
                                (double[]){0, 1, 0.1}));
    start_from(system, (dp_state){1, 0, 1, 1});
    check_refused_soon(system, 2e4);
}

TEST(an_event_that_the_energy_rules_out_is_no_excuse) {
    dp_system *system = new_system_at("auto", 0);
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    assert_ok(dp_add_angle_event(system, 1, 2, DP_EITHER, DP_STOP, NULL));
    check_refused_soon(system, 2e4);
}

static int32_t never(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)state, (void)user;
    *value = 2;
    return 0;
}

TEST(the_wait_for_any_other_event_has_a_limit) {
    dp_system *system = new_system_at("auto", 0);
    assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 4000));
    assert_ok(dp_add_function_event(system, never, NULL, DP_EITHER, DP_STOP, NULL));
    check_refused_soon(system, 16 * 4000 + 2e4);
}

TEST(the_transition_matrix_keeps_to_the_budget) {
    dp_system *system = new_system();
    double matrix[16] = {7};
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 100));
    assert_status(dp_transition_matrix(system, DP_LAGRANGIAN, 100, matrix, NULL), DP_BUDGET_SPENT);
    assert_same_bits(matrix[0], 7);
    assert_ok(dp_transition_matrix(system, DP_LAGRANGIAN, 1, matrix, NULL));
    dp_destroy(system);
}

TEST(a_member_that_winds_too_far_fails_as_a_system_does) {
    dp_system *system = new_system();
    dp_state state = {1e15 - 20, 1e15 - 20, 30, 30};
    dp_status status = DP_OK;
    start_from(system, state);
    const dp_members one = {.size = sizeof one, .count = 1, .starts = &state};
    assert_status(dp_ensemble_advance(system, &one, 5, &state, &status), DP_ERROR_MEMBER);
    assert_status(status, DP_ERROR_DIVERGED);
    assert_status(dp_advance_to(system, 5), DP_ERROR_DIVERGED);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_by_step_on_a_huge_clock_ends_at_the_time_asked_for),
        cmocka_unit_test(frames_move_however_large_the_clock),
        cmocka_unit_test(damping_that_spares_a_spin_is_no_excuse),
        cmocka_unit_test(an_event_that_the_energy_rules_out_is_no_excuse),
        cmocka_unit_test(the_wait_for_any_other_event_has_a_limit),
        cmocka_unit_test(the_transition_matrix_keeps_to_the_budget),
        cmocka_unit_test(a_member_that_winds_too_far_fails_as_a_system_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
