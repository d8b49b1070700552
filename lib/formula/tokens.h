/* Splits a formula's text into tokens. */
#ifndef DPI_FORMULA_TOKENS_H
#define DPI_FORMULA_TOKENS_H

#include "formula/tape.h"

/* Any other token is its own character. "**" is '^', and a new line is ';'. */
enum { DPI_TOKEN_END, DPI_TOKEN_NUMBER, DPI_TOKEN_NAME, DPI_TOKEN_AT_MOST, DPI_TOKEN_AT_LEAST };

typedef struct {
    const char *text;
    int kind;
    int start; /* Of the current token, in bytes. */
    int end;
    int open_brackets; /* Within brackets, a new line is only a space. */
    double number;
    char name[DPI_MAX_NAME];
    dp_failure *failure;
} dpi_tokens;

dp_status dpi_next_token(dpi_tokens *tokens);

/* spelling.c: the edits that turn one name into the other. Case is free, and a swap of neighbours
 * is one edit. */
int dpi_spelling_distance(const char *a, const char *b);

/* How often a name stands in a text. */
int dpi_count_uses(const char *text, const char *name);

#define DPI_REFUSE_TEXT(tokens, position, ...)                                                     \
    ((void)DPI_FAIL_ON((tokens)->failure, DP_ERROR_FORMULA, "formula", __VA_ARGS__),               \
     (void)dpi_locate_failure((tokens)->text, position, (tokens)->failure),                        \
     (dp_status)DP_ERROR_FORMULA)

#endif
