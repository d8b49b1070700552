/* What the grammar of expressions and that of statements share. */
#ifndef DPI_FORMULA_PARSER_H
#define DPI_FORMULA_PARSER_H

#include "base/failure.h"
#include "formula/builder.h"
#include "formula/tokens.h"

enum { DPI_MOST_NAMES = 256, DPI_UNKNOWN_NAME = -1 };

typedef struct {
    dpi_tokens tokens;
    dpi_builder builder;
    dpi_formula *formula;
    int depth;
    int name_count; /* Of the names that the text has set. */
    char name[DPI_MOST_NAMES][DPI_MAX_NAME];
    int value[DPI_MOST_NAMES];
    int position[DPI_MOST_NAMES];
    /* The named outputs, and then the rates of the formula's states. */
    int named[DPI_NAMED_OUTPUTS + DP_MAX_FORMULA_STATES];
    bool is_given[DP_MAX_FORMULA_STATES][2]; /* Each state's start and rate. */
    uint8_t jumps[DPI_MAX_NODES]; /* The values of comparisons, and of functions that jump. */
} dpi_parser;

#define DPI_REFUSE_HERE(parser, ...)                                                               \
    DPI_REFUSE_TEXT(&(parser)->tokens, (parser)->tokens.start, __VA_ARGS__)

typedef enum {
    DPI_SET_NAMES,
    DPI_STATE_NAMES,
    DPI_INPUT_NAMES,
    DPI_PARAMETER_NAMES,
    DPI_FUNCTION_NAMES,
    DPI_OUTPUT_NAMES
} dpi_name_list;

/* expressions.c */

/* The place of a name in a list, or DPI_UNKNOWN_NAME. */
int dpi_index_in(const dpi_parser *parser, dpi_name_list list, const char *name);

/* The nearest name in the lists from `first` to `last`, if it is near enough; else NULL. */
const char *dpi_likely_name(const dpi_parser *parser, dpi_name_list first, dpi_name_list last,
                            const char *name);

/* Passes a token of this kind, or explains the one that stands in its place. */
dp_status dpi_expect(dpi_parser *parser, int kind, const char *expected);

/* Takes the operators that rank above `lowest_rank`, which is 0 for a whole expression. */
dp_status dpi_parse_expression(dpi_parser *parser, int lowest_rank, int *value);

dp_status dpi_refuse_size(const dpi_parser *parser);

#endif
