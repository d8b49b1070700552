/* With no force callback and no change of input, frame times do not matter. */
#include "scenes.h"
#include "support.h"

static double random_frame(uint64_t *seed) {
    const double lengths[] = {0, 1e-12, 0.001, 1.0 / 60, 0.25};
    const double length = lengths[random_bits(seed) % COUNT_OF(lengths)];
    return random_bits(seed) % 2 == 0 ? length : length * random_between(seed, 0, 2);
}

static void check_frames(dp_system *framed, dp_system *direct, uint64_t *seed, int direction) {
    dp_system *start = new_system();
    assert_ok(dp_copy(start, direct));
    assert_ok(dp_set_option(framed, DP_OPTION_BUDGET, 7));
    for (int frame = 1; frame <= 60; frame++) {
        dp_status status = dp_advance_by(framed, direction * random_frame(seed));
        while (status > 0) {
            status = dp_resume(framed);
        }
        assert_ok(status);
        if (frame % 20 == 0) {
            assert_ok(dp_copy(direct, start));
            assert_same_state(state_now(framed), state_after(direct, time_now(framed)));
        }
    }
    dp_destroy(start);
}

TEST(any_sequence_of_frames_gives_the_same_state_at_the_same_time) {
    uint64_t seed = 4;
    for (unsigned trial = 0; trial < 8 * METHOD_COUNT; trial++) {
        const char *method = METHODS[trial % METHOD_COUNT];
        set_context("trial %u, %s", trial, method);
        const unsigned variant = trial / METHOD_COUNT;
        dp_system *direct = new_random_system(&seed, variant % 2 * WITH_EVERY_FORCE);
        assert_ok(dp_set_method(direct, method));
        assert_ok(dp_set_formulation(direct, (int32_t)(variant / 2 % 2)));
        dp_system *framed = new_system();
        assert_ok(dp_copy(framed, direct));
        /* Watching the motion must not change it either. */
        assert_ok(dp_set_ledger(framed, 1));
        assert_ok(dp_add_angle_event(framed, 2, 0, DP_EITHER, DP_STOP, NULL));
        assert_ok(dp_add_function_event(framed, upper_rate, NULL, DP_EITHER, DP_STOP, NULL));
        check_frames(framed, direct, &seed, variant < 6 ? 1 : -1);
        dp_destroy(direct);
        dp_destroy(framed);
    }
}

TEST(frame_rates_agree_after_200_chaotic_seconds) {
    dp_system *direct = new_system();
    const dp_state expected = state_after(direct, 200);
    const int rates[] = {24, 60, 144};
    for (size_t n = 0; n < COUNT_OF(rates); n++) {
        dp_system *system = new_system();
        for (int frame = 1; frame <= 200 * rates[n]; frame++) {
            assert_ok(dp_set_parameter(system, DP_PIVOT_AX, 0));
            assert_ok(dp_apply_impulse(system, 2, 1, 0, 0));
            state_after(system, (double)frame / rates[n]);
        }
        assert_same_state(state_now(system), expected);
        dp_destroy(system);
    }
    dp_destroy(direct);
}

TEST(frames_interaction_and_rollback_allocate_nothing) {
    allocation_log logs[2] = {{0}};
    dp_system *systems[2];
    for (int n = 0; n < 2; n++) {
        const dp_allocator allocator = counting_allocator(&logs[n]);
        assert_ok(dp_create(&allocator, &systems[n], 0, NULL));
    }
    dp_state poses[2];
    dp_reactions reactions;
    assert_ok(dp_advance_by(systems[0], 1));
    assert_ok(dp_apply_impulse(systems[0], 1, 1, 1, 1));
    assert_ok(dp_solve_tip(systems[0], 1, 1, poses));
    assert_ok(dp_get_reactions(systems[0], &reactions));
    assert_ok(dp_copy(systems[1], systems[0]));
    const snapshot saved = snapshot_of(systems[1]);
    assert_ok(dp_restore(systems[0], saved.size, saved.bytes));
    for (int n = 0; n < 2; n++) {
        dp_destroy(systems[n]);
        assert_int_equal(logs[n].calls, 1);
        assert_int_equal(logs[n].live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_frames_gives_the_same_state_at_the_same_time),
        cmocka_unit_test(frame_rates_agree_after_200_chaotic_seconds),
        cmocka_unit_test(frames_interaction_and_rollback_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
