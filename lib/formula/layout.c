/* Finishes a tape: keeps what the outputs need, and plans its memory and its work. */
#include "base/exact.h"

#include "formula/builder.h"

#include <string.h>

enum { HIGHEST_ORDER = 22, LOWEST_ORDER = 8, HIGHEST_PLAIN_POWER = 4 };

/* A slope may come later in the tape, so this goes round until nothing changes. */
static void mark_operands(const dpi_tape *tape, bool needed[DPI_MAX_NODES]) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = tape->node_count - 1; n >= 0; n--) {
            const dpi_node *node = &tape->node[n];
            if (needed[n]) {
                changed = changed || (node->g > n && !needed[node->g]);
                needed[node->a] = needed[node->b] = needed[node->g] = true;
            }
        }
    }
}

static void drop_unused_nodes(dpi_tape *tape) {
    bool needed[DPI_MAX_NODES] = {true, true, true};
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        needed[tape->output[n]] = true;
    }
    mark_operands(tape, needed);
    uint16_t moved_to[DPI_MAX_NODES] = {0};
    uint16_t kept = 0;
    for (int n = 0; n < tape->node_count; n++) {
        /* The division that a pole belongs to was built right after it. */
        needed[n] = needed[n] || (tape->node[n].flags == DPI_POLE && needed[tape->node[n].a]);
        moved_to[n] = kept;
        kept += needed[n] ? 1 : 0;
    }
    for (int n = 0; n < tape->node_count; n++) {
        dpi_node node = tape->node[n];
        node.a = moved_to[node.a];
        node.b = moved_to[node.b];
        node.g = moved_to[node.g];
        if (needed[n]) {
            tape->node[moved_to[n]] = node;
        }
    }
    tape->node_count = kept;
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        tape->output[n] = moved_to[tape->output[n]];
    }
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

static int degree_of(const dpi_node *node) {
    const int a = node->a_degree;
    const int b = node->b_degree;
    switch (node->operation) {
    case DPI_INPUT:
        return node->input == DPI_TIME ? 1 : DPI_ENDLESS;
    case DPI_SIGN:
        return 0;
    case DPI_ADD:
    case DPI_SUBTRACT:
    case DPI_PICK:
        return larger(a, b);
    case DPI_MULTIPLY:
        return a + b < DPI_ENDLESS ? a + b : DPI_ENDLESS;
    case DPI_DIVIDE:
        return b == 0 ? a : DPI_ENDLESS;
    default:
        return a + b == 0 ? 0 : DPI_ENDLESS;
    }
}

/* Also counts how many factors may vanish together: the series of t^30 shows nothing at 0. */
static void find_degrees(dpi_tape *tape) {
    int factors[DPI_MAX_NODES] = {0};
    for (int n = 0; n < tape->node_count; n++) {
        dpi_node *node = &tape->node[n];
        node->a_degree = tape->node[node->a].degree;
        node->b_degree = tape->node[node->b].degree;
        node->degree = (uint8_t)degree_of(node);
        factors[n] = node->operation == DPI_MULTIPLY ? factors[node->a] + factors[node->b]
                                                     : larger(factors[node->a], factors[node->b]);
        if (node->degree == 0 || node->input != DPI_INPUT_COUNT || node->flags == DPI_INNER ||
            (node->operation >= DPI_SIN && factors[n] <= 2)) {
            factors[n] = node->degree == 0 ? 0 : 1;
        }
        tape->sparse = tape->sparse || factors[n] > HIGHEST_PLAIN_POWER;
        factors[n] = factors[n] < DPI_ENDLESS ? factors[n] : DPI_ENDLESS;
        tape->timed = tape->timed || node->input == DPI_TIME;
    }
}

/* One side of a sum: a node's series, times a constant node and a sign. */
typedef struct {
    uint16_t row;
    uint16_t factor;
    float sign;
} linear_term;

static bool is_sum(const dpi_node *node) {
    return node->operation == DPI_ADD || node->operation == DPI_SUBTRACT;
}

static bool is_multiple(const dpi_node *node) {
    return node->operation == DPI_MULTIPLY && (node->a_degree == 0 || node->b_degree == 0);
}

/* Above order 0, an added constant does not show. */
static linear_term without_offsets(const dpi_tape *tape, linear_term term) {
    for (const dpi_node *node = &tape->node[term.row];
         is_sum(node) && (node->a_degree == 0 || node->b_degree == 0);
         node = &tape->node[term.row]) {
        term.sign = node->a_degree == 0 && node->operation == DPI_SUBTRACT ? -term.sign : term.sign;
        term.row = node->a_degree > 0 ? node->a : node->b;
    }
    return term;
}

/* The two terms that give the higher orders of a sum or a multiple. The second may have the sign 0.
 */
static void find_terms(const dpi_tape *tape, int index, linear_term terms[2]) {
    terms[0] = without_offsets(tape, (linear_term){(uint16_t)index, DPI_ONE, 1});
    terms[1] = (linear_term){terms[0].row, DPI_ONE, 0};
    const dpi_node *sum = &tape->node[terms[0].row];
    if (is_sum(sum)) {
        terms[1] = (linear_term){sum->b, DPI_ONE,
                                 sum->operation == DPI_SUBTRACT ? -terms[0].sign : terms[0].sign};
        terms[0].row = sum->a;
    }
    for (int n = 0; n < 2; n++) {
        terms[n] = without_offsets(tape, terms[n]);
        const dpi_node *node = &tape->node[terms[n].row];
        if (is_multiple(node)) {
            terms[n].row = node->a_degree > 0 ? node->a : node->b;
            terms[n].factor = node->a_degree > 0 ? node->b : node->a;
        }
    }
}

/* The nodes whose whole series is needed. The rest of the sums and multiples fold into them. */
static void mark_rows(const dpi_tape *tape, bool has_row[DPI_MAX_NODES]) {
    has_row[tape->output[DPI_Q1]] = has_row[tape->output[DPI_Q2]] = true;
    for (int n = 0; n < tape->node_count; n++) {
        const dpi_node *node = &tape->node[n];
        if (!node->aside && !is_sum(node) && !is_multiple(node)) {
            has_row[n] = has_row[node->a] = has_row[node->b] = has_row[node->g] = true;
        } else if (!node->aside && is_multiple(node)) { /* The factor's variation multiplies it. */
            has_row[node->a] = has_row[node->b] = true;
        }
    }
    for (int n = tape->node_count - 1; n >= 0; n--) {
        const dpi_node *node = &tape->node[n];
        has_row[n] = has_row[n] && node->degree > 0;
        if (has_row[n] && (is_sum(node) || is_multiple(node))) {
            linear_term terms[2];
            find_terms(tape, n, terms);
            has_row[terms[0].row] = has_row[terms[1].row] = true;
        }
    }
}

/* A large formula gets shorter rows, and with them a lower order. A varying node without a row
 * needs only one order at a time, so those overlap. */
static bool place_nodes(dpi_tape *tape, const bool has_row[DPI_MAX_NODES]) {
    int rows = 1;
    for (int n = 0; n < tape->node_count; n++) {
        rows += has_row[n];
    }
    tape->order = HIGHEST_ORDER;
    while (tape->order >= LOWEST_ORDER &&
           tape->node_count + rows * (tape->order + 1) > DPI_MAX_POOL) {
        tape->order -= 2;
    }
    for (int overlapping = 0; overlapping < 2; overlapping++) {
        for (int n = 0; n < tape->node_count; n++) {
            if ((tape->node[n].degree > 0 && !has_row[n]) == overlapping) {
                tape->node[n].at = (uint16_t)tape->pool_size;
                tape->pool_size += has_row[n] ? tape->order + 2 : 1;
            }
        }
    }
    tape->pool_size += tape->order + 1;
    return tape->order >= LOWEST_ORDER;
}

static dpi_instruction instruction_for(const dpi_tape *tape, int index) {
    const dpi_node *node = &tape->node[index];
    const uint16_t a = tape->node[node->a].at;
    const uint16_t b = tape->node[node->b].at;
    if (node->input != DPI_INPUT_COUNT) {
        return (dpi_instruction){.at = node->at, .recurrence = DPI_GIVEN, .reach = node->input};
    }
    if (is_sum(node) || is_multiple(node)) {
        linear_term terms[2];
        find_terms(tape, index, terms);
        return (dpi_instruction){node->at,
                                 tape->node[terms[0].row].at,
                                 tape->node[terms[1].row].at,
                                 DPI_LINEAR,
                                 0,
                                 {tape->node[terms[0].factor].at, tape->node[terms[1].factor].at},
                                 {terms[0].sign, terms[1].sign}};
    }
    const bool a_is_shorter = node->a_degree < node->b_degree;
    switch (node->operation) {
    case DPI_MULTIPLY:
        return (dpi_instruction){node->at,
                                 a_is_shorter ? a : b,
                                 a_is_shorter ? b : a,
                                 a == b ? DPI_SQUARE : DPI_PRODUCT,
                                 a_is_shorter ? node->a_degree : node->b_degree,
                                 {0},
                                 {0}};
    case DPI_DIVIDE:
        return (dpi_instruction){
            node->at, b, a, DPI_QUOTIENT, node->b_degree, {0}, {node->a_degree > 0 ? 1 : 0}};
    case DPI_PICK:
        return (dpi_instruction){.at = node->at, .a = (uint16_t)index, .recurrence = DPI_PICKED};
    default:
        return (dpi_instruction){node->at,
                                 a,
                                 tape->node[node->g].at,
                                 node->operation >= DPI_LOG ? DPI_CHAIN_OVER : DPI_CHAIN,
                                 node->a_degree,
                                 {0},
                                 {(float)node->number}};
    }
}

/* A drive such as a*sin(w*t) has all of its orders before the motion has any. */
static void write_instructions(dpi_tape *tape, const bool has_row[DPI_MAX_NODES]) {
    bool early[DPI_MAX_NODES] = {false};
    for (int n = 0; n < tape->node_count; n++) {
        const dpi_node *node = &tape->node[n];
        const bool oscillates =
            (node->operation == DPI_SIN || node->operation == DPI_COS) && node->a_degree == 1;
        early[n] =
            node->degree == 0 || node->input == DPI_TIME ||
            ((is_sum(node) || is_multiple(node) || oscillates) && early[node->a] && early[node->b]);
    }
    for (int run = 0; run < 3; run++) {
        tape->clock_end = run == 1 ? tape->instruction_count : tape->clock_end;
        tape->given_end = tape->instruction_count;
        for (int n = 0; n < tape->node_count; n++) {
            if (has_row[n] && run == (early[n]                                 ? 0
                                      : tape->node[n].input != DPI_INPUT_COUNT ? 1
                                                                               : 2)) {
                dpi_instruction work = instruction_for(tape, n);
                work.recurrence =
                    early[n] && work.recurrence == DPI_CHAIN ? DPI_OSCILLATOR : work.recurrence;
                tape->instruction[tape->instruction_count++] = work;
            }
        }
    }
}

static bool is_watched(const dpi_node *node) {
    if (node->operation == DPI_DIVIDE) {
        return node->b_degree > 0 && node->flags == 0;
    }
    return node->a_degree > 0 && node->flags != DPI_INNER &&
           (node->operation == DPI_SIGN || node->operation == DPI_EXP ||
            node->operation == DPI_TANH || node->operation == DPI_POWER ||
            node->operation >= DPI_LOG);
}

bool dpi_lay_out_tape(dpi_tape *tape) {
    drop_unused_nodes(tape);
    find_degrees(tape);
    bool in_torques[DPI_MAX_NODES] = {false};
    bool has_row[DPI_MAX_NODES] = {false};
    in_torques[tape->output[DPI_Q1]] = in_torques[tape->output[DPI_Q2]] = true;
    mark_operands(tape, in_torques);
    for (int n = 0; n < tape->node_count; n++) {
        tape->node[n].aside = !in_torques[n];
    }
    mark_rows(tape, has_row);
    if (!place_nodes(tape, has_row)) {
        return false;
    }
    write_instructions(tape, has_row);
    int switch_count = 0;
    for (int n = 0; n < tape->node_count; n++) {
        dpi_node *node = &tape->node[n];
        node->a = tape->node[node->a].at;
        node->b = tape->node[node->b].at;
        node->g = tape->node[node->g].at;
        if (is_watched(node) && (in_torques[n] || node->flags == DPI_POLE)) {
            tape->watched[tape->watched_count++] = (uint16_t)n;
            tape->switches = tape->switches || node->operation == DPI_SIGN ||
                             node->operation == DPI_SQRT || node->operation == DPI_POWER;
        }
        if (node->operation == DPI_SIGN && node->a_degree > 0) {
            node->number = switch_count++;
        }
    }
    return switch_count <= DPI_MAX_SWITCHES;
}

void dpi_copy_formula(dpi_formula *to, const dpi_formula *from) {
    const dpi_tape *tape = &from->tape;
    memmove(to, from, offsetof(dpi_formula, text) + strlen(from->text) + 1);
    memmove(&to->tape, tape,
            offsetof(dpi_tape, watched) + (size_t)tape->watched_count * sizeof *tape->watched);
    memmove(to->tape.node, tape->node, (size_t)tape->node_count * sizeof *tape->node);
    memmove(to->tape.instruction, tape->instruction,
            (size_t)tape->instruction_count * sizeof *tape->instruction);
}
