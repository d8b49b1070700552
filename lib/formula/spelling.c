/* Names that are nearly the same. */
#include "base/exact.h"

#include "formula/tokens.h"

#include <string.h>

static bool same_letter(char a, char b) {
    return ((unsigned)a | 0x20U) == ((unsigned)b | 0x20U);
}

int dpi_spelling_distance(const char *a, const char *b) {
    uint8_t cost[DPI_MAX_NAME][DPI_MAX_NAME] = {{0}};
    const int rows = (int)strlen(a);
    const int columns = (int)strlen(b);
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                const int gap =
                    (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]) + 1;
                best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
                best = gap < best ? gap : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] + 1 < best) {
                best = cost[i - 2][j - 2] + 1;
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

int dpi_count_uses(const char *text, const char *name) {
    dpi_tokens tokens = {.text = text};
    int uses = 0;
    while (dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END) {
        uses += tokens.kind == DPI_TOKEN_NAME && strcmp(tokens.name, name) == 0;
    }
    return uses;
}

static void rename_everywhere(char *text, const char *old) {
    const size_t length = strlen(old);
    char name[DPI_MAX_NAME] = "own_value______________________";
    name[length] = '\0';
    for (char last = 'a'; last <= 'z' && dpi_count_uses(text, name) > 0; last++) {
        name[length - 1] = last;
    }
    dpi_tokens tokens = {.text = text};
    while (dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END) {
        if (tokens.kind == DPI_TOKEN_NAME && strcmp(tokens.name, old) == 0) {
            memset(text + tokens.start, ' ', (size_t)(tokens.end - tokens.start));
            memcpy(text + tokens.start, name, length);
        }
    }
}

static bool is_later_word(const dpi_tokens *tokens) {
    static const char *const words[] = {"potential", "cart_force",    "cart_x",      "cart_v",
                                        "cart_mass", "cart_friction", "cart_spring", "cart_dry",
                                        "cart_min",  "cart_max"};
    enum { OUTPUTS = 2 }; /* An unread name near one of these counts as misspelt. */
    const int length = (int)strlen(tokens->name);
    if (tokens->kind != DPI_TOKEN_NAME || length > tokens->end - tokens->start) {
        return false;
    }
    bool found = false;
    for (size_t n = 0; n < sizeof words / sizeof *words && !found; n++) {
        found = strcmp(tokens->name, words[n]) == 0 ||
                (n < OUTPUTS && dpi_spelling_distance(tokens->name, words[n]) <= length / 3 &&
                 dpi_count_uses(tokens->text, tokens->name) == 1);
    }
    return found;
}

void dpi_rename_later_words(char *text) {
    dpi_tokens tokens = {.text = text};
    while (dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END) {
        if (is_later_word(&tokens)) {
            rename_everywhere(text, tokens.name);
        }
    }
}

bool dpi_has_later_words(const char *text) {
    dpi_tokens tokens = {.text = text};
    bool found = false;
    while (!found && dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END) {
        found = tokens.kind == '\'' || is_later_word(&tokens);
    }
    return found;
}
