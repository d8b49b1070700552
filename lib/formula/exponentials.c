/* Quotients, logarithms and powers. These can undo an exponential that is too large for a double,
 * as in 1/(1 + exp(x)), log(1 + exp(x)) or 1/cosh(x)^2. So they take their operands in the form
 * m exp(s), and work on the exponents s, which never overflow. */
#include "base/exact.h"

#include "formula/builder.h"

#include <math.h>

enum { HIGHEST_MULTIPLIED_POWER = 16, DEEPEST_EXPONENTIAL = 8 };

typedef struct {
    int m;
    int s;
} scaled;

static int exponential(dpi_builder *builder, int s) {
    return s == DPI_ZERO ? DPI_ONE : dpi_node_of(builder, DPI_EXP, s, 0);
}

static int unscale(dpi_builder *builder, scaled x) {
    return dpi_multiply(builder, x.m, exponential(builder, x.s));
}

static int gap_between(dpi_builder *builder, int a, int b) {
    return a == b ? DPI_ZERO : dpi_subtract(builder, a, b);
}

/* A sum takes the larger exponent. Either would be right, so the choice ends no step. */
static scaled scaled_sum(dpi_builder *builder, dpi_operation operation, scaled a, scaled b) {
    const int gap = gap_between(builder, a.s, b.s);
    if (gap != DPI_ZERO) {
        const int first = dpi_flagged(builder, DPI_FROZEN, DPI_POSITIVE, gap, 0);
        const int toward = dpi_pick(builder, first, DPI_MINUS_ONE, DPI_ONE);
        const int ratio = exponential(builder, dpi_multiply(builder, toward, gap));
        a.m = dpi_multiply(builder, a.m, dpi_pick(builder, first, DPI_ONE, ratio));
        b.m = dpi_multiply(builder, b.m, dpi_pick(builder, first, ratio, DPI_ONE));
        a.s = dpi_pick(builder, first, a.s, b.s);
    }
    return (scaled){dpi_node_of(builder, operation, a.m, b.m), a.s};
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_EXPONENTIAL bounds it. */
static scaled scale(dpi_builder *builder, int index, int depth) {
    const dpi_node node = builder->node[index];
    if (node.operation == DPI_EXP) {
        return (scaled){DPI_ONE, node.a};
    }
    if (node.operation < DPI_ADD || node.operation > DPI_DIVIDE || depth == DEEPEST_EXPONENTIAL) {
        return (scaled){index, DPI_ZERO};
    }
    const scaled a = scale(builder, node.a, depth + 1);
    const scaled b = scale(builder, node.b, depth + 1);
    if (a.m == node.a && b.m == node.b) {
        return (scaled){index, DPI_ZERO};
    }
    if (node.operation == DPI_MULTIPLY) {
        const int m = dpi_multiply(builder, a.m, b.m);
        return (scaled){m, dpi_add(builder, a.s, b.s)};
    }
    if (node.operation == DPI_DIVIDE) {
        const int m = dpi_quotient(builder, a.m, b.m);
        return (scaled){m, gap_between(builder, a.s, b.s)};
    }
    return scaled_sum(builder, (dpi_operation)node.operation, a, b);
}

int dpi_divide(dpi_builder *builder, int a, int b) {
    dpi_cancel_magnitudes(builder, &a, &b);
    const scaled below = scale(builder, b, 0);
    if (below.m == b) {
        return dpi_quotient(builder, a, b);
    }
    const scaled above = scale(builder, a, 0);
    const int m = dpi_quotient(builder, above.m, below.m);
    return unscale(builder, (scaled){m, gap_between(builder, above.s, below.s)});
}

int dpi_logarithm(dpi_builder *builder, int a) {
    const scaled x = scale(builder, a, 0);
    return dpi_add(builder, x.m == DPI_ONE ? DPI_ZERO : dpi_node_of(builder, DPI_LOG, x.m, 0), x.s);
}

static int whole_power(dpi_builder *builder, int base, int exponent) {
    int power = DPI_ONE;
    for (int bit = HIGHEST_MULTIPLIED_POWER; bit > 0; bit /= 2) {
        power = dpi_multiply(builder, power, power);
        power = exponent / bit % 2 == 1 ? dpi_multiply(builder, power, base) : power;
    }
    return power;
}

int dpi_raise(dpi_builder *builder, int base, int exponent) {
    if (dpi_varies(builder, exponent)) {
        return exponential(builder, dpi_multiply(builder, exponent, dpi_logarithm(builder, base)));
    }
    const dpi_node *node = &builder->node[exponent];
    const double n = node->operation == DPI_NUMBER ? builder->number[node->b] : NAN;
    if (fabs(n) <= HIGHEST_MULTIPLIED_POWER && floor(n) == n) {
        const int power = whole_power(builder, base, (int)fabs(n));
        return n < 0 ? dpi_divide(builder, DPI_ONE, power) : power;
    }
    const scaled x = scale(builder, base, 0);
    const int m = x.m == DPI_ONE ? DPI_ONE
                  : n == 0.5     ? dpi_square_root(builder, x.m)
                                 : dpi_node_of(builder, DPI_POWER, x.m, exponent);
    return unscale(builder, (scaled){m, dpi_multiply(builder, exponent, x.s)});
}
