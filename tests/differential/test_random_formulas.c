/* Random formulas against an independent solver, and their gradients against differences.
 *
 * DPEND_FORMULAS=20000 runs that many, and DPEND_FIRST_FORMULA says from which seed on. */
#include "fixtures.h"
#include "solver.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KNOTS = 16, MEMBERS = 3, USUAL_COUNT = 300, TRULY_CHATTERS = 100 };

typedef enum { HANDLE, ENSEMBLE, ROLLOUT, DOP853, LOOSE, ROUTE_COUNT } route;
static const char *const ROUTE_NAMES[] = {"handle", "ensemble", "rollout",
                                          "dop853", "tol 1e-8", "gradient"};

typedef struct {
    int right;
    int chattering;   /* The reference chatters too. */
    int undetermined; /* A nudge of 1e-11 to the start changes the answer by as much as is missed.
                       */
    int gradients;
    int without_derivative;
    int wrong;
    int falsely_refused;
} tally;

static dp_system *new_case_system(const random_case *problem) {
    dp_system *system = new_model(problem->settings, problem->text);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 2e5)); /* More would count as a hang. */
    start_from(system, problem->start);
    return system;
}

/* Three members leave a lane idle, and only the last is the case itself. */
static dp_status run_members(const dp_system *system, const random_case *problem, route way,
                             dp_state *end) {
    const dp_state starts[MEMBERS] = {{0.1, 0.2, 0, 0}, {0, 0, 0, 0}, problem->start};
    const dp_members members = {.size = sizeof members, .count = MEMBERS, .starts = starts};
    double knots[KNOTS];
    for (int n = 0; n < KNOTS; n++) {
        knots[n] = n == KNOTS - 1 ? problem->duration : n * (problem->duration / (KNOTS - 1));
    }
    const dp_schedule schedule = {.size = sizeof schedule, .knot_count = KNOTS, .knots = knots};
    dp_state states[MEMBERS * KNOTS];
    dp_status statuses[MEMBERS];
    (void)(way == ROLLOUT ? dp_ensemble_rollout(system, &members, &schedule, states, statuses)
                          : dp_ensemble_sample(system, &members, KNOTS, knots, states, statuses));
    *end = states[MEMBERS * KNOTS - 1];
    return statuses[MEMBERS - 1];
}

static dp_status run_route(const random_case *problem, route way, dp_state *end) {
    dp_system *system = new_case_system(problem);
    assert_ok(dp_set_method(system, way == DOP853 ? "dop853" : "auto"));
    assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, way == LOOSE ? 1e-8 : 2.2e-16));
    const bool is_many = way == ENSEMBLE || way == ROLLOUT;
    const dp_status status =
        is_many ? run_members(system, problem, way, end) : dp_advance_to(system, problem->duration);
    *end = is_many ? *end : state_now(system);
    const bool chatters = !is_many && status == DP_ERROR_TOO_MANY_STEPS &&
                          case_slides(problem, time_now(system), *end);
    dp_destroy(system);
    return chatters ? TRULY_CHATTERS : status;
}

static void report(uint64_t seed, const random_case *problem, int way, dp_status status,
                   double miss) {
    const dp_state *y = &problem->start;
    printf("# seed %lu, %s: status %d, off by %.2g: '%s' %g %.17g %.17g %.17g 0 %s\n",
           (unsigned long)seed, ROUTE_NAMES[way], (int)status, miss, problem->text,
           problem->duration, y->theta1, y->theta2, y->omega1, problem->settings);
}

/* How far the reference moves when its start does so by 1e-11. A height does not show less than
 * 1e-8 of an angle from the vertical, so a larger nudge counts too, in proportion. */
static double spread_of(const random_case *problem, dp_state expected) {
    static const double nudges[] = {1e-11, -1e-11, 1e-7};
    double spread = 0;
    for (size_t n = 0; n < COUNT_OF(nudges); n++) {
        dp_state nudged;
        spread = solve_case(problem, nudges[n], 1, &nudged)
                     ? fmax(spread, distance(nudged, expected) * 1e-11 / fabs(nudges[n]))
                     : INFINITY;
    }
    return spread;
}

static bool difference(const random_case *problem, const char *name, double h, dp_state *slope) {
    dp_state ends[2];
    bool solved = true;
    for (int side = 0; side < 2; side++) {
        dp_system *system = new_case_system(problem);
        const int32_t id = id_of(system, name);
        assert_ok(dp_set_parameter(system, id, parameter_now(system, id) + (side == 0 ? h : -h)));
        solved = solved && dp_advance_to(system, problem->duration) == DP_OK;
        ends[side] = state_now(system);
        dp_destroy(system);
    }
    *slope = (dp_state){
        (ends[0].theta1 - ends[1].theta1) / (2 * h), (ends[0].theta2 - ends[1].theta2) / (2 * h),
        (ends[0].omega1 - ends[1].omega1) / (2 * h), (ends[0].omega2 - ends[1].omega2) / (2 * h)};
    return solved;
}

static dp_status differentiate(const random_case *problem, const char *name, dp_state *slope) {
    dp_system *system = new_case_system(problem);
    const int32_t by = id_of(system, name);
    const dp_state starts[2] = {{0.1, 0.2, 0, 0}, problem->start};
    const dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
    const double times[2] = {problem->term[0].centre > 0 ? fmin(problem->term[0].centre, 0.7) : 0.5,
                             problem->duration};
    dp_state states[4];
    dp_state slopes[4];
    dp_status statuses[2];
    (void)dp_ensemble_sensitivities(system, &members, 2, times, 1, &by, states, &slopes->theta1,
                                    statuses);
    *slope = slopes[3];
    dp_destroy(system);
    return statuses[1];
}

/* By the first term's centre or its amplitude. A start on the centre may be on a switch, where the
 * two sides differ. A case counts where differences over two lengths agree. */
static void check_gradient(uint64_t seed, const random_case *problem, tally *counts) {
    const char *name = seed % 3 != 0 && !problem->starts_on_centre ? "c" : "a";
    dp_state coarse;
    dp_state fine;
    dp_state exact;
    const bool solved =
        difference(problem, name, 1e-6, &coarse) && difference(problem, name, 2e-7, &fine);
    const double size = solved ? 1 + distance(fine, (dp_state){0, 0, 0, 0}) : 1;
    const dp_status status = differentiate(problem, name, &exact);
    if (!solved || distance(coarse, fine) > 1e-5 * size ||
        (status == DP_ERROR_UNSUPPORTED && problem->starts_on_centre)) {
        counts->without_derivative++;
    } else if (status == DP_OK && distance(exact, fine) <= 2e-5 * size) {
        counts->gradients++;
    } else {
        report(seed, problem, ROUTE_COUNT, status, distance(exact, fine) / size);
        ++*(status == DP_OK ? &counts->wrong : &counts->falsely_refused);
    }
}

static void check_case(uint64_t seed, tally *counts) {
    const random_case problem = new_case(seed);
    dp_state expected;
    if (!solve_case(&problem, 0, 1, &expected)) {
        dp_state unused;
        const dp_status status = run_route(&problem, HANDLE, &unused);
        counts->chattering += status != DP_BUDGET_SPENT;
        if (status == DP_BUDGET_SPENT) {
            report(seed, &problem, HANDLE, status, INFINITY);
            counts->falsely_refused++;
        }
        return;
    }
    double spread = NAN;
    bool is_right = true;
    for (int way = 0; way < ROUTE_COUNT; way++) {
        dp_state end;
        const dp_status status = run_route(&problem, (route)way, &end);
        if (way == HANDLE && status == TRULY_CHATTERS) {
            counts->chattering++;
            return;
        }
        const double slack = way == LOOSE ? 1000 : 1;
        /* The reference can misjudge a step across a jump, so it gets a second, slower try. */
        dp_state slower;
        if (way == HANDLE && distance(end, expected) > 1e-8 &&
            solve_case(&problem, 0, 0.13, &slower)) {
            expected = slower;
        }
        const double miss = status == DP_OK ? distance(end, expected) : INFINITY;
        if (miss <= 1e-8 * slack) {
            continue;
        }
        is_right = false;
        spread = isnan(spread) ? spread_of(&problem, expected) : spread;
        if (!(fmin(miss, 1e-4) <= 10 * slack * spread)) {
            report(seed, &problem, way, status, miss);
            ++*(status == DP_OK ? &counts->wrong : &counts->falsely_refused);
            return;
        }
    }
    ++*(is_right ? &counts->right : &counts->undetermined);
    if (is_right) {
        check_gradient(seed, &problem, counts);
    }
}

static uint64_t from_environment(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text != NULL ? strtoull(text, NULL, 10) : usual;
}

TEST(no_random_formula_is_wrong_hangs_or_is_falsely_refused) {
    const uint64_t first = from_environment("DPEND_FIRST_FORMULA", 0);
    const uint64_t count = from_environment("DPEND_FORMULAS", USUAL_COUNT);
    tally counts = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        set_context("seed %lu", (unsigned long)seed);
        check_case(seed, &counts);
    }
    printf("# %d right, %d chatter, %d undetermined; %d gradients right, %d without one; %d wrong, "
           "%d falsely refused\n",
           counts.right, counts.chattering, counts.undetermined, counts.gradients,
           counts.without_derivative, counts.wrong, counts.falsely_refused);
    assert_int_equal(counts.wrong, 0);
    assert_int_equal(counts.falsely_refused, 0);
    assert_at_most(0.85 * (double)count, counts.gradients);
}

/* Rare in a random run: a quotient's variation beside 0/0, a denominator whose series cancels, a
 * force that rounds to 0 at a loose tolerance, a rollout that stays at rest under a pulse,
 * a switch at the lowest or highest point, one that only a series meets on the upright, one on
 * which friction holds a joint, and one that takes several steps to get past its rounding. */
TEST(the_rarest_kinds_are_right) {
    static const uint64_t seeds[] = {100856, 108430, 107880, 110657, 109585, 102368,
                                     213825, 215268, 209177, 208451, 209160};
    tally counts = {0};
    for (size_t n = 0; n < COUNT_OF(seeds); n++) {
        check_case(seeds[n], &counts);
    }
    assert_int_equal(counts.right, COUNT_OF(seeds));
    assert_int_equal(counts.wrong + counts.falsely_refused, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_random_formula_is_wrong_hangs_or_is_falsely_refused),
        cmocka_unit_test(the_rarest_kinds_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
