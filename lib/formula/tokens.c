#include "base/exact.h"

#include "formula/tokens.h"

#include "base/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The character at `text` in ASCII, as people paste it from a paper. Returns its length. */
static int spell_character(const char *text, char spelling[DPI_MAX_NAME]) {
    static const char *const aliases[][2] = {{"\xce\xb8", "theta"},
                                             {"\xcf\x89", "omega"},
                                             {"\xcf\x80", "pi"},
                                             {"\xe2\x82\x81", "1"},
                                             {"\xe2\x82\x82", "2"},
                                             {"\xe2\x88\x92", "-"},
                                             {"\xc3\x97", "*"},
                                             {"\xc2\xb7", "*"},
                                             {"\xc2\xa0", " "},
                                             {"\xe2\x89\xa4", "<="},
                                             {"\xe2\x89\xa5", ">="},
                                             {"\xef\xbb\xbf", " "},
                                             {"\xe2\x80\xb2", "'"},
                                             {"\xe2\x80\x99", "'"},
                                             {"<=", "<="},
                                             {">=", ">="},
                                             {"**", "^"}};
    for (size_t n = 0; n < sizeof aliases / sizeof *aliases; n++) {
        if (strncmp(text, aliases[n][0], strlen(aliases[n][0])) == 0) {
            dpi_copy_text(aliases[n][1], DPI_MAX_NAME, spelling);
            return (int)strlen(aliases[n][0]);
        }
    }
    spelling[0] = text[0];
    spelling[1] = '\0';
    return 1;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* strtod reads digits and an exponent the same way in every locale, so the point is taken out. */
static dp_status read_number(dpi_tokens *tokens) {
    enum { MOST_DIGITS = 100 };
    const char *next = tokens->text + tokens->start;
    char digits[MOST_DIGITS + 16];
    int count = 0;
    int exponent = 0;
    for (bool fraction = false; is_digit(*next) || (*next == '.' && !fraction); next++) {
        if (*next == '.') {
            fraction = true;
        } else if (count == MOST_DIGITS) {
            return DPI_REFUSE_TEXT(tokens, tokens->start, "a number has at most %d digits",
                                   MOST_DIGITS);
        } else {
            digits[count++] = *next;
            exponent -= fraction;
        }
    }
    if (*next == 'e' || *next == 'E') {
        const char *first = next + (next[1] == '+' || next[1] == '-' ? 2 : 1);
        const int sign = next[1] == '-' ? -1 : 1;
        int written = 0;
        for (; is_digit(*first); next = ++first) {
            written = written < 10000 ? 10 * written + (*first - '0') : written;
        }
        exponent += sign * written;
    }
    (void)snprintf(digits + count, sizeof digits - (size_t)count, "e%d", exponent);
    tokens->kind = DPI_TOKEN_NUMBER;
    tokens->end = (int)(next - tokens->text);
    tokens->number = strtod(digits, NULL);
    if (tokens->number > 1e300 || (tokens->number < 1e-300 && tokens->number > 0)) {
        return DPI_REFUSE_TEXT(tokens, tokens->start,
                               "a number must be 0, or from 1e-300 to 1e300");
    }
    return DP_OK;
}

static dp_status read_name(dpi_tokens *tokens) {
    size_t length = 0;
    for (tokens->end = tokens->start;;) {
        char spelling[DPI_MAX_NAME];
        const int bytes = spell_character(tokens->text + tokens->end, spelling);
        if (!is_letter(spelling[0]) && !is_digit(spelling[0])) {
            tokens->kind = DPI_TOKEN_NAME;
            return DP_OK;
        }
        if (length + strlen(spelling) >= DPI_MAX_NAME) {
            return DPI_REFUSE_TEXT(tokens, tokens->start, "a name has at most %d characters",
                                   DPI_MAX_NAME - 1);
        }
        memcpy(tokens->name + length, spelling, strlen(spelling) + 1);
        length += strlen(spelling);
        tokens->end += bytes;
    }
}

static dp_status refuse_character(const dpi_tokens *tokens) {
    const char *here = tokens->text + tokens->start;
    static const char *const hints[][2] = {{"\xc2\xb2", "write ^2"},
                                           {"\xc2\xb3", "write ^3"},
                                           {"\xc2\xb0", "angles are in radians: write *pi/180"},
                                           {"[", "write ( and )"},
                                           {"{", "write ( and )"},
                                           {"|", "write abs(x)"},
                                           {"&", "multiply the conditions: (t > 1)*(t < 2)"},
                                           {"?", "multiply by the condition: (t > 1)*x"}};
    for (size_t n = 0; n < sizeof hints / sizeof *hints; n++) {
        if (strncmp(here, hints[n][0], strlen(hints[n][0])) == 0) {
            return DPI_REFUSE_TEXT(tokens, tokens->start, "no operator `%s`; %s", hints[n][0],
                                   hints[n][1]);
        }
    }
    return *here > ' ' && *here <= '~'
               ? DPI_REFUSE_TEXT(tokens, tokens->start, "no operator `%c`", *here)
               : DPI_REFUSE_TEXT(tokens, tokens->start,
                                 "this character has no meaning; names take a to z, digits and _");
}

dp_status dpi_next_token(dpi_tokens *tokens) {
    char spelling[DPI_MAX_NAME];
    do {
        tokens->start = tokens->end;
        if (tokens->text[tokens->start] == '#') {
            tokens->start += (int)strcspn(tokens->text + tokens->start, "\n");
        }
        tokens->end = tokens->start + spell_character(tokens->text + tokens->start, spelling);
    } while (spelling[0] == ' ' || spelling[0] == '\t' || spelling[0] == '\r' ||
             (spelling[0] == '\n' && tokens->open_brackets > 0));

    const char *here = tokens->text + tokens->start;
    const char first = spelling[0];
    if (is_digit(here[0]) || (here[0] == '.' && is_digit(here[1]))) {
        return read_number(tokens);
    }
    if (is_letter(first)) {
        return read_name(tokens);
    }
    if (first == '\0') {
        tokens->kind = DPI_TOKEN_END;
        tokens->end = tokens->start;
    } else if (spelling[1] == '=') {
        tokens->kind = first == '<' ? DPI_TOKEN_AT_MOST : DPI_TOKEN_AT_LEAST;
    } else if (strcspn(spelling, "+-*/^<>=(),;'\n") == 0) {
        tokens->kind = first == '\n' ? ';' : first;
        tokens->open_brackets += (first == '(') - (first == ')');
    } else {
        return refuse_character(tokens);
    }
    return DP_OK;
}
