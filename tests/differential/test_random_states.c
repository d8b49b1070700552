/* The random shapes of force on a cart, and as the rate of a state that is a billion times smaller
 * than the rest: against Newton's laws in tiny steps, and their gradients against differences.
 *
 * DPEND_FORMULAS=20000 runs that many. */
#include "generator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 7, USUAL_COUNT = 300, MOST_TINY_STEPS = 5000 };
#define TINY 1e-9

/* The term `f` reads the cart in place of link 2, and either pushes the cart or drives u. */
typedef struct {
    random_case shape;
    bool pushes;
    double parameters[DP_CART_MAX + 1];
    dp_system *system;
} wide_case;

static void replace(char *text, size_t size, const char *old, const char *word) {
    const char *found = strstr(text, old);
    if (found != NULL) {
        char changed[2048];
        (void)snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - text), text, word,
                       found + strlen(old));
        assert_true(strlen(changed) < size);
        memcpy(text, changed, strlen(changed) + 1);
    }
}

static bool reads_cart(const wide_case *problem) {
    return strstr(problem->shape.text, "cart_x") != NULL ||
           strstr(problem->shape.text, "cart_v") != NULL;
}

static bool begin_case(uint64_t seed, wide_case *problem) {
    static const char *const outputs[] = {"torque1 =", "torque2 =", "tip_fx =", "elbow_fy ="};
    random_case *shape = &problem->shape;
    *shape = new_case(seed);
    if (shape->term_count != 1) {
        return false;
    }
    problem->pushes = seed % 2 == 0;
    replace(shape->text, sizeof shape->text, outputs[shape->term->output],
            problem->pushes ? "u' = -3*u; torque1 = 1e9*u; cart_force ="
                            : "torque1 = 1e9*u; u' = -3*u + 1e-9*");
    replace(shape->text, sizeof shape->text, "(theta2 - c", "(cart_x - c");
    replace(shape->text, sizeof shape->text, "(omega2 - c", "(cart_v - c");
    shape->term->output = 1;
    problem->system = new_model("cart_mass=1.5", shape->text);
    const dp_state start = shape->start;
    start_from_row(problem->system,
                   (whole_row){{start.theta1, start.theta2, start.omega1, 0, start.theta2, 0, 0}});
    assert_ok(dp_set_option(problem->system, DP_OPTION_BUDGET, 2e5));
    for (int32_t id = 0; id <= DP_CART_MAX; id++) {
        problem->parameters[id] = parameter_now(problem->system, id);
    }
    return true;
}

/* Here u is in units of TINY. */
static whole_row slope_at(const wide_case *problem, bool on_cart, double t, whole_row state,
                          double *longest) {
    const double *y = state.y;
    double torque[2];
    case_torques(&problem->shape, t,
                 (const double[4]){y[0], y[on_cart ? 4 : 1], y[2], y[on_cart ? 5 : 3]}, torque);
    whole_row slope = newton_on_cart(problem->parameters, state,
                                     (const double[3]){y[6], 0, problem->pushes ? torque[1] : 0});
    slope.y[6] = (problem->pushes ? 0 : torque[1]) - 3 * y[6];
    *longest =
        case_longest_step(&problem->shape, (const double[4]){y[2], y[on_cart ? 5 : 3], slope.y[2],
                                                             slope.y[on_cart ? 5 : 3]});
    return slope;
}

static whole_row step_rk4(const wide_case *problem, bool on_cart, double t, double h,
                          whole_row state) {
    whole_row k = {{0}};
    whole_row end = state;
    for (int stage = 0; stage < 4; stage++) {
        const double offset = stage == 0 ? 0 : stage == 3 ? h : h / 2;
        whole_row trial = state;
        double unused = 0;
        for (int v = 0; v < WIDTH; v++) {
            trial.y[v] += offset * k.y[v];
        }
        k = slope_at(problem, on_cart, t + offset, trial, &unused);
        for (int v = 0; v < WIDTH; v++) {
            end.y[v] += h / (stage % 3 == 0 ? 6 : 3) * k.y[v];
        }
    }
    return end;
}

/* False if the motion chatters on a jump. */
static bool solve(const wide_case *problem, double nudge, double pace, whole_row *state) {
    const bool on_cart = reads_cart(problem);
    int tiny_steps = 0;
    double h = 1e-8;
    *state = row_now(problem->system);
    state->y[0] += nudge;
    state->y[4] += nudge;
    for (double t = 0; t < problem->shape.duration && tiny_steps < MOST_TINY_STEPS;) {
        double longest = 0;
        (void)slope_at(problem, on_cart, t, *state, &longest);
        h = fmin(fmin(h, pace * longest), problem->shape.duration - t);
        const whole_row halves = step_rk4(problem, on_cart, t + h / 2, h / 2,
                                          step_rk4(problem, on_cart, t, h / 2, *state));
        const double error = row_distance(halves, step_rk4(problem, on_cart, t, h, *state));
        tiny_steps += h < 1e-8;
        if (error <= 1e-13 || h < 1e-14) {
            *state = halves;
            t += h;
        }
        h *= error > 1e-13 && h >= 1e-14 ? 0.4 : error < 1e-13 / 32 ? 1.7 : 1;
    }
    return tiny_steps < MOST_TINY_STEPS;
}

/* Whether a force that jumps with a rate pushes that rate back from both sides. */
static bool slides(const wide_case *problem, whole_row state) {
    const bool on_cart = reads_cart(problem);
    const int rate =
        case_rate_on_centre(problem->shape.term, (const double[4]){0, 0, state.y[2], state.y[5]});
    const int v = on_cart ? 5 : 2;
    double unused = 0;
    state.y[v] -= 1e-5;
    const double below = slope_at(problem, on_cart, 0, state, &unused).y[v];
    state.y[v] += 2e-5;
    return rate != 0 && below > 0 && slope_at(problem, on_cart, 0, state, &unused).y[v] < 0;
}

/* By the system, by dop853, or in a rollout. */
static dp_status run_route(const wide_case *problem, int way, whole_row *end) {
    enum { KNOTS = 9 };
    dp_system *system = new_copy(problem->system);
    dp_status status = dp_set_method(system, way == 1 ? "dop853" : "auto");
    *end = row_now(system);
    if (way == 2) {
        double knots[KNOTS];
        double states[KNOTS][WIDTH];
        for (int n = 0; n < KNOTS; n++) {
            knots[n] = problem->shape.duration * n / (KNOTS - 1);
        }
        const dp_members members = {
            .size = sizeof members, .count = 1, .starts = (const dp_state *)end->y, .width = WIDTH};
        const dp_schedule schedule = {.size = sizeof schedule, .knot_count = KNOTS, .knots = knots};
        status = status == DP_OK
                     ? dp_ensemble_rollout(system, &members, &schedule, (dp_state *)states, NULL)
                     : status;
        memcpy(end->y, states[KNOTS - 1], sizeof states[0]);
    } else {
        status = status == DP_OK ? dp_advance_to(system, problem->shape.duration) : status;
        *end = row_now(system);
    }
    end->y[6] /= TINY;
    dp_destroy(system);
    return status;
}

/* How far the reference moves with its pace, or when its start does so by 1e-11. */
static double spread_of(const wide_case *problem, whole_row expected) {
    static const double nudges[] = {0, 1e-11, -1e-11, 1e-7};
    double spread = 0;
    for (size_t n = 0; n < COUNT_OF(nudges); n++) {
        whole_row other;
        spread = solve(problem, nudges[n], 0.3, &other)
                     ? fmax(spread, row_distance(other, expected) * (n == 3 ? 1e-4 : 1))
                     : INFINITY;
    }
    return spread;
}

typedef struct {
    int right;
    int undetermined;
    int gradients;
    int faults;
} tally;

static void report(uint64_t seed, const wide_case *problem, int way, dp_status status, double miss,
                   tally *counts) {
    const dp_state *y = &problem->shape.start;
    printf("# seed %lu, way %d: status %d, off by %.2g: '%s' %.17g %.17g %.17g\n",
           (unsigned long)seed, way, (int)status, miss, problem->shape.text, y->theta1, y->theta2,
           y->omega1);
    counts->faults++;
}

/* A case counts where differences over two lengths agree. */
static void check_gradient(uint64_t seed, const wide_case *problem, tally *counts) {
    const int32_t by = id_of(problem->system, problem->shape.starts_on_centre ? "a" : "c");
    const double t = problem->shape.duration;
    whole_row slopes[3];
    const dp_status status = exact_slope(problem->system, t, by, &slopes[0]);
    if (differenced_slope(problem->system, t, by, 1e-6, &slopes[1]) != DP_OK ||
        differenced_slope(problem->system, t, by, 2e-7, &slopes[2]) != DP_OK) {
        return;
    }
    for (int n = 0; n < 3; n++) {
        slopes[n].y[6] /= TINY;
    }
    const double size = 1 + row_distance(slopes[2], (whole_row){{0}});
    const double miss = row_distance(slopes[0], slopes[2]) / size;
    if (row_distance(slopes[1], slopes[2]) > 1e-5 * size ||
        (status == DP_ERROR_UNSUPPORTED && problem->shape.starts_on_centre)) {
        return;
    }
    if (status == DP_OK && miss <= 2e-5) {
        counts->gradients++;
    } else {
        report(seed, problem, 3, status, miss, counts);
    }
}

static void check_case(uint64_t seed, const wide_case *problem, tally *counts) {
    whole_row expected;
    bool is_right = solve(problem, 0, 1, &expected);
    for (int way = 0; way < 3 && is_right; way++) {
        whole_row end;
        const dp_status status = run_route(problem, way, &end);
        const double miss = status == DP_OK ? row_distance(end, expected) : INFINITY;
        is_right = miss <= 1e-8;
        const bool chatters = way == 0 && status == DP_ERROR_TOO_MANY_STEPS && slides(problem, end);
        if (!is_right && !chatters && !(fmin(miss, 1e-4) <= 10 * spread_of(problem, expected))) {
            report(seed, problem, way, status, miss, counts);
        }
    }
    ++*(is_right ? &counts->right : &counts->undetermined);
    if (is_right) {
        check_gradient(seed, problem, counts);
    }
}

TEST(no_random_formula_is_wrong_on_a_cart_or_in_a_tiny_state) {
    const char *wanted = getenv("DPEND_FORMULAS");
    const int count = wanted != NULL ? (int)strtol(wanted, NULL, 10) : USUAL_COUNT;
    tally counts = {0};
    for (uint64_t seed = 0; counts.right + counts.undetermined < count; seed++) {
        wide_case problem;
        set_context("seed %lu", (unsigned long)seed);
        if (begin_case(seed, &problem)) {
            check_case(seed, &problem, &counts);
            dp_destroy(problem.system);
        }
    }
    printf("# %d right, %d chatter or are undetermined; %d gradients right; %d faults\n",
           counts.right, counts.undetermined, counts.gradients, counts.faults);
    assert_int_equal(counts.faults, 0);
    assert_at_most(0.85 * count, counts.gradients);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_random_formula_is_wrong_on_a_cart_or_in_a_tiny_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
