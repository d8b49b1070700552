/* What callbacks may do to their own system, and that const calls write nothing. */
#include "fixtures.h"

#include <stdlib.h>

static int visits;

static int32_t euler(dp_attempt *attempt, void *user) {
    (void)user;
    const dp_status status =
        dp_attempt_derivative(attempt, attempt->t, attempt->y, attempt->change);
    for (int i = 0; i < 4; i++) {
        attempt->change[i] *= attempt->h;
    }
    return status;
}

static int32_t rising_value(double t, const dp_state *state, double *value, void *user) {
    (void)state, (void)user;
    *value = t - 0.005;
    return 0;
}

static void try_every_change(dp_system *system) {
    const int32_t id = DP_M1;
    const double value = 2;
    const dp_canonical canonical = {0};
    const dp_integrator integrator = {.size = sizeof integrator, .attempt = euler};
    dp_state state = {0};
    const dp_status statuses[] = {
        dp_set_state(system, &state),
        dp_set_canonical(system, &canonical),
        dp_set_time(system, 1),
        dp_set_shape(system, DP_SHAPE_RODS),
        dp_set_parameter(system, id, value),
        dp_set_parameters(system, 1, &id, &value),
        dp_advance_to(system, 1),
        dp_advance_by(system, 1),
        dp_step(system),
        dp_resume(system),
        dp_sample(system, 1, &value, &state, NULL),
        dp_set_method(system, "rk4"),
        dp_set_integrator(system, &integrator, NULL),
        dp_set_formulation(system, DP_HAMILTONIAN),
        dp_set_option(system, DP_OPTION_DT, 0.1),
        dp_set_instruction_set(system, "scalar"),
        dp_set_ledger(system, 1),
        dp_add_force(system, no_load, NULL, NULL),
        dp_remove_force(system, 1),
        dp_add_angle_event(system, 1, 0, DP_EITHER, DP_STOP, NULL),
        dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL),
        dp_add_function_event(system, rising_value, NULL, DP_EITHER, DP_STOP, NULL),
        dp_remove_event(system, 1),
        dp_set_listener(system, NULL, NULL),
        dp_destroy(system),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        set_context("call %d", (int)i);
        assert_status(statuses[i], DP_ERROR_BUSY);
    }
    assert_non_null(strstr(dp_get_message(system), "callback"));
    assert_close(energy_now(system).total, 1.31, 0.1);
    visits++;
}

static int32_t meddling_force(double t, const dp_state *state, dp_load *load, void *user) {
    try_every_change(user);
    return no_load(t, state, load, NULL);
}

static int32_t meddling_function(double t, const dp_state *state, double *value, void *user) {
    try_every_change(user);
    return rising_value(t, state, value, NULL);
}

static int32_t meddling_listener(const dp_hit *hit, void *user) {
    (void)hit;
    try_every_change(user);
    return 0;
}

static int32_t meddling_method(dp_attempt *attempt, void *user) {
    try_every_change(user);
    return euler(attempt, NULL);
}

TEST(no_kind_of_callback_can_change_its_system) {
    dp_state ends[5];
    for (int kind = 0; kind < 5; kind++) {
        dp_system *system = new_system();
        const dp_integrator integrator = {.size = sizeof integrator,
                                          .attempt = kind == 1 ? meddling_method : euler};
        visits = 0;
        assert_ok(dp_set_integrator(system, &integrator, system));
        assert_ok(dp_set_ledger(system, 1));
        assert_ok(dp_add_force(system, kind == 2 ? meddling_force : no_load, system, NULL));
        assert_ok(dp_add_function_event(system, kind == 3 ? meddling_function : rising_value,
                                        system, DP_EITHER, DP_CONTINUE, NULL));
        assert_ok(dp_set_listener(system, kind == 4 ? meddling_listener : NULL, system));
        ends[kind] = state_after(system, 0.0105);
        assert_same_state(ends[kind], ends[0]);
        assert_true((visits > 0) == (kind > 0));
        assert_ok(dp_destroy(system));
    }
}

static int32_t drive_another_system(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state, (void)load;
    return dp_advance_to(user, t);
}

TEST(a_callback_can_run_another_system) {
    dp_system *inner = new_forced_system("auto");
    dp_system *outer = new_system();
    assert_ok(dp_add_force(outer, drive_another_system, inner, NULL));
    assert_close(state_after(outer, 1).theta1, -1.5991462460017583, 2e-12);
    assert_close(time_now(inner), 1, 0.1);
    assert_ok(dp_destroy(outer));
    assert_ok(dp_destroy(inner));
}

typedef struct {
    void *start;
    size_t size;
} block;

static void *allocate_and_note(size_t size, void *user) {
    block *noted = user;
    assert_null(noted->start);
    *noted = (block){malloc(size), size};
    return noted->start;
}

static void release_noted(void *start, size_t size, void *user) {
    (void)size, (void)user;
    free(start);
}

static void make_const_calls(const dp_system *system) {
    dp_state state = state_now(system);
    const dp_members members = {.size = sizeof members, .count = 1, .starts = &state};
    double y[4] = {1, 2, 3, 4};
    dp_canonical canonical;
    dp_momentum momentum;
    dp_points points;
    dp_ledger ledger;
    dp_hit hit;
    int32_t possible = 0;
    assert_ok(dp_derivative_of(system, DP_HAMILTONIAN, 0, y, y));
    assert_ok(dp_get_canonical(system, &canonical));
    assert_ok(dp_get_momentum(system, &momentum));
    assert_ok(dp_get_points(system, &points));
    assert_ok(dp_get_ledger(system, &ledger));
    assert_ok(dp_can_flip(system, &state, &possible));
    assert_ok(dp_ensemble_first_flip(system, &members, 0.1, y, NULL));
    assert_ok(dp_ensemble_advance(system, &members, 0.1, &state, NULL));
    assert_status(dp_get_hit(system, &hit), DP_ERROR_NO_SOLUTION);
    assert_status(dp_get_parameter(system, 99, y), DP_ERROR_ARGUMENT);
    state.omega1 = NAN;
    assert_status(dp_ensemble_advance(system, &members, 0.1, &state, NULL), DP_ERROR_MEMBER);
}

TEST(const_calls_leave_every_byte_of_the_system_alone) {
    static char before[60000];
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        block noted = {0};
        const dp_allocator allocator = {allocate_and_note, release_noted, &noted};
        dp_system *system = NULL;
        assert_ok(dp_create(&allocator, &system, 0, NULL));
        assert_ok(dp_set_method(system, METHODS[m]));
        assert_ok(dp_set_ledger(system, 1));
        if (m % 2 == 1) {
            assert_ok(dp_add_force(system, no_load, NULL, NULL));
        }
        assert_ok(dp_advance_to(system, 0.1234));
        assert_true(noted.size <= sizeof before);
        memcpy(before, noted.start, noted.size);
        make_const_calls(system);
        assert_memory_equal(before, noted.start, noted.size);
        assert_ok(dp_destroy(system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_of_callback_can_change_its_system),
        cmocka_unit_test(a_callback_can_run_another_system),
        cmocka_unit_test(const_calls_leave_every_byte_of_the_system_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
