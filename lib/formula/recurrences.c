/* Brings every operation's Taylor series into the one form of dpi_instruction.
 *
 * With y = sum of y[n] x^n, and r[n] = n y[n] for the series of x dy/dx:
 *
 *   y = a b        y[n] = b[0] a[n] + a[0] b[n] + sum(a, b)
 *   y = a / b      y[n] = (a[n] - y[0] b[n] - sum(y, b)) / b[0]
 *   dy = g du      y[n] = g[0] u[n] + sum(r of u, g) / n
 *   dy = du / g    y[n] = (u[n] - sum(r of y, g) / n) / g[0]
 *
 * Constants that are added or multiplied fold into the factors, and need no series of their own. */
#include "base/exact.h"

#include "formula/builder.h"

/* Above order 0, a series times a constant. */
typedef struct {
    int series;
    int factor;
} term;

/* The one operand that varies, if a node only adds to it or scales it; else DPI_ZERO. */
static int linear_operand(const dpi_builder *builder, int index) {
    const dpi_node *node = &builder->node[index];
    if (node->operation < DPI_ADD || node->operation > DPI_DIVIDE) {
        return DPI_ZERO;
    }
    const bool first = dpi_varies(builder, node->a);
    if (first == dpi_varies(builder, node->b) || (node->operation == DPI_DIVIDE && !first)) {
        return DPI_ZERO;
    }
    return first ? node->a : node->b;
}

int dpi_series_behind(const dpi_builder *builder, int node) {
    if (!dpi_varies(builder, node)) {
        return DPI_ZERO;
    }
    while (linear_operand(builder, node) != DPI_ZERO) {
        node = linear_operand(builder, node);
    }
    return node;
}

static term term_of(dpi_builder *builder, int index, int factor) {
    if (!dpi_varies(builder, index)) {
        return (term){DPI_ZERO, DPI_ZERO};
    }
    for (int next = 0; (next = linear_operand(builder, index)) != DPI_ZERO; index = next) {
        const dpi_node node = builder->node[index];
        if (node.operation == DPI_MULTIPLY) {
            factor = dpi_multiply(builder, factor, next == node.a ? node.b : node.a);
        } else if (node.operation == DPI_DIVIDE) {
            factor = dpi_quotient(builder, factor, node.b);
        } else if (node.operation == DPI_SUBTRACT && next == node.b) {
            factor = dpi_negate(builder, factor);
        }
    }
    return (term){index, factor};
}

int dpi_factor_behind(dpi_builder *builder, int node) {
    builder->flags = DPI_FROZEN | DPI_LENIENT;
    const int factor = term_of(builder, node, DPI_ONE).factor;
    builder->flags = 0;
    return factor;
}

static dpi_recurrence linear(term a, term b) {
    return (dpi_recurrence){.a = a.series, .ca = a.factor, .b = b.series, .cb = b.factor};
}

static dpi_recurrence of_sum(dpi_builder *builder, term whole) {
    const dpi_node node = builder->node[whole.series];
    if (node.operation != DPI_ADD && node.operation != DPI_SUBTRACT) {
        return linear(whole, (term){DPI_ZERO, DPI_ZERO});
    }
    const term a = term_of(builder, node.a, whole.factor);
    const int second = node.operation == DPI_ADD ? whole.factor : dpi_negate(builder, whole.factor);
    return linear(a, term_of(builder, node.b, second));
}

static dpi_recurrence of_product(dpi_builder *builder, dpi_node node) {
    const term a = term_of(builder, node.a, DPI_ONE);
    const term b = term_of(builder, node.b, DPI_ONE);
    dpi_recurrence work = {.a = a.series, .b = b.series, .p = a.series, .q = b.series};
    work.ca = dpi_multiply(builder, a.factor, node.b);
    work.cb = dpi_multiply(builder, b.factor, node.a);
    work.cm = dpi_multiply(builder, a.factor, b.factor);
    return work;
}

static dpi_recurrence of_quotient(dpi_builder *builder, int index, dpi_node node) {
    const int reciprocal = dpi_quotient(builder, DPI_ONE, node.b);
    const term a = term_of(builder, node.a, reciprocal);
    const term b = term_of(builder, node.b, dpi_negate(builder, reciprocal));
    dpi_recurrence work = linear(a, (term){b.series, dpi_multiply(builder, b.factor, index)});
    work.p = index;
    work.q = b.series;
    work.cm = b.factor;
    return work;
}

static dpi_recurrence of_function(dpi_builder *builder, int index, dpi_slope slope) {
    const term u = term_of(builder, slope.u, DPI_ONE);
    const int operation = builder->node[index].operation;
    const dpi_node *argument = &builder->node[u.series];
    dpi_recurrence work = {.a = u.series, .per_order = true};
    if (slope.over) {
        const int reciprocal = dpi_quotient(builder, DPI_ONE, slope.g);
        const term g = term_of(builder, slope.g, dpi_negate(builder, reciprocal));
        work.ca = dpi_multiply(builder, u.factor, reciprocal);
        work.p = dpi_flagged(builder, 0, DPI_RATE, index, 0);
        work.q = g.series;
        work.cm = g.factor;
        return work;
    }
    work.ca = dpi_multiply(builder, u.factor, slope.g);
    if (dpi_is_sinusoid(operation) && argument->input == DPI_TIME) {
        return (dpi_recurrence){.ca = work.ca, .cb = u.factor, .oscillates = true};
    }
    const term g = term_of(builder, slope.g, u.factor);
    work.p = dpi_flagged(builder, 0, DPI_RATE, u.series, 0);
    work.q = g.series;
    work.cm = g.factor;
    return work;
}

dpi_recurrence dpi_recurrence_of(dpi_builder *builder, int node) {
    const dpi_node own = builder->node[node];
    if (own.input !=
        DPI_INPUT_COUNT) { /* Time is a sine of no frequency, and the rest are given. */
        return (dpi_recurrence){.ca = DPI_ONE, .oscillates = own.input == DPI_TIME};
    }
    if (own.operation == DPI_RATE) {
        return (dpi_recurrence){.a = own.a, .ca = DPI_ORDER};
    }
    builder->position = own.position;
    const bool is_function = own.operation > DPI_DIVIDE;
    const dpi_slope slope = is_function ? dpi_slope_of(builder, node) : (dpi_slope){0};
    builder->flags = DPI_FROZEN | DPI_LENIENT;
    const bool is_linear =
        own.operation < DPI_MULTIPLY || linear_operand(builder, node) != DPI_ZERO;
    const dpi_recurrence work = is_function ? of_function(builder, node, slope)
                                : is_linear ? of_sum(builder, term_of(builder, node, DPI_ONE))
                                : own.operation == DPI_MULTIPLY ? of_product(builder, own)
                                                                : of_quotient(builder, node, own);
    builder->flags = 0;
    return work;
}
