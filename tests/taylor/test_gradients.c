/* Sensitivities, against the reference and against nudged runs. */
#include "support.h"

#include <string.h>

static int32_t by_name(const dp_system *system, const char *name) {
    const char *starts[] = {"theta1", "theta2", "omega1", "omega2"};
    for (int32_t n = 0; n < 4; n++) {
        if (strcmp(name, starts[n]) == 0) {
            return DP_BY_THETA1 + n;
        }
    }
    return id_of(system, name);
}

static dp_state sensitivity(const dp_system *system, double t, int32_t by) {
    const dp_state starts[2] = {state_now(system), state_now(system)};
    dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
    dp_state ends[2];
    dp_state slopes[2];
    dp_state alone;
    assert_ok(
        dp_ensemble_sensitivities(system, &members, 1, &t, 1, &by, ends, &slopes[0].theta1, NULL));
    members.count = 1;
    assert_ok(
        dp_ensemble_sensitivities(system, &members, 1, &t, 1, &by, ends, &alone.theta1, NULL));
    assert_same_state(alone, slopes[1]);
    return alone;
}

TEST(every_reference_row_holds) {
    table rows;
    for (table_open(&rows, NULL, "gradients.csv"); table_next(&rows);) {
        set_context("%s by %s", table_text(&rows, "case"), table_text(&rows, "by"));
        dp_system *system = table_system(&rows);
        const int32_t by = by_name(system, table_text(&rows, "by"));
        const double t = table_number(&rows, "t");
        const double allowed = table_number(&rows, "allowed");
        assert_states_close(sensitivity(system, t, by), table_state(&rows), allowed, allowed);
        if (by < 0) {
            double matrix[16];
            const double *column = &matrix[by - DP_BY_THETA1];
            assert_ok(dp_transition_matrix(system, DP_LAGRANGIAN, t, matrix, NULL));
            assert_states_close(((dp_state){column[0], column[4], column[8], column[12]}),
                                table_state(&rows), allowed, allowed);
        }
        dp_destroy(system);
    }
}

static dp_state nudged_end(const dp_system *system, double t, int32_t by, double nudge) {
    dp_system *copy = new_copy(system);
    const dp_state start = state_now(system);
    if (by < 0) {
        double y[4] = {start.theta1, start.theta2, start.omega1, start.omega2};
        y[by - DP_BY_THETA1] += nudge;
        start_from(copy, (dp_state){y[0], y[1], y[2], y[3]});
    } else {
        assert_ok(dp_set_parameter(copy, by, parameter_now(copy, by) + nudge));
    }
    const dp_state end = state_after(copy, t);
    dp_destroy(copy);
    return end;
}

/* One-sided and of second order, so that it also serves a parameter at its bound of 0. */
static void check_against_nudges(const dp_system *system, double t, int32_t by) {
    const double h = 1e-7;
    const dp_state a = nudged_end(system, t, by, 0);
    const dp_state b = nudged_end(system, t, by, h);
    const dp_state c = nudged_end(system, t, by, 2 * h);
    const dp_state expected = {(4 * b.theta1 - 3 * a.theta1 - c.theta1) / (2 * h),
                               (4 * b.theta2 - 3 * a.theta2 - c.theta2) / (2 * h),
                               (4 * b.omega1 - 3 * a.omega1 - c.omega1) / (2 * h),
                               (4 * b.omega2 - 3 * a.omega2 - c.omega2) / (2 * h)};
    const double allowed = 1e-5 * (1 + fabs(expected.omega1) + fabs(expected.omega2));
    assert_states_close(sensitivity(system, t, by), expected, allowed, allowed);
}

TEST(every_parameter_has_its_derivative_through_every_switch) {
    const struct {
        const char *settings, *formula;
        dp_state start;
    } cases[] = {
        {"", "", {1, 0.5, 0.3, -0.2}},
        {"drag1=0.2 drag2=0.1 wind_force=1 wind_angle=2 charge1=1 charge2=0.5 bz=1 pivot_vx=2 "
         "pivot_vy=-1 spring2=1 "
         "armature12=0.05 armature2=0.2 i2=0.1 c1=0.6",
         "",
         {1, 0.5, 0.3, -0.2}},
        {"dry1=1.5 dry2=0.8 spring1=1", "", {1.2, -0.4, 0.1, 0.3}},
        {"min2=-0.5 max2=0.5 restitution=0.6 armature1=0.1", "", {1.4, 1.2, 0, 0}},
        {"min1=0.3 min2=0.1 restitution=0.3", "", {1, 1.6, 0.1, 0}},
        {"min2=0 dry1=0.2", "", {1.2, 1.9, 0.1, 0}},
        {"",
         "on = 0.4; k = 3; torque1 = k*(t > on) - (theta2 > on); torque2 = clamp(-k*omega2, -1, 1)",
         {1, 0.5, 0.3, -0.2}},
        {"",
         "a = 0; n = 1.5; torque1 = a*sin(300*t) + (2 + tip_x)^n; pivot_ax = a",
         {1, 0.5, 0.3, -0.2}},
        {"",
         "period = 0.3; f = 2; pivot_ay = 4*cos(t/period); elbow_fx = f*sin(theta2); tip_fx = f",
         {1, 0.5, 0.3, -0.2}},
        {"", "k = 400; a = 0; torque1 = -k*theta1 + a*sin(90*t)", {0, 0, 0, 0}}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_model(cases[n].settings, cases[n].formula);
        start_from(system, cases[n].start);
        const bool still = cases[n].start.omega1 == 0 || cases[n].start.omega2 == 0;
        for (int32_t by = DP_BY_THETA1; by <= DP_FORMULA_PARAMETER + 1;
             by = by >= 0 && by < DP_FORMULA_PARAMETER && dp_parameter_name(by + 1) == NULL
                      ? DP_FORMULA_PARAMETER
                      : by + 1) {
            double value = 0;
            const bool exists = by < 0 || dp_get_parameter(system, by, &value) == DP_OK;
            const bool has_kink =
                (by == DP_RESTITUTION && value == 0) || (still && (by == DP_DRY1 || by == DP_DRY2));
            set_context("case %d by %d", (int)n, (int)by);
            if (exists && isfinite(value) && !has_kink) {
                check_against_nudges(system, 2, by);
            }
        }
        dp_destroy(system);
    }
}

TEST(the_general_series_agree_with_those_of_the_rigid_body) {
    uint64_t seed = 8;
    for (int trial = 0; trial < 40; trial++) {
        dp_system *system = new_random_system(&seed, WITH_EVERY_FORCE);
        const int32_t by[9] = {DP_M1,        DP_M2,        DP_L1,        DP_L2,       DP_GRAVITY,
                               DP_BY_THETA1, DP_BY_THETA2, DP_BY_OMEGA1, DP_BY_OMEGA2};
        const dp_state start = state_now(system);
        const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
        const double times[2] = {trial % 2 == 0 ? 0.1 : -0.1, trial % 2 == 0 ? 0.5 : -0.5};
        double matrix[16];
        double slopes[2][4][9];
        dp_state samples[2];
        assert_ok(dp_transition_matrix(system, DP_LAGRANGIAN, times[1], matrix, NULL));
        assert_ok(dp_ensemble_sensitivities(system, &members, 2, times, 9, by, samples,
                                            (double *)slopes, NULL));
        for (int n = 0; n < 16; n++) {
            assert_close(slopes[1][n / 4][5 + n % 4], matrix[n], 1e-10 * (1 + fabs(matrix[n])));
        }
        dp_destroy(system);
    }
}

static int32_t no_load(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state, (void)load, (void)user;
    return 0;
}

TEST(what_has_no_derivative_is_refused) {
    dp_system *system = new_system();
    const dp_state start = state_now(system);
    const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
    dp_state end;
    double slope[4];
    assert_status(dp_ensemble_sensitivities(system, &members, 1, (double[]){1}, 1, (int32_t[]){-5},
                                            &end, slope, NULL),
                  DP_ERROR_ARGUMENT);
    assert_status(dp_ensemble_sensitivities(system, &members, 1, (double[]){2000}, 1,
                                            (int32_t[]){DP_M1}, &end, slope, NULL),
                  DP_ERROR_MEMBER);
    assert_ok(dp_add_force(system, no_load, NULL, NULL));
    assert_status(dp_ensemble_sensitivities(system, &members, 1, (double[]){1}, 1,
                                            (int32_t[]){DP_M1}, &end, slope, NULL),
                  DP_ERROR_UNSUPPORTED);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reference_row_holds),
        cmocka_unit_test(every_parameter_has_its_derivative_through_every_switch),
        cmocka_unit_test(the_general_series_agree_with_those_of_the_rigid_body),
        cmocka_unit_test(what_has_no_derivative_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
