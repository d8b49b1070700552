/* The rules of the example game, without its window. */
#include "../../examples/game/world.h"
#include "scenes.h"
#include "support.h"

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
    run_ticks(99, (input){.pivot_goal = {1, -0.5}});
    run_ticks(20, (input){.hold_tip = true, .hand = {2, 0.5}, .pivot_goal = {1, -0.5}});
    run_ticks(600, (input){0});
    return snapshot_of(present()->pendulum);
}

TEST(a_rewound_game_replays_exactly) {
    assert_true(world_create(&game));
    run_ticks(HISTORY_TICKS - 100, (input){0});
    const snapshot first = play_a_round();
    run_ticks(720, (input){.rewind = true});
    const snapshot second = play_a_round();
    assert_true(same_snapshots(&first, &second));
    world_destroy(&game);
}

TEST(rewinding_stops_at_the_oldest_moment) {
    assert_true(world_create(&game));
    run_ticks(HISTORY_TICKS + 59, (input){0});
    run_ticks(2 * HISTORY_TICKS, (input){.rewind = true});
    dp_system *plain = new_system();
    assert_same_state(state_now(present()->pendulum), state_after(plain, 1));
    dp_destroy(plain);
    world_destroy(&game);
}

TEST(the_tip_follows_the_hand_while_the_pivot_moves) {
    assert_true(world_create(&game));
    run_ticks(300, (input){.hold_tip = true, .hand = {0.5, -1}, .pivot_goal = {1, 0.5}});
    const joints at = joints_of(present());
    assert_close(at.tip.x, 0.5, 1e-14);
    assert_close(at.tip.y, -1, 1e-14);
    assert_close(at.pivot.x, 1, 1e-4);
    assert_close(at.pivot.y, 0.5, 1e-4);
    world_destroy(&game);
}

/* A hanging mass feels no sideways force at first, so in the room it stays where it is. */
TEST(the_masses_lag_behind_a_pivot_that_sets_off) {
    assert_true(world_create(&game));
    start_from(present()->pendulum, (dp_state){0, 0, 0, 0});
    run_ticks(3, (input){.pivot_goal = {1, 0}});
    const joints at = joints_of(present());
    assert_at_most(0.02, at.pivot.x);
    assert_close(at.elbow.x, 0, 0.01 * at.pivot.x);
    world_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rewound_game_replays_exactly),
        cmocka_unit_test(rewinding_stops_at_the_oldest_moment),
        cmocka_unit_test(the_tip_follows_the_hand_while_the_pivot_moves),
        cmocka_unit_test(the_masses_lag_behind_a_pivot_that_sets_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
