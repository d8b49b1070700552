/* Each operation's value, Taylor series and variation. A function needs only its value here: the
 * other two follow from its slope, which builder.c puts on the tape. */
#ifndef LANE_OPERATIONS_H
#define LANE_OPERATIONS_H

#include "formula/tape.h"
#include "math/functions_lanes.h"

/* 0 where there is none, so that a root at zero stays finite. lane_node_reach deals with it. */
DPI_INLINE lane lane_safe_reciprocal(lane x) {
    return lane_where(~LANE_MASK(x == 0), 1.0 / x);
}

/* The value of an operation on `a` and `b`. A `trial` may lie just past a root's zero, and mirrors
 * the root there. */
DPI_OUTLINE lane lane_operate(const dpi_node *node, lane a, lane b, bool trial) {
    lane other;
    lane y;
    switch (node->operation) {
    case DPI_DIVIDE:
        return node->flags == DPI_INNER ? a * lane_safe_reciprocal(b) : a / b;
    case DPI_SIGN:
        return lane_sign(a);
    case DPI_EXP:
        return lane_exp(node->flags == DPI_SATURATES ? lane_min(lane_all(460), a) : a, lane_all(0));
    case DPI_TANH:
        return lane_tanh(a);
    case DPI_POWER:
        y = lane_pow(a, b);
        return trial ? lane_select(lane_is_finite(y), y, -lane_pow(-a, b)) : y;
    case DPI_ANGLE:
        return lane_upper_angle(a, b);
    case DPI_LOG:
        y = lane_log(a, &other);
        return node->flags == DPI_INNER ? lane_where(lane_is_finite(y), y) : y;
    case DPI_ATAN:
        return lane_atan(a);
    case DPI_SQRT:
        return trial ? lane_with_sign_of(lane_sqrt(lane_abs(a)), a) : lane_sqrt(a);
    default:
        return lane_all(0);
    }
}

/* Gives one node its value. Varying nodes keep theirs at `column` of their rows. */
DPI_INLINE void lane_find_value(const dpi_node *node, const lane_parameter *parameters,
                                const lane input[DPI_INPUT_COUNT], int column, bool trial,
                                lane *pool) {
    const lane a = pool[node->a + (node->a_degree > 0 ? column : 0)];
    const lane b = pool[node->b + (node->b_degree > 0 ? column : 0)];
    lane *y = &pool[node->at + column];
    if (node->input != DPI_INPUT_COUNT) {
        *y = input[node->input];
    } else if (node->operation == DPI_MULTIPLY) {
        *y = a * b;
    } else if (node->operation == DPI_ADD || node->operation == DPI_SUBTRACT) {
        *y = node->operation == DPI_ADD ? a + b : a - b;
    } else if (node->operation == DPI_NUMBER) {
        *y = lane_all(node->number);
    } else if (node->operation == DPI_PARAMETER) {
        *y = LANE_PARAMETER(parameters, (int)node->number);
    } else if (node->operation == DPI_PICK) {
        *y = lane_select(LANE_MASK(pool[node->g] > 0), a, b);
    } else if (node->operation == DPI_SIN) {
        lane_any_sincos(a, y, &pool[node->g + column]);
    } else if (node->operation != DPI_COS) {
        *y = lane_operate(node, a, b, trial);
    }
}

/* The sum of a[k] b[n - k], for k from `first` to `last`. Two chains halve the wait, and the terms
 * at the ends, which hold the newest orders, join last. */
DPI_INLINE lane lane_convolve(const lane *a, const lane *b, int n, int first, int last) {
    if (last <= first) {
        return last == first ? a[first] * b[n - first] : lane_all(0);
    }
    lane even = lane_all(0);
    lane odd = lane_all(0);
    int k = first + 1;
    for (; k + 1 < last; k += 2) {
        even += a[k] * b[n - k];
        odd += a[k + 1] * b[n - k - 1];
    }
    const lane middle = k < last ? (even + a[k] * b[n - k]) + odd : even + odd;
    return (middle + a[first] * b[n - first]) + a[last] * b[n - last];
}

/* The same from k = 1, with the weight k on each term. */
DPI_INLINE lane lane_convolve_slope(const lane *a, const lane *b, int n, int last) {
    static const double weight[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                    12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
    if (last <= 1) {
        return last == 1 ? a[1] * b[n - 1] : lane_all(0);
    }
    lane even = lane_all(0);
    lane odd = lane_all(0);
    int k = 2;
    for (; k + 1 < last; k += 2) {
        even += (a[k] * weight[k]) * b[n - k];
        odd += (a[k + 1] * weight[k + 1]) * b[n - k - 1];
    }
    const lane middle = k < last ? (even + (a[k] * weight[k]) * b[n - k]) + odd : even + odd;
    return (middle + a[1] * b[n - 1]) + a[last] * (weight[last] * b[n - last]);
}

/* Order n > 0 of a node. `per_n` is 1 / n. The last slot of a row, `spare`, keeps a reciprocal. */
DPI_INLINE lane lane_find_order(const dpi_tape *tape, const dpi_instruction *work, int n,
                                double per_n, lane *pool) {
    const lane *a = &pool[work->a];
    const lane *b = &pool[work->b];
    lane *y = &pool[work->at];
    const int spare = tape->order + 1;
    const int last = n < work->reach ? n : work->reach;
    const double number = work->number[0];
    if (work->recurrence == DPI_LINEAR) { /* Half of all, and spared the jump. */
        return a[n] * (pool[work->factor[0]] * number) +
               b[n] * (pool[work->factor[1]] * (double)work->number[1]);
    }
    switch ((dpi_recurrence)work->recurrence) {
    case DPI_PRODUCT:
        return lane_convolve(a, b, n, 0, last);
    case DPI_SQUARE: {
        const lane half = lane_convolve(a, a, n, 0, (n - 1) / 2);
        return n % 2 == 0 ? (half + half) + a[n / 2] * a[n / 2] : half + half;
    }
    case DPI_QUOTIENT: /* b / a, where a `number` of 0 marks a constant b. */
        y[spare] = n == 1 ? lane_safe_reciprocal(a[0]) : y[spare];
        return ((number != 0 ? b[n] : lane_all(0)) - lane_convolve(a, y, n, 1, last)) * y[spare];
    case DPI_CHAIN:
        return lane_convolve_slope(a, b, n, last) * (number * per_n);
    case DPI_CHAIN_OVER:
        y[spare] = n == 1 ? lane_safe_reciprocal(b[0]) : y[spare];
        return (a[n] * number - lane_convolve_slope(y, b, n, n - 1) * per_n) * y[spare];
    default: {
        const dpi_node *node = &tape->node[work->a];
        return lane_select(LANE_MASK(pool[node->g] > 0),
                           node->a_degree > 0 ? pool[node->a + n] : lane_all(0),
                           node->b_degree > 0 ? pool[node->b + n] : lane_all(0));
    }
    }
}

/* All orders above 0 of the nodes that need only the clock, which gains `unit` per x. */
DPI_INLINE void lane_expand_clock(const dpi_tape *tape, lane unit, int order, const double *per_n,
                                  lane *pool) {
    for (const dpi_instruction *work = tape->instruction;
         work != &tape->instruction[tape->clock_end]; work++) {
        const lane *a = &pool[work->a];
        const lane *b = &pool[work->b];
        lane *y = &pool[work->at];
        if (work->recurrence == DPI_LINEAR) {
            const lane first = pool[work->factor[0]] * (double)work->number[0];
            const lane second = pool[work->factor[1]] * (double)work->number[1];
            for (int n = 1; n <= order; n++) {
                y[n] = a[n] * first + b[n] * second;
            }
            continue;
        }
        const bool oscillates = work->recurrence == DPI_OSCILLATOR;
        const lane curvature = oscillates ? -a[1] * a[1] : lane_all(0);
        lane odd = oscillates ? a[1] * b[0] * (double)work->number[0] : unit;
        lane even = y[0];
        for (int n = 2; n <= order; n += 2) {
            y[n - 1] = odd;
            y[n] = even = even * (curvature * (per_n[n] * per_n[n - 1]));
            odd *= curvature * (per_n[n] * per_n[n + 1]);
        }
    }
}

/* Order n of the product of two series. One of degree 0 has no row. */
DPI_INLINE lane lane_series_product(const lane *a, int a_degree, const lane *b, int b_degree,
                                    int n) {
    return lane_convolve(a, b, n, b_degree > 0 ? 0 : n, a_degree > 0 ? n : 0);
}

/* Order n of a node's variation, from `varied`, which has the layout of `pool`. The variations of
 * inputs and parameters are the caller's to give. */
DPI_INLINE lane lane_find_variation(const dpi_node *node, const lane *pool, const lane *varied,
                                    int n) {
    const lane *da = &varied[node->a];
    const lane *db = &varied[node->b];
    const lane *dy = &varied[node->at];
    const lane *g = &pool[node->g];
    const lane da_n = n == 0 || node->a_degree > 0 ? da[n] : lane_all(0);
    const lane db_n = n == 0 || node->b_degree > 0 ? db[n] : lane_all(0);
    switch (node->operation) {
    case DPI_NUMBER:
    case DPI_SIGN:
        return lane_all(0);
    case DPI_ADD:
        return da_n + db_n;
    case DPI_SUBTRACT:
        return da_n - db_n;
    case DPI_PICK:
        return lane_select(LANE_MASK(*g > 0), da_n, db_n);
    case DPI_MULTIPLY:
        return lane_series_product(&pool[node->a], node->a_degree, db, node->b_degree, n) +
               lane_series_product(da, node->a_degree, &pool[node->b], node->b_degree, n);
    case DPI_DIVIDE:
        return ((da_n - lane_series_product(&pool[node->at], node->degree, db, node->b_degree, n)) -
                lane_convolve(&pool[node->b], dy, n, 1, node->b_degree > 0 ? n : 0)) *
               lane_safe_reciprocal(pool[node->b]);
    case DPI_LOG:
    case DPI_ATAN:
    case DPI_SQRT:
        return (da_n * node->number - lane_convolve(g, dy, n, 1, n)) * lane_safe_reciprocal(*g);
    default:
        return lane_series_product(g, node->degree, da, node->a_degree, n) * node->number;
    }
}

#endif
