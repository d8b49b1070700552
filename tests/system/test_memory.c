/* Allocation: only at creation, and never leaked. */
#include "fixtures.h"

TEST(nothing_is_allocated_after_creation) {
    static hit_list heard;
    allocation_log record = {0};
    const dp_allocator allocator = counting_allocator(&record);
    dp_system *system = NULL;
    assert_ok(dp_create(&allocator, &system, 0, NULL));
    const size_t calls = record.calls;
    assert_true(calls > 0);

    assert_ok(dp_set_ledger(system, 1));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, NULL));
    record_hits(system, &heard);
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        assert_ok(dp_set_method(system, METHODS[m]));
        if (m > 0) {
            assert_ok(dp_add_force(system, no_load, NULL, NULL));
        }
        assert_ok(dp_set_parameter(system, DP_DRAG1, 0.01 * (double)m));
        assert_ok(dp_step(system));
        assert_ok(dp_advance_by(system, 1));
        const double times[] = {time_now(system) - 0.1, time_now(system) - 0.2};
        dp_state states[2];
        assert_ok(dp_sample(system, 2, times, states, NULL));

        const dp_members members = {.size = sizeof members, .count = 2, .starts = states};
        double flips[2];
        assert_ok(dp_ensemble_first_flip(system, &members, 0.1, flips, NULL));
        assert_ok(dp_ensemble_advance(system, &members, 0.1, states, NULL));
    }
    assert_int_equal(record.calls, calls);
    assert_ok(dp_destroy(system));
    assert_int_equal(record.live_blocks, 0);
    assert_int_equal(record.live_bytes, 0);
}

TEST(each_allocation_can_fail_without_a_leak) {
    dp_status status = DP_ERROR_MEMORY;
    for (size_t failing = 1; status != DP_OK; failing++) {
        allocation_log record = {.failing_call = failing};
        const dp_allocator allocator = counting_allocator(&record);
        char message[DP_MESSAGE_SIZE] = "";
        dp_system *system = (dp_system *)&record;
        status = dp_create(&allocator, &system, sizeof message, message);
        assert_status(status, record.calls >= failing ? DP_ERROR_MEMORY : DP_OK);
        assert_true((system == NULL) == (status != DP_OK));
        assert_true((strstr(message, "allocat") != NULL) == (status != DP_OK));
        assert_ok(dp_destroy(system));
        assert_int_equal(record.live_blocks, 0);
    }
}

TEST(a_creation_message_is_cut_to_its_buffer) {
    for (size_t size = 0; size < 8; size++) {
        allocation_log record = {.failing_call = 1};
        const dp_allocator allocator = counting_allocator(&record);
        char message[] = "########";
        dp_system *system = NULL;
        assert_status(dp_create(&allocator, &system, size, message), DP_ERROR_MEMORY);
        assert_int_equal(message[size], '#');
        assert_int_equal(strlen(message), size == 0 ? 8 : size - 1);
    }
}

TEST(an_incomplete_allocator_is_refused) {
    allocation_log record = {0};
    dp_allocator halves[] = {counting_allocator(&record), counting_allocator(&record)};
    halves[0].allocate = NULL;
    halves[1].release = NULL;
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        char message[DP_MESSAGE_SIZE] = "";
        dp_system *system = NULL;
        assert_status(dp_create(&halves[i], &system, sizeof message, message), DP_ERROR_NULL);
        assert_non_null(strstr(message, "allocator"));
        assert_status(dp_create(&halves[i], &system, 99, NULL), DP_ERROR_NULL);
    }
    assert_int_equal(record.calls, 0);
}

/* Hands out memory with no more than malloc's alignment, full of stale bytes. */
static void *allocate_in_arena(size_t size, void *user) {
    assert_true(size <= 60000);
    return memset(user, 0xFF, size);
}

static void release_in_arena(void *block, size_t size, void *user) {
    (void)size;
    assert_ptr_equal(block, user);
}

TEST(a_system_needs_no_more_than_mallocs_alignment) {
    static _Alignas(64) char arena[60064];
    for (size_t offset = 0; offset < 64; offset += _Alignof(max_align_t)) {
        const dp_allocator allocator = {allocate_in_arena, release_in_arena, arena + offset};
        dp_system *system = NULL;
        assert_ok(dp_create(&allocator, &system, 0, NULL));
        assert_close(state_after(system, 10).theta1, 0.43248633775803674, 5e-11);
        assert_ok(dp_destroy(system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_allocated_after_creation),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak),
        cmocka_unit_test(a_creation_message_is_cut_to_its_buffer),
        cmocka_unit_test(an_incomplete_allocator_is_refused),
        cmocka_unit_test(a_system_needs_no_more_than_mallocs_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
