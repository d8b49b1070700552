/* The leaves and the arithmetic of a graph, with the simplifications that cost no accuracy. */
#include "base/exact.h"

#include "formula/builder.h"

#include <math.h>
#include <string.h>

static int intern(dpi_builder *builder, dpi_operation operation, int a, int b, unsigned flags) {
    const bool is_sinusoid = dpi_is_sinusoid(operation);
    for (int n = 0; n < builder->node_count; n++) {
        const dpi_node *node = &builder->node[n];
        if (node->a == a && node->operation == operation && (node->b == b || is_sinusoid) &&
            node->flags == flags) {
            return n;
        }
    }
    if (builder->node_count == DPI_MAX_NODES) {
        builder->full = true;
        return DPI_ZERO;
    }
    builder->node[builder->node_count] =
        (dpi_node){.a = (uint16_t)a,
                   .b = (uint16_t)b,
                   .position = builder->position,
                   .operation = (uint8_t)operation,
                   .flags = (uint8_t)flags,
                   .input = (uint8_t)(operation == DPI_INPUT ? b : DPI_INPUT_COUNT),
                   .function = builder->function};
    return builder->node_count++;
}

int dpi_number(dpi_builder *builder, double value) {
    int index = 0;
    while (index < builder->number_count && builder->number[index] != value) {
        index++;
    }
    if (index == DPI_MAX_NUMBERS) {
        builder->full = true;
        return DPI_ZERO;
    }
    builder->number[index] = value + 0.0;
    builder->number_count += index == builder->number_count;
    return intern(builder, DPI_NUMBER, 0, index, 0);
}

int dpi_leaf(dpi_builder *builder, dpi_operation operation, int index, unsigned flags) {
    /* A variation may shift the clock, but not change its pace. */
    const bool varies = operation == DPI_INPUT && (flags == 0 || index != DPI_TIME);
    return intern(builder, operation, 0, index, flags | (varies ? DPI_VARIES : 0U));
}

void dpi_begin_graph(dpi_builder *builder) {
    memset(builder, 0, offsetof(dpi_builder, number));
    (void)dpi_number(builder, 0);
    (void)dpi_number(builder, 1);
    (void)dpi_number(builder, -1);
    (void)intern(builder, DPI_NUMBER, 0, 0, DPI_FROZEN); /* DPI_ORDER */
}

int dpi_flagged(dpi_builder *builder, unsigned flags, dpi_operation operation, int a, int b) {
    const unsigned inherited = (unsigned)builder->node[a].flags | builder->node[b].flags;
    const bool can_be_singular =
        operation == DPI_DIVIDE || operation == DPI_POWER || operation == DPI_LOG;
    const bool is_step = operation >= DPI_SIGN && operation <= DPI_POSITIVE;
    const unsigned motion = !(inherited & DPI_VARIES) ? 0U
                            : flags & DPI_FROZEN      ? DPI_FROZEN
                            : is_step                 ? 0U
                                                      : DPI_VARIES;
    return intern(builder, operation, a, b,
                  motion | (inherited & DPI_VARIATION) |
                      (can_be_singular ? flags & DPI_LENIENT : 0U));
}

int dpi_node_of(dpi_builder *builder, dpi_operation operation, int a, int b) {
    const dpi_node *first = &builder->node[a];
    const dpi_node *second = &builder->node[b];
    if (operation <= DPI_DIVIDE && first->operation == DPI_NUMBER &&
        second->operation == DPI_NUMBER) {
        const double x = builder->number[first->b];
        const double y = builder->number[second->b];
        const double results[] = {x + y, x - y, x * y, y != 0 ? x / y : NAN};
        if (isfinite(results[operation - DPI_ADD])) {
            return dpi_number(builder, results[operation - DPI_ADD]);
        }
    }
    return dpi_flagged(builder, builder->flags, operation, a, b);
}

int dpi_add(dpi_builder *builder, int a, int b) {
    return a == DPI_ZERO ? b : b == DPI_ZERO ? a : dpi_node_of(builder, DPI_ADD, a, b);
}

int dpi_subtract(dpi_builder *builder, int a, int b) {
    return b == DPI_ZERO ? a : dpi_node_of(builder, DPI_SUBTRACT, a, b);
}

/* The rigid body's kernel has the product of a link's rate with its sine or cosine. */
static void recognise_input(dpi_builder *builder, int product) {
    dpi_node *node = &builder->node[product];
    const int first = builder->node[node->a].input;
    const int second = builder->node[node->b].input;
    const int rate = first < second ? first : second;
    const int factor = first < second ? second : first;
    if (node->flags == DPI_VARIES && (rate == DPI_OMEGA1 || rate == DPI_OMEGA2) &&
        factor >= DPI_SIN1 && factor <= DPI_COS2 && (factor - rate) % 2 == 0) {
        node->input = (uint8_t)(factor + DPI_SIN_RATE1 - DPI_SIN1);
    }
}

static int plain_product(dpi_builder *builder, int a, int b) {
    if (a == DPI_ZERO || b == DPI_ONE) {
        return a;
    }
    if (b == DPI_ZERO || a == DPI_ONE) {
        return b;
    }
    const int product = dpi_node_of(builder, DPI_MULTIPLY, a < b ? a : b, a < b ? b : a);
    if (builder->node[product].operation == DPI_MULTIPLY) {
        recognise_input(builder, product);
    }
    return product;
}

int dpi_split_factor(const dpi_builder *builder, int *node) {
    const dpi_node *whole = &builder->node[*node];
    const int given = *node;
    if (!dpi_varies(builder, given)) {
        *node = DPI_ONE;
        return given;
    }
    if (whole->operation != DPI_MULTIPLY) {
        return DPI_ONE;
    }
    const bool first = dpi_varies(builder, whole->a);
    if (first == dpi_varies(builder, whole->b)) {
        return DPI_ONE;
    }
    *node = first ? whole->a : whole->b;
    return first ? whole->b : whole->a;
}

/* Constant factors gather outside a product, so that 2*x*x is a square, which is never negative. */
int dpi_multiply(dpi_builder *builder, int a, int b) {
    if (builder->flags & DPI_FROZEN) {
        return plain_product(builder, a, b);
    }
    const int first = dpi_split_factor(builder, &a);
    const int second = dpi_split_factor(builder, &b);
    const int factor = plain_product(builder, first, second);
    return factor == DPI_ZERO ? factor
                              : plain_product(builder, factor, plain_product(builder, a, b));
}

int dpi_quotient(dpi_builder *builder, int a, int b) {
    const bool vanishes = a == DPI_ZERO && (builder->flags & DPI_LENIENT);
    return b == DPI_ONE || vanishes ? a : dpi_node_of(builder, DPI_DIVIDE, a, b);
}

int dpi_negate(dpi_builder *builder, int a) {
    return dpi_multiply(builder, a, DPI_MINUS_ONE);
}

int dpi_sinusoid(dpi_builder *builder, dpi_operation operation, int a) {
    const int sine = dpi_flagged(builder, 0, DPI_SIN, a, 0);
    const int cosine = dpi_flagged(builder, 0, DPI_COS, a, 0);
    if (builder->full) {
        return DPI_ZERO;
    }
    builder->node[sine].b = (uint16_t)cosine;
    builder->node[cosine].b = (uint16_t)sine;
    const int angle = builder->node[a].input;
    if (angle == DPI_THETA1 || angle == DPI_THETA2) {
        builder->node[sine].input = (uint8_t)(DPI_SIN1 + angle - DPI_THETA1);
        builder->node[cosine].input = (uint8_t)(DPI_COS1 + angle - DPI_THETA1);
    }
    return operation == DPI_SIN ? sine : cosine;
}

int dpi_pick(dpi_builder *builder, int chosen, int a, int b) {
    if (a == b) {
        return a;
    }
    const int first = dpi_multiply(builder, chosen, a);
    return dpi_add(builder, first,
                   dpi_multiply(builder, dpi_subtract(builder, DPI_ONE, chosen), b));
}

void dpi_mark_operands(const dpi_builder *builder, uint8_t bits, uint8_t mark[DPI_MAX_NODES]) {
    for (int n = builder->node_count - 1; n >= 0; n--) {
        const dpi_node *node = &builder->node[n];
        if (node->operation > DPI_INPUT) {
            mark[node->a] |= mark[n] & bits;
        }
        if (node->operation > DPI_INPUT && node->operation < DPI_SIN) {
            mark[node->b] |= mark[n] & bits;
        }
    }
}
