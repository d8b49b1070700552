#include "base/exact.h"

#include "exact/long.h"

#include <math.h>
#include <string.h>

static int larger(int a, int b) {
    return a > b ? a : b;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

void dpi_widen_sum(dpi_sum_of_longs *sum, int place) {
    const int excess = place - sum->low + 1 - DPI_MOST_DIGITS;
    if (excess > 0) {
        sum->count = larger(sum->count - excess, 0);
        for (int n = 0; n < sum->count; n++) {
            sum->column[n] = sum->column[n + excess];
        }
        sum->low += excess;
    }
    for (; sum->count <= place - sum->low; sum->count++) {
        sum->column[sum->count] = 0;
    }
}

void dpi_add_long(dpi_sum_of_longs *sum, int multiple, const dpi_long *a) {
    if (a->count == 0) {
        return;
    }
    dpi_widen_sum(sum, a->low + a->count - 1);
    const int offset = a->low - sum->low;
    for (int n = larger(-offset, 0); n < a->count; n++) {
        sum->column[offset + n] += (int64_t)multiple * a->digit[n];
    }
}

void dpi_add_product(dpi_sum_of_longs *sum, const dpi_long *a, const dpi_long *b) {
    const int columns = a->count + b->count - 1;
    if (a->count == 0 || b->count == 0 || a->low + b->low + columns <= sum->low) {
        return;
    }
    dpi_widen_sum(sum, a->low + b->low + columns);
    const int offset = a->low + b->low - sum->low;
    for (int n = larger(-offset, 0); n < columns; n++) {
        int64_t products = 0;
        for (int i = larger(n - b->count + 1, 0), end = smaller(n + 1, a->count); i < end; i++) {
            products += (int64_t)a->digit[i] * b->digit[n - i];
        }
        dpi_add_to_column(&sum->column[offset + n], products);
    }
}

static int64_t carry_of(int64_t column) {
    return (column + DPI_BASE / 2) >> DPI_DIGIT_BITS; /* NOLINT(hicpp-signed-bitwise) */
}

/* Long division. Any estimate of a quotient will do, since its remainder is carried exactly. Each
 * column waits for the remainder of the one above, so that part is estimated in whole numbers. */
static void divide_columns(const dpi_sum_of_longs *sum, int divisor, int64_t *quotient) {
    enum { FRACTION_BITS = 20 };
    const double reciprocal = 1.0 / divisor;
    const int64_t per_remainder = (int64_t)(reciprocal * (double)(DPI_BASE << FRACTION_BITS));
    int64_t remainder = 0;
    for (int n = sum->count - 1; n >= 0; n--) {
        const int64_t own = (int64_t)((double)sum->column[n] * reciprocal);
        /* NOLINTNEXTLINE(hicpp-signed-bitwise) */
        const int64_t passed = (remainder * per_remainder) >> FRACTION_BITS;
        quotient[n] = own + passed;
        remainder = (remainder * DPI_BASE + (sum->column[n] - own * divisor)) - passed * divisor;
    }
}

void dpi_round_sum(const dpi_sum_of_longs *sum, int divisor, dpi_long *result) {
    int64_t quotient[DPI_MOST_DIGITS];
    const int64_t *column = sum->column;
    const int columns = sum->count;
    result->low = sum->low + 1;
    result->count = 0;
    if (columns <= 0) {
        return;
    }
    if (divisor != 1) {
        divide_columns(sum, divisor, quotient);
        column = quotient;
    }
    int64_t carry = carry_of(column[0]);
    int count = 0;
    for (int n = 1; n < columns; n++) {
        const int64_t whole = column[n] + carry;
        carry = carry_of(whole);
        result->digit[n - 1] = (int32_t)(whole - carry * DPI_BASE);
        count = result->digit[n - 1] != 0 ? n : count;
    }
    result->digit[columns - 1] = (int32_t)carry;
    result->count = carry != 0 ? columns : count;
}

/* An exact result, such as a power of two, is cheaper without its last zeros. */
static void round_and_trim(const dpi_sum_of_longs *sum, dpi_long *result) {
    dpi_round_sum(sum, 1, result);
    int zeros = 0;
    while (zeros < result->count && result->digit[zeros] == 0) {
        zeros++;
    }
    if (zeros > 0) {
        result->low += zeros;
        result->count -= zeros;
        memmove(result->digit, result->digit + zeros, (size_t)result->count * sizeof(int32_t));
    }
}

void dpi_multiply_longs(const dpi_long *a, const dpi_long *b, int last, dpi_long *result) {
    dpi_sum_of_longs sum;
    dpi_open_sum(&sum, last);
    dpi_add_product(&sum, a, b);
    round_and_trim(&sum, result);
}

void dpi_add_longs(const dpi_long *a, int multiple, const dpi_long *b, int last, dpi_long *result) {
    dpi_sum_of_longs sum;
    dpi_open_sum(&sum, last);
    dpi_add_long(&sum, 1, a);
    dpi_add_long(&sum, multiple, b);
    round_and_trim(&sum, result);
}

/* The 53 bits of a double lie in three digits at most. */
void dpi_long_of(double x, dpi_long *result) {
    int exponent = 0;
    const double fraction = frexp(x, &exponent);
    const int top = (int)floor((double)(exponent - 1) / DPI_DIGIT_BITS);
    double rest = ldexp(fraction, exponent - top * DPI_DIGIT_BITS);
    dpi_sum_of_longs sum;
    dpi_open_sum(&sum, top - 2);
    dpi_widen_sum(&sum, top);
    for (int n = 3; n > 0; n--) {
        sum.column[n] = (int64_t)rest;
        rest = (rest - (double)sum.column[n]) * (double)DPI_BASE;
    }
    round_and_trim(&sum, result);
}

int dpi_bits_of(const dpi_long *a) {
    if (a->count == 0) {
        return DPI_EVERY_PLACE * DPI_DIGIT_BITS;
    }
    const int top = a->count - 1;
    return (a->low + top) * DPI_DIGIT_BITS + ilogb((double)a->digit[top]) + 1;
}

double dpi_double_of(const dpi_long *a) {
    double part[4];
    double worth = 1;
    for (int n = 0; n < 4; n++) {
        part[n] = n < a->count ? a->digit[a->count - 1 - n] * worth : 0;
        worth /= (double)DPI_BASE;
    }
    const double head = part[0] + part[1];
    const double leading = head + (((part[0] - head) + part[1]) + (part[2] + part[3]));
    const int scale = (a->low + a->count - 1) * DPI_DIGIT_BITS;
    return leading == 0 || ilogb(leading) + scale < DBL_MIN_EXP - 1 ? 0 : ldexp(leading, scale);
}
