/* Starts on a Poincare section, and its extent. */
#include "fixtures.h"

static bool is_on_section(const dp_system *system, double energy, double theta2, double p2) {
    dp_state state;
    const dp_status status = dp_section_start(system, energy, theta2, p2, &state);
    assert_true(status == DP_OK || status == DP_ERROR_NO_SOLUTION);
    return status == DP_OK;
}

TEST(any_crossing_is_rebuilt_from_its_energy_and_point) {
    uint64_t seed = 41;
    for (unsigned n = 0; n < 400; n++) {
        set_context("model %u", n);
        dp_system *system = new_random_system(&seed, n % (WITH_EVERY_FORCE + 1));
        dp_state crossing = random_state(&seed);
        crossing.theta1 = 0;
        crossing.theta2 *= 3;
        crossing.omega1 = 0.1 + fabs(crossing.omega1);
        start_from(system, crossing);
        dp_canonical point;
        dp_state rebuilt;
        assert_ok(dp_get_canonical(system, &point));
        assert_ok(
            dp_section_start(system, energy_now(system).total, point.theta2, point.p2, &rebuilt));
        assert_states_close(rebuilt, crossing, 0, 1e-11);
        dp_destroy(system);
    }
}

TEST(the_box_is_the_smallest_that_holds_the_section) {
    uint64_t seed = 42;
    for (int n = 0; n < 200; n++) {
        set_context("model %d", n);
        dp_system *system = new_random_system(&seed, GRAVITY_ONLY);
        dp_state crossing = random_state(&seed);
        crossing.theta1 = 0;
        start_from(system, crossing);
        const double energy = energy_now(system).total;
        dp_section_box box;
        assert_ok(dp_section_bounds(system, energy, &box));
        const double middle = (box.theta2_min + box.theta2_max) / 2;
        const double reach = (box.theta2_max - box.theta2_min) / 2;
        assert_at_most(reach, PI);
        for (int side = -1; side <= 1; side += 2) {
            assert_true(is_on_section(system, energy, middle, side * box.p2_max * (1 - 1e-9)));
            assert_false(is_on_section(system, energy, middle, side * box.p2_max * (1 + 1e-9)));
            assert_true(is_on_section(system, energy, middle + side * reach * (1 - 1e-9), 0));
            assert_int_equal(is_on_section(system, energy, middle + side * reach * (1 + 1e-9), 0),
                             reach == PI);
        }
        dp_destroy(system);
    }
}

/* The default pendulum has V = -2 g - g cos(theta2) on the section. */
TEST(the_default_section_has_its_known_extent) {
    const double g = STANDARD_GRAVITY;
    dp_system *system = new_system();
    dp_section_box box;
    assert_ok(dp_section_bounds(system, -2.5 * g, &box));
    assert_close(box.theta2_min, -PI / 3, 1e-14);
    assert_close(box.theta2_max, PI / 3, 1e-14);
    assert_close(box.p2_max, sqrt(g), 1e-14);

    assert_ok(dp_set_parameter(system, DP_GRAVITY, 0));
    assert_ok(dp_section_bounds(system, 2, &box));
    assert_close(box.theta2_max - box.theta2_min, 2 * PI, 0);
    assert_close(box.p2_max, 2, 1e-15);
    dp_destroy(system);
}

TEST(there_is_no_section_at_or_below_the_energy_of_rest) {
    dp_system *system = new_variant(DP_M1, 1, (dp_state){0, 0, 0, 0});
    const double rest = energy_now(system).total;
    dp_section_box box;
    assert_status(dp_section_bounds(system, rest, &box), DP_ERROR_NO_SOLUTION);
    assert_status(dp_section_bounds(system, -1e300, &box), DP_ERROR_NO_SOLUTION);
    assert_false(is_on_section(system, rest, 0, 0));
    assert_true(is_on_section(system, nextafter(rest, 0), 0, 0));
    assert_ok(dp_section_bounds(system, nextafter(rest, 0), &box));
    assert_close(box.theta2_max, sqrt(2 * (nextafter(rest, 0) - rest) / STANDARD_GRAVITY), 1e-21);
    dp_destroy(system);
}

TEST(bad_input_is_refused) {
    dp_system *system = new_system();
    dp_state state;
    dp_section_box box;
    assert_status(dp_section_start(NULL, 0, 0, 0, &state), DP_ERROR_NULL);
    assert_status(dp_section_start(system, 0, 0, 0, NULL), DP_ERROR_NULL);
    assert_status(dp_section_start(system, NAN, 0, 0, &state), DP_ERROR_ARGUMENT);
    assert_status(dp_section_start(system, 0, INFINITY, 0, &state), DP_ERROR_STATE);
    assert_status(dp_section_start(system, 0, 0, NAN, &state), DP_ERROR_STATE);
    assert_status(dp_section_bounds(NULL, 0, &box), DP_ERROR_NULL);
    assert_status(dp_section_bounds(system, 0, NULL), DP_ERROR_NULL);
    assert_status(dp_section_bounds(system, INFINITY, &box), DP_ERROR_ARGUMENT);
    assert_status(dp_section_bounds(system, 1e300, &box), DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_crossing_is_rebuilt_from_its_energy_and_point),
        cmocka_unit_test(the_box_is_the_smallest_that_holds_the_section),
        cmocka_unit_test(the_default_section_has_its_known_extent),
        cmocka_unit_test(there_is_no_section_at_or_below_the_energy_of_rest),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
