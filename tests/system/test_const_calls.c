/* What const calls refuse, and how they say why. */
#include "fixtures.h"

static char reported[DP_MESSAGE_SIZE];

static int32_t remember(const char *message, void *buffer) {
    snprintf(buffer, DP_MESSAGE_SIZE, "%s", message);
    return 0;
}

static dp_system *new_reporting_system(void) {
    dp_system *system = new_system();
    assert_ok(dp_set_reporter(system, remember, reported));
    return system;
}

static void check_reported(dp_status status, dp_status expected, const char *cause) {
    set_context("expected \"%s\", heard \"%s\"", cause, reported);
    assert_status(status, expected);
    assert_non_null(strstr(reported, cause));
    reported[0] = '\0';
}

TEST(the_reporter_hears_the_field_and_the_handle_does_not) {
    dp_system *system = new_reporting_system();
    dp_system *other = new_system();
    assert_ok(dp_copy(system, other));
    const dp_state bad = {0, 0, NAN, 0};
    double out[16];
    dp_energy energy;
    dp_state state;
    dp_ledger ledger;
    check_reported(dp_energy_of(system, 1, &bad, &energy), DP_ERROR_STATE, "omega1 = ");
    check_reported(dp_derivative_of(system, 0, INFINITY, (double[4]){0}, out), DP_ERROR_ARGUMENT,
                   "t = inf");
    check_reported(dp_jacobian_of(system, 1, 0, (double[4]){0, 0, 0, 1e99}, out), DP_ERROR_STATE,
                   "p2 = 1e+99");
    check_reported(
        dp_linearisation_of(system, 0, &DEFAULT_START, (double[]){0, INFINITY}, out, out),
        DP_ERROR_PARAMETER, "torque2");
    check_reported(dp_section_start(system, -100, 0, 0, &state), DP_ERROR_NO_SOLUTION,
                   "energy = -100");
    check_reported(dp_transition_matrix(system, 0, 1e4, out, NULL), DP_ERROR_DIVERGED, "overflows");
    check_reported(dp_get_ledger(system, &ledger), DP_ERROR_UNSUPPORTED, "ledger is off");
    assert_string_equal(dp_get_message(system), "");
    dp_destroy(system);
    dp_destroy(other);
}

TEST(an_ensemble_reports_a_failed_member) {
    for (int m = 0; m < 2; m++) {
        dp_system *system = new_reporting_system();
        assert_ok(dp_set_method(system, METHODS[m]));
        dp_state states[3] = {{1, 0, 0, 0}, {1, 0, 0, 0}, {0, 2e15, 0, 0}};
        dp_members members = {.size = sizeof members, .count = 3, .starts = states};
        check_reported(dp_ensemble_advance(system, &members, 1, states, NULL), DP_ERROR_MEMBER,
                       "member 2: theta2 = 2e+15");
        members.varied_count = 1;
        members.varied = (int32_t[]){DP_M2};
        members.values = (double[]){1, -1, 1};
        check_reported(dp_ensemble_advance(system, &members, 1, states, NULL), DP_ERROR_MEMBER,
                       "member 1: m2 = -1");
        dp_destroy(system);
    }
}

TEST(only_the_documented_overlap_is_allowed) {
    dp_system *system = new_reporting_system();
    dp_state states[8] = {{1, 0, 0, 0}, {2, 0, 0, 0}, {3, 0, 0, 0}};
    const dp_members members = {.size = sizeof members, .count = 3, .starts = states};
    const double times[2] = {1, 2};
    check_reported(dp_ensemble_advance(system, &members, 1, states + 1, NULL), DP_ERROR_ARGUMENT,
                   "ends overlaps starts");
    check_reported(dp_ensemble_sample(system, &members, 2, times, states, NULL), DP_ERROR_ARGUMENT,
                   "samples overlaps starts");
    check_reported(dp_ensemble_first_flip(system, &members, 1, &states[2].omega2, NULL),
                   DP_ERROR_ARGUMENT, "times overlaps starts");
    check_reported(dp_ensemble_advance(system, &members, 1, states + 3, (dp_status *)(states + 5)),
                   DP_ERROR_ARGUMENT, "ends overlaps statuses");
    assert_same_state(states[1], ((dp_state){2, 0, 0, 0}));
    assert_ok(dp_ensemble_advance(system, &members, 1, states + 3, NULL));
    assert_ok(dp_ensemble_advance(system, &members, 1, states, NULL));
    assert_memory_equal(states, states + 3, 3 * sizeof *states);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reporter_hears_the_field_and_the_handle_does_not),
        cmocka_unit_test(an_ensemble_reports_a_failed_member),
        cmocka_unit_test(only_the_documented_overlap_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
