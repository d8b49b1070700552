/* Bad input: the error names the cause, and the system goes on as if nothing had happened. */
#include "fixtures.h"

static const double NOT_FINITE[] = {NAN, INFINITY, -INFINITY};

/* A system in the middle of a step, where even a needless restart would change the last bits. */
static dp_system *new_victim(void) {
    dp_system *system = new_system();
    assert_ok(dp_advance_to(system, 1));
    return system;
}

static void assert_unharmed(dp_system *victim) {
    dp_system *untouched = new_system();
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        assert_same_bits(parameter_now(victim, id), parameter_now(untouched, id));
    }
    assert_same_state(state_after(victim, 10), state_after(untouched, 10));
    assert_same_bits(variation_now(victim), variation_now(untouched));
    assert_ok(dp_destroy(victim));
    assert_ok(dp_destroy(untouched));
}

static void check_bad_parameter(dp_system *system, int32_t id, double value) {
    char cause[64];
    snprintf(cause, sizeof cause, "%s = %g", dp_parameter_name(id), value);
    assert_refused(system, dp_set_parameter(system, id, value), DP_ERROR_PARAMETER, cause);
    const int32_t ids[] = {id == DP_GRAVITY ? DP_M1 : DP_GRAVITY, id};
    const double values[] = {3, value};
    assert_refused(system, dp_set_parameters(system, 2, ids, values), DP_ERROR_PARAMETER, cause);
}

TEST(bad_parameters_are_named_with_their_values) {
    dp_system *system = new_victim();
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        for (size_t i = 0; i < COUNT_OF(NOT_FINITE); i++) {
            check_bad_parameter(system, id, NOT_FINITE[i]);
        }
        check_bad_parameter(system, id, 1e300);
    }
    for (int32_t id = DP_L1; id <= DP_M2; id++) {
        check_bad_parameter(system, id, 0);
        check_bad_parameter(system, id, -1);
        check_bad_parameter(system, id, 1e-300);
    }
    const int32_t unsigned_ids[] = {DP_I1, DP_I2, DP_DRAG1, DP_DRAG2, DP_FRICTION1, DP_FRICTION2};
    for (size_t i = 0; i < COUNT_OF(unsigned_ids); i++) {
        check_bad_parameter(system, unsigned_ids[i], -0.5);
    }
    assert_unharmed(system);
}

TEST(singular_and_impossibly_fast_models_are_refused) {
    dp_system *system = new_victim();
    assert_refused(system, dp_set_parameter(system, DP_C1, 0), DP_ERROR_PARAMETER, "c1 = 0");
    assert_refused(system, dp_set_parameter(system, DP_C2, 0), DP_ERROR_PARAMETER, "c2 = 0");
    assert_refused(system, dp_set_parameter(system, DP_M1, 1e-30), DP_ERROR_PARAMETER,
                   "m1 = 1e-30");
    assert_refused(system, dp_set_parameter(system, DP_GRAVITY, 1e99), DP_ERROR_PARAMETER,
                   "gravity");
    assert_refused(system, dp_set_parameter(system, DP_DRAG1, 1e99), DP_ERROR_PARAMETER, "drag");
    assert_unharmed(system);

    system = new_forced_system("auto");
    assert_ok(dp_set_parameter(system, DP_M1, 1e-30));
    assert_refused(system, dp_set_shape(system, DP_SHAPE_POINT_MASSES), DP_ERROR_PARAMETER, "m1");
    assert_same_bits(parameter_now(system, DP_I1), 0.11);
    assert_ok(dp_destroy(system));
}

TEST(unknown_ids_and_names_are_refused) {
    dp_system *system = new_victim();
    const int32_t unknown[] = {-1, 99, INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        const int32_t id = unknown[i];
        double value = 0;
        uint64_t count = 0;
        double y[4] = {0};
        assert_refused(system, dp_set_parameter(system, id, 1), DP_ERROR_ARGUMENT, "parameter");
        assert_refused(system, dp_set_shape(system, id), DP_ERROR_ARGUMENT, "shape");
        assert_refused(system, dp_set_option(system, id, 1), DP_ERROR_ARGUMENT, "option");
        assert_refused(system, dp_set_formulation(system, id), DP_ERROR_ARGUMENT, "formulation");
        assert_refused(system, dp_set_ledger(system, id), DP_ERROR_ARGUMENT, "enabled");
        assert_refused(system, dp_remove_force(system, id), DP_ERROR_ARGUMENT, "id");
        assert_refused(system, dp_remove_event(system, id), DP_ERROR_ARGUMENT, "id");
        assert_status(dp_get_parameter(system, id, &value), DP_ERROR_ARGUMENT);
        assert_status(dp_get_option(system, id, &value), DP_ERROR_ARGUMENT);
        assert_status(dp_get_count(system, id, &count), DP_ERROR_ARGUMENT);
        assert_status(dp_derivative_of(system, id, 0, y, y), DP_ERROR_ARGUMENT);
        assert_null(dp_option_name(id));
        assert_null(dp_method_name(id));
    }
    const int32_t twice[] = {DP_M2, DP_L1, DP_M2};
    const double values[] = {2, 2, 2};
    assert_refused(system, dp_set_parameters(system, 3, twice, values), DP_ERROR_ARGUMENT, "m2");
    assert_refused(system, dp_set_method(system, "verlet"), DP_ERROR_ARGUMENT, "verlet");
    assert_non_null(strstr(dp_get_message(system), "gauss8"));
    assert_refused(system, dp_set_method(system, ""), DP_ERROR_ARGUMENT, "method");
    assert_refused(system, dp_set_method(system, "%s%n"), DP_ERROR_ARGUMENT, "%s%n");
    assert_true(dp_set_instruction_set(system, "mmx") < 0);
    assert_non_null(strstr(dp_get_message(system), "mmx"));

    char endless[2000] = {0};
    memset(endless, 'x', sizeof endless - 1);
    assert_refused(system, dp_set_method(system, endless), DP_ERROR_ARGUMENT, "xxx");
    assert_true(strlen(dp_get_message(system)) < DP_MESSAGE_SIZE);
    assert_unharmed(system);
}

TEST(bad_states_are_named_by_field) {
    const char *names[] = {"theta1", "theta2", "omega1", "omega2"};
    const char *canonical_names[] = {"theta1", "theta2", "p1", "p2"};
    dp_system *system = new_victim();
    for (size_t field = 0; field < 4; field++) {
        for (size_t i = 0; i <= COUNT_OF(NOT_FINITE); i++) {
            double y[4] = {1, 2, 3, 4};
            y[field] = i < COUNT_OF(NOT_FINITE) ? NOT_FINITE[i] : field < 2 ? -2e15 : 1e42;
            set_context("%s = %g", names[field], y[field]);
            dp_state state = {y[0], y[1], y[2], y[3]};
            dp_canonical canonical = {y[0], y[1], y[2], y[3]};
            assert_refused(system, dp_set_state(system, &state), DP_ERROR_STATE, names[field]);
            assert_refused(system, dp_set_canonical(system, &canonical), DP_ERROR_STATE,
                           canonical_names[field]);
            dp_energy energy;
            dp_momentum momentum;
            dp_points points;
            int32_t possible = 0;
            double slope[4];
            assert_status(dp_energy_of(system, 1, &state, &energy), DP_ERROR_STATE);
            assert_status(dp_momentum_of(system, 1, &state, &momentum), DP_ERROR_STATE);
            assert_status(dp_points_of(system, 1, &state, &points), DP_ERROR_STATE);
            assert_status(dp_can_flip(system, &state, &possible), DP_ERROR_STATE);
            assert_status(dp_canonical_of(system, 1, &state, &canonical), DP_ERROR_STATE);
            assert_status(dp_state_of(system, 1, &canonical, &state), DP_ERROR_STATE);
            assert_status(dp_derivative_of(system, DP_LAGRANGIAN, 0, y, slope), DP_ERROR_STATE);
            assert_status(dp_derivative_of(system, DP_HAMILTONIAN, 0, y, slope), DP_ERROR_STATE);
        }
    }
    assert_unharmed(system);
}

TEST(bad_times_are_refused) {
    const double times[] = {NAN, INFINITY, -INFINITY, 2e60};
    dp_system *system = new_victim();
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_refused(system, dp_set_time(system, times[i]), DP_ERROR_ARGUMENT, "t = ");
        assert_refused(system, dp_advance_to(system, times[i]), DP_ERROR_ARGUMENT, "t = ");
        assert_refused(system, dp_advance_by(system, times[i]), DP_ERROR_ARGUMENT, "duration");
    }
    assert_unharmed(system);
}

TEST(options_have_names_and_ranges) {
    static const struct {
        const char *name;
        double good[2];
        double bad[4];
    } options[] = {
        [DP_OPTION_TOLERANCE] = {"tol", {2.2e-16, 1e-3}, {0, 1e-16, 0.0011, INFINITY}},
        [DP_OPTION_DT] = {"dt", {1e-20, 1e20}, {0, -0.001, INFINITY, -INFINITY}},
        [DP_OPTION_DAMPING_FACTOR] = {"damping_factor", {1e-9, 1}, {0, -0.5, 1.0001, INFINITY}},
        [DP_OPTION_BUDGET] = {"budget", {1, INFINITY}, {0, -1, 2.5, -INFINITY}},
        [DP_OPTION_EVENT_RESOLUTION] = {"event_resolution", {0, 1e9}, {-1e-9, -1, -1e9, -INFINITY}},
        [DP_OPTION_CRAWL_LIMIT] = {"crawl_limit", {10, INFINITY}, {-0.5, -1, -1e9, -INFINITY}},
        [DP_OPTION_MAX_STEP] = {"max_step", {1e-20, INFINITY}, {0, -1, -1e9, -INFINITY}},
    };
    dp_system *victim = new_victim();
    dp_system *system = new_system_with("rk4");
    for (int32_t option = 0; option < (int32_t)COUNT_OF(options); option++) {
        assert_string_equal(dp_option_name(option), options[option].name);
        for (int i = 0; i <= 4; i++) {
            const double bad = i < 4 ? options[option].bad[i] : NAN;
            set_context("%s = %g", options[option].name, bad);
            assert_refused(victim, dp_set_option(victim, option, bad), DP_ERROR_ARGUMENT,
                           options[option].name);
        }
        for (int i = 0; i < 2; i++) {
            double value = NAN;
            assert_ok(dp_set_option(system, option, options[option].good[i]));
            assert_ok(dp_get_option(system, option, &value));
            assert_same_bits(value, options[option].good[i]);
        }
    }
    assert_null(dp_option_name(COUNT_OF(options)));
    assert_ok(dp_destroy(system));
    assert_unharmed(victim);
}

static int32_t positive(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)state, (void)user;
    *value = 1;
    return 0;
}

TEST(bad_events_are_refused) {
    dp_system *system = new_victim();
    const dp_status bad = DP_ERROR_ARGUMENT;
    assert_refused(system, dp_add_angle_event(system, 0, 0, 0, DP_STOP, NULL), bad, "link");
    assert_refused(system, dp_add_angle_event(system, 3, 0, 0, DP_STOP, NULL), bad, "link");
    assert_refused(system, dp_add_angle_event(system, 1, NAN, 0, DP_STOP, NULL), bad, "angle");
    assert_refused(system, dp_add_angle_event(system, 1, 1e300, 0, DP_STOP, NULL), bad, "angle");
    assert_refused(system, dp_add_angle_event(system, 1, 0, 2, DP_STOP, NULL), bad, "direction");
    assert_refused(system, dp_add_angle_event(system, 1, 0, 0, 2, NULL), bad, "action");
    assert_refused(system, dp_add_flip_event(system, -2, DP_STOP, NULL), bad, "direction");
    assert_refused(system, dp_add_flip_event(system, 0, -1, NULL), bad, "action");
    assert_refused(system, dp_add_function_event(system, positive, NULL, 5, 0, NULL), bad,
                   "direction");

    int32_t id = 0;
    for (int i = 0; i < DP_MAX_EVENTS - 1; i++) {
        assert_ok(dp_add_function_event(system, positive, NULL, DP_EITHER, DP_STOP, &id));
    }
    assert_refused(system, dp_add_flip_event(system, 0, DP_STOP, NULL), DP_ERROR_CAPACITY, "16");
    assert_ok(dp_remove_event(system, id));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, &id));
    assert_status(dp_add_angle_event(system, 1, 0, 0, DP_STOP, NULL), DP_ERROR_CAPACITY);
    assert_ok(dp_remove_event(system, id));
    assert_unharmed(system);
}

static void assert_all_null_errors(const dp_status *statuses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        set_context("call %d", (int)i);
        assert_status(statuses[i], DP_ERROR_NULL);
    }
}

/* Every const call, with either a NULL system or NULL for its output. */
static void check_queries(const dp_system *system, void *output) {
    const dp_state state = {0};
    const dp_canonical canonical = {0};
    const double y[4] = {0};
    const dp_members members = {.size = sizeof members, .count = 1, .starts = &state};
    const dp_status statuses[] = {
        dp_get_state(system, output),
        dp_get_canonical(system, output),
        dp_get_time(system, output),
        dp_get_shape(system, output),
        dp_get_parameter(system, DP_L1, output),
        dp_get_method(system, output),
        dp_get_formulation(system, output),
        dp_get_option(system, DP_OPTION_DT, output),
        dp_get_count(system, DP_COUNT_STEPS, output),
        dp_get_instruction_set(system, output),
        dp_get_energy(system, output),
        dp_get_momentum(system, output),
        dp_get_points(system, output),
        dp_get_energy_variation(system, output),
        dp_get_ledger(system, output),
        dp_get_hit(system, output),
        dp_derivative_of(system, DP_LAGRANGIAN, 0, y, output),
        dp_canonical_of(system, 1, &state, output),
        dp_state_of(system, 1, &canonical, output),
        dp_energy_of(system, 1, &state, output),
        dp_momentum_of(system, 1, &state, output),
        dp_points_of(system, 1, &state, output),
        dp_can_flip(system, &state, output),
        dp_ensemble_advance(system, &members, 1, output, NULL),
        dp_ensemble_sample(system, &members, 1, y, output, NULL),
        dp_ensemble_first_flip(system, &members, 1, output, NULL),
    };
    assert_all_null_errors(statuses, COUNT_OF(statuses));
}

TEST(a_null_system_is_refused) {
    dp_points room;
    check_queries(NULL, &room);
    dp_state state = {0};
    const dp_canonical canonical = {0};
    const dp_integrator integrator = {0};
    const int32_t id = DP_L1;
    const double value = 1;
    const dp_status statuses[] = {
        dp_create(NULL, NULL, 0, NULL),
        dp_set_state(NULL, &state),
        dp_set_canonical(NULL, &canonical),
        dp_set_time(NULL, 0),
        dp_set_shape(NULL, DP_SHAPE_RODS),
        dp_set_parameter(NULL, id, value),
        dp_set_parameters(NULL, 1, &id, &value),
        dp_advance_to(NULL, 1),
        dp_advance_by(NULL, 1),
        dp_step(NULL),
        dp_resume(NULL),
        dp_sample(NULL, 1, &value, &state, NULL),
        dp_set_method(NULL, "rk4"),
        dp_set_integrator(NULL, &integrator, NULL),
        dp_set_formulation(NULL, DP_LAGRANGIAN),
        dp_set_option(NULL, DP_OPTION_DT, 1),
        dp_set_instruction_set(NULL, "auto"),
        dp_set_ledger(NULL, 1),
        dp_add_force(NULL, no_load, NULL, NULL),
        dp_remove_force(NULL, 1),
        dp_add_angle_event(NULL, 1, 0, DP_EITHER, DP_STOP, NULL),
        dp_add_flip_event(NULL, DP_EITHER, DP_STOP, NULL),
        dp_add_function_event(NULL, positive, NULL, DP_EITHER, DP_STOP, NULL),
        dp_remove_event(NULL, 1),
        dp_set_listener(NULL, NULL, NULL),
    };
    assert_all_null_errors(statuses, COUNT_OF(statuses));
    assert_ok(dp_destroy(NULL));
    assert_non_null(dp_get_message(NULL));
}

TEST(null_arguments_are_refused_by_name) {
    dp_system *system = new_victim();
    check_queries(system, NULL);
    dp_points room;
    void *output = &room;
    const int32_t id = DP_L1;
    const double value = 2;
    const dp_status null = DP_ERROR_NULL;
    assert_refused(system, dp_set_state(system, NULL), null, "state");
    assert_refused(system, dp_set_canonical(system, NULL), null, "canonical");
    assert_refused(system, dp_set_parameters(system, 1, NULL, &value), null, "parameters");
    assert_refused(system, dp_set_parameters(system, 1, &id, NULL), null, "values");
    assert_refused(system, dp_sample(system, 1, NULL, output, NULL), null, "times");
    assert_refused(system, dp_sample(system, 1, &value, NULL, NULL), null, "states");
    assert_refused(system, dp_set_method(system, NULL), null, "name");
    assert_refused(system, dp_set_instruction_set(system, NULL), null, "name");
    assert_refused(system, dp_set_integrator(system, NULL, NULL), null, "integrator");
    assert_refused(system, dp_add_force(system, NULL, NULL, NULL), null, "force");
    assert_refused(system, dp_add_function_event(system, NULL, NULL, 0, 0, NULL), null, "function");
    const dp_status statuses[] = {
        dp_derivative_of(system, DP_LAGRANGIAN, 0, NULL, output),
        dp_canonical_of(system, 1, NULL, output),
        dp_state_of(system, 1, NULL, output),
        dp_energy_of(system, 1, NULL, output),
        dp_momentum_of(system, 1, NULL, output),
        dp_points_of(system, 1, NULL, output),
        dp_can_flip(system, NULL, output),
        dp_ensemble_advance(system, NULL, 1, output, NULL),
        dp_ensemble_sample(system, NULL, 1, &value, output, NULL),
        dp_ensemble_first_flip(system, NULL, 1, output, NULL),
    };
    assert_all_null_errors(statuses, COUNT_OF(statuses));
    assert_unharmed(system);
}

TEST(every_status_has_its_own_text) {
    for (dp_status a = DP_ERROR_MEMBER; a <= DP_BUDGET_SPENT; a++) {
        for (dp_status b = a + 1; b <= DP_BUDGET_SPENT + 1; b++) {
            assert_string_not_equal(dp_status_text(a), dp_status_text(b));
        }
    }
    assert_string_equal(dp_status_text(INT32_MIN), dp_status_text(INT32_MAX));
}

TEST(the_library_has_the_version_of_its_headers) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", DP_VERSION_MAJOR, DP_VERSION_MINOR,
             DP_VERSION_PATCH);
    assert_string_equal(dp_version(), version);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_parameters_are_named_with_their_values),
        cmocka_unit_test(singular_and_impossibly_fast_models_are_refused),
        cmocka_unit_test(unknown_ids_and_names_are_refused),
        cmocka_unit_test(bad_states_are_named_by_field),
        cmocka_unit_test(bad_times_are_refused),
        cmocka_unit_test(options_have_names_and_ranges),
        cmocka_unit_test(bad_events_are_refused),
        cmocka_unit_test(a_null_system_is_refused),
        cmocka_unit_test(null_arguments_are_refused_by_name),
        cmocka_unit_test(every_status_has_its_own_text),
        cmocka_unit_test(the_library_has_the_version_of_its_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
