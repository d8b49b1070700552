#include "balance.h"
#include "scenes.h"
#include "support.h"

/* Of the links from `first` on, about that link's joint. */
static double angular_momentum(const dp_system *system, int first) {
    const vector joint = point_on_link(system, first, 0);
    double sum = 0;
    for (int link = first; link < 2; link++) {
        const link_momentum momentum = momentum_of_link(system, link);
        const vector centre = point_on_link(system, link, parameter_now(system, DP_C1 + link));
        sum += momentum.spin + cross(minus(centre, joint), momentum.linear);
    }
    return sum;
}

/* A hinge passes no moment, so these two balances determine both rates. */
TEST(angular_momentum_about_each_joint_gains_the_moment_of_the_impulse) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        set_context("trial %d", trial);
        dp_system *system = new_random_system(&seed, WITH_EVERY_FORCE);
        assert_ok(dp_set_method(system, METHODS[trial % METHOD_COUNT]));
        const dp_state before = state_after(system, 0.0123);
        const int link = (int)(random_bits(&seed) % 2);
        const double at = random_between(&seed, -1, 3);
        vector impulse;
        impulse.x = random_between(&seed, -5, 5);
        impulse.y = random_between(&seed, -5, 5);
        const vector point = point_on_link(system, link, at);
        const vector from_elbow = minus(point, point_on_link(system, 1, 0));
        const double both = angular_momentum(system, 0) + cross(point, impulse);
        const double lower = angular_momentum(system, 1) + link * cross(from_elbow, impulse);

        assert_ok(dp_apply_impulse(system, link + 1, at, impulse.x, impulse.y));
        assert_close(angular_momentum(system, 0), both, 1e-12);
        assert_close(angular_momentum(system, 1), lower, 1e-12);
        assert_same_bits(state_now(system).theta1, before.theta1);
        assert_same_bits(state_now(system).theta2, before.theta2);
        dp_destroy(system);
    }
}

TEST(a_blow_at_a_rods_centre_of_percussion_leaves_link_1_still) {
    dp_system *system = new_system();
    assert_ok(dp_set_shape(system, DP_SHAPE_RODS));
    start_from(system, (dp_state){0, 0, 0, 0});
    assert_ok(dp_apply_impulse(system, 2, 2.0 / 3, 1, 0));
    assert_states_close(state_now(system), ((dp_state){0, 0, 0, 2}), 0, 1e-15);
    dp_destroy(system);
}

/* Struck across its rod, a point mass moves off freely, however light the other is. */
TEST(a_light_upper_mass_costs_no_digits) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_M1, 1e-12));
    assert_ok(dp_set_parameter(system, DP_M2, 3));
    assert_ok(dp_set_parameter(system, DP_L2, 0.7));
    start_from(system, (dp_state){1e-7, 0, 0, 0});
    assert_ok(dp_apply_impulse(system, 2, 0.7, 0.3, 0));
    assert_states_close(state_now(system), ((dp_state){1e-7, 0, 0, 1.0 / 7}), 0, 1e-15);
    dp_destroy(system);
}

static int32_t push_tip(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)state;
    (void)user;
    *load = (dp_load){.fx2 = 2e7, .fy2 = -1e7, .at2 = 0.4};
    return 0;
}

TEST(an_impulse_is_the_limit_of_a_brief_force) {
    dp_system *struck = new_scene("dop853", NO_CODE, 0.5);
    dp_system *pushed = new_scene("dop853", NO_CODE, 0.5);
    assert_ok(dp_apply_impulse(struck, 2, 0.4, 2, -1));
    assert_ok(dp_add_force(pushed, push_tip, NULL, NULL));
    assert_states_close(state_after(pushed, 0.5 + 1e-7), state_now(struck), 1e-5, 1e-5);
    dp_destroy(struck);
    dp_destroy(pushed);
}

TEST(the_motion_goes_on_from_the_new_rates_with_every_method) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        set_context("%s", METHODS[method]);
        dp_system *struck = new_system_with(METHODS[method]);
        dp_system *fresh = new_system_with(METHODS[method]);
        state_after(struck, 0.1234);
        assert_ok(dp_apply_impulse(struck, 2, 1, 0.5, 2));
        assert_ok(dp_set_time(fresh, 0.1234));
        start_from(fresh, state_now(struck));
        assert_same_state(state_after(struck, 1), state_after(fresh, 1));
        dp_destroy(struck);
        dp_destroy(fresh);
    }
}

/* Kelvin's theorem: the work of an impulse is its product with the mean velocity of its point. */
TEST(the_ledger_books_the_work_of_impulses_even_before_the_first_step) {
    dp_system *system = new_system();
    assert_ok(dp_set_ledger(system, 1));
    double work = 0;
    for (int strike = 1; strike <= 3; strike++) {
        dp_points before;
        dp_points after;
        assert_ok(dp_get_points(system, &before));
        assert_ok(dp_apply_impulse(system, 2, 1, 1.5, -0.5));
        assert_ok(dp_get_points(system, &after));
        work += (1.5 * (before.tip.vx + after.tip.vx) - 0.5 * (before.tip.vy + after.tip.vy)) / 2;
        state_after(system, 0.37 * strike);
    }
    dp_ledger ledger;
    assert_ok(dp_get_ledger(system, &ledger));
    assert_close(ledger.edits, work, 1e-13);
    assert_close(ledger.error, 0, 1e-12);
    dp_destroy(system);
}

TEST(an_impulse_wakes_a_pendulum_at_rest) {
    dp_system *system = new_system();
    start_from(system, (dp_state){0, 0, 0, 0});
    state_after(system, 100);
    assert_ok(dp_apply_impulse(system, 2, 1, 1, 0));
    assert_close(state_after(system, 100.001).theta2, 0.001, 1e-8);
    dp_destroy(system);
}

TEST(an_empty_or_refused_impulse_changes_nothing) {
    dp_system *system = new_scene("taylor", NO_CODE, 0.3);
    const snapshot before = snapshot_of(system);
    assert_ok(dp_apply_impulse(system, 2, 1, 0, 0));
    assert_ok(dp_apply_impulse(system, 1, 0, 3, 4));
    assert_status(dp_apply_impulse(NULL, 1, 1, 1, 1), DP_ERROR_NULL);
    assert_refused(system, dp_apply_impulse(system, 0, 1, 1, 1), DP_ERROR_ARGUMENT, "link = 0");
    assert_refused(system, dp_apply_impulse(system, 3, 1, 1, 1), DP_ERROR_ARGUMENT, "link = 3");
    assert_refused(system, dp_apply_impulse(system, 1, NAN, 1, 1), DP_ERROR_ARGUMENT, "at = nan");
    assert_refused(system, dp_apply_impulse(system, 1, 1, INFINITY, 1), DP_ERROR_ARGUMENT,
                   "impulse_x = inf");
    assert_refused(system, dp_apply_impulse(system, 2, 1, 1, NAN), DP_ERROR_ARGUMENT,
                   "impulse_y = nan");
    assert_refused(system, dp_apply_impulse(system, 2, 1, 1e50, 0), DP_ERROR_STATE, "limit");
    assert_refused(system, dp_apply_impulse(system, 2, 1e300, 1e300, 0), DP_ERROR_STATE, "limit");
    const snapshot after = snapshot_of(system);
    assert_true(same_snapshots(&before, &after));
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angular_momentum_about_each_joint_gains_the_moment_of_the_impulse),
        cmocka_unit_test(a_blow_at_a_rods_centre_of_percussion_leaves_link_1_still),
        cmocka_unit_test(a_light_upper_mass_costs_no_digits),
        cmocka_unit_test(an_impulse_is_the_limit_of_a_brief_force),
        cmocka_unit_test(the_motion_goes_on_from_the_new_rates_with_every_method),
        cmocka_unit_test(the_ledger_books_the_work_of_impulses_even_before_the_first_step),
        cmocka_unit_test(an_impulse_wakes_a_pendulum_at_rest),
        cmocka_unit_test(an_empty_or_refused_impulse_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
