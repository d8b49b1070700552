/* Seeded random carts: against Newton's laws, and through dry friction and stops. */
#include "fixtures.h"

#include <math.h>
#include <string.h>

enum { EVERY_PARAMETER = DP_CART_MAX + 1 };

static bool one_in(uint64_t *seed, unsigned chances) {
    return (random_bits(seed) >> 20U) % chances == 0;
}

static void set(dp_system *system, int32_t id, double value) {
    assert_ok(dp_set_parameter(system, id, value));
}

static void maybe_set(dp_system *system, uint64_t *seed, int32_t id, double low, double high) {
    set(system, id, one_in(seed, 2) ? random_between(seed, low, high) : 0);
}

static dp_system *new_cart(uint64_t *seed, unsigned forces) {
    dp_system *system = new_random_system(seed, forces);
    set(system, DP_CART_MASS, pow(10, random_between(seed, -1, 1.5)));
    maybe_set(system, seed, DP_CART_SPRING, 0, 30);
    for (int j = 0; j < 2; j++) {
        maybe_set(system, seed, DP_SPRING1 + j, 0, 5);
        maybe_set(system, seed, DP_ARMATURE1 + j, 0, 0.5);
        maybe_set(system, seed, DP_PIVOT_VX + j, 0, forces == WITH_EVERY_FORCE ? 2 : 0);
    }
    maybe_set(system, seed, DP_CART_FRICTION, 0, forces & WITH_DAMPING ? 2 : 0);
    maybe_set(system, seed, DP_CART_FORCE, 0, forces & WITH_TORQUES ? 8 : 0);
    whole_row start = row_now(system);
    start.y[4] = random_between(seed, -1, 1);
    start.y[5] = one_in(seed, 3) ? 0 : random_between(seed, -2, 2);
    start_from_row(system, start);
    return system;
}

/* Starts are often on a stop, and joints are often locked or still. With `generic`, none is. */
static dp_system *new_contact_cart(uint64_t *seed, bool generic) {
    static const int32_t ids[3][3] = {{DP_DRY1, DP_MIN1, DP_MAX1},
                                      {DP_DRY2, DP_MIN2, DP_MAX2},
                                      {DP_CART_DRY, DP_CART_MIN, DP_CART_MAX}};
    const bool elastic = one_in(seed, 4);
    dp_system *system =
        new_cart(seed, elastic || one_in(seed, 2) ? GRAVITY_ONLY : WITH_DAMPING | WITH_FIELD);
    whole_row start = row_now(system);
    start.y[2] = !generic && one_in(seed, 3) ? 0 : start.y[2];
    start.y[3] = !generic && one_in(seed, 3) ? start.y[2] : start.y[3];
    start.y[5] = generic ? random_between(seed, -2, 2) : start.y[5];
    start_from_row(system, start);
    const double place[3] = {start.y[0], start.y[1] - start.y[0], start.y[4]};
    for (int j = 0; j < 3; j++) {
        maybe_set(system, seed, ids[j][0], 0, elastic ? 0 : j < 2 ? 3 : 10);
        for (int side = -1; side <= 1; side += 2) {
            const double room = one_in(seed, 3)               ? INFINITY
                                : !generic && one_in(seed, 3) ? 0
                                                              : random_between(seed, 0.05, 1);
            set(system, ids[j][side < 0 ? 1 : 2], place[j] + side * room);
        }
    }
    set(system, DP_RESTITUTION, elastic ? 1 : one_in(seed, 3) ? 0 : random_between(seed, 0, 0.9));
    return system;
}

TEST(the_derivative_obeys_newton_and_taylor_follows_it) {
    for (uint64_t trial = 0; trial < 300; trial++) {
        uint64_t seed = trial;
        set_context("trial %d", (int)trial);
        dp_system *system = new_cart(&seed, WITH_EVERY_FORCE);
        double p[EVERY_PARAMETER];
        for (int32_t id = 0; id < EVERY_PARAMETER; id++) {
            p[id] = parameter_now(system, id);
        }
        const whole_row start = row_now(system);
        whole_row derivative = {{0}};
        assert_ok(dp_derivative_of_row(system, DP_LAGRANGIAN, 0, 6, start.y, derivative.y));
        assert_at_most(row_distance(derivative, newton_on_cart(p, start, (const double[3]){0})),
                       1e-11);
        dp_system *other = new_copy(system);
        assert_ok(dp_set_method(other, trial % 3 == 0 ? "gauss8" : "dop853"));
        assert_ok(dp_set_formulation(other, (int32_t)(trial % 2)));
        assert_at_most(row_distance(row_after(system, 0.5), row_after(other, 0.5)), 1e-9);
        assert_at_most(row_distance(row_after(system, 0), start), 1e-8);
        dp_destroy(other);
        dp_destroy(system);
    }
}

TEST(a_free_cart_keeps_its_energy_and_its_momentum_along_the_rail) {
    dp_system *system = new_model("cart_mass=1", "");
    start_from_row(system, (whole_row){{2, -0.5, 0, 0, 0, 0.25}});
    const double energy = energy_now(system).total;
    assert_close(energy, 1.5 * 0.25 * 0.25 - G * (2 * cos(2.0) + cos(0.5)), 1e-14);
    const whole_row end = row_after(system, 100);
    dp_momentum momentum;
    assert_ok(dp_get_momentum(system, &momentum));
    assert_close(energy_now(system).total, energy, 1e-11);
    assert_close(momentum.linear_x, 0.75, 1e-12);
    assert_close(3 * end.y[4] + 2 * sin(end.y[0]) + sin(end.y[1]), 75 + 2 * sin(2.0) - sin(0.5),
                 1e-10);
    dp_destroy(system);
}

/* The energy never climbs by more than `rise` above the lowest that it has had. */
static void check_run(dp_system *system, double rise) {
    double lowest = energy_now(system).total;
    for (int frame = 1; frame <= 40; frame++) {
        const whole_row state = row_after(system, frame / 20.0);
        assert_at_most(parameter_now(system, DP_CART_MIN), state.y[4]);
        assert_at_most(state.y[4], parameter_now(system, DP_CART_MAX));
        assert_at_most(energy_now(system).total, lowest + rise);
        lowest = fmin(lowest, energy_now(system).total);
    }
}

TEST(contact_keeps_the_rules_and_an_ensemble_its_bits) {
    for (uint64_t trial = 0; trial < 2000; trial++) {
        uint64_t seed = trial;
        set_context("trial %d", (int)trial);
        dp_system *system = new_contact_cart(&seed, false);
        whole_row end = row_now(system);
        const dp_members members = {
            .size = sizeof members, .count = 1, .starts = (const dp_state *)end.y, .width = 6};
        dp_ledger ledger;
        assert_ok(dp_set_ledger(system, 1));
        check_run(system, 1e-10);
        assert_ok(dp_ensemble_advance(system, &members, 2, (dp_state *)end.y, NULL));
        assert_same_bits(row_distance(end, row_now(system)), 0);
        assert_ok(dp_get_ledger(system, &ledger));
        assert_close(ledger.error, 0, 1e-9);
        dp_destroy(system);
    }
}

TEST(the_other_methods_keep_them_too) {
    for (uint64_t trial = 0; trial < 300; trial++) {
        uint64_t seed = trial + 10000;
        const uint64_t method = trial % METHOD_COUNT;
        set_context("trial %d", (int)trial);
        dp_system *system = new_contact_cart(&seed, false);
        assert_ok(dp_set_method(system, METHODS[method]));
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, method == 0 ? 1e-6 : 1e-12));
        check_run(system, method == 1 ? 1e-8 : method == 3 ? 0.1 : 1e-3);
        dp_destroy(system);
    }
}

/* A case counts where differences over two lengths agree. */
TEST(derivatives_by_every_state_and_parameter_agree_with_differences) {
    int counted = 0;
    for (uint64_t trial = 0; trial < 1530; trial++) {
        uint64_t seed = trial + 20000;
        const int32_t index = (int32_t)(trial % (EVERY_PARAMETER + 6));
        const int32_t by = index < EVERY_PARAMETER ? index : DP_BY_STATE + index - EVERY_PARAMETER;
        set_context("trial %d, by %d", (int)trial, (int)by);
        dp_system *system =
            trial % 2 == 0 ? new_cart(&seed, WITH_EVERY_FORCE) : new_contact_cart(&seed, true);
        assert_ok(dp_set_shape(system, DP_SHAPE_LINKS));
        whole_row coarse;
        whole_row fine;
        whole_row exact;
        assert_ok(exact_slope(system, 0.8, by, &exact));
        if (differenced_slope(system, 0.8, by, 1e-5, &coarse) == DP_OK &&
            differenced_slope(system, 0.8, by, 1e-6, &fine) == DP_OK) {
            const double size = 1 + row_distance(fine, (whole_row){{0}});
            if (row_distance(coarse, fine) <= 1e-6 * size) {
                assert_at_most(row_distance(exact, fine), 2e-6 * size);
                counted++;
            }
        }
        dp_destroy(system);
    }
    assert_true(counted >= 1100);
}

static int32_t push_tip(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    const double *y = (const double *)state;
    load->fx2 = sin(t) - 2 * y[4] * y[5] + y[6];
    load->q1 = y[5] * cos(y[0]);
    return 0;
}

static whole_row derivative_at(const dp_system *system, int32_t formulation, whole_row state) {
    whole_row derivative = {{0}};
    assert_ok(dp_derivative_of_row(system, formulation, 0.3, 7, state.y, derivative.y));
    return derivative;
}

static void check_column(dp_system *system, int32_t formulation, size_t column, int32_t by,
                         const double *matrix, size_t columns) {
    const double h = 1e-5;
    const double value = column < 7 ? 0 : parameter_now(system, by);
    whole_row sides[2];
    for (int side = 0; side < 2; side++) {
        whole_row state = {{0.4, -1.1, 0.7, 1.3, 0.2, -0.6, 0.9}};
        if (column < 7) {
            state.y[column] += side == 0 ? h : -h;
        } else {
            set(system, by, value + (side == 0 ? h : -h));
        }
        sides[side] = derivative_at(system, formulation, state);
    }
    if (column >= 7) {
        set(system, by, value);
    }
    for (size_t v = 0; v < 7; v++) {
        const double slope = (sides[0].y[v] - sides[1].y[v]) / (2 * h);
        assert_close(matrix[v * columns + column], slope, 1e-6 * (1 + fabs(slope)));
    }
}

TEST(the_linearisation_agrees_with_differences) {
    for (uint64_t trial = 0; trial < 60; trial++) {
        uint64_t seed = trial + 30000;
        set_context("trial %d", (int)trial);
        dp_system *system = new_cart(&seed, WITH_EVERY_FORCE);
        assert_ok(dp_set_formula(
            system,
            "k = 2; u' = k*cart_v*tip_y - u + torque1; tip_fx = u*t; pivot_ax = sin(cart_x)"));
        set(system, DP_CART_DRY, trial % 4 == 0 ? 1 : 0);
        if (trial % 3 == 0) {
            assert_ok(dp_add_force(system, push_tip, NULL, NULL));
        }
        const int32_t by[] = {DP_CART_FORCE, DP_TORQUE1, DP_CART_MASS, DP_M2, DP_FORMULA_PARAMETER};
        const int32_t formulation = (int32_t)(trial % 2);
        const size_t columns = 7 + (formulation == DP_LAGRANGIAN ? COUNT_OF(by) : 0);
        const whole_row state = {{0.4, -1.1, 0.7, 1.3, 0.2, -0.6, 0.9}};
        double matrix[7 * (7 + COUNT_OF(by))];
        assert_ok(
            dp_linearisation_of_row(system, formulation, 0.3, 7, state.y, columns - 7, by, matrix));
        for (size_t column = 0; column < columns; column++) {
            check_column(system, formulation, column, column < 7 ? 0 : by[column - 7], matrix,
                         columns);
        }
        dp_destroy(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_derivative_obeys_newton_and_taylor_follows_it),
        cmocka_unit_test(a_free_cart_keeps_its_energy_and_its_momentum_along_the_rail),
        cmocka_unit_test(contact_keeps_the_rules_and_an_ensemble_its_bits),
        cmocka_unit_test(the_other_methods_keep_them_too),
        cmocka_unit_test(derivatives_by_every_state_and_parameter_agree_with_differences),
        cmocka_unit_test(the_linearisation_agrees_with_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
