/* The reference rows of springs, rotors, formulas and contact, by every way of running them. */
#include "support.h"

#include <string.h>

static const char *const TABLES[] = {"forces.csv", "contact.csv"};
static const char *const SETS[] = {"scalar", "sse2", "neon", "avx2", "avx512"};

static void check_rows(const char *name, const char *method, int32_t formulation, double factor,
                       double least) {
    table rows;
    for (table_open(&rows, NULL, name); table_next(&rows);) {
        const double t = table_number(&rows, "t");
        const double allowed = fmax(factor * table_number(&rows, "allowed"), least);
        set_context("%s at %g s by %s", table_text(&rows, "case"), t, method);
        dp_system *system = table_system(&rows);
        assert_ok(dp_set_method(system, method));
        assert_ok(dp_set_formulation(system, formulation));
        assert_ok(dp_set_option(system, DP_OPTION_DT, 2e-4));
        if (least == 0 || t <= 1) {
            assert_states_close(state_after(system, t), table_state(&rows), allowed, allowed);
        }
        dp_destroy(system);
    }
}

TEST(taylor_matches_every_row) {
    check_rows(TABLES[0], "auto", DP_LAGRANGIAN, 1, 0);
    check_rows(TABLES[1], "auto", DP_HAMILTONIAN, 1, 0);
}

TEST(dop853_matches_every_row) {
    for (int n = 0; n < 4; n++) {
        check_rows(TABLES[n / 2], "dop853", n % 2, 100, 0);
    }
}

TEST(fixed_steps_keep_their_order_through_switches) {
    for (int n = 0; n < 2; n++) {
        check_rows(TABLES[n], "rk4", DP_HAMILTONIAN, 1, 1e-5);
        check_rows(TABLES[n], "gauss2", DP_LAGRANGIAN, 1, 2e-2);
        check_rows(TABLES[n], "gauss8", DP_LAGRANGIAN, 1, 1e-7);
    }
}

static void check_ensembles(dp_system *system, double t, dp_state expected) {
    enum { COUNT = 11 };
    dp_state starts[COUNT];
    dp_state ends[COUNT];
    for (int n = 0; n < COUNT; n++) {
        starts[n] = state_now(system);
        starts[n].omega2 += 0.1 * (n - 3);
    }
    const dp_members members = {.size = sizeof members, .count = COUNT, .starts = starts};
    for (size_t set = 0; set < COUNT_OF(SETS); set++) {
        if (dp_set_instruction_set(system, SETS[set]) == DP_OK) {
            assert_ok(dp_ensemble_advance(system, &members, t, ends, NULL));
            assert_same_state(ends[3], expected);
            dp_system *alone = new_copy(system);
            start_from(alone, starts[COUNT - 1]);
            assert_same_state(ends[COUNT - 1], state_after(alone, t));
            dp_destroy(alone);
        }
    }
}

static dp_state state_by_frames(const dp_system *original, double t) {
    dp_system *system = new_copy_by_frames(original, t, 37, 10240);
    const dp_state end = state_now(system);
    dp_destroy(system);
    return end;
}

TEST(frames_snapshots_and_ensembles_keep_the_bits) {
    for (size_t n = 0; n < 3 * COUNT_OF(TABLES); n++) {
        table rows;
        for (table_open(&rows, NULL, TABLES[n % 2]); table_next(&rows);) {
            const double t = fmin(table_number(&rows, "t"), n < 2 ? 10 : 1.5);
            set_context("%s at %g s by %s", table_text(&rows, "case"), t, METHODS[n / 2]);
            dp_system *system = table_system(&rows);
            assert_ok(dp_set_method(system, METHODS[n / 2]));
            dp_system *whole = new_copy(system);
            assert_same_state(state_by_frames(system, t), state_after(whole, t));
            if (n < 2) {
                check_ensembles(system, t, state_now(whole));
            }
            dp_destroy(whole);
            dp_destroy(system);
        }
    }
}

TEST(the_ledger_closes) {
    for (size_t n = 0; n < COUNT_OF(TABLES); n++) {
        table rows;
        for (table_open(&rows, NULL, TABLES[n]); table_next(&rows);) {
            set_context("%s", table_text(&rows, "case"));
            dp_system *system = table_system(&rows);
            dp_ledger ledger;
            assert_ok(dp_set_ledger(system, 1));
            (void)state_after(system, table_number(&rows, "t"));
            assert_ok(dp_get_ledger(system, &ledger));
            assert_close(ledger.error, 0, 1e-11);
            assert_at_most(ledger.dissipation, 1e-12);
            assert_true(ledger.callbacks == 0 && ledger.edits == 0);
            dp_destroy(system);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taylor_matches_every_row),
        cmocka_unit_test(dop853_matches_every_row),
        cmocka_unit_test(fixed_steps_keep_their_order_through_switches),
        cmocka_unit_test(frames_snapshots_and_ensembles_keep_the_bits),
        cmocka_unit_test(the_ledger_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
