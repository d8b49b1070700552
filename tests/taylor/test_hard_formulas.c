/* Forces and derivatives on which a Taylor method goes wrong unless it proves its steps. The
 * expected values come from independent solvers in tiny steps, and from their differences. */
#include "fixtures.h"

#define REST                                                                                       \
    { 0, 0, 0, 0 }
#define SMALL                                                                                      \
    { 0.3, 0.2, 0, 0 }
#define MOVING                                                                                     \
    { 1, 0.5, 0.3, 0 }

static const struct {
    const char *formula;
    dp_state start;
    double t;
    double tolerance;
    double theta1;
    double omega1; /* NaN where only the angle is known. */
} motions[] = {
    {"torque1 = sin(t) - theta1^5", {0.6, 0.2, 0, 0}, 2, 0, 0.02531181, 2.05993104},
    {"e = 2.718281828459045; torque1 = 60*e^(-((t - 3.2)/0.005)^2)", SMALL, 10, 0, 0.17561124,
     0.76891731},
    {"torque1 = 60*exp(-((t - 3.2)/0.005)^2)", SMALL, 10, 0, 0.17561124, 0.76891731},
    {"torque1 = 60/exp(((t - 3.2)/0.005)^2)", SMALL, 10, 0, 0.17561124, 0.76891731},
    {"torque1 = 5*(1 + tanh(200*(sin(60*t) - 0.9)))", REST, 3, 1e-8, 0.04905, -0.12637},
    {"p = atan2(tip_vy, tip_vx); tip_fx = 2*cos(p); tip_fy = 2*sin(p)",
     {1.2, 0.8, 0, 0},
     3,
     0,
     1.57223607,
     -1.60715796},
    {"torque1 = sin(t) - theta1/(1 + theta1^2)", REST, 3, 0, 0.00212333, -0.07608809},
    {"torque1 = -0.5*omega1/(abs(omega1) + 1e-12)", MOVING, 3, 0, 0.3816200125, NAN},
    {"torque1 = 5*sin(t)^48", REST, 3, 0, 0.1586677687, NAN},
    {"torque1 = 0.01*log(1 + exp(50*(t - 1)))", REST, 3, 0, 0.05810499, 0.01780071},
    {"a = 3; torque1 = -a/(1 + exp(-1000*(t - 1)))", SMALL, 3, 0, -0.06953206, 0.52473758},
    {"torque1 = sin(theta1) + omega1^5", {PI, PI, 0, 0}, 1, 0, PI, 0},
};

TEST(hard_forces_come_out_right_alone_and_in_an_ensemble) {
    for (size_t n = 0; n < COUNT_OF(motions) * 2; n++) {
        const size_t row = n / 2;
        set_context("%s by %s", motions[row].formula, METHODS[n % 2]);
        dp_system *system = new_model("", motions[row].formula);
        assert_ok(dp_set_method(system, METHODS[n % 2]));
        if (motions[row].tolerance > 0) {
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, motions[row].tolerance));
        }
        /* Three members leave some lanes of any vector idle. */
        const dp_state starts[3] = {motions[row].start, motions[row].start, motions[row].start};
        const dp_members members = {.size = sizeof members, .count = 3, .starts = starts};
        dp_state ends[3];
        assert_ok(dp_ensemble_advance(system, &members, motions[row].t, ends, NULL));
        start_from(system, motions[row].start);
        assert_same_state(state_after(system, motions[row].t), ends[2]);
        const double allowed = motions[row].tolerance > 0 ? 1e-5 : 1e-6; /* The digits given. */
        assert_close(ends[0].theta1, motions[row].theta1, allowed);
        if (!isnan(motions[row].omega1)) {
            assert_close(ends[0].omega1, motions[row].omega1, allowed);
        }
        dp_destroy(system);
    }
}

static const struct {
    const char *settings;
    const char *formula;
    dp_state start;
    int t;
    int variable;
    const char *by;
    double slope;
} slopes[] = {
    {"dry1=1", "torque1 = -0.2*abs(omega1)*omega1", {0.6, 0.6, 0, 0}, 3, 0, "dry1", -0.02422892},
    {"", "t0 = 1; torque1 = 3*(t > t0)", REST, 2, 2, "t0", -1.71752728},
    {"", "t0 = 1.03; t1 = 1.03; torque1 = 3*(t > t0); torque2 = 2*(t > t1)", REST, 2, 0, "t1",
     -0.52946912},
    {"", "a = 1; b = 1; torque1 = (a - b)*sin(300*t)", REST, 2, 0, "a", -0.00061571},
    {"", "k = 0.5; torque1 = -k*sign(omega1)", MOVING, 3, 0, "k", 0.0328818},
    {"", "k = 0.5; torque1 = -k*omega1/abs(omega1)", MOVING, 3, 0, "k", 0.0328818},
    {"", "k = 0.5; torque1 = -2*k*omega1/sqrt(4*omega1^2)", MOVING, 3, 0, "k", 0.0328818},
    {"", "k = 0.5; torque1 = -k*clamp(omega1/2.2e-16, -1, 1)", MOVING, 3, 0, "k", 0.0328818},
    {"", "k = 0.5; torque1 = -k*omega1/sqrt(omega1^2 + 1e-20)", MOVING, 3, 0, "k", 0.0328818},
    {"", "k = 0.5; torque1 = -k*tanh(1e20*omega1)", MOVING, 3, 0, "k", 0.0328818},
    {"min2=-0.4", "", {1.3, 1.3, 0, 0}, 2, 0, "restitution", 0.0054864},
};

enum { MOST_KNOTS = 31 };

/* By the chain rule over knots every 0.1 s. */
static double slope_over_knots(const dp_system *system, const dp_members *members, int t,
                               int variable, int32_t by) {
    const size_t knot_count = 10 * (size_t)t + 1;
    double knots[MOST_KNOTS];
    for (size_t n = 0; n < knot_count; n++) {
        knots[n] = (double)n / 10;
    }
    const dp_schedule schedule = {
        .size = sizeof schedule, .knot_count = knot_count, .knots = knots};
    dp_state states[MOST_KNOTS];
    dp_state by_states[MOST_KNOTS] = {0};
    double matrices[MOST_KNOTS * 20];
    double by_intervals[MOST_KNOTS];
    by_states[knot_count - 1] = (dp_state){variable == 0, 0, variable == 2, 0};
    assert_ok(dp_ensemble_linearise(system, members, &schedule, 1, &by, states, matrices, NULL));
    assert_ok(dp_backpropagate(1, knot_count, 1, matrices, by_states, states, by_intervals));
    double sum = 0;
    for (size_t n = 0; n + 1 < knot_count; n++) {
        sum += by_intervals[n];
    }
    return sum;
}

TEST(hard_derivatives_come_out_right_with_and_without_knots) {
    for (size_t n = 0; n < COUNT_OF(slopes); n++) {
        set_context("%s by %s", slopes[n].formula, slopes[n].by);
        dp_system *system = new_model(slopes[n].settings, slopes[n].formula);
        const dp_members members = {.size = sizeof members, .count = 1, .starts = &slopes[n].start};
        const int32_t by = id_of(system, slopes[n].by);
        const double t = slopes[n].t;
        dp_state end;
        double found[4];
        assert_ok(dp_ensemble_sensitivities(system, &members, 1, &t, 1, &by, &end, found, NULL));
        assert_close(found[slopes[n].variable], slopes[n].slope, 1e-6);
        assert_close(slope_over_knots(system, &members, slopes[n].t, slopes[n].variable, by),
                     slopes[n].slope, 1e-6);
        dp_destroy(system);
    }
}

TEST(a_slope_at_zero_is_right_or_refused) {
    const double rest[4] = {0};
    double jacobian[16];
    dp_system *system = new_model("", "n = 1; torque1 = -5*theta1^n");
    assert_ok(dp_jacobian_of(system, DP_LAGRANGIAN, 0, rest, jacobian));
    assert_close(jacobian[8], -2 * G - 5, 1e-12);
    assert_ok(dp_set_formula(system, "torque1 = -5*sign(theta1)*min(abs(theta1), 1)"));
    assert_status(dp_jacobian_of(system, DP_LAGRANGIAN, 0, rest, jacobian), DP_ERROR_UNSUPPORTED);
    dp_destroy(system);
}

TEST(the_functions_agree_with_other_spellings_of_them) {
    const char *pairs[][2] = {{"torque1 = asin(0.9*sin(3*t + theta2))",
                               "s = 0.9*sin(3*t + theta2); torque1 = atan(s/sqrt(1 - s^2))"},
                              {"torque1 = acos(0.9*cos(theta1))",
                               "c = 0.9*cos(theta1); torque1 = atan2(sqrt(1 - c^2), c)"},
                              {"torque1 = -sinh(omega1)/cosh(omega1)", "torque1 = -tanh(omega1)"},
                              {"torque1 = floor(t)", "torque1 = (t > 1) + (t > 2)"},
                              {"torque1 = mod(t - 4, 2)", "torque1 = t - 2*(t > 2)"},
                              {"floor = -1.5; torque1 = floor", "torque1 = -1.5"}};
    for (size_t n = 0; n < COUNT_OF(pairs); n++) {
        set_context("%s", pairs[n][0]);
        dp_system *one = new_model("", pairs[n][0]);
        dp_system *other = new_model("", pairs[n][1]);
        start_from(one, (dp_state)MOVING);
        start_from(other, (dp_state)MOVING);
        assert_states_close(state_after(one, 2.9), state_after(other, 2.9), 1e-11, 1e-10);
        dp_destroy(one);
        dp_destroy(other);
    }
}

/* Above the jump the joint slips down, and below it friction holds it. So it is held below, where
 * the force is a plain torque. */
TEST(a_joint_that_is_held_just_past_a_jump_stays_on_that_side) {
    const char *methods[] = {"taylor", "dop853"};
    for (size_t n = 0; n < COUNT_OF(methods); n++) {
        dp_system *one = new_model("dry1=1", "torque1 = 6*(theta1 < 0.324) + 4*t");
        dp_system *other = new_model("dry1=1", "torque1 = 6*(theta1 < 0.324) + 4*t");
        assert_ok(dp_set_method(one, methods[n]));
        start_from(one, (dp_state){0.324, 0.1, 0, 0});
        start_from(other, (dp_state){0.324 - 1e-14, 0.1, 0, 0});
        double torques[2][2];
        assert_states_close(state_after(one, 0.02), state_after(other, 0.02), 1e-7, 1e-6);
        assert_ok(dp_get_contact_torques(one, torques[0]));
        assert_ok(dp_get_contact_torques(other, torques[1]));
        assert_close(torques[0][0], torques[1][0], 1e-6);
        dp_destroy(one);
        dp_destroy(other);
    }
}

TEST(a_refusal_names_a_true_cause_and_its_time) {
    const struct {
        const char *formula;
        const char *cause;
    } cases[] = {{"torque1 = 1/(t - 1.5)", "division"},
                 {"torque1 = sqrt(1.5 - t)", "sqrt"},
                 {"torque1 = asin(t/1.5)", "asin"}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_model("", cases[n].formula);
        dp_failure failure;
        assert_refused(system, dp_advance_to(system, 2), DP_ERROR_FORMULA, cases[n].cause);
        assert_ok(dp_get_failure(system, &failure));
        assert_close(failure.t, 1.5, 1e-9);
        assert_int_equal(failure.line, 1);
        dp_destroy(system);
    }
}

TEST(the_chain_rule_skips_what_the_cost_never_reads_and_refuses_an_overflow) {
    double matrices[2][4][4] = {{{2}}, {{NAN}}};
    dp_state by_states[3] = {[1] = {3, 0, 0, 0}};
    dp_state by_start;
    assert_ok(dp_backpropagate(1, 3, 0, (double *)matrices, by_states, &by_start, NULL));
    assert_same_state(by_start, ((dp_state){6, 0, 0, 0}));
    by_states[2].theta1 = 1;
    assert_ok(dp_backpropagate(1, 3, 0, (double *)matrices, by_states, &by_start, NULL));
    assert_true(isnan(by_start.theta1));
    matrices[1][0][0] = DBL_MAX;
    assert_status(dp_backpropagate(1, 3, 0, (double *)matrices, by_states, &by_start, NULL),
                  DP_ERROR_DIVERGED);
}

/* The same drag as a callback, which has no singular point. `user` points to the drive's kind. */
static int32_t drag_and_drive(double t, const dp_state *state, dp_load *load, void *user) {
    const double x = (t - 0.5) / 0.01;
    const double drives[] = {exp(-x * x), log1p(exp(x)) / 50, 1 + tanh(x)};
    load->q2 = -0.2 * state->omega2 * fabs(state->omega2);
    load->q1 = drives[*(const size_t *)user] - load->q2;
    return 0;
}

TEST(a_late_drive_gets_the_motion_off_a_singular_point) {
    static const char *const drives[] = {"exp(-x^2)", "log(1 + exp(x))/50", "1 + tanh(x)"};
    static const char *const drags[] = {"omega2^2*omega2/abs(omega2)", "omega2*sqrt(omega2^2)",
                                        "2*omega2^2*omega2/sqrt(4*omega2^2)",
                                        "omega2*sqrt(4*omega2^2)/2"};
    static const dp_state starts[] = {REST, {PI, PI, 0, 0}};
    for (size_t n = 0; n < COUNT_OF(drives) * 8; n++) {
        size_t kind = n / 8;
        char text[128];
        snprintf(text, sizeof text, "x = (t - 0.5)/0.01; torque1 = %s; torque2 = -0.2*%s",
                 drives[kind], drags[n / 2 % 4]);
        set_context("%s from %g", text, starts[n % 2].theta1);
        dp_system *system = new_model("", text);
        dp_system *reference = new_system();
        assert_ok(dp_add_force(reference, drag_and_drive, &kind, NULL));
        assert_ok(dp_set_method(reference, "rk4"));
        assert_ok(dp_set_option(reference, DP_OPTION_DT, 2e-5));
        start_from(system, starts[n % 2]);
        start_from(reference, starts[n % 2]);
        assert_at_most(distance(state_after(system, 0.8), state_after(reference, 0.8)), 1e-11);
        dp_destroy(system);
        dp_destroy(reference);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_forces_come_out_right_alone_and_in_an_ensemble),
        cmocka_unit_test(hard_derivatives_come_out_right_with_and_without_knots),
        cmocka_unit_test(a_slope_at_zero_is_right_or_refused),
        cmocka_unit_test(the_functions_agree_with_other_spellings_of_them),
        cmocka_unit_test(a_joint_that_is_held_just_past_a_jump_stays_on_that_side),
        cmocka_unit_test(a_late_drive_gets_the_motion_off_a_singular_point),
        cmocka_unit_test(a_refusal_names_a_true_cause_and_its_time),
        cmocka_unit_test(the_chain_rule_skips_what_the_cost_never_reads_and_refuses_an_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
