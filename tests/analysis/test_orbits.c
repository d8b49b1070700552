/* Periodic orbits and their families. */
#include "support.h"

#include <string.h>

static double trace_of(const dp_orbit *orbit) {
    return orbit->monodromy[0] + orbit->monodromy[5] + orbit->monodromy[10] + orbit->monodromy[15];
}

static void check_closes(const dp_system *system, const dp_orbit *orbit) {
    dp_system *copy = new_copy(system);
    dp_state expected = orbit->state;
    expected.theta1 += 2 * PI * orbit->turns[0];
    expected.theta2 += 2 * PI * orbit->turns[1];
    start_from(copy, orbit->state);
    const double allowed = 1e-11 * (1 + hypot(orbit->multipliers[0][0], orbit->multipliers[0][1]));
    assert_states_close(state_after(copy, time_now(copy) + orbit->period), expected, allowed,
                        10 * allowed);
    dp_destroy(copy);
}

/* How many of 20 guesses, with rates and period up to 5% off, lead back to `orbit`. */
static int count_returns(const dp_system *system, const dp_orbit *orbit, bool driven) {
    uint64_t seed = 17;
    int found = 0;
    for (int trial = 0; trial < 20; trial++) {
        dp_system *copy = new_copy(system);
        start_from(copy, orbit->state);
        dp_state guess = state_after(copy, orbit->period * (0.03 + trial / 20.0));
        guess.omega1 *= trial % 2 == 0 ? 1.05 : 0.95;
        guess.omega2 *= trial % 4 < 2 ? 1.05 : 0.95;
        const double period = orbit->period * (driven ? 1 : random_between(&seed, 0.95, 1.05));
        dp_orbit again;
        if (dp_find_orbit(copy, &guess, period, driven ? NAN : orbit->energy, NULL, &again) ==
            DP_OK) {
            check_closes(copy, &again);
            found += fabs(again.period - orbit->period) < 1e-9 &&
                     fabs(trace_of(&again) / trace_of(orbit) - 1) < 1e-6;
        }
        dp_destroy(copy);
    }
    return found;
}

TEST(every_reference_orbit_is_found_from_rough_guesses) {
    table rows;
    for (table_open(&rows, NULL, "orbits.csv"); table_next(&rows);) {
        set_context("%s", table_text(&rows, "case"));
        dp_system *system = table_system(&rows);
        const dp_state start = state_now(system);
        dp_orbit orbit;
        assert_ok(dp_find_orbit(system, &start, table_number(&rows, "period"), NAN, NULL, &orbit));
        assert_close(orbit.period, table_number(&rows, "period"), 1e-11);
        assert_close(trace_of(&orbit), table_number(&rows, "trace"), 1e-7);
        const double largest = table_number(&rows, "largest_multiplier");
        assert_close(hypot(orbit.multipliers[0][0], orbit.multipliers[0][1]) / largest, 1, 2e-6);
        assert_int_equal(orbit.stable, largest <= 1);
        assert_at_most(18, count_returns(system, &orbit, *table_text(&rows, "formula") != '\0'));
        dp_destroy(system);
    }
}

TEST(a_multiplier_above_1000_is_no_obstacle) {
    dp_system *system = new_system();
    dp_orbit orbit;
    dp_orbit family[200];
    size_t count = 0;
    /* This family grows from the oscillation about link 1 up and link 2 down. */
    dp_modes modes;
    assert_ok(dp_normal_modes(system, DP_UP_DOWN, &modes));
    const dp_state guess = {PI + 0.05 * modes.shapes[1][0], 0.05 * modes.shapes[1][1], 0, 0};
    assert_ok(
        dp_find_orbit(system, &guess, 2 * PI / sqrt(modes.omega_squared[1]), NAN, NULL, &orbit));
    assert_ok(
        dp_follow_orbit(system, &orbit, DP_BY_ENERGY, 22, 1, COUNT_OF(family), family, &count));
    assert_close(family[count - 1].energy, 22, 1e-11);
    assert_at_most(1000, fabs(family[count - 1].multipliers[0][0]));
    assert_at_most(18, count_returns(system, &family[count - 1], false));
    dp_destroy(system);
}

TEST(links_may_make_whole_turns) {
    dp_system *system = new_system();
    dp_orbit orbit;
    assert_ok(dp_find_orbit(system, &(dp_state){0, 0, 12, 12}, 0.58, NAN, NULL, &orbit));
    assert_true(orbit.turns[0] == 1 && orbit.turns[1] == 1);
    check_closes(system, &orbit);
    dp_destroy(system);
}

TEST(a_family_marks_where_its_stability_changes) {
    dp_system *system = new_system();
    dp_orbit orbit;
    static dp_orbit family[300];
    size_t count = 0;
    int marks = 0;
    assert_ok(dp_find_orbit(system, &(dp_state){0.2, -0.28, 0, 0}, 1.16, NAN, NULL, &orbit));
    assert_ok(
        dp_follow_orbit(system, &orbit, DP_BY_ENERGY, -5, 1, COUNT_OF(family), family, &count));
    for (size_t n = 0; n < count; n++) {
        check_closes(system, &family[n]);
        assert_close(family[n].energy, family[n].value, 1e-10);
        if (family[n].bifurcates) {
            assert_close(fabs(trace_of(&family[n]) - 2), 2, 1e-6);
            assert_int_not_equal(family[n - 1].stable, family[n + 1].stable);
            marks++;
        }
    }
    assert_at_most(1, marks);
    assert_status(dp_follow_orbit(system, &orbit, DP_M2, 3, 0.01, 4, family, &count),
                  DP_BUDGET_SPENT);
    assert_close(family[3].energy, orbit.energy, 1e-10);
    dp_destroy(system);
}

/* Driven below its resonance, a softening pendulum has an S-shaped response. */
TEST(a_family_goes_round_its_folds) {
    dp_system *system =
        new_model("friction1=0.15 friction2=0.1", "a = 0.2; w = 2.25; torque1 = a*sin(w*t)");
    dp_orbit orbit;
    static dp_orbit family[400];
    size_t count = 0;
    int folds = 0;
    assert_ok(
        dp_find_orbit(system, &(dp_state){0, 0, 0.05, 0.05}, 2 * PI / 2.25, NAN, NULL, &orbit));
    assert_ok(dp_follow_orbit(system, &orbit, DP_FORMULA_PARAMETER, 3, 0.2, COUNT_OF(family),
                              family, &count));
    for (size_t n = 2; n < count; n++) {
        folds +=
            (family[n].value - family[n - 1].value) * (family[n - 1].value - family[n - 2].value) <
            0;
    }
    assert_at_most(2, folds);
    assert_status(
        dp_follow_orbit(system, &orbit, DP_FORMULA_PARAMETER + 1, 3, 0.1, 9, family, &count),
        DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

TEST(an_equilibrium_or_a_wrong_period_is_no_orbit) {
    dp_system *damped = new_model("drag1=0.3 drag2=0.3", "");
    dp_system *driven = new_model("", "torque1 = sin(2*t)");
    const dp_state guess = {0.4, 0.54, 0, 0};
    dp_orbit orbit;
    assert_status(dp_find_orbit(damped, &guess, 2.6, NAN, NULL, &orbit), DP_ERROR_NO_SOLUTION);
    assert_status(dp_find_orbit(damped, &guess, 2.6, -20, NULL, &orbit), DP_ERROR_ARGUMENT);
    assert_status(dp_find_orbit(damped, &guess, 0, NAN, NULL, &orbit), DP_ERROR_ARGUMENT);
    assert_status(dp_find_orbit(driven, &guess, 3, NAN, NULL, &orbit), DP_ERROR_ARGUMENT);
    assert_status(dp_find_orbit(driven, &guess, PI, NAN, (double[]){0.5, 0}, &orbit),
                  DP_ERROR_ARGUMENT);
    dp_destroy(damped);
    dp_destroy(driven);
}

TEST(a_motor_against_friction_has_a_limit_cycle) {
    dp_system *system = new_model("torque1=40 friction1=4 friction2=1", "");
    dp_orbit orbit;
    const dp_state guess = state_after(system, 60);
    assert_ok(dp_find_orbit(system, &guess, 2 * PI / 10, NAN, NULL, &orbit));
    check_closes(system, &orbit);
    assert_true(orbit.stable && orbit.multipliers[0][0] == 1);
    assert_close(orbit.multipliers[0][0] + orbit.multipliers[1][0] + orbit.multipliers[2][0] +
                     orbit.multipliers[3][0],
                 trace_of(&orbit), 1e-10);
    dp_destroy(system);
}

TEST(multipliers_keep_their_digits_over_24_decades) {
    dp_system *system = new_model("l1=0.2 l2=0.15 friction1=0.01", "torque1 = 0.05*sin(pi*t)");
    const dp_state guesses[] = {{3.14152, 3.14161, -0.0337, 0.00589}, {PI, PI, 0, 0}};
    const double sizes[] = {1.1955e12, 87955, 1.029e-5, 5.607e-13};
    for (size_t n = 0; n < COUNT_OF(guesses); n++) {
        dp_orbit orbit;
        assert_ok(dp_find_orbit(system, &guesses[n], 2, NAN, NULL, &orbit));
        for (int k = 0; k < 4; k++) {
            assert_close(hypot(orbit.multipliers[k][0], orbit.multipliers[k][1]) / sizes[k], 1,
                         5e-4);
        }
    }
    dp_destroy(system);
}

TEST(a_family_ends_at_rest) {
    dp_system *system = new_system();
    dp_orbit orbit;
    static dp_orbit family[500];
    size_t count = 0;
    assert_ok(dp_find_orbit(system, &(dp_state){0.2, -0.28, 0, 0}, 1.2, NAN, NULL, &orbit));
    assert_status(
        dp_follow_orbit(system, &orbit, DP_BY_ENERGY, -30, 0.03, COUNT_OF(family), family, &count),
        DP_ERROR_NO_SOLUTION);
    for (size_t n = 1; n < count; n++) {
        assert_at_most(family[n].energy, family[n - 1].energy);
    }
    assert_close(family[count - 1].energy, -3 * 9.80665, 1e-4);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1));
    assert_status(dp_find_orbit(system, &orbit.state, 9 * orbit.period, NAN, NULL, &orbit),
                  DP_ERROR_TOO_MANY_STEPS);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reference_orbit_is_found_from_rough_guesses),
        cmocka_unit_test(a_multiplier_above_1000_is_no_obstacle),
        cmocka_unit_test(links_may_make_whole_turns),
        cmocka_unit_test(a_family_marks_where_its_stability_changes),
        cmocka_unit_test(a_family_goes_round_its_folds),
        cmocka_unit_test(an_equilibrium_or_a_wrong_period_is_no_orbit),
        cmocka_unit_test(a_motor_against_friction_has_a_limit_cycle),
        cmocka_unit_test(multipliers_keep_their_digits_over_24_decades),
        cmocka_unit_test(a_family_ends_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
