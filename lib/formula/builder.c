/* The operators and functions of the language, each with its derivative, in terms of nodes. */
#include "base/exact.h"

#include "formula/builder.h"

#include <math.h>

enum { HIGHEST_MULTIPLIED_POWER = 16 };

static int intern(dpi_builder *builder, dpi_operation operation, int a, int b, double number) {
    dpi_tape *tape = builder->tape;
    for (int n = 0; n < tape->node_count; n++) {
        dpi_node *node = &tape->node[n];
        if (node->operation == operation && node->a == a && node->b == b &&
            node->number == number && node->flags == builder->flags) {
            return n;
        }
    }
    if (tape->node_count == DPI_MAX_NODES) {
        builder->full = true;
        return DPI_ZERO;
    }
    const bool varies = operation == DPI_INPUT ||
                        (operation != DPI_SIGN && (tape->node[a].varies || tape->node[b].varies));
    tape->node[tape->node_count] = (dpi_node){.varies = varies,
                                              .number = number,
                                              .a = (uint16_t)a,
                                              .b = (uint16_t)b,
                                              .position = builder->position,
                                              .operation = (uint8_t)operation,
                                              .flags = builder->flags,
                                              .input = DPI_INPUT_COUNT};
    return tape->node_count++;
}

static dpi_node *node_at(const dpi_builder *builder, int index) {
    return &builder->tape->node[index];
}

static int intern_with(dpi_builder *builder, uint8_t flags, dpi_operation operation, int a, int b,
                       double number) {
    const uint8_t outer = builder->flags;
    builder->flags = flags;
    const int node = intern(builder, operation, a, b, number);
    builder->flags = outer;
    return node;
}

int dpi_number(dpi_builder *builder, double value) {
    return intern_with(builder, 0, DPI_NUMBER, 0, 0, value);
}

int dpi_parameter(dpi_builder *builder, int slot) {
    return intern(builder, DPI_PARAMETER, 0, 0, slot);
}

void dpi_begin_tape(dpi_builder *builder, dpi_tape *tape) {
    *builder = (dpi_builder){.tape = tape};
    *tape = (dpi_tape){0};
    (void)dpi_number(builder, 0);
    (void)dpi_number(builder, 1);
    (void)dpi_number(builder, -1);
}

int dpi_read_input(dpi_builder *builder, dpi_input input) {
    const int node = intern(builder, DPI_INPUT, 0, 0, input);
    node_at(builder, node)->input = (uint8_t)input;
    return node;
}

static bool is_number(const dpi_builder *builder, int node) {
    return node_at(builder, node)->operation == DPI_NUMBER;
}

static int plain_product(dpi_builder *builder, int a, int b) {
    if (a == DPI_ZERO || b == DPI_ONE) {
        return a;
    }
    if (b == DPI_ZERO || a == DPI_ONE) {
        return b;
    }
    const int product = intern(builder, DPI_MULTIPLY, a < b ? a : b, a < b ? b : a, 0);
    const int low = node_at(builder, a < b ? a : b)->input;
    const int high = node_at(builder, a < b ? b : a)->input;
    const int rate = low < high ? low : high;
    const int factor = low < high ? high : low;
    if ((rate == DPI_OMEGA1 || rate == DPI_OMEGA2) && factor >= DPI_SIN1 && factor <= DPI_COS2 &&
        (factor - rate) % 2 == 0) {
        node_at(builder, product)->input = (uint8_t)(factor + DPI_SIN_RATE1 - DPI_SIN1);
    }
    return product;
}

/* Takes the constant factor out of `*node`, and gives it. */
static int split_factor(const dpi_builder *builder, int *node) {
    const dpi_node *whole = node_at(builder, *node);
    const int given = *node;
    if (!whole->varies) {
        *node = DPI_ONE;
        return given;
    }
    const bool first = node_at(builder, whole->a)->varies;
    if (whole->operation != DPI_MULTIPLY || first == node_at(builder, whole->b)->varies) {
        return DPI_ONE;
    }
    *node = first ? whole->a : whole->b;
    return first ? whole->b : whole->a;
}

/* Constant factors gather outside a product, where they cost nothing at each order. */
static int multiply(dpi_builder *builder, int a, int b) {
    const int first = split_factor(builder, &a);
    const int second = split_factor(builder, &b);
    const double folded = node_at(builder, first)->number * node_at(builder, second)->number;
    const int factor = is_number(builder, first) && is_number(builder, second) && isfinite(folded)
                           ? dpi_number(builder, folded)
                           : plain_product(builder, first, second);
    return plain_product(builder, factor, plain_product(builder, a, b));
}

static void watch_denominator(dpi_builder *builder, int denominator) {
    if (builder->flags == 0) {
        (void)intern_with(builder, DPI_POLE, DPI_SIGN, denominator, 0, 0);
    }
}

static int divide(dpi_builder *builder, int a, int b) {
    const dpi_node below = *node_at(builder, b);
    if (below.operation == DPI_ADD) {
        const bool first = node_at(builder, below.a)->operation == DPI_EXP;
        const dpi_node term = *node_at(builder, first ? below.a : below.b);
        const int other = first ? below.b : below.a;
        if (term.operation == DPI_EXP && is_number(builder, other) &&
            (is_number(builder, a) || node_at(builder, a)->operation == DPI_PARAMETER)) {
            const int capped = intern_with(builder, DPI_SATURATES, DPI_EXP, term.a, 0, 1);
            node_at(builder, capped)->g = (uint16_t)capped;
            b = intern(builder, DPI_ADD, capped, other, 0);
        }
    }
    watch_denominator(builder, b);
    return intern(builder, DPI_DIVIDE, a, b, 0);
}

int dpi_combine(dpi_builder *builder, dpi_operation operation, int a, int b) {
    if (operation != DPI_SIGN && is_number(builder, a) && is_number(builder, b)) {
        const double x = node_at(builder, a)->number;
        const double y = node_at(builder, b)->number;
        const double results[] = {x + y, x - y, x * y, y != 0 ? x / y : NAN};
        if (isfinite(results[operation - DPI_ADD])) {
            return dpi_number(builder, results[operation - DPI_ADD]);
        }
    }
    if (operation == DPI_MULTIPLY) {
        return multiply(builder, a, b);
    }
    if (operation == DPI_DIVIDE) {
        return divide(builder, a, b);
    }
    if (operation != DPI_SIGN && b == DPI_ZERO) {
        return a;
    }
    return operation == DPI_ADD && a == DPI_ZERO ? b : intern(builder, operation, a, b, 0);
}

int dpi_negate(dpi_builder *builder, int a) {
    return dpi_combine(builder, DPI_MULTIPLY, a, DPI_MINUS_ONE);
}

static int square(dpi_builder *builder, int a) {
    return dpi_combine(builder, DPI_MULTIPLY, a, a);
}

static int with_slope(dpi_builder *builder, int function, int slope) {
    node_at(builder, function)->g = (uint16_t)slope;
    return function;
}

static int sine_or_cosine(dpi_builder *builder, dpi_operation operation, int a) {
    const int sine = intern(builder, DPI_SIN, a, 0, 1);
    const int cosine = with_slope(builder, intern(builder, DPI_COS, a, 0, -1), sine);
    (void)with_slope(builder, sine, cosine);
    const int angle = node_at(builder, a)->input;
    if (angle == DPI_THETA1 || angle == DPI_THETA2) {
        node_at(builder, sine)->input = (uint8_t)(DPI_SIN1 + angle - DPI_THETA1);
        node_at(builder, cosine)->input = (uint8_t)(DPI_COS1 + angle - DPI_THETA1);
    }
    return operation == DPI_SIN ? sine : cosine;
}

static int apply(dpi_builder *builder, dpi_operation operation, int a) {
    if (operation == DPI_SIN || operation == DPI_COS) {
        return sine_or_cosine(builder, operation, a);
    }
    if (operation == DPI_SIGN) {
        builder->tape->jumps = true;
        return intern(builder, DPI_SIGN, a, 0, 0);
    }
    const int y = intern(builder, operation, a, 0, operation == DPI_SQRT ? 0.5 : 1);
    switch (operation) {
    case DPI_TANH:
        return with_slope(builder, y,
                          dpi_combine(builder, DPI_SUBTRACT, DPI_ONE, square(builder, y)));
    case DPI_ATAN:
        return with_slope(builder, y, dpi_combine(builder, DPI_ADD, DPI_ONE, square(builder, a)));
    default:
        return with_slope(builder, y, operation == DPI_LOG ? a : y);
    }
}

/* `a` where `guard` is positive, else `b`. Two guards may choose between the same pair. */
static int pick(dpi_builder *builder, int guard, int a, int b) {
    const int sign = intern(builder, DPI_SIGN, guard, 0, 0);
    return with_slope(builder, intern(builder, DPI_PICK, a, b, sign), sign);
}

int dpi_less(dpi_builder *builder, int a, int b) {
    builder->tape->jumps = true;
    return pick(builder, dpi_combine(builder, DPI_SUBTRACT, b, a), DPI_ONE, DPI_ZERO);
}

static int whole_power(dpi_builder *builder, int base, int exponent) {
    int power = DPI_ONE;
    for (int bit = HIGHEST_MULTIPLIED_POWER; bit > 0; bit /= 2) {
        power = square(builder, power);
        power = exponent / bit % 2 == 1 ? dpi_combine(builder, DPI_MULTIPLY, power, base) : power;
    }
    return power;
}

int dpi_raise(dpi_builder *builder, int base, int exponent) {
    const double n = is_number(builder, exponent) ? node_at(builder, exponent)->number : NAN;
    if (n == 0.5) {
        return apply(builder, DPI_SQRT, base);
    }
    if (fabs(n) <= HIGHEST_MULTIPLIED_POWER && floor(n) == n) {
        const int power = whole_power(builder, base, (int)fabs(n));
        return n < 0 ? dpi_combine(builder, DPI_DIVIDE, DPI_ONE, power) : power;
    }
    /* Both slopes are multiples of the whole power, so they come last. */
    const int y = intern(builder, DPI_POWER, base, exponent, 1);
    const int partial = isnan(n) ? intern(builder, DPI_PARTIAL, exponent, y, 0.5) : DPI_ZERO;
    const int power = dpi_combine(builder, DPI_ADD, y, partial);
    builder->flags = DPI_INNER;
    (void)with_slope(builder, y, multiply(builder, exponent, divide(builder, power, base)));
    if (isnan(n)) {
        /* log |base| is half of this logarithm. */
        (void)with_slope(builder, partial,
                         multiply(builder, power, apply(builder, DPI_LOG, square(builder, base))));
    }
    builder->flags = 0;
    return power;
}

static int build_tan(dpi_builder *builder, const int *x) {
    const int sine = apply(builder, DPI_SIN, x[0]);
    return divide(builder, sine, apply(builder, DPI_COS, x[0]));
}

static int build_abs(dpi_builder *builder, const int *x) {
    return dpi_combine(builder, DPI_MULTIPLY, intern(builder, DPI_SIGN, x[0], 0, 0), x[0]);
}

static int sum_of_squares(dpi_builder *builder, int a, int b) {
    const int first = square(builder, a);
    return dpi_combine(builder, DPI_ADD, first, square(builder, b));
}

static int build_hypot(dpi_builder *builder, const int *x) {
    return apply(builder, DPI_SQRT, sum_of_squares(builder, x[0], x[1]));
}

/* The lower half-plane is the upper one mirrored, so the cut is a switch. */
static int build_atan2(dpi_builder *builder, const int *x) {
    builder->tape->jumps = true;
    const int side = pick(builder, dpi_negate(builder, x[0]), DPI_MINUS_ONE, DPI_ONE);
    const int height = multiply(builder, side, x[0]);
    const int angle = intern(builder, DPI_ANGLE, height, x[1], 1);
    builder->flags = DPI_INNER;
    const int radius2 = sum_of_squares(builder, x[0], x[1]);
    (void)with_slope(builder, angle, divide(builder, x[1], radius2));
    const int by_x = divide(builder, height, radius2);
    builder->flags = 0;
    const int partial = with_slope(builder, intern(builder, DPI_PARTIAL, x[1], angle, -1), by_x);
    return multiply(builder, side, dpi_combine(builder, DPI_ADD, angle, partial));
}

static int build_min(dpi_builder *builder, const int *x) {
    return pick(builder, dpi_combine(builder, DPI_SUBTRACT, x[0], x[1]), x[1], x[0]);
}

static int build_max(dpi_builder *builder, const int *x) {
    return pick(builder, dpi_combine(builder, DPI_SUBTRACT, x[0], x[1]), x[0], x[1]);
}

static int build_clamp(dpi_builder *builder, const int *x) {
    return build_min(builder, (const int[2]){build_max(builder, x), x[2]});
}

const dpi_function_entry *dpi_function_at(int index) {
    static const dpi_function_entry functions[] = {{"sin", 1, DPI_SIN, NULL},
                                                   {"cos", 1, DPI_COS, NULL},
                                                   {"tan", 1, DPI_DIVIDE, build_tan},
                                                   {"atan", 1, DPI_ATAN, NULL},
                                                   {"atan2", 2, DPI_ANGLE, build_atan2},
                                                   {"exp", 1, DPI_EXP, NULL},
                                                   {"log", 1, DPI_LOG, NULL},
                                                   {"sqrt", 1, DPI_SQRT, NULL},
                                                   {"hypot", 2, DPI_SQRT, build_hypot},
                                                   {"tanh", 1, DPI_TANH, NULL},
                                                   {"abs", 1, DPI_SIGN, build_abs},
                                                   {"sign", 1, DPI_SIGN, NULL},
                                                   {"min", 2, DPI_PICK, build_min},
                                                   {"max", 2, DPI_PICK, build_max},
                                                   {"clamp", 3, DPI_PICK, build_clamp}};
    return index < (int)(sizeof functions / sizeof *functions) ? &functions[index] : NULL;
}

int dpi_call(dpi_builder *builder, const dpi_function_entry *function, const int *arguments) {
    return function->build != NULL ? function->build(builder, arguments)
                                   : apply(builder, function->operation, arguments[0]);
}
