/* Stroboscopic sections, and starts that lie past a stop. */
#include "support.h"

TEST(a_strobe_has_the_bits_of_each_member_alone) {
    const char *methods[] = {"taylor", "rk4"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        enum { MEMBERS = 11, SKIP = 2, COUNT = 3 };
        dp_system *system = new_model("drag1=0.1", "w = 1; torque1 = 4*sin(w*t)");
        uint64_t seed = 3;
        dp_state starts[MEMBERS];
        double periods[MEMBERS];
        dp_state states[MEMBERS][COUNT];
        for (int n = 0; n < MEMBERS; n++) {
            starts[n] = random_state(&seed);
            periods[n] = random_between(&seed, 0.1, 1);
        }
        const dp_members members = {
            .size = sizeof members, .count = MEMBERS, .starts = starts, .start_time = 7};
        assert_ok(dp_set_method(system, methods[m]));
        assert_ok(
            dp_ensemble_strobe(system, &members, periods, SKIP, COUNT, (dp_state *)states, NULL));
        for (int n = 0; n < MEMBERS; n++) {
            assert_ok(dp_set_time(system, 7));
            start_from(system, starts[n]);
            for (int k = 0; k < COUNT; k++) {
                assert_same_state(states[n][k],
                                  state_after(system, 7 + periods[n] * (SKIP + k + 1)));
            }
        }
        periods[4] = 0;
        assert_status(
            dp_ensemble_strobe(system, &members, periods, SKIP, COUNT, (dp_state *)states, NULL),
            DP_ERROR_ARGUMENT);
        dp_destroy(system);
    }
}

TEST(any_state_on_a_stop_survives_a_float) {
    uint64_t seed = 9;
    for (int trial = 0; trial < 500; trial++) {
        dp_system *system = new_system();
        const double stops[2] = {random_between(&seed, -50, 50), random_between(&seed, -3, 3)};
        dp_state start = {(float)stops[0], (float)(stops[0] + stops[1]), 1, 2};
        const int32_t ids[2] = {trial % 2 ? DP_MIN1 : DP_MAX1, trial % 3 ? DP_MIN2 : DP_MAX2};
        const dp_members members = {.size = sizeof members,
                                    .count = 1,
                                    .starts = &start,
                                    .varied_count = 2,
                                    .varied = ids,
                                    .values = stops};
        const dp_state rounded = start;
        dp_state end;
        assert_ok(dp_ensemble_confine(system, &members, FLT_EPSILON, &start));
        assert_states_close(start, rounded, 1e-5, 0);
        assert_ok(dp_ensemble_advance(system, &members, 0.01, &end, NULL));

        start.theta2 += ids[1] == DP_MIN2 ? -0.01 : 0.01;
        assert_ok(dp_ensemble_confine(system, &members, FLT_EPSILON, &end));
        assert_same_state(end, start);
        assert_ok(dp_ensemble_confine(system, &members, INFINITY, &end));
        assert_close(end.theta2 - end.theta1, stops[1], 1e-13);
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strobe_has_the_bits_of_each_member_alone),
        cmocka_unit_test(any_state_on_a_stop_survives_a_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
