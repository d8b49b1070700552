/* Builds the graph of a formula, from which its tapes are laid out. An expression is the index of
 * a node, and equal ones share a node. */
#ifndef DPI_FORMULA_BUILDER_H
#define DPI_FORMULA_BUILDER_H

#include "formula/tape.h"

typedef struct {
    int node_count;
    int number_count;
    /* For the nodes that come next. */
    uint16_t position;
    uint8_t function;
    uint8_t flags; /* DPI_FROZEN, DPI_LENIENT or neither. */
    bool full;     /* A node found no room, and DPI_ZERO stands in for it. */
    bool has_cart;
    bool names_cart;
    int extra; /* The number of extra states. */
    uint16_t output[DPI_OUTPUT_COUNT];
    double number[DPI_MAX_NUMBERS];
    dpi_node node[DPI_MAX_NODES];
} dpi_builder;

/* builder.c: leaves and arithmetic. */
void dpi_begin_graph(dpi_builder *builder);
int dpi_number(dpi_builder *builder, double value);
/* `flags` is DPI_VARIATION or 0. */
int dpi_leaf(dpi_builder *builder, dpi_operation operation, int index, unsigned flags);
/* The node of an operation, as it stands. */
int dpi_node_of(dpi_builder *builder, dpi_operation operation, int a, int b);
/* The same, with other flags than the builder's. */
int dpi_flagged(dpi_builder *builder, unsigned flags, dpi_operation operation, int a, int b);
int dpi_add(dpi_builder *builder, int a, int b);
int dpi_subtract(dpi_builder *builder, int a, int b);
int dpi_multiply(dpi_builder *builder, int a, int b);
/* Takes the constant factor out of `*node`, and gives it. */
int dpi_split_factor(const dpi_builder *builder, int *node);
int dpi_quotient(dpi_builder *builder, int a, int b);
int dpi_negate(dpi_builder *builder, int a);
/* For DPI_SIN or DPI_COS. */
int dpi_sinusoid(dpi_builder *builder, dpi_operation operation, int a);
/* `a` where `chosen`, which is 0 or 1, is 1; else `b`. */
int dpi_pick(dpi_builder *builder, int chosen, int a, int b);

static inline bool dpi_varies(const dpi_builder *builder, int node) {
    return (builder->node[node].flags & DPI_VARIES) != 0;
}

/* magnitudes.c: |x|, and a root that knows a square. */
int dpi_magnitude(dpi_builder *builder, int x);
int dpi_square_root(dpi_builder *builder, int a);
/* Where x faces its own magnitude across a quotient, leaves only its sign, above. */
void dpi_cancel_magnitudes(dpi_builder *builder, int *above, int *below);

/* exponentials.c: a / b, log(a) and a^b, in forms that survive an exponential's overflow. */
int dpi_divide(dpi_builder *builder, int a, int b);
int dpi_logarithm(dpi_builder *builder, int a);
int dpi_raise(dpi_builder *builder, int base, int exponent);

/* functions.c: the functions of the language. */
typedef struct {
    const char *name;
    int (*build)(dpi_builder *builder, const int *arguments); /* NULL for `operation` alone. */
    int argument_count;
    dpi_operation operation;
    bool jumps;
} dpi_function_entry;

/* NULL past the last. */
const dpi_function_entry *dpi_function_at(int index);
int dpi_call_function(dpi_builder *builder, int index, const int *arguments);

/* slopes.c. A function y of one operand obeys dy = g du, or dy = du / g if it is `over`. */
typedef struct {
    int u;
    int g;
    bool over;
} dpi_slope;

dpi_slope dpi_slope_of(dpi_builder *builder, int function);

/* Sets each `variation` of the nodes that `roots` are made of: the derivative by the input `by`, or
 * with DPI_INPUT_COUNT, the change under a variation of all leaves. */
void dpi_differentiate(dpi_builder *builder, int root_count, const uint16_t *roots, dpi_input by);

/* names.c: the inputs and outputs of the language. Each list ends in NULL. */
enum { DPI_NAMED_CART_FORCE = 12, DPI_NAMED_POTENTIAL, DPI_NAMED_OUTPUTS };
const char *dpi_input_name(int index);
int dpi_build_input(dpi_builder *builder, int index);
const char *dpi_output_name(int index);
/* Turns the named outputs, which the rates of the formula's states follow, into the graph's. */
void dpi_build_outputs(dpi_builder *builder, const int *named);

/* recurrences.c: a node's series, in the terms of dpi_instruction but by nodes. A term that is
 * absent has DPI_ZERO for its series. */
typedef struct {
    int a;
    int ca;
    int b;
    int cb;
    int p;
    int q;
    int cm;
    bool per_order;
    bool oscillates; /* Then only `ca` and `cb` count. */
} dpi_recurrence;

dpi_recurrence dpi_recurrence_of(dpi_builder *builder, int node);

/* The node whose orders above 0 are those of `node`, up to a constant factor. */
int dpi_series_behind(const dpi_builder *builder, int node);
int dpi_factor_behind(dpi_builder *builder, int node);

/* layout.c: lays out both tapes, in `room` unless it is NULL. False if the first does not fit. */
bool dpi_lay_out_tapes(dpi_builder *builder, dpi_formula *formula, dpi_tape_room *room);

/* Marks the nodes that the marked ones are made of, with the same bits. */
void dpi_mark_operands(const dpi_builder *builder, uint8_t bits, uint8_t mark[DPI_MAX_NODES]);

#endif
