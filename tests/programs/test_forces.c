/* Formulas, springs, rotors, dry friction and stops, as flags. */
#include "shell.h"

static const char *const PROGRAMS[] = {"dp-simulate", "dp-poincare", "dp-lyapunov",
                                       "dp-ensemble --members 2", "dp-flipmap --size 4"};

static void assert_table_holds(const char *name) {
    table reference;
    table_open(&reference, NULL, name);
    while (table_next(&reference)) {
        assert_runs("dp-simulate %s --interval 1 --duration %s", flags_of(&reference),
                    table_text(&reference, "t"));
        const double allowed = table_number(&reference, "allowed");
        assert_states_close(table_state(last_row()), table_state(&reference), allowed, allowed);
    }
}

TEST(forces_match_the_reference) {
    assert_table_holds("forces.csv");
}

TEST(contact_matches_the_reference) {
    assert_table_holds("contact.csv");
}

TEST(every_program_takes_a_formula) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++) {
        assert_runs("%s --duration 1 --formula 'a = 1; torque1 = a*sin(t)' --set a=2", PROGRAMS[i]);
        char command[128];
        snprintf(command, sizeof command, "%s --formula 'a = 1\ntorque1 = thetha1'", PROGRAMS[i]);
        assert_bad_input(command, "--formula, line 2, column 11: ");
    }
}

TEST(set_is_the_same_as_editing_the_text) {
    assert_same_output("dp-simulate --set a=3 --formula 'a = 1; A = 1; torque1 = a*sin(A*t)' "
                       "--set='A = 2' --set a=6",
                       "dp-simulate --formula 'a = 6; A = 2; torque1 = a*sin(A*t)'");
    assert_bad_input("dp-simulate --formula 'a = 1; w = 2; torque1 = a*w' --set b=1", "has a, w");
    assert_bad_input("dp-simulate --set l1=2", "--set: 'l1'");
    assert_bad_input("dp-simulate --set a", "--set takes a name and a number");
    assert_bad_input("dp-simulate --set a=1,w=2", "repeat the flag");
    assert_bad_input("dp-simulate --set a=nan", "--set must be finite");
}

TEST(a_start_must_lie_within_the_stops) {
    assert_bad_input("dp-simulate --max1 1", "--max1: theta1");
    assert_bad_input("dp-simulate --theta1 1.5 --max1 1",
                     "--theta1: theta1 = 1.5 lies above the stop max1");
    assert_runs("dp-simulate --max1 60deg --theta1 60deg");
    assert_bad_input("dp-poincare --min1 0.3 --energy -15", "the stops forbid");
    assert_runs("dp-poincare --max1 1 --restitution 1 --energy -25 --orbits 2 --duration 5");
}

TEST(a_whole_section_needs_a_model_that_conserves_energy) {
    static const char SECTION[] = "dp-poincare --energy -15 --orbits 2 --duration 5";
    assert_runs("%s --spring1 2 --spring2 1 --rest2 0.3 --armature1 0.1 --armature12 0.01",
                SECTION);
    assert_string_equal(messages(), "");
    assert_runs("%s --formula 'potential = 2*theta1^2' --method gauss4", SECTION);
    assert_string_equal(messages(), "");
    assert_bad_input("dp-poincare --energy -15 --formula 'torque1 = -4*theta1'", "potential = ");
}

/* The case free-cart of states.csv. */
#define FREE_CART "--cart-mass 1.5 --theta1 2 --theta2 -0.5 --cart-v 0.2 --duration 1"

TEST(further_states_are_further_columns) {
    const char *programs[] = {"dp-simulate", "dp-poincare --period 1", "dp-ensemble --members 1"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_runs("%s " FREE_CART " --formula \"z' = -z\" --set z=2", programs[i]);
        assert_close(table_number(last_row(), "theta1"), -1.832162961764904, 5e-12);
        assert_close(table_number(last_row(), "cart_x"), 1.0614117011617532, 5e-12);
        assert_close(table_number(last_row(), "z"), 2 * exp(-1), 1e-15);
    }
    assert_runs("dp-simulate --formula \"energy' = 1\" --duration 2");
    assert_close(table_number(last_row(), "state.energy"), 2, 1e-15);
}

TEST(a_cart_is_drawn_and_mapped_or_else_refused_by_name) {
    assert_runs("dp-simulate " FREE_CART
                " --svg cart.svg >rows.csv && grep -q 'class=\"cart' cart.svg");
    assert_runs("dp-flipmap --size 4 --cart-mass 1 --method dop853");
    assert_runs("dp-flipmap --size 4 --cart-mass 1 --show lyapunov");
    assert_bad_input("dp-simulate --cart-mass 1 --exact", "cart");
    assert_bad_input("dp-poincare --cart-mass 1 --energy -15", "cart");
    assert_bad_input("dp-simulate --cart-v 1", "--cart-v needs a cart");
    assert_bad_input("dp-simulate --cart-mass 1 --cart-max 1 --cart-x 2", "--cart-x: ");
    assert_runs("dp-simulate --cart-force 1 --duration 1");
    assert_non_null(strstr(messages(), "without --cart-mass"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_match_the_reference),
        cmocka_unit_test(contact_matches_the_reference),
        cmocka_unit_test(further_states_are_further_columns),
        cmocka_unit_test(a_cart_is_drawn_and_mapped_or_else_refused_by_name),
        cmocka_unit_test(every_program_takes_a_formula),
        cmocka_unit_test(set_is_the_same_as_editing_the_text),
        cmocka_unit_test(a_start_must_lie_within_the_stops),
        cmocka_unit_test(a_whole_section_needs_a_model_that_conserves_energy),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
