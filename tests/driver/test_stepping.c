/* The driver: frames, sampling, restarts, the budget, the counters and the clock. */
#include "fixtures.h"
#include "newton.h"

static dp_state forced_state_at(const char *method, double t) {
    dp_system *system = new_forced_system(method);
    const dp_state state = state_after(system, t);
    assert_ok(dp_destroy(system));
    return state;
}

TEST(a_new_system_is_the_default_pendulum) {
    dp_system *system = new_system();
    assert_same_state(state_now(system), DEFAULT_START);
    assert_same_bits(time_now(system), 0);
    assert_close(energy_now(system).total, 1.3138419739773347, 1e-14);
    assert_string_equal(dp_get_message(system), "");
    const double defaults[] = {DBL_EPSILON, 0.001, 1, INFINITY, 0, 2e6};
    for (int32_t option = 0; option < (int32_t)COUNT_OF(defaults); option++) {
        double value = NAN;
        assert_ok(dp_get_option(system, option, &value));
        assert_true(value == defaults[option] || fabs(value / defaults[option] - 1) < 0.01);
    }
    assert_ok(dp_destroy(system));
}

TEST(any_frames_give_the_same_bits) {
    const double longest_frames[] = {0.0004, 0.02, 0.25, 3};
    uint64_t seed = 1;
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const double end = sign * 2.3456;
            const dp_state expected = forced_state_at(METHODS[m], end);
            for (size_t f = 0; f < COUNT_OF(longest_frames); f++) {
                set_context("%s to t = %g, frames to %g", METHODS[m], end, longest_frames[f]);
                dp_system *system = new_forced_system(METHODS[m]);
                while (fabs(time_now(system)) + longest_frames[f] < fabs(end)) {
                    const double frame = random_between(&seed, 0, longest_frames[f]);
                    assert_ok(dp_advance_by(system, sign * frame));
                }
                assert_same_state(state_after(system, end), expected);
                assert_same_bits(time_now(system), end);
                assert_ok(dp_destroy(system));
            }
        }
    }
}

TEST(single_steps_and_frames_mix_without_changing_the_bits) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_forced_system(METHODS[m]);
        while (time_now(system) < 1.5) {
            const double before = time_now(system);
            assert_ok(dp_step(system));
            assert_true(time_now(system) > before);
            assert_ok(dp_advance_by(system, 0.0137));
        }
        assert_same_state(state_after(system, 2), forced_state_at(METHODS[m], 2));
        assert_ok(dp_destroy(system));
    }
}

TEST(a_step_after_a_frame_of_whole_steps_is_a_whole_step) {
    for (int steps = 1; steps <= 60; steps++) {
        set_context("after %d steps", steps);
        dp_system *system = new_system_with("rk4");
        assert_ok(dp_advance_to(system, steps * 0.001));
        assert_ok(dp_step(system));
        assert_close(time_now(system), (steps + 1) * 0.001, 1e-15);
        assert_ok(dp_destroy(system));
    }
}

TEST(a_step_goes_forward_after_a_backward_run) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_forced_system(METHODS[m]);
        assert_ok(dp_advance_to(system, -0.5004));
        assert_ok(dp_step(system));
        const double t = time_now(system);
        assert_true(t > -0.5004);
        assert_states_close(state_now(system), forced_state_at(METHODS[m], t), 1e-6, 1e-5);
        assert_ok(dp_destroy(system));
    }
}

TEST(advancing_to_now_changes_nothing) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_forced_system(METHODS[m]);
        assert_same_state(state_after(system, 0), ((dp_state){2, -1, 0.5, 1.5}));
        assert_same_bits(count_now(system, DP_COUNT_STEPS), 0);
        for (int frame = 0; frame < 20; frame++) {
            assert_ok(dp_advance_by(system, 0.0123));
            const dp_state before = state_now(system);
            assert_ok(dp_advance_by(system, 0));
            assert_ok(dp_advance_by(system, -0.0));
            assert_same_state(state_now(system), before);
            assert_ok(dp_advance_to(system, time_now(system)));
        }
        assert_same_state(state_after(system, 1), forced_state_at(METHODS[m], 1));
        assert_ok(dp_destroy(system));
    }
}

TEST(setting_an_input_to_its_value_keeps_the_trajectory) {
    dp_system *system = new_forced_system("taylor");
    for (int frame = 0; frame < 100; frame++) {
        assert_ok(dp_advance_by(system, 0.01));
        assert_ok(dp_set_parameter(system, DP_TORQUE1, 0.4));
        assert_ok(dp_set_method(system, "taylor"));
    }
    assert_states_close(state_after(system, 2), forced_state_at("taylor", 2), 1e-13, 1e-12);
    assert_ok(dp_destroy(system));
}

TEST(a_change_takes_effect_from_the_current_time) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
            set_context("%s, %s", METHODS[m], dp_parameter_name(id));
            dp_system *system = new_forced_system(METHODS[m]);
            const dp_state before = state_after(system, 0.1234);
            assert_ok(dp_set_parameter(system, id, 1.5 * parameter_now(system, id)));
            assert_same_state(state_now(system), before);
            const dp_state expected = newton_state_after(system, 0.05);
            assert_ok(dp_advance_by(system, 0.05));
            const double tolerance = is_adaptive(METHODS[m]) ? 1e-13 : m == 3 ? 1e-4 : 1e-9;
            assert_states_close(state_now(system), expected, tolerance, tolerance);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(methods_and_formulations_can_change_mid_run) {
    dp_system *system = new_forced_system("taylor");
    const char *methods[] = {"gauss8", "dop853", "taylor", "rk4", "gauss4"};
    assert_ok(dp_set_option(system, DP_OPTION_DT, 2e-4));
    for (int frame = 0; frame < 30; frame++) {
        assert_ok(dp_advance_by(system, 0.03333));
        const dp_state before = state_now(system);
        assert_ok(dp_set_method(system, methods[frame % 5]));
        assert_ok(dp_set_formulation(system, frame % 2));
        assert_same_state(state_now(system), before);
    }
    assert_states_close(state_after(system, 1), forced_state_at("taylor", 1), 1e-11, 1e-10);
    assert_ok(dp_destroy(system));
}

TEST(a_used_system_repeats_a_fresh_one) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_forced_system(METHODS[m]);
        const dp_state start = state_now(system);
        assert_ok(dp_advance_to(system, 0.77777));
        assert_ok(dp_set_time(system, 0));
        start_from(system, start);
        assert_same_state(state_after(system, 1), forced_state_at(METHODS[m], 1));
        assert_ok(dp_destroy(system));
    }
}

TEST(sampling_equals_advancing) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            set_context("%s, direction %d", METHODS[m], sign);
            double times[] = {0, 0, 1e-9, 0.001, 0.0011, 0.3, 0.3, 0.9};
            dp_state states[COUNT_OF(times)];
            for (size_t i = 0; i < COUNT_OF(times); i++) {
                times[i] *= sign;
            }
            dp_system *system = new_forced_system(METHODS[m]);
            size_t filled = 0;
            assert_ok(dp_sample(system, COUNT_OF(times), times, states, &filled));
            assert_int_equal(filled, COUNT_OF(times));
            assert_same_bits(time_now(system), sign * 0.9);
            for (size_t i = 0; i < COUNT_OF(times); i++) {
                assert_same_state(states[i], forced_state_at(METHODS[m], times[i]));
            }
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(sampling_can_start_at_the_time_that_the_clock_shows) {
    for (int frames = 1; frames <= 30; frames++) {
        set_context("after %d frames", frames);
        dp_system *system = new_forced_system("taylor");
        for (int frame = 0; frame < frames; frame++) {
            assert_ok(dp_advance_by(system, 0.1));
        }
        const double times[] = {time_now(system), 3.5};
        dp_state states[2];
        assert_ok(dp_sample(system, 2, times, states, NULL));
        assert_same_state(states[1], forced_state_at("taylor", 3.5));
        assert_ok(dp_destroy(system));
    }
}

TEST(bad_sample_times_are_refused_before_any_step) {
    const double lists[][3] = {{1, 3, 2}, {-1, 0, 1}, {1, NAN, 2}, {1, 2, INFINITY}, {1, 0, 0}};
    dp_system *system = new_system();
    dp_state states[3];
    size_t filled = 99;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        set_context("list %d", (int)i);
        assert_refused(system, dp_sample(system, 3, lists[i], states, &filled), DP_ERROR_ARGUMENT,
                       "times");
        assert_int_equal(filled, 0);
        assert_same_state(state_now(system), DEFAULT_START);
    }
    assert_ok(dp_sample(system, 0, lists[0], states, &filled));
    assert_ok(dp_destroy(system));
}

TEST(a_budget_bounds_each_call_and_keeps_the_bits) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int budget = 1; budget <= 9; budget += 4) {
            const double end = budget == 5 ? -1.0005 : 1.0005;
            set_context("%s, budget %d", METHODS[m], budget);
            dp_system *system = new_forced_system(METHODS[m]);
            assert_ok(dp_set_option(system, DP_OPTION_BUDGET, budget));
            dp_status status = DP_BUDGET_SPENT;
            for (int call = 1; status == DP_BUDGET_SPENT; call++) {
                const double before = fabs(time_now(system));
                status = dp_advance_to(system, end);
                assert_true(fabs(time_now(system)) > before);
                assert_at_most(count_now(system, DP_COUNT_STEPS), call * budget);
                assert_at_most((call - 1) * budget, count_now(system, DP_COUNT_STEPS));
            }
            assert_ok(status);
            assert_same_state(state_now(system), forced_state_at(METHODS[m], end));
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(changing_the_budget_mid_step_keeps_the_bits) {
    dp_system *system = new_forced_system("taylor");
    assert_ok(dp_advance_to(system, 0.5));
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e6));
    assert_same_state(state_after(system, 3), forced_state_at("taylor", 3));
    assert_ok(dp_destroy(system));
}

TEST(one_budget_covers_a_whole_sampling_call) {
    double times[100];
    dp_state states[COUNT_OF(times)];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        times[i] = 0.03 * (double)i;
    }
    dp_system *system = new_forced_system("taylor");
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 10));
    size_t done = 0;
    for (int call = 1; done < COUNT_OF(times); call++) {
        size_t filled = 0;
        const dp_status status =
            dp_sample(system, COUNT_OF(times) - done, times + done, states + done, &filled);
        done += filled;
        assert_status(status, done < COUNT_OF(times) ? DP_BUDGET_SPENT : DP_OK);
        assert_at_most(count_now(system, DP_COUNT_STEPS), 10 * call);
    }
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_same_state(states[i], forced_state_at("taylor", times[i]));
    }
    assert_ok(dp_destroy(system));
}

static int32_t count_calls(double t, const dp_state *state, dp_load *load, void *user) {
    ++*(int *)user;
    return no_load(t, state, load, NULL);
}

TEST(counters_count_steps_and_evaluations) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_system_with(METHODS[m]);
        int calls = 0;
        if (m > 0) {
            assert_ok(dp_add_force(system, count_calls, &calls, NULL));
        }
        for (int step = 0; step < 50; step++) {
            assert_ok(dp_step(system));
        }
        assert_same_bits(count_now(system, DP_COUNT_STEPS), 50);
        assert_same_bits(count_now(system, DP_COUNT_EVALUATIONS), m > 0 ? calls : 50);
        assert_true(strcmp(METHODS[m], "rk4") != 0 || calls == 200);
        assert_true(m == 1 || count_now(system, DP_COUNT_REJECTED) == 0);
        start_from(system, DEFAULT_START);
        assert_same_bits(count_now(system, DP_COUNT_STEPS), 50);
        assert_ok(dp_destroy(system));
    }
}

TEST(dop853_counts_its_few_rejections) {
    dp_system *system = new_system_with("dop853");
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-8));
    assert_ok(dp_advance_to(system, 30));
    assert_at_most(1, count_now(system, DP_COUNT_REJECTED));
    assert_at_most(count_now(system, DP_COUNT_REJECTED), 0.5 * count_now(system, DP_COUNT_STEPS));
    assert_ok(dp_destroy(system));
}

TEST(a_late_clock_costs_no_digits) {
    const double starts[] = {-3, 86400, 1.7e9, 1e15, -1e15};
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            set_context("%s from t = %g", METHODS[m], starts[i]);
            dp_system *system = new_forced_system(METHODS[m]);
            assert_ok(dp_set_time(system, starts[i]));
            for (int frame = 0; frame < 64; frame++) {
                assert_ok(dp_advance_by(system, 0x1p-6));
            }
            assert_same_bits(time_now(system), starts[i] + 1);
            assert_states_close(state_now(system), forced_state_at(METHODS[m], 1), 1e-13, 1e-12);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(a_clock_coarser_than_the_steps_loses_nothing) {
    for (size_t m = 0; m < 3; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_forced_system(METHODS[m]);
        assert_ok(dp_set_time(system, 1e17));
        for (int frame = 0; frame < 16; frame++) {
            assert_ok(dp_advance_by(system, 1));
        }
        assert_same_bits(time_now(system), 1e17 + 16);
        assert_states_close(state_now(system), forced_state_at(METHODS[m], 16), 1e-12, 1e-11);

        assert_ok(dp_destroy(system));

        system = new_system_with(METHODS[m]);
        assert_ok(dp_set_time(system, 1e40));
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e5));
        assert_at_most(dp_advance_to(system, nextafter(1e40, INFINITY)), -1);
        assert_ok(dp_destroy(system));
    }
}

TEST(a_resumed_frame_ends_on_the_same_bits) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *plain = new_forced_system(METHODS[m]);
        dp_system *halting = new_forced_system(METHODS[m]);
        assert_ok(dp_set_option(halting, DP_OPTION_BUDGET, 1));
        assert_ok(dp_add_angle_event(halting, 1, 0, DP_EITHER, DP_STOP, NULL));
        assert_ok(dp_resume(halting));
        assert_same_bits(time_now(halting), 0);
        for (int frame = 0; frame < 30; frame++) {
            assert_ok(dp_advance_by(plain, 0.1));
            dp_status status = dp_advance_by(halting, 0.1);
            while (status > 0) {
                status = dp_resume(halting);
            }
            assert_ok(status);
            assert_ok(dp_resume(halting));
            assert_same_bits(time_now(halting), time_now(plain));
            assert_same_state(state_now(halting), state_now(plain));
        }
        assert_ok(dp_set_time(halting, 50));
        assert_ok(dp_resume(halting));
        assert_same_bits(time_now(halting), 50);
        assert_ok(dp_destroy(plain));
        assert_ok(dp_destroy(halting));
    }
}

/* Summed in one double, these frames would be 2.6e-7 s off. */
TEST(millisecond_frames_add_up_at_the_end_of_a_day) {
    dp_system *system = new_system();
    dp_system *at_once = new_system();
    assert_ok(dp_set_time(system, 86300));
    for (int frame = 0; frame < 100000; frame++) {
        assert_ok(dp_advance_by(system, 0.001));
    }
    assert_same_bits(time_now(system), 86400);
    assert_states_close(state_now(system), state_after(at_once, 100), 1e-12, 1e-12);
    assert_ok(dp_destroy(system));
    assert_ok(dp_destroy(at_once));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_system_is_the_default_pendulum),
        cmocka_unit_test(any_frames_give_the_same_bits),
        cmocka_unit_test(single_steps_and_frames_mix_without_changing_the_bits),
        cmocka_unit_test(a_step_after_a_frame_of_whole_steps_is_a_whole_step),
        cmocka_unit_test(a_step_goes_forward_after_a_backward_run),
        cmocka_unit_test(advancing_to_now_changes_nothing),
        cmocka_unit_test(setting_an_input_to_its_value_keeps_the_trajectory),
        cmocka_unit_test(a_change_takes_effect_from_the_current_time),
        cmocka_unit_test(methods_and_formulations_can_change_mid_run),
        cmocka_unit_test(a_used_system_repeats_a_fresh_one),
        cmocka_unit_test(sampling_equals_advancing),
        cmocka_unit_test(sampling_can_start_at_the_time_that_the_clock_shows),
        cmocka_unit_test(bad_sample_times_are_refused_before_any_step),
        cmocka_unit_test(a_budget_bounds_each_call_and_keeps_the_bits),
        cmocka_unit_test(changing_the_budget_mid_step_keeps_the_bits),
        cmocka_unit_test(one_budget_covers_a_whole_sampling_call),
        cmocka_unit_test(counters_count_steps_and_evaluations),
        cmocka_unit_test(dop853_counts_its_few_rejections),
        cmocka_unit_test(a_late_clock_costs_no_digits),
        cmocka_unit_test(a_clock_coarser_than_the_steps_loses_nothing),
        cmocka_unit_test(a_resumed_frame_ends_on_the_same_bits),
        cmocka_unit_test(millisecond_frames_add_up_at_the_end_of_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
