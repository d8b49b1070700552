/* Laws that hold for every model, tried on seeded random ones. */
#include "fixtures.h"
#include "newton.h"

enum { TRIALS = 48 };

/* Over one second, chaos amplifies rounding by less than this. */
static const double ANGLE_TOLERANCE = 1e-11;
static const double RATE_TOLERANCE = 1e-10;

/* Trials take turns at the methods that reach full precision. */
static dp_system *new_trial(int trial, unsigned forces) {
    static const char *const methods[] = {"taylor", "dop853", "gauss8"};
    set_context("trial %d, %s, forces %u", trial, methods[trial % 3], forces);
    uint64_t seed = 1000 + (uint64_t)trial;
    dp_system *system = new_random_system(&seed, forces);
    assert_ok(dp_set_method(system, methods[trial % 3]));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.002));
    return system;
}

static dp_state end_of(dp_system *system, double t) {
    const dp_state end = state_after(system, t);
    assert_ok(dp_destroy(system));
    return end;
}

TEST(every_model_moves_as_newton_says) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, (unsigned)trial % 16);
        const double t = trial % 5 == 0 ? -0.5 : 0.5;
        const dp_state expected = newton_state_after(system, t);
        assert_states_close(end_of(system, t), expected, 1e-12, 1e-11);
    }
}

TEST(the_formulations_agree) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_state ends[2];
        for (int32_t formulation = DP_LAGRANGIAN; formulation <= DP_HAMILTONIAN; formulation++) {
            dp_system *system = new_trial(trial, (unsigned)trial % 16);
            assert_ok(dp_set_method(system, "dop853"));
            assert_ok(dp_set_formulation(system, formulation));
            ends[formulation] = end_of(system, 1);
        }
        assert_states_close(ends[0], ends[1], ANGLE_TOLERANCE, RATE_TOLERANCE);
    }
}

TEST(running_backward_returns_to_the_start) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, (unsigned)trial % 16);
        const dp_state start = state_now(system);
        assert_ok(dp_advance_to(system, 0.7));
        assert_states_close(end_of(system, 0), start, ANGLE_TOLERANCE, RATE_TOLERANCE);
    }
}

static dp_state reversed(dp_state state) {
    return (dp_state){state.theta1, state.theta2, -state.omega1, -state.omega2};
}

TEST(reversing_the_rates_and_the_field_retraces_the_motion) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, WITH_FIELD | WITH_WIND | WITH_TORQUES);
        const dp_state start = state_now(system);
        start_from(system, reversed(state_after(system, 0.5)));
        assert_ok(dp_set_parameter(system, DP_BZ, -parameter_now(system, DP_BZ)));
        assert_states_close(end_of(system, 1), reversed(start), ANGLE_TOLERANCE, RATE_TOLERANCE);
    }
}

static dp_state mirrored(dp_state state) {
    return (dp_state){-state.theta1, -state.theta2, -state.omega1, -state.omega2};
}

TEST(a_mirror_image_moves_as_the_mirror_image) {
    const int32_t odd[] = {DP_WIND_FORCE, DP_WIND_ANGLE, DP_BZ,
                           DP_TORQUE1,    DP_TORQUE2,    DP_PIVOT_AX};
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *image = new_trial(trial, (unsigned)trial % 16);
        for (size_t i = 0; i < COUNT_OF(odd); i++) {
            assert_ok(dp_set_parameter(image, odd[i], -parameter_now(image, odd[i])));
        }
        start_from(image, mirrored(state_now(image)));
        assert_states_close(mirrored(end_of(image, 1)), end_of(new_trial(trial, trial % 16), 1),
                            ANGLE_TOLERANCE, RATE_TOLERANCE);
    }
}

/* Restates the system in other units: each number of metres grows by `length`, and so on. */
static void change_units(dp_system *system, double length, double mass, double time) {
    static const int powers[PARAMETER_COUNT][3] = {
        [DP_L1] = {1, 0, 0},         [DP_L2] = {1, 0, 0},         [DP_C1] = {1, 0, 0},
        [DP_C2] = {1, 0, 0},         [DP_M1] = {0, 1, 0},         [DP_M2] = {0, 1, 0},
        [DP_I1] = {2, 1, 0},         [DP_I2] = {2, 1, 0},         [DP_GRAVITY] = {1, 0, -2},
        [DP_PIVOT_AX] = {1, 0, -2},  [DP_PIVOT_AY] = {1, 0, -2},  [DP_DRAG1] = {0, 1, -1},
        [DP_DRAG2] = {0, 1, -1},     [DP_BZ] = {0, 1, -1},        [DP_WIND_FORCE] = {1, 1, -2},
        [DP_FRICTION1] = {2, 1, -1}, [DP_FRICTION2] = {2, 1, -1}, [DP_TORQUE1] = {2, 1, -2},
        [DP_TORQUE2] = {2, 1, -2},
    };
    double model[PARAMETER_COUNT];
    read_model(system, model);
    for (int id = 0; id < PARAMETER_COUNT; id++) {
        model[id] *=
            pow(length, powers[id][0]) * pow(mass, powers[id][1]) * pow(time, powers[id][2]);
    }
    set_model(system, model);
    const dp_state start = state_now(system);
    start_from(system,
               (dp_state){start.theta1, start.theta2, start.omega1 / time, start.omega2 / time});
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.002 * time));
}

TEST(units_change_neither_the_motion_nor_its_cost) {
    uint64_t seed = 8;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        const double length = pow(10, random_between(&seed, -9, 9));
        const double mass = pow(10, random_between(&seed, -12, 12));
        const double time = pow(10, random_between(&seed, -15, 18));
        dp_system *plain = new_trial(trial, (unsigned)trial % 16);
        dp_system *scaled = new_trial(trial, (unsigned)trial % 16);
        assert_ok(dp_set_formulation(plain, trial / 16 % 2));
        assert_ok(dp_set_formulation(scaled, trial / 16 % 2));
        change_units(scaled, length, mass, time);
        dp_state end = state_after(scaled, time);
        end.omega1 *= time;
        end.omega2 *= time;
        assert_states_close(end, state_after(plain, 1), ANGLE_TOLERANCE, RATE_TOLERANCE);
        const double steps = count_now(plain, DP_COUNT_STEPS);
        assert_close(count_now(scaled, DP_COUNT_STEPS), steps, 0.1 * steps + 2);
        assert_ok(dp_destroy(plain));
        assert_ok(dp_destroy(scaled));
    }
}

static double total_momentum(const dp_system *system) {
    dp_canonical canonical;
    assert_ok(dp_get_canonical(system, &canonical));
    return canonical.p1 + canonical.p2;
}

TEST(without_gravity_only_the_pivot_motor_changes_the_angular_momentum) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, trial % 2 == 0 ? GRAVITY_ONLY : WITH_TORQUES);
        assert_ok(dp_set_parameter(system, DP_GRAVITY, 0));
        assert_ok(dp_set_parameter(system, DP_FRICTION2, trial % 4 * 0.1));
        const double start = total_momentum(system);
        assert_ok(dp_advance_to(system, 3));
        assert_close(total_momentum(system), start + 3 * parameter_now(system, DP_TORQUE1), 1e-12);
        assert_ok(dp_destroy(system));
    }
}

TEST(the_lorentz_force_does_no_work) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, WITH_FIELD);
        const dp_state end = state_after(system, 3);
        assert_close(variation_now(system), 0, 1e-13 * energy_now(system).above_rest);
        assert_ok(dp_destroy(system));

        system = new_trial(trial, WITH_FIELD);
        assert_ok(dp_set_parameter(system, DP_CHARGE1, 0));
        assert_same_state(end_of(system, 3), end);
        assert_at_most(1e-6, distance(end_of(new_trial(trial, GRAVITY_ONLY), 3),
                                      end_of(new_trial(trial, WITH_FIELD), 3)));
    }
}

TEST(drag_and_friction_never_add_energy) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *system = new_trial(trial, WITH_DAMPING | WITH_FIELD);
        for (int frame = 0; frame < 200; frame++) {
            const double before = energy_now(system).above_rest;
            assert_ok(dp_advance_by(system, 0.01));
            assert_at_most(energy_now(system).above_rest, before);
        }
        assert_ok(dp_destroy(system));
    }
}

TEST(a_falling_pivot_is_weightless) {
    for (int trial = 0; trial < TRIALS; trial++) {
        dp_system *falling = new_trial(trial, WITH_DAMPING);
        dp_system *weightless = new_trial(trial, WITH_DAMPING);
        assert_ok(dp_set_parameter(falling, DP_PIVOT_AY, -parameter_now(falling, DP_GRAVITY)));
        assert_ok(dp_set_parameter(weightless, DP_GRAVITY, 0));
        assert_states_close(end_of(falling, 1), end_of(weightless, 1), 1e-13, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_moves_as_newton_says),
        cmocka_unit_test(the_formulations_agree),
        cmocka_unit_test(running_backward_returns_to_the_start),
        cmocka_unit_test(reversing_the_rates_and_the_field_retraces_the_motion),
        cmocka_unit_test(a_mirror_image_moves_as_the_mirror_image),
        cmocka_unit_test(units_change_neither_the_motion_nor_its_cost),
        cmocka_unit_test(without_gravity_only_the_pivot_motor_changes_the_angular_momentum),
        cmocka_unit_test(the_lorentz_force_does_no_work),
        cmocka_unit_test(drag_and_friction_never_add_energy),
        cmocka_unit_test(a_falling_pivot_is_weightless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
