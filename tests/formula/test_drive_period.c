/* The period of a drive, as its text shows it. */
#include "support.h"

TEST(the_shortest_period_is_found_or_none_is_claimed) {
    const struct {
        const char *formula;
        double period;
    } cases[] = {{"", 0},
                 {"torque1 = -theta1^3", 0},
                 {"a = 0; torque1 = a*sin(t)", 0},
                 {"torque1 = 10*(sin(2*t) > 0.99)", PI},
                 {"a = 100; w = 0.5; torque1 = a*sign(sin(w*t))", 4 * PI},
                 {"T = 0.7; pivot_ay = cos(2*pi*t/T + 1)", 0.7},
                 {"torque1 = sin(2*t) + cos(3*t)", 2 * PI},
                 {"torque1 = sin(t)^2", PI},
                 {"torque1 = abs(cos(t))*omega1", PI},
                 {"torque1 = tan(t/9)", 9 * PI},
                 {"torque1 = sin(theta1 - 4*t)", PI / 2},
                 {"torque1 = mod(t, 0.3) < 0.1", 0.3},
                 {"torque1 = t - floor(t)", 1},
                 {"torque1 = t", NAN},
                 {"torque1 = sin(t^2)", NAN},
                 {"torque1 = sin(t*theta1)", NAN},
                 {"torque1 = exp(-t)*sin(t)", NAN},
                 {"torque1 = (t > 5)*sin(t)", NAN},
                 {"torque1 = sin(t) + sin(sqrt(2)*t)", NAN}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        set_context("%s", cases[n].formula);
        dp_system *system = new_model("", cases[n].formula);
        const bool repeats = !isnan(cases[n].period);
        double period = 0;
        assert_status(dp_get_drive_period(system, &period), repeats ? DP_OK : DP_ERROR_NO_SOLUTION);
        if (repeats) {
            assert_close(period, cases[n].period, 1e-14);
        }
        dp_destroy(system);
    }
}

TEST(an_orbit_needs_a_multiple_of_it) {
    dp_system *system = new_model("drag1=1 drag2=1", "torque1 = 10*(sin(2*t) > 0.99)");
    const dp_state guess = {0, 0, 0, 0};
    dp_orbit orbit;
    assert_status(dp_find_orbit(system, &guess, 2.5, NAN, NULL, &orbit), DP_ERROR_ARGUMENT);
    assert_ok(dp_find_orbit(system, &guess, PI, NAN, NULL, &orbit));
    start_from(system, orbit.state);
    assert_states_close(state_after(system, 3 * PI), orbit.state, 1e-9, 1e-9);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortest_period_is_found_or_none_is_claimed),
        cmocka_unit_test(an_orbit_needs_a_multiple_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
