/* Snapshots in each released format. A later version may take other steps, so what is restored must
 * be exact, but what follows is held to the physics. */
#include "scenes.h"
#include "support.h"

static const char *folder_of(int version) {
    return version == 1 ? FIXTURE_DIR "/version-1" : FIXTURE_DIR "/version-2";
}

static dp_system *restore_file(const char *folder, int version, const char *name, unsigned code) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    set_context("%s", path);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    snapshot saved;
    saved.size = fread(saved.bytes, 1, sizeof saved.bytes, file);
    fclose(file);
    assert_memory_equal(saved.bytes, version == 1 ? "DPND\1\0\0\0" : "DPND\2\0\0\0", 8);
    dp_system *system = new_system_with_code(code);
    assert_ok(dp_restore(system, saved.size, saved.bytes));
    return system;
}

static dp_system *restore_fixture(int version, const table *rows) {
    return restore_file(folder_of(version), version, table_text(rows, "file"),
                        (unsigned)table_number(rows, "code"));
}

static void check_settings(const dp_system *system, const char *expected_method) {
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        assert_same_bits(parameter_now(system, id), SCENE_MODEL[id]);
    }
    const char *method = NULL;
    int32_t shape = 0;
    int32_t formulation = 0;
    assert_ok(dp_get_method(system, &method));
    assert_ok(dp_get_shape(system, &shape));
    assert_ok(dp_get_formulation(system, &formulation));
    assert_string_equal(method, expected_method);
    assert_int_equal(shape, DP_SHAPE_LINKS);
    assert_int_equal(formulation, DP_HAMILTONIAN);
    const double options[] = {2.2e-16, 0.002, 1, 5000, 0, 2e6};
    for (int32_t option = 0; option < (int32_t)COUNT_OF(options); option++) {
        double value = 0;
        assert_ok(dp_get_option(system, option, &value));
        assert_same_bits(value, options[option]);
    }
}

static void check_exact_values(int version) {
    table rows;
    for (table_open(&rows, folder_of(version), "values.csv"); table_next(&rows);) {
        dp_system *system = restore_fixture(version, &rows);
        check_settings(system, table_text(&rows, "method"));
        assert_same_state(state_now(system), table_state(&rows));
        assert_same_bits(time_now(system), table_number(&rows, "t"));
        assert_same_bits(count_now(system, DP_COUNT_STEPS), table_number(&rows, "steps"));
        dp_ledger ledger;
        dp_hit hit;
        assert_ok(dp_get_ledger(system, &ledger));
        assert_ok(dp_get_hit(system, &hit));
        assert_same_bits(ledger.dissipation, table_number(&rows, "dissipation"));
        assert_same_bits(ledger.drive, table_number(&rows, "drive"));
        assert_same_bits(ledger.callbacks, table_number(&rows, "callbacks"));
        assert_same_bits(hit.event, table_number(&rows, "event"));
        assert_same_bits(hit.t, table_number(&rows, "event_t"));
        dp_destroy(system);
    }
    assert_int_equal(rows.rows_read, 9);
}

/* With dt = 0.002, and rates of about 10/s, an error of order n is about 0.02^n. */
static double accuracy_of(const char *method) {
    if (strcmp(method, "gauss2") == 0 || strcmp(method, "custom") == 0) {
        return 1e-2;
    }
    return strcmp(method, "gauss4") == 0 || strcmp(method, "rk4") == 0 ? 1e-5 : 1e-10;
}

static void check_continuation(int version) {
    table rows;
    for (table_open(&rows, folder_of(version), "values.csv"); table_next(&rows);) {
        dp_system *system = restore_fixture(version, &rows);
        const double t = time_now(system);
        const double accuracy = accuracy_of(table_text(&rows, "method"));
        dp_system *fresh = new_scene("dop853", (unsigned)table_number(&rows, "code"), 0);
        assert_ok(dp_set_time(fresh, t));
        start_from(fresh, table_state(&rows));
        dp_ledger before;
        assert_ok(dp_get_ledger(system, &before));
        /* The first of these times lies within the step that was saved. */
        const double ends[] = {1.0001 * t, 2 * t};
        for (size_t n = 0; n < COUNT_OF(ends); n++) {
            assert_states_close(state_after(system, ends[n]), state_after(fresh, ends[n]), accuracy,
                                10 * accuracy);
        }
        dp_ledger after;
        dp_hit hits[2];
        assert_ok(dp_get_ledger(system, &after));
        assert_ok(dp_get_hit(system, &hits[0]));
        assert_ok(dp_get_hit(fresh, &hits[1]));
        assert_close(after.error, before.error, 10 * accuracy);
        assert_int_equal(hits[0].event, hits[1].event);
        assert_close(hits[0].t, hits[1].t, accuracy);
        dp_destroy(system);
        dp_destroy(fresh);
    }
}

TEST(each_format_restores_its_exact_values) {
    check_exact_values(1);
    check_exact_values(2);
}

TEST(each_format_continues_as_a_fresh_run_from_its_state_does) {
    check_continuation(1);
    check_continuation(2);
}

TEST(format_2_holds_a_formula_and_contact) {
    dp_system *system = restore_file(folder_of(2), 2, "loaded.snapshot", NO_CODE);
    dp_system *fresh = new_loaded_scene("dop853", 1.2345);
    const char *text = NULL;
    assert_ok(dp_get_formula(system, &text));
    assert_string_equal(text, "a = 1; torque1 = a*sin(2*t) # a drive");
    for (int second = 0; second < 3; second++) {
        dp_contact contacts[2];
        assert_states_close(state_after(system, 1.2345 + second),
                            state_after(fresh, 1.2345 + second), 1e-10, 1e-9);
        assert_ok(dp_get_contact(system, &contacts[0]));
        assert_ok(dp_get_contact(fresh, &contacts[1]));
        assert_close(contacts[0].impulse, contacts[1].impulse, 1e-9);
    }
    dp_destroy(system);
    dp_destroy(fresh);
}

static void assert_rows_close(const dp_system *a, const dp_system *b, size_t width) {
    double rows[2][DP_MAX_WIDTH];
    assert_ok(dp_get_row(a, DP_LAGRANGIAN, width, rows[0]));
    assert_ok(dp_get_row(b, DP_LAGRANGIAN, width, rows[1]));
    for (size_t n = 0; n < width; n++) {
        assert_close(rows[0][n], rows[1][n], 1e-9);
    }
}

static void check_release_1_2(const char *name, dp_system *fresh, size_t width) {
    dp_system *system = restore_file(FIXTURE_DIR "/release-1.2", 2, name, NO_CODE);
    dp_reactions reactions[2];
    assert_ok(dp_get_reactions(system, &reactions[0]));
    assert_ok(dp_get_reactions(fresh, &reactions[1]));
    assert_close(reactions[0].pivot_y, reactions[1].pivot_y, 1e-8);
    for (int second = 0; second < 3; second++) {
        assert_ok(dp_advance_to(system, 1.2345 + second));
        assert_ok(dp_advance_to(fresh, 1.2345 + second));
        assert_rows_close(system, fresh, width);
    }
    dp_destroy(system);
    dp_destroy(fresh);
}

TEST(release_1_2_holds_a_cart_states_a_potential_and_a_jolt) {
    check_release_1_2("cart.snapshot", new_cart_scene("dop853", 1.2345), 8);
    check_release_1_2("carried.snapshot", new_carried_scene("dop853", 1.2345), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_restores_its_exact_values),
        cmocka_unit_test(each_format_continues_as_a_fresh_run_from_its_state_does),
        cmocka_unit_test(format_2_holds_a_formula_and_contact),
        cmocka_unit_test(release_1_2_holds_a_cart_states_a_potential_and_a_jolt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
