/* Ensembles: every member has the bits of its own run through a dp_system. */
#include "fixtures.h"

#include <pthread.h>

/* A prime count leaves idle lanes at every width. */
enum { MEMBERS = 37, TIMES = 6 };

static const char *const SETS[] = {"scalar", "sse2", "avx2", "avx512", "neon", "wasm"};

typedef struct {
    const char *method;
    unsigned forces;
    double tolerance;
    double duration;
    size_t varied_count;
    int32_t varied[PARAMETER_COUNT];
} scene;

typedef struct {
    dp_state ends[MEMBERS];
    dp_state samples[MEMBERS][TIMES];
    double flips[MEMBERS];
} results;

static dp_state starts[MEMBERS];
static double values[MEMBERS * PARAMETER_COUNT];
static double times[TIMES];

static dp_system *new_scene_system(const scene *plan) {
    uint64_t seed = plan->forces;
    dp_system *system = plan->forces == 0 ? new_system() : new_random_system(&seed, plan->forces);
    assert_ok(dp_set_method(system, plan->method));
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, plan->tolerance));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.007));
    return system;
}

/* Members differ widely in cost, and some lack forces that their neighbours have. */
static dp_members cast_members(const scene *plan) {
    uint64_t seed = 11;
    for (size_t k = 0; k < MEMBERS; k++) {
        double model[PARAMETER_COUNT];
        random_parameters(&seed, k % 3 == 0 ? GRAVITY_ONLY : (unsigned)k % 16, model);
        for (size_t v = 0; v < plan->varied_count; v++) {
            values[k * plan->varied_count + v] = model[plan->varied[v]];
        }
        starts[k] = random_state(&seed);
    }
    starts[2] = (dp_state){0, 0, 0, 0};
    starts[5] = (dp_state){1e-12, 0, 0, 0};
    starts[9] = (dp_state){1e9, -1e12, 1, 2};
    starts[14] = (dp_state){PI / 2, PI / 2, 0, 0};
    starts[17] = (dp_state){0.2, PI, 0, 1};
    starts[20] = (dp_state){0.1, -0.2, 0, 0};
    starts[23] = (dp_state){1, 1, 9, -12};
    const double fractions[TIMES] = {0, 1e-3, 0.4, 0.4, 0.401, 1};
    for (size_t i = 0; i < TIMES; i++) {
        times[i] = fractions[i] * plan->duration;
    }
    return (dp_members){.size = sizeof(dp_members),
                        .count = MEMBERS,
                        .starts = starts,
                        .varied_count = plan->varied_count,
                        .varied = plan->varied,
                        .values = values};
}

static void run_alone(const scene *plan, results *found) {
    for (size_t k = 0; k < MEMBERS; k++) {
        dp_system *system = new_scene_system(plan);
        assert_ok(dp_set_parameters(system, plan->varied_count, plan->varied,
                                    values + k * plan->varied_count));
        start_from(system, starts[k]);
        assert_ok(dp_sample(system, TIMES, times, found->samples[k], NULL));
        found->ends[k] = state_now(system);

        assert_ok(dp_set_time(system, 0));
        start_from(system, starts[k]);
        assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
        const dp_status status = dp_advance_to(system, plan->duration);
        assert_true(status >= 0);
        found->flips[k] = status == DP_OK ? INFINITY : time_now(system);
        assert_ok(dp_destroy(system));
    }
}

typedef struct {
    const dp_system *system;
    dp_members members;
    size_t first;
    size_t count;
    results *found;
    bool ok;
} slice;

static void *run_slice(void *argument) {
    slice *part = argument;
    dp_members members = part->members;
    members.count = part->count;
    members.starts += part->first;
    members.values += part->first * members.varied_count;
    const double duration = times[TIMES - 1];
    results *found = part->found;
    part->ok = dp_ensemble_advance(part->system, &members, duration, found->ends + part->first,
                                   NULL) == DP_OK &&
               dp_ensemble_sample(part->system, &members, TIMES, times,
                                  (dp_state *)(found->samples + part->first), NULL) == DP_OK &&
               dp_ensemble_first_flip(part->system, &members, duration, found->flips + part->first,
                                      NULL) == DP_OK;
    return NULL;
}

static void assert_same_results(const results *actual, const results *expected, const char *name) {
    for (size_t k = 0; k < MEMBERS; k++) {
        set_context("%s, member %d", name, (int)k);
        assert_same_state(actual->ends[k], expected->ends[k]);
        for (size_t i = 0; i < TIMES; i++) {
            assert_same_state(actual->samples[k][i], expected->samples[k][i]);
        }
        assert_same_bits(actual->flips[k], expected->flips[k]);
    }
}

static void check_scene(const scene *plan, size_t slice_size) {
    static results expected;
    static results actual;
    const dp_members members = cast_members(plan);
    run_alone(plan, &expected);
    dp_system *system = new_scene_system(plan);

    /* None of this may matter. */
    assert_ok(dp_advance_to(system, 0.123));
    assert_ok(dp_set_ledger(system, 1));
    assert_ok(dp_add_angle_event(system, 1, 0, DP_EITHER, DP_STOP, NULL));

    for (size_t s = 0; s < COUNT_OF(SETS); s++) {
        if (dp_set_instruction_set(system, SETS[s]) == DP_ERROR_UNSUPPORTED) {
            assert_true(s > 0);
            continue;
        }
        char name[120];
        snprintf(name, sizeof name, "%s, %s, forces %u, tol %g, %d varied, %g s", SETS[s],
                 plan->method, plan->forces, plan->tolerance, (int)plan->varied_count,
                 plan->duration);
        set_context("%s", name);
        memset(&actual, 0xFF, sizeof actual);
        for (size_t first = 0; first < MEMBERS; first += slice_size) {
            const size_t count = MEMBERS - first < slice_size ? MEMBERS - first : slice_size;
            slice part = {system, members, first, count, &actual, false};
            run_slice(&part);
            assert_true(part.ok);
        }
        assert_same_results(&actual, &expected, name);
    }
    assert_ok(dp_destroy(system));
}

TEST(members_match_their_own_runs_with_every_force_and_tolerance) {
    const double tolerances[] = {DBL_EPSILON, 1e-12, 1e-8, 1e-5, 1e-3};
    for (unsigned forces = 0; forces < 20; forces++) {
        const scene plan = {"auto", forces % 16, tolerances[forces % 5], forces % 3 == 1 ? -2 : 5,
                            0,      {0}};
        check_scene(&plan, MEMBERS);
    }
}

TEST(slices_of_any_size_give_the_same_bits) {
    const size_t sizes[] = {1, 2, 3, 5, 8, 17};
    const scene plan = {"auto", GRAVITY_ONLY, DBL_EPSILON, 3, 1, {DP_M2}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_scene(&plan, sizes[i]);
    }
}

TEST(members_can_have_their_own_parameters_and_torques) {
    scene plans[] = {
        {"auto", GRAVITY_ONLY, DBL_EPSILON, 3, 3, {DP_L2, DP_M1, DP_GRAVITY}},
        {"auto", GRAVITY_ONLY, 1e-8, 1.0 / 60, 2, {DP_TORQUE2, DP_TORQUE1}},
        {"auto", WITH_DAMPING, 1e-10, 2, 2, {DP_TORQUE1, DP_TORQUE2}},
        {"auto", GRAVITY_ONLY, 1e-13, -2, 2, {DP_DRAG2, DP_WIND_FORCE}},
        {"auto", WITH_EVERY_FORCE, DBL_EPSILON, 3, PARAMETER_COUNT, {0}},
    };
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        plans[COUNT_OF(plans) - 1].varied[id] = PARAMETER_COUNT - 1 - id;
    }
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        check_scene(&plans[i], MEMBERS);
    }
}

TEST(members_that_settle_match_their_own_runs) {
    const scene plan = {"auto", WITH_DAMPING | WITH_WIND, 1e-4, 1000, 0, {0}};
    check_scene(&plan, MEMBERS);
}

TEST(a_zero_duration_returns_the_starts) {
    const scene plan = {"auto", GRAVITY_ONLY, DBL_EPSILON, 0, 0, {0}};
    check_scene(&plan, MEMBERS);
}

TEST(other_methods_match_their_own_runs) {
    for (size_t m = 1; m < METHOD_COUNT; m++) {
        const scene plan = {METHODS[m], WITH_FIELD, 1e-9, m % 2 == 0 ? -0.5 : 0.5, 1, {DP_TORQUE1}};
        check_scene(&plan, 20);
    }
}

TEST(threads_share_one_system) {
    static results expected;
    static results actual;
    enum { THREADS = 4, SHARE = 10 };
    for (size_t m = 0; m < 2; m++) {
        const scene plan = {METHODS[m], WITH_WIND, 1e-12, 10, 1, {DP_M1}};
        const dp_members members = cast_members(&plan);
        run_alone(&plan, &expected);
        dp_system *system = new_scene_system(&plan);
        pthread_t threads[THREADS];
        slice parts[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            const size_t count = i < THREADS - 1 ? SHARE : MEMBERS - i * SHARE;
            parts[i] = (slice){system, members, i * SHARE, count, &actual, false};
            assert_int_equal(pthread_create(&threads[i], NULL, run_slice, &parts[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_true(parts[i].ok);
        }
        assert_same_results(&actual, &expected, METHODS[m]);
        assert_ok(dp_destroy(system));
    }
}

TEST(members_can_advance_in_place) {
    static results expected;
    for (size_t m = 0; m < 3; m++) {
        const scene plan = {METHODS[m], GRAVITY_ONLY, 1e-10, 1, 0, {0}};
        const dp_members members = cast_members(&plan);
        run_alone(&plan, &expected);
        dp_system *system = new_scene_system(&plan);
        assert_ok(dp_ensemble_advance(system, &members, 1, starts, NULL));
        assert_memory_equal(starts, expected.ends, sizeof starts);
        assert_ok(dp_destroy(system));
    }
}

/* Spoils four members, and gives the status that each member should get. */
static void spoil_members(const char *method, dp_status expected[MEMBERS]) {
    memset(expected, 0, MEMBERS * sizeof *expected);
    starts[0].theta2 = NAN;
    starts[MEMBERS - 1].omega1 = INFINITY;
    expected[0] = expected[MEMBERS - 1] = DP_ERROR_STATE;
    values[7] = -1;
    expected[7] = DP_ERROR_PARAMETER;
    starts[12] = (dp_state){0, 0.1, 1e15, -1e14};
    expected[12] = is_adaptive(method) ? DP_ERROR_TOO_MANY_STEPS : DP_ERROR_STEP_TOO_LONG;
}

TEST(a_bad_member_spoils_no_other) {
    static results expected;
    static results actual;
    for (size_t kind = 0; kind < 3 * COUNT_OF(SETS); kind++) {
        const scene plan = {METHODS[kind % 3], GRAVITY_ONLY, 1e-10, 1, 1, {DP_M2}};
        dp_system *system = new_scene_system(&plan);
        if (dp_set_instruction_set(system, SETS[kind / 3]) != DP_OK) {
            assert_ok(dp_destroy(system));
            continue;
        }
        const dp_members members = cast_members(&plan);
        run_alone(&plan, &expected);
        dp_status wanted[MEMBERS];
        dp_status got[3][MEMBERS];
        spoil_members(plan.method, wanted);
        assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 1000));
        assert_status(dp_ensemble_advance(system, &members, 1, actual.ends, got[0]),
                      DP_ERROR_MEMBER);
        assert_status(
            dp_ensemble_sample(system, &members, TIMES, times, (dp_state *)actual.samples, got[1]),
            DP_ERROR_MEMBER);
        assert_status(dp_ensemble_first_flip(system, &members, 1, actual.flips, got[2]),
                      DP_ERROR_MEMBER);
        for (size_t k = 0; k < MEMBERS; k++) {
            set_context("%s, %s, member %d", plan.method, SETS[kind / 3], (int)k);
            assert_status(got[0][k], wanted[k]);
            assert_status(got[1][k], wanted[k]);
            if (wanted[k] == DP_OK) {
                assert_same_state(actual.ends[k], expected.ends[k]);
                assert_same_state(actual.samples[k][3], expected.samples[k][3]);
                assert_same_bits(actual.flips[k], expected.flips[k]);
            } else {
                assert_same_state(actual.ends[k], starts[k]);
                assert_true(isnan(actual.samples[k][1].theta1) &&
                            isnan(actual.samples[k][5].omega2));
                assert_true(isnan(actual.flips[k]) == (got[2][k] < 0));
            }
            /* The fast member may flip before it fails. */
            assert_true(k == 12 || got[2][k] == wanted[k]);
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(the_budget_applies_to_each_member) {
    static results actual;
    for (size_t m = 0; m < 2; m++) {
        const scene plan = {METHODS[m], GRAVITY_ONLY, 1e-9, 1, 0, {0}};
        const dp_members members = cast_members(&plan);
        dp_system *system = new_scene_system(&plan);
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 25));
        dp_status got[3][MEMBERS];
        assert_status(dp_ensemble_advance(system, &members, 1, actual.ends, got[0]),
                      DP_BUDGET_SPENT);
        assert_status(
            dp_ensemble_sample(system, &members, TIMES, times, (dp_state *)actual.samples, got[1]),
            DP_BUDGET_SPENT);
        assert_true(dp_ensemble_first_flip(system, &members, 1, actual.flips, got[2]) >= 0);
        for (size_t k = 0; k < MEMBERS; k++) {
            set_context("%s, member %d", plan.method, (int)k);
            dp_state alone[TIMES];
            size_t filled = 0;
            assert_ok(dp_set_time(system, 0));
            start_from(system, starts[k]);
            const dp_status status = dp_sample(system, TIMES, times, alone, &filled);
            assert_status(got[0][k], status);
            assert_status(got[1][k], status);
            assert_same_state(actual.ends[k], status == DP_OK ? alone[TIMES - 1] : starts[k]);
            for (size_t i = 0; i < TIMES; i++) {
                assert_true(isnan(actual.samples[k][i].theta1) == (i >= filled));
            }
            assert_true(isnan(actual.flips[k]) == (got[2][k] == DP_BUDGET_SPENT));
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(members_feel_the_systems_callbacks_and_damping_factor) {
    dp_load couple = {.q2 = 15};
    for (size_t m = 1; m < 3; m++) {
        dp_system *system = new_system_with(m == 1 ? "auto" : "rk4");
        assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, m == 1 ? 1 : 0.9999));
        assert_ok(dp_add_force(system, constant_load, &couple, NULL));
        const dp_state start = {0, 0, 0, 0};
        const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
        dp_state end;
        double flip = NAN;
        assert_ok(dp_ensemble_advance(system, &members, 2, &end, NULL));
        assert_ok(dp_ensemble_first_flip(system, &members, 2, &flip, NULL));
        assert_at_most(flip, 2);
        start_from(system, start);
        assert_same_state(end, state_after(system, 2));
        assert_ok(dp_destroy(system));
    }
}

typedef struct {
    size_t calls;
    size_t finished;
    size_t cancel_after;
} progress_log;

static int32_t note_progress(size_t finished, void *user) {
    progress_log *seen = user;
    assert_in_range(finished, seen->finished, MEMBERS);
    seen->calls++;
    seen->finished = finished;
    return finished >= seen->cancel_after;
}

TEST(progress_is_reported_and_can_cancel_the_unfinished_members) {
    static results expected;
    static results actual;
    for (size_t kind = 0; kind < 6; kind++) {
        const scene plan = {METHODS[kind % 2], GRAVITY_ONLY, 1e-6, 100, 0, {0}};
        const size_t cancel_points[] = {SIZE_MAX, 0, 10};
        progress_log seen = {.cancel_after = cancel_points[kind / 2]};
        dp_members members = cast_members(&plan);
        dp_system *system = new_scene_system(&plan);
        assert_ok(dp_ensemble_advance(system, &members, 100, expected.ends, NULL));
        members.progress = note_progress;
        members.user = &seen;
        dp_status statuses[MEMBERS];
        set_context("%s, case %d", plan.method, (int)kind);
        assert_status(dp_ensemble_advance(system, &members, 100, actual.ends, statuses),
                      kind < 2 ? DP_OK : DP_ERROR_CALLBACK);
        assert_true(kind < 2 ? seen.calls > 1 : kind >= 4 || seen.calls == 1);
        size_t complete = 0;
        for (size_t k = 0; k < MEMBERS; k++) {
            assert_true(statuses[k] == DP_OK || statuses[k] == DP_ERROR_CALLBACK);
            assert_same_state(actual.ends[k], statuses[k] == DP_OK ? expected.ends[k] : starts[k]);
            complete += statuses[k] == DP_OK;
        }
        assert_int_equal(complete, kind < 2 ? MEMBERS : seen.finished);
        assert_ok(dp_destroy(system));
    }
}

TEST(a_bad_request_is_refused_before_any_member_runs) {
    const scene plan = {"auto", GRAVITY_ONLY, 1e-9, 1, 2, {DP_M1, DP_M2}};
    const dp_members good = cast_members(&plan);
    const int32_t twice[] = {DP_M1, DP_M1};
    const int32_t unknown[] = {DP_M1, DP_CART_MAX + 1};
    dp_members bad[] = {good, good, good, good, good, good};
    bad[0].starts = NULL;
    bad[1].varied = NULL;
    bad[2].values = NULL;
    bad[3].size = 0;
    bad[4].varied = twice;
    bad[5].varied = unknown;
    dp_system *system = new_system();
    static results untouched;
    static results found;
    dp_state *samples = (dp_state *)found.samples;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        set_context("request %d", (int)i);
        const dp_status expected = i < 3 ? DP_ERROR_NULL : DP_ERROR_ARGUMENT;
        assert_status(dp_ensemble_advance(system, &bad[i], 1, found.ends, NULL), expected);
        assert_status(dp_ensemble_sample(system, &bad[i], TIMES, times, samples, NULL), expected);
        assert_status(dp_ensemble_first_flip(system, &bad[i], 1, found.flips, NULL), expected);
    }
    const double lists[][2] = {{2, 1}, {-1, 1}, {1, NAN}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_status(dp_ensemble_sample(system, &good, 2, lists[i], samples, NULL),
                      DP_ERROR_ARGUMENT);
    }
    assert_status(dp_ensemble_sample(system, &good, 2, NULL, samples, NULL), DP_ERROR_NULL);
    assert_status(dp_ensemble_advance(system, &good, NAN, found.ends, NULL), DP_ERROR_ARGUMENT);
    assert_status(dp_ensemble_first_flip(system, &good, INFINITY, found.flips, NULL),
                  DP_ERROR_ARGUMENT);

    dp_members nobody = good;
    nobody.count = 0;
    assert_ok(dp_ensemble_advance(system, &nobody, 1, found.ends, NULL));
    assert_ok(dp_ensemble_sample(system, &good, 0, times, samples, NULL));
    assert_memory_equal(&found, &untouched, sizeof found);
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_match_their_own_runs_with_every_force_and_tolerance),
        cmocka_unit_test(slices_of_any_size_give_the_same_bits),
        cmocka_unit_test(members_can_have_their_own_parameters_and_torques),
        cmocka_unit_test(members_that_settle_match_their_own_runs),
        cmocka_unit_test(a_zero_duration_returns_the_starts),
        cmocka_unit_test(other_methods_match_their_own_runs),
        cmocka_unit_test(threads_share_one_system),
        cmocka_unit_test(members_can_advance_in_place),
        cmocka_unit_test(a_bad_member_spoils_no_other),
        cmocka_unit_test(the_budget_applies_to_each_member),
        cmocka_unit_test(members_feel_the_systems_callbacks_and_damping_factor),
        cmocka_unit_test(progress_is_reported_and_can_cancel_the_unfinished_members),
        cmocka_unit_test(a_bad_request_is_refused_before_any_member_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
