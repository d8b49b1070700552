/* Long numbers, against identities and against doubles. */
#include "exact/long.h"
#include "support.h"

#include <math.h>

static double random_double(uint64_t *seed, int most_bits) {
    return ldexp(random_between(seed, -1, 1), (int)random_between(seed, -most_bits, most_bits));
}

static dpi_long long_of(double x) {
    dpi_long a;
    dpi_long_of(x, &a);
    return a;
}

TEST(sums_and_products_are_exact_and_round_as_doubles_do) {
    uint64_t seed = 1;
    for (int n = 0; n < 20000; n++) {
        const double x = random_double(&seed, 400);
        const double y = n % 2 == 0 ? random_double(&seed, 400) : x * random_double(&seed, 20);
        const dpi_long a = long_of(x);
        const dpi_long b = long_of(y);
        dpi_long result;
        assert_same_bits(dpi_double_of(&a), x);
        assert_in_range(dpi_bits_of(&a) - ilogb(x), 1, 3);
        dpi_add_longs(&a, -1, &b, DPI_EVERY_PLACE, &result);
        assert_same_bits(dpi_double_of(&result), x - y);
        dpi_multiply_longs(&a, &b, DPI_EVERY_PLACE, &result);
        assert_same_bits(dpi_double_of(&result), x * y);
        const dpi_long head = long_of(x * y);
        dpi_add_longs(&result, -1, &head, DPI_EVERY_PLACE, &result);
        assert_close(dpi_double_of(&result), fma(x, y, -(x * y)), 0);
    }
}

TEST(a_reciprocal_has_the_digits_that_were_asked_for) {
    uint64_t seed = 2;
    const dpi_long one = long_of(1);
    for (int last = -2; last > -110; last -= 7) {
        const dpi_long a = long_of(fabs(random_double(&seed, 20)));
        dpi_long miss;
        dpi_long_reciprocal(&a, last, &miss);
        dpi_multiply_longs(&a, &miss, DPI_EVERY_PLACE, &miss);
        dpi_add_longs(&miss, -1, &one, DPI_EVERY_PLACE, &miss);
        assert_at_most(dpi_bits_of(&miss), last * DPI_DIGIT_BITS + fmax(dpi_bits_of(&a), 0) + 3);
    }
}

/* sin(3 x) = 3 sin(x) - 4 sin(x)^3 */
TEST(sines_agree_with_libm_and_obey_an_identity_to_the_last_digit) {
    uint64_t seed = 3;
    for (int last = -3; last > -110; last -= 5) {
        const double x = random_double(&seed, 48);
        dpi_long angle = long_of(x);
        dpi_long sine;
        dpi_long cosine;
        dpi_long miss;
        dpi_long_sincos(&angle, last, &sine, &cosine);
        assert_close(dpi_double_of(&sine), sin(x), 2.3e-16);
        assert_close(dpi_double_of(&cosine), cos(x), 2.3e-16);
        dpi_add_longs(&angle, 2, &angle, DPI_EVERY_PLACE, &angle);
        dpi_long_sincos(&angle, last, &miss, &cosine);
        dpi_add_longs(&miss, -3, &sine, last - 1, &miss);
        dpi_multiply_longs(&sine, &sine, last - 1, &cosine);
        dpi_multiply_longs(&cosine, &sine, last - 1, &cosine);
        dpi_add_longs(&miss, 4, &cosine, last - 1, &miss);
        assert_at_most(dpi_bits_of(&miss), last * DPI_DIGIT_BITS + 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_products_are_exact_and_round_as_doubles_do),
        cmocka_unit_test(a_reciprocal_has_the_digits_that_were_asked_for),
        cmocka_unit_test(sines_agree_with_libm_and_obey_an_identity_to_the_last_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
