/* The Gauss-Legendre methods. */
#include "fixtures.h"

#include <stdlib.h>

static const char *const GAUSS[] = {"gauss2", "gauss4", "gauss8"};

/* What the magnetic field adds to both momenta to make them canonical. */
static double vector_potential(const dp_system *system, double theta1, double theta2) {
    return parameter_now(system, DP_CHARGE2) * parameter_now(system, DP_BZ) *
           parameter_now(system, DP_L1) * parameter_now(system, DP_C2) * cos(theta1 - theta2) / 2;
}

static void step_map(dp_system *system, double z[4]) {
    double shift = vector_potential(system, z[0], z[1]);
    dp_canonical canonical = {z[0], z[1], z[2] - shift, z[3] - shift};
    assert_ok(dp_set_canonical(system, &canonical));
    assert_ok(dp_step(system));
    assert_ok(dp_get_canonical(system, &canonical));
    shift = vector_potential(system, canonical.theta1, canonical.theta2);
    z[0] = canonical.theta1;
    z[1] = canonical.theta2;
    z[2] = canonical.p1 + shift;
    z[3] = canonical.p2 + shift;
}

/* How far one step is from keeping the symplectic form. Its Jacobian is by central differences of
 * order 4, which are good to about 1e-11. */
static double symplectic_defect(dp_system *system) {
    const double h = 2e-4;
    const double offsets[] = {-2, -1, 1, 2};
    const double weights[] = {1, -8, 8, -1};
    double columns[4][4] = {{0}};
    for (int j = 0; j < 4; j++) {
        for (int k = 0; k < 4; k++) {
            double z[4] = {1.2, -0.4, 4, 0.5};
            z[j] += offsets[k] * h;
            step_map(system, z);
            for (int i = 0; i < 4; i++) {
                columns[j][i] += weights[k] * z[i] / (12 * h);
            }
        }
    }
    double defect = 0;
    for (int a = 0; a < 4; a++) {
        for (int b = a + 1; b < 4; b++) {
            const double *u = columns[a];
            const double *v = columns[b];
            const double form = u[0] * v[2] + u[1] * v[3] - u[2] * v[0] - u[3] * v[1];
            defect = fmax(defect, fabs(form - (b == a + 2 ? 1 : 0)));
        }
    }
    return defect;
}

static double defect_of(const char *method, double bz, int32_t formulation) {
    set_context("%s, bz = %g, formulation %d", method, bz, (int)formulation);
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_parameter(system, DP_CHARGE2, 2));
    assert_ok(dp_set_parameter(system, DP_BZ, bz));
    assert_ok(dp_set_parameter(system, DP_WIND_FORCE, 1));
    assert_ok(dp_set_formulation(system, formulation));
    assert_ok(dp_set_option(system, DP_OPTION_DT, strcmp(method, "gauss8") == 0 ? 0.2 : 0.08));
    const double defect = symplectic_defect(system);
    assert_ok(dp_destroy(system));
    return defect;
}

TEST(a_gauss_step_is_symplectic_in_a_magnetic_field_too) {
    for (int kind = 0; kind < 4; kind++) {
        const double bz = kind < 2 ? 0 : 1.5;
        for (size_t m = 0; m < COUNT_OF(GAUSS); m++) {
            assert_at_most(defect_of(GAUSS[m], bz, kind % 2), 1e-10);
        }
        assert_at_most(1e-6, defect_of("rk4", bz, kind % 2));
    }
}

static double worst_variation(dp_system *system, int steps) {
    double worst = 0;
    for (int step = 0; step < steps; step++) {
        assert_ok(dp_step(system));
        worst = fmax(worst, fabs(variation_now(system)));
    }
    return worst;
}

static double growth_of_energy_error(const char *method, double bz) {
    set_context("%s, bz = %g", method, bz);
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_parameter(system, DP_CHARGE2, 2));
    assert_ok(dp_set_parameter(system, DP_BZ, bz));
    assert_ok(dp_set_option(system, DP_OPTION_DT, 0.05));
    start_from(system, (dp_state){0.5, 0.8, 0, 0});
    const double early = worst_variation(system, 1000);
    const double late = worst_variation(system, 20000);
    assert_ok(dp_destroy(system));
    return late / early;
}

TEST(the_energy_error_stays_bounded_where_rk4s_grows) {
    for (int field = 0; field < 2; field++) {
        for (size_t m = 0; m < COUNT_OF(GAUSS); m++) {
            assert_at_most(growth_of_energy_error(GAUSS[m], 1.5 * field), 1.5);
        }
        assert_at_most(10, growth_of_energy_error("rk4", 1.5 * field));
    }
}

/* Plain summation would leave about sqrt(1e5) roundings. */
TEST(compensated_summation_keeps_many_short_steps_at_full_precision) {
    dp_system *system = new_system_with("gauss4");
    assert_ok(dp_set_option(system, DP_OPTION_DT, 1e-5));
    const dp_state expected = {-1.5991462460017583, 0.645151102398092, -3.192957077636755,
                               -2.865151139555763};
    assert_states_close(state_after(system, 1), expected, 2e-15, 1e-14);
    assert_ok(dp_destroy(system));
}

TEST(long_steps_are_reversible_and_keep_the_angular_momentum) {
    for (size_t m = 0; m < COUNT_OF(GAUSS); m++) {
        set_context("%s", GAUSS[m]);
        const dp_state start = {0, 1, 2, -1};
        dp_system *system = new_spinning_system(GAUSS[m], 0, 0);
        start_from(system, start);
        assert_ok(dp_set_option(system, DP_OPTION_DT, 0.125));
        dp_momentum before;
        dp_momentum after;
        assert_ok(dp_get_momentum(system, &before));
        assert_ok(dp_advance_to(system, 10));
        assert_ok(dp_get_momentum(system, &after));
        assert_close(after.angular, before.angular, 1e-13);
        assert_states_close(state_after(system, 0), start, 1e-12, 1e-12);
        assert_ok(dp_destroy(system));
    }
}

TEST(a_step_that_does_not_converge_is_an_error_whose_advice_works) {
    const double steps[] = {3, 100, 1e9};
    for (size_t kind = 0; kind < 3 * COUNT_OF(steps); kind++) {
        set_context("%s, dt = %g", GAUSS[kind % 3], steps[kind / 3]);
        dp_system *system = new_system_with(GAUSS[kind % 3]);
        assert_ok(dp_set_option(system, DP_OPTION_DT, steps[kind / 3]));
        assert_refused(system, dp_step(system), DP_ERROR_STEP_TOO_LONG, "dt");
        assert_same_state(state_now(system), DEFAULT_START);
        assert_same_bits(time_now(system), 0);

        const char *message = dp_get_message(system);
        assert_non_null(strrchr(message, '='));
        const double advice = strtod(strrchr(message, '=') + 1, NULL);
        assert_true(advice > 1e-4 && advice < 1);
        assert_ok(dp_set_option(system, DP_OPTION_DT, advice));
        assert_ok(dp_advance_to(system, 4 * advice));
        assert_ok(dp_destroy(system));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gauss_step_is_symplectic_in_a_magnetic_field_too),
        cmocka_unit_test(the_energy_error_stays_bounded_where_rk4s_grows),
        cmocka_unit_test(compensated_summation_keeps_many_short_steps_at_full_precision),
        cmocka_unit_test(long_steps_are_reversible_and_keep_the_angular_momentum),
        cmocka_unit_test(a_step_that_does_not_converge_is_an_error_whose_advice_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
