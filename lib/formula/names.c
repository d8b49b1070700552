/* The inputs and outputs of the language. Points and forces reduce to angles and torques. */
#include "base/exact.h"

#include "formula/builder.h"
#include "math/elementary.h"

#include <dpend/model.h>

enum {
    FIRST_POINT_INPUT = 6,
    FIRST_CART_INPUT = 22,
    FIRST_POINT_OUTPUT = 4,
    POINT_COUNT = 4,
    NO_ARM = -1
};

/* How far each point lies along link 1 and along link 2. */
static const int arms[POINT_COUNT][2] = {
    {DP_L1, NO_ARM}, {DP_L1, DP_L2}, {DP_C1, NO_ARM}, {DP_L1, DP_C2}};

const char *dpi_input_name(int index) {
    static const char *const names[] = {
        "t",          "theta1",     "theta2",     "omega1",    "omega2",
        "pi",         "elbow_x",    "elbow_y",    "elbow_vx",  "elbow_vy",
        "tip_x",      "tip_y",      "tip_vx",     "tip_vy",    "centre1_x",
        "centre1_y",  "centre1_vx", "centre1_vy", "centre2_x", "centre2_y",
        "centre2_vx", "centre2_vy", "cart_x",     "cart_v",    NULL};
    return names[index];
}

const char *dpi_output_name(int index) {
    static const char *const names[DPI_NAMED_OUTPUTS + 1] = {
        "torque1",    "torque2",    "pivot_ax",   "pivot_ay",   "elbow_fx",
        "elbow_fy",   "tip_fx",     "tip_fy",     "centre1_fx", "centre1_fy",
        "centre2_fx", "centre2_fy", "cart_force", "potential",  NULL};
    return names[index];
}

static int add_product(dpi_builder *builder, int sum, int a, int b) {
    return dpi_add(builder, sum, dpi_multiply(builder, a, b));
}

static int link_sine(dpi_builder *builder, int link, bool cosine) {
    return dpi_sinusoid(builder, cosine ? DPI_COS : DPI_SIN,
                        dpi_leaf(builder, DPI_INPUT, DPI_THETA1 + link, 0));
}

int dpi_build_input(dpi_builder *builder, int index) {
    if (index < FIRST_POINT_INPUT) {
        return index <= DPI_OMEGA2 ? dpi_leaf(builder, DPI_INPUT, index, 0)
                                   : dpi_number(builder, DPI_PI);
    }
    if (index >= FIRST_CART_INPUT) {
        builder->names_cart = true;
        return builder->has_cart
                   ? dpi_leaf(builder, DPI_INPUT, DPI_EXTRA_INPUT + index - FIRST_CART_INPUT, 0)
                   : DPI_ZERO;
    }
    enum { X, Y, VX, VY };
    const int *arm = arms[(index - FIRST_POINT_INPUT) / 4];
    const int part = (index - FIRST_POINT_INPUT) % 4;
    int sum = DPI_ZERO;
    for (int link = 0; link < 2 && arm[link] != NO_ARM; link++) {
        int along = link_sine(builder, link, part == Y || part == VX);
        if (part >= VX) {
            along =
                dpi_multiply(builder, along, dpi_leaf(builder, DPI_INPUT, DPI_OMEGA1 + link, 0));
        }
        const int length = dpi_leaf(builder, DPI_PARAMETER, arm[link], 0);
        sum = add_product(builder, sum, along, part == Y ? dpi_negate(builder, length) : length);
    }
    return sum;
}

/* Adds the work of the forces along one axis. An accelerating pivot pulls on each mass. */
static void add_forces(dpi_builder *builder, const int *named, int axis, int output[]) {
    int *total = &output[DPI_FX1 + 2 * axis];
    int *moment = &output[DPI_MOMENT_X1 + 2 * axis];
    for (int point = 0; point < POINT_COUNT; point++) {
        const int *arm = arms[point];
        const int link = arm[1] == NO_ARM ? 0 : 1;
        int force = named[FIRST_POINT_OUTPUT + 2 * point + axis];
        if (point >= 2 && named[2 + axis] != DPI_ZERO) {
            const int mass = dpi_leaf(builder, DPI_PARAMETER, DP_M1 + link, 0);
            force = add_product(builder, force, dpi_negate(builder, mass), named[2 + axis]);
        }
        for (int i = 0; i <= link && force != DPI_ZERO; i++) {
            moment[i] =
                add_product(builder, moment[i], dpi_leaf(builder, DPI_PARAMETER, arm[i], 0), force);
        }
        total[link] = dpi_add(builder, total[link], force);
    }
    for (int i = 0; i < 2; i++) {
        if (moment[i] != DPI_ZERO) {
            output[i] =
                add_product(builder, output[i], moment[i], link_sine(builder, i, axis == 0));
        }
    }
}

/* Every force on a link pushes the cart too, and the rail's acceleration pulls on its mass. */
static void add_cart_force(dpi_builder *builder, const int *named, int output[]) {
    const uint16_t potential = (uint16_t)named[DPI_NAMED_POTENTIAL];
    dpi_differentiate(builder, 1, &potential, DPI_EXTRA_INPUT);
    output[DPI_PULL_CART] = dpi_negate(builder, builder->node[potential].variation);
    int force = dpi_add(builder, named[DPI_NAMED_CART_FORCE], output[DPI_PULL_CART]);
    force = dpi_add(builder, force, dpi_add(builder, output[DPI_FX1], output[DPI_FX2]));
    const int mass = dpi_leaf(builder, DPI_PARAMETER, DP_CART_MASS, 0);
    output[DPI_EXTRA_RATE + 1] = add_product(builder, force, dpi_negate(builder, mass), named[2]);
}

void dpi_build_outputs(dpi_builder *builder, const int *named) {
    int output[DPI_OUTPUT_COUNT] = {dpi_subtract(builder, named[0], named[1]), named[1]};
    const uint16_t potential = (uint16_t)named[DPI_NAMED_POTENTIAL];
    output[DPI_POTENTIAL] = potential;
    for (int i = 0; i < 2; i++) {
        dpi_differentiate(builder, 1, &potential, (dpi_input)(DPI_THETA1 + i));
        output[DPI_PULL1 + i] = dpi_negate(builder, builder->node[potential].variation);
        output[DPI_PURE1 + i] = output[DPI_Q1 + i] =
            dpi_add(builder, output[DPI_Q1 + i], output[DPI_PULL1 + i]);
    }
    add_forces(builder, named, 0, output);
    add_forces(builder, named, 1, output);
    if (builder->has_cart) {
        add_cart_force(builder, named, output);
    }
    const int first = 2 * builder->has_cart;
    for (int v = first; v < builder->extra; v++) {
        output[DPI_EXTRA_RATE + v] = named[DPI_NAMED_OUTPUTS + v - first];
    }
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        builder->output[n] = (uint16_t)output[n];
    }
}
