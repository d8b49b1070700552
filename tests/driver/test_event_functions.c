/* Event functions as people write them. The times are SciPy's, from DOP853 at 1e-13. */
#include "fixtures.h"

static const dp_state START = {1, 0.5, 0, 0};
static const double FIRST_ZERO = 0.648541156;
static hit_list heard;

enum { ANGLE, CLIPPED, IS_NEGATIVE, IS_POSITIVE, TABLE };

static int32_t function(double t, const dp_state *state, double *value, void *user) {
    const double theta = state->theta1;
    const double values[] = {theta, fmax(theta, 0), theta<0, theta> 0, theta - 0.1 * t};
    *value = values[*(const int *)user];
    return *(const int *)user == TABLE && t > 2;
}

static dp_system *new_watched_system(const char *method, int *kind, int32_t action) {
    dp_system *system = new_system_with(method);
    start_from(system, *kind == TABLE ? START : DEFAULT_START);
    assert_ok(dp_add_function_event(system, function, kind, DP_EITHER, action, NULL));
    record_hits(system, &heard);
    return system;
}

TEST(a_function_that_stays_at_zero_fires_where_it_arrives) {
    int kind = CLIPPED;
    dp_system *system = new_watched_system("auto", &kind, DP_CONTINUE);
    assert_ok(dp_advance_to(system, 2.5));
    assert_int_equal(heard.count, 1);
    assert_close(heard.hits[0].t, FIRST_ZERO, 1e-9);
    dp_destroy(system);
}

TEST(a_boolean_function_fires_at_every_change) {
    static hit_list expected;
    for (int kind = ANGLE; kind <= IS_POSITIVE; kind += kind == ANGLE ? 2 : 1) {
        dp_system *system = new_watched_system("auto", &kind, DP_CONTINUE);
        assert_ok(dp_advance_to(system, 10));
        expected = kind == ANGLE ? heard : expected;
        assert_int_equal(heard.count, expected.count);
        assert_close(heard.hits[0].t, FIRST_ZERO, 1e-9);
        for (size_t n = 0; n < heard.count; n++) {
            assert_close(heard.hits[n].t, expected.hits[n].t, 1e-13);
            assert_int_equal(heard.hits[n].direction,
                             expected.hits[n].direction * (kind == IS_NEGATIVE ? -1 : 1));
        }
        dp_destroy(system);
    }
}

TEST(a_new_run_from_a_hit_does_not_fire_at_once) {
    for (int trial = 0; trial < 6; trial++) {
        int kind = trial % 3 == 0 ? ANGLE : IS_NEGATIVE + trial % 3 - 1;
        dp_hit hit = {.state = START};
        int hits = 0;
        for (bool stopped = true; stopped && hits < 10; hits += stopped) {
            dp_system *system = new_watched_system(METHODS[trial / 3], &kind, DP_STOP);
            assert_ok(dp_set_time(system, hit.t));
            hit.state.omega1 = -hit.state.omega1;
            start_from(system, hit.state);
            stopped = dp_advance_to(system, 3) == DP_STOPPED_AT_EVENT;
            hit = (dp_hit){.t = time_now(system), .state = state_now(system)};
            dp_destroy(system);
        }
        set_context("trial %d", trial);
        assert_int_equal(hits, 3);
        assert_close(hit.state.theta1, 0.174206217, 1e-9);
    }
}

TEST(no_function_is_called_past_the_time_asked_for) {
    for (int m = 0; m < METHOD_COUNT; m++) {
        int kind = TABLE;
        dp_system *system = new_watched_system(METHODS[m], &kind, DP_CONTINUE);
        assert_ok(dp_set_option(system, DP_OPTION_DT, 7e-4));
        assert_ok(dp_advance_to(system, 2));
        assert_close(heard.hits[0].t, 0.496331545, m < 2 ? 1e-9 : 1e-5);
        dp_destroy(system);
    }
}

TEST(hits_have_the_same_bits_at_any_frame_rate) {
    static hit_list expected;
    int kind = ANGLE;
    for (int frames = 1; frames < 30000; frames *= 7) {
        dp_system *system = new_watched_system("auto", &kind, DP_CONTINUE);
        for (int frame = 1; frame <= frames; frame++) {
            assert_ok(dp_advance_to(system, 40.0 * frame / frames));
        }
        expected = frames == 1 ? heard : expected;
        assert_int_equal(heard.count, expected.count);
        assert_memory_equal(heard.hits, expected.hits, heard.count * sizeof(dp_hit));
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_that_stays_at_zero_fires_where_it_arrives),
        cmocka_unit_test(a_boolean_function_fires_at_every_change),
        cmocka_unit_test(a_new_run_from_a_hit_does_not_fire_at_once),
        cmocka_unit_test(no_function_is_called_past_the_time_asked_for),
        cmocka_unit_test(hits_have_the_same_bits_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
