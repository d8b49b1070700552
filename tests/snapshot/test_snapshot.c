/* What dp_save and dp_restore refuse, and what they do with code. */
#include "scenes.h"
#include "support.h"

static void check_refused_cleanly(dp_system *system, const snapshot *given, dp_status status,
                                  const char *cause) {
    const snapshot before = snapshot_of(system);
    assert_refused(system, dp_restore(system, given->size, given->bytes), status, cause);
    const snapshot after = snapshot_of(system);
    assert_true(same_snapshots(&before, &after));
}

static snapshot saved_scene(const char *method, unsigned code, double t) {
    dp_system *system = new_scene(method, code, t);
    const snapshot saved = snapshot_of(system);
    dp_destroy(system);
    return saved;
}

TEST(a_small_buffer_is_left_alone) {
    dp_system *system = new_scene("taylor", NO_CODE, 0.7);
    snapshot saved = {0};
    const snapshot blank = {0};
    size_t needed = 0;
    assert_ok(dp_save(system, 0, NULL, &needed));
    assert_status(dp_save(system, needed - 1, saved.bytes, &saved.size), DP_ERROR_CAPACITY);
    assert_int_equal(saved.size, needed);
    assert_memory_equal(saved.bytes, blank.bytes, sizeof blank.bytes);
    assert_ok(dp_save(system, needed, saved.bytes, &saved.size));
    assert_memory_equal(saved.bytes, "DPND\2\0\0\0", 8);
    assert_memory_equal(saved.bytes + needed, blank.bytes, sizeof blank.bytes - needed);

    assert_status(dp_save(NULL, needed, saved.bytes, &needed), DP_ERROR_NULL);
    assert_status(dp_save(system, needed, NULL, &needed), DP_ERROR_NULL);
    assert_status(dp_save(system, needed, saved.bytes, NULL), DP_ERROR_NULL);
    assert_status(dp_restore(NULL, needed, saved.bytes), DP_ERROR_NULL);
    assert_refused(system, dp_restore(system, needed, NULL), DP_ERROR_NULL, "buffer");
    assert_refused(system, dp_restore(system, 0, NULL), DP_ERROR_SNAPSHOT, "truncated");
    dp_destroy(system);
}

TEST(every_truncation_and_every_flipped_bit_is_refused) {
    dp_system *system = new_scene("rk4", NO_CODE, 0.1);
    const snapshot saved = saved_scene("taylor", NO_CODE, 0.7);
    snapshot damaged = saved;
    for (damaged.size = 0; damaged.size < saved.size; damaged.size++) {
        check_refused_cleanly(system, &damaged, DP_ERROR_SNAPSHOT, "truncated");
    }
    for (size_t bit = 0; bit < 8 * saved.size; bit++) {
        damaged = saved;
        damaged.bytes[bit / 8] ^= 1U << (bit % 8);
        check_refused_cleanly(system, &damaged, DP_ERROR_SNAPSHOT,
                              bit / 8 < 12 ? "snapshot" : "checksum");
    }
    damaged = saved;
    damaged.size++;
    check_refused_cleanly(system, &damaged, DP_ERROR_SNAPSHOT, "too long");
    dp_destroy(system);
}

TEST(a_right_checksum_does_not_excuse_a_newer_version_or_a_wrong_length) {
    dp_system *system = new_system();
    const snapshot saved = saved_scene("taylor", NO_CODE, 0.7);
    snapshot forged = saved;
    seal(&forged);
    assert_true(same_snapshots(&forged, &saved));
    forged.bytes[4] = 3;
    seal(&forged);
    check_refused_cleanly(system, &forged, DP_ERROR_SNAPSHOT, "version 3, which is newer");
    for (size_t size = 20; size < saved.size + 16; size++) {
        forged = saved;
        forged.size = size;
        seal(&forged);
        if (size != saved.size) {
            check_refused_cleanly(system, &forged, DP_ERROR_SNAPSHOT, "corrupt");
        }
    }
    dp_destroy(system);
}

static void check_forgery(dp_system *system, snapshot *forged) {
    seal(forged);
    if (dp_restore(system, forged->size, forged->bytes) != DP_OK) {
        return;
    }
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 2));
    assert_ok(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, 0));
    const double frames[] = {1e-5, 0.01};
    for (size_t n = 0; n < COUNT_OF(frames); n++) {
        (void)dp_advance_by(system, frames[n]);
        const dp_state state = state_now(system);
        assert_true(isfinite(state.theta1 + state.theta2 + state.omega1 + state.omega2));
    }
}

TEST(a_hostile_number_in_any_place_is_refused_or_harmless) {
    const double hostile[] = {NAN, -INFINITY, 1e300, -1e100, -1e14, 5e-324, 0, 0.3};
    const char *methods[] = {"taylor", "dop853", "gauss4"};
    dp_system *system = new_system_with_code(TURNING);
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        const snapshot saved = saved_scene(methods[method], TURNING, 0.7003);
        for (size_t place = 12; place + 16 <= saved.size; place++) {
            for (size_t n = 0; n < COUNT_OF(hostile); n++) {
                set_context("%s, %g at byte %zu", methods[method], hostile[n], place);
                snapshot forged = saved;
                memcpy(&forged.bytes[place], &hostile[n], sizeof(double));
                check_forgery(system, &forged);
            }
        }
    }
    dp_destroy(system);
}

TEST(code_must_match_the_saved_systems) {
    for (unsigned saved_code = 0; saved_code < CODE_COMBINATIONS; saved_code++) {
        const snapshot saved = saved_scene(NULL, saved_code, 0.1);
        for (unsigned code = 0; code < CODE_COMBINATIONS; code++) {
            set_context("code %u saved, %u attached", saved_code, code);
            dp_system *system = new_system_with_code(code);
            const unsigned difference = code ^ saved_code;
            if (difference == 0) {
                assert_ok(dp_restore(system, saved.size, saved.bytes));
            } else if ((difference & SPRING) != 0) {
                check_refused_cleanly(system, &saved, DP_ERROR_UNSUPPORTED, "force callbacks");
            } else {
                check_refused_cleanly(system, &saved, DP_ERROR_UNSUPPORTED,
                                      (difference & TURNING) != 0 ? "event functions"
                                                                  : "custom integrator");
            }
            dp_destroy(system);
        }
    }
}

static int32_t note_event(const dp_hit *hit, void *user) {
    *(int32_t *)user = hit->event;
    return 0;
}

static int32_t latest_event(const dp_system *system) {
    dp_hit hit;
    assert_ok(dp_get_hit(system, &hit));
    return hit.event;
}

TEST(callbacks_keep_their_ids_and_angle_events_give_way) {
    /* Saved as flip 1, function 2 and force 3; attached as force 1 and function 4. */
    dp_system *original = new_system();
    assert_ok(dp_add_flip_event(original, DP_EITHER, DP_STOP, NULL));
    assert_ok(dp_add_function_event(original, upper_rate, NULL, DP_EITHER, DP_STOP, NULL));
    assert_ok(dp_add_force(original, elbow_spring, NULL, NULL));
    start_from(original, (dp_state){2, 3, 0.5, 6});
    dp_system *system = new_system_with_code(SPRING);
    int32_t heard = 0;
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    assert_ok(dp_add_function_event(system, upper_rate, NULL, DP_RISING, DP_CONTINUE, NULL));
    assert_ok(dp_set_listener(system, note_event, &heard));
    const int32_t new_id[] = {0, 5, 4};
    unsigned fired = 0;

    assert_status(dp_advance_to(original, 100), DP_STOPPED_AT_EVENT);
    for (int stop = 0; stop < 10; stop++) {
        const snapshot saved = snapshot_of(original);
        assert_ok(dp_restore(system, saved.size, saved.bytes));
        assert_int_equal(latest_event(system), new_id[latest_event(original)]);
        assert_status(dp_resume(original), DP_STOPPED_AT_EVENT);
        assert_status(dp_resume(system), DP_STOPPED_AT_EVENT);
        assert_same_state(state_now(system), state_now(original));
        assert_int_equal(heard, new_id[latest_event(original)]);
        fired |= (unsigned)latest_event(original);
    }
    assert_int_equal(fired, 3);
    assert_ok(dp_remove_force(system, 1));
    assert_ok(dp_remove_event(system, 4));
    assert_ok(dp_remove_event(system, 5));
    assert_ok(dp_advance_by(system, 10));
    dp_destroy(original);
    dp_destroy(system);
}

typedef struct {
    dp_system *running;
    dp_system *other;
    snapshot saved;
    int calls;
} intruder;

static int32_t intrude(const dp_hit *hit, void *user) {
    (void)hit;
    intruder *in = user;
    size_t size = 0;
    dp_reactions reactions;
    assert_refused(in->other, dp_copy(in->other, in->running), DP_ERROR_BUSY, "callback");
    assert_status(dp_copy(in->running, in->other), DP_ERROR_BUSY);
    assert_status(dp_save(in->running, 0, NULL, &size), DP_ERROR_BUSY);
    assert_status(dp_restore(in->running, in->saved.size, in->saved.bytes), DP_ERROR_BUSY);
    assert_status(dp_apply_impulse(in->running, 1, 1, 1, 1), DP_ERROR_BUSY);
    assert_ok(dp_get_reactions(in->running, &reactions));
    in->calls++;
    return 0;
}

static int32_t no_force(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state, (void)load, (void)user;
    return 0;
}

TEST(ids_that_wrap_pass_over_the_live_ones) {
    dp_system *system = new_system();
    int32_t ids[4];
    assert_ok(dp_add_force(system, no_force, NULL, &ids[0]));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, &ids[1]));
    snapshot saved = snapshot_of(system);
    /* The latest id is the only number that this changes. */
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, &ids[2]));
    assert_ok(dp_remove_event(system, ids[2]));
    const snapshot later = snapshot_of(system);
    size_t at = 0;
    while (saved.bytes[at] == later.bytes[at]) {
        at++;
    }
    memcpy(&saved.bytes[at], (uint8_t[]){0xff, 0xff, 0xff, 0x7f}, 4);
    seal(&saved);
    assert_ok(dp_restore(system, saved.size, saved.bytes));
    assert_ok(dp_add_force(system, no_force, NULL, &ids[2]));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, &ids[3]));
    assert_memory_equal(ids, ((int32_t[]){1, 2, 3, 4}), sizeof ids);
    dp_destroy(system);
}

TEST(a_callback_can_neither_copy_nor_replace_its_system) {
    intruder in = {.running = new_scene("taylor", NO_CODE, 0), .other = new_system()};
    in.saved = snapshot_of(in.running);
    assert_ok(dp_set_listener(in.running, intrude, &in));
    state_after(in.running, 1);
    assert_true(in.calls > 0);
    dp_destroy(in.running);
    dp_destroy(in.other);
}

static int32_t fill_everything(dp_attempt *attempt, void *user) {
    (void)user;
    attempt->degree = DP_MAX_DEGREE;
    attempt->workspace[DP_WORKSPACE_SIZE - 1] = 1;
    attempt->error[0] = attempt->error[1] = attempt->error[2] = attempt->error[3] = 0;
    return 0;
}

TEST(the_fullest_system_fits_in_4096_bytes) {
    dp_system *system = new_scene(NULL, NO_CODE, 1);
    const dp_integrator full = {.size = sizeof full,
                                .control = DP_CONTROL_ERROR_ESTIMATE,
                                .error_order = 1,
                                .attempt = fill_everything};
    assert_ok(dp_set_integrator(system, &full, NULL));
    assert_ok(dp_remove_event(system, 1));
    assert_ok(dp_remove_event(system, 2));
    for (int n = 0; n < DP_MAX_EVENTS; n++) {
        assert_ok(dp_add_function_event(system, upper_rate, NULL, DP_EITHER, DP_CONTINUE, NULL));
    }
    assert_ok(dp_step(system));
    size_t size = 0;
    assert_ok(dp_save(system, 0, NULL, &size));
    /* Each event may also hold a crossing that it has found. */
    assert_in_range(size + 2 * sizeof(double) * DP_MAX_EVENTS, 2000, SNAPSHOT_CAPACITY);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_buffer_is_left_alone),
        cmocka_unit_test(every_truncation_and_every_flipped_bit_is_refused),
        cmocka_unit_test(a_right_checksum_does_not_excuse_a_newer_version_or_a_wrong_length),
        cmocka_unit_test(a_hostile_number_in_any_place_is_refused_or_harmless),
        cmocka_unit_test(code_must_match_the_saved_systems),
        cmocka_unit_test(callbacks_keep_their_ids_and_angle_events_give_way),
        cmocka_unit_test(ids_that_wrap_pass_over_the_live_ones),
        cmocka_unit_test(a_callback_can_neither_copy_nor_replace_its_system),
        cmocka_unit_test(the_fullest_system_fits_in_4096_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
