/* Events across calls: starting on one, stopping, resuming, and callbacks that fail. */
#include "fixtures.h"

static hit_list heard;

static int32_t sine_of_theta1(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)user;
    *value = sin(state->theta1);
    return 0;
}

static int32_t time_since(double t, const dp_state *state, double *value, void *user) {
    (void)state;
    *value = t - *(const double *)user;
    return 0;
}

static dp_system *new_busy_system(const char *method, int32_t action) {
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.01));
    assert_ok(dp_add_flip_event(system, DP_EITHER, action, NULL));
    assert_ok(dp_add_angle_event(system, 1, 0.01, DP_FALLING, action, NULL));
    assert_ok(dp_add_angle_event(system, 1, 0.02, DP_EITHER, action, NULL));
    assert_ok(dp_add_angle_event(system, 2, 1, DP_RISING, action, NULL));
    assert_ok(dp_add_function_event(system, sine_of_theta1, NULL, DP_EITHER, action, NULL));
    return system;
}

TEST(stops_frames_and_budgets_give_the_same_hits_in_order) {
    static hit_list expected;
    for (size_t m = 0; m < 2 * METHOD_COUNT; m++) {
        const double end = m % 2 == 0 ? 10 : -10;
        set_context("%s to t = %g", METHODS[m / 2], end);
        dp_system *free_run = new_busy_system(METHODS[m / 2], DP_CONTINUE);
        record_hits(free_run, &expected);
        assert_ok(dp_advance_to(free_run, end));
        assert_true(expected.count > 20);

        dp_system *system = new_busy_system(METHODS[m / 2], DP_STOP);
        record_hits(system, &heard);
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 2));
        size_t stops = 0;
        for (int frame = 1; frame <= 300;) {
            const dp_status status = dp_advance_to(system, end * frame / 300);
            assert_true(status >= 0 && stops <= expected.count);
            stops += status == DP_STOPPED_AT_EVENT;
            frame += status == DP_OK;
        }
        assert_int_equal(stops, expected.count);
        assert_int_equal(heard.count, expected.count);
        for (size_t i = 0; i < heard.count; i++) {
            assert_int_equal(heard.hits[i].event, expected.hits[i].event);
            assert_close(heard.hits[i].t, expected.hits[i].t, 1e-14);
            assert_true(i == 0 || fabs(heard.hits[i].t) > fabs(heard.hits[i - 1].t));
        }
        assert_same_state(state_now(system), state_now(free_run));
        assert_ok(dp_destroy(system));
        assert_ok(dp_destroy(free_run));
    }
}

TEST(an_event_at_the_start_does_not_fire) {
    const double levels[] = {0, 1, -2.5, PI, 7, -100};
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (size_t i = 0; i < 6 * COUNT_OF(levels); i++) {
            const double level = levels[i / 6];
            double now = 0;
            set_context("%s, level %g, case %d", METHODS[m], level, (int)i % 6);
            dp_system *system = new_system_with(METHODS[m]);
            start_from(system, (dp_state){level, 1, (double)(i % 3) - 1, 0});
            assert_ok(dp_add_angle_event(system, 1, level, DP_EITHER, DP_STOP, NULL));
            assert_ok(dp_add_function_event(system, time_since, &now, DP_EITHER, DP_STOP, NULL));
            assert_ok(dp_advance_to(system, i % 2 == 0 ? 0.05 : -0.05));
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(a_start_at_the_upright_is_no_flip) {
    for (int i = 0; i < 12; i++) {
        set_context("case %d", i);
        const double upright[] = {PI, -PI, 3 * PI};
        dp_system *system = new_system();
        start_from(system, (dp_state){1, upright[i % 3], 0, i % 2 == 0 ? 1 : -1});
        assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
        assert_ok(dp_advance_to(system, i < 6 ? 0.05 : -0.05));
        assert_ok(dp_destroy(system));
    }
}

TEST(resting_on_the_level_fires_nothing) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        dp_system *system = new_busy_system(METHODS[m], DP_STOP);
        start_from(system, (dp_state){0, 0, 0, 0});
        assert_ok(dp_add_angle_event(system, 1, 0, DP_EITHER, DP_STOP, NULL));
        assert_ok(dp_advance_to(system, 5));
        dp_hit hit;
        assert_status(dp_get_hit(system, &hit), DP_ERROR_NO_SOLUTION);
        assert_ok(dp_destroy(system));
    }
}

TEST(an_event_at_the_end_of_a_frame_or_step_fires_once_in_that_call) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        double alarm = 0.25;
        dp_system *system = new_spinning_system(METHODS[m], 0, 1);
        assert_ok(dp_set_option(system, DP_OPTION_DT, 0x1p-5));
        assert_ok(dp_add_function_event(system, time_since, &alarm, DP_RISING, DP_CONTINUE, NULL));
        assert_ok(dp_add_angle_event(system, 1, 0.5, DP_RISING, DP_CONTINUE, NULL));
        record_hits(system, &heard);
        assert_ok(dp_advance_to(system, 0.25));
        assert_close((double)heard.count, 1, 0);
        assert_ok(dp_advance_to(system, 0.5));
        assert_ok(dp_advance_to(system, 1));
        assert_int_equal(heard.count, 2);
        assert_close(heard.hits[0].t, 0.25, 1e-15);
        assert_close(heard.hits[1].t, 0.5, 1e-15);
        assert_ok(dp_destroy(system));
    }
}

/* What users do at a stop: edit the model, bounce, restate the state, reset the clock, turn back.
 */
static void meddle(dp_system *system, int way) {
    dp_state state = state_now(system);
    if (way == 0) {
        assert_ok(dp_set_parameter(system, DP_M2, 1.001 * parameter_now(system, DP_M2)));
    } else if (way == 1) {
        start_from(system, state);
    } else if (way == 2) {
        start_from(system, (dp_state){state.theta1, state.theta2, -state.omega1, -state.omega2});
    } else if (way == 3 || way == 5) {
        assert_ok(dp_set_time(system, 0));
    }
}

static int32_t theta2_past_one(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)user;
    *value = sin(state->theta2 - 1);
    return 0;
}

TEST(an_event_does_not_fire_again_after_a_restart_at_it) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int kind = 0; kind < 18; kind++) {
            const int way = kind % 6;
            dp_system *system = new_system_with(METHODS[m]);
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.005));
            start_from(system, (dp_state){2, 0, 1, 12});
            if (kind < 6) {
                assert_ok(dp_add_angle_event(system, 2, 1, DP_EITHER, DP_STOP, NULL));
            } else if (kind < 12) {
                assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
            } else {
                assert_ok(
                    dp_add_function_event(system, theta2_past_one, NULL, DP_EITHER, DP_STOP, NULL));
            }
            for (int stop = 0; stop < 12; stop++) {
                set_context("%s, event kind %d, way %d, stop %d", METHODS[m], kind / 6, way, stop);
                assert_status(dp_advance_by(system, 100), DP_STOPPED_AT_EVENT);
                meddle(system, way);
                assert_ok(dp_advance_by(system, way >= 4 ? -1e-6 : 1e-6));
                if (way >= 4) {
                    assert_status(dp_advance_by(system, 1e-5), DP_STOPPED_AT_EVENT);
                }
            }
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(simultaneous_events_all_fire) {
    for (int32_t action = DP_CONTINUE; action <= DP_STOP; action++) {
        dp_system *system = new_spinning_system("auto", 0, 10);
        assert_ok(dp_add_flip_event(system, DP_RISING, action, NULL));
        assert_ok(dp_add_angle_event(system, 1, PI, DP_RISING, action, NULL));
        record_hits(system, &heard);
        for (int call = 0; call < 3 && dp_advance_to(system, 0.5) == DP_STOPPED_AT_EVENT; call++) {
            assert_ok(dp_set_parameter(system, DP_M1, 2 + call));
        }
        assert_int_equal(heard.count, 3);
        assert_int_equal(heard.hits[0].link + heard.hits[1].link + heard.hits[2].link, 4);
        assert_ok(dp_destroy(system));
    }
}

TEST(steps_and_sampling_stop_at_events) {
    const double flip = 2.623986753178316;
    dp_system *system = new_system();
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    const double times[] = {1, 2, 2.62, 2.63};
    dp_state states[4];
    size_t filled = 0;
    assert_status(dp_sample(system, 4, times, states, &filled), DP_STOPPED_AT_EVENT);
    assert_int_equal(filled, 3);
    assert_close(time_now(system), flip, 1e-12);
    assert_ok(dp_sample(system, 1, times + 3, states + 3, NULL));

    assert_ok(dp_set_time(system, 0));
    start_from(system, DEFAULT_START);
    while (dp_step(system) == DP_OK) {
        assert_at_most(time_now(system), flip);
    }
    assert_close(time_now(system), flip, 1e-12);
    assert_ok(dp_destroy(system));
}

TEST(events_added_or_removed_mid_step_count_from_then) {
    dp_system *system = new_spinning_system("auto", 0, 1);
    int32_t removed = 0;
    int32_t added = 0;
    record_hits(system, &heard);
    assert_ok(dp_add_angle_event(system, 1, 0.0012, DP_EITHER, DP_CONTINUE, &removed));
    assert_ok(dp_advance_to(system, 0.001));
    assert_ok(dp_remove_event(system, removed));
    assert_ok(dp_add_angle_event(system, 1, 0.0005, DP_EITHER, DP_CONTINUE, NULL));
    assert_ok(dp_add_angle_event(system, 1, 0.0015, DP_EITHER, DP_CONTINUE, &added));
    assert_ok(dp_advance_to(system, 1));
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.hits[0].event, added);
    assert_refused(system, dp_remove_event(system, removed), DP_ERROR_ARGUMENT, "id");

    assert_ok(dp_set_listener(system, NULL, NULL));
    assert_ok(dp_advance_to(system, 7));
    assert_int_equal(heard.count, 1);
    assert_close(latest_hit(system).t, 2 * PI + 0.0015, 1e-14);
    assert_ok(dp_destroy(system));
}

static int32_t faulty_function(double t, const dp_state *state, double *value, void *user) {
    (void)state;
    const int fault = t > 0.5 ? *(const int *)user : 0;
    *value = fault == 1 ? NAN : t - 0.75;
    return fault == 2;
}

TEST(a_failing_event_function_is_an_error_and_loses_no_event) {
    for (size_t m = 0; m < 2 * METHOD_COUNT; m++) {
        set_context("%s", METHODS[m / 2]);
        int fault = 1 + (int)m % 2;
        dp_system *system = new_system_with(METHODS[m / 2]);
        dp_system *sound = new_system_with(METHODS[m / 2]);
        assert_ok(dp_add_function_event(system, faulty_function, &fault, DP_EITHER, DP_STOP, NULL));
        assert_refused(system, dp_advance_to(system, 1), DP_ERROR_CALLBACK, "event");
        assert_at_most(time_now(system), 0.5);
        assert_states_close(state_now(system), state_after(sound, time_now(system)), 1e-14, 1e-13);
        fault = 0;
        assert_status(dp_advance_to(system, 1), DP_STOPPED_AT_EVENT);
        assert_close(time_now(system), 0.75, 1e-15);
        assert_same_state(state_after(system, 1), state_after(sound, 1));
        assert_ok(dp_destroy(system));
        assert_ok(dp_destroy(sound));
    }
}

static int32_t check_moment_and_fail(const dp_hit *hit, void *user) {
    assert_same_bits(time_now(user), hit->t);
    assert_same_state(state_now(user), hit->state);
    assert_int_equal(hit->reserved, 0);
    return 1;
}

TEST(a_failing_listener_leaves_the_system_at_the_hit) {
    dp_system *system = new_system();
    assert_ok(dp_add_flip_event(system, DP_RISING, DP_CONTINUE, NULL));
    assert_ok(dp_set_listener(system, check_moment_and_fail, system));
    assert_refused(system, dp_advance_to(system, 2.7), DP_ERROR_CALLBACK, "listener");
    assert_close(time_now(system), 2.623986753178316, 1e-12);
    assert_ok(dp_advance_to(system, 2.7));
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stops_frames_and_budgets_give_the_same_hits_in_order),
        cmocka_unit_test(an_event_at_the_start_does_not_fire),
        cmocka_unit_test(a_start_at_the_upright_is_no_flip),
        cmocka_unit_test(resting_on_the_level_fires_nothing),
        cmocka_unit_test(an_event_at_the_end_of_a_frame_or_step_fires_once_in_that_call),
        cmocka_unit_test(an_event_does_not_fire_again_after_a_restart_at_it),
        cmocka_unit_test(simultaneous_events_all_fire),
        cmocka_unit_test(steps_and_sampling_stop_at_events),
        cmocka_unit_test(events_added_or_removed_mid_step_count_from_then),
        cmocka_unit_test(a_failing_event_function_is_an_error_and_loses_no_event),
        cmocka_unit_test(a_failing_listener_leaves_the_system_at_the_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
