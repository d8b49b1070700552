/* The reference rows of the cart and of a formula's states, by every way of running them. */
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const SETS[] = {"scalar", "sse2", "neon", "avx2", "avx512"};

typedef struct {
    dp_system *system;
    double t;
    double allowed;
    const char *by;
    whole_row expected;
} reference;

static whole_row read_row(const char *text) {
    whole_row numbers = {{0}};
    char *end = NULL;
    for (int v = 0; *text != '\0'; v++, text = end) {
        numbers.y[v] = strtod(text, &end);
    }
    return numbers;
}

static void for_each_reference(bool derivatives, void (*check)(reference *, int), int way) {
    table rows;
    int checked = 0;
    for (table_open(&rows, NULL, "states.csv"); table_next(&rows);) {
        reference one = {.t = table_number(&rows, "t"),
                         .allowed = table_number(&rows, "allowed"),
                         .by = table_text(&rows, "by"),
                         .expected = read_row(table_text(&rows, "values"))};
        if ((one.by[0] != '\0') == derivatives) {
            set_context("%s at %g s by %s, way %d", table_text(&rows, "case"), one.t, one.by, way);
            one.system = new_model(table_text(&rows, "model"), table_text(&rows, "formula"));
            start_from_row(one.system, read_row(table_text(&rows, "start")));
            check(&one, way);
            dp_destroy(one.system);
            checked++;
        }
    }
    assert_true(checked >= 10);
}

/* A way is a method and a formulation. Fixed steps are judged over the first second or so. */
static void check_method(reference *one, int way) {
    static const double least[METHOD_COUNT] = {0, 0, 1e-6, 2e-2, 1e-6, 1e-8};
    const int method = way / 2;
    assert_ok(dp_set_method(one->system, METHODS[method]));
    assert_ok(dp_set_formulation(one->system, way % 2));
    assert_ok(dp_set_option(one->system, DP_OPTION_DT, 1e-4));
    if (method < 2 || one->t <= 2) {
        const double allowed = fmax((method == 1 ? 100 : 1) * one->allowed, least[method]);
        assert_at_most(row_distance(row_after(one->system, one->t), one->expected), allowed);
    }
}

TEST(every_method_matches_in_both_formulations) {
    for (int way = 0; way < 2 * METHOD_COUNT; way++) {
        for_each_reference(false, check_method, way);
    }
}

static void check_derivative(reference *one, int set) {
    whole_row scalar;
    whole_row slope;
    assert_ok(dp_set_shape(one->system, DP_SHAPE_LINKS)); /* The table varies each one alone. */
    assert_ok(dp_set_instruction_set(one->system, "scalar"));
    assert_ok(exact_slope(one->system, one->t, state_or_parameter(one->system, one->by), &scalar));
    assert_at_most(row_distance(scalar, one->expected), one->allowed);
    if (dp_set_instruction_set(one->system, SETS[set]) == DP_OK) {
        assert_ok(
            exact_slope(one->system, one->t, state_or_parameter(one->system, one->by), &slope));
        assert_same_bits(row_distance(slope, scalar), 0);
    }
}

TEST(derivatives_match_at_every_width) {
    for (int set = 1; set < (int)COUNT_OF(SETS); set++) {
        for_each_reference(true, check_derivative, set);
    }
}

static void check_ensemble(reference *one, int set) {
    enum { COUNT = 11, KNOTS = 41 };
    if (dp_set_instruction_set(one->system, SETS[set]) != DP_OK) {
        return;
    }
    const size_t width = width_of(one->system);
    const whole_row start = row_now(one->system);
    double starts[COUNT * DP_MAX_WIDTH];
    static double states[COUNT * KNOTS * DP_MAX_WIDTH];
    double knots[KNOTS];
    for (size_t n = 0; n < COUNT; n++) {
        memcpy(&starts[n * width], start.y, width * sizeof *starts);
        starts[n * width + 3] += 0.1 * ((double)n - 3);
    }
    for (int n = 0; n < KNOTS; n++) {
        knots[n] = one->t * (n / (KNOTS - 1.0));
    }
    const dp_members members = {.size = sizeof members,
                                .count = COUNT,
                                .starts = (const dp_state *)starts,
                                .width = (int32_t)width};
    const dp_schedule schedule = {.size = sizeof schedule, .knot_count = KNOTS, .knots = knots};
    whole_row end = {{0}};
    assert_ok(dp_ensemble_rollout(one->system, &members, &schedule, (dp_state *)states, NULL));
    memcpy(end.y, &states[(4 * KNOTS - 1) * width], width * sizeof *states);
    assert_at_most(row_distance(end, one->expected), one->allowed);
    assert_ok(dp_ensemble_sample(one->system, &members, KNOTS, knots, (dp_state *)states, NULL));
    for (size_t n = 0; n < KNOTS; n++) {
        memcpy(end.y, &states[((size_t)3 * KNOTS + n) * width], width * sizeof *states);
        assert_same_bits(row_distance(end, row_after(one->system, knots[n])), 0);
    }
}

TEST(ensembles_have_a_systems_bits_and_rollouts_match) {
    for (int set = 0; set < (int)COUNT_OF(SETS); set++) {
        for_each_reference(false, check_ensemble, set);
    }
}

static void check_frames(reference *one, int method) {
    const double t = fmin(one->t, 1.5);
    assert_ok(dp_set_method(one->system, METHODS[method]));
    dp_system *system = new_copy_by_frames(one->system, t, 23, 16384);
    assert_same_bits(row_distance(row_now(system), row_after(one->system, t)), 0);
    dp_destroy(system);
}

TEST(frames_copies_and_snapshots_keep_the_bits) {
    for (int method = 0; method < METHOD_COUNT - 1; method++) {
        for_each_reference(false, check_frames, method);
    }
}

static void check_ledger(reference *one, int unused) {
    (void)unused;
    dp_ledger ledger;
    assert_ok(dp_set_ledger(one->system, 1));
    (void)row_after(one->system, one->t);
    assert_ok(dp_get_ledger(one->system, &ledger));
    assert_close(ledger.error, 0, 2e-11);
    assert_at_most(ledger.dissipation, 1e-12);
}

TEST(the_ledger_closes) {
    for_each_reference(false, check_ledger, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_matches_in_both_formulations),
        cmocka_unit_test(derivatives_match_at_every_width),
        cmocka_unit_test(ensembles_have_a_systems_bits_and_rollouts_match),
        cmocka_unit_test(frames_copies_and_snapshots_keep_the_bits),
        cmocka_unit_test(the_ledger_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
