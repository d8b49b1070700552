/* The grammar of the language, by recursive descent, and what each name means. */
#include "base/exact.h"

#include "base/message.h"
#include "formula/builder.h"
#include "formula/tokens.h"

#include <dpend/model.h>

#include <string.h>

enum { MOST_NESTING = 64, MOST_NAMES = 256, UNKNOWN = -1 };

typedef struct {
    dpi_tokens tokens;
    dpi_builder builder;
    dpi_formula *formula;
    int depth;
    int name_count; /* Of the names that the text has set. */
    char name[MOST_NAMES][DPI_MAX_NAME];
    int value[MOST_NAMES];
} formula_parser;

#define REFUSE_HERE(parser, ...) DPI_FAIL_AT(&(parser)->tokens, (parser)->tokens.start, __VA_ARGS__)

typedef enum { SET_NAMES, INPUTS, PARAMETERS, FUNCTIONS, OUTPUTS, LIST_COUNT } name_list;

static const char *name_in(const formula_parser *parser, name_list list, int index) {
    switch (list) {
    case SET_NAMES:
        return index < parser->name_count ? parser->name[index] : NULL;
    case INPUTS:
        return dpi_input_name(index);
    case PARAMETERS:
        return dp_parameter_name(index);
    case FUNCTIONS:
        return dpi_function_at(index) != NULL ? dpi_function_at(index)->name : NULL;
    default:
        return dpi_output_name(index);
    }
}

static int index_in(const formula_parser *parser, name_list list, const char *name) {
    for (int index = 0; name_in(parser, list, index) != NULL; index++) {
        if (strcmp(name_in(parser, list, index), name) == 0) {
            return index;
        }
    }
    return UNKNOWN;
}

static bool same_letter(char a, char b) {
    return ((unsigned)a | 0x20U) == ((unsigned)b | 0x20U);
}

/* Edits that turn one name into the other. Case is free, and a swap of neighbours is one edit. */
static int spelling_distance(const char *a, const char *b) {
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

/* The nearest name in the lists from `first` to `last`, if it is near enough; else NULL. */
static const char *likely_name(const formula_parser *parser, name_list first, name_list last,
                               const char *name) {
    static const char *const synonyms[][2] = {
        {"g", "gravity"}, {"time", "t"},       {"ln", "log"},      {"arctan", "atan"},
        {"sgn", "sign"},  {"clip", "clamp"},   {"fabs", "abs"},    {"w1", "omega1"},
        {"w2", "omega2"}, {"tau1", "torque1"}, {"tau2", "torque2"}};
    for (size_t n = 0; n < sizeof synonyms / sizeof *synonyms; n++) {
        name = strcmp(name, synonyms[n][0]) == 0 ? synonyms[n][1] : name;
    }
    const char *nearest = NULL;
    int limit = (int)strlen(name) / 3;
    for (int list = (int)first; list <= (int)last; list++) {
        for (int index = 0; name_in(parser, (name_list)list, index) != NULL; index++) {
            const int distance = spelling_distance(name, name_in(parser, (name_list)list, index));
            if (distance <= limit) {
                nearest = name_in(parser, (name_list)list, index);
                limit = distance - 1;
            }
        }
    }
    return nearest;
}

static dp_status refuse_name(const formula_parser *parser, const dpi_tokens *name, bool called) {
    const char *meant = called ? likely_name(parser, FUNCTIONS, FUNCTIONS, name->name)
                               : likely_name(parser, SET_NAMES, PARAMETERS, name->name);
    if (!called && index_in(parser, FUNCTIONS, name->name) != UNKNOWN) {
        return DPI_FAIL_AT(name, name->start, "`%s` is a function; write %s(...)", name->name,
                           name->name);
    }
    if (meant != NULL) {
        return DPI_FAIL_AT(name, name->start, "no %s `%s`; did you mean `%s`?",
                           called ? "function" : "name", name->name, meant);
    }
    return called
               ? DPI_FAIL_AT(name, name->start,
                             "no function `%s`; for a product write %s*(...), and for a power x^y",
                             name->name, name->name)
               : DPI_FAIL_AT(name, name->start, "no name `%s`; set it before its use, as in %s = 1",
                             name->name, name->name);
}

/* Explains a token that cannot follow a complete value. */
static dp_status refuse_follower(const formula_parser *parser, const char *expected) {
    const dpi_tokens *tokens = &parser->tokens;
    const char *here = tokens->text + tokens->start;
    if (tokens->kind == DPI_TOKEN_NAME && strcmp(tokens->name, "deg") == 0) {
        return REFUSE_HERE(parser, "angles are in radians: write *pi/180");
    }
    if (tokens->kind == DPI_TOKEN_NAME) {
        return REFUSE_HERE(parser,
                           "an operator is missing before `%s`; for a product write *, as in 2*%s",
                           tokens->name, tokens->name);
    }
    if (tokens->kind == DPI_TOKEN_NUMBER || tokens->kind == '(') {
        return REFUSE_HERE(parser, "an operator is missing; for a product write *");
    }
    if (tokens->kind == ',') {
        return here[1] >= '0' && here[1] <= '9'
                   ? REFUSE_HERE(
                         parser,
                         "a comma cannot stand here; write decimals with a point, as in 0.5")
                   : REFUSE_HERE(parser, "a comma cannot stand here; expected %s", expected);
    }
    return tokens->kind == '='
               ? REFUSE_HERE(parser, "`=` cannot stand here; compare with <, <=, > or >=")
               : REFUSE_HERE(parser, "expected %s", expected);
}

static dp_status expect(formula_parser *parser, int kind, const char *expected) {
    return parser->tokens.kind == kind ? dpi_next_token(&parser->tokens)
                                       : refuse_follower(parser, expected);
}

static dpi_builder *builder_at(formula_parser *parser, int position) {
    parser->builder.position = (uint16_t)position;
    return &parser->builder;
}

static dp_status parse_expression(formula_parser *parser, int lowest_rank, int *value);

/* NOLINTBEGIN(misc-no-recursion): MOST_NESTING bounds it. */
static dp_status parse_call(formula_parser *parser, const dpi_tokens *name, int *value) {
    const int index = index_in(parser, FUNCTIONS, name->name);
    if (index == UNKNOWN) {
        return refuse_name(parser, name, true);
    }
    const dpi_function_entry *function = dpi_function_at(index);
    int arguments[3] = {0};
    for (int n = 0; n < function->argument_count; n++) {
        if (n > 0 && parser->tokens.kind == ')') {
            return REFUSE_HERE(parser, "`%s` takes %d arguments", function->name,
                               function->argument_count);
        }
        DPI_TRY(expect(parser, n == 0 ? '(' : ',', "a comma"));
        DPI_TRY(parse_expression(parser, 0, &arguments[n]));
    }
    if (parser->tokens.kind == ',') {
        return REFUSE_HERE(
            parser, "`%s` takes %d argument%s; write decimals with a point, as in 0.5",
            function->name, function->argument_count, function->argument_count > 1 ? "s" : "");
    }
    *value = dpi_call(builder_at(parser, name->start), function, arguments);
    return expect(parser, ')', "`)`");
}

static dp_status parse_name(formula_parser *parser, int *value) {
    const dpi_tokens name = parser->tokens;
    DPI_TRY(dpi_next_token(&parser->tokens));
    if (parser->tokens.kind == '(') {
        return parse_call(parser, &name, value);
    }
    dpi_builder *builder = builder_at(parser, name.start);
    for (int list = SET_NAMES; list <= PARAMETERS; list++) {
        const int index = index_in(parser, (name_list)list, name.name);
        if (index != UNKNOWN) {
            *value = list == SET_NAMES ? parser->value[index]
                     : list == INPUTS  ? dpi_build_input(builder, index)
                                       : dpi_parameter(builder, index);
            return DP_OK;
        }
    }
    return refuse_name(parser, &name, false);
}

enum { COMPARISON = 1, SUM, PRODUCT, SIGNED, POWER };

static dp_status parse_operand(formula_parser *parser, int *value) {
    const int kind = parser->tokens.kind;
    switch (kind) {
    case DPI_TOKEN_NAME:
        return parse_name(parser, value);
    case DPI_TOKEN_NUMBER:
        *value = dpi_number(&parser->builder, parser->tokens.number);
        return dpi_next_token(&parser->tokens);
    case '(':
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(parse_expression(parser, 0, value));
        return expect(parser, ')', "`)`");
    case '+':
    case '-':
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(parse_expression(parser, SIGNED, value));
        *value = kind == '-' ? dpi_negate(&parser->builder, *value) : *value;
        return DP_OK;
    default:
        return REFUSE_HERE(parser, "expected a number, a name or `(`");
    }
}

static int rank_of(int kind) {
    if (kind == '<' || kind == '>' || kind == DPI_TOKEN_AT_MOST || kind == DPI_TOKEN_AT_LEAST) {
        return COMPARISON;
    }
    return kind == '+' || kind == '-'   ? SUM
           : kind == '*' || kind == '/' ? PRODUCT
           : kind == '^'                ? POWER
                                        : 0;
}

static int apply_operator(dpi_builder *builder, int kind, int a, int b) {
    switch (kind) {
    case '^':
        return dpi_raise(builder, a, b);
    case '<':
        return dpi_less(builder, a, b);
    case '>':
        return dpi_less(builder, b, a);
    case DPI_TOKEN_AT_MOST:
        return dpi_combine(builder, DPI_SUBTRACT, DPI_ONE, dpi_less(builder, b, a));
    case DPI_TOKEN_AT_LEAST:
        return dpi_combine(builder, DPI_SUBTRACT, DPI_ONE, dpi_less(builder, a, b));
    case '+':
    case '-':
        return dpi_combine(builder, kind == '+' ? DPI_ADD : DPI_SUBTRACT, a, b);
    default:
        return dpi_combine(builder, kind == '*' ? DPI_MULTIPLY : DPI_DIVIDE, a, b);
    }
}

static dp_status refuse_size(const formula_parser *parser) {
    return REFUSE_HERE(parser,
                       "the formula has too many operations: its limit is about 250, where "
                       "a function counts as two to four, and %d switches",
                       DPI_MAX_SWITCHES);
}

/* Takes the operators that rank above `lowest_rank`. */
static dp_status parse_expression(formula_parser *parser, int lowest_rank, int *value) {
    if (++parser->depth > MOST_NESTING) {
        return REFUSE_HERE(parser, "the formula nests more than %d deep", MOST_NESTING);
    }
    DPI_TRY(parse_operand(parser, value));
    while (rank_of(parser->tokens.kind) > lowest_rank) {
        const int kind = parser->tokens.kind;
        const int position = parser->tokens.start;
        int right = DPI_ZERO;
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(parse_expression(parser, kind == '^' ? SIGNED : rank_of(kind), &right));
        if (rank_of(kind) == COMPARISON && rank_of(parser->tokens.kind) == COMPARISON) {
            return REFUSE_HERE(parser, "comparisons do not chain; write (a < x)*(x < b)");
        }
        *value = apply_operator(builder_at(parser, position), kind, *value, right);
    }
    parser->depth--;
    return parser->builder.full ? refuse_size(parser) : DP_OK;
}
/* NOLINTEND(misc-no-recursion) */

static dp_status check_settable(const formula_parser *parser) {
    const char *name = parser->tokens.name;
    if (parser->tokens.kind != DPI_TOKEN_NAME) {
        return REFUSE_HERE(parser, "a statement begins with a name, as in torque1 = ...");
    }
    if (index_in(parser, SET_NAMES, name) != UNKNOWN) {
        return REFUSE_HERE(parser, "`%s` is set twice; add the parts up in one statement", name);
    }
    if (index_in(parser, INPUTS, name) != UNKNOWN || index_in(parser, FUNCTIONS, name) != UNKNOWN) {
        return REFUSE_HERE(parser,
                           "`%s` is built in, and cannot be set; begin with a name of your "
                           "own, or an output as in torque1 = ...",
                           name);
    }
    if (index_in(parser, PARAMETERS, name) != UNKNOWN &&
        index_in(parser, OUTPUTS, name) == UNKNOWN) {
        return REFUSE_HERE(
            parser, "`%s` is a parameter of the model: set it there, or use another name", name);
    }
    return parser->name_count < MOST_NAMES
               ? DP_OK
               : REFUSE_HERE(parser, "a formula sets at most %d names", MOST_NAMES);
}

/* Whether the rest of the statement is a number, with or without a sign. */
static bool is_plain_number(dpi_tokens tokens) {
    if ((tokens.kind == '-' || tokens.kind == '+') && dpi_next_token(&tokens) != DP_OK) {
        return false;
    }
    return tokens.kind == DPI_TOKEN_NUMBER && dpi_next_token(&tokens) == DP_OK &&
           (tokens.kind == ';' || tokens.kind == DPI_TOKEN_END);
}

static dp_status add_parameter(formula_parser *parser, const dpi_tokens *name, int *value) {
    dpi_formula *formula = parser->formula;
    if (formula->parameter_count == DP_MAX_FORMULA_PARAMETERS) {
        return DPI_FAIL_AT(name, name->start, "a formula has at most %d parameters",
                           DP_MAX_FORMULA_PARAMETERS);
    }
    int slot = formula->parameter_count;
    for (int id = 0; dp_parameter_name(id) != NULL; id++) {
        slot++;
    }
    memcpy(formula->name[formula->parameter_count], name->name, strlen(name->name));
    formula->initial[formula->parameter_count++] = formula->tape.node[*value].number;
    *value = dpi_parameter(&parser->builder, slot);
    return DP_OK;
}

static dp_status parse_statement(formula_parser *parser, int *position) {
    DPI_TRY(check_settable(parser));
    const dpi_tokens name = parser->tokens;
    int value = DPI_ZERO;
    DPI_TRY(dpi_next_token(&parser->tokens));
    if (parser->tokens.kind != '=') {
        return REFUSE_HERE(parser, "expected `=`: a statement has the form torque1 = ...");
    }
    DPI_TRY(dpi_next_token(&parser->tokens));
    const bool plain = is_plain_number(parser->tokens);
    DPI_TRY(parse_expression(parser, 0, &value));
    if (plain && index_in(parser, OUTPUTS, name.name) == UNKNOWN) {
        DPI_TRY(add_parameter(parser, &name, &value));
    }
    *position = name.start;
    memcpy(parser->name[parser->name_count], name.name, sizeof name.name);
    parser->value[parser->name_count++] = value;
    return parser->tokens.kind == DPI_TOKEN_END ? DP_OK : expect(parser, ';', "`;` or a new line");
}

static bool is_read_later(const formula_parser *parser, int index, int position) {
    dpi_tokens tokens = {.text = parser->tokens.text, .end = position};
    int uses = 0;
    while (dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END) {
        uses += tokens.kind == DPI_TOKEN_NAME && strcmp(tokens.name, parser->name[index]) == 0;
    }
    return uses > 1;
}

/* A misspelt output would be a value that nothing reads, and the force would be lost in silence. */
static dp_status collect_outputs(formula_parser *parser, const int *positions) {
    int named[DPI_NAMED_OUTPUTS] = {DPI_ZERO};
    bool any = false;
    for (int n = 0; n < parser->name_count; n++) {
        const int output = index_in(parser, OUTPUTS, parser->name[n]);
        const char *meant = likely_name(parser, OUTPUTS, OUTPUTS, parser->name[n]);
        if (output != UNKNOWN) {
            named[output] = parser->value[n];
            any = true;
        } else if (meant != NULL && !is_read_later(parser, n, positions[n])) {
            return DPI_FAIL_AT(&parser->tokens, positions[n], "no output `%s`; did you mean `%s`?",
                               parser->name[n], meant);
        }
    }
    if (!any && parser->name_count > 0) {
        return DPI_FAIL_AT(
            &parser->tokens, positions[parser->name_count - 1],
            "the formula applies no force; set an output such as torque1, tip_fx or pivot_ay");
    }
    dpi_build_outputs(&parser->builder, named);
    return DP_OK;
}

dp_status dpi_compile_formula(const char *text, dpi_formula *formula, char *message) {
    formula_parser parser = {.tokens = {.text = text}, .formula = formula};
    parser.tokens.message = message;
    memset(formula, 0, offsetof(dpi_formula, tape));
    for (int n = 0; text[n] != '\0'; n++) {
        if (n == DP_MAX_FORMULA_LENGTH) {
            return DPI_FAIL_AT(&parser.tokens, n, "a formula is at most %d bytes long", n);
        }
        formula->text[n] = text[n];
    }
    dpi_begin_tape(&parser.builder, &formula->tape);
    int positions[MOST_NAMES + 1] = {0};
    DPI_TRY(dpi_next_token(&parser.tokens));
    while (parser.tokens.kind != DPI_TOKEN_END) {
        DPI_TRY(parser.tokens.kind == ';'
                    ? dpi_next_token(&parser.tokens)
                    : parse_statement(&parser, &positions[parser.name_count]));
    }
    formula->is_empty = parser.name_count == 0;
    DPI_TRY(collect_outputs(&parser, positions));
    return !parser.builder.full && dpi_lay_out_tape(&formula->tape) ? DP_OK : refuse_size(&parser);
}

dp_status dpi_explain_fault(const dpi_formula *formula, int node, double t, char *message) {
    static const char *const faults[] = {
        [DPI_DIVIDE] = "a division by zero",
        [DPI_SIGN] = "a division by zero",
        [DPI_SIN] = "sin or cos of an angle beyond 1e15",
        [DPI_COS] = "sin or cos of an angle beyond 1e15",
        [DPI_EXP] = "an overflow in exp",
        [DPI_POWER] =
            "a fractional power (^) of a negative value, a negative power of 0, or an overflow",
        [DPI_LOG] = "log of a value that is not positive",
        [DPI_SQRT] = "sqrt of a negative value"};
    const dpi_node *faulty = &formula->tape.node[node];
    const char *fault = faults[faulty->operation];
    char cause[DP_MESSAGE_SIZE];
    dpi_explain(cause, "%s at t = %.12g", fault != NULL ? fault : "an overflow", t);
    return dpi_locate_failure(formula->text, faulty->position, cause, message);
}
