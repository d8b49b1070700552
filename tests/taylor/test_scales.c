/* Hard cases of magnitude: light links, odd units, tiny swings, wound angles, sparse series. */
#include "fixtures.h"
#include "newton.h"

static const dp_state DEFAULT_AT_5 = {1.301276686377492, 13.368408528053516, 4.638520042637006,
                                      -3.561478753078457};

/* From rest, symmetry can zero most of a series' coefficients, and fool a choice of step. */
TEST(starts_with_sparse_series_hold_every_tolerance) {
    const double tolerances[] = {DBL_EPSILON, 1e-14, 1e-12, 1e-10, 1e-9, 1e-7, 1e-6, 1e-4, 1e-3};
    for (int pose = 0; pose < 32; pose++) {
        const int quarters[2] = {pose % 4 - 1, pose / 4 % 4 - 1};
        if (quarters[0] % 2 == 0 && quarters[1] % 2 == 0) {
            continue; /* An equilibrium. */
        }
        dp_system *system = new_system();
        const dp_state start = {quarters[0] * PI / 2, quarters[1] * PI / 2, 0, 0};
        assert_ok(dp_set_shape(system, pose / 16));
        start_from(system, start);
        const dp_state expected = newton_state_after(system, 0.6);
        for (size_t i = 0; i < 2 * COUNT_OF(tolerances); i++) {
            const double tolerance = tolerances[i / 2];
            set_context("pose %d, %s at %g", pose, METHODS[i % 2], tolerance);
            assert_ok(dp_set_method(system, METHODS[i % 2]));
            assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, tolerance));
            assert_ok(dp_set_time(system, 0));
            start_from(system, start);
            const double allowed = 50 * tolerance + 1e-14;
            assert_states_close(state_after(system, 0.6), expected, allowed, 10 * allowed);
        }
        assert_ok(dp_destroy(system));
    }
}

/* Without gravity, a motor gives series in which the powers of t come two or four apart. */
TEST(a_motor_starting_weightless_links_is_followed) {
    for (int kind = 0; kind < 24; kind++) {
        set_context("case %d", kind);
        dp_system *system = new_spinning_system(METHODS[kind / 12], 0, 0);
        start_from(system, (dp_state){0, kind % 4 * PI / 2, 0, 0});
        assert_ok(dp_set_parameter(system, DP_TORQUE1, kind % 3 != 0 ? 1 : 0));
        assert_ok(dp_set_parameter(system, DP_TORQUE2, kind % 3 != 1 ? 1 : 0));
        const dp_state expected = newton_state_after(system, 2);
        assert_states_close(state_after(system, 2), expected, 1e-13, 1e-12);
        assert_ok(dp_destroy(system));
    }
}

TEST(frames_of_a_second_in_pixel_units_keep_the_energy) {
    dp_system *system = new_system();
    const int32_t ids[] = {DP_L1, DP_L2, DP_M1, DP_M2, DP_GRAVITY};
    const double values[] = {200, 200, 40, 40, 1};
    assert_ok(dp_set_parameters(system, COUNT_OF(ids), ids, values));
    start_from(system, (dp_state){1, 0, 0, 0});
    for (int frame = 0; frame < 36000; frame++) {
        assert_ok(dp_advance_by(system, 1));
        assert_close(variation_now(system), 0, 1e-13 * energy_now(system).above_rest);
    }
    assert_ok(dp_destroy(system));
}

/* Point masses by the tensions in their links, in which nothing cancels as m1 vanishes. `sizes`
 * receives the sum of the magnitudes of each acceleration's terms. */
static void accelerations_by_tension(double m1, dp_state at, double alpha[2], double sizes[2]) {
    const long double s = sinl((long double)at.theta1 - at.theta2);
    const long double c = cosl((long double)at.theta1 - at.theta2);
    const long double pull = (long double)at.omega1 * at.omega1 + G * cosl(at.theta1);
    const long double whirl = (long double)at.omega2 * at.omega2;
    const long double share = 1 / (m1 + s * s);
    const long double lower_tension = (whirl + pull * c) * share; /* Per unit of m1. */
    const long double bulk = (whirl + at.omega1 * at.omega1 + G) * share;
    alpha[0] = (double)(-G * sinl(at.theta1) - lower_tension * s);
    alpha[1] = (double)((pull + lower_tension * c) * s);
    sizes[0] = (double)(G + bulk * fabsl(s));
    sizes[1] = (double)(bulk * (1 + m1) * fabsl(s));
}

TEST(a_light_upper_mass_keeps_the_digits_of_the_accelerations) {
    uint64_t seed = 9;
    dp_system *system = new_system();
    for (int trial = 0; trial < 4000; trial++) {
        const double m1 = pow(10, -3 - trial % 10);
        dp_state at = random_state(&seed);
        const double bend = pow(10, random_between(&seed, -10, 0)) * (trial % 7 - 3);
        at.theta2 = at.theta1 + bend;
        if (trial % 3 == 0 && LDBL_MANT_DIG > DBL_MANT_DIG) {
            at.theta2 -= copysign(PI, at.theta1); /* Folded back. */
        }
        set_context("m1 = %g, theta = (%.17g, %.17g)", m1, at.theta1, at.theta2);
        assert_ok(dp_set_parameter(system, DP_M1, m1));
        double y[4] = {at.theta1, at.theta2, at.omega1, at.omega2};
        double expected[2];
        double sizes[2];
        accelerations_by_tension(m1, at, expected, sizes);
        assert_ok(dp_derivative_of(system, DP_LAGRANGIAN, 0, y, y));
        assert_close(y[2], expected[0], 1e-14 * sizes[0]);
        assert_close(y[3], expected[1], 1e-14 * sizes[1]);
    }
    assert_ok(dp_destroy(system));
}

TEST(a_light_upper_mass_keeps_its_energy) {
    const dp_state starts[] = {DEFAULT_START, {1, 0.5, 0, 0}, {2.5, -2, 1, 3}};
    for (int digits = 3; digits <= 12; digits++) {
        for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
            set_context("m1 = 1e-%d, case %d", digits, (int)i);
            dp_system *system = new_system();
            assert_ok(dp_set_parameter(system, DP_M1, pow(10, -digits)));
            assert_ok(dp_set_formulation(system, (int32_t)(i % 2)));
            start_from(system, starts[i / 2]);
            assert_ok(dp_advance_to(system, 10));
            assert_close(variation_now(system), 0, 1e-7 * pow(10, (digits - 12) / 3.0));
            assert_at_most(count_now(system, DP_COUNT_STEPS), 1e6);
            assert_ok(dp_destroy(system));
        }
    }
}

/* In line, the light mass quivers across the taut links, and every step meets a matrix that is
 * nearly singular. That takes millions of steps, so this checks the first part of the 10 s. */
TEST(a_light_upper_mass_between_aligned_links_keeps_its_energy) {
    for (int digits = 6; digits <= 12; digits += 2) {
        for (int pose = 0; pose < 2; pose++) {
            set_context("m1 = 1e-%d, pose %d", digits, pose);
            const double angle = pose == 0 ? 1 : PI / 2;
            dp_system *system = new_system();
            assert_ok(dp_set_parameter(system, DP_M1, pow(10, -digits)));
            assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 5e4));
            start_from(system, (dp_state){angle, angle, 0, 0});
            assert_true(dp_advance_to(system, 10) >= 0);
            assert_close(variation_now(system), 0, 1e-7 * time_now(system) / 10);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(other_methods_keep_a_light_upper_mass_right_or_refuse_it) {
    for (int digits = 3; digits <= 12; digits += 3) {
        for (size_t kind = 2; kind < 2 * METHOD_COUNT; kind++) {
            set_context("m1 = 1e-%d, %s, formulation %d", digits, METHODS[kind / 2], (int)kind % 2);
            dp_system *system = new_system_with(METHODS[kind / 2]);
            assert_ok(dp_set_parameter(system, DP_M1, pow(10, -digits)));
            assert_ok(dp_set_formulation(system, (int32_t)(kind % 2)));
            assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 1e5));
            const dp_status status = dp_advance_to(system, 3);
            if (status == DP_OK && kind / 2 == 1) {
                assert_close(variation_now(system), 0, 1e-6);
            }
            if (kind == 2) {
                assert_ok(
                    status); /* dop853 on the rates is what a force callback gets by default. */
            }
            assert_true(status == DP_OK || dp_get_message(system)[0] != '\0');
            assert_true(isfinite(energy_now(system).total));
            assert_ok(dp_destroy(system));
        }
    }
}

/* A light lower mass leaves link 1 a simple pendulum, which keeps its own energy. */
TEST(a_light_lower_mass_is_followed_as_closely_as_a_heavy_one) {
    for (int kind = 0; kind < 24; kind++) {
        const int digits = 3 + 3 * (kind / 4);
        set_context("m2 = 1e-%d, %s, formulation %d", digits, METHODS[kind % 2], kind / 2 % 2);
        dp_system *system = new_system_with(METHODS[kind % 2]);
        assert_ok(dp_set_formulation(system, kind / 2 % 2));
        assert_ok(dp_set_parameter(system, DP_M2, pow(10, -digits)));
        assert_ok(dp_set_parameter(system, DP_L2, 0.2));
        start_from(system, (dp_state){0.3, 2, 0, 0});
        const dp_state expected = newton_state_after(system, 1);
        assert_states_close(state_after(system, 1), expected, 1e-12, 1e-11);
        assert_ok(dp_destroy(system));
    }
}

TEST(any_time_scale_gives_the_scaled_default_trajectory) {
    for (int power = -15; power <= 18; power++) {
        for (int kind = 0; kind < 8; kind++) {
            const double unit = pow(10, power);
            set_context("unit 1e%d, case %d", power, kind);
            dp_system *system = new_system_with(METHODS[kind % 2]);
            assert_ok(dp_set_formulation(system, kind / 2 % 2));
            const int32_t lengths[] = {DP_L1, DP_L2};
            const double values[] = {unit * unit, unit * unit};
            assert_ok(kind < 4 ? dp_set_parameter(system, DP_GRAVITY, G / (unit * unit))
                               : dp_set_parameters(system, 2, lengths, values));
            assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
            assert_status(dp_advance_to(system, 5 * unit), DP_STOPPED_AT_EVENT);
            assert_close(time_now(system) / unit, 2.623986753178316, 1e-12);
            while (dp_advance_to(system, 5 * unit) == DP_STOPPED_AT_EVENT) {
            }
            dp_state end = state_now(system);
            end.omega1 *= unit;
            end.omega2 *= unit;
            assert_states_close(end, DEFAULT_AT_5, 3e-12, 2e-11);
            assert_at_most(count_now(system, DP_COUNT_STEPS), kind % 2 == 0 ? 300 : 3000);
            assert_ok(dp_destroy(system));
        }
    }
}

/* The default model's small oscillations, from theta = (1, 0) at rest. */
static dp_state linear_solution(double t) {
    const double slow = sqrt(G * (2 - sqrt(2)));
    const double fast = sqrt(G * (2 + sqrt(2)));
    return (dp_state){(cos(slow * t) + cos(fast * t)) / 2,
                      (cos(slow * t) - cos(fast * t)) / sqrt(2),
                      -(slow * sin(slow * t) + fast * sin(fast * t)) / 2,
                      -(slow * sin(slow * t) - fast * sin(fast * t)) / sqrt(2)};
}

TEST(tiny_swings_follow_the_linear_solution) {
    const double amplitudes[] = {1e-8, 1e-12, -1e-16, 1e-25, 1e-50, 1e-100, 1e-150};
    const char *methods[] = {"taylor", "dop853", "gauss8"};
    for (size_t i = 0; i < COUNT_OF(amplitudes); i++) {
        for (int kind = 0; kind < 6; kind++) {
            const double a = amplitudes[i];
            set_context("amplitude %g, %s, formulation %d", a, methods[kind / 2], kind % 2);
            dp_system *system = new_system_with(methods[kind / 2]);
            assert_ok(dp_set_formulation(system, kind % 2));
            assert_ok(dp_set_option(system, DP_OPTION_DT, 0.01));
            start_from(system, (dp_state){a, 0, 0, 0});
            const dp_state end = state_after(system, 10);
            const dp_state scaled = {end.theta1 / a, end.theta2 / a, end.omega1 / a,
                                     end.omega2 / a};
            assert_states_close(scaled, linear_solution(10), 1e-10, 1e-10);
            assert_at_most(count_now(system, DP_COUNT_STEPS), 3000);
            assert_ok(dp_destroy(system));
        }
    }
}

TEST(a_tiny_push_topples_a_balanced_pendulum_on_time) {
    for (int digits = 10; digits <= 130; digits += 40) {
        for (size_t m = 0; m < 2; m++) {
            set_context("%s, 1e-%d", METHODS[m], digits);
            const double a = pow(10, -digits);
            dp_system *system = new_system_with(METHODS[m]);
            assert_ok(dp_set_parameter(system, DP_GRAVITY, -G));
            start_from(system, (dp_state){a, -sqrt(2) * a, 0, 0});
            const double t = acosh(1e-7 / a) / sqrt(G * (2 + sqrt(2)));
            assert_close(state_after(system, t).theta1, 1e-7, 1e-17);
            assert_ok(dp_destroy(system));
        }
    }
}

static double unwound(double angle) {
    return (double)atan2l(sinl(angle), cosl(angle));
}

TEST(wound_angles_move_as_the_reduced_ones) {
    const double turns[] = {1e3, 1e6, -1e9, 1e12, -9e14};
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        for (size_t i = 0; i < COUNT_OF(turns); i++) {
            set_context("%s at %g", METHODS[m], turns[i]);
            const dp_state start = {turns[i] + 2, -turns[i] / 3, 1, -2};
            const dp_state reduced = {unwound(start.theta1), unwound(start.theta2), 1, -2};
            dp_system *systems[] = {new_system_with(METHODS[m]), new_system_with(METHODS[m])};
            double flips[2];
            for (int k = 0; k < 2; k++) {
                start_from(systems[k], k == 0 ? start : reduced);
                assert_ok(dp_advance_to(systems[k], 0.5));
                assert_ok(dp_set_parameter(systems[k], DP_M2, 1.5));
                assert_ok(dp_add_angle_event(systems[k], 1, 0, DP_EITHER, DP_STOP, NULL));
                assert_status(dp_advance_to(systems[k], 10), DP_STOPPED_AT_EVENT);
                flips[k] = time_now(systems[k]);
            }
            assert_close(flips[0], flips[1], 1e-12);
            assert_close(energy_now(systems[0]).potential, energy_now(systems[1]).potential, 1e-11);
            dp_state expected = state_now(systems[1]);
            expected.theta1 += start.theta1 - reduced.theta1;
            expected.theta2 += start.theta2 - reduced.theta2;
            assert_states_close(state_now(systems[0]), expected,
                                1e-11 + 2 * DBL_EPSILON * fabs(turns[i]), 1e-11);
            assert_ok(dp_destroy(systems[0]));
            assert_ok(dp_destroy(systems[1]));
        }
    }
}

TEST(models_at_the_edges_of_the_accepted_ranges_are_right_or_refused) {
    uint64_t seed = 10;
    int completed = 0;
    for (int trial = 0; trial < 1500; trial++) {
        set_context("trial %d", trial);
        const double span = trial % 3 == 0 ? 50 : trial % 3 == 1 ? 12 : 4;
        const int32_t ids[] = {DP_L1, DP_L2, DP_M1, DP_M2, DP_GRAVITY};
        double values[COUNT_OF(ids)];
        for (size_t i = 0; i < COUNT_OF(ids); i++) {
            values[i] = pow(10, random_between(&seed, -span, span));
        }
        const double rate = sqrt(values[4] / fmin(values[0], values[1]));
        dp_state start = random_state(&seed);
        start.omega1 *= sqrt(values[4] / values[0]);
        start.omega2 *= sqrt(values[4] / values[1]);
        dp_system *system = new_system_with(METHODS[trial % 2]);
        assert_ok(dp_set_shape(system, trial / 2 % 2));
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 2000));
        if (dp_set_parameters(system, COUNT_OF(ids), ids, values) == DP_OK &&
            dp_set_state(system, &start) == DP_OK && dp_advance_to(system, 3 / rate) >= 0) {
            assert_close(variation_now(system) / energy_now(system).above_rest, 0, 1e-6);
            completed++;
        }
        assert_ok(dp_destroy(system));
    }
    assert_true(completed > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_with_sparse_series_hold_every_tolerance),
        cmocka_unit_test(a_motor_starting_weightless_links_is_followed),
        cmocka_unit_test(frames_of_a_second_in_pixel_units_keep_the_energy),
        cmocka_unit_test(a_light_upper_mass_keeps_the_digits_of_the_accelerations),
        cmocka_unit_test(a_light_upper_mass_keeps_its_energy),
        cmocka_unit_test(a_light_upper_mass_between_aligned_links_keeps_its_energy),
        cmocka_unit_test(other_methods_keep_a_light_upper_mass_right_or_refuse_it),
        cmocka_unit_test(a_light_lower_mass_is_followed_as_closely_as_a_heavy_one),
        cmocka_unit_test(any_time_scale_gives_the_scaled_default_trajectory),
        cmocka_unit_test(tiny_swings_follow_the_linear_solution),
        cmocka_unit_test(a_tiny_push_topples_a_balanced_pendulum_on_time),
        cmocka_unit_test(wound_angles_move_as_the_reduced_ones),
        cmocka_unit_test(models_at_the_edges_of_the_accepted_ranges_are_right_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
