/* A formula's potential, against the built-in springs and against forces written out by hand. */
#include "fixtures.h"
#include "scenes.h"

#define SPRINGS "spring1=3 spring2=2"
#define AS_POTENTIAL "k = 3; potential = k/2*theta1^2 + (theta2 - theta1)^2"
#define MAGNET "potential = -2/hypot(tip_x - 0.5, tip_y + 2.5)"

static const dp_state START = {0.9, -0.4, 0.3, 1};

TEST(its_slope_is_the_force) {
    dp_system *magnet = new_model("", MAGNET);
    dp_system *by_hand = new_model(
        "", "x = tip_x - 0.5; y = tip_y + 2.5; f = -2/hypot(x, y)^3; tip_fx = f*x; tip_fy = f*y");
    assert_states_close(state_after(magnet, 3), state_after(by_hand, 3), 1e-11, 1e-10);
    dp_destroy(magnet);
    dp_destroy(by_hand);
}

TEST(every_method_keeps_the_energy_that_counts_it) {
    dp_system *springs = new_model(SPRINGS, "");
    start_from(springs, START);
    const double energy = energy_now(springs).total;
    for (int n = 0; n < METHOD_COUNT; n++) {
        set_context("%s", METHODS[n]);
        dp_system *system = new_model("", AS_POTENTIAL);
        const double allowed = n == 3 ? 1e-3 : 1e-8; /* gauss2 is of second order. */
        dp_ledger ledger;
        assert_ok(dp_set_method(system, METHODS[n]));
        start_from(system, START);
        assert_ok(dp_set_ledger(system, 1));
        assert_close(energy_now(system).total, energy, 1e-13);
        assert_states_close(state_after(system, 3), state_after(springs, 3), allowed, allowed);
        assert_close(variation_now(system), 0, allowed);
        assert_ok(dp_get_ledger(system, &ledger));
        assert_close(ledger.drive, 0, 0);
        dp_destroy(system);
    }
    dp_destroy(springs);
}

TEST(modes_orbits_and_sections_are_those_of_the_springs) {
    dp_system *systems[2] = {new_model(SPRINGS, ""), new_model("", AS_POTENTIAL)};
    dp_modes modes[2];
    dp_orbit families[2][8];
    size_t counts[2];
    dp_state starts[2];
    dp_section_box boxes[2];
    for (int n = 0; n < 2; n++) {
        dp_orbit orbit;
        assert_ok(dp_normal_modes(systems[n], DP_DOWN_DOWN, &modes[n]));
        assert_ok(dp_find_orbit(systems[n], &(dp_state){0.2, 0.28, 0, 0}, 2.5, -28, NULL, &orbit));
        assert_ok(
            dp_follow_orbit(systems[n], &orbit, DP_BY_ENERGY, -27, 1, 8, families[n], &counts[n]));
        assert_ok(dp_section_start(systems[n], -20, 0.3, 0.5, &starts[n]));
        assert_ok(dp_section_bounds(systems[n], -20, &boxes[n]));
    }
    assert_close(modes[1].omega_squared[0], modes[0].omega_squared[0], 1e-11);
    assert_close(modes[1].omega_squared[1], modes[0].omega_squared[1], 1e-11);
    assert_close(families[1][counts[1] - 1].period, families[0][counts[0] - 1].period, 1e-9);
    assert_states_close(starts[1], starts[0], 1e-13, 1e-13);
    assert_close(boxes[1].theta2_max, boxes[0].theta2_max, 1e-6);
    assert_close(boxes[1].p2_max, boxes[0].p2_max, 1e-5); /* Each has its own scan's margin. */
    dp_destroy(systems[0]);
    dp_destroy(systems[1]);
}

TEST(starts_lie_on_the_energy_surface_and_only_a_conservative_model_has_one) {
    dp_system *system = new_model("", MAGNET);
    dp_state starts[50];
    assert_ok(dp_surface_starts(system, -20, 1, 46, starts));
    assert_ok(dp_section_starts(system, -20, 20, 4, starts + 46));
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        start_from(system, starts[n]);
        assert_close(energy_now(system).total, -20, 1e-12);
    }
    assert_ok(dp_set_formula(system, "torque1 = -5*theta1"));
    assert_status(dp_surface_starts(system, -20, 1, 1, starts), DP_ERROR_UNSUPPORTED);
    assert_status(dp_section_starts(system, -20, 20, 1, starts), DP_ERROR_UNSUPPORTED);
    assert_status(dp_section_start(system, -20, 0, 0, starts), DP_ERROR_UNSUPPORTED);
    dp_destroy(system);
}

TEST(the_flip_bound_never_hides_a_flip) {
    const char *formulas[] = {AS_POTENTIAL, MAGNET, "potential = -30*tip_y",
                              "potential = -theta2^2*20"};
    uint64_t seed = 5;
    int bounded = 0;
    for (int trial = 0; trial < 200; trial++) {
        dp_system *system = new_model("", formulas[trial % 4]);
        const dp_state start = {random_between(&seed, -2, 2), random_between(&seed, -2, 2), 0, 0};
        int32_t possible = 0;
        start_from(system, start);
        assert_ok(dp_can_flip(system, &start, &possible));
        assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
        assert_true(possible || dp_advance_to(system, 20) == DP_OK);
        bounded += !possible;
        dp_destroy(system);
    }
    assert_at_most(10, bounded);
}

TEST(what_is_no_energy_of_positions_is_refused) {
    const char *formulas[] = {"potential = t*theta1",
                              "potential = omega1^2",
                              "potential = tip_vx",
                              "potential = sign(theta1)",
                              "potential = 2; torque1 = potential",
                              "potential = theta1^2; torque1 = potential"};
    dp_system *system = new_system();
    for (size_t n = 0; n < COUNT_OF(formulas); n++) {
        set_context("%s", formulas[n]);
        assert_refused(system, dp_set_formula(system, formulas[n]), DP_ERROR_FORMULA, "potential");
    }
    dp_destroy(system);
}

TEST(a_snapshot_keeps_it) {
    dp_system *system = new_model("", MAGNET);
    dp_system *restored = new_system();
    assert_ok(dp_advance_to(system, 0.7));
    const snapshot saved = snapshot_of(system);
    assert_ok(dp_restore(restored, saved.size, saved.bytes));
    assert_same_state(state_after(restored, 5), state_after(system, 5));
    assert_same_bits(energy_now(restored).total, energy_now(system).total);
    dp_destroy(system);
    dp_destroy(restored);
}

TEST(in_a_snapshot_of_1_1_the_word_is_a_plain_name) {
    dp_system *system = new_model("", "plain_one = 2*theta1; torque1 = -plain_one");
    dp_system *restored = new_system();
    assert_ok(dp_advance_to(system, 0.7));
    snapshot saved = snapshot_of(system);
    const uint8_t word[9] = {'p', 'o', 't', 'e', 'n', 't', 'i', 'a', 'l'};
    for (size_t n = 0; n + sizeof word <= saved.size; n++) {
        if (memcmp(saved.bytes + n, "plain_one", sizeof word) == 0) {
            memcpy(saved.bytes + n, word, sizeof word);
        }
    }
    seal(&saved);
    assert_ok(dp_restore(restored, saved.size, saved.bytes));
    const char *text = NULL;
    assert_ok(dp_get_formula(restored, &text));
    assert_string_equal(text, "own_value = 2*theta1; torque1 = -own_value");
    assert_same_state(state_after(restored, 5), state_after(system, 5));
    dp_destroy(system);
    dp_destroy(restored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_slope_is_the_force),
        cmocka_unit_test(every_method_keeps_the_energy_that_counts_it),
        cmocka_unit_test(modes_orbits_and_sections_are_those_of_the_springs),
        cmocka_unit_test(starts_lie_on_the_energy_surface_and_only_a_conservative_model_has_one),
        cmocka_unit_test(the_flip_bound_never_hides_a_flip),
        cmocka_unit_test(what_is_no_energy_of_positions_is_refused),
        cmocka_unit_test(a_snapshot_keeps_it),
        cmocka_unit_test(in_a_snapshot_of_1_1_the_word_is_a_plain_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
