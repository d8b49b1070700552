/* Copies and restored snapshots behave as the original does, whatever a game does to it. */
#include "scenes.h"
#include "support.h"

static int32_t random_below(uint64_t *seed, unsigned count) {
    return (int32_t)(random_bits(seed) % count);
}

/* The size of the things that a random move does. */
typedef struct {
    double time;
    double decades; /* How far parameters, rates and frames stray from the ordinary. */
} style;

static double stray(uint64_t *seed, style how) {
    return pow(10, random_between(seed, -how.decades, how.decades));
}

static dp_status change_input(dp_system *system, uint64_t *seed, style how) {
    dp_state state = random_state(seed);
    const double size = stray(seed, how);
    const int32_t choice = random_below(seed, 660);
    const int32_t id = 1 + random_below(seed, 12);
    switch (random_below(seed, 18)) {
    case 0:
        state.omega1 *= size / how.time;
        state.theta2 *= stray(seed, how);
        return dp_set_state(system, &state);
    case 1:
        return dp_set_state(system, &(dp_state){0, 0, 0, 0});
    case 2:
        return dp_set_parameter(system, choice % PARAMETER_COUNT, size);
    case 3:
        return dp_set_shape(system, choice % 3);
    case 4:
        return dp_set_method(system, dp_method_name(choice % (METHOD_COUNT + 1)));
    case 5:
        return use_heun(system, choice % 3);
    case 6:
        return dp_set_formulation(system, choice % 2);
    case 7:
        return dp_set_option(system, DP_OPTION_DT, 0.004 * size * how.time);
    case 8:
        return dp_set_option(system, DP_OPTION_DAMPING_FACTOR, choice % 3 == 0 ? 0.99 : 1);
    case 9:
        return dp_set_option(system, DP_OPTION_TOLERANCE, pow(10, -3 - choice % 13));
    case 10:
        return dp_set_option(system, DP_OPTION_BUDGET, 1 + choice % 60);
    case 11:
        return dp_set_ledger(system, choice % 2);
    case 12:
        return dp_apply_impulse(system, 1 + choice % 2, 0.5, state.omega1, state.omega2);
    case 13:
        return dp_set_time(system, state.omega1 * size * how.time);
    case 14:
        return dp_add_angle_event(system, 1 + choice % 2, state.theta1, choice % 3 - 1,
                                  choice % 5 == 0, NULL);
    case 15:
        return dp_add_function_event(system, upper_rate, NULL, choice % 3 - 1, choice % 2, NULL);
    case 16:
        return choice % 4 == 0 ? dp_add_force(system, elbow_spring, NULL, NULL)
                               : dp_add_flip_event(system, DP_EITHER, choice % 2, NULL);
    default:
        return dp_remove_force(system, id) == DP_OK ? DP_OK : dp_remove_event(system, id);
    }
}

static dp_status make_move(dp_system *system, uint64_t seed, style how) {
    const double frame = random_between(&seed, 0, 0.1) * how.time;
    switch (random_below(&seed, 12)) {
    case 0:
    case 1:
    case 2:
        return change_input(system, &seed, how);
    case 3:
        return dp_step(system);
    case 4:
        return dp_resume(system);
    case 5:
        return dp_advance_by(system, random_below(&seed, 3) == 0 ? -frame : 0.004 * how.time);
    case 6:
        return dp_advance_by(system, frame * stray(&seed, how));
    default:
        return dp_advance_by(system, frame);
    }
}

static void check_alike(const dp_system *system, const dp_system *original) {
    assert_same_state(state_now(system), state_now(original));
    assert_same_bits(time_now(system), time_now(original));
    assert_same_bits(variation_now(system), variation_now(original));
    dp_ledger ledgers[2] = {{0}};
    assert_status(dp_get_ledger(system, &ledgers[0]), dp_get_ledger(original, &ledgers[1]));
    assert_memory_equal(&ledgers[0], &ledgers[1], sizeof(dp_ledger));
    dp_hit hits[2] = {{0}};
    assert_status(dp_get_hit(system, &hits[0]), dp_get_hit(original, &hits[1]));
    assert_memory_equal(&hits[0], &hits[1], sizeof(dp_hit));
    for (int32_t counter = DP_COUNT_STEPS; counter <= DP_COUNT_EVALUATIONS; counter++) {
        assert_same_bits(count_now(system, counter), count_now(original, counter));
    }
    const snapshot saved[2] = {snapshot_of(system), snapshot_of(original)};
    assert_true(same_snapshots(&saved[0], &saved[1]));
}

/* A custom method that takes steps of its own length can blow up within one. */
static bool is_within_limits(dp_state state) {
    return fmax(fabs(state.theta1), fabs(state.theta2)) <= 1e15 &&
           fmax(fabs(state.omega1), fabs(state.omega2)) <= 1e40;
}

/* The original is never restored, so it keeps whatever a snapshot might wrongly leave out. */
static void play(uint64_t seed, double decades) {
    const unsigned long game = (unsigned long)seed;
    dp_system *original = new_random_system(&seed, (unsigned)random_below(&seed, 2) * 15);
    dp_system *restored = new_system();
    dp_system *copy = new_system();
    const style how = {stray(&seed, (style){1, decades}), decades};
    assert_ok(dp_set_method(original, METHODS[game % METHOD_COUNT]));
    assert_ok(dp_set_parameter(original, DP_GRAVITY, 10 / (how.time * how.time)));
    assert_ok(dp_set_option(original, DP_OPTION_DT, 0.004 * how.time));
    assert_ok(dp_set_option(original, DP_OPTION_BUDGET, 40));
    for (int move = 0; move < 120 && is_within_limits(state_now(original)); move++) {
        set_context("game %lu, move %d", game, move);
        const snapshot saved = snapshot_of(original);
        const dp_status verdict = dp_restore(restored, saved.size, saved.bytes);
        assert_string_equal(verdict == DP_OK ? "" : dp_get_message(restored), "");
        assert_ok(dp_copy(copy, original));
        const uint64_t choice = random_bits(&seed);
        const dp_status status = make_move(original, choice, how);
        assert_status(make_move(restored, choice, how), status);
        assert_status(make_move(copy, choice, how), status);
        check_alike(restored, original);
        check_alike(copy, original);
    }
    dp_destroy(original);
    dp_destroy(restored);
    dp_destroy(copy);
}

enum { GAMES = 90 };

TEST(rollback_is_exact_in_random_games) {
    for (uint64_t game = 0; game < GAMES; game++) {
        play(game, 0.5);
    }
}

TEST(rollback_is_exact_at_extreme_scales_and_after_failures) {
    for (uint64_t game = 0; game < GAMES; game++) {
        play(game, 3 + 6 * (double)(game % 4));
    }
}

TEST(a_run_restored_mid_step_keeps_its_bits_through_chaos) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        set_context("%s", METHODS[method]);
        dp_system *original = new_system_with(METHODS[method]);
        dp_system *restored = new_scene("rk4", NO_CODE, -0.2);
        assert_ok(dp_set_option(original, DP_OPTION_DT, 0.005));
        assert_ok(dp_set_instruction_set(restored, "scalar"));
        state_after(original, 1.23456);
        const snapshot saved = snapshot_of(original);
        assert_ok(dp_restore(restored, saved.size, saved.bytes));
        assert_same_state(state_after(restored, 60), state_after(original, 60));
        check_alike(restored, original);
        const char *instructions = NULL;
        assert_ok(dp_get_instruction_set(restored, &instructions));
        assert_string_equal(instructions, "scalar");
        dp_destroy(original);
        dp_destroy(restored);
    }
}

TEST(a_copy_is_independent_and_keeps_its_own_message) {
    dp_system *original = new_scene(NULL, SPRING | TURNING | HEUN, 0.3);
    dp_system *copy = new_system();
    assert_refused(copy, dp_copy(copy, NULL), DP_ERROR_NULL, "source");
    assert_status(dp_copy(NULL, original), DP_ERROR_NULL);
    assert_ok(dp_copy(copy, original));
    assert_ok(dp_copy(copy, copy));
    assert_string_equal(dp_get_message(copy), "source is NULL");
    const dp_state expected = state_after(original, 1);
    dp_destroy(original);
    assert_same_state(state_after(copy, 1), expected);
    dp_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rollback_is_exact_in_random_games),
        cmocka_unit_test(rollback_is_exact_at_extreme_scales_and_after_failures),
        cmocka_unit_test(a_run_restored_mid_step_keeps_its_bits_through_chaos),
        cmocka_unit_test(a_copy_is_independent_and_keeps_its_own_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
