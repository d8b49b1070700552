/* The statements of a formula: its parameters, states and outputs. */
#include "base/exact.h"

#include "formula/parser.h"

#include <dpend/model.h>
#include <string.h>

static dp_status check_settable(const dpi_parser *parser) {
    const char *name = parser->tokens.name;
    if (parser->tokens.kind != DPI_TOKEN_NAME) {
        return DPI_REFUSE_HERE(parser, "a statement begins with a name, as in torque1 = ...");
    }
    if (dpi_index_in(parser, DPI_SET_NAMES, name) != DPI_UNKNOWN_NAME) {
        return DPI_REFUSE_HERE(parser, "`%s` is set twice; add the parts up in one statement",
                               name);
    }
    if (dpi_index_in(parser, DPI_INPUT_NAMES, name) != DPI_UNKNOWN_NAME) {
        return DPI_REFUSE_HERE(parser,
                               "`%s` is built in, and cannot be set; begin with a name of your "
                               "own, or an output as in torque1 = ...",
                               name);
    }
    if (dpi_index_in(parser, DPI_PARAMETER_NAMES, name) != DPI_UNKNOWN_NAME &&
        dpi_index_in(parser, DPI_OUTPUT_NAMES, name) == DPI_UNKNOWN_NAME) {
        return DPI_REFUSE_HERE(
            parser, "`%s` is a parameter of the model: set it there, or use another name", name);
    }
    return parser->name_count < DPI_MOST_NAMES
               ? DP_OK
               : DPI_REFUSE_HERE(parser, "a formula sets at most %d names", DPI_MOST_NAMES);
}

/* Whether the rest of the statement is a number, with or without a sign. */
static bool is_plain_number(dpi_tokens tokens) {
    if ((tokens.kind == '-' || tokens.kind == '+') && dpi_next_token(&tokens) != DP_OK) {
        return false;
    }
    return tokens.kind == DPI_TOKEN_NUMBER && dpi_next_token(&tokens) == DP_OK &&
           (tokens.kind == ';' || tokens.kind == DPI_TOKEN_END);
}

static dp_status add_parameter(dpi_parser *parser, const dpi_tokens *name, int *value) {
    dpi_formula *formula = parser->formula;
    if (formula->parameter_count == DP_MAX_FORMULA_PARAMETERS) {
        return DPI_REFUSE_TEXT(name, name->start, "a formula has at most %d parameters",
                               DP_MAX_FORMULA_PARAMETERS);
    }
    int slot = formula->parameter_count;
    for (int id = 0; dp_parameter_name(id) != NULL; id++) {
        slot++;
    }
    memcpy(formula->name[formula->parameter_count], name->name, strlen(name->name));
    formula->initial[formula->parameter_count++] =
        parser->builder.number[parser->builder.node[*value].b];
    *value = dpi_leaf(&parser->builder, DPI_PARAMETER, slot, 0);
    return DP_OK;
}

/* Any statement may read a state, so they are listed before the first is parsed. */
static void declare_states(dpi_parser *parser) {
    dpi_formula *formula = parser->formula;
    dpi_tokens tokens = {.text = parser->tokens.text};
    for (int place = 0; dpi_next_token(&tokens) == DP_OK && tokens.kind != DPI_TOKEN_END; place++) {
        dpi_tokens next = tokens;
        bool is_new = place == 0 && tokens.kind == DPI_TOKEN_NAME &&
                      dpi_next_token(&next) == DP_OK && next.kind == '\'' &&
                      formula->state_count < DP_MAX_FORMULA_STATES;
        for (int list = DPI_STATE_NAMES; list <= DPI_OUTPUT_NAMES && is_new; list++) {
            is_new = list == DPI_FUNCTION_NAMES ||
                     dpi_index_in(parser, (dpi_name_list)list, tokens.name) == DPI_UNKNOWN_NAME;
        }
        if (is_new) {
            memcpy(formula->state_name[formula->state_count++], tokens.name, strlen(tokens.name));
        }
        place = tokens.kind == ';' ? -1 : place;
    }
    parser->builder.extra = 2 * parser->builder.has_cart + formula->state_count;
}

/* Takes the value of `z' = ...`, or of `z = ...`. */
static dp_status set_state(dpi_parser *parser, const dpi_tokens *name, bool is_rate, bool plain,
                           int value) {
    const int index = dpi_index_in(parser, DPI_STATE_NAMES, name->name);
    if (index == DPI_UNKNOWN_NAME) {
        return dpi_index_in(parser, DPI_OUTPUT_NAMES, name->name) != DPI_UNKNOWN_NAME
                   ? DPI_REFUSE_TEXT(
                         name, name->start,
                         "`%s` is an output, and cannot be a state; write u' = ...; %s = u",
                         name->name, name->name)
                   : DPI_REFUSE_TEXT(name, name->start, "a formula has at most %d states",
                                     DP_MAX_FORMULA_STATES);
    }
    if (parser->is_given[index][is_rate]) {
        return DPI_REFUSE_TEXT(name, name->start, "`%s%s` is set twice", name->name,
                               is_rate ? "'" : "");
    }
    parser->is_given[index][is_rate] = true;
    if (is_rate) {
        parser->named[DPI_NAMED_OUTPUTS + index] = value;
        return DP_OK;
    }
    const double start = plain ? parser->builder.number[parser->builder.node[value].b] : NAN;
    parser->formula->state_start[index] = fabs(start) < DPI_SMALLEST_VALUE ? 0 : start;
    return fabs(start) <= DPI_MAX_EXTRA
               ? DP_OK
               : DPI_REFUSE_TEXT(name, name->start,
                                 "`%s` is a state, so this sets its start, which must be a plain "
                                 "number of at most %g",
                                 name->name, DPI_MAX_EXTRA);
}

static dp_status set_name(dpi_parser *parser, const dpi_tokens *name, bool plain, int value) {
    if (plain && dpi_index_in(parser, DPI_OUTPUT_NAMES, name->name) == DPI_UNKNOWN_NAME) {
        DPI_TRY(add_parameter(parser, name, &value));
    }
    memcpy(parser->name[parser->name_count], name->name, sizeof name->name);
    parser->position[parser->name_count] = name->start;
    parser->value[parser->name_count++] = value;
    return DP_OK;
}

static dp_status parse_statement(dpi_parser *parser) {
    DPI_TRY(check_settable(parser));
    const dpi_tokens name = parser->tokens;
    int value = DPI_ZERO;
    DPI_TRY(dpi_next_token(&parser->tokens));
    const bool is_rate = parser->tokens.kind == '\'';
    DPI_TRY(is_rate ? dpi_next_token(&parser->tokens) : DP_OK);
    if (parser->tokens.kind == '\'') {
        return DPI_REFUSE_HERE(parser,
                               "a second derivative takes two states, as in z' = v; v' = ...");
    }
    if (parser->tokens.kind != '=') {
        return DPI_REFUSE_HERE(parser, "expected `=`: a statement has the form torque1 = ...");
    }
    DPI_TRY(dpi_next_token(&parser->tokens));
    const bool plain = is_plain_number(parser->tokens);
    DPI_TRY(dpi_parse_expression(parser, 0, &value));
    DPI_TRY(parser->tokens.kind == DPI_TOKEN_END || parser->tokens.kind == ';'
                ? DP_OK
                : dpi_expect(parser, ';', "`;` or a new line"));
    return is_rate || dpi_index_in(parser, DPI_STATE_NAMES, name.name) != DPI_UNKNOWN_NAME
               ? set_state(parser, &name, is_rate, plain, value)
               : set_name(parser, &name, plain, value);
}

/* What a value is made of. */
enum { READS_TIME = 1, READS_ANGLE = 2, READS_RATE = 4, JUMPS = 8 };

static unsigned ingredients_of(const dpi_parser *parser, int count, const int *values) {
    const dpi_builder *builder = &parser->builder;
    uint8_t needed[DPI_MAX_NODES] = {0};
    for (int n = 0; n < count; n++) {
        needed[values[n]] = 1;
    }
    dpi_mark_operands(builder, 1, needed);
    unsigned found = 0;
    for (int n = 0; n < builder->node_count; n++) {
        const dpi_node *node = &builder->node[n];
        if (needed[n] && node->operation == DPI_INPUT) {
            found |=
                node->input == DPI_TIME ? READS_TIME
                : node->input < DPI_OMEGA1 || (builder->has_cart && node->input == DPI_EXTRA_INPUT)
                    ? READS_ANGLE
                    : READS_RATE;
        }
        found |= needed[n] && parser->jumps[n] ? JUMPS : 0U;
    }
    return found;
}

static dp_status check_potential(const dpi_parser *parser, int value, int position) {
    const unsigned found = ingredients_of(parser, 1, &value);
    if (found == READS_ANGLE || (found == 0 && parser->builder.names_cart)) {
        return DP_OK;
    }
    return DPI_REFUSE_TEXT(
        &parser->tokens, position, "`potential` %s",
        found & (READS_TIME | READS_RATE) ? "depends on positions alone, not on t, a rate or a "
                                            "state; give such a force by an output like "
                                            "torque1 or tip_fx"
        : found & JUMPS ? "may not jump, as comparisons, sign, floor, mod and atan2 can; write a "
                          "kink with abs, min or max"
                        : "is an output, and must depend on a position; give a value of your own "
                          "another name");
}

/* A misspelt output would be a value that nothing reads, and the force would be lost in silence. */
static dp_status collect_outputs(dpi_parser *parser) {
    dpi_formula *formula = parser->formula;
    const int *positions = parser->position;
    int *named = parser->named;
    bool any = formula->state_count > 0;
    for (int n = 0; n < parser->name_count; n++) {
        const int output = dpi_index_in(parser, DPI_OUTPUT_NAMES, parser->name[n]);
        const char *meant =
            dpi_likely_name(parser, DPI_OUTPUT_NAMES, DPI_OUTPUT_NAMES, parser->name[n]);
        if (output != DPI_UNKNOWN_NAME) {
            named[output] = parser->value[n];
            any = true;
            parser->builder.names_cart |= output == DPI_NAMED_CART_FORCE;
            DPI_TRY(output == DPI_NAMED_POTENTIAL
                        ? check_potential(parser, named[output], positions[n])
                        : DP_OK);
        } else if (meant != NULL && dpi_count_uses(parser->tokens.text, parser->name[n]) == 1) {
            return DPI_REFUSE_TEXT(&parser->tokens, positions[n],
                                   "no output `%s`; did you mean `%s`?", parser->name[n], meant);
        }
    }
    if (!any && parser->name_count > 0) {
        return DPI_REFUSE_TEXT(
            &parser->tokens, positions[parser->name_count - 1],
            "the formula applies no force; set an output such as torque1, tip_fx or pivot_ay");
    }
    const unsigned found = ingredients_of(parser, DPI_NAMED_OUTPUTS + formula->state_count, named);
    formula->tape.is_timed = formula->varied.is_timed = (found & READS_TIME) != 0;
    formula->has_potential = named[DPI_NAMED_POTENTIAL] != DPI_ZERO;
    formula->only_potential = formula->has_potential && formula->state_count == 0;
    for (int n = 0; n < DPI_NAMED_POTENTIAL; n++) {
        formula->only_potential = formula->only_potential && named[n] == DPI_ZERO;
    }
    dpi_build_outputs(&parser->builder, named);
    formula->jumps = (found & JUMPS) != 0;
    formula->needs_cart = parser->builder.names_cart;
    formula->pulls_cart = parser->builder.output[DPI_PULL_CART] != DPI_ZERO;
    return DP_OK;
}

dp_status dpi_compile_formula(const char *text, bool has_cart, dpi_formula *formula,
                              dpi_tape_room *room, dp_failure *failure) {
    dpi_parser parser;
    parser.tokens = (dpi_tokens){.text = text, .failure = failure};
    parser.formula = formula;
    parser.depth = parser.name_count = 0;
    memset(parser.named, 0, sizeof parser.named);
    memset(parser.is_given, 0, sizeof parser.is_given);
    memset(parser.jumps, 0, sizeof parser.jumps);
    memset(formula, 0, sizeof *formula);
    for (int n = 0; text[n] != '\0'; n++) {
        if (n == DP_MAX_FORMULA_LENGTH) {
            return DPI_REFUSE_TEXT(&parser.tokens, n, "a formula is at most %d bytes long", n);
        }
        formula->text[n] = text[n];
    }
    dpi_begin_graph(&parser.builder);
    parser.builder.has_cart = has_cart;
    declare_states(&parser);
    DPI_TRY(dpi_next_token(&parser.tokens));
    while (parser.tokens.kind != DPI_TOKEN_END) {
        DPI_TRY(parser.tokens.kind == ';' ? dpi_next_token(&parser.tokens)
                                          : parse_statement(&parser));
    }
    formula->is_empty = parser.name_count + formula->state_count == 0;
    DPI_TRY(collect_outputs(&parser));
    return dpi_lay_out_tapes(&parser.builder, formula, room) ? DP_OK : dpi_refuse_size(&parser);
}

dp_status dpi_recompile_formula(bool has_cart, dpi_formula *formula, dpi_tape_room *room,
                                dp_failure *failure) {
    dpi_formula compiled;
    DPI_TRY(dpi_compile_formula(formula->text, has_cart, &compiled, room, failure));
    *formula = compiled;
    return DP_OK;
}
