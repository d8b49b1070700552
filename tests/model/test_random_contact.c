/* Seeded random models with contact: every run ends, no stop is passed, and no energy appears. */
#include "support.h"

#include <string.h>

static bool one_in(uint64_t *seed, unsigned chances) {
    return (random_bits(seed) >> 20U) % chances == 0;
}

static void set(dp_system *system, int32_t id, double value) {
    assert_ok(dp_set_parameter(system, id, value));
}

/* Starts are often on a stop, and joints are often locked, or move as one. */
static dp_system *new_contact_system(uint64_t *seed) {
    const bool elastic = one_in(seed, 4);
    dp_system *system = new_random_system(
        seed, elastic || one_in(seed, 2) ? GRAVITY_ONLY : WITH_DAMPING | WITH_FIELD);
    dp_state start = state_now(system);
    start.omega1 = one_in(seed, 3) ? 0 : start.omega1;
    start.omega2 = one_in(seed, 3) ? start.omega1 : start.omega2;
    start_from(system, start);
    for (int j = 0; j < 2; j++) {
        const double angle = j == 0 ? start.theta1 : start.theta2 - start.theta1;
        set(system, DP_DRY1 + j, elastic || one_in(seed, 2) ? 0 : random_between(seed, 0, 3));
        set(system, DP_SPRING1 + j, one_in(seed, 3) ? random_between(seed, 0, 10) : 0);
        set(system, DP_ARMATURE1 + j, one_in(seed, 3) ? random_between(seed, 0, 1) : 0);
        set(system, DP_MIN1 + j,
            one_in(seed, 4)   ? -INFINITY
            : one_in(seed, 3) ? angle
                              : angle - random_between(seed, 0, 1));
        set(system, DP_MAX1 + j,
            one_in(seed, 4)   ? INFINITY
            : one_in(seed, 3) ? angle
                              : angle + random_between(seed, 0, 1));
    }
    set(system, DP_RESTITUTION, elastic ? 1 : one_in(seed, 3) ? 0 : random_between(seed, 0, 0.97));
    return system;
}

/* The energy never climbs by more than `rise` above the lowest that it has had. */
static void check_run(dp_system *system, double rise) {
    double lowest = energy_now(system).total;
    for (int frame = 1; frame <= 60; frame++) {
        const dp_state state = state_after(system, frame / 20.0);
        const double elbow = state.theta2 - state.theta1;
        /* A locked elbow's angle need not be the difference of two doubles. */
        const double rounding =
            parameter_now(system, DP_MIN2) == parameter_now(system, DP_MAX2) ? 1e-14 : 0;
        assert_at_most(parameter_now(system, DP_MIN1), state.theta1);
        assert_at_most(state.theta1, parameter_now(system, DP_MAX1));
        assert_at_most(parameter_now(system, DP_MIN2) - rounding, elbow);
        assert_at_most(elbow, parameter_now(system, DP_MAX2) + rounding);
        assert_at_most(energy_now(system).total, lowest + rise);
        lowest = fmin(lowest, energy_now(system).total);
    }
}

TEST(taylor_keeps_the_rules_and_an_ensemble_its_bits) {
    for (uint64_t trial = 0; trial < 4000; trial++) {
        uint64_t seed = trial;
        set_context("trial %d", (int)trial);
        dp_system *system = new_contact_system(&seed);
        const dp_state start = state_now(system);
        const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
        dp_state end;
        dp_ledger ledger;
        assert_ok(dp_set_ledger(system, 1));
        check_run(system, 1e-11);
        assert_ok(dp_ensemble_advance(system, &members, 3, &end, NULL));
        assert_same_state(end, state_now(system));
        assert_ok(dp_get_ledger(system, &ledger));
        assert_close(ledger.error, 0, 1e-10);
        dp_destroy(system);
    }
}

TEST(the_other_methods_and_loose_tolerances_keep_them_too) {
    for (uint64_t trial = 0; trial < 600; trial++) {
        uint64_t seed = trial + 10000;
        const uint64_t method = trial % METHOD_COUNT;
        set_context("trial %d", (int)trial);
        dp_system *system = new_contact_system(&seed);
        assert_ok(dp_set_method(system, METHODS[method]));
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, method == 0 ? 1e-6 : 1e-12));
        check_run(system, method == 1 ? 1e-8 : method == 3 ? 0.1 : 1e-3);
        dp_destroy(system);
    }
}

/* Each impact kicks the other joint off its stop, and a drive keeps the rule of rest from ending
 * that. */
TEST(a_driven_pendulum_settles_into_a_corner_of_its_stops) {
    dp_system *system =
        new_model("gravity=0 min1=0 max2=0.3 restitution=0.3", "torque1 = sin(t) - 9; torque2 = 3");
    start_from(system, (dp_state){0.01, 0.3, 0, 0});
    assert_states_close(state_after(system, 3), ((dp_state){0, 0.3, 0, 0}), 1e-15, 0);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taylor_keeps_the_rules_and_an_ensemble_its_bits),
        cmocka_unit_test(the_other_methods_and_loose_tolerances_keep_them_too),
        cmocka_unit_test(a_driven_pendulum_settles_into_a_corner_of_its_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
