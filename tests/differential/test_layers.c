/* Jumps and thin layers where joints halt, break away or bounce to rest. Every call that takes
 * derivatives must agree with differences there. */
#include "support.h"

#include <math.h>
#include <stdio.h>

#define DURATION 1.5

/* By each part of the start. False if differences over two lengths disagree. */
static bool difference_by_start(const dp_system *system, whole_row column[4], double *size) {
    double disagreement = 0;
    *size = 1;
    for (int32_t n = 0; n < 4; n++) {
        whole_row coarse;
        if (differenced_slope(system, DURATION, DP_BY_STATE + n, 1e-6, &coarse) != DP_OK ||
            differenced_slope(system, DURATION, DP_BY_STATE + n, 2e-7, &column[n]) != DP_OK) {
            return false;
        }
        disagreement = fmax(disagreement, row_distance(coarse, column[n]));
        *size = fmax(*size, row_distance(column[n], (whole_row){{0}}));
    }
    return disagreement <= 1e-5 * *size;
}

/* False if the motion has no derivative to compare with. */
static bool check_by_start(const char *settings, const char *text, dp_state start) {
    set_context("%s, '%s'", settings, text);
    dp_system *system = new_model(settings, text);
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 2e4));
    start_from(system, start);
    whole_row expected[4];
    double size = 0;
    const bool has_derivative = difference_by_start(system, expected, &size);
    double matrix[16];
    if (has_derivative) {
        assert_ok(dp_transition_matrix(system, DP_LAGRANGIAN, DURATION, matrix, NULL));
    }
    for (int32_t n = 0; n < 4 && has_derivative; n++) {
        whole_row exact;
        assert_ok(exact_slope(system, DURATION, DP_BY_STATE + n, &exact));
        assert_at_most(row_distance(exact, expected[n]), 2e-5 * size);
        const whole_row of_matrix = {{matrix[n], matrix[4 + n], matrix[8 + n], matrix[12 + n]}};
        assert_at_most(row_distance(of_matrix, expected[n]), 2e-5 * size);
    }
    dp_destroy(system);
    return has_derivative;
}

static dp_state random_start(uint64_t *seed) {
    dp_state start;
    start.theta1 = random_between(seed, 0, 0.5);
    start.theta2 = start.theta1 + random_between(seed, 0, 0.5);
    start.omega1 = random_between(seed, -1, 1);
    start.omega2 = random_between(seed, -1, 1);
    return start;
}

typedef struct {
    const char *settings, *x, *output;
} place;

/* Each shape of x at each place, with random sizes, widths and starts. */
static void check_shapes(const place *places, size_t place_count, const char *const *shapes,
                         size_t shape_count, uint64_t seed) {
    const size_t count = 2 * place_count * shape_count;
    size_t compared = 0;
    for (size_t n = 0; n < count; n++) {
        const place *at = &places[n % place_count];
        const double b = random_between(&seed, 0.1, 0.4);
        const double w = pow(10, random_between(&seed, -13, -6));
        char text[256];
        (void)snprintf(text, sizeof text, "w = %.2g; x = %s; tip_fy = 2*sin(5*t); %s = %.3g*%s", w,
                       at->x, at->output, b, shapes[n / place_count % shape_count]);
        compared += check_by_start(at->settings, text, random_start(&seed));
    }
    assert_at_most(0.8 * (double)count, (double)compared);
}

/* Static friction above the kinetic, with its step smoothed: the freed joint's rate runs away. */
TEST(a_layer_that_a_breakaway_sets_off_has_its_timing) {
    static const place places[] = {{"dry1=1.5", "omega1", "torque1"},
                                   {"dry2=0.7", "omega2 - omega1", "torque2"},
                                   {"dry1=1.5 dry2=0.7", "omega1", "tip_fx"},
                                   {"dry1=1 dry2=0.7", "omega2 - omega1", "torque2"}};
    static const char *const shapes[] = {"tanh(x/w)", "atan(x/w)", "x/sqrt(x^2 + w^2)",
                                         "tanh(x/1e-30)"};
    check_shapes(places, COUNT_OF(places), shapes, COUNT_OF(shapes), 11);
}

TEST(a_jump_at_the_top_of_the_last_bounce_has_its_timing) {
    static const place places[] = {
        {"min1=-0.1 torque1=-5 restitution=0.3", "omega1", "torque2"},
        {"min1=-0.1 torque1=-6 restitution=0.6", "omega1", "tip_fx"},
        {"min2=-0.1 torque2=-4 restitution=0.4", "omega2 - omega1", "torque1"},
        {"min2=-0.1 torque2=-5 restitution=0.7", "omega2 - omega1", "tip_fx"}};
    static const char *const shapes[] = {"sign(x)", "(x > 0)", "(x < 0)", "x/abs(x)"};
    check_shapes(places, COUNT_OF(places), shapes, COUNT_OF(shapes), 12);
}

/* The last bounces are slower than the layer is wide, and some steps are next to nothing. */
TEST(a_joint_that_bounces_to_rest_within_a_layer_has_its_timing) {
    static const place places[] = {
        {"min1=-0.1 torque1=-9 restitution=0.55", "omega1", "tip_fx"},
        {"min2=-0.1 torque2=-5 restitution=0.3", "omega2 - omega1", "torque1"},
        {"min1=-0.1 torque1=-6 dry1=0.5 dry2=0.3 restitution=0.6", "omega1", "tip_fx"},
        {"min1=-0.1 torque1=-6 dry1=0.5 dry2=0.3 restitution=0.35", "omega1", "torque2"}};
    static const char *const shapes[] = {"tanh(x/w)", "atan(x/3e-8)", "x/sqrt(x^2 + 1e-13)",
                                         "1/(1 + exp(-x/w))"};
    check_shapes(places, COUNT_OF(places), shapes, COUNT_OF(shapes), 16);
}

TEST(a_steep_force_on_a_stop_finds_nothing_to_magnify) {
    static const place places[] = {
        {"min1=-0.1 torque1=-5 restitution=0", "theta1 + 0.1", "torque2"},
        {"min1=-0.1 torque1=-6 restitution=0", "theta1 + 0.1", "tip_fx"}};
    static const char *const shapes[] = {"tanh(x/w)", "tanh(x/1e-14)", "tanh(x/1e-30)", "abs(x)"};
    check_shapes(places, COUNT_OF(places), shapes, COUNT_OF(shapes), 13);
}

/* Both joints end on their stops, after impacts that go to and fro within one instant. */
TEST(a_pile_up_between_two_stops_is_no_slide) {
    const char *const settings = "min1=-0.1 min2=-0.1 torque1=-6 torque2=-4 restitution=0.3";
    const place places[] = {{settings, "omega1", "torque1"},
                            {settings, "omega2 - omega1", "tip_fx"}};
    static const char *const shapes[] = {"sign(x)", "abs(x)", "(x > 0)"};
    check_shapes(places, COUNT_OF(places), shapes, COUNT_OF(shapes), 15);
}

/* The pivot halts in the layer, whose falling force frees the elbow first. */
TEST(a_breakaway_within_a_layer_has_the_timing_of_the_layer) {
    assert_true(check_by_start(
        "dry1=1 dry2=0.5",
        "tip_fx = 2*sin(5*t) + 2.151*tanh(omega1/1e-12); torque1 = 0.239*sign(theta1 - 0.129)",
        (dp_state){0.0957087, 0.4049217, 0.2920554, -0.0647005}));
}

static double exponent_under(const char *shape, dp_state start) {
    char text[128];
    (void)snprintf(text, sizeof text, "x = omega2 - omega1; torque1 = 2*sin(5*t); torque2 = 0.4*%s",
                   shape);
    dp_system *system = new_model("dry2=0.7", text);
    const dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
    dp_indicators found;
    assert_ok(dp_ensemble_indicators(system, &members, 3, &found, NULL));
    dp_destroy(system);
    return found.exponent;
}

/* An exponent's displacement is scaled after every step, and its timing must be scaled with it. */
TEST(a_thin_layer_has_the_exponent_of_a_jump) {
    uint64_t seed = 14;
    for (int n = 0; n < 10; n++) {
        const dp_state start = random_start(&seed);
        assert_at_most(
            fabs(exponent_under("tanh(x/1e-11)", start) - exponent_under("sign(x)", start)), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_that_a_breakaway_sets_off_has_its_timing),
        cmocka_unit_test(a_jump_at_the_top_of_the_last_bounce_has_its_timing),
        cmocka_unit_test(a_joint_that_bounces_to_rest_within_a_layer_has_its_timing),
        cmocka_unit_test(a_steep_force_on_a_stop_finds_nothing_to_magnify),
        cmocka_unit_test(a_pile_up_between_two_stops_is_no_slide),
        cmocka_unit_test(a_breakaway_within_a_layer_has_the_timing_of_the_layer),
        cmocka_unit_test(a_thin_layer_has_the_exponent_of_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
