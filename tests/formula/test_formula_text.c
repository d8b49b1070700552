/* The formula language: what it means, and what it refuses. */
#include "support.h"

#include <string.h>

/* torque2 of a formula at time t, read back through the bias of weightless links. */
static double value_at(const dp_system *system, double t) {
    double bias[2];
    assert_ok(dp_bias_of(system, t, &(dp_state){0.3, 0.7, 0, 0}, bias));
    return -bias[1];
}

static dp_system *new_expression(const char *expression) {
    char text[200];
    snprintf(text, sizeof text, "torque2 = %s", expression);
    set_context("%s", text);
    return new_model("gravity=0", text);
}

TEST(expressions_mean_what_they_do_on_paper) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"-t^2", -9},
                 {"2^t^2", 512},
                 {"2**-t", 0.125},
                 {"1 - t - 2", -4},
                 {"12/t/2", 2},
                 {"(t < 3) + 2*(t <= 3) + 4*(t > 3) + 8*(t >= 3)", 10},
                 {"clamp(t, -1, 2.5)", 2.5},
                 {"min(t, 1) + max(t, 1e1)", 11},
                 {"abs(-t)*sign(-t)", -3},
                 {"hypot(t, 4)", 5},
                 {"theta2 - theta1 # a comment", 0.7 - 0.3},
                 {"(1 +\n t)*l1", 4},
                 {"(-t)^3", -27},
                 {"tip_x", sin(0.3) + sin(0.7)},
                 {"centre1_y", -cos(0.3)},
                 {".5*pi", PI / 2}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_expression(cases[n].text);
        assert_close(value_at(system, 3), cases[n].value, 4e-16 * fabs(cases[n].value));
        dp_destroy(system);
    }
}

static double power(double x) {
    return pow(x, -2.7);
}

static double heading(double x) {
    return atan2(x, -0.4);
}

TEST(functions_are_within_two_ulps_of_libm) {
    const struct {
        const char *text;
        double (*function)(double);
        double low, high;
    } cases[] = {
        {"sin(t)", sin, -50, 50}, {"cos(t)", cos, -1e5, 1e5},  {"tan(t)", tan, -5, 5},
        {"atan(t)", atan, -6, 6}, {"exp(t)", exp, -400, 400},  {"exp(t)", exp, -1, 1},
        {"log(t)", log, 0.5, 2},  {"log(t)", log, 0, 1e9},     {"tanh(t)", tanh, -3, 3},
        {"sqrt(t)", sqrt, 0, 9},  {"t^-2.7", power, 0.01, 50}, {"atan2(t, -0.4)", heading, -2, 2}};
    uint64_t seed = 14;
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_expression(cases[n].text);
        for (int trial = 0; trial < 2000; trial++) {
            const double x = random_between(&seed, cases[n].low, cases[n].high);
            const double expected = cases[n].function(x);
            assert_close(value_at(system, x), expected, 2 * 2.3e-16 * fabs(expected));
        }
        dp_destroy(system);
    }
}

TEST(a_bad_formula_is_located_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"torque1 = sin(thetha1)", "line 1, column 15: no name `thetha1`; did you mean `theta1`?"},
        {"a = 1\ntorque1 = a*SIN(t)", "line 2, column 13: no function `SIN`; did you mean `sin`?"},
        {"torque1 = 2pi", "2*pi"},
        {"torque1 = 0,5*t", "with a point"},
        {"torque1 = sin(0,5)", "with a point"},
        {"torqe1 = t", "did you mean `torque1`?"},
        {"a = 2", "applies no force"},
        {"torque1 = (t", "expected `)`"},
        {"torque1 = 0 < t < 1", "do not chain"},
        {"m1 = 2; torque1 = t", "parameter of the model"},
        {"t = 2", "built in"},
        {"torque1 = 1; torque1 = 2", "set twice"},
        {"torque1 = max(t)", "takes 2 arguments"},
        {"torque1 = sin t", "is a function"},
        {"torque1 = 1e999", "column 11"},
        {"torque1 t", "expected `=`"},
        {"torque1 = 30 deg", "radians"},
        {"torque1 = t == 1", "compare with"},
        {"torque1 = $", "column 11"},
        {"torque1 = 2(t)", "operator is missing"},
        {"3 = t", "begins with a name"},
        {"torque1 = k*t", "set it before"},
        {"torque1 = ", "expected a number"},
        {"torque1 = frobnicate(t)", "no function"},
        {"torque1 = \xff", "column 11"}};
    dp_system *system = new_model("a=3", "a = 1; torque2 = a");
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        const char *text = NULL;
        set_context("%s", cases[n][0]);
        assert_refused(system, dp_set_formula(system, cases[n][0]), DP_ERROR_FORMULA, cases[n][1]);
        assert_ok(dp_get_formula(system, &text));
        assert_string_equal(text, "a = 1; torque2 = a");
        assert_same_bits(parameter_now(system, DP_FORMULA_PARAMETER), 3);
    }
    dp_destroy(system);
}

TEST(greek_letters_are_taken_as_meant) {
    dp_system *system = new_expression("\xce\xb8"
                                       "1 + \xcf\x80");
    assert_close(value_at(system, 0), 0.3 + PI, 1e-15);
    dp_destroy(system);
}

TEST(plain_numbers_are_parameters) {
    dp_system *system =
        new_model("gravity=0", "gain = -2; twice = 2*gain; w = 1e1; torque2 = twice*w");
    const char *name = NULL;
    int32_t id = 0;
    assert_ok(dp_get_formula_parameter(system, 1, &name));
    assert_string_equal(name, "w");
    assert_ok(dp_get_formula_parameter(system, 2, &name));
    assert_null(name);
    assert_status(dp_find_parameter(system, "twice", &id), DP_ERROR_ARGUMENT);
    assert_ok(dp_set_parameter(system, id_of(system, "gain"), 3));
    assert_close(value_at(system, 0), 60, 0);
    assert_refused(system, dp_set_parameter(system, DP_FORMULA_PARAMETER, NAN), DP_ERROR_PARAMETER,
                   "gain");
    assert_ok(dp_set_formula(system, " # none"));
    assert_close(value_at(system, 0), 0, 0);
    assert_status(dp_set_parameter(system, DP_FORMULA_PARAMETER, 1), DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

static const char *repeated(const char *head, const char *part, int count, const char *tail) {
    static char text[3 * DP_MAX_FORMULA_LENGTH];
    size_t length = (size_t)snprintf(text, sizeof text, "%s", head);
    for (int n = 0; n < count; n++) {
        for (const char *letter = part; *letter != '\0'; letter++) {
            length += (size_t)(*letter == '@' ? snprintf(text + length, 8, "%d", n + 2)
                                              : snprintf(text + length, 8, "%c", *letter));
        }
    }
    snprintf(text + length, sizeof text - length, "%s", tail);
    return text;
}

TEST(limits_are_named) {
    dp_system *system = new_system();
    assert_refused(system, dp_set_formula(system, repeated("torque1 = 1", " ", 5000, "")),
                   DP_ERROR_FORMULA, "4096 bytes");
    assert_refused(system, dp_set_formula(system, repeated("torque1 = ", "(", 100, "")),
                   DP_ERROR_FORMULA, "nests");
    assert_refused(system, dp_set_formula(system, repeated("", "a@ = 1;", 33, "")),
                   DP_ERROR_FORMULA, "32 parameters");
    assert_refused(system, dp_set_formula(system, repeated("torque1 = 0", "+atan2(t,@)", 99, "")),
                   DP_ERROR_FORMULA, "too many operations");
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_mean_what_they_do_on_paper),
        cmocka_unit_test(functions_are_within_two_ulps_of_libm),
        cmocka_unit_test(a_bad_formula_is_located_and_changes_nothing),
        cmocka_unit_test(greek_letters_are_taken_as_meant),
        cmocka_unit_test(plain_numbers_are_parameters),
        cmocka_unit_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
