/* dp-simulate, and the two short examples. */
#include "shell.h"

#include <stdlib.h>

static const double GRAVITY = 9.80665;

TEST(reference_trajectories_hold_in_both_formulations) {
    static const char *const FORMULATIONS[] = {"lagrangian", "hamiltonian"};
    table reference;
    table_open(&reference, NULL, "trajectories.csv");
    while (table_next(&reference)) {
        for (size_t i = 0; i < COUNT_OF(FORMULATIONS); i++) {
            assert_runs("dp-simulate %s --duration %s --interval %g --formulation %s",
                        flags_of(&reference), table_text(&reference, "t"),
                        fabs(table_number(&reference, "t")) / 3.7, FORMULATIONS[i]);
            const table *end = last_row();
            assert_same_bits(table_number(end, "t"), table_number(&reference, "t"));
            assert_states_close(table_state(end), table_state(&reference),
                                table_number(&reference, "tol_theta"),
                                table_number(&reference, "tol_omega"));
            assert_null(strstr(messages(), "warning"));
        }
    }
}

TEST(the_default_run_follows_the_contract) {
    static const char START[] =
        "t,theta1,theta2,omega1,omega2,p1,p2,x1,y1,x2,y2,kinetic,potential,energy\n"
        "0,2.0943951023931953,-0.52359877559829882,0,0,";
    assert_runs("dp-simulate");
    assert_memory_equal(printed(), START, sizeof START - 1);
    assert_string_equal(messages(), "");
    assert_int_equal(last_row()->rows_read, 1001);
    assert_close(table_number(last_row(), "energy"), 1.3138419739773347, 1e-12);
}

TEST(columns_match_the_textbook_formulas) {
    const double l1 = 0.8;
    const double l2 = 1.3;
    const double m1 = 2;
    const double m2 = 0.7;
    assert_runs("dp-simulate --l1 %g --l2 %g --m1 %g --m2 %g --interval 0.5", l1, l2, m1, m2);
    table rows;
    open_printed(&rows);
    while (table_next(&rows)) {
        const dp_state s = table_state(&rows);
        const double coupling = m2 * l1 * l2 * cos(s.theta1 - s.theta2);
        const double p1 = (m1 + m2) * l1 * l1 * s.omega1 + coupling * s.omega2;
        const double p2 = m2 * l2 * l2 * s.omega2 + coupling * s.omega1;
        const double x1 = l1 * sin(s.theta1);
        const double y1 = -l1 * cos(s.theta1);
        const double x2 = x1 + l2 * sin(s.theta2);
        const double y2 = y1 - l2 * cos(s.theta2);
        const double kinetic = (p1 * s.omega1 + p2 * s.omega2) / 2;
        const double potential = GRAVITY * (m1 * y1 + m2 * y2);
        const double expected[] = {p1, p2, x1, y1, x2, y2, kinetic, potential, kinetic + potential};
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            assert_close(table_number(&rows, rows.header.cells[5 + i]), expected[i], 1e-12);
        }
    }
}

TEST(rows_fall_on_multiples_of_the_interval_and_on_the_end) {
    static const struct {
        double duration, interval;
        size_t rows;
    } CASES[] = {{1, 0.3, 5},    {0.07, 0.01, 8}, {0.3, 0.1, 4},      {0.9, 0.3, 4},
                 {2.1, 0.7, 4},  {-1, 0.3, 5},    {-0.07, 0.01, 8},   {0, 0.01, 1},
                 {0.001, 10, 2}, {30, 0.1, 301},  {1e-300, 1e300, 2}, {1.0000001, 0.5, 4}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const double duration = CASES[i].duration;
        assert_runs("dp-simulate --duration %.17g --interval %.17g", duration, CASES[i].interval);
        table rows;
        open_printed(&rows);
        for (size_t k = 0; table_next(&rows); k++) {
            const double multiple = copysign((double)k * CASES[i].interval, duration);
            assert_close(table_number(&rows, "t"), k + 1 < CASES[i].rows ? multiple : duration, 0);
        }
        assert_int_equal(rows.rows_read, CASES[i].rows);
    }
}

TEST(every_method_prints_the_bits_of_the_library) {
    for (size_t i = 0; i < COUNT_OF(METHODS) * 2; i++) {
        const bool hamiltonian = i % 2;
        dp_system *system = new_system_with(METHODS[i / 2]);
        assert_ok(dp_set_formulation(system, hamiltonian ? DP_HAMILTONIAN : DP_LAGRANGIAN));
        assert_ok(dp_set_parameter(system, DP_DRAG2, 0.1));
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-10));
        assert_ok(dp_set_option(system, DP_OPTION_DT, 0.002));
        assert_runs("dp-simulate --method %s --formulation %s --drag2 0.1 --tol 1e-10 --dt 0.002 "
                    "--duration 3 --interval 0.37",
                    METHODS[i / 2], hamiltonian ? "hamiltonian" : "lagrangian");
        assert_same_state(table_state(last_row()), state_after(system, 3));
        dp_destroy(system);
    }
}

TEST(the_damping_factor_multiplies_the_rates) {
    assert_runs("dp-simulate --damping-factor 0.5 --method rk4 --dt 0.125 --duration 0.5 "
                "--gravity 0 --theta1 0 --theta2 0 --omega1 1 --omega2 1");
    assert_close(table_number(last_row(), "omega1"), 1.0 / 16, 1e-15);
}

TEST(stop_at_flip_ends_on_the_reference_flip) {
    table reference;
    table_open(&reference, NULL, "events.csv");
    while (table_next(&reference)) {
        if (strcmp(table_text(&reference, "event"), "flip") == 0) {
            const double t = table_number(&reference, "t");
            assert_runs("dp-simulate --stop-at-flip %s", flags_of(&reference));
            const table *end = last_row();
            assert_close(table_number(end, "t"), t, 1e-9);
            assert_states_close(table_state(end), table_state(&reference), 1e-9, 1e-8);
            assert_close((double)end->rows_read, floor(t / 0.01) + 2, 0);
            assert_contains(messages(), "link 2 flipped");
        }
    }
    assert_runs("dp-simulate --stop-at-flip --theta1 0.3 --theta2 0.5");
    assert_close(table_number(last_row(), "t"), 10, 0);
    assert_contains(messages(), "no flip");
}

TEST(numerical_energy_error_earns_a_warning_and_real_work_does_not) {
    static const char *const WRONG[] = {"--method rk4 --dt 0.05",
                                        "--method rk4 --dt 0.07 --drag1 0.01 --torque1 0.1",
                                        "--method dop853 --tol 1e-3 --duration 300 --interval 300",
                                        "--method rk4 --dt 0.1 --theta1 1e-9 --theta2 0"};
    static const char *const RIGHT[] = {
        "--method rk4",
        "--l1 0.4 --l2 0.4 --theta1 90deg --theta2 90deg",
        "--theta1 0 --theta2 0",
        "--theta1 1e-12 --theta2 0",
        "--theta1 360deg --theta2 0",
        "--theta1 0 --theta2 0 --method dop853 --wind-force 3",
        "--method rk4 --damping-factor 0.999",
        "--method gauss4 --charge2 1 --bz 2",
        "--drag1 1",
    };
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_runs("dp-simulate %s", WRONG[i]);
        assert_contains(messages(), "warning: the numerical energy error");
    }
    for (size_t i = 0; i < COUNT_OF(RIGHT); i++) {
        assert_runs("dp-simulate %s", RIGHT[i]);
        assert_string_equal(messages(), "");
    }
    for (int32_t id = DP_DRAG1; dp_parameter_name(id); id++) {
        /* The start lies within the stops, and 0.5 is too much for armature12 alone. */
        static const double VALUES[] = {[DP_ARMATURE12] = 0.1,
                                        [DP_MIN1] = -0.5,
                                        [DP_MIN2] = -2.7,
                                        [DP_MAX1] = 2.1,
                                        [DP_CART_MIN] = -0.5};
        const double value = id <= DP_CART_MIN && VALUES[id] != 0 ? VALUES[id] : 0.5;
        assert_runs("dp-simulate --tol 1e-12 --interval 1 %s --%s %g",
                    id > DP_CART_MASS ? "--cart-mass 2" : "", dp_parameter_name(id), value);
        assert_string_equal(messages(), "");
    }
}

TEST(a_run_that_fails_keeps_its_rows_and_names_the_cause) {
    check_exit(shell("dp-simulate --drag1 1e9 --crawl-limit 1000"), 1);
    assert_close(table_number(last_row(), "t"), 0, 0);
    assert_contains(messages(), "drag");
    check_exit(shell("dp-simulate --method gauss4 --dt 1"), 1);
    assert_contains(messages(), "--dt");
}

static double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

TEST(the_picture_has_its_four_panels_and_rests_on_the_last_pose) {
    static const char *const PARTS[] = {
        "Motion",  "Angles",   "Phase portrait",    "time t (s)",  "Energy variation", "x (m)",
        "(rad/s)", "E(0) (J)", "stroke-dashoffset", "dur=\"10s\"", "<animateTransform"};
    assert_same_output("dp-simulate --svg a.svg", "dp-simulate");
    assert_runs("dp-simulate --interval 10 --svg b.svg && cmp a.svg b.svg");
    char *svg = read_svg("a.svg");
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        assert_contains(svg, PARTS[i]);
    }
    /* SVG turns clockwise, in degrees. */
    const dp_state end = table_state(last_row());
    assert_close(number_after(svg, "values=\"-"), 120, 0.05);
    assert_close(number_after(svg, "<g transform=\"rotate("), -end.theta1 * 180 / PI, 0.05);
    assert_close(number_after(strstr(svg, "<animateTransform"), "<g transform=\"rotate("),
                 (end.theta1 - end.theta2) * 180 / PI, 0.05);
    free(svg);
}

TEST(any_run_gives_a_sound_picture_of_modest_size) {
    static const char *const RUNS[] = {
        "--duration 5000",
        "--duration 0",
        "--duration -3 --model rods",
        "--stop-at-flip",
        "--theta1 0 --theta2 0",
        "--theta1 180deg --theta2 -180deg --duration 1",
        "--theta1 1e-12 --theta2 0",
        "--theta1 1e15 --theta2 -1e15 --gravity 0",
        "--omega1 300 --omega2 -500 --duration 2",
        "--l1 1e-6 --l2 1e-6 --m1 1e-15 --m2 1e-15 --duration 0.005",
        "--c1 -0.3 --c2 1.4 --i1 0.2 --drag1 2 --drag2 2 --duration 3000",
    };
    for (size_t i = 0; i < COUNT_OF(RUNS); i++) {
        assert_runs("dp-simulate --interval 100 %s --svg a.svg", RUNS[i]);
        char *svg = read_svg("a.svg");
        assert_at_most((double)strlen(svg), 400e3);
        free(svg);
    }
}

TEST(the_spring_example_conserves_its_total_energy) {
    /* Rods at (120, -30) degrees, and a spring of 4 N/m from the tip to (1.5, 0.5). */
    const double dx = sqrt(0.75) - 0.5 - 1.5;
    const double dy = 0.5 - sqrt(0.75) - 0.5;
    const double gravity = GRAVITY * (1.5 * 0.5 - 0.5 * sqrt(0.75));
    assert_runs("force_callback");
    table rows;
    open_printed(&rows);
    while (table_next(&rows)) {
        assert_close(table_number(&rows, "energy_with_spring"), gravity + 2 * (dx * dx + dy * dy),
                     1e-10);
    }
    assert_int_equal(rows.rows_read, 11);
    assert_at_most(0.1, fabs(table_number(&rows, "energy") - gravity));
}

TEST(the_integrator_example_finds_the_reference_flip) {
    table reference;
    table_open(&reference, NULL, "events.csv");
    assert_true(table_next(&reference));
    assert_runs("own_integrator");
    assert_close(table_number(last_row(), "first_flip"), table_number(&reference, "t"), 1e-7);
    fclose(reference.file);
}

TEST(exact_prints_the_true_motion) {
    assert_runs("dp-simulate --exact --duration 50 --interval 10");
    assert_same_bits(table_number(last_row(), "theta1"), -0.48631110480176365);
    assert_same_bits(table_number(last_row(), "omega2"), 2.6690215064982223);
    assert_close(table_number(last_row(), "energy"), 1.3138419739773347, 1e-13);
    assert_string_equal(messages(), "");
    assert_runs("dp-simulate --exact --duration -0.5 --dt 0.1 --svg a.svg");
    assert_contains(messages(), "--dt has no effect");
    free(read_svg("a.svg"));
    assert_bad_input("dp-simulate --exact --dry1 1", "--exact: dry1 = 1");
    assert_bad_input("dp-simulate --exact --stop-at-flip", "--stop-at-flip");
    assert_bad_input("dp-simulate --exact --duration 1e9 --interval 1e9", "limit");
}

TEST(a_run_past_its_horizon_names_the_flag) {
    assert_runs("dp-simulate --duration 100 --interval 100");
    assert_contains(messages(), "By t = 3");
    assert_contains(messages(), "--exact");
    assert_runs("dp-simulate --duration -30 --interval 1 --method rk4");
    assert_contains(messages(), "--exact");
    const char *const quiet[] = {"--duration 25", "--duration 1e4 --theta1 0.3 --theta2 0",
                                 "--duration 100 --formula 'torque1 = 0.1*sin(t)'"};
    for (size_t n = 0; n < COUNT_OF(quiet); n++) {
        assert_runs("dp-simulate --interval 5 %s", quiet[n]);
        assert_string_equal(messages(), "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_trajectories_hold_in_both_formulations),
        cmocka_unit_test(the_default_run_follows_the_contract),
        cmocka_unit_test(columns_match_the_textbook_formulas),
        cmocka_unit_test(rows_fall_on_multiples_of_the_interval_and_on_the_end),
        cmocka_unit_test(every_method_prints_the_bits_of_the_library),
        cmocka_unit_test(the_damping_factor_multiplies_the_rates),
        cmocka_unit_test(stop_at_flip_ends_on_the_reference_flip),
        cmocka_unit_test(numerical_energy_error_earns_a_warning_and_real_work_does_not),
        cmocka_unit_test(a_run_that_fails_keeps_its_rows_and_names_the_cause),
        cmocka_unit_test(the_picture_has_its_four_panels_and_rests_on_the_last_pose),
        cmocka_unit_test(any_run_gives_a_sound_picture_of_modest_size),
        cmocka_unit_test(exact_prints_the_true_motion),
        cmocka_unit_test(a_run_past_its_horizon_names_the_flag),
        cmocka_unit_test(the_spring_example_conserves_its_total_energy),
        cmocka_unit_test(the_integrator_example_finds_the_reference_flip),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
