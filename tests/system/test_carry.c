/* A carried pivot, and crowds. */
#include "support.h"

#include <string.h>

TEST(a_lantern_trails_in_the_air) {
    dp_system *system = new_model("drag1=1 drag2=1", "");
    start_from(system, (dp_state){0, 0, 0, 0});
    for (int frame = 0; frame < 6000; frame++) {
        assert_ok(dp_carry(system, 5.0 / 60, 0, 1.0 / 60));
    }
    const double angle = -atan(5 / 9.80665);
    assert_states_close(state_now(system), ((dp_state){angle, angle, 0, 0}), 1e-12, 1e-12);
    assert_refused(system, dp_carry(system, NAN, 0, 1), DP_ERROR_ARGUMENT, "dx");
    assert_refused(system, dp_carry(system, 1, 0, 0), DP_ERROR_ARGUMENT, "duration");
    dp_destroy(system);
}

/* In the world's frame: the pivot moves along (sin 2t, 0.3 t^2), through still air and a field. */
static int32_t world_forces(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    const double elbow[2] = {2 * cos(2 * t) + cos(state->theta1) * state->omega1,
                             0.6 * t + sin(state->theta1) * state->omega1};
    const double tip[2] = {elbow[0] + cos(state->theta2) * state->omega2,
                           elbow[1] + sin(state->theta2) * state->omega2};
    load->fx1 = 4 * sin(2 * t) - 0.5 * elbow[0] + 0.4 * elbow[1];
    load->fy1 = -0.6 - 0.5 * elbow[1] - 0.4 * elbow[0];
    load->fx2 = 4 * sin(2 * t) - 0.2 * tip[0] + 0.7 * tip[1];
    load->fy2 = -0.6 - 0.2 * tip[1] - 0.7 * tip[0];
    return 0;
}

TEST(short_frames_converge_to_the_motion_in_the_world) {
    dp_system *world = new_system();
    dp_system *system =
        new_model("drag1=0.5 drag2=0.2 charge1=0.4 charge2=0.7 bz=1 pivot_vx=2", "");
    start_from(world, (dp_state){0.3, 0, 0, 0});
    start_from(system, state_now(world));
    assert_ok(dp_add_force(world, world_forces, NULL, NULL));
    assert_ok(dp_set_ledger(system, 1));
    for (int frame = 0; frame < 2000; frame++) {
        const double from = frame / 1000.0;
        const double to = from + 0.001;
        assert_ok(
            dp_carry(system, sin(2 * to) - sin(2 * from), 0.3 * (to * to - from * from), 0.001));
    }
    assert_states_close(state_now(system), state_after(world, 2), 1e-5, 1e-2);
    dp_ledger ledger;
    assert_ok(dp_get_ledger(system, &ledger));
    assert_close(ledger.error, 0, 1e-11);
    dp_destroy(world);
    dp_destroy(system);
}

TEST(a_crowd_moves_as_its_members_would_alone) {
    enum { COUNT = 13 };
    dp_system *system =
        new_model("drag2=0.3 spring2=2 dry1=0.4 min2=-0.4 max2=0.4 restitution=0.3 l2=0.5", "");
    dp_carried crowd[COUNT] = {{{0}, 0, 0}};
    dp_system *alone[COUNT];
    double torques[COUNT];
    double moves[COUNT][2];
    double points[COUNT][4];
    const dp_members members = {.size = sizeof members,
                                .count = COUNT,
                                .varied_count = 1,
                                .varied = (int32_t[]){DP_TORQUE2},
                                .values = torques};
    start_from(system, crowd[0].state);
    for (int n = 0; n < COUNT; n++) {
        alone[n] = new_copy(system);
    }
    for (int frame = 0; frame < 90; frame++) {
        for (int n = 0; n < COUNT; n++) {
            torques[n] = 0.1 * n * sin(0.2 * frame);
            moves[n][0] = 0.005 * n * sin(0.1 * frame);
            moves[n][1] = n % 2 == 0 ? 0 : 0.01;
        }
        assert_ok(dp_ensemble_carry(system, &members, 1.0 / 60, (double *)moves, crowd,
                                    (double *)points, NULL));
        for (int n = 0; n < COUNT; n++) {
            dp_points own;
            assert_ok(dp_set_parameter(alone[n], DP_TORQUE2, torques[n]));
            assert_ok(dp_carry(alone[n], moves[n][0], moves[n][1], 1.0 / 60));
            assert_ok(dp_get_points(alone[n], &own));
            assert_states_close(crowd[n].state, state_now(alone[n]), 1e-9, 1e-7);
            assert_close(points[n][1], own.elbow.y, 1e-9);
            assert_close(points[n][2], own.tip.x, 1e-9);
        }
    }
    const dp_carried before = crowd[4];
    dp_status statuses[COUNT];
    moves[4][0] = NAN;
    assert_status(
        dp_ensemble_carry(system, &members, 1.0 / 60, (double *)moves, crowd, NULL, statuses),
        DP_ERROR_MEMBER);
    assert_true(statuses[4] < 0 && statuses[5] == DP_OK);
    assert_memory_equal(&crowd[4], &before, sizeof before);
    assert_ok(dp_set_method(system, "rk4"));
    assert_status(dp_ensemble_carry(system, &members, 1.0 / 60, NULL, crowd, NULL, NULL),
                  DP_ERROR_UNSUPPORTED);
    for (int n = 0; n < COUNT; n++) {
        dp_destroy(alone[n]);
    }
    dp_destroy(system);
}

TEST(reactions_feel_the_acceleration_of_a_carried_pivot) {
    const double accelerations[] = {20, -9.80665};
    for (size_t n = 0; n < COUNT_OF(accelerations); n++) {
        dp_system *system = new_system();
        dp_reactions reactions;
        start_from(system, (dp_state){0, 0, 0, 0});
        for (int k = 0; k < 60; k++) {
            assert_ok(dp_carry(system, 0, accelerations[n] / 2 * (2 * k + 1) / 3600, 1.0 / 60));
        }
        assert_ok(dp_get_reactions(system, &reactions));
        assert_close(reactions.pivot_y, 2 * (9.80665 + accelerations[n]), 1e-9);
        assert_ok(dp_advance_by(system, 0.1));
        assert_ok(dp_get_reactions(system, &reactions));
        assert_close(reactions.pivot_y, 2 * 9.80665, 1e-9);
        dp_destroy(system);
    }
}

TEST(a_frame_of_no_length_does_nothing) {
    dp_system *system = new_system();
    assert_ok(dp_carry(system, 0.1, 0, 0.1));
    dp_system *untouched = new_copy(system);
    assert_ok(dp_carry(system, 0, 0, 0));
    assert_same_state(state_after(system, 1), state_after(untouched, 1));
    assert_status(dp_carry(system, 0.1, 0, 0), DP_ERROR_ARGUMENT);

    const dp_members members = {.size = sizeof members, .count = 1};
    dp_carried member = {{1, 2, 3, 4}, 5, 6};
    assert_ok(dp_ensemble_carry(system, &members, 0, NULL, &member, NULL, NULL));
    assert_same_state(member.state, ((dp_state){1, 2, 3, 4}));
    assert_same_bits(member.pivot_vx, 5);
    dp_destroy(system);
    dp_destroy(untouched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lantern_trails_in_the_air),
        cmocka_unit_test(short_frames_converge_to_the_motion_in_the_world),
        cmocka_unit_test(a_crowd_moves_as_its_members_would_alone),
        cmocka_unit_test(reactions_feel_the_acceleration_of_a_carried_pivot),
        cmocka_unit_test(a_frame_of_no_length_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
