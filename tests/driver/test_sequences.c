/* Seeded random sequences of calls. Whatever came before, each move must match the same move of a
 * fresh system, with the same events on the way, and the ledger must balance. */
#include "fixtures.h"
#include "newton.h"

enum { SEQUENCES = 60, CALLS = 150, EVENT_KINDS = 3 };

typedef struct {
    uint64_t seed;
    dp_system *system;
    int32_t events[EVENT_KINDS]; /* Their ids, or 0. */
    int32_t force;
    dp_load couple;
} history;

static hit_list heard;
static hit_list expected;

static int choose(history *run, int count) {
    return (int)(random_bits(&run->seed) % (uint64_t)count);
}

static int32_t elbow_bend(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)user;
    *value = sin(state->theta1 - state->theta2 + 0.3);
    return 0;
}

static int32_t add_event(dp_system *system, int kind, int32_t action) {
    int32_t id = 0;
    assert_ok(kind == 0   ? dp_add_angle_event(system, 1, 0.2, DP_EITHER, action, &id)
              : kind == 1 ? dp_add_flip_event(system, DP_RISING, action, &id)
                          : dp_add_function_event(system, elbow_bend, NULL, 0, action, &id));
    return id;
}

static void toggle_event(history *run) {
    const int kind = choose(run, EVENT_KINDS);
    if (run->events[kind] == 0) {
        run->events[kind] = add_event(run->system, kind, choose(run, 2));
    } else {
        assert_ok(dp_remove_event(run->system, run->events[kind]));
        run->events[kind] = 0;
    }
}

static void toggle_force(history *run) {
    if (run->force == 0) {
        assert_ok(dp_add_force(run->system, constant_load, &run->couple, &run->force));
    } else {
        assert_ok(dp_remove_force(run->system, run->force));
        run->force = 0;
    }
}

static void change_something(history *run) {
    static const char *const methods[] = {"auto", "auto", "dop853", "gauss8", "rk4"};
    dp_system *system = run->system;
    const double share = random_between(&run->seed, 0, 1);
    switch (choose(run, 12)) {
    case 0:
        assert_ok(dp_set_method(system, methods[choose(run, COUNT_OF(methods))]));
        break;
    case 1:
        assert_ok(dp_set_formulation(system, choose(run, 2)));
        break;
    case 2:
        assert_ok(dp_set_parameter(system, DP_M1 + choose(run, 2), 1 + share));
        break;
    case 3:
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, share < 0.3 ? 1 + choose(run, 5) : 1e6));
        break;
    case 4:
        assert_ok(dp_set_ledger(system, share < 0.7));
        break;
    case 5:
        assert_ok(dp_set_time(system, 10 * share));
        break;
    case 6:
        start_from(system, random_state(&run->seed));
        break;
    case 7:
        toggle_force(run);
        break;
    case 8:
        run->couple.q1 = share;
        break;
    case 9:
        assert_ok(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, share < 0.5 ? 0 : share / 400));
        break;
    default:
        toggle_event(run);
    }
}

static dp_system *new_fresh_twin(const history *run) {
    double model[PARAMETER_COUNT];
    read_model(run->system, model);
    model[DP_TORQUE1] += run->force != 0 ? run->couple.q1 : 0;
    dp_system *twin = new_system();
    set_model(twin, model);
    start_from(twin, state_now(run->system));
    assert_ok(dp_set_time(twin, time_now(run->system)));
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        if (run->events[kind] != 0) {
            add_event(twin, kind, DP_CONTINUE);
        }
    }
    record_hits(twin, &expected);
    return twin;
}

static dp_status move(history *run) {
    const double duration = random_between(&run->seed, -0.15, 0.25);
    switch (choose(run, 5)) {
    case 0:
        return dp_step(run->system);
    case 1:
        return dp_resume(run->system);
    case 2:
        return dp_advance_to(run->system, time_now(run->system) + duration);
    default:
        return dp_advance_by(run->system, duration);
    }
}

static void check_move(history *run) {
    dp_system *twin = new_fresh_twin(run);
    const double start = time_now(twin);
    record_hits(run->system, &heard);
    const dp_status status = move(run);
    assert_at_most(0, status);
    const double end = time_now(run->system);
    assert_states_close(state_now(run->system), state_after(twin, end), 1e-8, 1e-7);

    /* The twin may or may not see the event that a stop ended on, or that this move started on. */
    size_t matched = 0;
    for (size_t i = 0; i < expected.count; i++) {
        const dp_hit hit = expected.hits[i];
        if (fabs(hit.t - start) > 1e-7 && fabs(hit.t - end) > 1e-7) {
            assert_at_most((double)matched + 1, (double)heard.count);
            assert_close(heard.hits[matched].t, hit.t, 1e-7);
            assert_int_equal(heard.hits[matched++].direction, hit.direction);
        }
    }
    assert_close((double)heard.count, (double)matched + (status == DP_STOPPED_AT_EVENT), 0);
    assert_at_most(1e-9, heard.count == 0 ? 1 : fabs(heard.hits[0].t - start));

    dp_ledger ledger;
    if (dp_get_ledger(run->system, &ledger) == DP_OK) {
        assert_close(ledger.error, 0, 1e-7);
    }
    assert_ok(dp_destroy(twin));
}

TEST(no_sequence_of_calls_leads_a_system_astray) {
    for (uint64_t sequence = 0; sequence < SEQUENCES; sequence++) {
        history run = {.seed = sequence};
        run.system = new_random_system(&run.seed, sequence % 16);
        assert_ok(dp_set_option(run.system, DP_OPTION_DT, 5e-4));
        for (int call = 0; call < CALLS; call++) {
            set_context("sequence %d, call %d", (int)sequence, call);
            if (choose(&run, 2) == 0) {
                change_something(&run);
            } else {
                check_move(&run);
            }
        }
        assert_ok(dp_destroy(run.system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sequence_of_calls_leads_a_system_astray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
