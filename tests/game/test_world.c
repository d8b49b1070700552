/* The rules of the example game, without its window. */
#include "../../examples/game/world.h"
#include "scenes.h"
#include "support.h"

#include <math.h>

static world game;

static void run_ticks(int count, input player) {
    for (int n = 0; n < count; n++) {
        assert_true(world_tick(&game, &player));
    }
}

static const moment *present(void) {
    return world_at(&game, game.tick);
}

static snapshot play_a_round(void) {
    run_ticks(1, (input){.kick = true});
    run_ticks(99, (input){.run = 1, .jump = true});
    run_ticks(20, (input){.hold_tip = true, .mouse = {2, 0.5}, .run = -1});
    run_ticks(600, (input){0});
    return snapshot_of(present()->flail);
}

TEST(a_rewound_game_replays_exactly) {
    assert_true(world_create(&game));
    run_ticks(HISTORY_TICKS - 100, (input){0});
    const snapshot first = play_a_round();
    const long impacts = present()->impacts;
    assert_true(impacts > 0);
    run_ticks(720, (input){.rewind = true});
    const snapshot second = play_a_round();
    assert_true(same_snapshots(&first, &second));
    assert_int_equal(present()->impacts, impacts);
    world_destroy(&game);
}

TEST(rewinding_stops_at_the_oldest_moment) {
    assert_true(world_create(&game));
    run_ticks(60, (input){.run = 1});
    const snapshot oldest = snapshot_of(present()->flail);
    run_ticks(HISTORY_TICKS - 1, (input){0});
    run_ticks(2 * HISTORY_TICKS, (input){.rewind = true});
    const snapshot reached = snapshot_of(present()->flail);
    assert_true(same_snapshots(&oldest, &reached));
    world_destroy(&game);
}

TEST(the_tip_follows_the_mouse_while_the_runner_moves) {
    assert_true(world_create(&game));
    run_ticks(6, (input){.hold_tip = true, .mouse = {0.7, 0.4}, .run = 1});
    const joints at = joints_of(present());
    assert_close(at.tip.x, 0.7, 1e-14);
    assert_close(at.tip.y, 0.4, 1e-14);
    /* The speed grows by 1/3 m/s in each tick. */
    assert_close(present()->hero.feet.x, (1 + 2 + 3 + 4 + 5 + 6) / 3.0 / 60, 1e-14);
    world_destroy(&game);
}

/* Without friction in the hand, a hanging mass feels no sideways force at first. */
TEST(the_head_lags_behind_a_runner_who_sets_off) {
    assert_true(world_create(&game));
    start_from(present()->flail, (dp_state){0, 0, 0, 0});
    must(dp_set_parameter(present()->flail, DP_DRY1, 0));
    const joints before = joints_of(present());
    run_ticks(3, (input){.run = 1});
    const joints after = joints_of(present());
    assert_at_most(0.02, after.hand.x - before.hand.x);
    assert_close(after.tip.x, before.tip.x, 0.01 * (after.hand.x - before.hand.x));
    world_destroy(&game);
}

TEST(leaving_the_room_gives_no_jolt) {
    assert_true(world_create(&game));
    run_ticks(30, (input){.run = 1});
    while (present()->hero.feet.x > 0) {
        run_ticks(1, (input){.run = 1});
        double speed = 0;
        must(dp_get_parameter(present()->flail, DP_PIVOT_VX, &speed));
        assert_close(speed, 4, 1e-12);
    }
    world_destroy(&game);
}

/* The mouse goes everywhere, also where the stops forbid the tip to follow. */
TEST(the_elbow_keeps_within_its_stops_and_each_impact_flashes) {
    assert_true(world_create(&game));
    for (int n = 0; n < 3000; n++) {
        const long impacts = present()->impacts;
        const place hand = joints_of(present()).hand;
        run_ticks(1, (input){.run = n / 37 % 3 - 1,
                             .jump = n % 97 == 0,
                             .kick = n % 71 == 0,
                             .hold_tip = n % 200 > 170,
                             .mouse = {hand.x + sin(n), hand.y + cos(0.7 * n)}});
        const dp_state state = state_now(present()->flail);
        assert_at_most(fabs(state.theta2 - state.theta1), 1 + 1e-13);
        assert_int_equal(present()->impulse > 0, present()->impacts > impacts);
    }
    assert_true(present()->impacts > 10);
    world_destroy(&game);
}

TEST(a_lowered_flail_drags_on_the_floor) {
    assert_true(world_create(&game));
    double lowest = INFINITY;
    for (int n = 0; n < 600; n++) {
        run_ticks(1, (input){.stoop = true, .run = n / 100 % 3 - 1, .jump = n % 170 == 0});
        lowest = fmin(lowest, joints_of(present()).tip.y);
    }
    assert_close(lowest, 0.12, 1e-6);
    world_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rewound_game_replays_exactly),
        cmocka_unit_test(rewinding_stops_at_the_oldest_moment),
        cmocka_unit_test(the_tip_follows_the_mouse_while_the_runner_moves),
        cmocka_unit_test(the_head_lags_behind_a_runner_who_sets_off),
        cmocka_unit_test(a_lowered_flail_drags_on_the_floor),
        cmocka_unit_test(leaving_the_room_gives_no_jolt),
        cmocka_unit_test(the_elbow_keeps_within_its_stops_and_each_impact_flashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
