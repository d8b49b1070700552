/* The dp_lyapunov handle: resuming, memory and failures; and the horizon's formula. */
#include "fixtures.h"

static void assert_same_spectrum(dp_spectrum actual, dp_spectrum expected) {
    for (int n = 0; n < 4; n++) {
        assert_same_bits(actual.exponents[n], expected.exponents[n]);
    }
    assert_same_bits(actual.uncertainty, expected.uncertainty);
    assert_same_bits(actual.duration, expected.duration);
    assert_int_equal(actual.verdict, expected.verdict);
}

static void assert_fails(dp_lyapunov *lyapunov, double duration, dp_status expected,
                         const char *cause) {
    assert_status(dp_lyapunov_advance_to(lyapunov, duration), expected);
    assert_non_null(strstr(dp_lyapunov_get_message(lyapunov), cause));
}

enum { PLAIN, EVERY_FORCE, LIGHT_LINK, CALLBACK, CALLBACK_AT_REST, KINDS };

static dp_system *new_system_of_kind(int kind) {
    uint64_t seed = 31;
    dp_system *system =
        kind == EVERY_FORCE ? new_random_system(&seed, WITH_EVERY_FORCE) : new_system();
    if (kind == LIGHT_LINK) {
        assert_ok(dp_set_parameter(system, DP_M1, 1e-6));
    } else if (kind >= CALLBACK) {
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-9));
        assert_ok(dp_add_force(system, kind == CALLBACK ? tangled_force : no_force, NULL, NULL));
    }
    if (kind == CALLBACK_AT_REST) {
        start_from(system, (dp_state){0, 0, 0, 0});
    }
    return system;
}

TEST(splitting_a_run_changes_no_bit) {
    uint64_t seed = 32;
    for (int kind = 0; kind < KINDS; kind++) {
        set_context("kind %d", kind);
        dp_system *system = new_system_of_kind(kind);
        dp_lyapunov *lyapunov = new_estimate(system);
        double t = 0;
        for (int call = 1; call <= 200; call++) {
            t += pow(10, random_between(&seed, -6, 0));
            assert_ok(dp_lyapunov_advance_to(lyapunov, t));
            if (call % 100 == 0) {
                assert_same_spectrum(spectrum_now(lyapunov), spectrum_over(system, t));
            }
        }
        const dp_spectrum whole = spectrum_now(lyapunov);
        assert_ok(dp_lyapunov_advance_to(lyapunov, t / 2));
        assert_same_spectrum(spectrum_now(lyapunov), whole);
        dp_lyapunov_destroy(lyapunov);
        dp_destroy(system);
    }
}

TEST(a_budget_changes_no_bit_and_shows_progress) {
    for (int kind = 0; kind < KINDS; kind++) {
        set_context("kind %d", kind);
        dp_system *system = new_system_of_kind(kind);
        const dp_spectrum whole = spectrum_over(system, 5);
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1));
        dp_lyapunov *lyapunov = new_estimate(system);
        double covered = 0;
        while (dp_lyapunov_advance_to(lyapunov, 5) == DP_BUDGET_SPENT) {
            assert_true(spectrum_now(lyapunov).duration > covered);
            covered = spectrum_now(lyapunov).duration;
        }
        assert_close(covered, 4.5, 0.5);
        assert_same_spectrum(spectrum_now(lyapunov), whole);
        dp_lyapunov_destroy(lyapunov);
        dp_destroy(system);
    }
}

/* At rest, one step of the motion holds several of the tangent, so a budget leaves it open. */
TEST(a_run_can_stop_short_of_an_earlier_goal) {
    dp_system *system = new_system_of_kind(CALLBACK_AT_REST);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1));
    dp_lyapunov *lyapunov = new_estimate(system);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, INFINITY));
    for (int call = 0; call < 30; call++) {
        assert_status(dp_lyapunov_advance_to(lyapunov, 100), DP_BUDGET_SPENT);
        const double goal = spectrum_now(lyapunov).duration + 1e-6;
        assert_ok(dp_lyapunov_advance_to(lyapunov, goal));
        assert_close(spectrum_now(lyapunov).exponents[0] * goal,
                     spectrum_over(system, goal).exponents[0] * goal, 1e-9);
    }
    dp_lyapunov_destroy(lyapunov);
    dp_destroy(system);
}

TEST(every_instruction_set_gives_the_same_bits) {
    static const char *const sets[] = {"sse2", "avx2", "avx512", "neon", "wasm", "auto"};
    uint64_t seed = 33;
    for (unsigned forces = 0; forces <= WITH_EVERY_FORCE; forces++) {
        dp_system *system = new_random_system(&seed, forces);
        assert_ok(dp_set_instruction_set(system, "scalar"));
        const dp_spectrum scalar = spectrum_over(system, 5);
        for (size_t n = 0; n < COUNT_OF(sets); n++) {
            set_context("forces %u, %s", forces, sets[n]);
            if (dp_set_instruction_set(system, sets[n]) == DP_OK) {
                assert_same_spectrum(spectrum_over(system, 5), scalar);
            }
        }
        dp_destroy(system);
    }
}

TEST(a_new_estimate_knows_nothing) {
    dp_system *system = new_system();
    assert_refused(system, dp_set_parameter(system, DP_L1, -1), DP_ERROR_PARAMETER, "l1");
    dp_lyapunov *lyapunov = new_estimate(system);
    assert_same_spectrum(spectrum_now(lyapunov), (dp_spectrum){.uncertainty = INFINITY});
    assert_string_equal(dp_lyapunov_get_message(lyapunov), "");
    dp_lyapunov_destroy(lyapunov);
    dp_destroy(system);
}

TEST(an_estimate_is_one_block_and_outlives_its_system) {
    allocation_log record = {0};
    const dp_allocator allocator = counting_allocator(&record);
    dp_system *system = NULL;
    assert_ok(dp_create(&allocator, &system, 0, NULL));
    assert_ok(dp_advance_to(system, 1));
    dp_lyapunov *lyapunov = new_estimate(system);
    const dp_spectrum expected = spectrum_over(system, 100);
    assert_ok(dp_destroy(system));

    const size_t calls = record.calls;
    assert_ok(dp_lyapunov_advance_to(lyapunov, 100));
    assert_same_spectrum(spectrum_now(lyapunov), expected);
    assert_int_equal(record.calls, calls);
    assert_int_equal(record.live_blocks, 1);
    assert_ok(dp_lyapunov_destroy(lyapunov));
    assert_int_equal(record.live_bytes, 0);
}

static void assert_not_created(const dp_system *system, dp_status expected, const char *cause) {
    char message[DP_MESSAGE_SIZE];
    dp_lyapunov *lyapunov = (dp_lyapunov *)message;
    assert_status(dp_lyapunov_create(system, &lyapunov, sizeof message, message), expected);
    assert_null(lyapunov);
    assert_non_null(strstr(message, cause));
}

TEST(a_failed_creation_names_the_cause_and_leaks_nothing) {
    allocation_log record = {.failing_call = 2};
    const dp_allocator allocator = counting_allocator(&record);
    dp_system *system = NULL;
    assert_ok(dp_create(&allocator, &system, 0, NULL));
    assert_not_created(system, DP_ERROR_MEMORY, "out of memory");
    assert_not_created(NULL, DP_ERROR_NULL, "system");
    assert_status(dp_lyapunov_create(system, NULL, 0, NULL), DP_ERROR_NULL);

    assert_ok(dp_set_parameter(system, DP_M1, 1e-9));
    assert_ok(dp_add_force(system, no_force, NULL, NULL));
    assert_not_created(system, DP_ERROR_UNSUPPORTED, "m1 = 1e-09");
    assert_ok(dp_set_method(system, "rk4"));
    assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.99));
    assert_not_created(system, DP_ERROR_UNSUPPORTED, "damping_factor");
    assert_int_equal(record.live_blocks, 1);
    dp_destroy(system);
}

TEST(bad_input_is_refused_and_loses_nothing) {
    dp_system *system = new_system();
    dp_lyapunov *lyapunov = new_estimate(system);
    dp_spectrum spectrum;
    assert_ok(dp_lyapunov_advance_to(lyapunov, 1));
    const double durations[] = {-1, NAN, INFINITY, 1e61};
    for (size_t n = 0; n < COUNT_OF(durations); n++) {
        assert_fails(lyapunov, durations[n], DP_ERROR_ARGUMENT, "duration");
    }
    assert_same_spectrum(spectrum_now(lyapunov), spectrum_over(system, 1));
    assert_status(dp_lyapunov_advance_to(NULL, 1), DP_ERROR_NULL);
    assert_status(dp_lyapunov_get_spectrum(NULL, &spectrum), DP_ERROR_NULL);
    assert_status(dp_lyapunov_get_spectrum(lyapunov, NULL), DP_ERROR_NULL);
    assert_string_equal(dp_lyapunov_get_message(NULL), "lyapunov is NULL");
    assert_ok(dp_lyapunov_destroy(NULL));
    dp_lyapunov_destroy(lyapunov);
    dp_destroy(system);
}

TEST(runs_that_would_never_end_are_refused) {
    const struct {
        double drag;
        double spin;
        double duration;
        const char *cause;
    } cases[] = {{0, 0, 1e15, "duration"},
                 {1, 0, 1e30, "duration"},
                 {1e6, 0, 10, "drag"},
                 {0, 1e15, 10, "spin"}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        dp_system *system = new_variant(DP_M1, 1, (dp_state){2, 1, cases[n].spin, 0});
        set_drag(system, cases[n].drag);
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 5e4));
        dp_lyapunov *lyapunov = new_estimate(system);
        assert_fails(lyapunov, cases[n].duration, DP_ERROR_TOO_MANY_STEPS, cases[n].cause);
        assert_true(spectrum_now(lyapunov).duration > 0);
        dp_lyapunov_destroy(lyapunov);
        dp_destroy(system);
    }
}

TEST(a_run_goes_on_bit_for_bit_after_a_callback_fails_at_any_call) {
    enum { PLENTY = 1000000 };
    const double duration = 0.1;
    int calls_left = PLENTY;
    dp_system *system = new_system();
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-6));
    assert_ok(dp_add_force(system, failing_force, &calls_left, NULL));
    const dp_spectrum whole = spectrum_over(system, duration);
    const int calls = PLENTY - calls_left;
    for (int call = 0; call < calls; call++) {
        set_context("call %d", call);
        calls_left = call;
        dp_lyapunov *lyapunov = new_estimate(system);
        assert_fails(lyapunov, duration, DP_ERROR_CALLBACK, "returned 7");
        assert_true(spectrum_now(lyapunov).duration < duration);
        assert_ok(dp_lyapunov_advance_to(lyapunov, duration));
        assert_same_spectrum(spectrum_now(lyapunov), whole);
        dp_lyapunov_destroy(lyapunov);
    }
    dp_destroy(system);
}

static int32_t meddle(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state, (void)load;
    dp_lyapunov *lyapunov = *(dp_lyapunov **)user;
    dp_spectrum spectrum;
    return dp_lyapunov_advance_to(lyapunov, 5) != DP_ERROR_BUSY ||
           dp_lyapunov_destroy(lyapunov) != DP_ERROR_BUSY ||
           dp_lyapunov_get_spectrum(lyapunov, &spectrum) != DP_OK;
}

TEST(a_callback_may_read_its_estimate_but_not_change_it) {
    dp_system *system = new_system();
    dp_lyapunov *lyapunov = NULL;
    assert_ok(dp_add_force(system, meddle, &lyapunov, NULL));
    lyapunov = new_estimate(system);
    assert_ok(dp_lyapunov_advance_to(lyapunov, 0.05));
    assert_same_bits(spectrum_now(lyapunov).duration, 0.05);
    assert_ok(dp_lyapunov_destroy(lyapunov));
    dp_destroy(system);
}

TEST(the_horizon_is_the_time_of_exponential_growth) {
    const dp_spectrum chaotic = {.exponents = {2, 0, 0, -2}, .verdict = DP_CHAOTIC};
    assert_close(horizon_of(chaotic, 1e-3, 0.5), log(500) / 2, 1e-14);
    assert_close(horizon_of(chaotic, 0, 1), 26 * log(2), 1e-14);
    assert_same_bits(horizon_of(chaotic, 1e-30, 1), horizon_of(chaotic, 0, 1));
    assert_same_bits(horizon_of(chaotic, 2, 1), 0);
    assert_same_bits(horizon_of((dp_spectrum){.verdict = DP_REGULAR}, 1e-3, 1), INFINITY);
}

TEST(a_horizon_needs_a_verdict_and_sensible_errors) {
    dp_spectrum s = {.exponents = {1, 0, 0, -1}, .verdict = DP_CHAOTIC};
    double horizon = 0;
    assert_status(dp_predictability_horizon(NULL, 0, 1, &horizon), DP_ERROR_NULL);
    assert_status(dp_predictability_horizon(&s, 0, 1, NULL), DP_ERROR_NULL);
    const double bad[][2] = {{-1, 1}, {NAN, 1}, {INFINITY, 1}, {0, 0}, {0, NAN}, {0, INFINITY}};
    for (size_t n = 0; n < COUNT_OF(bad); n++) {
        assert_status(dp_predictability_horizon(&s, bad[n][0], bad[n][1], &horizon),
                      DP_ERROR_ARGUMENT);
    }
    s.exponents[0] = 0;
    assert_status(dp_predictability_horizon(&s, 0, 1, &horizon), DP_ERROR_ARGUMENT);
    s.verdict = 3;
    assert_status(dp_predictability_horizon(&s, 0, 1, &horizon), DP_ERROR_ARGUMENT);
    s.verdict = DP_UNDECIDED;
    assert_status(dp_predictability_horizon(&s, 0, 1, &horizon), DP_ERROR_NO_SOLUTION);
    assert_null(dp_verdict_name(-1));
    assert_null(dp_verdict_name(3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitting_a_run_changes_no_bit),
        cmocka_unit_test(a_budget_changes_no_bit_and_shows_progress),
        cmocka_unit_test(a_run_can_stop_short_of_an_earlier_goal),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_new_estimate_knows_nothing),
        cmocka_unit_test(an_estimate_is_one_block_and_outlives_its_system),
        cmocka_unit_test(a_failed_creation_names_the_cause_and_leaks_nothing),
        cmocka_unit_test(bad_input_is_refused_and_loses_nothing),
        cmocka_unit_test(runs_that_would_never_end_are_refused),
        cmocka_unit_test(a_run_goes_on_bit_for_bit_after_a_callback_fails_at_any_call),
        cmocka_unit_test(a_callback_may_read_its_estimate_but_not_change_it),
        cmocka_unit_test(the_horizon_is_the_time_of_exponential_growth),
        cmocka_unit_test(a_horizon_needs_a_verdict_and_sensible_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
