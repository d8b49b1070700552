/* The built-in methods: their orders, tolerances, dense output and the damping factor. */
#include "fixtures.h"
#include "newton.h"

static void shifted(const double y[4], double h, const double slope[4], double result[4]) {
    for (int i = 0; i < 4; i++) {
        result[i] = y[i] + h * slope[i];
    }
}

static void textbook_rk4(const dp_system *system, int32_t formulation, double h, double y[4]) {
    double k[4][4];
    double trial[4];
    assert_ok(dp_derivative_of(system, formulation, 0, y, k[0]));
    shifted(y, h / 2, k[0], trial);
    assert_ok(dp_derivative_of(system, formulation, 0, trial, k[1]));
    shifted(y, h / 2, k[1], trial);
    assert_ok(dp_derivative_of(system, formulation, 0, trial, k[2]));
    shifted(y, h, k[2], trial);
    assert_ok(dp_derivative_of(system, formulation, 0, trial, k[3]));
    for (int i = 0; i < 4; i++) {
        y[i] += h / 6 * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]);
    }
}

/* The step is long, so any other method of order 4 would be off by about 1e-6. */
static void check_rk4_steps(dp_system *system, int32_t formulation, double factor) {
    const double dt = 0.02;
    assert_ok(dp_set_formulation(system, formulation));
    assert_ok(dp_set_option(system, DP_OPTION_DT, dt));
    assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, factor));
    for (int step = 1; step <= 250; step++) {
        set_context("formulation %d, factor %g, step %d", (int)formulation, factor, step);
        double expected[4];
        double actual[4];
        read_variables(system, formulation, expected);
        textbook_rk4(system, formulation, dt, expected);
        expected[2] *= factor;
        expected[3] *= factor;
        assert_ok(dp_step(system));
        read_variables(system, formulation, actual);
        for (int i = 0; i < 4; i++) {
            assert_close(actual[i], expected[i], 1e-13);
        }
        assert_same_bits(time_now(system), step * dt);
    }
    assert_ok(dp_destroy(system));
}

TEST(rk4_is_the_textbook_method_step_for_step) {
    for (int32_t formulation = DP_LAGRANGIAN; formulation <= DP_HAMILTONIAN; formulation++) {
        check_rk4_steps(new_system_with("rk4"), formulation, 1);
        check_rk4_steps(new_forced_system("rk4"), formulation, 1);
    }
}

TEST(the_damping_factor_multiplies_the_rates_after_each_step) {
    for (int32_t formulation = DP_LAGRANGIAN; formulation <= DP_HAMILTONIAN; formulation++) {
        check_rk4_steps(new_system_with("rk4"), formulation, 0.99);
        check_rk4_steps(new_forced_system("rk4"), formulation, 0.9);
    }
}

TEST(the_damping_factor_spares_the_vector_potential) {
    for (size_t m = 2; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *plain = new_forced_system(METHODS[m]);
        dp_system *damped = new_forced_system(METHODS[m]);
        assert_ok(dp_set_option(damped, DP_OPTION_DAMPING_FACTOR, 0.5));
        assert_ok(dp_step(plain));
        assert_ok(dp_step(damped));
        dp_state expected = state_now(plain);
        expected.omega1 *= 0.5;
        expected.omega2 *= 0.5;
        assert_states_close(state_now(damped), expected, 1e-15, 1e-14);
        assert_ok(dp_destroy(plain));
        assert_ok(dp_destroy(damped));
    }
}

static double gap_from_drag(const char *method, double dt, double duration) {
    const double gamma = 0.3;
    dp_system *dragged = new_system();
    assert_ok(dp_set_parameter(dragged, DP_DRAG1, gamma));
    assert_ok(dp_set_parameter(dragged, DP_DRAG2, gamma));
    dp_system *damped = new_system_with(method);
    assert_ok(dp_set_option(damped, DP_OPTION_DT, dt));
    assert_ok(dp_set_option(damped, DP_OPTION_DAMPING_FACTOR, exp(-gamma * dt)));
    const double gap = distance(state_after(damped, duration), state_after(dragged, duration));
    assert_ok(dp_destroy(dragged));
    assert_ok(dp_destroy(damped));
    return gap;
}

TEST(the_damping_factor_tends_to_drag_at_first_order_in_both_directions) {
    const char *methods[] = {"rk4", "gauss4"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            set_context("%s to t = %d", methods[m], sign);
            const double coarse = gap_from_drag(methods[m], 0x1p-10, sign);
            assert_at_most(coarse, 0.01);
            assert_close(coarse / gap_from_drag(methods[m], 0x1p-11, sign), 2, 0.05);
        }
    }
}

TEST(adaptive_methods_refuse_the_damping_factor_and_point_to_drag) {
    const char *methods[] = {"auto", "taylor", "dop853"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        dp_system *system = new_system_with(methods[m]);
        assert_refused(system, dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.999),
                       DP_ERROR_UNSUPPORTED, "drag");
        assert_non_null(strstr(dp_get_message(system), "ln("));
        assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 1));
        assert_ok(dp_set_method(system, "rk4"));
        assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.999));
        assert_refused(system, dp_set_method(system, methods[m]), DP_ERROR_UNSUPPORTED, "drag");
        const char *name = NULL;
        assert_ok(dp_get_method(system, &name));
        assert_string_equal(name, "rk4");
        assert_ok(dp_destroy(system));
    }
}

/* The worst error over `samples` evenly spaced times up to `duration`. */
static double error_with(const char *method, int32_t formulation, int32_t option, double value,
                         double duration, int samples) {
    dp_system *system = new_forced_system(method);
    dp_system *exact = new_forced_system(method);
    assert_ok(dp_set_formulation(system, formulation));
    assert_ok(dp_set_option(system, option, value));
    /* A swing without whips, so that long steps already show their order. */
    start_from(system, (dp_state){1, 0.6, 0.5, -0.5});
    start_from(exact, state_now(system));
    double worst = 0;
    for (int i = 1; i <= samples; i++) {
        start_from(exact, newton_state_after(exact, duration / samples));
        worst =
            fmax(worst, distance(state_after(system, duration * i / samples), state_now(exact)));
    }
    assert_ok(dp_destroy(system));
    assert_ok(dp_destroy(exact));
    return worst;
}

static const struct {
    const char *method;
    double dt;
    int order;
} FIXED[] = {
    {"rk4", 0x1p-9, 4}, {"gauss2", 0x1p-9, 2}, {"gauss4", 0x1p-7, 4}, {"gauss8", 0x1p-5, 8}};

static double measured_order(size_t m, int32_t formulation, double duration, int samples) {
    const char *method = FIXED[m].method;
    const double dt = FIXED[m].dt;
    set_context("%s, formulation %d, to t = %g", method, (int)formulation, duration);
    return log2(error_with(method, formulation, DP_OPTION_DT, dt, duration, samples) /
                error_with(method, formulation, DP_OPTION_DT, dt / 2, duration, samples));
}

TEST(fixed_step_methods_have_their_order) {
    for (size_t m = 0; m < COUNT_OF(FIXED); m++) {
        assert_close(measured_order(m, DP_LAGRANGIAN, 1, 32), FIXED[m].order, 0.4);
        assert_close(measured_order(m, DP_HAMILTONIAN, -1, 32), FIXED[m].order, 0.4);
    }
}

TEST(fixed_step_methods_keep_their_order_between_steps) {
    for (size_t m = 0; m < COUNT_OF(FIXED); m++) {
        assert_at_most(FIXED[m].order - 0.6, measured_order(m, DP_LAGRANGIAN, 1, 397));
        assert_at_most(FIXED[m].order - 0.6, measured_order(m, DP_HAMILTONIAN, -1, 397));
    }
}

/* The rates are several rad/s, and a second takes up to tens of steps. */
TEST(adaptive_methods_follow_the_tolerance_between_steps_too) {
    const double tolerances[] = {1e-3, 1e-5, 1e-7, 1e-9, 1e-11, 1e-13, 1e-15};
    for (size_t m = 0; m < 2; m++) {
        for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
            set_context("%s at %g", METHODS[m], tolerances[i]);
            const double error =
                error_with(METHODS[m], (int32_t)(i % 2), DP_OPTION_TOLERANCE, tolerances[i], 1, 97);
            assert_at_most(error, 300 * tolerances[i]);
        }
    }
}

TEST(a_looser_tolerance_never_costs_dop853_more) {
    double previous = INFINITY;
    for (int digits = 15; digits >= 3; digits -= 3) {
        dp_system *system = new_system_with("dop853");
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, pow(10, -digits)));
        assert_ok(dp_advance_to(system, 5));
        assert_at_most(count_now(system, DP_COUNT_EVALUATIONS), 0.9 * previous);
        previous = count_now(system, DP_COUNT_EVALUATIONS);
        assert_ok(dp_destroy(system));
    }
}

TEST(dense_output_joins_the_ends_of_each_step) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *stepped = new_forced_system(METHODS[m]);
        dp_system *sampled = new_forced_system(METHODS[m]);
        dp_system *both[] = {stepped, sampled};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            assert_ok(dp_set_option(both[i], DP_OPTION_DT, 0.02));
            assert_ok(dp_set_option(both[i], DP_OPTION_TOLERANCE, 1e-5));
        }
        for (int step = 0; step < 40; step++) {
            assert_ok(dp_step(stepped));
            const double t = time_now(stepped);
            assert_states_close(state_after(sampled, t - 1e-12), state_now(stepped), 1e-10, 1e-9);
            assert_states_close(state_after(sampled, t + 1e-12), state_now(stepped), 1e-10, 1e-9);
        }
        assert_ok(dp_destroy(stepped));
        assert_ok(dp_destroy(sampled));
    }
}

TEST(every_listed_method_can_be_chosen) {
    dp_system *system = new_system();
    int32_t index = 0;
    for (; dp_method_name(index) != NULL; index++) {
        const char *listed = dp_method_name(index);
        const char *name = NULL;
        assert_ok(dp_set_method(system, listed));
        assert_ok(dp_get_method(system, &name));
        assert_string_equal(name, strcmp(listed, "auto") == 0 ? "taylor" : listed);
    }
    assert_int_equal(index, METHOD_COUNT + 1);
    assert_null(dp_method_name(-1));
    assert_ok(dp_destroy(system));
}

TEST(the_formulation_selects_the_variables_of_runge_kutta_methods_only) {
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_state ends[2];
        for (int32_t formulation = DP_LAGRANGIAN; formulation <= DP_HAMILTONIAN; formulation++) {
            dp_system *system = new_system_with(METHODS[m]);
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.01));
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
            assert_ok(dp_set_formulation(system, formulation));
            ends[formulation] = state_after(system, 2);
            assert_ok(dp_destroy(system));
        }
        if (strcmp(METHODS[m], "rk4") == 0 || strcmp(METHODS[m], "dop853") == 0) {
            assert_at_most(1e-9, distance(ends[0], ends[1]));
        } else {
            assert_same_state(ends[0], ends[1]);
        }
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    const char *sets[] = {"sse2", "avx2", "avx512", "neon", "wasm", "auto"};
    const double tolerances[] = {DBL_EPSILON, 1e-12, 1e-8, 1e-3};
    for (uint64_t trial = 0; trial < 48; trial++) {
        dp_state scalar = {0};
        for (size_t s = 0; s <= COUNT_OF(sets); s++) {
            const char *set = s == 0 ? "scalar" : sets[s - 1];
            set_context("seed %d, %s", (int)trial, set);
            uint64_t seed = trial;
            dp_system *system = new_random_system(&seed, (unsigned)trial % 16);
            assert_ok(dp_set_method(system, trial < 32 ? "taylor" : METHODS[trial % 2 + 1]));
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, tolerances[trial / 3 % 4]));
            if (dp_set_instruction_set(system, set) != DP_ERROR_UNSUPPORTED) {
                const char *name = NULL;
                assert_ok(dp_get_instruction_set(system, &name));
                assert_true((strcmp(name, set) == 0) == (strcmp(set, "auto") != 0));
                const dp_state end = state_after(system, 5);
                scalar = s == 0 ? end : scalar;
                assert_same_state(end, scalar);
            }
            assert_ok(dp_destroy(system));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rk4_is_the_textbook_method_step_for_step),
        cmocka_unit_test(the_damping_factor_multiplies_the_rates_after_each_step),
        cmocka_unit_test(the_damping_factor_spares_the_vector_potential),
        cmocka_unit_test(the_damping_factor_tends_to_drag_at_first_order_in_both_directions),
        cmocka_unit_test(adaptive_methods_refuse_the_damping_factor_and_point_to_drag),
        cmocka_unit_test(fixed_step_methods_have_their_order),
        cmocka_unit_test(fixed_step_methods_keep_their_order_between_steps),
        cmocka_unit_test(adaptive_methods_follow_the_tolerance_between_steps_too),
        cmocka_unit_test(a_looser_tolerance_never_costs_dop853_more),
        cmocka_unit_test(dense_output_joins_the_ends_of_each_step),
        cmocka_unit_test(every_listed_method_can_be_chosen),
        cmocka_unit_test(the_formulation_selects_the_variables_of_runge_kutta_methods_only),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
