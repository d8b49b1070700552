#include "base/exact.h"

#include "exact/products.h"

#include <stddef.h>

static dpi_factor_digits *row_at(const dpi_factors *factors, int depth) {
    return factors->digits + (ptrdiff_t)depth * factors->orders;
}

void dpi_clear_factors(dpi_factors *factors, int deepest) {
    factors->deepest = deepest;
    for (int depth = 0; depth <= deepest; depth++) {
        factors->highest_order[depth] = -1;
    }
}

bool dpi_store_factor(dpi_factors *factors, int factor, int order, const dpi_long *coefficient) {
    const int count = coefficient->count;
    const int top = count > 0 ? 1 - coefficient->low - count : factors->deepest + 1;
    for (int depth = 0; depth <= factors->deepest; depth++) {
        const int n = count - 1 + top - depth;
        row_at(factors, depth)[order][factor] = n >= 0 && n < count ? coefficient->digit[n] : 0;
        factors->highest_order[depth] = depth >= top ? order : factors->highest_order[depth];
    }
    return top >= 0;
}

void dpi_open_products(const dpi_factors *factors, dpi_sum_of_longs sum[DPI_PRODUCT_COUNT]) {
    for (int product = 0; product < DPI_PRODUCT_COUNT; product++) {
        dpi_open_sum(&sum[product], -factors->deepest);
    }
}

/* Nearly all of the time of a long run is spent here. `b` runs backward. */
DPI_INLINE void multiply_rows(dpi_factor_digits *a, dpi_factor_digits *b, int terms,
                              int64_t total[DPI_PRODUCT_COUNT]) {
    for (int n = 0; n < terms; n++) {
        const int32_t *left = a[n];
        const int64_t rate1 = b[-n][DPI_FACTOR_RATE];
        const int64_t rate2 = b[-n][DPI_FACTOR_RATE + 1];
        total[DPI_SIN_BY_RATE] += left[DPI_FACTOR_SIN] * rate1;
        total[DPI_COS_BY_RATE] += left[DPI_FACTOR_COS] * rate1;
        total[DPI_S_BY_RATE] += left[DPI_FACTOR_S] * rate1;
        total[DPI_C_BY_RATE] += left[DPI_FACTOR_C] * rate1;
        total[DPI_SIN_BY_RATE + 1] += left[DPI_FACTOR_SIN + 1] * rate2;
        total[DPI_COS_BY_RATE + 1] += left[DPI_FACTOR_COS + 1] * rate2;
        total[DPI_S_BY_RATE + 1] += left[DPI_FACTOR_S] * rate2;
        total[DPI_C_BY_RATE + 1] += left[DPI_FACTOR_C] * rate2;
        total[DPI_S_BY_BOTH_RATES] += left[DPI_FACTOR_S_RATE1] * rate2;
    }
}

/* Moves the totals into a column of the sums. The columns come from the lowest up, and all of the
 * sums have as many. */
DPI_INLINE void empty_totals(int64_t total[DPI_PRODUCT_COUNT], int column,
                             dpi_sum_of_longs sum[DPI_PRODUCT_COUNT]) {
    for (int count = sum->count; count <= column + 1; count++) {
        for (int product = 0; product < DPI_PRODUCT_COUNT; product++) {
            sum[product].column[count] = 0;
            sum[product].count = count + 1;
        }
    }
    for (int product = 0; product < DPI_PRODUCT_COUNT; product++) {
        dpi_add_to_column(&sum[product].column[column], total[product]);
        total[product] = 0;
    }
}

void dpi_convolve(const dpi_factors *factors, int n, int first, int last,
                  dpi_sum_of_longs sum[DPI_PRODUCT_COUNT]) {
    const int deepest = factors->deepest;
    const int *highest = factors->highest_order;
    int64_t total[DPI_PRODUCT_COUNT] = {0};
    for (int depth = deepest + 1, held = 1; depth >= 0 && held > 0; depth--) {
        held = 0;
        for (int p = depth > deepest; p <= depth && p <= deepest && highest[depth - p] >= n - last;
             p++) {
            const int from = n - highest[depth - p] > first ? n - highest[depth - p] : first;
            const int terms = (highest[p] < last ? highest[p] : last) - from + 1;
            if (terms <= 0) {
                continue;
            }
            if (held + terms > DPI_MOST_PRODUCTS) {
                empty_totals(total, deepest + 1 - depth, sum);
                held = 0;
            }
            multiply_rows(row_at(factors, p) + from, row_at(factors, depth - p) + (n - from), terms,
                          total);
            held += terms;
        }
        if (held > 0) {
            empty_totals(total, deepest + 1 - depth, sum);
        }
    }
}
