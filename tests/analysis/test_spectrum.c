/* The exponents, the verdict and the horizon. */
#include "fixtures.h"

static double sum_of(dp_spectrum spectrum) {
    const double *e = spectrum.exponents;
    return e[0] + e[1] + e[2] + e[3];
}

static const char *verdict_over(const dp_system *system, double duration) {
    return dp_verdict_name(spectrum_over(system, duration).verdict);
}

TEST(the_reference_holds_and_exponents_pair_to_zero) {
    table rows;
    table_open(&rows, NULL, "lyapunov.csv");
    while (table_next(&rows)) {
        set_context("%s", table_text(&rows, "case"));
        dp_system *system = table_system(&rows);
        const dp_spectrum spectrum = spectrum_over(system, table_number(&rows, "duration"));
        const double *e = spectrum.exponents;
        const double largest = table_number(&rows, "largest");
        assert_close(e[0], largest, table_number(&rows, "tolerance"));
        assert_close(e[0], largest, 4 * spectrum.uncertainty);
        assert_at_most(spectrum.uncertainty, table_number(&rows, "tolerance") / 2);
        assert_int_equal(spectrum.verdict, largest > 0 ? DP_CHAOTIC : DP_REGULAR);
        assert_true(e[0] >= e[1] && e[1] >= e[2] && e[2] >= e[3]);
        assert_close(e[0] + e[3], 0, 1e-3);
        assert_close(e[1] + e[2], 0, 1e-3);
        assert_close(e[1], 0, 3e-3);
        assert_close(sum_of(spectrum), 0, 1e-13);
        dp_destroy(system);
    }
    assert_int_equal(rows.rows_read, 4);
}

/* Minus the trace of M^-1 D, where D is the matrix of Rayleigh's dissipation function. */
static double divergence(const double p[PARAMETER_COUNT], dp_state state) {
    const double c = cos(state.theta1 - state.theta2);
    const double m11 = p[DP_I1] + p[DP_M1] * pow(p[DP_C1], 2) + p[DP_M2] * pow(p[DP_L1], 2);
    const double m22 = p[DP_I2] + p[DP_M2] * pow(p[DP_C2], 2);
    const double m12 = p[DP_M2] * p[DP_L1] * p[DP_C2] * c;
    const double d11 = p[DP_DRAG1] * pow(p[DP_C1], 2) + p[DP_DRAG2] * pow(p[DP_L1], 2) +
                       p[DP_FRICTION1] + p[DP_FRICTION2];
    const double d22 = p[DP_DRAG2] * pow(p[DP_C2], 2) + p[DP_FRICTION2];
    const double d12 = p[DP_DRAG2] * p[DP_L1] * p[DP_C2] * c - p[DP_FRICTION2];
    return -(m22 * d11 + m11 * d22 - 2 * m12 * d12) / (m11 * m22 - m12 * m12);
}

TEST(with_damping_the_exponents_sum_to_the_mean_divergence) {
    enum { INTERVALS = 6000 };
    const double duration = 3;
    uint64_t seed = 21;
    for (unsigned forces = WITH_DAMPING; forces <= WITH_EVERY_FORCE; forces += 2) {
        set_context("forces %u", forces);
        double parameters[PARAMETER_COUNT];
        random_parameters(&seed, forces, parameters);
        dp_system *system = new_system();
        set_model(system, parameters);
        const dp_spectrum spectrum = spectrum_over(system, duration);
        double simpson = 0;
        for (int n = 0; n <= INTERVALS; n++) {
            const double weight = n % INTERVALS == 0 ? 1 : 2 + 2 * (n % 2);
            simpson +=
                weight * divergence(parameters, state_after(system, n * duration / INTERVALS));
        }
        assert_close(sum_of(spectrum), simpson / (3 * INTERVALS), 1e-8);
        dp_destroy(system);
    }
}

/* With drag d on unit masses, a mode of frequency w decays at the roots of x^2 + d x + w^2. */
TEST(heavy_drag_keeps_the_digits_of_the_contracting_directions) {
    const double drag = 200;
    dp_system *system = new_variant(DP_M1, 1, (dp_state){0, 0, 0, 0});
    set_drag(system, drag);
    const dp_spectrum spectrum = spectrum_over(system, 200);
    for (int mode = 0; mode < 2; mode++) {
        const double square = (2 + (mode == 0 ? -sqrt(2) : sqrt(2))) * STANDARD_GRAVITY;
        const double spread = sqrt(drag * drag / 4 - square);
        assert_close(spectrum.exponents[mode], -drag / 2 + spread, 0.03);
        assert_close(spectrum.exponents[3 - mode], -drag / 2 - spread, 0.03);
    }
    assert_close(sum_of(spectrum), -2 * drag, 1e-9);
    dp_destroy(system);
}

TEST(a_short_run_is_undecided) {
    const dp_state starts[] = {
        wild_start(), {0.3, 0.5, 0, 0}, {0, 2 * PI / 3, 0, 0}, {PI, PI, 0, 0}};
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        dp_system *system = new_variant(DP_M1, 1, starts[n]);
        for (int seconds = 0; seconds <= 20; seconds += 5) {
            set_context("start %d, %d s", (int)n, seconds);
            assert_int_equal(spectrum_over(system, seconds).verdict, DP_UNDECIDED);
        }
        dp_destroy(system);
    }
}

/* Under negative gravity, an angle of zero is exactly upright. */
TEST(leaving_an_unstable_equilibrium_is_not_chaos) {
    dp_system *system = new_variant(DP_GRAVITY, -STANDARD_GRAVITY, (dp_state){0, 0, 0, 0});
    const dp_spectrum balanced = spectrum_over(system, 1000);
    assert_close(balanced.exponents[0], sqrt((2 + sqrt(2)) * STANDARD_GRAVITY), 5e-3);
    assert_close(balanced.exponents[1], sqrt((2 - sqrt(2)) * STANDARD_GRAVITY), 5e-3);
    assert_int_equal(balanced.verdict, DP_UNDECIDED);

    start_from(system, (dp_state){1e-150, 0, 0, 0});
    for (int seconds = 40; seconds <= 100; seconds += 10) {
        assert_string_equal(verdict_over(system, seconds), "undecided");
    }
    assert_string_equal(verdict_over(system, 1000), "chaotic");
    dp_destroy(system);
}

/* A chaotic orbit can linger by an island for this long, and look no different. */
TEST(regular_takes_three_thousand_natural_times) {
    const double natural_time = 1 / sqrt(STANDARD_GRAVITY);
    dp_system *system = new_variant(DP_M1, 1, (dp_state){0.3, 0.5, 0, 0});
    assert_string_equal(verdict_over(system, 2990 * natural_time), "undecided");
    assert_string_equal(verdict_over(system, 3010 * natural_time), "regular");
    dp_destroy(system);
}

TEST(rest_and_tiny_swings_are_regular) {
    dp_system *system = new_variant(DP_M1, 1, (dp_state){0, 0, 0, 0});
    assert_string_equal(verdict_over(system, 1000), "regular");
    start_from(system, (dp_state){1e-12, 0, 0, 0});
    assert_string_equal(verdict_over(system, 1000), "regular");
    dp_destroy(system);
}

TEST(weightless_and_uncoupled_motions_are_regular_even_on_a_separatrix) {
    const dp_state starts[] = {{1, 0, 1, -2}, {0, 0, 2, 2}, {0, PI, 2, 2}, {1, 2, 0, 0}};
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        dp_system *system = new_variant(DP_GRAVITY, 0, starts[n]);
        assert_string_equal(verdict_over(system, 200), "regular");
        dp_destroy(system);
    }
    dp_system *system = new_variant(DP_I2, 1, (dp_state){PI, 1, 0, 1});
    assert_ok(dp_set_parameter(system, DP_C2, 0));
    assert_string_equal(verdict_over(system, 500), "regular");
    dp_destroy(system);
}

TEST(damped_motion_is_regular_once_it_settles) {
    dp_system *system = new_system();
    set_drag(system, 1);
    const dp_spectrum settled = spectrum_over(system, 500);
    assert_int_equal(settled.verdict, DP_REGULAR);
    for (int n = 0; n < 4; n++) {
        assert_close(settled.exponents[n], -0.5, 0.01);
    }
    set_drag(system, 0.01);
    assert_string_equal(verdict_over(system, 2000), "regular");

    /* A motor drives it round a limit cycle, along which displacements neither grow nor shrink. */
    set_drag(system, 1);
    assert_ok(dp_set_parameter(system, DP_TORQUE1, 25));
    const dp_spectrum cycle = spectrum_over(system, 600);
    assert_int_equal(cycle.verdict, DP_REGULAR);
    assert_close(cycle.exponents[0], 0, 2 * cycle.uncertainty);
    dp_destroy(system);
}

/* Scaling time by a power of two changes no digit of the motion. */
TEST(units_change_neither_the_verdict_nor_the_exponents) {
    const dp_state starts[] = {wild_start(), {0.3, 0.5, 0, 0}};
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        dp_system *system = new_variant(DP_M1, 1, starts[n]);
        const double duration = n == 0 ? 200 : 1000;
        const dp_spectrum in_si = spectrum_over(system, duration);
        assert_int_equal(in_si.verdict, n == 0 ? DP_CHAOTIC : DP_REGULAR);
        for (int power = -50; power <= 50; power += 100) {
            const double second = ldexp(1, power);
            const int32_t ids[] = {DP_GRAVITY, DP_L1, DP_L2, DP_M1, DP_M2};
            const double values[] = {1024 * STANDARD_GRAVITY / (second * second), 1024, 1024,
                                     0x1p-30, 0x1p-30};
            assert_ok(dp_set_parameters(system, COUNT_OF(ids), ids, values));
            const dp_spectrum scaled = spectrum_over(system, duration * second);
            assert_int_equal(scaled.verdict, in_si.verdict);
            assert_close(scaled.exponents[0] * second, in_si.exponents[0], 3 * in_si.uncertainty);
            assert_close(scaled.uncertainty * second, in_si.uncertainty, in_si.uncertainty / 2);
        }
        dp_destroy(system);
    }
}

static int32_t drag_as_a_callback(double t, const dp_state *state, dp_load *load, void *system) {
    (void)t;
    dp_points points;
    const dp_status status = dp_points_of(system, 1, state, &points);
    load->fx1 = -0.2 * points.centre1.vx;
    load->fy1 = -0.2 * points.centre1.vy;
    load->fx2 = -0.2 * points.centre2.vx;
    load->fy2 = -0.2 * points.centre2.vy;
    return status;
}

TEST(a_callback_gives_the_spectrum_of_the_same_builtin_force) {
    dp_system *builtin = new_system();
    dp_system *system = new_system();
    set_drag(builtin, 0.2);
    assert_ok(dp_add_force(system, drag_as_a_callback, system, NULL));
    const dp_spectrum expected = spectrum_over(builtin, 20);
    const dp_spectrum spectrum = spectrum_over(system, 20);
    for (int n = 0; n < 4; n++) {
        assert_close(spectrum.exponents[n], expected.exponents[n], 1e-3);
    }
    assert_close(sum_of(spectrum), -0.4, 1e-9);
    dp_destroy(builtin);
    dp_destroy(system);
}

static int32_t late_drive(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state, (void)user;
    load->q1 = t > 10 ? 8 * sin(2 * t) : 0;
    return 0;
}

TEST(a_callback_can_make_a_weightless_pendulum_chaotic) {
    dp_system *system = new_variant(DP_GRAVITY, 0, (dp_state){0, 1, 0, 0});
    set_drag(system, 0.05);
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
    assert_ok(dp_add_force(system, late_drive, NULL, NULL));
    const dp_spectrum spectrum = spectrum_over(system, 500);
    assert_int_equal(spectrum.verdict, DP_CHAOTIC);
    assert_close(sum_of(spectrum), -0.1, 1e-5);
    dp_destroy(system);
}

TEST(the_uncertainty_matches_the_scatter_between_neighbouring_starts) {
    enum { STARTS = 16 };
    double squares = 0;
    double claimed = 0;
    for (int n = 0; n < STARTS; n++) {
        dp_system *system = new_variant(DP_M1, 1, (dp_state){2 * PI / 3 + 1e-9 * n, -PI / 6, 0, 0});
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-9));
        const dp_spectrum spectrum = spectrum_over(system, 500);
        squares += pow(spectrum.exponents[0] - 0.992, 2); /* The reference's mean. */
        claimed += pow(spectrum.uncertainty, 2);
        dp_destroy(system);
    }
    assert_close(log2(sqrt(claimed / squares)), 0, 1);
}

TEST(neighbouring_runs_part_at_about_the_horizon) {
    enum { PAIRS = 20 };
    dp_system *system = new_system();
    dp_system *twin = new_system();
    const double horizon = horizon_of(spectrum_over(system, 1000), 1e-10, 0.1);
    double total = 0;
    for (int n = 0; n < PAIRS; n++) {
        dp_state start = state_now(system);
        start.theta1 += 1e-10;
        assert_ok(dp_set_time(system, 0));
        assert_ok(dp_set_time(twin, 0));
        start_from(twin, start);
        int tenths = 0;
        while (fabs(state_after(system, 0.1 * tenths).theta1 -
                    state_after(twin, 0.1 * tenths).theta1) < 0.1) {
            tenths++;
        }
        total += 0.1 * tenths;
    }
    assert_close(total / PAIRS, horizon, 0.25 * horizon);
    dp_destroy(system);
    dp_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_holds_and_exponents_pair_to_zero),
        cmocka_unit_test(with_damping_the_exponents_sum_to_the_mean_divergence),
        cmocka_unit_test(heavy_drag_keeps_the_digits_of_the_contracting_directions),
        cmocka_unit_test(a_short_run_is_undecided),
        cmocka_unit_test(leaving_an_unstable_equilibrium_is_not_chaos),
        cmocka_unit_test(regular_takes_three_thousand_natural_times),
        cmocka_unit_test(rest_and_tiny_swings_are_regular),
        cmocka_unit_test(weightless_and_uncoupled_motions_are_regular_even_on_a_separatrix),
        cmocka_unit_test(damped_motion_is_regular_once_it_settles),
        cmocka_unit_test(units_change_neither_the_verdict_nor_the_exponents),
        cmocka_unit_test(a_callback_gives_the_spectrum_of_the_same_builtin_force),
        cmocka_unit_test(a_callback_can_make_a_weightless_pendulum_chaotic),
        cmocka_unit_test(the_uncertainty_matches_the_scatter_between_neighbouring_starts),
        cmocka_unit_test(neighbouring_runs_part_at_about_the_horizon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
