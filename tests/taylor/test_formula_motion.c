/* Motions under formulas, against the same forces written with libm as callbacks. */
#include "support.h"

#include <string.h>

/* A random expression of one of the language's operations on two smooth arguments. */
typedef struct {
    int operation;
    double a[3];
    double b[3];
} expression;

static const char *const OPERATIONS[] = {"sin(x)*y",
                                         "cos(x) - y",
                                         "tan(sin(x))",
                                         "atan(3*x)",
                                         "atan2(x, y)",
                                         "exp(sin(x))",
                                         "log(2 + y^2)",
                                         "sqrt(1 + x^2)",
                                         "hypot(x, y)",
                                         "tanh(4*x)",
                                         "abs(x)",
                                         "min(x, y)",
                                         "max(x, y)",
                                         "clamp(x, -0.5, 0.4)",
                                         "x/(2 + y^2)",
                                         "(1.5 + sin(x))^y",
                                         "(1.5 + sin(x))^-1.3",
                                         "2^sin(y)",
                                         "sin(x)^5",
                                         "1/(1 + exp(5*x))",
                                         "x/0.7 + y"};

static double value_of(int operation, double x, double y) {
    const double values[] = {sin(x) * y,
                             cos(x) - y,
                             tan(sin(x)),
                             atan(3 * x),
                             atan2(x, y),
                             exp(sin(x)),
                             log(2 + y * y),
                             sqrt(1 + x * x),
                             hypot(x, y),
                             tanh(4 * x),
                             fabs(x),
                             fmin(x, y),
                             fmax(x, y),
                             fmin(fmax(x, -0.5), 0.4),
                             x / (2 + y * y),
                             pow(1.5 + sin(x), y),
                             pow(1.5 + sin(x), -1.3),
                             pow(2, sin(y)),
                             pow(sin(x), 5),
                             1 / (1 + exp(5 * x)),
                             x / 0.7 + y};
    return values[operation];
}

static int32_t apply_expression(double t, const dp_state *state, dp_load *load, void *user) {
    const expression *e = user;
    const double tip_x = sin(state->theta1) + sin(state->theta2);
    const double x = e->a[0] * state->theta1 + e->a[1] * state->omega2 + e->a[2] * t;
    const double y = e->b[0] * tip_x + e->b[1] * cos(state->theta1) * state->omega1 + e->b[2];
    load->fy2 = load->q1 = value_of(e->operation, x, y);
    return 0;
}

static dp_system *new_pair(uint64_t *seed, expression *e, dp_system **sampled) {
    for (int n = 0; n < 3; n++) {
        e->a[n] = random_between(seed, -0.7, 0.7);
        e->b[n] = random_between(seed, -0.3, 0.3) + (e->operation == 4 && n == 2 ? 3 : 0);
    }
    char text[400];
    snprintf(text, sizeof text,
             "a = %.17g; x = a*theta1 + %.17g*omega2 + %.17g*t; y = %.17g*tip_x + %.17g*elbow_vx + "
             "%.17g\n"
             "torque1 = %s; centre2_fy = torque1",
             e->a[0], e->a[1], e->a[2], e->b[0], e->b[1], e->b[2], OPERATIONS[e->operation]);
    set_context("%s", text);
    dp_system *system = new_model("", text);
    start_from(system, random_state(seed));
    *sampled = new_system();
    start_from(*sampled, state_now(system));
    assert_ok(dp_add_force(*sampled, apply_expression, e, NULL));
    return system;
}

TEST(each_operation_has_the_series_and_slopes_of_its_callback) {
    uint64_t seed = 3;
    for (int trial = 0; trial < 5 * (int)COUNT_OF(OPERATIONS); trial++) {
        expression e = {.operation = trial % (int)COUNT_OF(OPERATIONS)};
        dp_system *sampled = NULL;
        dp_system *system = new_pair(&seed, &e, &sampled);
        const dp_state start = state_now(system);
        const double y[4] = {start.theta1, start.theta2, start.omega1, start.omega2};
        double exact[16];
        double differenced[16];
        assert_ok(dp_jacobian_of(system, trial % 2, 0.3, y, exact));
        assert_ok(dp_jacobian_of(sampled, trial % 2, 0.3, y, differenced));
        for (int n = 0; n < 16; n++) {
            assert_close(exact[n], differenced[n], 1e-6);
        }
        assert_states_close(state_after(system, 0.7), state_after(sampled, 0.7), 1e-10, 1e-9);
        dp_reactions reactions[2];
        assert_ok(dp_get_reactions(system, &reactions[0]));
        assert_ok(dp_get_reactions(sampled, &reactions[1]));
        assert_close(reactions[0].pivot_y, reactions[1].pivot_y, 1e-7);
        assert_close(reactions[0].elbow_x, reactions[1].elbow_x, 1e-7);
        assert_states_close(state_after(system, 0), start, 1e-11, 1e-10);

        /* The series of the variation, against nudged runs of the callback. */
        const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
        dp_state end;
        double slope[4];
        dp_state nudged[2];
        assert_ok(dp_ensemble_sensitivities(system, &members, 1, (double[]){0.7}, 1,
                                            (int32_t[]){DP_FORMULA_PARAMETER}, &end, slope, NULL));
        for (int side = 0; side < 2; side++) {
            e.a[0] += side == 0 ? 1e-5 : -2e-5;
            assert_ok(dp_ensemble_advance(sampled, &members, 0.7, &nudged[side], NULL));
        }
        assert_close(slope[3], (nudged[0].omega2 - nudged[1].omega2) / 2e-5, 2e-5);
        dp_destroy(system);
        dp_destroy(sampled);
    }
}

static dp_system *new_at_rest(const char *settings, const char *formula, const char *method) {
    dp_system *system = new_model(settings, formula);
    set_context("%s by %s", formula, method);
    assert_ok(dp_set_method(system, method));
    start_from(system, (dp_state){0, 0, 0, 0});
    return system;
}

/* Forces at the elbow and the tip, which are the masses' places too. */
typedef struct {
    double steady[4];
    double driven[4];
    double dragged[4];
} point_forces;

static int32_t apply_point_forces(double t, const dp_state *state, dp_load *load, void *user) {
    const point_forces *f = user;
    double *const force[4] = {&load->fx1, &load->fy1, &load->fx2, &load->fy2};
    for (int n = 0; n < 4; n++) {
        *force[n] = f->steady[n] + f->driven[n] * sin(t / 0.3) + f->dragged[n] * state->omega2;
    }
    return 0;
}

TEST(forces_at_points_may_be_steady_on_one_link_and_vary_on_the_other) {
    const struct {
        const char *formula;
        point_forces forces;
    } cases[] = {
        {"tip_fx = 1.5; elbow_fy = -2", {.steady = {0, -2, 1.5, 0}}},
        {"pivot_ay = 4*sin(t/0.3)", {.driven = {0, -4, 0, -4}}},
        {"elbow_fx = 3*sin(t/0.3); tip_fx = 1.5", {.steady = {0, 0, 1.5, 0}, .driven = {3}}},
        {"elbow_fy = omega2; pivot_ax = 2*sin(t/0.3)", {.driven = {-2, 0, -2}, .dragged = {0, 1}}}};
    uint64_t seed = 5;
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        set_context("%s", cases[n].formula);
        point_forces forces = cases[n].forces;
        dp_system *system = new_model("", cases[n].formula);
        dp_system *sampled = new_system();
        assert_ok(dp_add_force(sampled, apply_point_forces, &forces, NULL));
        const dp_state starts[2] = {random_state(&seed), random_state(&seed)};
        const dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
        dp_state ends[2];
        start_from(system, starts[1]);
        start_from(sampled, starts[1]);
        assert_ok(dp_ensemble_advance(system, &members, 1, ends, NULL));
        assert_states_close(state_after(system, 1), state_after(sampled, 1), 1e-10, 1e-9);
        assert_same_state(ends[1], state_now(system));
        dp_destroy(system);
        dp_destroy(sampled);
    }
}

TEST(a_box_pulse_is_not_stepped_over) {
    for (int n = 0; n < METHOD_COUNT; n++) {
        dp_system *system = new_at_rest("", "torque1 = (t > 1.1)*(t < 1.2)", METHODS[n]);
        const dp_state expected = {-0.007025086, 0.018912275, -0.047520391, 0.102478699};
        const double allowed = n == 3 ? 1e-5 : 1e-9;
        assert_states_close(state_after(system, 4), expected, allowed, allowed);
        dp_destroy(system);
    }
}

/* With the elbow locked and no weight, omega is the integral of the torque over an inertia of 5. */
TEST(hidden_forces_give_their_whole_integral) {
    const struct {
        const char *text;
        double t, integral;
    } cases[] = {
        {"torque1 = t^30", 1, 1 / 31.0},
        {"torque1 = (t^8)^4", 1, 1 / 33.0},
        {"torque1 = exp(-((t - 60)/0.01)^2)", 100, 0.01 * sqrt(PI)},
        {"torque1 = 1/(1 + ((t - 6)/0.01)^2)", 12, 0.02 * atan(600)},
        {"torque1 = 1 + tanh(500*(t - 7))", 8, 2},
        {"torque1 = 1/(1 + exp(-2000*(t - 7)))", 8, 1},
        {"torque1 = sqrt(t)", 4, 16 / 3.0},
        {"torque1 = max(0, 1 - t)^1.5", 2, 0.4},
        {"torque1 = abs(sin(t))", 3 * PI, 6},
        {"torque1 = sqrt((t - 1)^2)", 2, 1},
        {"torque1 = (sin(200*t) > 0)", PI, PI / 2},
        {"torque1 = atan2(1 - t, -1)", 3, 2 * atan(2) - 0.5 * log(5) + 0.5 * log(2) - 1.25 * PI}};
    for (size_t n = 0; n < 2 * COUNT_OF(cases); n++) {
        dp_system *system =
            new_at_rest("gravity=0 min2=0 max2=0", cases[n / 2].text, METHODS[n % 2]);
        assert_close(5 * state_after(system, cases[n / 2].t).omega1, cases[n / 2].integral, 1e-10);
        dp_destroy(system);
    }
}

TEST(a_fault_names_its_operation_and_time) {
    static const char *const cases[][2] = {
        {"torque1 = log(1 - t)", "column 11: log of a value that is not positive at t = 1"},
        {"torque1 = 1/(1 - t)", "a division by zero at t = "},
        {"torque1 = 0.01/(t*t - 2)", "a division by zero at t = 1.41"},
        {"torque1 = sqrt(1 - t)", "sqrt of a negative value at t = 1"},
        {"torque1 = (1 - t)^0.3", "a fractional power"},
        {"torque1 = 1/omega1", "a division by zero at t = 0"}};
    for (size_t n = 0; n < 3 * COUNT_OF(cases); n++) {
        dp_system *system = new_at_rest("", cases[n / 3][0], METHODS[n % 3]);
        const dp_state starts[2] = {{0}};
        const dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
        dp_state ends[2];
        dp_status statuses[2];
        assert_status(dp_ensemble_advance(system, &members, 2, ends, statuses), DP_ERROR_MEMBER);
        assert_refused(system, dp_advance_to(system, 2), DP_ERROR_FORMULA, cases[n / 3][1]);
        assert_status(statuses[1], DP_ERROR_FORMULA);
        assert_true(isfinite(state_now(system).omega2) && time_now(system) < 1.42);
        dp_destroy(system);
    }
}

TEST(chatter_points_to_dry_friction) {
    for (int n = 0; n < 3; n++) {
        dp_system *system = new_at_rest("", "torque1 = -2*sign(omega1)", METHODS[n]);
        start_from(system, (dp_state){0.5, 0.5, 0, 0});
        assert_refused(system, dp_advance_to(system, 10), DP_ERROR_TOO_MANY_STEPS, "dry1");
        assert_close(time_now(system), 1.328001944, 1e-6);
        assert_at_most(count_now(system, DP_COUNT_STEPS), 2000);
        dp_destroy(system);
    }
}

static int32_t push_by_time(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state;
    (void)user;
    load->q1 = sin(t);
    return 0;
}

TEST(a_callback_adds_to_a_formula) {
    dp_system *both = new_at_rest("", "torque2 = (t > 0.5)", "auto");
    dp_system *one = new_at_rest("", "torque2 = (t > 0.5); torque1 = sin(t)", "auto");
    assert_ok(dp_add_force(both, push_by_time, NULL, NULL));
    assert_states_close(state_after(both, 2), state_after(one, 2), 1e-12, 1e-11);
    double matrix[16];
    assert_status(dp_transition_matrix(both, DP_LAGRANGIAN, 1, matrix, NULL), DP_ERROR_UNSUPPORTED);
    dp_destroy(both);
    dp_destroy(one);
}

TEST(members_have_their_own_parameters_and_a_start_time) {
    dp_system *system = new_at_rest("", "a = 4; w = 2; torque1 = a*sin(w*t)", "auto");
    const dp_state starts[3] = {{0}};
    const double amplitudes[3] = {0, 1, 6};
    dp_members members = {.size = sizeof members,
                          .count = 3,
                          .starts = starts,
                          .varied_count = 1,
                          .varied = (int32_t[]){DP_FORMULA_PARAMETER},
                          .values = amplitudes,
                          .start_time = 2.5};
    for (int method = 0; method < 2; method++) {
        dp_state ends[3];
        assert_ok(dp_set_method(system, METHODS[method]));
        assert_ok(dp_ensemble_advance(system, &members, 1.5, ends, NULL));
        for (int n = 0; n < 3; n++) {
            dp_system *alone = new_copy(system);
            assert_ok(dp_set_parameter(alone, DP_FORMULA_PARAMETER, amplitudes[n]));
            assert_ok(dp_set_time(alone, 2.5));
            assert_same_state(ends[n], state_after(alone, 4));
            dp_destroy(alone);
        }
    }
    members.start_time = 1e17;
    assert_status(dp_ensemble_advance(system, &members, 0.01, (dp_state[3]){{0}}, NULL),
                  DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

TEST(a_spectrum_outlives_its_formula_and_adds_up_to_the_divergence) {
    /* Each mass has a drag of 0.2 times itself, so volumes shrink at 0.4 per second. */
    dp_system *system =
        new_at_rest("",
                    "elbow_fx = -0.2*elbow_vx; elbow_fy = -0.2*elbow_vy; tip_fx = -0.2*tip_vx\n"
                    "tip_fy = -0.2*tip_vy; torque1 = 9*sign(sin(2*t))",
                    "auto");
    dp_lyapunov *estimate = NULL;
    dp_spectrum spectrum;
    assert_ok(dp_lyapunov_create(system, &estimate, 0, NULL));
    dp_destroy(system);
    assert_ok(dp_lyapunov_advance_to(estimate, 30));
    assert_ok(dp_lyapunov_get_spectrum(estimate, &spectrum));
    const double *exponent = spectrum.exponents;
    assert_close(exponent[0] + exponent[1] + exponent[2] + exponent[3], -0.4, 1e-9);
    dp_lyapunov_destroy(estimate);
}

/* From rest the links first turn opposite ways, so tip_x begins as the rounding of a difference. */
static int32_t pull_by_heading(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)user;
    const double x = sin(state->theta1) + sin(state->theta2);
    load->q1 = 1 + fabs(x) + atan2(x, cos(state->theta1) + cos(state->theta2));
    return 0;
}

TEST(a_switch_in_the_noise_is_no_chatter) {
    for (int n = 0; n < 3; n++) {
        dp_system *system =
            new_at_rest("", "torque1 = 1 + abs(tip_x) + atan2(tip_x, -tip_y)", METHODS[n]);
        dp_system *sampled = new_at_rest("", "", "auto");
        assert_ok(dp_add_force(sampled, pull_by_heading, NULL, NULL));
        assert_states_close(state_after(system, 1), state_after(sampled, 1), 1e-10, 1e-10);
        dp_destroy(system);
        dp_destroy(sampled);
    }
}

TEST(a_root_in_the_noise_holds_no_method_up) {
    dp_state ends[3];
    for (int n = 0; n < 3; n++) {
        dp_system *system =
            new_at_rest("", "torque1 = t; tip_fx = -hypot(tip_vx, tip_vy)*tip_vx", METHODS[n]);
        ends[n] = state_after(system, 1);
        assert_states_close(ends[n], ends[0], 1e-11, 1e-11);
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_has_the_series_and_slopes_of_its_callback),
        cmocka_unit_test(forces_at_points_may_be_steady_on_one_link_and_vary_on_the_other),
        cmocka_unit_test(a_box_pulse_is_not_stepped_over),
        cmocka_unit_test(hidden_forces_give_their_whole_integral),
        cmocka_unit_test(a_fault_names_its_operation_and_time),
        cmocka_unit_test(chatter_points_to_dry_friction),
        cmocka_unit_test(a_callback_adds_to_a_formula),
        cmocka_unit_test(members_have_their_own_parameters_and_a_start_time),
        cmocka_unit_test(a_spectrum_outlives_its_formula_and_adds_up_to_the_divergence),
        cmocka_unit_test(a_switch_in_the_noise_is_no_chatter),
        cmocka_unit_test(a_root_in_the_noise_holds_no_method_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
