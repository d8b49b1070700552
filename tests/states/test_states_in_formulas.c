/* A formula's own states: how they are written, and motions whose answers are known. */
#include "fixtures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static dp_system *new_hanging(const char *settings, const char *formula) {
    dp_system *system = new_model(settings, formula);
    start_from(system, (dp_state){0, 0, 0, 0});
    return system;
}

TEST(states_are_named_in_the_order_of_their_rates_and_start_as_written) {
    static const char *const names[] = {"cart_x", "cart_v", "b", "a"};
    dp_system *system =
        new_model("cart_mass=2", "a = -0.5; torque1 = a + b\nb\xe2\x80\xb2 = a; k = 3; a' = -k*b");
    for (int32_t index = 0; index < 4; index++) {
        const char *name = NULL;
        assert_ok(dp_get_state_name(system, 4 + index, &name));
        assert_string_equal(name, names[index]);
    }
    assert_int_equal(width_of(system), 8);
    assert_int_equal(id_of(system, "k"), DP_FORMULA_PARAMETER);
    assert_true(row_now(system).y[6] == 0 && row_now(system).y[7] == -0.5);
    assert_ok(dp_set_parameter(system, DP_CART_MASS, INFINITY));
    assert_close(row_after(system, 1).y[5], -0.5 * cos(sqrt(3)), 1e-15);
    dp_destroy(system);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"theta1' = 1", "`theta1` is built in"},
        {"torque1' = 1", "is an output, and cannot be a state"},
        {"m2' = 1", "is a parameter of the model"},
        {"z'' = -z", "takes two states"},
        {"z' = 1; z' = 2", "`z'` is set twice"},
        {"z = 1; z' = 1; z = 2", "`z` is set twice"},
        {"z' = 1; z = 2*pi", "must be a plain number"},
        {"z' = 1; torque1 = z'", "cannot be read"},
        {"z' = 1; potential = z*theta1", "positions alone"},
        {"state' = -stat", "did you mean `state`"},
        {"cart_mass = 3; torque1 = cart_mass", "is a parameter of the model"},
        {"a'=1; b'=1; c'=1; d'=1; f'=1; g'=1; h'=1; i'=1; j'=1", "at most 8 states"}};
    dp_system *system = new_system();
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        assert_refused(system, dp_set_formula(system, cases[n][0]), DP_ERROR_FORMULA, cases[n][1]);
    }
    assert_ok(dp_set_formula(system, "cart_force = 3; torque1 = cart_force"));
    assert_refused(system, dp_advance_to(system, 1), DP_ERROR_FORMULA, "there is no cart");
    dp_destroy(system);
}

static double by_rollout(const dp_system *system, double t, size_t index) {
    enum { KNOTS = 31 };
    const size_t width = width_of(system);
    const whole_row start = row_now(system);
    double knots[KNOTS];
    double states[KNOTS * DP_MAX_WIDTH];
    for (int n = 0; n < KNOTS; n++) {
        knots[n] = t * n / (KNOTS - 1);
    }
    const dp_members members = {.size = sizeof members,
                                .count = 1,
                                .starts = (const dp_state *)start.y,
                                .width = (int32_t)width};
    const dp_schedule schedule = {.size = sizeof schedule, .knot_count = KNOTS, .knots = knots};
    assert_ok(dp_ensemble_rollout(system, &members, &schedule, (dp_state *)states, NULL));
    return states[(KNOTS - 1) * width + index];
}

/* The links hang still throughout, so only the state's own scale can give it digits. */
TEST(each_state_keeps_its_digits_at_any_size) {
    const struct {
        const char *formula;
        double at_three;
    } cases[] = {{"a = 1e-9; a' = b; b' = -400*a", 1e-9 * cos(60)},
                 {"a = 1e40; a' = b; b' = -400*a", 1e40 * cos(60)},
                 {"a = 1e-30; a' = -20*a", 1e-30 * exp(-60)},
                 {"a' = 1e-12*t^9", 1e-13 * pow(3, 10)},
                 {"a'=b; b'=c; c'=d; d'=f; f'=g; g'=h; h'=i; i'=sin(t)",
                  sin(3) - (3 - 27 / 6.0 + 243 / 120.0 - 2187 / 5040.0)},
                 {"a' = 1e-9*exp(-((t - 1.234)/0.001)^2)", 1e-12 * sqrt(PI)},
                 {"a' = 1e-9*(t > 1.3)*(t < 1.3001)", 1e-13},
                 {"a' = abs(sin(t*pi))", 6 / PI},
                 {"a' = 1 - 0.5*(a > 2)", 2.5},
                 {"a = 2; a' = -a^2", 2 / 7.0}};
    for (size_t n = 0; n < 3 * COUNT_OF(cases); n++) {
        set_context("%s, way %d", cases[n / 3].formula, (int)(n % 3));
        dp_system *system = new_hanging("friction1=0.1", cases[n / 3].formula);
        assert_ok(dp_set_method(system, n % 3 == 1 ? "dop853" : "auto"));
        const double found = n % 3 == 2 ? by_rollout(system, 3, 4) : row_after(system, 3).y[4];
        assert_close(found / cases[n / 3].at_three, 1, 2e-11);
        dp_destroy(system);
    }
}

TEST(a_state_that_cannot_be_followed_is_refused) {
    const struct {
        const char *formula;
        const char *method;
        const char *cause;
    } cases[] = {{"z' = 1/(t - 1)", "auto", "division by zero"},
                 {"z' = 400*z + 1", "auto", "z = "},
                 {"z' = 400*z + 1", "dop853", "z = "},
                 {"z = 1; z' = -sign(z)", "auto", "chatters"},
                 {"z = 1; z' = sqrt(1 - t)", "dop853", "sqrt of a negative"},
                 {"z' = 4000*(1 - z); torque1 = z", "rk4", "dt = "},
                 {"z' = 4000*(1 - z); torque1 = z", "gauss4", "dt = "}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        set_context("%s by %s", cases[n].formula, cases[n].method);
        dp_system *system = new_hanging("", cases[n].formula);
        assert_ok(dp_set_method(system, cases[n].method));
        assert_true(dp_advance_to(system, 3) < 0);

        assert_non_null(strstr(dp_get_message(system), cases[n].cause));
        dp_destroy(system);
    }
}

TEST(only_a_whole_row_that_is_still_comes_to_rest) {
    dp_system *system = new_hanging("cart_mass=1 friction1=1 friction2=1", "");
    start_from_row(system, (whole_row){{0, 0, 0, 0, 0, 1e-30}});
    assert_close(row_after(system, 1000).y[4] / 1e-27, 1, 1e-12);
    dp_destroy(system);

    system = new_model(
        "cart_mass=1 friction1=1 friction2=1 cart_friction=2 cart_spring=4 cart_force=2", "");
    assert_close(row_after(system, 1e15).y[4], 0.5, 1e-12);
    assert_at_most(count_now(system, DP_COUNT_STEPS), 1e5);
    dp_destroy(system);

    system = new_hanging("", "z' = theta1");
    assert_same_bits(row_after(system, 1e15).y[4], 0);
    dp_destroy(system);
}

TEST(a_potential_pulls_the_cart_as_its_spring_does) {
    dp_system *spring = new_model("cart_mass=2 cart_spring=6 cart_force=12", "");
    dp_system *system = new_model("cart_mass=2", "potential = 3*(cart_x - 2)^2 + 1");
    const dp_energy before = energy_now(system);
    assert_close(before.above_rest, before.total + 3 * G - 1, 1e-9);
    assert_at_most(row_distance(row_after(system, 2), row_after(spring, 2)), 1e-11);
    assert_close(energy_now(system).total, before.total, 1e-12);
    dp_destroy(system);
    dp_destroy(spring);
}

/* A multiple of a series has a row of its own once a switch watches it. */
TEST(a_force_that_a_switch_watches_counts_once) {
    dp_system *system = new_model("", "x = -2*theta1; torque2 = x; tip_fx = 0.5*abs(x); z' = x");
    dp_system *other = new_copy(system);
    assert_ok(dp_set_method(other, "dop853"));
    assert_at_most(row_distance(row_after(system, 1), row_after(other, 1)), 1e-11);
    dp_destroy(system);
    dp_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_are_named_in_the_order_of_their_rates_and_start_as_written),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(each_state_keeps_its_digits_at_any_size),
        cmocka_unit_test(a_state_that_cannot_be_followed_is_refused),
        cmocka_unit_test(only_a_whole_row_that_is_still_comes_to_rest),
        cmocka_unit_test(a_potential_pulls_the_cart_as_its_spring_does),
        cmocka_unit_test(a_force_that_a_switch_watches_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
