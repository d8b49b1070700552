/* Each operation's derivative, as more nodes. A function's series, a potential's force and the
 * variation of a formula all follow from these. */
#include "base/exact.h"

#include "formula/builder.h"

dpi_slope dpi_slope_of(dpi_builder *builder, int function) {
    const dpi_node node = builder->node[function];
    switch (node.operation) {
    case DPI_POWER: { /* a^b = exp(b log |a|) */
        const int logarithm = dpi_flagged(builder, DPI_LENIENT, DPI_LOG, node.a, 0);
        return (dpi_slope){logarithm, dpi_multiply(builder, node.b, function), false};
    }
    case DPI_SIN:
        return (dpi_slope){node.a, node.b, false};
    case DPI_COS:
        return (dpi_slope){node.a, dpi_negate(builder, node.b), false};
    case DPI_EXP:
        return (dpi_slope){node.a, function, false};
    case DPI_TANH:
        return (dpi_slope){
            node.a, dpi_subtract(builder, DPI_ONE, dpi_multiply(builder, function, function)),
            false};
    case DPI_LOG:
        return (dpi_slope){node.a, node.a, true};
    case DPI_SQRT:
        return (dpi_slope){node.a, dpi_multiply(builder, function, dpi_number(builder, 2)), true};
    default:
        return (dpi_slope){node.a, dpi_add(builder, DPI_ONE, dpi_multiply(builder, node.a, node.a)),
                           true};
    }
}

/* b a^(b - 1) has a value at a = 0 too, which b a^b / a has not. */
static int change_of_power(dpi_builder *builder, int power, int da, int db) {
    const dpi_node node = builder->node[power];
    int change = DPI_ZERO;
    if (da != DPI_ZERO) {
        const int lower =
            dpi_node_of(builder, DPI_POWER, node.a, dpi_subtract(builder, node.b, DPI_ONE));
        change = dpi_multiply(builder, dpi_multiply(builder, node.b, lower), da);
    }
    if (db != DPI_ZERO) {
        const int by_exponent = dpi_multiply(builder, power, dpi_slope_of(builder, power).u);
        change = dpi_add(builder, change, dpi_multiply(builder, by_exponent, db));
    }
    return change;
}

static int change_of_operation(dpi_builder *builder, int index) {
    const dpi_node node = builder->node[index];
    const int da = builder->node[node.a].variation;
    const int db = node.operation < DPI_SIN ? builder->node[node.b].variation : DPI_ZERO;
    if ((da == DPI_ZERO && db == DPI_ZERO) || node.operation >= DPI_SIGN) {
        return DPI_ZERO;
    }
    switch (node.operation) {
    case DPI_ADD:
        return dpi_add(builder, da, db);
    case DPI_SUBTRACT:
        return dpi_subtract(builder, da, db);
    case DPI_MULTIPLY: {
        const int first = dpi_multiply(builder, da, node.b);
        return dpi_add(builder, first, dpi_multiply(builder, node.a, db));
    }
    case DPI_DIVIDE:
        return dpi_quotient(builder, dpi_subtract(builder, da, dpi_multiply(builder, index, db)),
                            node.b);
    case DPI_POWER:
        return change_of_power(builder, index, da, db);
    default: {
        const dpi_slope slope = dpi_slope_of(builder, index);
        return slope.over ? dpi_quotient(builder, da, slope.g) : dpi_multiply(builder, slope.g, da);
    }
    }
}

void dpi_differentiate(dpi_builder *builder, int root_count, const uint16_t *roots, dpi_input by) {
    uint8_t needed[DPI_MAX_NODES] = {0};
    for (int n = 0; n < root_count; n++) {
        needed[roots[n]] = 1;
    }
    dpi_mark_operands(builder, 1, needed);
    builder->flags = DPI_LENIENT;
    for (int n = 0, count = builder->node_count; n < count; n++) {
        const dpi_node node = builder->node[n];
        builder->position = node.position;
        int change = DPI_ZERO;
        if (needed[n] && node.operation > DPI_INPUT) {
            change = change_of_operation(builder, n);
        } else if (needed[n] && node.operation != DPI_NUMBER) {
            change = by == DPI_INPUT_COUNT
                         ? dpi_leaf(builder, (dpi_operation)node.operation, node.b, DPI_VARIATION)
                     : node.input == by ? DPI_ONE
                                        : DPI_ZERO;
        }
        builder->node[n].variation = (uint16_t)change;
    }
    builder->flags = 0;
}
