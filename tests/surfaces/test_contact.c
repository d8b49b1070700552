/* The physics of surfaces, against statics, balances of momentum, and bounces found by events. */
#include "stage.h"

#include <math.h>

static const double G = 9.80665;
static const dp_state RAISED = {1.4, 1.9, 0, 0};

static int32_t tip_height(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    *value = -cos(state->theta1) - cos(state->theta2) - *(const double *)user;
    return 0;
}

/* The exact motion, with Newton's impact at each root. A unit impulse measures the tip's mobility.
 */
static dp_state true_bounces(double height, double restitution, double duration, int *bounces) {
    dp_system *system = new_system();
    start_from(system, RAISED);
    assert_ok(dp_add_function_event(system, tip_height, &height, DP_FALLING, DP_STOP, NULL));
    for (*bounces = 0; dp_advance_to(system, duration) == DP_STOPPED_AT_EVENT; ++*bounces) {
        const double before = points_now(system).tip.vy;
        assert_ok(dp_apply_impulse(system, 2, 1, 0, 1));
        const double mobility = points_now(system).tip.vy - before;
        assert_ok(dp_apply_impulse(system, 2, 1, 0, -(1 + restitution) * before / mobility - 1));
    }
    const dp_state end = state_now(system);
    dp_destroy(system);
    return end;
}

TEST(short_frames_converge_to_the_true_bounces) {
    int bounces = 0;
    const dp_state truth = true_bounces(-1.5, 0.8, 2, &bounces);
    assert_true(bounces >= 2);
    for (int rate = 60; rate <= 6000; rate *= 10) {
        set_context("%d frames a second", rate);
        stage scene = new_stage("", "", RAISED, -1.5, 0.8, 0);
        for (int n = 0; n < 2 * rate; n++) {
            play_frame(&scene, 0, 0, 0, 1.0 / rate);
        }
        assert_states_close(state_now(scene.system), truth, 2.0 / rate, 10.0 / rate);
        dp_destroy(scene.system);
    }
}

TEST(a_bouncing_tip_comes_to_lie_on_the_floor_and_stays) {
    stage scene = new_stage("drag1=1", "", RAISED, -1.5, 0.6, 0.9);
    play_still(&scene, 1200);
    const dp_state resting = state_now(scene.system);
    assert_close(points_now(scene.system).tip.y, -1.5, 1e-8);
    assert_true(resting.omega1 == 0 && resting.omega2 == 0);
    play_still(&scene, 600);
    assert_same_state(state_now(scene.system), resting);
    assert_close(scene.touches[1].impulse_y - scene.pivot_impulse[1], 2 * G * FRAME, 1e-12);
    assert_close(scene.touches[1].impulse_x - scene.pivot_impulse[0], 0, 1e-12);
    assert_close(scene.touches[1].x, points_now(scene.system).tip.x, 1e-12);
    assert_close(scene.touches[1].y, -1.5, 1e-8);
    assert_true(scene.touches[0].impulse_y == 0 && scene.touches[1].speed == 0);
    dp_destroy(scene.system);
}

/* With link 1 level and link 2 at an angle a, link 2 props up the elbow's mass. The floor then
 * gives 2 g upward and g tan(a) sideways, which needs a coefficient of tan(a) / 2. */
TEST(friction_holds_just_what_statics_says) {
    const double angle = 0.6;
    for (int holds = 0; holds < 2; holds++) {
        const dp_state start = {PI / 2, angle, 0, 0};
        stage scene =
            new_stage("", "", start, -cos(angle), 0, tan(angle) / 2 * (holds ? 1.001 : 0.999));
        play_still(&scene, 60);
        assert_int_equal(fabs(state_now(scene.system).theta2 - angle) < 1e-12, holds);
        if (holds) {
            assert_close(scene.touches[1].impulse_y, 2 * G * FRAME, 1e-12);
            assert_close(scene.touches[1].impulse_x, -G * tan(angle) * FRAME, 1e-12);
        }
        dp_destroy(scene.system);
    }
}

TEST(a_stuck_tip_stays_while_the_pivot_sways) {
    stage scene = new_stage("m2=5", "", (dp_state){1, -1, 0, 0}, -2 * cos(1), 0.9, 2);
    double pivot = 0;
    for (int n = 1; n <= 600; n++) {
        const double next = 0.1 * (1 - cos(3 * n * FRAME));
        play_frame(&scene, next - pivot, 0, 0, FRAME);
        pivot = next;
        assert_close(pivot + points_now(scene.system).tip.x, 0, 1e-4);
        assert_close(deepest(&scene), 0, 1e-6);
    }
    dp_destroy(scene.system);
}

/* Kane's example: two rods of 2 m and 3 kg, for which Newton's restitution gains energy. */
TEST(kanes_impact_gains_no_energy) {
    for (int n = 0; n < 25; n++) {
        const dp_state start = {20 * PI / 180, 30 * PI / 180, -0.1, -0.2};
        stage scene = new_stage("l1=2 l2=2 m1=3 m2=3 gravity=0", "", start,
                                -2 * (cos(start.theta1) + cos(start.theta2)), (n % 5) / 4.0,
                                0.25 * floor(n / 5.0));
        assert_ok(dp_set_shape(scene.system, DP_SHAPE_RODS));
        const double before = energy_now(scene.system).total;
        play_still(&scene, 1);
        assert_true(scene.touches[1].impulse_y > 0 && scene.touches[1].speed > 0.2);
        assert_at_most(energy_now(scene.system).total, before * (1 + 1e-14));
        dp_destroy(scene.system);
    }
}

/* Here friction drives the tip into the floor harder than the floor can push it out. So although it
 * only grazes the floor, nothing short of stopping its slide keeps it out. */
TEST(a_tip_that_slides_in_with_the_links_in_line_jams) {
    const dp_state start = {-0.1, -0.3, -3, 1.05};
    stage scene = new_stage("", "", start, -cos(0.1) - cos(0.3), 0, 1.5);
    assert_true(points_now(scene.system).tip.vx < -1.9 && points_now(scene.system).tip.vy > -0.02);
    play_frame(&scene, 0, 0, 0, 1e-6);
    assert_true(scene.touches[1].impulse_x > 1);
    assert_close(points_now(scene.system).tip.vx, 0, 1e-4);
    assert_at_most(deepest(&scene), 1e-8);
    dp_destroy(scene.system);
}

TEST(straight_links_that_are_pressed_in_stay_calm) {
    const double bends[] = {0, 1e-12, 1e-6, 1e-3, 0.05};
    for (size_t n = 0; n < COUNT_OF(bends); n++) {
        set_context("bent by %g", bends[n]);
        stage scene = new_stage("", "", (dp_state){bends[n], -bends[n], 0, 0}, -2, 0.5, 0.5);
        for (int frame = 0; frame < 30; frame++) {
            play_frame(&scene, 0, -FRAME, 0, FRAME);
            assert_at_most(energy_now(scene.system).kinetic, 100);
            assert_close(scene.touches[1].depth, fmax(deepest(&scene), 0), 1e-8);
        }
        assert_at_most(deepest(&scene), bends[n] == 0 ? 0.5 + 1e-9 : 1e-8);
        dp_destroy(scene.system);
    }
}

TEST(a_surface_that_appears_inside_eases_the_links_out) {
    stage scene = new_stage("", "", (dp_state){0.3, 0.5, 0, 0}, -0.5, 1, 0.5);
    for (int frame = 0; frame < 12; frame++) {
        play_still(&scene, 1);
        assert_at_most(energy_now(scene.system).kinetic, 0.5);
        assert_close(fmax(scene.touches[0].depth, scene.touches[1].depth), fmax(deepest(&scene), 0),
                     1e-8);
        assert_true(frame > 0 || scene.touches[1].depth > 0.5);
    }
    assert_at_most(deepest(&scene), 1e-8);
    dp_destroy(scene.system);
}

TEST(a_fast_link_does_not_pass_through_within_a_frame) {
    stage scene = new_stage("gravity=0", "", (dp_state){-2, -2, 300, 300}, -1.98, 0, 0);
    play_still(&scene, 1);
    assert_true(scene.touches[1].impulse_y > 0);
    dp_destroy(scene.system);
}

/* A bat at 3 m/s sends a free mass off at (1 + e) times that. */
TEST(a_moving_surface_strikes) {
    stage scene = new_stage("gravity=0", "", (dp_state){0, 0, 0, 0}, 0, 0, 0);
    scene.surfaces[0] =
        (dp_surface){.normal_x = 5, .vx = 3, .restitution = 0.5, .link = 2, .at = 1};
    play_frame(&scene, 0, 0, 0, 1e-5);
    assert_close(points_now(scene.system).tip.vx, 4.5, 1e-6);
    assert_close(scene.touches[1].impulse_x, 4.5, 1e-6);
    assert_close(scene.touches[1].speed, 3, 1e-12);
    dp_destroy(scene.system);
}

TEST(a_turning_torso_pushes_a_joint_that_rests_on_its_stop) {
    stage scene = new_stage("min1=0.5 max1=1 drag2=3", "", (dp_state){0.5, 0, 0, 0}, -9, 0, 0);
    for (int n = 1; n <= 60; n++) {
        play_frame(&scene, 0, 0, 0.01, FRAME);
        assert_close(state_now(scene.system).theta1, 0.5 + 0.01 * n, 1e-12);
        assert_close(state_now(scene.system).omega1, 0.6, 1e-3);
    }
    assert_close(parameter_now(scene.system, DP_MAX1), 1.6, 1e-12);
    dp_destroy(scene.system);
}

/* A spring and friction against a torso that turns at 2 rad/s, also written as a formula. */
TEST(springs_and_friction_turn_with_the_torso) {
    const dp_state start = {0.2, 0.1, 0, 0};
    dp_system *written = new_model("", "torque1 = -30*(theta1 - 2*t) - 4*(omega1 - 2)");
    start_from(written, start);
    stage scene = new_stage("spring1=30 friction1=4", "", start, -9, 0, 0);
    for (int n = 0; n < 600; n++) {
        play_frame(&scene, 0, 0, 2.0 / 600, 1.0 / 600);
    }
    assert_states_close(state_now(scene.system), state_after(written, 1), 1e-4, 1e-3);
    dp_destroy(written);
    dp_destroy(scene.system);
}

/* The reactions are forces, found from the accelerations; Simpson's rule adds them up. */
TEST(the_impulse_on_the_pivot_is_the_integral_of_its_reaction) {
    stage scene = new_stage("drag1=0.3 drag2=0.5 charge2=2 bz=1 wind_force=2 pivot_ax=1 m2=2", "",
                            (dp_state){1, 2, 1, -2}, -9, 0, 0);
    dp_system *twin = new_copy(scene.system);
    double sum[2] = {0, 0};
    for (int n = 0; n <= 200; n++) {
        dp_reactions force;
        assert_ok(dp_advance_to(twin, 0.2 * n / 200));
        assert_ok(dp_get_reactions(twin, &force));
        const double weight = (n % 200 == 0 ? 1 : 2 + 2 * (n % 2)) * 0.001 / 3;
        sum[0] -= weight * force.pivot_x;
        sum[1] -= weight * force.pivot_y;
    }
    play_frame(&scene, 0, 0, 0, 0.2);
    assert_close(scene.pivot_impulse[0], sum[0], 1e-8);
    assert_close(scene.pivot_impulse[1], sum[1], 1e-8);
    dp_destroy(twin);
    dp_destroy(scene.system);
}

TEST(lifting_the_pivot_takes_the_links_momentum) {
    stage scene = new_stage("gravity=0 m2=3", "", (dp_state){0, 0, 0, 0}, -9, 0, 0);
    play_frame(&scene, 0, 2 * FRAME, 0, FRAME);
    assert_close(scene.pivot_impulse[1], -4 * 2, 1e-12);
    dp_destroy(scene.system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_frames_converge_to_the_true_bounces),
        cmocka_unit_test(a_bouncing_tip_comes_to_lie_on_the_floor_and_stays),
        cmocka_unit_test(friction_holds_just_what_statics_says),
        cmocka_unit_test(a_stuck_tip_stays_while_the_pivot_sways),
        cmocka_unit_test(kanes_impact_gains_no_energy),
        cmocka_unit_test(a_tip_that_slides_in_with_the_links_in_line_jams),
        cmocka_unit_test(straight_links_that_are_pressed_in_stay_calm),
        cmocka_unit_test(a_surface_that_appears_inside_eases_the_links_out),
        cmocka_unit_test(a_fast_link_does_not_pass_through_within_a_frame),
        cmocka_unit_test(a_moving_surface_strikes),
        cmocka_unit_test(a_turning_torso_pushes_a_joint_that_rests_on_its_stop),
        cmocka_unit_test(springs_and_friction_turn_with_the_torso),
        cmocka_unit_test(the_impulse_on_the_pivot_is_the_integral_of_its_reaction),
        cmocka_unit_test(lifting_the_pivot_takes_the_links_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
