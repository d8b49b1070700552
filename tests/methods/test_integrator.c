/* Integrators of the user's own, through the public table. */
#include "fixtures.h"
#include "newton.h"

/* Heun's method, with Euler's as the error estimate. */
static int32_t heun(dp_attempt *attempt, void *user) {
    (void)user;
    double first[4];
    double second[4];
    double trial[4];
    dp_status status = dp_attempt_derivative(attempt, attempt->t, attempt->y, first);
    if (status != DP_OK) {
        return status;
    }
    for (int i = 0; i < 4; i++) {
        trial[i] = attempt->y[i] + attempt->h * first[i];
    }
    status = dp_attempt_derivative(attempt, attempt->t + attempt->h, trial, second);
    for (int i = 0; i < 4 && status == DP_OK; i++) {
        attempt->change[i] = attempt->h * (first[i] + second[i]) / 2;
        attempt->error[i] = attempt->h * (second[i] - first[i]) / 2;
    }
    return status;
}

static int32_t heun_of_own_length(dp_attempt *attempt, void *user) {
    attempt->h = copysign(fmin(fabs(attempt->h), 2e-4 * (1.5 + sin(attempt->y[0]))), attempt->h);
    return heun(attempt, user);
}

static dp_integrator heun_table(int32_t control) {
    return (dp_integrator){.size = sizeof(dp_integrator),
                           .control = control,
                           .error_order = 2,
                           .attempt = control == DP_CONTROL_OWN_LENGTH ? heun_of_own_length : heun};
}

static dp_system *new_custom_system(dp_integrator integrator, void *user) {
    dp_system *system = new_forced_system("auto");
    assert_ok(dp_set_integrator(system, &integrator, user));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 3e-4));
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
    return system;
}

TEST(every_control_works_in_every_set_of_variables_with_events_and_frames) {
    dp_system *exact = new_forced_system("taylor");
    const dp_state expected[2] = {newton_state_after(exact, -1), newton_state_after(exact, 1)};
    assert_ok(dp_destroy(exact));
    for (int32_t kind = 0; kind < 36; kind++) {
        const int forward = kind / 18;
        const double end = forward ? 1 : -1;
        set_context("control %d, variables %d, case %d", kind % 3, kind / 3 % 3, (int)kind);
        dp_integrator integrator = heun_table(kind % 3);
        integrator.variables = kind / 3 % 3;
        dp_system *plain = new_custom_system(integrator, NULL);
        dp_system *watched = new_custom_system(integrator, NULL);
        assert_ok(dp_set_formulation(plain, kind / 9 % 2));
        assert_ok(dp_set_formulation(watched, kind / 9 % 2));
        assert_states_close(state_after(plain, end), expected[forward], 1e-4, 1e-3);

        assert_ok(dp_add_angle_event(watched, 1, 1, DP_EITHER, DP_STOP, NULL));
        assert_ok(dp_advance_to(watched, end / 7));
        assert_status(dp_advance_to(watched, end), DP_STOPPED_AT_EVENT);
        assert_close(state_now(watched).theta1, 1, 1e-14);
        assert_same_state(state_after(watched, end), state_now(plain));
        assert_ok(dp_destroy(plain));
        assert_ok(dp_destroy(watched));
    }
}

typedef struct {
    dp_attempt latest;
    int calls;
    int restarts;
    int interpolations;
} spy;

static int32_t spying_heun(dp_attempt *attempt, void *user) {
    spy *seen = user;
    seen->latest = *attempt;
    seen->calls++;
    seen->restarts += attempt->restarted;
    attempt->workspace[DP_WORKSPACE_SIZE - 1]++;
    return heun(attempt, NULL);
}

static dp_integrator spy_table(int32_t control) {
    dp_integrator integrator = heun_table(control);
    integrator.attempt = spying_heun;
    return integrator;
}

TEST(a_method_receives_the_variables_that_it_asked_for) {
    for (int32_t kind = 0; kind < 6; kind++) {
        const int32_t formulation = kind % 2;
        spy seen = {0};
        dp_integrator integrator = spy_table(DP_CONTROL_FIXED_STEP);
        integrator.variables = kind / 2;
        set_context("variables %d, formulation %d", (int)integrator.variables, (int)formulation);
        dp_system *system = new_custom_system(integrator, &seen);
        assert_ok(dp_set_formulation(system, formulation));
        assert_ok(dp_set_time(system, 7));
        start_from(system, (dp_state){2 + 20 * PI, -1, 0.5, 1.5});
        dp_canonical canonical;
        assert_ok(dp_get_canonical(system, &canonical));
        assert_ok(dp_step(system));

        double expected[4] = {2, -1, canonical.p1, canonical.p2};
        if (integrator.variables == DP_VARIABLES_CANONICAL) {
            const double potential = -1.2 * 2 * 0.8 * 0.9 / 2 * (cos(3) - 1);
            expected[2] += potential;
            expected[3] += potential;
        } else if (integrator.variables == DP_VARIABLES_RATES || formulation == DP_LAGRANGIAN) {
            expected[2] = 0.5;
            expected[3] = 1.5;
        }
        for (int i = 0; i < 4; i++) {
            assert_close(seen.latest.y[i], expected[i], 2e-14);
        }
        assert_close(seen.latest.t, 7, 0);
        assert_close(seen.latest.h, 3e-4, 0);
        const char *name = NULL;
        assert_ok(dp_get_method(system, &name));
        assert_string_equal(name, "custom");
        assert_ok(dp_destroy(system));
    }
}

TEST(the_workspace_lasts_until_a_restart) {
    spy seen = {0};
    dp_system *system = new_custom_system(spy_table(DP_CONTROL_FIXED_STEP), &seen);
    assert_ok(dp_advance_to(system, 0.01));
    assert_ok(dp_advance_to(system, 0.02));
    assert_int_equal(seen.restarts, 1);
    assert_close(seen.latest.workspace[DP_WORKSPACE_SIZE - 1], seen.calls - 1, 0);

    assert_ok(dp_set_parameter(system, DP_M1, 3));
    assert_ok(dp_step(system));
    assert_int_equal(seen.restarts, 2);
    assert_close(seen.latest.workspace[DP_WORKSPACE_SIZE - 1], 0, 0);
    assert_ok(dp_advance_to(system, 0));
    assert_int_equal(seen.restarts, 3);

    const int calls = seen.calls;
    assert_ok(dp_set_method(system, "auto"));
    assert_ok(dp_advance_to(system, 1));
    assert_int_equal(seen.calls, calls);
    assert_ok(dp_destroy(system));
}

TEST(the_controller_follows_the_error_order_down_to_the_floor) {
    double steps[3];
    for (int i = 0; i < 3; i++) {
        spy seen = {0};
        dp_integrator integrator = spy_table(DP_CONTROL_ERROR_ESTIMATE);
        integrator.min_tolerance = 1e-7;
        dp_system *system = new_custom_system(integrator, &seen);
        const double tolerances[] = {1e-5, 1e-7, 1e-15};
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, tolerances[i]));
        assert_ok(dp_advance_to(system, 1));
        assert_close(seen.latest.tolerance, fmax(tolerances[i], 1e-7), 0);
        steps[i] = count_now(system, DP_COUNT_STEPS);
        assert_close(steps[i] + count_now(system, DP_COUNT_REJECTED), seen.calls, 0);
        assert_ok(dp_destroy(system));
    }
    assert_close(steps[1] / steps[0], 10, 1);
    assert_close(steps[2], steps[1], 0);
}

static int32_t heun_in_half_steps(dp_attempt *attempt, void *user) {
    attempt->unit = attempt->h / 2;
    return heun(attempt, user);
}

/* A straight line, which Hermite's cubic would not give, in a unit of half the step. */
static int32_t straight_line(dp_attempt *attempt, void *user) {
    ((spy *)user)->interpolations++;
    for (int i = 0; i < 4; i++) {
        attempt->dense[0][i] = attempt->change[i] / 2;
    }
    attempt->degree = 1;
    return 0;
}

TEST(a_methods_own_dense_output_is_used_and_made_only_when_needed) {
    spy seen = {0};
    dp_integrator integrator = heun_table(DP_CONTROL_FIXED_STEP);
    integrator.attempt = heun_in_half_steps;
    integrator.interpolate = straight_line;
    dp_system *system = new_custom_system(integrator, &seen);
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0x1p-5));
    const dp_state before = state_after(system, 10 * 0x1p-5);
    const dp_state middle = state_after(system, 10.5 * 0x1p-5);
    assert_ok(dp_advance_to(system, 10.75 * 0x1p-5));
    const dp_state after = state_after(system, 11 * 0x1p-5);
    assert_close(middle.theta1, (before.theta1 + after.theta1) / 2, 1e-15);
    assert_close(middle.omega2, (before.omega2 + after.omega2) / 2, 1e-14);
    assert_int_equal(seen.interpolations, 1);
    assert_ok(dp_destroy(system));
}

/* Angles that speed up evenly make the cubic exact. */
TEST(hermite_interpolation_fills_in_for_a_method_without_dense_output) {
    dp_system *system = new_spinning_system("auto", 1, 0);
    const dp_integrator integrator = heun_table(DP_CONTROL_FIXED_STEP);
    assert_ok(dp_set_integrator(system, &integrator, NULL));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.1));
    assert_ok(dp_set_parameter(system, DP_TORQUE1, 5));
    assert_ok(dp_set_parameter(system, DP_TORQUE2, 2));
    for (int frame = 1; frame < 30; frame++) {
        const double t = 0.037 * frame;
        const dp_state expected = {1 + t * t / 2, 1 + t * t / 2, t, t};
        assert_states_close(state_after(system, t), expected, 1e-14, 1e-14);
    }
    assert_ok(dp_destroy(system));
}

TEST(tiny_changes_are_summed_without_loss) {
    dp_system *system = new_spinning_system("auto", 1, 1e-14);
    const dp_integrator integrator = heun_table(DP_CONTROL_FIXED_STEP);
    assert_ok(dp_set_integrator(system, &integrator, NULL));
    assert_close(state_after(system, 10).theta1, 1 + 1e-13, DBL_EPSILON);
    assert_ok(dp_destroy(system));
}

TEST(a_bad_table_is_refused_by_field) {
    const dp_integrator good = heun_table(DP_CONTROL_ERROR_ESTIMATE);
    dp_integrator bad[] = {good, good, good, good, good, good, good, good, good};
    const char *causes[] = {"size",        "size",          "control",       "control", "variables",
                            "error_order", "min_tolerance", "min_tolerance", "attempt"};
    bad[0].size = 0;
    bad[1].size = 16;
    bad[2].control = 3;
    bad[3].control = -1;
    bad[4].variables = 3;
    bad[5].error_order = 0;
    bad[6].min_tolerance = NAN;
    bad[7].min_tolerance = -1;
    bad[8].attempt = NULL;
    dp_system *system = new_system();
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(system, dp_set_integrator(system, &bad[i], NULL),
                       bad[i].attempt == NULL ? DP_ERROR_NULL : DP_ERROR_ARGUMENT, causes[i]);
    }
    assert_ok(dp_set_method(system, "rk4"));
    assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.9));
    assert_refused(system, dp_set_integrator(system, &good, NULL), DP_ERROR_UNSUPPORTED, "drag");
    assert_ok(dp_destroy(system));
}

TEST(a_table_from_a_later_version_works_unless_it_uses_new_fields) {
    struct {
        dp_integrator known;
        uint64_t added;
    } later = {heun_table(DP_CONTROL_FIXED_STEP), 0};
    later.known.size = sizeof later;
    dp_system *system = new_system();
    assert_ok(dp_set_integrator(system, &later.known, NULL));
    later.added = 1;
    assert_status(dp_set_integrator(system, &later.known, NULL), DP_ERROR_UNSUPPORTED);
    assert_ok(dp_destroy(system));
}

typedef enum {
    SOUND,
    FAILS,
    NAN_CHANGE,
    NAN_ERROR,
    NO_LENGTH,
    WRONG_WAY,
    NAN_LENGTH,
    HIGH_DEGREE,
    NEGATIVE_DEGREE,
    NAN_DENSE,
    NAN_UNIT,
    FAILS_TO_INTERPOLATE,
    FAULT_COUNT
} method_fault;

static int32_t faulty_attempt(dp_attempt *attempt, void *user) {
    const method_fault fault = *(method_fault *)user;
    const int32_t status = heun_of_own_length(attempt, NULL);
    attempt->unit = fault == NAN_UNIT ? NAN : attempt->h / 2;
    attempt->change[2] = fault == NAN_CHANGE ? NAN : attempt->change[2];
    attempt->error[1] = fault == NAN_ERROR ? NAN : attempt->error[1];
    attempt->h *= fault == NO_LENGTH ? 0 : fault == WRONG_WAY ? -1 : fault == NAN_LENGTH ? NAN : 1;
    return fault == FAILS ? 1 : status;
}

static int32_t faulty_interpolate(dp_attempt *attempt, void *user) {
    const method_fault fault = *(method_fault *)user;
    spy seen = {0};
    straight_line(attempt, &seen);
    attempt->degree = fault == HIGH_DEGREE ? DP_MAX_DEGREE + 1 : fault == NEGATIVE_DEGREE ? -1 : 1;
    attempt->dense[0][3] = fault == NAN_DENSE ? NAN : attempt->dense[0][3];

    return fault == FAILS_TO_INTERPOLATE;
}

TEST(a_faulty_method_is_an_error_and_the_last_good_state_stays) {
    for (int planned = FAILS; planned < FAULT_COUNT; planned++) {
        set_context("fault %d", planned);
        method_fault fault = SOUND;
        dp_integrator integrator =
            heun_table(planned == NAN_ERROR ? DP_CONTROL_ERROR_ESTIMATE : DP_CONTROL_OWN_LENGTH);
        integrator.attempt = planned == NAN_ERROR ? heun_in_half_steps : faulty_attempt;
        integrator.interpolate = faulty_interpolate;
        dp_system *system = new_custom_system(integrator, &fault);
        dp_system *exact = new_forced_system("taylor");
        assert_ok(dp_advance_to(system, 0.1));
        integrator.attempt = faulty_attempt;
        assert_ok(dp_set_integrator(system, &integrator, &fault));
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e5));
        fault = (method_fault)planned;
        assert_true(dp_advance_to(system, 0.2) < 0);
        assert_string_not_equal(dp_get_message(system), "");
        assert_states_close(state_now(system), state_after(exact, time_now(system)), 1e-5, 1e-4);
        assert_ok(dp_set_method(system, "auto"));
        assert_states_close(state_after(system, 0.3), state_after(exact, 0.3), 1e-5, 1e-4);
        assert_ok(dp_destroy(system));
        assert_ok(dp_destroy(exact));
    }
}

static int32_t failing_force(double t, const dp_state *state, dp_load *load, void *user) {
    return no_load(t, state, load, user) + 1;
}

static int32_t careless_euler(dp_attempt *attempt, void *user) {
    (void)user;
    double slope[4] = {0};
    assert_status(dp_attempt_derivative(NULL, 0, attempt->y, slope), DP_ERROR_NULL);
    (void)dp_attempt_derivative(attempt, attempt->t, attempt->y, slope);
    memset(attempt->change, 0, sizeof attempt->change);
    return 0;
}

static int32_t forgetful_method(dp_attempt *attempt, void *user) {
    (void)user;
    return dp_attempt_derivative(attempt, attempt->t, attempt->y, NULL);
}

static int32_t hopeless_method(dp_attempt *attempt, void *user) {
    const int32_t status = heun(attempt, user);
    attempt->error[0] = 1;
    return status;
}

TEST(a_method_that_can_take_no_step_is_named_as_the_cause) {
    dp_integrator integrator = heun_table(DP_CONTROL_ERROR_ESTIMATE);
    integrator.attempt = forgetful_method;
    dp_system *system = new_custom_system(integrator, NULL);
    assert_refused(system, dp_step(system), DP_ERROR_NULL, "derivative");
    integrator.attempt = hopeless_method;
    assert_ok(dp_set_integrator(system, &integrator, NULL));
    assert_refused(system, dp_step(system), DP_ERROR_TOO_MANY_STEPS, "tol");
    assert_ok(dp_destroy(system));
}

TEST(a_method_that_gives_no_error_estimate_is_refused) {
    dp_integrator integrator = heun_table(DP_CONTROL_ERROR_ESTIMATE);
    integrator.attempt = careless_euler;
    dp_system *system = new_custom_system(integrator, NULL);
    assert_refused(system, dp_advance_to(system, 1), DP_ERROR_CALLBACK, "error[0]");
    assert_close(time_now(system), 0, 0);
    assert_ok(dp_destroy(system));
}

TEST(a_failed_force_reaches_the_caller_even_if_the_method_ignores_it) {
    const dp_attempt_fn methods[] = {heun, careless_euler};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        dp_integrator integrator = heun_table(DP_CONTROL_FIXED_STEP);
        integrator.attempt = methods[m];
        dp_system *system = new_custom_system(integrator, NULL);
        assert_ok(dp_add_force(system, failing_force, NULL, NULL));
        assert_refused(system, dp_step(system), DP_ERROR_CALLBACK, "force");
        assert_close(time_now(system), 0, 0);
        assert_ok(dp_destroy(system));
    }
}

/* Euler's method with a step that is far too long, and perhaps a wild dense output. */
static int32_t reckless_euler(dp_attempt *attempt, void *bulge) {
    double slope[4];
    const dp_status status = dp_attempt_derivative(attempt, attempt->t, attempt->y, slope);
    attempt->h = 0.5;
    attempt->degree = 2;
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = attempt->h * slope[v];
        attempt->dense[0][v] = attempt->change[v] + *(const double *)bulge;
        attempt->dense[1][v] = -*(const double *)bulge;
    }
    return status;
}

TEST(a_method_of_its_own_length_cannot_blow_up_in_silence) {
    double bulges[] = {0, 1e60};
    for (int n = 0; n < 2; n++) {
        dp_system *system = new_system();
        const dp_integrator euler = {
            .size = sizeof euler, .control = DP_CONTROL_OWN_LENGTH, .attempt = reckless_euler};
        assert_ok(dp_set_integrator(system, &euler, &bulges[n]));
        assert_status(dp_advance_to(system, n == 0 ? 3.2 : 0.2), DP_ERROR_DIVERGED);
        start_from(system, state_now(system));
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_control_works_in_every_set_of_variables_with_events_and_frames),
        cmocka_unit_test(a_method_receives_the_variables_that_it_asked_for),
        cmocka_unit_test(the_workspace_lasts_until_a_restart),
        cmocka_unit_test(the_controller_follows_the_error_order_down_to_the_floor),
        cmocka_unit_test(a_methods_own_dense_output_is_used_and_made_only_when_needed),
        cmocka_unit_test(hermite_interpolation_fills_in_for_a_method_without_dense_output),
        cmocka_unit_test(tiny_changes_are_summed_without_loss),
        cmocka_unit_test(a_bad_table_is_refused_by_field),
        cmocka_unit_test(a_table_from_a_later_version_works_unless_it_uses_new_fields),
        cmocka_unit_test(a_faulty_method_is_an_error_and_the_last_good_state_stays),
        cmocka_unit_test(a_method_that_can_take_no_step_is_named_as_the_cause),
        cmocka_unit_test(a_method_that_gives_no_error_estimate_is_refused),
        cmocka_unit_test(a_failed_force_reaches_the_caller_even_if_the_method_ignores_it),
        cmocka_unit_test(a_method_of_its_own_length_cannot_blow_up_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
