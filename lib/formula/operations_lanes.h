/* Each operation's value, Taylor series and variation. A function needs only its value here: the
 * other two follow from its slope, which builder.c puts on the tape. */
#ifndef LANE_OPERATIONS_H
#define LANE_OPERATIONS_H

#include "formula/tape.h"
#include "math/functions_lanes.h"

#include <dpend/integrator.h>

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

/* How many orders have 0 < k < n - k. The cap lets the compiler unroll a loop with fixed offsets.
 */
DPI_INLINE int lane_count_pairs(int n) {
    return (n < DP_MAX_DEGREE ? n - 1 : DP_MAX_DEGREE - 1) / 2;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define LANE_FOR_PAIRS(k, n) LANE_UNROLL_FULLY for (int k = 1; (k) <= lane_count_pairs(n); (k)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The sum of a[k] b[n - k] for 0 < k < n. The ends hold the newest order, so they join last. */
DPI_INLINE lane lane_convolve(const lane *a, const lane *b, int n) {
    lane sum = n % 2 == 0 ? a[n / 2] * b[n / 2] : lane_all(0);
    LANE_FOR_PAIRS (k, n) {
        sum += a[k] * (b + n)[-k] + (a + n)[-k] * b[k];
    }
    return sum;
}

/* The same, with the weight k on each term. */
DPI_INLINE lane lane_convolve_slope(const lane *a, const lane *b, int n) {
    static const double weight[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                    12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
    lane sum = n % 2 == 0 ? (a[n / 2] * weight[n / 2]) * b[n / 2] : lane_all(0);
    LANE_FOR_PAIRS (k, n) {
        sum += (a[k] * (double)k) * (b + n)[-k] + ((a + n)[-k] * (weight + n)[-k]) * b[k];
    }
    return sum;
}

DPI_INLINE lane lane_square_order(const lane *a, int n) {
    lane half = lane_all(0);
    LANE_FOR_PAIRS (k, n) {
        half += a[k] * (a + n)[-k];
    }
    const lane inner = n % 2 == 0 ? (half + half) + a[n / 2] * a[n / 2] : half + half;
    return inner + (a[0] + a[0]) * a[n];
}

/* Puts the constants of each recurrence in the spare slots of its row, once a step. */
DPI_INLINE void lane_prepare_rows(const dpi_tape *tape, lane *pool) {
    for (const dpi_instruction *work = tape->instruction;
         work != &tape->instruction[tape->instruction_count]; work++) {
        lane *constant = &pool[work->at + tape->order + 1];
        if (work->recurrence == DPI_LINEAR) {
            constant[0] = work->divides ? lane_safe_reciprocal(pool[work->factor[0]])
                                        : pool[work->factor[0]] * (double)work->number[0];
            constant[1] = pool[work->factor[1]] * (double)work->number[1];
        } else if (work->recurrence >= DPI_QUOTIENT) {
            constant[0] = lane_all(work->number[0]);
            constant[1] = work->recurrence == DPI_CHAIN ? constant[0] * pool[work->b]
                                                        : lane_safe_reciprocal(pool[work->b]);
        }
    }
}

/* Order n > 0 of a node that is no sum. `per_n` is 1 / n. */
DPI_INLINE lane lane_find_order(const dpi_tape *tape, const dpi_instruction *work, int n,
                                double per_n, const lane *constant, const lane *pool) {
    const lane *a = &pool[work->a];
    const lane *b = &pool[work->b];
    const lane *y = &pool[work->at];
    switch ((dpi_recurrence)work->recurrence) {
    case DPI_PRODUCT:
        return lane_convolve(a, b, n) + (a[0] * b[n] + a[n] * b[0]);
    case DPI_SQUARE:
        return lane_square_order(a, n);
    case DPI_QUOTIENT:
        return ((a[n] * constant[0] - y[0] * b[n]) - lane_convolve(y, b, n)) * constant[1];
    case DPI_CHAIN:
        return lane_convolve_slope(a, b, n) * (constant[0] * per_n) + a[n] * constant[1];
    case DPI_CHAIN_OVER:
        return (a[n] * constant[0] - lane_convolve_slope(y, b, n) * per_n) * constant[1];
    default: {
        const dpi_node *node = &tape->node[work->a];
        return lane_select(LANE_MASK(pool[node->g] > 0),
                           node->a_degree > 0 ? pool[node->a + n] : lane_all(0),
                           node->b_degree > 0 ? pool[node->b + n] : lane_all(0));
    }
    }
}

/* Order n > 0 of the nodes that follow from the inputs. */
DPI_INLINE void lane_extend_rows(const dpi_tape *tape, int n, double per_n, lane *pool) {
    lane *newest = &pool[n];
    const lane *spare = &pool[tape->order + 1];
    const dpi_instruction *end = &tape->instruction[tape->instruction_count];
    for (const dpi_instruction *work = &tape->instruction[tape->given_end]; work != end; work++) {
        const lane *constant = &spare[work->at];
        newest[work->at] = work->recurrence == DPI_LINEAR /* Half of all, and spared the jump. */
                               ? newest[work->a] * constant[0] + newest[work->b] * constant[1]
                               : lane_find_order(tape, work, n, per_n, constant, pool);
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
            const lane first = y[tape->order + 1];
            const lane second = y[tape->order + 2];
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
    if (n == 0 || a_degree == 0 || b_degree == 0) {
        return a_degree == 0 ? a[0] * b[n] : a[n] * b[0];
    }
    return lane_convolve(a, b, n) + (a[0] * b[n] + a[n] * b[0]);
}

/* Order n of y, where order n of the product of `below` and y is `product`. */
DPI_INLINE lane lane_series_quotient(lane product, const lane *below, int degree, const lane *y,
                                     int n) {
    const lane known =
        n > 0 && degree > 0 ? lane_convolve(below, y, n) + below[n] * y[0] : lane_all(0);
    return (product - known) * lane_safe_reciprocal(below[0]);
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
        return lane_series_quotient(
            da_n - lane_series_product(&pool[node->at], node->degree, db, node->b_degree, n),
            &pool[node->b], node->b_degree, dy, n);
    case DPI_LOG:
    case DPI_ATAN:
    case DPI_SQRT:
        return lane_series_quotient(da_n * node->number, g, node->degree, dy, n);
    default:
        return lane_series_product(g, node->degree, da, node->a_degree, n) * node->number;
    }
}

#endif
