/* The true motion, against reference values, closed forms and the ordinary kernel. */
#include "fixtures.h"

#include <math.h>
#include <string.h>

static dp_state exact_at(const dp_system *system, double t) {
    dp_state state;
    assert_ok(dp_exact(system, 1, &t, &state));
    return state;
}

static dp_state exact_of(const char *settings, dp_state start, double t) {
    dp_system *system = new_model(settings, "");
    start_from(system, start);
    const dp_state end = exact_at(system, t);
    dp_destroy(system);
    return end;
}

TEST(it_matches_the_reference_to_the_last_bit) {
    table rows;
    for (table_open(&rows, NULL, "exact.csv"); table_next(&rows);) {
        set_context("%s at %s s", table_text(&rows, "case"), table_text(&rows, "t"));
        dp_system *system = table_system(&rows);
        assert_same_state(exact_at(system, table_number(&rows, "t")), table_state(&rows));
        dp_destroy(system);
    }
}

/* Every parameter that it accepts is set, so a new one cannot be left out of its equations. */
TEST(it_agrees_with_the_ordinary_kernel_on_random_models) {
    uint64_t seed = 29;
    for (int n = 0; n < 40; n++) {
        set_context("model %d", n);
        dp_system *system = new_random_system(&seed, n % 4 == 0 ? GRAVITY_ONLY : WITH_EVERY_FORCE);
        for (int32_t id = PARAMETER_COUNT; dp_parameter_name(id) != NULL && n % 2 == 1; id++) {
            const bool is_rotor = id >= DP_ARMATURE1 && id <= DP_ARMATURE12;
            const double value = random_between(&seed, 0.5, 1) * (id == DP_ARMATURE12 ? -0.04
                                                                  : is_rotor          ? 0.1
                                                                                      : 1);
            assert_ok(id < DP_DRY1 || id == DP_RESTITUTION ? dp_set_parameter(system, id, value)
                                                           : DP_OK);
        }
        const double sense = n % 3 == 0 ? -1 : 1;
        const double times[] = {7, 7 + 0.01 * sense, 7 + 0.3 * sense, 7 + 0.3 * sense, 7 + sense};
        dp_state states[COUNT_OF(times)];
        assert_ok(dp_set_time(system, 7));
        assert_ok(dp_exact(system, COUNT_OF(times), times, states));
        assert_same_state(states[0], state_now(system));
        for (size_t k = 0; k < COUNT_OF(times); k++) {
            assert_states_close(states[k], state_after(system, times[k]), 1e-11, 1e-10);
        }
        dp_destroy(system);
    }
}

TEST(a_result_depends_on_neither_the_other_times_nor_the_settings) {
    enum { COUNT = 300 };
    double times[COUNT];
    dp_state states[COUNT];
    for (int n = 0; n < COUNT; n++) {
        times[n] = (n + 1) / 10.0;
    }
    dp_system *system = new_system();
    assert_ok(dp_exact(system, COUNT, times, states));
    assert_ok(dp_set_method(system, "rk4"));
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, 1e-3));
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    for (int n = 6; n < COUNT; n += 97) {
        assert_same_state(exact_at(system, times[n]), states[n]);
    }
    dp_destroy(system);
}

/* Powers of two change the units and no digit. So does a mirror, with time running backward. */
TEST(any_units_and_either_way_in_time_give_the_same_digits) {
    const dp_state y = exact_of("gravity=8", (dp_state){2, -1, 0.5, 0}, 20);
    const dp_state scaled = exact_of("gravity=0x8p+100 l1=0x1p-100 l2=0x1p-100 m1=0x1p90 m2=0x1p90",
                                     (dp_state){-2, 1, 0x0.8p100, 0}, -20 * 0x1p-100);
    assert_same_state(scaled,
                      ((dp_state){-y.theta1, -y.theta2, y.omega1 * 0x1p100, y.omega2 * 0x1p100}));
}

TEST(small_numbers_have_all_of_their_digits) {
    /* Swings this small are linear, so they differ only by their scale. */
    const dp_state small = exact_of("", (dp_state){0x1p-60, 0, 0, 0}, 2);
    const dp_state tiny = exact_of("", (dp_state){0x1p-500, 0, 0, 0}, 2);
    assert_same_bits(tiny.theta2, small.theta2 * 0x1p-440);
    assert_same_bits(tiny.omega1, small.omega1 * 0x1p-440);

    /* Link 1 alone, without weight: omega1' = -4 omega1. */
    const dp_state damped = exact_of("c2=0 i2=1 drag1=8 gravity=0", (dp_state){0, 0, 1, 0}, 50);
    assert_close(damped.omega1 / exp(-200), 1, 4.5e-16);
    assert_same_bits(damped.theta1, 0.25);
    assert_same_bits(damped.omega2, 0);

    /* From the horizontal, link 1 starts to fall at g. */
    const dp_state early = exact_of("gravity=8", (dp_state){PI / 2, PI / 2, 0, 0}, 0x1p-200);
    assert_same_bits(early.omega1, -8 * 0x1p-200);
    assert_same_state(exact_of("", (dp_state){0, 0, 0, 0}, 100), ((dp_state){0, 0, 0, 0}));
}

TEST(a_light_link_and_a_large_angle_keep_their_digits) {
    dp_system *system = new_model("m1=1e-12", "");
    const double energy = energy_now(system).total;
    start_from(system, exact_at(system, 3));
    assert_close(energy_now(system).total, energy, 1e-12);
    dp_destroy(system);
    assert_same_state(exact_of("gravity=0", (dp_state){0x1p49, 0x1p49, 3, 3}, 2),
                      ((dp_state){0x1p49 + 6, 0x1p49 + 6, 3, 3}));
}

static int32_t keep_failure(const dp_failure *failure, void *kept) {
    *(dp_failure *)kept = *failure;
    return 0;
}

static void check_refusal_of(dp_system *system, double t, dp_status status, const char *field,
                             const char *cause) {
    dp_failure failure = {0};
    dp_state state = {NAN, NAN, NAN, NAN};
    assert_ok(dp_set_failure_reporter(system, keep_failure, &failure));
    assert_status(dp_exact(system, 1, &t, &state), status);
    assert_string_equal(failure.field, field);
    assert_non_null(strstr(failure.text, cause));
    assert_true(isnan(state.theta1) && isnan(state.omega2));
    dp_destroy(system);
}

TEST(what_it_does_not_cover_is_refused_by_name) {
    check_refusal_of(new_model("", "torque1 = t"), 1, DP_ERROR_UNSUPPORTED, "formula", "formula");
    check_refusal_of(new_model("dry2=1", ""), 1, DP_ERROR_UNSUPPORTED, "dry2", "dry friction");
    check_refusal_of(new_model("max1=3", ""), 1, DP_ERROR_UNSUPPORTED, "max1", "stops");
    dp_system *system = new_system();
    assert_ok(dp_add_force(system, no_load, NULL, NULL));
    check_refusal_of(system, 1, DP_ERROR_UNSUPPORTED, "", "callback");
    system = new_system_with("rk4");
    assert_ok(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.999));
    check_refusal_of(system, 1, DP_ERROR_UNSUPPORTED, "damping_factor", "fixed step");
    check_refusal_of(new_system(), NAN, DP_ERROR_ARGUMENT, "one of the times", "finite");
    assert_status(dp_exact(NULL, 0, NULL, NULL), DP_ERROR_NULL);
}

TEST(a_run_past_the_limits_is_refused_early) {
    const char *const models[] = {"", "gravity=0", "drag2=1e9"};
    for (size_t n = 0; n < COUNT_OF(models); n++) {
        dp_system *system = new_model(models[n], "");
        start_from(system, (dp_state){2, -0.5, 1, 0});
        assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e4));
        check_refusal_of(system, 1e8, DP_ERROR_TOO_MANY_STEPS, "times", "limit");
    }
}

static int32_t cancel_halfway(double done, void *latest) {
    assert_at_most(*(double *)latest, done);
    *(double *)latest = done;
    return done > 0.5;
}

TEST(it_can_be_cancelled_and_survives_a_lack_of_memory) {
    const double times[] = {0, 1, 30};
    dp_state states[3];
    dp_status status = DP_ERROR_MEMORY;
    for (size_t failing = 2; status == DP_ERROR_MEMORY; failing++) {
        allocation_log record = {.failing_call = failing};
        const dp_allocator allocator = counting_allocator(&record);
        dp_system *system = NULL;
        assert_ok(dp_create(&allocator, &system, 0, NULL));
        status = dp_exact(system, 2, times, states);
        assert_true(status == DP_OK ? failing > 4 : isnan(states[1].theta1));
        dp_destroy(system);
        assert_int_equal(record.live_bytes, 0);
    }
    assert_ok(status);

    double latest = 0;
    dp_system *system = new_system();
    assert_ok(dp_set_monitor(system, cancel_halfway, &latest));
    assert_status(dp_exact(system, 3, times, states), DP_ERROR_CALLBACK);
    assert_true(isnan(states[1].theta1) && latest < 0.7);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 50));
    assert_status(dp_exact(system, 3, times, states), DP_BUDGET_SPENT);
    assert_true(isnan(states[1].theta1));
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_matches_the_reference_to_the_last_bit),
        cmocka_unit_test(it_agrees_with_the_ordinary_kernel_on_random_models),
        cmocka_unit_test(a_result_depends_on_neither_the_other_times_nor_the_settings),
        cmocka_unit_test(any_units_and_either_way_in_time_give_the_same_digits),
        cmocka_unit_test(small_numbers_have_all_of_their_digits),
        cmocka_unit_test(a_light_link_and_a_large_angle_keep_their_digits),
        cmocka_unit_test(what_it_does_not_cover_is_refused_by_name),
        cmocka_unit_test(a_run_past_the_limits_is_refused_early),
        cmocka_unit_test(it_can_be_cancelled_and_survives_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
