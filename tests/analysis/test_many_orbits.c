/* Indicators, sections, starts and horizons of many orbits. */
#include "support.h"

#include <string.h>

TEST(indicators_match_the_reference_exponents) {
    table rows;
    for (table_open(&rows, NULL, "lyapunov.csv"); table_next(&rows);) {
        set_context("%s", table_text(&rows, "case"));
        dp_system *system = table_system(&rows);
        const dp_state starts[2] = {state_now(system), state_now(system)};
        dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
        dp_indicators found[2];
        const double expected = table_number(&rows, "largest");
        assert_ok(dp_ensemble_indicators(system, &members, 2000, found, NULL));
        assert_close(found[1].exponent, expected, expected > 0.05 ? 0.12 : 0.006);
        assert_true(expected > 0.05 ? fabs(found[1].megno / (1000 * expected) - 1) < 0.3
                                    : found[1].megno < 2.3);
        members.count = 1;
        assert_ok(dp_ensemble_indicators(system, &members, 2000, found, NULL));
        assert_memory_equal(&found[0], &found[1], sizeof found[0]);
        dp_destroy(system);
    }
}

TEST(a_section_has_the_hits_of_an_angle_event) {
    enum { COUNT = 9, CAPACITY = 6 };
    uint64_t seed = 4;
    for (int trial = 0; trial < 12; trial++) {
        dp_system *system = new_model(trial % 3 == 0 ? "" : "min1=-4 max1=4 restitution=1",
                                      trial % 3 == 2 ? "torque2 = sin(t)" : "");
        const int32_t link = 1 + trial % 2;
        const int32_t direction = trial % 3 - 1;
        const double duration = trial % 4 == 0 ? -8 : 8;
        dp_state starts[COUNT];
        double times[COUNT][CAPACITY];
        dp_state states[COUNT][CAPACITY];
        for (int n = 0; n < COUNT; n++) {
            starts[n] = random_state(&seed);
        }
        const dp_members members = {.size = sizeof members, .count = COUNT, .starts = starts};
        assert_ok(dp_set_method(system, trial > 9 ? "dop853" : "auto"));
        assert_ok(dp_ensemble_section(system, &members, link, 7, direction, duration, CAPACITY,
                                      (double *)times, (dp_state *)states, NULL));
        for (int n = 0; n < COUNT; n++) {
            dp_system *alone = new_copy(system);
            start_from(alone, starts[n]);
            assert_ok(dp_add_angle_event(alone, link, 7, direction, DP_STOP, NULL));
            for (int k = 0; k < CAPACITY; k++) {
                if (dp_advance_to(alone, duration) == DP_OK) {
                    assert_true(isnan(times[n][k]));
                    continue;
                }
                assert_same_bits(times[n][k], time_now(alone));
                assert_same_state(states[n][k], state_now(alone));
            }
            dp_destroy(alone);
        }
        dp_destroy(system);
    }
}

/* Equipartition holds in the natural measure, and in no other: p1 omega1 and p2 omega2 have the
 * mean of theta1 dH/dtheta1, as long as the links cannot flip. */
TEST(surface_starts_have_their_energy_and_share_it_evenly) {
    enum { COUNT = 60000 };
    static dp_state starts[COUNT];
    for (int sprung = 0; sprung < 2; sprung++) {
        dp_system *system = new_model(sprung ? "spring1=3 spring2=1 armature2=0.2" : "", "");
        double mean[3] = {0};
        assert_ok(dp_surface_starts(system, -15, 1, COUNT, starts));
        for (int n = 0; n < COUNT; n++) {
            dp_energy energy;
            dp_canonical c;
            double slope[4];
            assert_ok(dp_energy_of(system, n < 20, &starts[n], &energy));
            assert_true(n >= 20 || fabs(energy.total + 15) < 1e-12);
            assert_ok(dp_canonical_of(system, 1, &starts[n], &c));
            assert_ok(dp_derivative_of(system, DP_HAMILTONIAN, 0,
                                       (double[]){c.theta1, c.theta2, c.p1, c.p2}, slope));
            mean[0] += c.p1 * slope[0] / COUNT;
            mean[1] += c.p2 * slope[1] / COUNT;
            mean[2] -= c.theta1 * slope[2] / COUNT;
        }
        assert_close(mean[1] / mean[0], 1, 0.03);
        assert_close(mean[2] / mean[0], 1, 0.03);
        assert_status(dp_surface_starts(system, -30, 1, 1, starts), DP_ERROR_NO_SOLUTION);
        dp_destroy(system);
    }
}

TEST(section_starts_lie_on_it_and_keep_apart) {
    dp_system *system = new_system();
    dp_state starts[8];
    assert_ok(dp_section_starts(system, -20, 300, COUNT_OF(starts), starts));
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        start_from(system, starts[n]);
        assert_close(energy_now(system).total, -20, 1e-13);
        assert_true(starts[n].theta1 == 0 && starts[n].omega1 > 0);
        for (size_t m = 0; m < n; m++) {
            assert_at_most(0.1, hypot(starts[n].theta2 - starts[m].theta2,
                                      starts[n].omega2 - starts[m].omega2));
        }
    }
    assert_status(dp_section_starts(system, -40, 10, 1, starts), DP_ERROR_NO_SOLUTION);
    dp_destroy(system);
}

static double transient_of(const dp_system *system, double duration) {
    dp_lyapunov *estimate = NULL;
    double transient = NAN;
    assert_ok(dp_lyapunov_create(system, &estimate, 0, NULL));
    assert_ok(dp_lyapunov_advance_to(estimate, duration));
    assert_ok(dp_lyapunov_get_transient(estimate, &transient));
    dp_lyapunov_destroy(estimate);
    return transient;
}

TEST(passing_chaos_has_a_horizon) {
    const char *settings[] = {"drag1=0.01 drag2=0.01", "drag1=0.05 drag2=0.05"};
    const double expected[] = {9.8, 6.2};
    for (int n = 0; n < 2; n++) {
        dp_system *system = new_model(settings[n], "");
        double horizon = 0;
        assert_ok(dp_measure_horizon(system, 0.1 * PI / 180, 1, 100, &horizon));
        assert_close(horizon, expected[n], 0.25 * expected[n]);
        assert_at_most(horizon, transient_of(system, 3000));
        start_from(system, (dp_state){0.3, 0.3, 0, 0});
        assert_ok(dp_measure_horizon(system, 0.1 * PI / 180, 1, 100, &horizon));
        assert_true(isinf(horizon) && transient_of(system, 3000) == 0);
        assert_status(dp_measure_horizon(system, 0, 1, 100, &horizon), DP_ERROR_ARGUMENT);
        dp_destroy(system);
    }
}

TEST(brief_chaos_is_a_transient_too) {
    dp_system *system = new_model("drag1=0.1 drag2=0.1", "");
    start_from(system, (dp_state){150 * PI / 180, PI / 2, 0, 0});
    assert_at_most(3.8, transient_of(system, 3000));
    dp_destroy(system);
}

TEST(a_locked_elastic_elbow_loses_nothing) {
    dp_system *system = new_system();
    dp_lyapunov *estimate = NULL;
    dp_spectrum spectrum;
    start_from(system, (dp_state){1, 1, 0, 0});
    assert_ok(dp_set_parameters(system, 3, (int32_t[]){DP_MIN2, DP_MAX2, DP_RESTITUTION},
                                (double[]){0, 0, 1}));
    assert_ok(dp_lyapunov_create(system, &estimate, 0, NULL));
    assert_ok(dp_lyapunov_advance_to(estimate, 500));
    assert_ok(dp_lyapunov_get_spectrum(estimate, &spectrum));
    assert_close(spectrum.exponents[0], 0, 0.03);
    assert_close(spectrum.exponents[3], 0, 0.03);
    dp_lyapunov_destroy(estimate);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indicators_match_the_reference_exponents),
        cmocka_unit_test(a_section_has_the_hits_of_an_angle_event),
        cmocka_unit_test(surface_starts_have_their_energy_and_share_it_evenly),
        cmocka_unit_test(section_starts_lie_on_it_and_keep_apart),
        cmocka_unit_test(passing_chaos_has_a_horizon),
        cmocka_unit_test(brief_chaos_is_a_transient_too),
        cmocka_unit_test(a_locked_elastic_elbow_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
