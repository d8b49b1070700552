/* The 128-bit trajectories of tests/data, and the swings of a real pendulum. */
#include "fixtures.h"
#include "newton.h"

#include <stdlib.h>

/* Runs the row and frees the system. `slack` multiplies the row's allowance. */
static void check_row(const table *rows, dp_system *system, double slack) {
    const char *method = NULL;
    int32_t formulation = 0;
    assert_ok(dp_get_method(system, &method));
    assert_ok(dp_get_formulation(system, &formulation));
    set_context("%s at t = %s, %s, formulation %d", table_text(rows, "case"), table_text(rows, "t"),
                method, (int)formulation);
    assert_states_close(state_after(system, table_number(rows, "t")), table_state(rows),
                        slack * table_number(rows, "tol_theta"),
                        slack * table_number(rows, "tol_omega"));
    assert_ok(dp_destroy(system));
}

static void check_adaptive(const char *method, double slack) {
    table rows;
    for (table_open(&rows, NULL, "trajectories.csv"); table_next(&rows);) {
        for (int32_t formulation = DP_LAGRANGIAN; formulation <= DP_HAMILTONIAN; formulation++) {
            dp_system *system = table_system(&rows);
            assert_ok(dp_set_method(system, method));
            assert_ok(dp_set_formulation(system, formulation));
            check_row(&rows, system, slack);
        }
    }
}

/* Taylor needs 0.2% of the allowance, so the whole of it would hide an error target that is 100
 * times too loose. */
TEST(default_settings_match_every_row) {
    check_adaptive("auto", 0.02);
}

TEST(dop853_matches_every_row) {
    check_adaptive("dop853", 1);
}

TEST(a_start_given_as_momenta_matches_every_row) {
    table rows;
    for (table_open(&rows, NULL, "trajectories.csv"); table_next(&rows);) {
        dp_system *system = table_system(&rows);
        dp_canonical start;
        assert_ok(dp_get_canonical(system, &start));
        assert_ok(dp_set_formulation(system, DP_HAMILTONIAN));
        assert_ok(dp_set_canonical(system, &start));
        check_row(&rows, system, 1);
    }
}

/* The row's fastest time scale, taken as Taylor's shortest step. */
static double shortest_step(const table *rows) {
    dp_system *system = table_system(rows);
    const double duration = table_number(rows, "t");
    if (duration < 0) {
        assert_ok(dp_advance_to(system, duration));
    }
    double shortest = INFINITY;
    for (double t = time_now(system); t < fmax(duration, 0);) {
        assert_ok(dp_step(system));
        shortest = fmin(shortest, time_now(system) - t);
        t = time_now(system);
    }
    assert_ok(dp_destroy(system));
    return shortest;
}

/* An allowance is what a nudge of 3e-13 grows to, so a method's own error scales it. Rows that
 * take very many fixed steps are left to the adaptive methods. */
static void check_fixed(const char *method, int32_t formulation, double substeps, double error) {
    table rows;
    for (table_open(&rows, NULL, "trajectories.csv"); table_next(&rows);) {
        const double slack = error / 3e-13;
        const double dt = shortest_step(&rows) / substeps;
        if (slack * table_number(&rows, "tol_theta") > 0.01 ||
            table_number(&rows, "t") > 2e4 * dt) {
            continue;
        }
        dp_system *system = table_system(&rows);
        assert_ok(dp_set_method(system, method));
        assert_ok(dp_set_formulation(system, formulation));
        assert_ok(dp_set_option(system, DP_OPTION_DT, dt));
        check_row(&rows, system, slack);
    }
}

TEST(rk4_matches_at_its_accuracy) {
    check_fixed("rk4", DP_LAGRANGIAN, 20, 1e-8);
    check_fixed("rk4", DP_HAMILTONIAN, 20, 1e-8);
}

TEST(gauss_methods_match_at_their_accuracy) {
    check_fixed("gauss2", DP_LAGRANGIAN, 20, 1e-4);
    check_fixed("gauss4", DP_LAGRANGIAN, 8, 1e-7);
    check_fixed("gauss8", DP_HAMILTONIAN, 4, 3e-13);
}

TEST(the_second_opinion_matches_too) {
    table rows;
    for (table_open(&rows, NULL, "trajectories.csv"); table_next(&rows);) {
        if (fabs(table_number(&rows, "t")) == 1 && shortest_step(&rows) > 0.004) {
            set_context("%s", table_text(&rows, "case"));
            dp_system *system = table_system(&rows);
            assert_states_close(newton_state_after(system, table_number(&rows, "t")),
                                table_state(&rows), table_number(&rows, "tol_theta"),
                                table_number(&rows, "tol_omega"));
            assert_ok(dp_destroy(system));
        }
    }
}

/* The measurements and the fitted parameters are from Kaheman, Fasel, Bramburger, Strom, Kutz and
 * Brunton, "The Experimental Multi-Arm Pendulum on a Cart" (arXiv:2205.06231). */
static void check_swing(const char *folder, const char *file, double rms1, double rms2) {
    static const double rig[PARAMETER_COUNT] = {
        [DP_L1] = 0.172719204,          [DP_L2] = 0.2,
        [DP_M1] = 0.0938439748,         [DP_M2] = 0.137595970,
        [DP_C1] = 0.108565215,          [DP_C2] = 0.116779018,
        [DP_I1] = 4.37529430e-4,        [DP_I2] = 1.26882939e-3,
        [DP_FRICTION1] = 2.37142783e-4, [DP_FRICTION2] = 1.0e-5,
        [DP_GRAVITY] = 9.80858023,
    };
    set_context("%s", file);
    dp_system *system = new_system();
    set_model(system, rig);
    double squares[2] = {0, 0};
    table rows;
    for (table_open(&rows, folder, file); table_next(&rows);) {
        const dp_state measured = table_state(&rows);
        if (rows.rows_read == 1) {
            start_from(system, measured);
        }
        const dp_state simulated = state_after(system, table_number(&rows, "t"));
        squares[0] += pow(simulated.theta1 - measured.theta1, 2);
        squares[1] += pow(simulated.theta2 - measured.theta2, 2);
    }
    assert_close(sqrt(squares[0] / (double)rows.rows_read), rms1, 0.00005);
    assert_close(sqrt(squares[1] / (double)rows.rows_read), rms2, 0.00005);
    assert_ok(dp_destroy(system));
}

TEST(the_measured_swings_are_reproduced) {
    const char *folder = getenv("DPEND_RIG");
    if (folder == NULL || folder[0] == '\0') {
        skip();
    }
    check_swing(folder, "swing-large.csv", 0.0263, 0.0361);
    check_swing(folder, "swing-medium.csv", 0.0079, 0.0102);
    check_swing(folder, "swing-small.csv", 0.0035, 0.0051);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_settings_match_every_row),
        cmocka_unit_test(dop853_matches_every_row),
        cmocka_unit_test(a_start_given_as_momenta_matches_every_row),
        cmocka_unit_test(rk4_matches_at_its_accuracy),
        cmocka_unit_test(gauss_methods_match_at_their_accuracy),
        cmocka_unit_test(the_second_opinion_matches_too),
        cmocka_unit_test(the_measured_swings_are_reproduced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
