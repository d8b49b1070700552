/* Builds a tape. Expressions are indices of nodes, and equal ones share a node. */
#ifndef DPI_FORMULA_BUILDER_H
#define DPI_FORMULA_BUILDER_H

#include "formula/tape.h"

typedef struct {
    dpi_tape *tape;
    uint16_t position; /* In the text, for the nodes that come next. */
    uint8_t flags;
    bool full; /* A node found no room, and DPI_ZERO stands in for it. */
} dpi_builder;

/* builder.c */
void dpi_begin_tape(dpi_builder *builder, dpi_tape *tape);
int dpi_number(dpi_builder *builder, double value);
int dpi_parameter(dpi_builder *builder, int slot);
int dpi_read_input(dpi_builder *builder, dpi_input input);
/* For the operations up to DPI_SIGN, whose `b` is DPI_ZERO. */
int dpi_combine(dpi_builder *builder, dpi_operation operation, int a, int b);
int dpi_negate(dpi_builder *builder, int a);
int dpi_raise(dpi_builder *builder, int base, int exponent);
/* 1 where a < b, else 0. */
int dpi_less(dpi_builder *builder, int a, int b);

typedef struct {
    const char *name;
    int argument_count;
    dpi_operation operation;
    int (*build)(dpi_builder *builder, const int *arguments); /* NULL if that is all. */
} dpi_function_entry;

/* The functions of the language, or NULL past the last. */
const dpi_function_entry *dpi_function_at(int index);
int dpi_call(dpi_builder *builder, const dpi_function_entry *function, const int *arguments);

/* names.c: the inputs and outputs of the language. Each list ends in NULL. */
enum { DPI_NAMED_OUTPUTS = 12 };
const char *dpi_input_name(int index);
int dpi_build_input(dpi_builder *builder, int index);
const char *dpi_output_name(int index);
/* Turns the named outputs into the tape's. */
void dpi_build_outputs(dpi_builder *builder, const int named[DPI_NAMED_OUTPUTS]);

/* layout.c: drops the unused nodes, and gives the rest their places. False if they do not fit. */
bool dpi_lay_out_tape(dpi_tape *tape);

#endif
