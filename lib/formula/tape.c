/* What a compiled formula needs without the parser: copies, and the causes of its failures. */
#include "base/exact.h"

#include "formula/tape.h"

#include "base/failure.h"

#include <stdio.h>
#include <string.h>

/* The varied tape follows the other in each of the room's arrays. */
static void copy_tape(const dpi_tape *from, const dpi_tape *before, dpi_tape_room *room,
                      dpi_tape *to) {
    dpi_node *node = &room->node[before->node_count];
    dpi_instruction *instruction = &room->instruction[before->variation.end];
    dpi_sum *sum = &room->sum[before->variation.sum_end];
    if (from->node_count > 0) {
        memmove(node, from->node, (size_t)from->node_count * sizeof *node);
        memmove(instruction, from->instruction, (size_t)from->variation.end * sizeof *instruction);
        memmove(sum, from->sum, (size_t)from->variation.sum_end * sizeof *sum);
    }
    to->node = node;
    to->number = room->number;
    to->instruction = instruction;
    to->sum = sum;
}

void dpi_copy_formula(dpi_stored_formula *to, const dpi_formula *from) {
    memmove(to->room.number, from->tape.number, (size_t)from->number_count * sizeof(double));
    memmove(&to->formula, from, offsetof(dpi_formula, text) + strlen(from->text) + 1);
    copy_tape(&from->tape, &(dpi_tape){0}, &to->room, &to->formula.tape);
    copy_tape(&from->varied, &from->tape, &to->room, &to->formula.varied);
}

dp_status dpi_locate_failure(const char *text, int position, dp_failure *failure) {
    int line = 1;
    int column = 1;
    for (int n = 0; n < position; n++) {
        const bool continues_character = ((unsigned char)text[n] & 0xc0U) == 0x80;
        line += text[n] == '\n';
        column = text[n] == '\n' ? 1 : column + !continues_character;
    }
    if (failure != NULL) {
        char place[64];
        (void)snprintf(place, sizeof place, "formula, line %d, column %d: ", line, column);
        dpi_pass_on(failure, place, failure);
        failure->line = line;
        failure->column = column;
    }
    return DP_ERROR_FORMULA;
}

static const char *cause_of(const dpi_node *node) {
    if (node->function == DPI_ASIN_FUNCTION || node->function == DPI_ACOS_FUNCTION) {
        return "asin or acos of a value beyond 1 in size";
    }
    switch (node->operation) {
    case DPI_DIVIDE:
        return node->function == DPI_TAN_FUNCTION ? "a division by zero, at a pole of tan"
                                                  : "a division by zero";
    case DPI_SIN:
    case DPI_COS:
        return "sin or cos of an angle beyond 1e15";
    case DPI_EXP:
        return "an overflow in exp";
    case DPI_POWER:
        return "a fractional power (^) of a negative value, a negative power of 0, or an overflow";
    case DPI_LOG:
        return node->function != 0 ? "log of a value that is not positive"
                                   : "a varying power (^) of a value that is not positive";
    case DPI_SQRT:
        return "sqrt of a negative value";
    default:
        return "an overflow";
    }
}

dp_status dpi_explain_fault(const dpi_formula *formula, const dpi_tape *tape, int node, double t,
                            dp_failure *failure) {
    const dpi_node *faulty = &tape->node[node < 0 ? -node : node];
    const bool of_derivative = node < 0 || node >= tape->written_end;
    const dp_status status = of_derivative ? DP_ERROR_UNSUPPORTED : DP_ERROR_FORMULA;
    (void)DPI_FAIL_ON_AT(failure, status, "formula", t, "%s at t = %.12g",
                         of_derivative ? "no derivative exists: the motion lies on this switch or "
                                         "singular point, where the force jumps or kinks"
                                       : cause_of(faulty),
                         t);
    (void)dpi_locate_failure(formula->text, faulty->position, failure);
    return status;
}
