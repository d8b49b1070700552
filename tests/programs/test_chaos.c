/* dp-poincare and dp-lyapunov. */
#include "shell.h"

#include <stdlib.h>

static const double GRAVITY = 9.80665;

TEST(crossings_match_the_reference) {
    table reference;
    table rows = {0};
    char current[64] = "";
    table_open(&reference, NULL, "events.csv");
    while (table_next(&reference)) {
        if (strcmp(table_text(&reference, "event"), "section") != 0) {
            continue;
        }
        const char *name = table_text(&reference, "case");
        if (strcmp(name, current) != 0) {
            assert_false(current[0] && table_next(&rows));
            snprintf(current, sizeof current, "%s", name);
            assert_runs("dp-poincare %s %s", flags_of(&reference),
                        strcmp(name, "rods") == 0 ? "--duration 6" : "");
            assert_memory_equal(printed(), "t,theta1,theta2,omega1,omega2,p1,p2\n", 36);
            open_printed(&rows);
        }
        assert_true(table_next(&rows));
        assert_close(table_number(&rows, "t"), table_number(&reference, "t"), 1e-9);
        assert_states_close(table_state(&rows), table_state(&reference), 1e-8, 1e-7);
    }
    assert_false(table_next(&rows));
}

TEST(rigid_spin_crosses_once_a_turn_in_both_directions_of_time) {
    for (int sense = -1; sense <= 1; sense += 2) {
        assert_runs("dp-poincare --gravity 0 --theta1 0 --theta2 0 --omega1 20 --omega2 20 "
                    "--duration %d",
                    10 * sense);
        table rows;
        open_printed(&rows);
        while (table_next(&rows)) {
            const double turned = sense * 2 * PI * (double)rows.rows_read;
            assert_close(table_number(&rows, "t"), turned / 20, 1e-12);
            assert_close(table_number(&rows, "theta1"), turned, 1e-11);
            assert_close(table_number(&rows, "p1"), 60, 1e-12);
            assert_close(table_number(&rows, "p2"), 40, 1e-12);
        }
        assert_int_equal(rows.rows_read, 31);
    }
}

TEST(an_orbit_with_no_crossing_says_so) {
    assert_runs("dp-poincare --theta1 0 --theta2 0 --svg a.svg");
    assert_string_equal(printed(), "t,theta1,theta2,omega1,omega2,p1,p2\n");
    assert_contains(messages(), "no crossing");
    free(read_svg("a.svg"));
}

/* Checks that every crossing of the default model has this energy, and that they visit all
 * four quadrants of (theta2, p2). */
static void assert_whole_section(double energy, int orbits) {
    bool visited[2][2] = {{false}};
    table rows;
    open_printed(&rows);
    while (table_next(&rows)) {
        const dp_state s = table_state(&rows);
        const double p2 = table_number(&rows, "p2");
        const double kinetic = (table_number(&rows, "p1") * s.omega1 + p2 * s.omega2) / 2;
        assert_close(kinetic - GRAVITY * (2 + cos(s.theta2)), energy, 1e-10);
        assert_close(remainder(s.theta1, 2 * PI), 0, 1e-11);
        assert_true(s.omega1 > 0);
        visited[sin(s.theta2) > 0][p2 > 0] = true;
    }
    assert_close(table_number(&rows, "orbit"), orbits - 1, 0);
    assert_true(visited[0][0] && visited[0][1] && visited[1][0] && visited[1][1]);

    char *svg = read_svg("a.svg");
    assert_int_equal(occurrences(svg, "h0"), rows.rows_read);
    assert_contains(svg, "modulo a turn (rad)");
    free(svg);
}

TEST(the_whole_section_lies_at_its_energy) {
    static const double ENERGIES[] = {-29.4, -15, 0, 40};
    for (size_t i = 0; i < COUNT_OF(ENERGIES); i++) {
        assert_runs("dp-poincare --energy %g --orbits 12 --duration 60 --svg a.svg", ENERGIES[i]);
        assert_whole_section(ENERGIES[i], 12);
    }
    assert_runs("dp-poincare --orbits 5 --duration 60 --svg a.svg");
    assert_whole_section(1.3138419739773347, 5);
}

TEST(reference_exponents_and_verdicts_hold) {
    table reference;
    table_open(&reference, NULL, "lyapunov.csv");
    while (table_next(&reference)) {
        const double largest = table_number(&reference, "largest");
        const double tolerance = table_number(&reference, "tolerance");
        assert_runs("dp-lyapunov %s --duration %s", flags_of(&reference),
                    table_text(&reference, "duration"));
        assert_memory_equal(printed(), "lambda1,lambda2,lambda3,lambda4,uncertainty,verdict\n", 52);
        const table *spectrum = last_row();
        assert_int_equal(spectrum->rows_read, 1);
        assert_close(table_number(spectrum, "lambda1"), largest, tolerance);
        assert_close(table_number(spectrum, "lambda4"), -largest, tolerance);
        assert_string_equal(table_text(spectrum, "verdict"), largest > 0 ? "chaotic" : "regular");
        assert_int_equal(occurrences(messages(), "grows to 1 rad"), largest > 0);
    }
}

TEST(a_short_run_is_undecided) {
    assert_runs("dp-lyapunov");
    assert_string_equal(table_text(last_row(), "verdict"), "undecided");
    assert_contains(messages(), "--duration");
}

TEST(a_driven_orbit_returns_once_a_period) {
    table reference;
    int driven = 0;
    table_open(&reference, NULL, "orbits.csv");
    while (table_next(&reference)) {
        if (strcmp(table_text(&reference, "case"), "driven") != 0) {
            continue;
        }
        const double period = table_number(&reference, "period");
        const dp_state start = {
            table_number(&reference, "theta1_0"), table_number(&reference, "theta2_0"),
            table_number(&reference, "omega1_0"), table_number(&reference, "omega2_0")};
        assert_runs("dp-poincare %s --period %.17g --duration %.17g --svg a.svg",
                    flags_of(&reference), period, 3 * period);
        table rows;
        open_printed(&rows);
        while (table_next(&rows)) {
            assert_close(table_number(&rows, "t"), period * (double)rows.rows_read, 0);
            assert_states_close(table_state(&rows), start, 1e-9, 1e-9);
        }
        assert_int_equal(rows.rows_read, 3);
        driven++;
    }
    assert_int_equal(driven, 1);
    char *svg = read_svg("a.svg");
    assert_contains(svg, "once every 3.14159 s");
    free(svg);
    assert_runs("dp-poincare --period 0.1 --duration -0.3");
    assert_int_equal(last_row()->rows_read, 3);
    assert_bad_input("dp-poincare --period 0", "--period");
    assert_bad_input("dp-poincare --period 1e-12", "--period");
}

TEST(passing_chaos_is_told_with_its_horizon) {
    assert_runs("dp-lyapunov --drag1 0.01 --drag2 0.01 --duration 3000");
    assert_contains(messages(), "chaotic at first");
    assert_contains(messages(), "1 rad apart at 9.8");
    assert_runs("dp-lyapunov --theta1 0.1 --theta2 0.1 --drag1 0.05 --drag2 0.05 --duration 900");
    assert_int_equal(occurrences(messages(), "chaotic at first"), 0);
    assert_contains(messages(), "stay within 1 rad for 900 s");
    assert_bad_input("dp-lyapunov --start-error 0", "--start-error");
}

TEST(dry_friction_has_a_horizon_but_no_spectrum) {
    check_exit(shell("dp-lyapunov --dry1 0.1"), 1);
    assert_string_equal(printed(), "");
    assert_contains(messages(), "no spectrum: dry friction");
    assert_contains(messages(), "measured: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_match_the_reference),
        cmocka_unit_test(rigid_spin_crosses_once_a_turn_in_both_directions_of_time),
        cmocka_unit_test(an_orbit_with_no_crossing_says_so),
        cmocka_unit_test(the_whole_section_lies_at_its_energy),
        cmocka_unit_test(reference_exponents_and_verdicts_hold),
        cmocka_unit_test(a_short_run_is_undecided),
        cmocka_unit_test(a_driven_orbit_returns_once_a_period),
        cmocka_unit_test(passing_chaos_is_told_with_its_horizon),
        cmocka_unit_test(dry_friction_has_a_horizon_but_no_spectrum),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
