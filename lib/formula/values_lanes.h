/* The values of a tape's nodes at one state. */
#ifndef LANE_VALUES_H
#define LANE_VALUES_H

#include "formula/tape.h"
#include "math/functions_lanes.h"

/* How the switches whose arguments vary get their values. */
typedef enum {
    LANE_SWITCHES_FREE,    /* From their arguments. */
    LANE_SWITCHES_ON_EDGE, /* The same, but one whose argument is on an edge keeps its side. */
    LANE_SWITCHES_FIXED    /* They keep what they have, and a root runs on smoothly past zero. */
} lane_switch_rule;

DPI_INLINE lane lane_safe_reciprocal(lane x) {
    return lane_where(~LANE_MASK(x == 0), 1.0 / x);
}

DPI_INLINE bool lane_is_watched(const dpi_tape *tape, const dpi_node *node) {
    return dpi_is_switch(node) && (tape->node[node->a].flags & DPI_VARIES);
}

/* The arguments for which a switch has `value` lie between two edges. */
DPI_INLINE void lane_find_edges(const dpi_node *node, lane value, lane edge[2]) {
    if (node->operation == DPI_FLOOR) {
        edge[0] = value;
        edge[1] = value + 1.0;
        return;
    }
    const lane_bits below =
        node->operation == DPI_SIGN ? LANE_MASK(value < 0) : LANE_MASK(value == 0);
    edge[0] = lane_where(below, lane_all(-INFINITY));
    edge[1] = lane_where(LANE_MASK(value > 0), lane_all(INFINITY));
}

DPI_INLINE void lane_load_leaves(const dpi_tape *tape, const lane_parameter *parameters,
                                 const lane input[DPI_INPUT_COUNT], lane *value) {
    for (int n = 0; n < tape->leaf_end; n++) {
        const dpi_node *node = &tape->node[n];
        value[n] = node->input != DPI_INPUT_COUNT  ? input[node->input]
                   : node->operation == DPI_NUMBER ? lane_all(tape->number[node->b])
                                                   : LANE_PARAMETER(parameters, node->b);
    }
}

/* Completes the inputs from the time, the angles, the rates, and the angles' sines and cosines. */
DPI_INLINE void lane_complete_inputs(lane input[DPI_INPUT_COUNT]) {
    LANE_UNROLL
    for (int n = 0; n < 4; n++) {
        input[DPI_SIN_RATE1 + n] = input[DPI_SIN1 + n] * input[DPI_OMEGA1 + n % 2];
    }
}

/* Nodes, or 0 for none. */
typedef struct {
    lane fatal;    /* The first that is not finite, if that leaves the forces without a value. */
    lane infinite; /* The first that is not finite in any case, as in exp(-1/t^2) at 0. */
} lane_faults;

/* operations_lanes.h, which is compiled once for each layout that takes formulas. */
lane LANE_SHARED(dpi_operate)(const dpi_node *node, lane a, lane b);
lane_bits LANE_SHARED(dpi_compute)(const dpi_tape *tape, int first, int end, lane_switch_rule rule,
                                   lane *value);
lane_faults LANE_SHARED(dpi_find_faults)(const dpi_tape *tape, const lane_parameter *parameters,
                                         const lane input[DPI_INPUT_COUNT], lane_switch_rule rule,
                                         lane *value, lane *scratch);

/* The other layouts never reach these calls, and must link without them. */
#ifdef LANE_WITHOUT_FORMULA
#define LANE_CALL(type, name, ...) ((void)sizeof LANE_SHARED(name)(__VA_ARGS__), (type){0})
#else
#define LANE_CALL(type, name, ...) LANE_SHARED(name)(__VA_ARGS__)
#endif

/* For any operation after DPI_MULTIPLY. NaN in gives NaN out. */
DPI_INLINE lane lane_operate(const dpi_node *node, lane a, lane b) {
    return LANE_CALL(lane, dpi_operate, node, a, b);
}

/* Gives the nodes from `first` to `end`, which are no leaves, their values. The result is set where
 * all of them are finite. */
DPI_INLINE lane_bits lane_compute(const dpi_tape *tape, int first, int end, lane_switch_rule rule,
                                  lane *value) {
    return LANE_CALL(lane_bits, dpi_compute, tape, first, end, rule, value);
}

/* Gives the nodes that the text says their values. `scratch` has room for as many again. */
DPI_INLINE lane_faults lane_evaluate(const dpi_tape *tape, const lane_parameter *parameters,
                                     const lane input[DPI_INPUT_COUNT], lane_switch_rule rule,
                                     lane_bits wanted, lane *value, lane *scratch) {
    lane_load_leaves(tape, parameters, input, value);
    return lane_any(wanted & ~lane_compute(tape, tape->leaf_end, tape->written_end, rule, value))
               ? LANE_CALL(lane_faults, dpi_find_faults, tape, parameters, input, rule, value,
                           scratch)
               : (lane_faults){lane_all(0), lane_all(0)};
}

#endif
