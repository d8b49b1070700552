#include "balance.h"
#include "support.h"

static dp_system *new_arm(double l1, double l2) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_L1, l1));
    assert_ok(dp_set_parameter(system, DP_L2, l2));
    return system;
}

static void check_tips(dp_system *system, const dp_state poses[2], vector target,
                       double tolerance) {
    for (int n = 0; n < 2; n++) {
        start_from(system, poses[n]);
        const vector tip = point_on_link(system, 1, parameter_now(system, DP_L2));
        assert_close(tip.x, target.x, tolerance);
        assert_close(tip.y, target.y, tolerance);
        assert_close(energy_now(system).kinetic, 0, 0);
    }
}

TEST(both_poses_reach_the_point_at_any_scale) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 3000; trial++) {
        set_context("trial %d", trial);
        const double scale = pow(10, random_between(&seed, -30, 30));
        const double l1 = scale * random_between(&seed, 0.01, 2);
        const double l2 = trial % 4 == 0 ? l1 : scale * random_between(&seed, 0.01, 2);
        dp_system *system = new_arm(l1, l2);
        /* Some targets come from an arm that is straight or folded, or very nearly so. */
        dp_state pose = random_state(&seed);
        if (trial % 3 != 0) {
            pose.theta2 = pose.theta1 + PI * (trial % 3) + pow(10, random_between(&seed, -20, -2));
        }
        start_from(system, pose);
        const vector target = point_on_link(system, 1, l2);
        const dp_state current = random_state(&seed);
        start_from(system, current);

        dp_state poses[2];
        assert_ok(dp_solve_tip(system, target.x, target.y, poses));
        assert_same_state(state_now(system), current);
        check_tips(system, poses, target, 2e-15 * (l1 + l2));
        assert_at_most(-1e-14, sin(poses[0].theta2 - poses[0].theta1));
        assert_at_most(sin(poses[1].theta2 - poses[1].theta1), 1e-14);
        for (int n = 0; n < 2; n++) {
            assert_close(poses[n].theta1, current.theta1, PI);
            assert_close(poses[n].theta2, current.theta2, PI);
        }
        dp_destroy(system);
    }
}

TEST(a_3_4_5_triangle_gives_its_two_elbows_and_keeps_the_turns) {
    dp_system *system = new_arm(3, 4);
    start_from(system, (dp_state){2000 * PI, -6 * PI, 1, 1});
    dp_state poses[2];
    assert_ok(dp_solve_tip(system, 0, -5, poses));
    assert_states_close(poses[0], ((dp_state){2000 * PI - asin(0.8), asin(0.6) - 6 * PI, 0, 0}),
                        2e-12, 0);
    assert_states_close(poses[1], ((dp_state){2000 * PI + asin(0.8), -asin(0.6) - 6 * PI, 0, 0}),
                        2e-12, 0);
    dp_destroy(system);
}

TEST(out_of_reach_gives_the_nearest_pose) {
    static const struct {
        double l1, l2;
        vector target, nearest;
    } cases[] = {
        {3, 2, {30, 40}, {3, 4}},           {3, 2, {-3e300, 4e300}, {-3, 4}},
        {3, 2, {0, 5 + 1e-13}, {0, 5}},     {3, 2, {0.3, -0.4}, {0.6, -0.8}},
        {2, 3, {-0.3, -0.4}, {-0.6, -0.8}}, {2, 3, {3e-180, 4e-180}, {0.6, 0.8}},
    };
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        set_context("case %zu", n);
        dp_system *system = new_arm(cases[n].l1, cases[n].l2);
        dp_state poses[2];
        assert_status(dp_solve_tip(system, cases[n].target.x, cases[n].target.y, poses),
                      DP_ERROR_NO_SOLUTION);
        assert_same_state(poses[0], poses[1]);
        check_tips(system, poses, cases[n].nearest, 1e-14);
        dp_destroy(system);
    }
}

TEST(reaching_for_the_pivot_folds_the_arm_and_leaves_link_1) {
    for (int l2 = 1; l2 <= 3; l2++) {
        set_context("l2 = %d", l2);
        dp_system *system = new_arm(2, l2);
        dp_state poses[2];
        assert_status(dp_solve_tip(system, 0, 0, poses), l2 == 2 ? DP_OK : DP_ERROR_NO_SOLUTION);
        for (int n = 0; n < 2; n++) {
            assert_states_close(poses[n], ((dp_state){2 * PI / 3, -PI / 3, 0, 0}), 2e-15, 0);
        }
        dp_destroy(system);
    }
}

TEST(bad_arguments_are_refused) {
    dp_system *system = new_system();
    dp_state poses[2];
    assert_status(dp_solve_tip(NULL, 1, 1, poses), DP_ERROR_NULL);
    assert_status(dp_solve_tip(system, 1, 1, NULL), DP_ERROR_NULL);
    assert_status(dp_solve_tip(system, NAN, 1, poses), DP_ERROR_ARGUMENT);
    assert_status(dp_solve_tip(system, 1, -INFINITY, poses), DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_poses_reach_the_point_at_any_scale),
        cmocka_unit_test(a_3_4_5_triangle_gives_its_two_elbows_and_keeps_the_turns),
        cmocka_unit_test(out_of_reach_gives_the_nearest_pose),
        cmocka_unit_test(reaching_for_the_pivot_folds_the_arm_and_leaves_link_1),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
