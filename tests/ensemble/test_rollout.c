/* Rollouts, against a system whose inputs are set by hand. */
#include "support.h"

#include <string.h>

enum { MEMBERS = 11, KNOTS = 31, INPUTS = 2 };

typedef struct {
    dp_system *system;
    double knots[KNOTS];
    int32_t inputs[INPUTS];
    double values[MEMBERS][KNOTS - 1][INPUTS];
    dp_state starts[MEMBERS];
    dp_members members;
    dp_schedule schedule;
    dp_state states[MEMBERS][KNOTS];
    dp_status statuses[MEMBERS];
} rollout;

static const char *const CASES[][4] = {
    {"friction1=0.1", "", "torque1", "torque2"},
    {"drag2=0.3", "", "pivot_ax", "l2"},
    {"dry1=3 dry2=1 min2=-0.9 max2=0.9 restitution=0.5 spring2=1", "", "torque1", "torque2"},
    {"", "aim = 0; gain = 1; torque1 = clamp(9*gain*(aim - theta1), -4, 4) + sin(t)", "aim",
     "gain"}};

static rollout *new_rollout(size_t n) {
    static rollout r;
    uint64_t seed = n;
    set_context("case %d", (int)n);
    r.system = new_model(CASES[n][0], CASES[n][1]);
    for (int k = 0; k < KNOTS; k++) {
        r.knots[k] =
            k == 0 ? 2 : r.knots[k - 1] + (k == 9 ? 0.4 : random_between(&seed, 0.001, 0.03));
    }
    for (int m = 0; m < MEMBERS; m++) {
        r.starts[m] = random_state(&seed);
        r.starts[m].theta2 = r.starts[m].theta1 + 0.08 * m;
        for (int k = 0; k < (KNOTS - 1) * INPUTS; k++) {
            r.values[m][k / INPUTS][k % INPUTS] = random_between(&seed, 0.5, 2);
        }
    }
    r.inputs[0] = id_of(r.system, CASES[n][2]);
    r.inputs[1] = id_of(r.system, CASES[n][3]);
    r.members = (dp_members){.size = sizeof r.members, .count = MEMBERS, .starts = r.starts};
    r.schedule =
        (dp_schedule){sizeof r.schedule, KNOTS, r.knots, INPUTS, r.inputs, (double *)r.values};
    return &r;
}

static dp_status roll(rollout *r) {
    return dp_ensemble_rollout(r->system, &r->members, &r->schedule, (dp_state *)r->states,
                               r->statuses);
}

static void check_by_hand(const rollout *r, int m, double allowed) {
    dp_system *system = new_copy(r->system);
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 2.2e-16));
    assert_ok(dp_set_method(system, "auto"));
    assert_ok(dp_set_time(system, r->knots[0]));
    start_from(system, r->starts[m]);
    assert_states_close(r->states[m][0], r->starts[m], 1e-15, 0);
    for (int k = 1; k < KNOTS; k++) {
        assert_ok(dp_set_parameters(system, INPUTS, r->inputs, r->values[m][k - 1]));
        assert_states_close(r->states[m][k], state_after(system, r->knots[k]), allowed, allowed);
    }
    dp_destroy(system);
}

TEST(each_member_follows_its_inputs) {
    for (size_t n = 0; n < 3 * COUNT_OF(CASES); n++) {
        rollout *r = new_rollout(n / 3);
        assert_ok(dp_set_method(r->system, n % 3 == 2 ? "dop853" : "auto"));
        assert_ok(dp_set_option(r->system, DP_OPTION_TOLERANCE, n % 3 == 1 ? 1e-6 : 2.2e-16));
        assert_ok(roll(r));
        for (int m = 0; m < MEMBERS; m++) {
            check_by_hand(r, m, n % 3 == 1 ? 1e-4 : 1e-11);
        }
        dp_destroy(r->system);
    }
}

TEST(a_member_has_the_same_bits_in_any_company) {
    const char *sets[] = {"scalar", "sse2", "neon", "avx2", "avx512"};
    for (size_t n = 0; n < 2 * COUNT_OF(CASES); n++) {
        static dp_state first[MEMBERS][KNOTS];
        rollout *r = new_rollout(n / 2);
        assert_ok(dp_set_option(r->system, DP_OPTION_TOLERANCE, n % 2 == 1 ? 1e-7 : 2.2e-16));
        for (size_t set = 0; set < COUNT_OF(sets); set++) {
            if (dp_set_instruction_set(r->system, sets[set]) == DP_OK) {
                assert_ok(roll(r));
                if (set == 0) {
                    memcpy(first, r->states, sizeof first);
                }
                assert_memory_equal(first, r->states, sizeof first);
            }
        }
        dp_destroy(r->system);
    }
}

static double cost_of(rollout *r, int m) {
    assert_ok(roll(r));
    double cost = 0;
    for (int k = 0; k < KNOTS; k++) {
        cost += r->states[m][k].theta1 + 0.1 * k * r->states[m][k].omega2;
    }
    return cost;
}

static double slope_by(rollout *r, int m, double *value) {
    const double kept = *value;
    *value = kept + 1e-6;
    const double above = cost_of(r, m);
    *value = kept - 1e-6;
    const double below = cost_of(r, m);
    *value = kept;
    return (above - below) / 2e-6;
}

TEST(the_chain_of_intervals_gives_the_gradient) {
    for (size_t n = 0; n < COUNT_OF(CASES); n++) {
        static double matrices[MEMBERS][KNOTS - 1][4][4 + INPUTS];
        static dp_state by_states[MEMBERS][KNOTS];
        static double by_inputs[MEMBERS][KNOTS - 1][INPUTS];
        dp_state by_starts[MEMBERS];
        rollout *r = new_rollout(n);
        for (int k = 0; k < MEMBERS * KNOTS; k++) {
            by_states[k / KNOTS][k % KNOTS] = (dp_state){1, 0, 0, 0.1 * (k % KNOTS)};
        }
        assert_ok(dp_ensemble_linearise(r->system, &r->members, &r->schedule, INPUTS, r->inputs,
                                        (dp_state *)r->states, (double *)matrices, NULL));
        assert_ok(dp_backpropagate(MEMBERS, KNOTS, INPUTS, (double *)matrices,
                                   (dp_state *)by_states, by_starts, (double *)by_inputs));
        for (int m = 0; m < MEMBERS; m++) {
            assert_close(by_starts[m].omega1, slope_by(r, m, &r->starts[m].omega1), 1e-5);
            assert_close(by_inputs[m][2 * m][m % 2], slope_by(r, m, &r->values[m][2 * m][m % 2]),
                         1e-5);
        }
        dp_destroy(r->system);
    }
}

static int32_t keep_cause(const char *message, void *user) {
    snprintf(user, DP_MESSAGE_SIZE, "%s", message);
    return 0;
}

TEST(a_bad_member_is_named_and_spoils_no_other) {
    char cause[DP_MESSAGE_SIZE];
    rollout *r = new_rollout(0);
    assert_ok(dp_set_reporter(r->system, keep_cause, cause));
    r->values[2][5][1] = NAN;
    r->starts[9].omega1 = INFINITY;
    assert_status(roll(r), DP_ERROR_MEMBER);
    assert_non_null(strstr(cause, "member 2: torque2"));
    assert_true(r->statuses[2] == DP_ERROR_PARAMETER && r->statuses[9] == DP_ERROR_STATE &&
                r->statuses[3] == DP_OK);
    assert_true(isfinite(r->states[2][5].theta1) && isnan(r->states[2][6].theta1) &&
                isnan(r->states[9][0].theta1));
    check_by_hand(r, 3, 1e-11);
    r->knots[4] = 0;
    assert_status(roll(r), DP_ERROR_ARGUMENT);
    assert_non_null(strstr(cause, "times[4]"));
    r->members.varied_count = 1;
    r->members.varied = r->inputs;
    r->members.values = r->knots;
    assert_status(roll(r), DP_ERROR_ARGUMENT);
    assert_non_null(strstr(cause, "both an input and varied"));
    dp_destroy(r->system);
}

static int32_t cancel(size_t finished, void *user) {
    (void)finished, (void)user;
    return 1;
}

TEST(the_budget_the_watchdog_and_the_caller_can_end_it) {
    rollout *r = new_rollout(0);
    r->knots[KNOTS - 1] = 1e30;
    r->members.count = 2;
    /* Too gentle a start to end in a spin. Friction brings it to rest, where gravity balances the
     * last torques. */
    r->starts[0] = r->starts[1] = (dp_state){0.1, 0.2, 0, 0};
    assert_ok(roll(r));
    const double *torque = r->values[1][KNOTS - 2];
    assert_close(9.80665 * sin(r->states[1][KNOTS - 1].theta2), torque[1], 1e-11);
    assert_same_bits(r->states[1][KNOTS - 1].omega1, 0);
    assert_ok(dp_set_parameter(r->system, DP_FRICTION1, 0));
    assert_status(roll(r), DP_ERROR_MEMBER);
    assert_status(r->statuses[1], DP_ERROR_TOO_MANY_STEPS);
    r->members.count = MEMBERS;
    r->members.progress = cancel;
    assert_status(roll(r), DP_ERROR_CALLBACK);
    assert_status(r->statuses[MEMBERS - 1], DP_ERROR_CALLBACK);
    assert_ok(dp_set_option(r->system, DP_OPTION_BUDGET, 7));
    assert_status(roll(r), DP_BUDGET_SPENT);
    dp_destroy(r->system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_member_follows_its_inputs),
        cmocka_unit_test(a_member_has_the_same_bits_in_any_company),
        cmocka_unit_test(the_chain_of_intervals_gives_the_gradient),
        cmocka_unit_test(a_bad_member_is_named_and_spoils_no_other),
        cmocka_unit_test(the_budget_the_watchdog_and_the_caller_can_end_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
