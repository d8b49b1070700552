/* Finding events: the reference times, and that none is lost. */
#include "fixtures.h"
#include "newton.h"

static hit_list heard;

static bool is_flip(const table *rows) {
    return strcmp(table_text(rows, "event"), "flip") == 0;
}

static dp_system *new_watching_system(const table *rows, const char *method, double dt) {
    set_context("%s: %s %s at %s", method, table_text(rows, "case"), table_text(rows, "event"),
                table_text(rows, "t"));
    dp_system *system = table_system(rows);
    assert_ok(dp_set_method(system, method));
    assert_ok(dp_set_option(system, DP_OPTION_DT, dt));
    assert_ok(is_flip(rows) ? dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL)
                            : dp_add_angle_event(system, 1, 0, DP_RISING, DP_STOP, NULL));
    return system;
}

/* Runs in `direction` to the next stop, which must be the row's event. */
static void check_next_stop(const table *rows, dp_system *system, int direction) {
    const double t = table_number(rows, "t");
    assert_status(dp_advance_to(system, t + direction), DP_STOPPED_AT_EVENT);
    const dp_hit hit = latest_hit(system);
    assert_close(hit.t, t, 1e-9);
    assert_states_close(hit.state, table_state(rows), 2e-8, 2e-7);
    assert_same_bits(time_now(system), hit.t);
    assert_same_state(state_now(system), hit.state);
    assert_int_equal(hit.link, is_flip(rows) ? 2 : 1);
    assert_int_equal(hit.direction,
                     (hit.link == 1 ? hit.state.omega1 : hit.state.omega2) > 0 ? 1 : -1);
}

/* Order 2 cannot hold 1e-9 s through seconds of chaos, so gauss2 has the next test only. */
TEST(whole_runs_meet_the_reference_events_forward_and_backward) {
    const char *methods[] = {"taylor", "dop853", "rk4", "gauss4", "gauss8"};
    const double steps[] = {1, 1, 1e-4, 2e-4, 4e-3};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        /* The motion starts from rest, so its past mirrors its future. */
        for (int sign = -1; sign <= 1; sign += 2) {
            dp_system *system = NULL;
            double previous = INFINITY;
            table rows;
            for (table_open(&rows, NULL, "events.csv"); table_next(&rows);) {
                const double t = table_number(&rows, "t");
                if (t < previous || is_flip(&rows)) {
                    assert_ok(dp_destroy(system));
                    system = table_system(&rows);
                    const int32_t sense = sign > 0 ? DP_RISING : DP_FALLING;
                    assert_ok(dp_set_method(system, methods[m]));
                    assert_ok(dp_set_option(system, DP_OPTION_DT, steps[m]));
                    assert_ok(is_flip(&rows)
                                  ? dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL)
                                  : dp_add_angle_event(system, 1, 0, sense, DP_STOP, NULL));
                }
                previous = is_flip(&rows) ? INFINITY : t;
                set_context("%s: %s at %g", methods[m], table_text(&rows, "case"), sign * t);
                assert_status(dp_advance_to(system, sign * 10), DP_STOPPED_AT_EVENT);
                assert_close(latest_hit(system).t, sign * t, 1e-9);
            }
            assert_ok(dp_advance_to(system, sign * 10));
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(every_method_meets_each_reference_event_from_either_side) {
    table rows;
    for (table_open(&rows, NULL, "events.csv"); table_next(&rows);) {
        for (size_t m = 0; m < METHOD_COUNT; m++) {
            for (int direction = -1; direction <= 1; direction += 2) {
                dp_system *system = new_watching_system(&rows, METHODS[m], m == 3 ? 1e-5 : 7e-4);
                const double lead = -direction * 0.012345;
                start_from(system, table_state(&rows));
                start_from(system, newton_state_after(system, lead));
                assert_ok(dp_set_time(system, table_number(&rows, "t") + lead));
                check_next_stop(&rows, system, direction);
                assert_ok(dp_destroy(system));
            }
        }
    }
}

TEST(fast_rigid_spin_loses_no_crossing) {
    const double rates[] = {195, -195, 700};
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (size_t r = 0; r < 2 * COUNT_OF(rates); r++) {
            const double omega = rates[r / 2];
            const double end = r % 2 == 0 ? 1 : -1;
            set_context("%s at %g rad/s to t = %g", METHODS[m], omega, end);
            dp_system *system = new_spinning_system(METHODS[m], 0.5, omega);
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.2 / fabs(omega)));
            assert_ok(dp_add_angle_event(system, 2, 0.5 - 6 * PI, DP_EITHER, DP_CONTINUE, NULL));
            record_hits(system, &heard);
            assert_ok(dp_advance_to(system, end));
            /* The level differs from the start by rounding, so a hit may come at once. */
            const size_t early = heard.count > 0 && fabs(heard.hits[0].t) < 1e-15;
            assert_int_equal(heard.count - early, (size_t)(fabs(omega) / (2 * PI)));
            for (size_t i = early; i < heard.count; i++) {
                const double turns = (double)(i + 1 - early);
                assert_close(heard.hits[i].t, end * turns * 2 * PI / fabs(omega), 1e-12);
                assert_int_equal(heard.hits[i].direction, omega > 0 ? DP_RISING : DP_FALLING);
            }
            assert_ok(dp_destroy(system));
        }
    }
}

/* Motors brake a rigid spin evenly: both angles are 1 + t - t^2/2, with a peak of 1.5 at t = 1. */
static dp_system *new_braked_system(const char *method) {
    dp_system *system = new_spinning_system(method, 1, 1);
    assert_ok(dp_set_parameter(system, DP_TORQUE1, -5));
    assert_ok(dp_set_parameter(system, DP_TORQUE2, -2));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.03));
    return system;
}

TEST(a_grazing_pair_within_one_step_is_found_and_a_near_miss_is_not) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (int digits = 4; digits <= 12; digits += 2) {
            const double depth = pow(10, -digits);
            set_context("%s, depth %g", METHODS[m], depth);
            dp_system *system = new_braked_system(METHODS[m]);
            assert_ok(dp_add_angle_event(system, 1, 1.5 - depth, DP_EITHER, DP_CONTINUE, NULL));
            assert_ok(dp_add_angle_event(system, 1, 1.5 + depth, DP_EITHER, DP_CONTINUE, NULL));
            record_hits(system, &heard);
            assert_ok(dp_advance_to(system, 2));
            assert_ok(dp_advance_to(system, 0));
            assert_int_equal(heard.count, 4);
            const double half = sqrt(2 * depth);
            const int sides[] = {-1, 1, 1, -1};
            for (size_t i = 0; i < COUNT_OF(sides); i++) {
                assert_close(heard.hits[i].t, 1 + sides[i] * half, 1e-14 / half);
                assert_int_equal(heard.hits[i].direction, -sides[i]);
            }
            assert_ok(dp_destroy(system));
        }
    }
}

/* Counts crossings between samples, by which turn the angle is in. */
static size_t crossings_by_sampling(dp_system *system, double level, double duration) {
    size_t crossings = 0;
    double turn = floor((state_now(system).theta2 - level) / (2 * PI));
    for (int sample = 1; sample <= 10000; sample++) {
        const double theta = state_after(system, duration * sample / 10000).theta2;
        const double next = floor((theta - level) / (2 * PI));
        crossings += next != turn;
        turn = next;
    }
    return crossings;
}

TEST(events_agree_with_dense_sampling_and_leave_the_bits_alone) {
    for (uint64_t trial = 0; trial < 36; trial++) {
        const char *method = METHODS[trial % METHOD_COUNT];
        const double duration = trial % 5 == 0 ? -4 : 8;
        set_context("trial %d, %s", (int)trial, method);
        dp_system *systems[2];
        double level = 0;
        for (int i = 0; i < 2; i++) {
            uint64_t seed = trial;
            systems[i] = new_random_system(&seed, trial % 16 & ~(unsigned)WITH_DAMPING);
            level = random_between(&seed, -10, 10);
            assert_ok(dp_set_method(systems[i], method));
            assert_ok(dp_set_option(systems[i], DP_OPTION_DT, 0.005));
            assert_ok(dp_set_option(systems[i], DP_OPTION_TOLERANCE, trial < 18 ? 1e-3 : 1e-14));
        }
        assert_ok(dp_add_angle_event(systems[0], 2, level, DP_EITHER, DP_CONTINUE, NULL));
        record_hits(systems[0], &heard);
        assert_ok(dp_advance_to(systems[0], duration));
        assert_int_equal(heard.count, crossings_by_sampling(systems[1], level, duration));
        assert_same_state(state_now(systems[0]), state_now(systems[1]));
        for (size_t i = 0; i < heard.count; i++) {
            assert_close(remainder(heard.hits[i].state.theta2 - level, 2 * PI), 0, 1e-13);
        }
        assert_ok(dp_destroy(systems[0]));
        assert_ok(dp_destroy(systems[1]));
    }
}

static int32_t fast_wave(double t, const dp_state *state, double *value, void *user) {
    (void)state, (void)user;
    *value = cos(1000 * PI * t);
    return 0;
}

TEST(a_resolution_that_would_never_finish_is_refused) {
    dp_system *system = new_system();
    assert_ok(dp_add_function_event(system, fast_wave, NULL, DP_EITHER, DP_CONTINUE, NULL));
    assert_ok(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, 1e-15));
    assert_refused(system, dp_advance_to(system, 1), DP_ERROR_TOO_MANY_STEPS, "event_resolution");
    assert_ok(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, 0));
    assert_close(state_after(system, 1).theta1, -1.5991462460017583, 2e-12);
    assert_ok(dp_destroy(system));
}

TEST(the_resolution_bounds_the_gap_between_evaluations) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_system_with(METHODS[m]);
        assert_ok(dp_set_option(system, DP_OPTION_DT, 0.02));
        assert_ok(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, 0.0009));
        assert_ok(dp_add_function_event(system, fast_wave, NULL, DP_EITHER, DP_CONTINUE, NULL));
        record_hits(system, &heard);
        assert_ok(dp_advance_to(system, 0.3));
        assert_int_equal(heard.count, 300);
        for (size_t i = 0; i < heard.count; i++) {
            assert_close(heard.hits[i].t, ((double)i + 0.5) / 1000, 1e-14);
            assert_int_equal(heard.hits[i].direction, i % 2 == 0 ? DP_FALLING : DP_RISING);
            assert_int_equal(heard.hits[i].link, 0);
        }
        assert_ok(dp_destroy(system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_runs_meet_the_reference_events_forward_and_backward),
        cmocka_unit_test(every_method_meets_each_reference_event_from_either_side),
        cmocka_unit_test(fast_rigid_spin_loses_no_crossing),
        cmocka_unit_test(a_grazing_pair_within_one_step_is_found_and_a_near_miss_is_not),
        cmocka_unit_test(events_agree_with_dense_sampling_and_leave_the_bits_alone),
        cmocka_unit_test(a_resolution_that_would_never_finish_is_refused),
        cmocka_unit_test(the_resolution_bounds_the_gap_between_evaluations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
