/* Every call fits the stack that docs/embedding.md promises, in each kernel and for any formula. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KIB = 1024, STACK_SIZE = 4096 * KIB, PAINTED = 512 * KIB, UNTOUCHED = 0xA5 };
enum { MEMBERS = 3, COLUMNS = 9, FEW_TERMS = 8 };

#define SPAN 0.05

typedef dp_status (*call)(dp_system *system, const dp_members *members);

typedef struct {
    call run;
    dp_system *system;
    dp_members members;
    dp_status status;
} thread_work;

static double rows[MEMBERS * DP_MAX_WIDTH];
static double matrices[MEMBERS * DP_MAX_WIDTH * COLUMNS];

static dp_status advance(dp_system *system, const dp_members *members) {
    (void)members;
    return dp_advance_by(system, SPAN);
}

static dp_status advance_many(dp_system *system, const dp_members *members) {
    return dp_ensemble_advance(system, members, SPAN, (dp_state *)rows, NULL);
}

static dp_status differentiate_by(size_t count, dp_system *system, const dp_members *members) {
    const int32_t by[COLUMNS] = {DP_M2, DP_M1,      DP_L1,    DP_L2,       DP_DRY1,
                                 DP_BZ, DP_GRAVITY, DP_DRAG1, DP_BY_THETA1};
    return dp_ensemble_sensitivities(system, members, 1, (double[]){SPAN}, count, by,
                                     (dp_state *)rows, matrices, NULL);
}

static dp_status differentiate_once(dp_system *system, const dp_members *members) {
    return differentiate_by(1, system, members);
}

static dp_status differentiate_often(dp_system *system, const dp_members *members) {
    return differentiate_by(COLUMNS, system, members);
}

static dp_status linearise(dp_system *system, const dp_members *members) {
    return dp_linearisation_of_row(system, DP_LAGRANGIAN, 0, (size_t)members->width,
                                   (const double *)members->starts, 0, NULL, matrices);
}

static dp_status find_transition(dp_system *system, const dp_members *members) {
    (void)members;
    return dp_transition_matrix(system, DP_LAGRANGIAN, SPAN, matrices, NULL);
}

static dp_status measure_horizon(dp_system *system, const dp_members *members) {
    (void)members;
    return dp_measure_horizon(system, 1e-6, 0.1, SPAN, rows);
}

static dp_status carry_among(dp_system *system, const dp_members *members) {
    const dp_surface floor = {.y = -1.9, .normal_y = 1};
    const dp_surface floors[MEMBERS] = {floor, floor, floor};
    dp_carried crowd[MEMBERS] = {{.state = {1, 1, 0, 0}}, {.state = {2, 2, 0, 0}}};
    return dp_ensemble_carry_among(system, members, SPAN, NULL, NULL, 1, floors, crowd, NULL, NULL,
                                   NULL, NULL);
}

static dp_status fill_section(dp_system *system, const dp_members *members) {
    (void)members;
    return dp_section_starts(system, -20, SPAN, 2, (dp_state *)rows);
}

static dp_status find_orbit(dp_system *system, const dp_members *members) {
    (void)members;
    dp_orbit orbit;
    return dp_find_orbit(system, &(dp_state){0.2, 0.28, 0, 0}, 2.6, NAN, NULL, &orbit);
}

static void *run_call(void *argument) {
    thread_work *work = argument;
    work->status = work->run(work->system, &work->members);
    return NULL;
}

/* Runs a call on a painted stack. The paint that it wears off includes the thread's own data. */
static dp_status run_within(size_t allowed, call run, dp_system *system) {
    static _Alignas(65536) unsigned char stack[STACK_SIZE];
    int32_t width = 0;
    for (const char *name = ""; name != NULL; width += name != NULL) {
        assert_ok(dp_get_state_name(system, width, &name));
    }
    double starts[MEMBERS * DP_MAX_WIDTH];
    for (int n = 0; n < MEMBERS * width; n++) {
        starts[n] = n % width == 0 ? 0.5 : 0.1 * (n % 3);
    }
    thread_work work = {run, system, {.size = sizeof(dp_members), .count = MEMBERS}, DP_OK};
    work.members.starts = (const dp_state *)starts;
    work.members.width = width;
    /* Sanitizers and unoptimised builds have far larger frames. */
    const size_t painted = getenv("DPEND_LARGE_FRAMES") != NULL ? 0 : PAINTED;
    const unsigned char *deepest = memset(stack + STACK_SIZE - painted, UNTOUCHED, painted);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_call, &work), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    while (deepest < stack + STACK_SIZE && *deepest == UNTOUCHED) {
        deepest++;
    }
    assert_in_range(stack + STACK_SIZE - deepest, 0, allowed * KIB);
    return work.status;
}

/* `terms` is the size of the formula. */
static void use_in_every_way(dp_system *system, bool is_wide, int terms) {
    static const char *const sets[] = {"scalar", "sse2", "neon", "avx2", "avx512"};
    const call derivatives[] = {differentiate_once, differentiate_often, linearise,
                                find_transition};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        if (dp_set_instruction_set(system, sets[set]) != DP_OK) {
            continue;
        }
        assert_ok(run_within(128, advance, system));
        assert_ok(run_within(128, advance_many, system));
        for (size_t n = 0; n < COUNT_OF(derivatives) - is_wide; n++) {
            const dp_status status = run_within(128, derivatives[n], system);
            /* Past some 300 operations, the derivatives may be refused. */
            assert_ok(terms > 100 && status == DP_ERROR_UNSUPPORTED ? DP_OK : status);
        }
        if (!is_wide) {
            assert_ok(run_within(128, measure_horizon, system));
            assert_ok(run_within(128, carry_among, system));
        }
    }
    assert_ok(dp_set_method(system, "dop853"));
    assert_ok(run_within(128, advance, system));
    assert_ok(run_within(128, advance_many, system));
    assert_ok(dp_set_method(system, "auto"));
}

/* `head`, and then a sum of so many terms. */
static const char *sum_of_terms(const char *head, int count) {
    static char text[2 * DP_MAX_FORMULA_LENGTH];
    int length = snprintf(text, sizeof text, "%s", head);
    for (int n = 0; n < count; n++) {
        length += snprintf(text + length, 32, "+tanh(sin(theta1)/%d)/64", n + 2);
    }
    return text;
}

TEST(built_in_forces_fit) {
    dp_system *system = new_system();
    use_in_every_way(system, false, 0);
    assert_ok(dp_set_parameter(system, DP_DRY1, 0.3));
    assert_ok(dp_set_parameter(system, DP_MIN2, -2.5));
    use_in_every_way(system, false, 0);
    assert_ok(dp_set_parameter(system, DP_CART_MASS, 2));
    use_in_every_way(system, true, 0);
    dp_destroy(system);
}

TEST(formulas_up_to_the_largest_fit) {
    dp_system *system = new_system();
    int count = 1;
    for (; dp_set_formula(system, sum_of_terms("torque1 = 0", count)) == DP_OK;
         count += 1 + count / 4) {
        use_in_every_way(system, false, count);
    }
    assert_at_most(128, 3 * count);
    dp_destroy(system);
}

TEST(the_widest_rows_fit) {
    const char *states = "a' = theta1; b' = a; c' = b; d' = c; f' = d; g' = f; h' = g; "
                         "k' = h; torque1 = k";
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_CART_MASS, 2));
    for (int count = 1; count < 100; count *= 3) {
        assert_ok(dp_set_formula(system, sum_of_terms(states, count)));
        use_in_every_way(system, true, count);
    }
    dp_destroy(system);
}

TEST(sections_and_orbits_fit) {
    const int sizes[] = {1, FEW_TERMS, 4 * FEW_TERMS};
    dp_system *system = new_system();
    assert_ok(run_within(128, fill_section, system));
    assert_ok(run_within(128, find_orbit, system));
    for (size_t n = 0; n < COUNT_OF(sizes); n++) {
        assert_ok(dp_set_formula(system, sum_of_terms("potential = 0", sizes[n])));
        assert_ok(run_within(128, fill_section, system));
        assert_ok(run_within(sizes[n] > FEW_TERMS ? 160 : 128, find_orbit, system));
    }
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_forces_fit),
        cmocka_unit_test(formulas_up_to_the_largest_fit),
        cmocka_unit_test(the_widest_rows_fit),
        cmocka_unit_test(sections_and_orbits_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
