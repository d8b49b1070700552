/* The monitor of every long call, and the record of a failure. */
#include "fixtures.h"

typedef struct {
    double latest;
    double cancels_from;
    int calls;
} watch;

static int32_t hear_share(double done, void *user) {
    watch *seen = user;
    assert_at_most(seen->latest, done);
    assert_at_most(done, 1);
    seen->latest = done;
    seen->calls++;
    return done >= seen->cancels_from;
}

enum { LONG_CALLS = 10 };

static dp_status make_long_call(dp_system *system, int which) {
    static dp_state states[20000];
    const dp_state starts[2] = {{0.3, 0.3, 0, 0}, {0.3, 0.3, 0, 0}};
    const dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
    const double t = 4000;
    double numbers[16];
    dp_orbit family[80];
    size_t count = 0;
    dp_lyapunov *estimate = NULL;
    start_from(system, starts[0]);
    switch (which) {
    case 0:
        return dp_advance_to(system, t);
    case 1:
        return dp_sample(system, 1, &t, states, NULL);
    case 2:
        return dp_ensemble_advance(system, &members, t, states, NULL);
    case 3:
        assert_ok(dp_set_method(system, "rk4"));
        return dp_ensemble_advance(system, &members, 40, states, NULL);
    case 4:
        return dp_transition_matrix(system, DP_LAGRANGIAN, t, numbers, NULL);
    case 5:
        return dp_measure_horizon(system, 1e-9, 1, 100, numbers);
    case 6:
        return dp_section_starts(system, -25, 300, 3, states);
    case 7:
        return dp_surface_starts(system, 0, 1, COUNT_OF(states), states);
    case 8:
        return dp_follow_orbit(
            system, &(dp_orbit){.state = {0.2, -0.28, 0, 0}, .period = 1.1, .energy = -28.6},
            DP_BY_ENERGY, -20, 0.2, COUNT_OF(family), family, &count);
    default:
        assert_ok(dp_lyapunov_create(system, &estimate, 0, NULL));
        const dp_status status = dp_lyapunov_advance_to(estimate, t);
        dp_failure failure;
        assert_ok(dp_lyapunov_get_failure(estimate, &failure));
        assert_int_equal(failure.status, status);
        dp_lyapunov_destroy(estimate);
        return status;
    }
}

TEST(each_long_call_reports_a_rising_share_and_can_be_cancelled) {
    for (int which = 0; which < LONG_CALLS; which++) {
        set_context("call %d", which);
        dp_system *system = new_system();
        watch seen = {.cancels_from = 0.4};
        assert_ok(dp_set_monitor(system, hear_share, &seen));
        assert_status(make_long_call(system, which), DP_ERROR_CALLBACK);
        assert_at_most(2, seen.calls);
        assert_at_most(seen.latest, 0.9);
        dp_destroy(system);
    }
}

TEST(a_cancelled_run_resumes_with_the_same_bits_and_a_copy_is_not_watched) {
    dp_system *system = new_system();
    watch seen = {0};
    assert_ok(dp_set_monitor(system, hear_share, &seen));
    dp_system *copy = new_copy(system);
    assert_refused(system, dp_advance_to(system, 500), DP_ERROR_CALLBACK, "monitor");
    seen.cancels_from = 2;
    seen.latest = 0;
    assert_ok(dp_resume(system));
    const int calls = seen.calls;
    assert_same_state(state_now(system), state_after(copy, 500));
    assert_int_equal(seen.calls, calls);
    dp_destroy(system);
    dp_destroy(copy);
}

static int32_t keep_failure(const dp_failure *failure, void *user) {
    *(dp_failure *)user = *failure;
    return 0;
}

TEST(every_parameter_and_option_is_the_field_of_its_refusal) {
    dp_system *system = new_system();
    dp_failure failure;
    for (int32_t id = 0; dp_parameter_name(id) != NULL; id++) {
        assert_status(dp_set_parameter(system, id, NAN), DP_ERROR_PARAMETER);
        assert_ok(dp_get_failure(system, &failure));
        assert_string_equal(failure.field, dp_parameter_name(id));
        assert_string_equal(failure.text, dp_get_message(system));
        assert_true(isnan(failure.t) && failure.member == -1 && failure.line == 0);
    }
    for (int32_t id = 0; dp_option_name(id) != NULL; id++) {
        assert_status(dp_set_option(system, id, NAN), DP_ERROR_ARGUMENT);
        assert_ok(dp_get_failure(system, &failure));
        assert_string_equal(failure.field, dp_option_name(id));
    }
    dp_destroy(system);
}

TEST(a_const_call_reports_its_member_time_and_place) {
    dp_system *system = new_model("", "end = 9\ntorque1 = sqrt(end - t)");
    const dp_state starts[3] = {0};
    const dp_members members = {.size = sizeof members,
                                .count = 3,
                                .starts = starts,
                                .varied_count = 1,
                                .varied = (int32_t[]){DP_FORMULA_PARAMETER},
                                .values = (double[]){9, 9, 1.25}};
    dp_state ends[3];
    dp_failure failure = {0};
    assert_ok(dp_set_failure_reporter(system, keep_failure, &failure));
    assert_status(dp_ensemble_advance(system, &members, 2, ends, NULL), DP_ERROR_MEMBER);
    assert_true(failure.member == 2 && failure.status == DP_ERROR_FORMULA);
    assert_true(failure.line == 2 && failure.column == 11);
    assert_close(failure.t, 1.25, 1e-9);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_long_call_reports_a_rising_share_and_can_be_cancelled),
        cmocka_unit_test(a_cancelled_run_resumes_with_the_same_bits_and_a_copy_is_not_watched),
        cmocka_unit_test(every_parameter_and_option_is_the_field_of_its_refusal),
        cmocka_unit_test(a_const_call_reports_its_member_time_and_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
