/* The value of each operation, and where it has none. One file for each layout includes this. */
#ifndef LANE_OPERATIONS_H
#define LANE_OPERATIONS_H

#include "formula/values_lanes.h"

lane LANE_SHARED(dpi_operate)(const dpi_node *node, lane a, lane b) {
    const bool lenient = (node->flags & DPI_LENIENT) != 0;
    lane other;
    lane y;
    switch (node->operation) {
    case DPI_DIVIDE:
        return lenient ? lane_where(~LANE_MASK(b == 0), a / b) : a / b;
    case DPI_POWER:
        y = lane_pow(a, b);
        return lenient ? lane_where(~LANE_MASK(a == 0) | lane_is_finite(y), y) : y;
    case DPI_SIN:
    case DPI_COS:
        lane_any_sincos(a, &y, &other);
        return node->operation == DPI_SIN ? y : other;
    case DPI_EXP:
        return lane_exp(a, lane_all(0));
    case DPI_LOG:
        return lane_select(LANE_MASK(lane_abs(a) < DBL_MIN), lane_all(lenient ? 0 : -INFINITY),
                           lane_log(lenient ? lane_abs(a) : a, &other));
    case DPI_SQRT:
        return lane_sqrt(a);
    case DPI_TANH:
        return lane_tanh(a);
    case DPI_ATAN:
        return lane_atan(a);
    case DPI_SIGN:
        return lane_select(lane_is_nan(a), a, lane_sign(a));
    case DPI_FLOOR:
        return lane_floor(a);
    case DPI_POSITIVE:
        return lane_select(lane_is_nan(a), a, lane_where(LANE_MASK(a > 0), lane_all(1)));
    default:
        return lane_all(0);
    }
}

DPI_OUTLINE lane lane_operate_by_rule(const dpi_tape *tape, const dpi_node *node,
                                      lane_switch_rule rule, lane a, lane b, lane old) {
    const lane y = lane_operate(node, a, b);
    if (lane_is_watched(tape, node)) {
        lane edge[2];
        lane_find_edges(node, old, edge);
        const lane_bits stays = LANE_MASK(a >= edge[0]) & LANE_MASK(a <= edge[1]);
        /* A sign of 0 has no smooth continuation: abs(x) would stay 0. */
        const lane_bits has_side = LANE_MASK(edge[0] < edge[1]);
        return lane_select(rule == LANE_SWITCHES_FIXED ? has_side : stays, old, y);
    }
    const bool is_root = node->operation == DPI_SQRT || node->operation == DPI_POWER;
    return rule == LANE_SWITCHES_FIXED && is_root && lane_any(lane_is_nan(y))
               ? lane_select(lane_is_nan(y), -lane_operate(node, -a, b), y)
               : y;
}

lane_bits LANE_SHARED(dpi_compute)(const dpi_tape *tape, int first, int end, lane_switch_rule rule,
                                   lane *value) {
    lane_bits finite = ~(lane_bits){0};
    for (int n = first; n < end; n++) {
        const dpi_node *node = &tape->node[n];
        const lane a = value[node->a];
        if (node->operation == DPI_MULTIPLY) {
            value[n] = a * value[node->b];
        } else if (node->operation < DPI_MULTIPLY) {
            value[n] = node->operation == DPI_ADD ? a + value[node->b] : a - value[node->b];
        } else if (node->operation == DPI_SIN) {
            lane_any_sincos(a, &value[n], &value[node->b]);
        } else if (node->operation != DPI_COS) {
            value[n] = rule == LANE_SWITCHES_FREE
                           ? lane_operate(node, a, value[node->b])
                           : lane_operate_by_rule(tape, node, rule, a, value[node->b], value[n]);
        }
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a cosine comes with its sine. */
        finite &= lane_is_finite(value[n]);
    }
    return finite;
}

/* The value of node `index` at a state that lies `distance` away, in no particular direction. */
DPI_RARE lane lane_value_nearby(const dpi_tape *tape, const lane_parameter *parameters,
                                const lane input[DPI_INPUT_COUNT], int index, double distance,
                                lane *scratch) {
    static const double oblique[DPI_EXTRA_INPUT] = {0.37, 1, 0.61, 0.83, 0.47};
    lane near[DPI_INPUT_COUNT] = {0};
    for (int n = 0; n < DPI_EXTRA_INPUT + tape->extra; n++) {
        near[n] = input[n] + distance * (n < DPI_EXTRA_INPUT ? oblique[n] : 1.7 / n);
    }
    for (int i = 0; i < 2; i++) {
        lane_any_sincos(near[DPI_THETA1 + i], &near[DPI_SIN1 + i], &near[DPI_COS1 + i]);
    }
    lane_complete_inputs(near);
    lane_load_leaves(tape, parameters, near, scratch);
    (void)lane_compute(tape, tape->leaf_end, index + 1, LANE_SWITCHES_FREE, scratch);
    return scratch[index];
}

/* Where 0/0 or the like has no value at just this state, a node takes the mean of its two sides,
 * unless they grow toward it. So sin(x)/x is 1 at 0, and x/abs(x) is sign(x). */
DPI_RARE lane lane_limit_of(const dpi_tape *tape, const lane_parameter *parameters,
                            const lane input[DPI_INPUT_COUNT], int index, lane *scratch) {
    const double near = 0x1p-20; /* The mean is then good to 1e-12, and 1 - cos(x) has digits. */
    const lane ahead = lane_value_nearby(tape, parameters, input, index, near, scratch);
    const lane behind = lane_value_nearby(tape, parameters, input, index, -near, scratch);
    const lane further = lane_value_nearby(tape, parameters, input, index, 16 * near, scratch);
    return lane_select(LANE_MASK(lane_abs(ahead) <= 1.1 * lane_abs(further)),
                       0.5 * (ahead + behind), lane_all(NAN));
}

lane_faults LANE_SHARED(dpi_find_faults)(const dpi_tape *tape, const lane_parameter *parameters,
                                         const lane input[DPI_INPUT_COUNT], lane_switch_rule rule,
                                         lane *value, lane *scratch) {
    lane_bits lost = {0};
    lane first = lane_all(0);
    for (int n = tape->leaf_end; n < tape->written_end; n++) {
        (void)lane_compute(tape, n, n + 1, rule, value);
        const lane_bits open = lane_is_nan(value[n]) & ~lost;
        if (lane_any(open) && tape->node[n].operation != DPI_SIN) {
            value[n] =
                lane_select(open, lane_limit_of(tape, parameters, input, n, scratch), value[n]);
        }
        lost |= lane_is_nan(value[n]);
        first = lane_select(LANE_MASK(first == 0) & ~lane_is_finite(value[n]), lane_all(n), first);
    }
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        lost |= ~lane_is_finite(value[tape->output[n]]);
    }
    return (lane_faults){lane_where(lost, first), first};
}

#endif
