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
    char *message;
} dpi_tokens;

dp_status dpi_next_token(dpi_tokens *tokens);

/* Fails with DP_ERROR_FORMULA, and puts the line and column of `position` before the cause. */
dp_status dpi_locate_failure(const char *text, int position, const char *cause, char *message);

#define DPI_FAIL_AT(tokens, position, ...)                                                         \
    (dpi_explain((tokens)->message, __VA_ARGS__),                                                  \
     (void)dpi_locate_failure((tokens)->text, position, (tokens)->message, (tokens)->message),     \
     (dp_status)DP_ERROR_FORMULA)

#endif
