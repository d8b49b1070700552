/* The grammar of expressions, by recursive descent, and what each name means in one. */
#include "base/exact.h"

#include "formula/parser.h"

#include <dpend/model.h>
#include <string.h>

enum { MOST_NESTING = 64 };

static const char *name_in(const dpi_parser *parser, dpi_name_list list, int index) {
    switch (list) {
    case DPI_SET_NAMES:
        return index < parser->name_count ? parser->name[index] : NULL;
    case DPI_STATE_NAMES:
        return index < parser->formula->state_count ? parser->formula->state_name[index] : NULL;
    case DPI_INPUT_NAMES:
        return dpi_input_name(index);
    case DPI_PARAMETER_NAMES:
        return dp_parameter_name(index);
    case DPI_FUNCTION_NAMES:
        return dpi_function_at(index) != NULL ? dpi_function_at(index)->name : NULL;
    default:
        return dpi_output_name(index);
    }
}

int dpi_index_in(const dpi_parser *parser, dpi_name_list list, const char *name) {
    for (int index = 0; name_in(parser, list, index) != NULL; index++) {
        if (strcmp(name_in(parser, list, index), name) == 0) {
            return index;
        }
    }
    return DPI_UNKNOWN_NAME;
}

const char *dpi_likely_name(const dpi_parser *parser, dpi_name_list first, dpi_name_list last,
                            const char *name) {
    static const char *const synonyms[][2] = {
        {"g", "gravity"},    {"time", "t"},      {"ln", "log"},      {"arctan", "atan"},
        {"sgn", "sign"},     {"clip", "clamp"},  {"fabs", "abs"},    {"w1", "omega1"},
        {"w2", "omega2"},    {"arcsin", "asin"}, {"arccos", "acos"}, {"fmod", "mod"},
        {"tau1", "torque1"}, {"tau2", "torque2"}};
    for (size_t n = 0; n < sizeof synonyms / sizeof *synonyms; n++) {
        name = strcmp(name, synonyms[n][0]) == 0 ? synonyms[n][1] : name;
    }
    const char *nearest = NULL;
    int limit = (int)strlen(name) / 3;
    for (int list = (int)first; list <= (int)last; list++) {
        for (int index = 0; name_in(parser, (dpi_name_list)list, index) != NULL; index++) {
            const int distance =
                dpi_spelling_distance(name, name_in(parser, (dpi_name_list)list, index));
            if (distance <= limit) {
                nearest = name_in(parser, (dpi_name_list)list, index);
                limit = distance - 1;
            }
        }
    }
    return nearest;
}

static dp_status refuse_name(const dpi_parser *parser, const dpi_tokens *name, bool called) {
    const char *meant =
        called ? dpi_likely_name(parser, DPI_FUNCTION_NAMES, DPI_FUNCTION_NAMES, name->name)
               : dpi_likely_name(parser, DPI_SET_NAMES, DPI_PARAMETER_NAMES, name->name);
    if (!called && dpi_index_in(parser, DPI_FUNCTION_NAMES, name->name) != DPI_UNKNOWN_NAME) {
        return DPI_REFUSE_TEXT(name, name->start, "`%s` is a function; write %s(...)", name->name,
                               name->name);
    }
    if (called && (dpi_index_in(parser, DPI_SET_NAMES, name->name) != DPI_UNKNOWN_NAME ||
                   dpi_index_in(parser, DPI_STATE_NAMES, name->name) != DPI_UNKNOWN_NAME ||
                   dpi_index_in(parser, DPI_INPUT_NAMES, name->name) != DPI_UNKNOWN_NAME ||
                   dpi_index_in(parser, DPI_PARAMETER_NAMES, name->name) != DPI_UNKNOWN_NAME)) {
        return DPI_REFUSE_TEXT(name, name->start, "no function `%s`; for a product write %s*(...)",
                               name->name, name->name);
    }
    if (meant != NULL) {
        return DPI_REFUSE_TEXT(name, name->start, "no %s `%s`; did you mean `%s`?",
                               called ? "function" : "name", name->name, meant);
    }
    return called ? DPI_REFUSE_TEXT(
                        name, name->start,
                        "no function `%s`; the manual's page on formulas lists them, and a power "
                        "is x^y",
                        name->name)
                  : DPI_REFUSE_TEXT(name, name->start,
                                    "no name `%s`; set it before its use, as in %s = 1", name->name,
                                    name->name);
}

/* Explains a token that cannot follow a complete value. */
static dp_status refuse_follower(const dpi_parser *parser, const char *expected) {
    const dpi_tokens *tokens = &parser->tokens;
    const char *here = tokens->text + tokens->start;
    if (tokens->kind == DPI_TOKEN_NAME && strcmp(tokens->name, "deg") == 0) {
        return DPI_REFUSE_HERE(parser, "angles are in radians: write *pi/180");
    }
    if (tokens->kind == DPI_TOKEN_NAME) {
        return DPI_REFUSE_HERE(
            parser, "an operator is missing before `%s`; for a product write *, as in 2*%s",
            tokens->name, tokens->name);
    }
    if (tokens->kind == DPI_TOKEN_NUMBER || tokens->kind == '(') {
        return DPI_REFUSE_HERE(parser, "an operator is missing; for a product write *");
    }
    if (tokens->kind == '\'') {
        return DPI_REFUSE_HERE(
            parser,
            "a rate like z' is set, and cannot be read; give it a name, as in r = ...; z' = r");
    }
    if (tokens->kind == ',') {
        return here[1] >= '0' && here[1] <= '9'
                   ? DPI_REFUSE_HERE(
                         parser,
                         "a comma cannot stand here; write decimals with a point, as in 0.5")
                   : DPI_REFUSE_HERE(parser, "a comma cannot stand here; expected %s", expected);
    }
    return tokens->kind == '='
               ? DPI_REFUSE_HERE(parser, "`=` cannot stand here; compare with <, <=, > or >=")
               : DPI_REFUSE_HERE(parser, "expected %s", expected);
}

dp_status dpi_expect(dpi_parser *parser, int kind, const char *expected) {
    return parser->tokens.kind == kind ? dpi_next_token(&parser->tokens)
                                       : refuse_follower(parser, expected);
}

static dpi_builder *builder_at(dpi_parser *parser, int position) {
    parser->builder.position = (uint16_t)position;
    return &parser->builder;
}

/* NOLINTBEGIN(misc-no-recursion): MOST_NESTING bounds it. */
static dp_status parse_call(dpi_parser *parser, const dpi_tokens *name, int *value) {
    const int index = dpi_index_in(parser, DPI_FUNCTION_NAMES, name->name);
    if (index == DPI_UNKNOWN_NAME) {
        return refuse_name(parser, name, true);
    }
    const dpi_function_entry *function = dpi_function_at(index);
    int arguments[3] = {0};
    for (int n = 0; n < function->argument_count; n++) {
        if (n > 0 && parser->tokens.kind == ')') {
            return DPI_REFUSE_HERE(parser, "`%s` takes %d arguments", function->name,
                                   function->argument_count);
        }
        DPI_TRY(dpi_expect(parser, n == 0 ? '(' : ',', "a comma"));
        DPI_TRY(dpi_parse_expression(parser, 0, &arguments[n]));
    }
    if (parser->tokens.kind == ',') {
        return DPI_REFUSE_HERE(
            parser, "`%s` takes %d argument%s; write decimals with a point, as in 0.5",
            function->name, function->argument_count, function->argument_count > 1 ? "s" : "");
    }
    *value = dpi_call_function(builder_at(parser, name->start), index, arguments);
    parser->jumps[*value] |= function->jumps;
    return dpi_expect(parser, ')', "`)`");
}

static dp_status parse_name(dpi_parser *parser, int *value) {
    const dpi_tokens name = parser->tokens;
    DPI_TRY(dpi_next_token(&parser->tokens));
    if (parser->tokens.kind == '(') {
        return parse_call(parser, &name, value);
    }
    dpi_builder *builder = builder_at(parser, name.start);
    for (int list = DPI_SET_NAMES; list <= DPI_PARAMETER_NAMES; list++) {
        const int index = dpi_index_in(parser, (dpi_name_list)list, name.name);
        if (index != DPI_UNKNOWN_NAME) {
            *value = list == DPI_SET_NAMES ? parser->value[index]
                     : list == DPI_STATE_NAMES
                         ? dpi_leaf(builder, DPI_INPUT,
                                    DPI_EXTRA_INPUT + 2 * builder->has_cart + index, 0)
                     : list == DPI_INPUT_NAMES ? dpi_build_input(builder, index)
                                               : dpi_leaf(builder, DPI_PARAMETER, index, 0);
            return list == DPI_SET_NAMES && strcmp(name.name, "potential") == 0
                       ? DPI_REFUSE_TEXT(
                             &name, name.start,
                             "`potential` is an output, whose slope is a force, so it cannot "
                             "be read; give a value of your own another name")
                       : DP_OK;
        }
    }
    return refuse_name(parser, &name, false);
}

enum { COMPARISON = 1, SUM, PRODUCT, SIGNED, POWER };

static dp_status parse_operand(dpi_parser *parser, int *value) {
    const int kind = parser->tokens.kind;
    switch (kind) {
    case DPI_TOKEN_NAME:
        return parse_name(parser, value);
    case DPI_TOKEN_NUMBER:
        *value = dpi_number(&parser->builder, parser->tokens.number);
        return dpi_next_token(&parser->tokens);
    case '(':
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(dpi_parse_expression(parser, 0, value));
        return dpi_expect(parser, ')', "`)`");
    case '+':
    case '-':
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(dpi_parse_expression(parser, SIGNED, value));
        *value = kind == '-' ? dpi_negate(&parser->builder, *value) : *value;
        return DP_OK;
    default:
        return DPI_REFUSE_HERE(parser, "expected a number, a name or `(`");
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

static int is_less(dpi_builder *builder, int a, int b) {
    return dpi_node_of(builder, DPI_POSITIVE, dpi_subtract(builder, b, a), 0);
}

static int apply_operator(dpi_builder *builder, int kind, int a, int b) {
    switch (kind) {
    case '^':
        return dpi_raise(builder, a, b);
    case '<':
        return is_less(builder, a, b);
    case '>':
        return is_less(builder, b, a);
    case DPI_TOKEN_AT_MOST:
        return dpi_subtract(builder, DPI_ONE, is_less(builder, b, a));
    case DPI_TOKEN_AT_LEAST:
        return dpi_subtract(builder, DPI_ONE, is_less(builder, a, b));
    case '+':
        return dpi_add(builder, a, b);
    case '-':
        return dpi_subtract(builder, a, b);
    case '*':
        return dpi_multiply(builder, a, b);
    default:
        return dpi_divide(builder, a, b);
    }
}

dp_status dpi_refuse_size(const dpi_parser *parser) {
    return DPI_REFUSE_HERE(parser,
                           "the formula has too many operations: its limit is about 500, where "
                           "a function counts as two to four, and %d switches",
                           DPI_MAX_SWITCHES);
}

dp_status dpi_parse_expression(dpi_parser *parser, int lowest_rank, int *value) {
    if (++parser->depth > MOST_NESTING) {
        return DPI_REFUSE_HERE(parser, "the formula nests more than %d deep", MOST_NESTING);
    }
    DPI_TRY(parse_operand(parser, value));
    while (rank_of(parser->tokens.kind) > lowest_rank) {
        const int kind = parser->tokens.kind;
        const int position = parser->tokens.start;
        int right = DPI_ZERO;
        DPI_TRY(dpi_next_token(&parser->tokens));
        DPI_TRY(dpi_parse_expression(parser, kind == '^' ? SIGNED : rank_of(kind), &right));
        if (rank_of(kind) == COMPARISON && rank_of(parser->tokens.kind) == COMPARISON) {
            return DPI_REFUSE_HERE(parser, "comparisons do not chain; write (a < x)*(x < b)");
        }
        *value = apply_operator(builder_at(parser, position), kind, *value, right);
        parser->jumps[*value] |= rank_of(kind) == COMPARISON;
    }
    parser->depth--;
    return parser->builder.full || parser->builder.node_count > DPI_MAX_WRITTEN_NODES
               ? dpi_refuse_size(parser)
               : DP_OK;
}
/* NOLINTEND(misc-no-recursion) */
