/* Springs and rotors in the energy, the mass matrix, the modes and the sections. */
#include "support.h"

#include <string.h>

static const char *const ROBOT =
    "l1=0.8 l2=1.3 m1=2 m2=0.7 c1=0.3 c2=0.9 i1=0.11 i2=0.05 spring1=6 spring2=2.5 rest1=0.4 "
    "rest2=-0.7 armature1=0.37 armature2=0.36 armature12=-0.06";

TEST(the_energy_counts_springs_and_rotors) {
    dp_system *system = new_model(ROBOT, "");
    dp_system *bare = new_model("l1=0.8 l2=1.3 m1=2 m2=0.7 c1=0.3 c2=0.9 i1=0.11 i2=0.05", "");
    start_from(system, (dp_state){7, -1, 0.5, 2});
    start_from(bare, state_now(system));
    assert_close(energy_now(system).potential - energy_now(bare).potential,
                 3 * 6.6 * 6.6 + 1.25 * 7.3 * 7.3, 1e-12);
    assert_close(energy_now(system).kinetic - energy_now(bare).kinetic,
                 0.185 * 0.25 - 0.06 * 0.75 + 0.18 * 2.25, 1e-14);
    dp_destroy(system);
    dp_destroy(bare);
}

TEST(a_damped_spring_comes_to_rest_at_the_lowest_energy) {
    dp_system *system = new_model(ROBOT, "");
    assert_ok(
        dp_set_parameters(system, 2, (int32_t[]){DP_FRICTION1, DP_FRICTION2}, (double[]){1, 1}));
    start_from(system, (dp_state){0.5, 0, 0, 0});
    assert_true(state_after(system, 1e9).omega1 == 0);
    assert_close(energy_now(system).above_rest, 0, 1e-13);
    dp_destroy(system);
}

TEST(a_normal_mode_returns_after_its_period) {
    dp_system *system = new_model(ROBOT, "");
    dp_system *damped = new_copy(system);
    assert_ok(
        dp_set_parameters(damped, 2, (int32_t[]){DP_FRICTION1, DP_FRICTION2}, (double[]){1, 1}));
    start_from(damped, (dp_state){0, 0, 0, 0});
    const dp_state rest = state_after(damped, 1e4);
    dp_modes modes;
    assert_ok(dp_normal_modes(system, DP_DOWN_DOWN, &modes));
    assert_true(modes.stable && modes.omega_squared[0] < modes.omega_squared[1]);
    for (int n = 0; n < 2; n++) {
        const dp_state start = {rest.theta1 + 1e-6 * modes.shapes[n][0],
                                rest.theta2 + 1e-6 * modes.shapes[n][1], 0, 0};
        start_from(system, start);
        assert_states_close(
            state_after(system, time_now(system) + 2 * PI / sqrt(modes.omega_squared[n])), start,
            1e-11, 1e-11);
    }
    assert_ok(dp_set_parameter(system, DP_SPRING1, 500));
    assert_status(dp_normal_modes(system, DP_UP_UP, &modes), DP_ERROR_NO_SOLUTION);
    assert_ok(dp_set_parameter(system, DP_DRY1, 1));
    assert_status(dp_normal_modes(system, DP_DOWN_DOWN, &modes), DP_ERROR_UNSUPPORTED);
    dp_destroy(system);
    dp_destroy(damped);
}

TEST(the_jacobian_and_the_inverse_dynamics_agree_with_the_derivative) {
    dp_system *system = new_model(ROBOT, "torque1 = sin(t + theta2)*omega1");
    assert_ok(dp_set_parameters(system, 3, (int32_t[]){DP_DRY1, DP_DRY2, DP_DRAG2},
                                (double[]){0.3, 0.2, 0.1}));
    const double y[4] = {2, -1, 0.5, 1.5};
    for (int32_t formulation = 0; formulation < 2; formulation++) {
        double jacobian[16];
        assert_ok(dp_jacobian_of(system, formulation, 1, y, jacobian));
        for (int n = 0; n < 16; n++) {
            double slope[2][4];
            for (int side = 0; side < 2; side++) {
                double moved[4] = {y[0], y[1], y[2], y[3]};
                moved[n % 4] += side == 0 ? 1e-6 : -1e-6;
                assert_ok(dp_derivative_of(system, formulation, 1, moved, slope[side]));
            }
            assert_close(jacobian[n], (slope[0][n / 4] - slope[1][n / 4]) / 2e-6, 1e-7);
        }
    }
    double torques[2];
    double derivative[4];
    assert_ok(
        dp_inverse_dynamics_of(system, 1, &(dp_state){2, -1, 0, 0}, (double[]){3, -4}, torques));
    assert_ok(dp_set_parameters(system, 2, (int32_t[]){DP_TORQUE1, DP_TORQUE2}, torques));
    assert_ok(dp_derivative_of(system, DP_LAGRANGIAN, 1, (double[]){2, -1, 0, 0}, derivative));
    assert_close(derivative[2], 3, 1e-12);
    assert_close(derivative[3], -4, 1e-12);
    dp_destroy(system);
}

/* The mass matrix in joint space, as DFKI's double_pendulum package writes it. */
TEST(joint_space_inertias_may_fall_short_of_the_point_mass) {
    dp_system *system = new_model("l1=0.3 l2=0.2 m1=0.55 m2=0.6 c1=0.3 c2=0.183", "");
    const double first = 0.04;
    const double second = 0.019;
    const double rotor = 6e-4;
    const double gear = 6;
    const double swing = 0.6 * 0.3 * 0.183 * cos(0.9);
    double mass[4];
    assert_ok(dp_set_joint_inertias(system, first, second, rotor, gear));
    assert_ok(dp_mass_matrix_of(system, &(dp_state){0.2, 1.1, 0, 0}, mass));
    assert_close(mass[0] + 2 * mass[1] + mass[3],
                 first + second + 0.6 * 0.09 + 2 * swing + (gear * gear + 1) * rotor, 1e-16);
    assert_close(mass[1] + mass[3], second + swing - gear * rotor, 1e-16);
    assert_close(mass[3], second + gear * gear * rotor, 1e-16);
    assert_refused(system, dp_set_joint_inertias(system, 0, 1e-4, 0, 1), DP_ERROR_PARAMETER,
                   "positive definite");
    assert_refused(system, dp_set_joint_inertias(system, NAN, 1, 0, 1), DP_ERROR_PARAMETER,
                   "inertia1");
    dp_destroy(system);
}

TEST(an_impulse_changes_the_momenta_by_its_moments) {
    dp_system *system = new_model(ROBOT, "");
    dp_canonical after;
    start_from(system, (dp_state){0.4, 1.1, 0, 0});
    assert_ok(dp_apply_impulse(system, 2, 0.5, 3, 0));
    assert_ok(dp_get_canonical(system, &after));
    assert_close(after.p1, 3 * 0.8 * cos(0.4), 1e-14);
    assert_close(after.p2, 3 * 0.5 * cos(1.1), 1e-14);
    dp_destroy(system);
}

TEST(a_section_under_springs_is_tight_and_has_its_energy) {
    dp_system *system = new_model(ROBOT, "");
    dp_section_box box;
    dp_state start;
    assert_ok(dp_section_bounds(system, 30, &box));
    assert_status(dp_section_start(system, 30, box.theta2_min - 1e-9, 0, &start),
                  DP_ERROR_NO_SOLUTION);
    assert_status(dp_section_start(system, 30, box.theta2_max + 1e-9, 0, &start),
                  DP_ERROR_NO_SOLUTION);
    assert_ok(dp_section_start(system, 30, box.theta2_min + 1e-9, 0, &start));
    assert_ok(dp_section_start(system, 30, 0, 0.9 * box.p2_max, &start));
    start_from(system, start);
    assert_close(energy_now(system).total, 30, 1e-13);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_energy_counts_springs_and_rotors),
        cmocka_unit_test(a_damped_spring_comes_to_rest_at_the_lowest_energy),
        cmocka_unit_test(a_normal_mode_returns_after_its_period),
        cmocka_unit_test(the_jacobian_and_the_inverse_dynamics_agree_with_the_derivative),
        cmocka_unit_test(joint_space_inertias_may_fall_short_of_the_point_mass),
        cmocka_unit_test(an_impulse_changes_the_momenta_by_its_moments),
        cmocka_unit_test(a_section_under_springs_is_tight_and_has_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
