/* Other ways to write abs and sign: sqrt(x^2), x/abs(x) and abs(x)/x. As written they are singular
 * at 0, and only the rounding of x says when a motion has left it. A switch knows that from the
 * series of x, and takes one step where they take dozens. */
#include "base/exact.h"

#include "formula/builder.h"

enum { DEEPEST_FACTOR = 8, NO_NODE = -1 };

int dpi_magnitude(dpi_builder *builder, int x) {
    return dpi_multiply(builder, dpi_node_of(builder, DPI_SIGN, x, 0), x);
}

int dpi_square_root(dpi_builder *builder, int a) {
    const dpi_node *node = &builder->node[a];
    const bool is_square = node->operation == DPI_MULTIPLY && node->a == node->b;
    return is_square ? dpi_magnitude(builder, node->a) : dpi_node_of(builder, DPI_SQRT, a, 0);
}

/* The rest of a product that has `factor`, or NO_NODE. */
/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_FACTOR bounds it. */
static int without_factor(dpi_builder *builder, int product, int factor, int depth) {
    if (product == factor) {
        return DPI_ONE;
    }
    const dpi_node node = builder->node[product];
    const bool divides = node.operation == DPI_DIVIDE;
    if ((node.operation != DPI_MULTIPLY && !divides) || depth == DEEPEST_FACTOR) {
        return NO_NODE;
    }
    const int first = without_factor(builder, node.a, factor, depth + 1);
    if (first != NO_NODE) {
        return divides ? dpi_quotient(builder, first, node.b)
                       : dpi_multiply(builder, first, node.b);
    }
    const int second = divides ? NO_NODE : without_factor(builder, node.b, factor, depth + 1);
    return second != NO_NODE ? dpi_multiply(builder, node.a, second) : NO_NODE;
}

void dpi_cancel_magnitudes(dpi_builder *builder, int *above, int *below) {
    for (int sign = builder->node_count - 1; sign > 0; sign--) {
        int x = builder->node[sign].a;
        if (builder->node[sign].operation != DPI_SIGN || !dpi_varies(builder, x)) {
            continue;
        }
        (void)dpi_split_factor(builder, &x);
        /* The denominator first: it seldom has x, and then no node is built in vain. */
        const int b = without_factor(builder, *below, x, 0);
        const int a = b != NO_NODE ? without_factor(builder, *above, x, 0) : NO_NODE;
        if (a == NO_NODE) {
            continue;
        }
        const int unsigned_b = without_factor(builder, b, sign, 0);
        if (unsigned_b != NO_NODE) {
            *above = dpi_multiply(builder, sign, a);
            *below = unsigned_b;
        } else if (without_factor(builder, a, sign, 0) != NO_NODE) {
            *above = a;
            *below = b;
        }
    }
}
