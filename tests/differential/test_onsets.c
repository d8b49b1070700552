/* A pendulum at rest on the edge of a jump, which a push then sets off: static friction above the
 * kinetic, say. The jump has the push's timing, so derivatives must agree with differences. */
#include "support.h"

#include <math.h>
#include <stdio.h>

static const struct {
    const char *settings, *drive, *moving, *limit;
} PLACES[] = {
    {"dry1=1", "torque1", "omega1", "dry1"},
    {"dry1=1 dry2=5", "torque1", "theta1", "dry1"},
    {"dry1=30 dry2=0.7", "torque2", "omega2", "dry2"},
    {"dry2=0.7", "torque2", "(theta2 - theta1)", "dry2"},
    {"min1=0 torque1=-1", "torque1", "theta1", "torque1"},
    {"cart_mass=1.5 cart_dry=1", "cart_force", "cart_v", "cart_dry"},
    {"cart_mass=1.5 dry1=0.8 cart_dry=0.1", "torque1", "omega1", "dry1"},
    {"cart_mass=1.5 cart_min=0 cart_force=-1", "cart_force", "cart_x", "cart_force"},
    {"", "torque1", "omega1", "m1"},
};

static const char *const PUSHES[] = {
    "a*t/c",
    "a*sin(t/c/4)^2*3",
    "a*(t > c)",
    "a*max(t/c - 1, 0)",
    "a*(t > c)*(1 + t)",
    "a*(1 + tanh((t - c)/1e-30))/2",
};

/* Of x, and the push p. The root of 4 x^2 is not taken for a magnitude, so it stays a 0/0. */
static const char *const JUMPS[] = {"p + b*sign(x)",         "p*(1 + b*(x > 0)) + b*(x > 0)",
                                    "p + b*x/abs(x)",        "p + b*x/sqrt(x^2)",
                                    "p + 2*b*x/sqrt(4*x^2)", "p + b*sign(x)*exp(-abs(x))"};

static void check_derivatives(const dp_system *system, const char *limit, const char *text) {
    const char *const names[] = {"a", "b", "c", "m2", limit};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        set_context("'%s' by %s", text, names[n]);
        const int32_t by = id_of(system, names[n]);
        whole_row exact;
        whole_row expected;
        assert_ok(differenced_slope(system, 0.5, by, 1e-6, &expected));
        assert_ok(exact_slope(system, 0.5, by, &exact));
        assert_at_most(row_distance(exact, expected),
                       1e-6 * (1 + row_distance(expected, (whole_row){{0}})));
    }
}

TEST(a_jump_that_a_motion_sets_off_has_the_timing_of_its_onset) {
    uint64_t seed = 5;
    for (size_t n = 0; n < COUNT_OF(PLACES) * COUNT_OF(PUSHES) * COUNT_OF(JUMPS); n++) {
        const size_t place = n % COUNT_OF(PLACES);
        const size_t push = n / COUNT_OF(PLACES) % COUNT_OF(PUSHES);
        const size_t jump = n / COUNT_OF(PLACES) / COUNT_OF(PUSHES);
        const double a = random_between(&seed, 2, 4);
        const double b = random_between(&seed, 0.1, 0.5);
        const double c = random_between(&seed, 0.15, 0.25);
        char text[256];
        (void)snprintf(text, sizeof text, "a = %.3g; b = %.3g; c = %.3g; p = %s; x = %s; %s = %s",
                       a, b, c, PUSHES[push], PLACES[place].moving, PLACES[place].drive,
                       JUMPS[jump]);
        dp_system *system = new_model(PLACES[place].settings, text);
        start_from_row(system, (whole_row){{0}});
        check_derivatives(system, PLACES[place].limit, text);
        dp_destroy(system);
    }
}

TEST(onsets_that_coincide_or_turn_back_have_their_derivatives) {
    const struct {
        const char *settings, *text;
    } cases[] = {
        /* Both joints reach their limits at once. */
        {"dry1=1 dry2=0.5",
         "a = 3.53; b = 0.0778; c = 0.12; tip_fx = a*sin(t/c); torque2 = b*sign(omega2)"},
        /* A ramp lifts the elbow off its stop as soon as it begins. */
        {"min2=0 dry1=0.5",
         "a = 2.86; b = 0.081; c = 0.144; torque2 = a*max(0, t/c - 1)*cos(3*t) + b*(tip_x > 0)"},
        /* A detent pushes back, so the joint sticks again at once. */
        {"min2=0 dry1=0.5",
         "a = 2.95; b = 0.236; c = 0.158; torque1 = a*max(0, t/c - 1)*cos(3*t) - b*sign(theta1)"},
        {"dry1=1", "a = 2.84; b = 0.235; c = 0.054; torque1 = a*t/c/5; torque2 = b*sign(theta1)"},
        /* The elbow's angle leaves 0 far below the rounding of the links' angles. */
        {"dry1=0.1 dry2=0.3", "a = 3.8; b = 0.168; c = 0.14; x = theta2 - theta1; torque1 = "
                              "a*sin(t/c); torque2 = b*x/abs(x)"},
    };
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_model(cases[n].settings, cases[n].text);
        start_from_row(system, (whole_row){{0}});
        check_derivatives(system, "gravity", cases[n].text);
        dp_destroy(system);
    }
}

TEST(a_magnitude_that_cancels_leaves_its_sign) {
    static const char *const forms[] = {"sign(x)",       "x/abs(x)",     "abs(x)/x",
                                        "x/sqrt(x^2)",   "2*x/abs(2*x)", "x/2/abs(x)*2",
                                        "x/(abs(x)*2)*2"};
    whole_row expected = {{0}};
    for (size_t n = 0; n < COUNT_OF(forms); n++) {
        char text[128];
        (void)snprintf(text, sizeof text,
                       "x = theta2 - theta1; torque1 = 3*sin(7*t); torque2 = 0.25*(%s)", forms[n]);
        set_context("%s", text);
        dp_system *system = new_model("dry2=0.3", text);
        start_from_row(system, (whole_row){{0}});
        const whole_row end = row_after(system, 1);
        expected = n == 0 ? end : expected;
        assert_at_most(row_distance(end, expected), 1e-14);
        dp_destroy(system);
    }
}

TEST(a_derivative_across_a_slide_is_refused) {
    dp_system *system =
        new_model("dry1=1", "a = 2.38; torque2 = a*(t/1.18 - 0.1); tip_fx = -0.0296*sign(omega1)");
    start_from_row(system, (whole_row){{0}});
    whole_row slope;
    assert_status(exact_slope(system, 1, id_of(system, "a"), &slope), DP_ERROR_UNSUPPORTED);
    double matrix[16];
    assert_status(dp_transition_matrix(system, DP_LAGRANGIAN, 1, matrix, NULL),
                  DP_ERROR_UNSUPPORTED);
    assert_ok(dp_advance_to(system, 1));
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_that_a_motion_sets_off_has_the_timing_of_its_onset),
        cmocka_unit_test(onsets_that_coincide_or_turn_back_have_their_derivatives),
        cmocka_unit_test(a_magnitude_that_cancels_leaves_its_sign),
        cmocka_unit_test(a_derivative_across_a_slide_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
