/* The calls on rows, and what the older calls do when there are more than four states. */
#include "support.h"

#include "allocator.h"
#include "fixtures.h"

#include <math.h>
#include <string.h>

static int32_t keep_failure(const dp_failure *failure, void *kept) {
    *(dp_failure *)kept = *failure;
    return 0;
}

#define assert_names(call, status, word)                                                           \
    do {                                                                                           \
        failure.text[0] = '\0';                                                                    \
        assert_status(call, status);                                                               \
        assert_non_null(strstr(failure.text, word));                                               \
    } while (0)

static void check_refusals(dp_system *system, const char *word, const char *last_state) {
    dp_failure failure;
    dp_state state = state_now(system);
    double y[4] = {0.1, 0.2, 0, 0};
    double matrix[16];
    dp_lyapunov *lyapunov = NULL;
    dp_modes modes;
    dp_orbit orbit;
    dp_carried carried = {state, 0, 0};
    const dp_members narrow = {.size = sizeof narrow, .count = 1, .starts = &state};
    assert_ok(dp_set_failure_reporter(system, keep_failure, &failure));
    assert_names(dp_ensemble_advance(system, &narrow, 1, &state, NULL), DP_ERROR_ARGUMENT,
                 last_state);
    assert_names(dp_derivative_of(system, DP_LAGRANGIAN, 0, y, matrix), DP_ERROR_ARGUMENT,
                 last_state);
    assert_names(dp_jacobian_of(system, DP_LAGRANGIAN, 0, y, matrix), DP_ERROR_ARGUMENT,
                 last_state);
    assert_names(dp_linearisation_of(system, 0, &state, y, matrix, matrix), DP_ERROR_ARGUMENT,
                 last_state);
    assert_names(dp_get_row(system, DP_LAGRANGIAN, DP_MAX_WIDTH, matrix), DP_ERROR_ARGUMENT,
                 last_state);
    assert_refused(system, dp_sample(system, 1, y, &state, NULL), DP_ERROR_ARGUMENT, last_state);
    assert_names(dp_transition_matrix(system, DP_LAGRANGIAN, 1, matrix, NULL), DP_ERROR_UNSUPPORTED,
                 word);
    assert_names(dp_lyapunov_create(system, &lyapunov, 0, NULL), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_measure_horizon(system, 1e-9, 0.1, 10, y), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_surface_starts(system, 0, 1, 1, &state), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_section_start(system, 0, 0, 0, &state), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_find_orbit(system, &state, 2, NAN, NULL, &orbit), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_normal_modes(system, DP_DOWN_DOWN, &modes), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_bias_of(system, 0, &state, y), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_exact(system, 1, y, &state), DP_ERROR_UNSUPPORTED, word);
    assert_names(dp_ensemble_carry(system, &narrow, 0.1, NULL, &carried, NULL, NULL),
                 DP_ERROR_UNSUPPORTED, word);
    assert_refused(system, dp_carry_among(system, 0, 0, 0, 0.1, 0, NULL, NULL, NULL),
                   DP_ERROR_UNSUPPORTED, word);
    dp_destroy(system);
}

TEST(what_cannot_take_more_states_says_so) {
    check_refusals(new_model("cart_mass=1", ""), "cart_mass", "cart_v");
    check_refusals(new_model("", "lag' = -lag"), "formula", "lag");
    dp_system *system = new_model("cart_mass=1", "");
    dp_energy energy;
    dp_canonical canonical = {0};
    assert_status(dp_energy_of(system, 1, &DEFAULT_START, &energy), DP_ERROR_UNSUPPORTED);
    assert_status(dp_canonical_of(system, 1, &DEFAULT_START, &canonical), DP_ERROR_UNSUPPORTED);
    assert_refused(system, dp_set_canonical(system, &canonical), DP_ERROR_UNSUPPORTED, "cart");
    dp_destroy(system);
}

TEST(a_member_neither_gains_nor_loses_the_cart) {
    for (int way = 0; way < 4; way++) {
        dp_system *system = new_model(way < 2 ? "cart_mass=1" : "", "");
        assert_ok(dp_set_method(system, way % 2 == 0 ? "taylor" : "rk4"));
        double rows[12] = {0.3};
        dp_status statuses[2];
        const dp_members members = {.size = sizeof members,
                                    .count = 2,
                                    .starts = (dp_state *)rows,
                                    .varied_count = 1,
                                    .varied = (const int32_t[]){DP_CART_MASS},
                                    .values = (const double[]){2, INFINITY},
                                    .width = way < 2 ? 6 : 4};
        assert_status(dp_ensemble_advance(system, &members, 1, (dp_state *)rows, statuses),
                      DP_ERROR_MEMBER);
        assert_int_equal(statuses[way < 2], DP_ERROR_PARAMETER);
        assert_int_equal(statuses[way >= 2], DP_OK);
        dp_destroy(system);
    }
}

TEST(a_bad_cart_changes_nothing) {
    dp_system *system = new_model("", "z = 2; z' = 0");
    start_from(system, DEFAULT_START);
    assert_ok(dp_set_parameter(system, DP_CART_MIN, 1));
    assert_refused(system, dp_set_parameter(system, DP_CART_MASS, 1), DP_ERROR_PARAMETER,
                   "cart_x = 0 lies below the stop cart_min");
    assert_refused(system, dp_set_parameter(system, DP_CART_MASS, 0), DP_ERROR_PARAMETER,
                   "cart_mass");
    assert_refused(system, dp_set_parameter(system, DP_CART_MASS, 1e-12), DP_ERROR_PARAMETER,
                   "singular");
    assert_int_equal(width_of(system), 5);
    assert_same_bits(row_after(system, 1).y[4], 2);
    dp_destroy(system);
}

TEST(a_cart_allocates_once_and_stepping_never) {
    allocation_log record = {.failing_call = 2};
    const dp_allocator allocator = counting_allocator(&record);
    dp_system *system = NULL;
    assert_ok(dp_create(&allocator, &system, 0, NULL));
    assert_status(dp_set_parameter(system, DP_CART_MASS, 1), DP_ERROR_MEMORY);
    assert_int_equal(width_of(system), 4);
    assert_ok(dp_set_parameter(system, DP_CART_MASS, 1));
    assert_ok(dp_set_formula(system, "z' = cart_x"));
    (void)row_after(system, 1);
    assert_int_equal(record.calls, 3);
    dp_destroy(system);
    assert_int_equal(record.live_bytes, 0);
}

TEST(momenta_follow_from_the_kinetic_energy) {
    dp_system *system = new_model("cart_mass=3 m2=2 l2=0.5", "z = 7; z' = 0");
    const whole_row state = {{0.4, -1.1, 0.7, 1.3, 0.2, -0.6, 7}};
    whole_row momenta = {{0}};
    assert_ok(dp_observe_rows(system, DP_LAGRANGIAN, 1, 7, state.y, momenta.y, NULL, NULL));
    for (int v = 2; v < 6; v += v == 3 ? 2 : 1) {
        whole_row sides[2] = {state, state};
        dp_energy energy[2];
        for (int side = 0; side < 2; side++) {
            sides[side].y[v] += 0.5 - side;
            assert_ok(dp_observe_rows(system, DP_LAGRANGIAN, 1, 7, sides[side].y, NULL,
                                      &energy[side], NULL));
        }
        assert_close(momenta.y[v], energy[0].kinetic - energy[1].kinetic, 1e-14);
    }
    assert_ok(dp_set_row(system, DP_HAMILTONIAN, 7, momenta.y));
    assert_at_most(row_distance(row_now(system), state), 1e-15);
    start_from(system, DEFAULT_START);
    assert_true(row_now(system).y[4] == 0.2 && row_now(system).y[6] == 7);
    dp_destroy(system);
}

TEST(the_pivots_reaction_is_what_accelerates_the_cart) {
    dp_system *system = new_model(
        "cart_mass=1.5 cart_force=2 drag2=0.3 charge1=1 bz=2 wind_force=1", "tip_fx = cart_v");
    const whole_row state = row_after(system, 0.7);
    whole_row derivative;
    dp_reactions reactions;
    assert_ok(dp_derivative_of_row(system, DP_LAGRANGIAN, 0.7, 6, state.y, derivative.y));
    assert_ok(dp_get_reactions(system, &reactions));
    assert_close(1.5 * derivative.y[5], 2 - reactions.pivot_x, 1e-12);
    dp_destroy(system);
}

TEST(an_impulse_and_a_jolt_of_the_rail_reach_the_cart) {
    dp_system *system = new_model("cart_mass=2", "");
    dp_momentum momentum;
    assert_ok(dp_apply_impulse(system, 2, 0.4, 3, -1));
    assert_ok(dp_get_momentum(system, &momentum));
    assert_close(momentum.linear_x, 3, 1e-14);
    start_from_row(system, (whole_row){{0}});
    assert_ok(dp_carry(system, 0.2, 0, 0.1));
    assert_at_most(row_distance(row_now(system), (whole_row){{0, 0, 0, 0, -0.2, -2}}), 1e-15);
    dp_destroy(system);
}

static int32_t passes_mark(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    *value = ((const double *)state)[4] - *(const double *)user;
    return 0;
}

/* With no mass off the pivot, the cart is a block of 3 kg that 6 N of friction slow at 2 m/s^2. */
TEST(events_see_the_cart) {
    for (int method = 0; method < 3; method++) {
        dp_system *system = new_model(
            "c1=0 c2=0 i1=1 i2=1 l1=1e-9 cart_mass=1 cart_dry=6 cart_max=3 restitution=0.5", "");
        double mark = 1.75;
        hit_list list;
        dp_contact contact;
        assert_ok(dp_set_method(system, METHODS[method]));
        start_from_row(system, (whole_row){{0, 0, 0, 0, 0, 4}});
        assert_ok(dp_add_function_event(system, passes_mark, &mark, DP_RISING, DP_CONTINUE, NULL));
        assert_ok(dp_add_contact_event(system, DP_IMPACT + DP_STICK, DP_STOP, NULL));
        record_hits(system, &list);
        assert_status(dp_advance_to(system, 5), DP_STOPPED_AT_EVENT);
        assert_ok(dp_get_contact(system, &contact));
        assert_true(contact.kind == DP_IMPACT && contact.joint == 3);
        assert_close(contact.impulse, -9, 1e-7);
        assert_status(dp_resume(system), DP_STOPPED_AT_EVENT);
        assert_int_equal(list.count, 3);
        for (int n = 0; n < 3; n++) {
            assert_close(list.hits[n].t, 0.5 * (n + 1), 1e-8);
        }
        assert_close(row_now(system).y[4], 2.75, 1e-8);
        assert_refused(system, dp_advance_to(system, 0), DP_ERROR_UNSUPPORTED, "cart_dry");
        dp_destroy(system);
    }
}

static int32_t midpoint(dp_attempt *attempt, void *user) {
    (void)user;
    double y[DP_MAX_WIDTH];
    double slope[DP_MAX_WIDTH];
    dp_status status = dp_attempt_derivative(attempt, attempt->t, attempt->row, slope);
    for (size_t v = 0; v < attempt->width; v++) {
        y[v] = attempt->row[v] + attempt->h / 2 * slope[v];
    }
    status = status == DP_OK ? dp_attempt_derivative(attempt, attempt->t + attempt->h / 2, y, slope)
                             : status;
    for (size_t v = 0; v < attempt->width; v++) {
        attempt->row_change[v] = attempt->h * slope[v];
    }
    return status;
}

TEST(a_custom_method_takes_rows_only_if_it_says_so) {
    for (int wide = 0; wide < 2; wide++) {
        dp_system *system = new_model(wide ? "cart_mass=2" : "", wide ? "z' = cart_v^2" : "");
        dp_system *reference = new_copy(system);
        dp_integrator integrator = {.size = sizeof integrator, .attempt = midpoint};
        assert_ok(dp_set_integrator(system, &integrator, NULL));
        assert_ok(dp_set_option(system, DP_OPTION_DT, 1e-4));
        if (wide) {
            assert_refused(system, dp_advance_to(system, 1), DP_ERROR_UNSUPPORTED, "takes_rows");
        }
        integrator.takes_rows = 1;
        assert_ok(dp_set_integrator(system, &integrator, NULL));
        assert_at_most(row_distance(row_after(system, 0.50003), row_after(reference, 0.50003)),
                       1e-5);
        dp_destroy(system);
        dp_destroy(reference);
    }
}

TEST(a_gradient_through_a_rollout_agrees_with_differences) {
    enum { KNOTS = 6, WIDTH = 7 };
    dp_system *system =
        new_model("cart_mass=2 cart_max=0.05 restitution=0.4", "cost' = cart_x^2 + cos(theta2)");
    const double start[WIDTH] = {0.5, 1, 0, 0, 0, 0, 0};
    const double knots[KNOTS] = {0, 0.1, 0.2, 0.3, 0.4, 0.5};
    const int32_t input = DP_CART_FORCE;
    double forces[KNOTS - 1] = {3, -1, 4, 1, -5};
    const dp_members members = {
        .size = sizeof members, .count = 1, .starts = (const dp_state *)start, .width = WIDTH};
    const dp_schedule schedule = {sizeof schedule, KNOTS, knots, 1, &input, forces};
    double states[KNOTS * WIDTH];
    double matrices[(KNOTS - 1) * WIDTH * (WIDTH + 1)];
    const double by_rows[KNOTS * WIDTH] = {[KNOTS * WIDTH - 1] = 1};
    double by_start[WIDTH];
    double by_forces[KNOTS - 1];
    assert_ok(dp_ensemble_linearise(system, &members, &schedule, 1, &input, (dp_state *)states,
                                    matrices, NULL));
    assert_ok(dp_backpropagate_rows(1, KNOTS, WIDTH, 1, matrices, by_rows, by_start, by_forces));
    assert_same_bits(by_start[WIDTH - 1], 1);
    for (int n = 0; n < KNOTS - 1; n++) {
        double slope = 0;
        for (int side = -1; side <= 1; side += 2) {
            forces[n] += side * 0x1p-14;
            assert_ok(dp_ensemble_rollout(system, &members, &schedule, (dp_state *)states, NULL));
            forces[n] -= side * 0x1p-14;
            slope += side * states[KNOTS * WIDTH - 1] * 0x1p13;
        }
        assert_close(by_forces[n], slope, 1e-10);
    }
    dp_destroy(system);
}

TEST(the_exponent_counts_every_state) {
    dp_system *system = new_model("cart_mass=1 drag1=1 drag2=1", "z' = 0.5*z");
    const double start[7] = {0.2, 0.1, 0, 0, 0, 0, 0};
    const dp_members members = {
        .size = sizeof members, .count = 1, .starts = (const dp_state *)start, .width = 7};
    dp_indicators indicators;
    assert_ok(dp_ensemble_indicators(system, &members, 200, &indicators, NULL));
    assert_close(indicators.exponent, 0.5, 0.01);
    dp_destroy(system);
}

TEST(sections_give_whole_rows) {
    for (int method = 0; method < 2; method++) {
        dp_system *system = new_model("cart_mass=1", "clock' = 1");
        assert_ok(dp_set_method(system, METHODS[method]));
        const whole_row start = row_now(system);
        const dp_members members = {
            .size = sizeof members, .count = 1, .starts = (const dp_state *)start.y, .width = 7};
        double times[3];
        double rows[3][7];
        assert_ok(dp_ensemble_section(system, &members, 1, 0, DP_EITHER, 5, 3, times,
                                      (dp_state *)rows, NULL));
        for (int n = 0; n < 3; n++) {
            assert_close(rows[n][6], times[n], 1e-14);
            assert_close(rows[n][5], row_after(system, times[n]).y[5], 1e-12);
        }
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_take_more_states_says_so),
        cmocka_unit_test(a_member_neither_gains_nor_loses_the_cart),
        cmocka_unit_test(a_bad_cart_changes_nothing),
        cmocka_unit_test(a_cart_allocates_once_and_stepping_never),
        cmocka_unit_test(momenta_follow_from_the_kinetic_energy),
        cmocka_unit_test(the_pivots_reaction_is_what_accelerates_the_cart),
        cmocka_unit_test(an_impulse_and_a_jolt_of_the_rail_reach_the_cart),
        cmocka_unit_test(events_see_the_cart),
        cmocka_unit_test(a_custom_method_takes_rows_only_if_it_says_so),
        cmocka_unit_test(a_gradient_through_a_rollout_agrees_with_differences),
        cmocka_unit_test(the_exponent_counts_every_state),
        cmocka_unit_test(sections_give_whole_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
