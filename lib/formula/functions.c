/* The functions of the language, in terms of the few operations of a tape. */
#include "base/exact.h"

#include "formula/builder.h"

#include "math/elementary.h"

static int build_sin(dpi_builder *builder, const int *x) {
    return dpi_sinusoid(builder, DPI_SIN, x[0]);
}

static int build_cos(dpi_builder *builder, const int *x) {
    return dpi_sinusoid(builder, DPI_COS, x[0]);
}

static int build_tan(dpi_builder *builder, const int *x) {
    const int sine = build_sin(builder, x);
    return dpi_quotient(builder, sine, build_cos(builder, x));
}

static int build_log(dpi_builder *builder, const int *x) {
    return dpi_logarithm(builder, x[0]);
}

static int build_sqrt(dpi_builder *builder, const int *x) {
    return dpi_raise(builder, x[0], dpi_number(builder, 0.5));
}

static int build_hypot(dpi_builder *builder, const int *x) {
    const int first = dpi_multiply(builder, x[0], x[0]);
    const int sum = dpi_add(builder, first, dpi_multiply(builder, x[1], x[1]));
    return build_sqrt(builder, &sum);
}

/* 1 where a > b, else 0. No step ends for it: it chooses between two forms that are both right. */
static int exceeds(dpi_builder *builder, int a, int b) {
    return dpi_flagged(builder, DPI_FROZEN, DPI_POSITIVE, dpi_subtract(builder, a, b), 0);
}

/* The angle of (x, y) for y >= 0. It is measured from the nearer axis, so the slope stays small. */
static int upper_angle(dpi_builder *builder, int y, int x) {
    const int left = exceeds(builder, DPI_ZERO, x);
    const int minus_x = dpi_negate(builder, x);
    const int steep = exceeds(builder, y, dpi_pick(builder, left, minus_x, x));
    const int above = dpi_pick(builder, steep, minus_x, y);
    const int below = dpi_pick(builder, steep, y, x);
    const int slope = dpi_flagged(builder, DPI_LENIENT, DPI_DIVIDE, above, below);
    const int level_axis = dpi_multiply(builder, left, dpi_number(builder, DPI_PI));
    const int axis = dpi_pick(builder, steep, dpi_number(builder, DPI_PI / 2), level_axis);
    return dpi_add(builder, axis, dpi_node_of(builder, DPI_ATAN, slope, 0));
}

/* The lower half-plane is the upper one mirrored, so the cut is a switch. */
static int build_atan2(dpi_builder *builder, const int *x) {
    const int below = dpi_node_of(builder, DPI_POSITIVE, dpi_negate(builder, x[0]), 0);
    const int side = dpi_pick(builder, below, DPI_MINUS_ONE, DPI_ONE);
    return dpi_multiply(builder, side,
                        upper_angle(builder, dpi_multiply(builder, side, x[0]), x[1]));
}

/* sqrt(1 - x^2), with its digits near 1. */
static int other_leg(dpi_builder *builder, int x) {
    const int less = dpi_subtract(builder, DPI_ONE, x);
    return dpi_node_of(builder, DPI_SQRT, dpi_multiply(builder, less, dpi_add(builder, DPI_ONE, x)),
                       0);
}

/* Twice the half angle, whose tangent is at most 1. */
static int build_asin(dpi_builder *builder, const int *x) {
    const int below = dpi_add(builder, DPI_ONE, other_leg(builder, x[0]));
    const int half = dpi_node_of(builder, DPI_ATAN, dpi_quotient(builder, x[0], below), 0);
    return dpi_multiply(builder, half, dpi_number(builder, 2));
}

static int build_acos(dpi_builder *builder, const int *x) {
    return upper_angle(builder, other_leg(builder, x[0]), x[0]);
}

static int build_cosh(dpi_builder *builder, const int *x) {
    const int rising = dpi_node_of(builder, DPI_EXP, x[0], 0);
    const int falling = dpi_node_of(builder, DPI_EXP, dpi_negate(builder, x[0]), 0);
    const int sum = dpi_add(builder, rising, falling);
    return dpi_multiply(builder, sum, dpi_number(builder, 0.5));
}

/* A difference of exponentials would lose the digits of a small argument. */
static int build_sinh(dpi_builder *builder, const int *x) {
    const int ratio = dpi_node_of(builder, DPI_TANH, x[0], 0);
    return dpi_multiply(builder, ratio, build_cosh(builder, x));
}

static int build_abs(dpi_builder *builder, const int *x) {
    return dpi_magnitude(builder, x[0]);
}

static int build_mod(dpi_builder *builder, const int *x) {
    const int whole = dpi_node_of(builder, DPI_FLOOR, dpi_quotient(builder, x[0], x[1]), 0);
    return dpi_subtract(builder, x[0], dpi_multiply(builder, whole, x[1]));
}

static int is_greater(dpi_builder *builder, const int *x) {
    return dpi_node_of(builder, DPI_POSITIVE, dpi_subtract(builder, x[0], x[1]), 0);
}

static int build_min(dpi_builder *builder, const int *x) {
    return dpi_pick(builder, is_greater(builder, x), x[1], x[0]);
}

static int build_max(dpi_builder *builder, const int *x) {
    return dpi_pick(builder, is_greater(builder, x), x[0], x[1]);
}

static int build_clamp(dpi_builder *builder, const int *x) {
    return build_min(builder, (const int[2]){build_max(builder, x), x[2]});
}

const dpi_function_entry *dpi_function_at(int index) {
    static const dpi_function_entry functions[] = {
        {"sin", build_sin, 1, DPI_SIN, false},
        {"cos", build_cos, 1, DPI_COS, false},
        [DPI_TAN_FUNCTION - 1] = {"tan", build_tan, 1, DPI_DIVIDE, false},
        [DPI_ASIN_FUNCTION - 1] = {"asin", build_asin, 1, DPI_ATAN, false},
        [DPI_ACOS_FUNCTION - 1] = {"acos", build_acos, 1, DPI_ATAN, false},
        {"atan", NULL, 1, DPI_ATAN, false},
        {"atan2", build_atan2, 2, DPI_ATAN, true},
        {"sinh", build_sinh, 1, DPI_EXP, false},
        {"cosh", build_cosh, 1, DPI_EXP, false},
        {"tanh", NULL, 1, DPI_TANH, false},
        {"exp", NULL, 1, DPI_EXP, false},
        {"log", build_log, 1, DPI_LOG, false},
        {"sqrt", build_sqrt, 1, DPI_SQRT, false},
        {"hypot", build_hypot, 2, DPI_SQRT, false},
        {"abs", build_abs, 1, DPI_SIGN, false},
        {"sign", NULL, 1, DPI_SIGN, true},
        {"floor", NULL, 1, DPI_FLOOR, true},
        {"mod", build_mod, 2, DPI_FLOOR, true},
        {"min", build_min, 2, DPI_POSITIVE, false},
        {"max", build_max, 2, DPI_POSITIVE, false},
        {"clamp", build_clamp, 3, DPI_POSITIVE, false}};
    return index < (int)(sizeof functions / sizeof *functions) ? &functions[index] : NULL;
}

int dpi_call_function(dpi_builder *builder, int index, const int *arguments) {
    const dpi_function_entry *function = dpi_function_at(index);
    builder->function = (uint8_t)(index + 1);
    const int value = function->build != NULL
                          ? function->build(builder, arguments)
                          : dpi_node_of(builder, function->operation, arguments[0], 0);
    builder->function = 0;
    return value;
}
