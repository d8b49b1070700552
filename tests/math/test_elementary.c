/* The library's own sincos and log, against the C library's long double functions. */
#include "math/elementary.h"
#include "support.h"

enum { SAMPLES = 200000 };

static void require_long_double(void) {
    if (LDBL_MANT_DIG < DBL_MANT_DIG + 10) {
        skip();
    }
}

static double ulps_off(double actual, long double exact) {
    const double size = fabs((double)exact);
    return (double)(fabsl(actual - exact) / (nextafter(size, INFINITY) - size));
}

static void check_sincos(double x) {
    double sine = NAN;
    double cosine = NAN;
    dpi_sincos(x, &sine, &cosine);
    const bool small = fabs(x) < 1e3;
    const double errors[] = {small ? ulps_off(sine, sinl(x)) : (double)fabsl(sine - sinl(x)),
                             small ? ulps_off(cosine, cosl(x)) : (double)fabsl(cosine - cosl(x))};
    const double limit = small ? 1 : 4e-16;
    if (!(errors[0] <= limit && errors[1] <= limit)) {
        fail_msg("sincos(%.17g) is off by %g and %g, over %g", x, errors[0], errors[1], limit);
    }
}

TEST(sincos_is_within_an_ulp_over_a_few_turns) {
    require_long_double();
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        check_sincos(random_between(&seed, -7, 7));
    }
}

TEST(sincos_keeps_its_accuracy_at_every_magnitude) {
    require_long_double();
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        const double x = pow(10, random_between(&seed, i % 8 == 0 ? -320 : -9, 15));
        check_sincos(i % 2 == 0 ? x : -x);
    }
}

/* Reduction cancels most at multiples of a quarter turn, and changes quadrant between them. */
TEST(sincos_keeps_its_accuracy_around_eighths_of_a_turn) {
    require_long_double();
    for (int eighths = 1; eighths < 1270000; eighths += eighths < 10000 ? 1 : 37) {
        const double x = (double)(eighths * atanl(1));
        check_sincos(x);
        check_sincos(nextafter(x, 0));
        check_sincos(-nextafter(x, INFINITY));
    }
}

TEST(sincos_is_exactly_symmetric) {
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        const double x = random_between(&seed, 0, 100);
        double right[2];
        double left[2];
        dpi_sincos(x, &right[0], &right[1]);
        dpi_sincos(-x, &left[0], &left[1]);
        assert_same_bits(left[0], -right[0]);
        assert_same_bits(left[1], right[1]);
    }
}

TEST(exact_values_are_exact) {
    double sine = NAN;
    double cosine = NAN;
    dpi_sincos(0, &sine, &cosine);
    assert_close(sine, 0, 0);
    assert_close(cosine, 1, 0);
    assert_close(dpi_log(1), 0, 0);
}

static void check_log(double x) {
    const double error = ulps_off(dpi_log(x), logl(x));
    if (!(error <= 1)) {
        fail_msg("log(%.17g) is off by %g ulp", x, error);
    }
}

TEST(log_is_within_an_ulp) {
    require_long_double();
    uint64_t seed = 4;
    for (int i = 0; i < SAMPLES; i++) {
        check_log(random_between(&seed, 0.25, 4));
        check_log(exp2(random_between(&seed, -1074, 1023)));
        check_log(1 + (i % 2 == 0 ? 1 : -1) * exp2(random_between(&seed, -53, -1)));
    }
    const double edges[] = {DBL_TRUE_MIN, DBL_MIN, DBL_MAX, 0.5, 2, sqrt(2), sqrt(0.5)};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        check_log(edges[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sincos_is_within_an_ulp_over_a_few_turns),
        cmocka_unit_test(sincos_keeps_its_accuracy_at_every_magnitude),
        cmocka_unit_test(sincos_keeps_its_accuracy_around_eighths_of_a_turn),
        cmocka_unit_test(sincos_is_exactly_symmetric),
        cmocka_unit_test(exact_values_are_exact),
        cmocka_unit_test(log_is_within_an_ulp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
