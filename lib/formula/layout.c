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

static void mark_parts(const dpi_tape *tape, bool marked[DPI_MAX_NODES]) {
    for (int n = DPI_PURE1; n < DPI_OUTPUT_COUNT; n++) {
        marked[tape->output[n]] = true;
    }
}

/* The nodes whose whole series is needed. The rest of the sums and multiples fold into them. */
static void mark_rows(const dpi_tape *tape, bool has_row[DPI_MAX_NODES]) {
    mark_parts(tape, has_row);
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
           tape->node_count + rows * (tape->order + DPI_SPARE_SLOTS) > DPI_MAX_POOL) {
        tape->order -= 2;
    }
    for (int overlapping = 0; overlapping < 2; overlapping++) {
        for (int n = 0; n < tape->node_count; n++) {
            if ((tape->node[n].degree > 0 && !has_row[n]) == overlapping) {
                tape->node[n].at = (uint16_t)tape->pool_size;
                tape->pool_size += has_row[n] ? tape->order + 1 + DPI_SPARE_SLOTS : 1;
            }
        }
    }
    tape->pool_size += tape->order + 1;
    return tape->order >= LOWEST_ORDER;
}

static bool is_fraction(const dpi_node *node) {
    return node->operation == DPI_DIVIDE && node->b_degree == 0;
}

static dpi_instruction linear_instruction(const dpi_tape *tape, int index) {
    const dpi_node *node = &tape->node[index];
    linear_term terms[2] = {{node->b, DPI_ONE, 0}, {node->b, DPI_ONE, 0}};
    if (is_fraction(node)) {
        terms[0] = (linear_term){node->a, node->b, 1};
        terms[1].row = node->a;
    } else if (is_sum(node) || is_multiple(node)) {
        find_terms(tape, index, terms);
    }
    return (dpi_instruction){
        .at = node->at,
        .a = tape->node[terms[0].row].at,
        .b = tape->node[terms[1].row].at,
        .recurrence = DPI_LINEAR,
        .divides = is_fraction(node),
        .factor = {tape->node[terms[0].factor].at, tape->node[terms[1].factor].at},
        .number = {terms[0].sign, terms[1].sign}};
}

static dpi_instruction instruction_for(const dpi_tape *tape, int index) {
    const dpi_node *node = &tape->node[index];
    dpi_instruction work = {
        .at = node->at, .a = tape->node[node->a].at, .b = tape->node[node->b].at};
    /* A function's series follows its first argument alone. DPI_PARTIAL adds the second's part. */
    const bool stays = node->operation >= DPI_SIN && node->a_degree == 0;
    if (node->input != DPI_INPUT_COUNT) {
        work.recurrence = DPI_GIVEN;
        work.input = node->input;
    } else if (is_sum(node) || is_multiple(node) || is_fraction(node) || stays) {
        return linear_instruction(tape, index);
    } else if (node->operation == DPI_MULTIPLY) {
        work.recurrence = node->a == node->b ? DPI_SQUARE : DPI_PRODUCT;
    } else if (node->operation == DPI_DIVIDE) {
        work.recurrence = DPI_QUOTIENT;
        work.a = node->a_degree > 0 ? work.a : work.b;
        work.number[0] = node->a_degree > 0 ? 1 : 0;
    } else if (node->operation == DPI_PICK) {
        work.recurrence = DPI_PICKED;
        work.a = (uint16_t)index;
    } else {
        work.recurrence = node->operation >= DPI_LOG ? DPI_CHAIN_OVER : DPI_CHAIN;
        work.b = tape->node[node->g].at;
        work.number[0] = (float)node->number;
    }
    return work;
}

enum { CLOCK_LEVEL, GIVEN_LEVEL };

/* How many instructions each node waits for. A drive such as a*sin(w*t) has all of its orders
 * before the motion has any. Returns the highest level. */
static int find_levels(const dpi_tape *tape, const bool has_row[DPI_MAX_NODES],
                       int level[DPI_MAX_NODES]) {
    int highest = GIVEN_LEVEL;
    for (int n = 0; n < tape->node_count; n++) {
        const dpi_node *node = &tape->node[n];
        const int operands = larger(level[node->a], level[node->b]);
        const bool oscillates =
            (node->operation == DPI_SIN || node->operation == DPI_COS) && node->a_degree == 1;
        const bool is_simple = is_sum(node) || is_multiple(node) || is_fraction(node) || oscillates;
        if (node->degree == 0 || node->input == DPI_TIME ||
            (is_simple && operands == CLOCK_LEVEL)) {
            level[n] = CLOCK_LEVEL;
        } else if (node->input != DPI_INPUT_COUNT) {
            level[n] = GIVEN_LEVEL;
        } else {
            level[n] = larger(operands, GIVEN_LEVEL) + has_row[n];
        }
        highest = larger(highest, level[n]);
    }
    return highest;
}

/* Level by level, so that the CPU can overlap neighbours. */
static void write_instructions(dpi_tape *tape, const bool has_row[DPI_MAX_NODES]) {
    int levels[DPI_MAX_NODES] = {CLOCK_LEVEL};
    const int highest = find_levels(tape, has_row, levels);
    for (int level = CLOCK_LEVEL; level <= highest; level++) {
        for (int n = 0; n < tape->node_count; n++) {
            if (has_row[n] && levels[n] == level) {
                dpi_instruction work = instruction_for(tape, n);
                if (level == CLOCK_LEVEL && work.recurrence == DPI_CHAIN) {
                    work.recurrence = DPI_OSCILLATOR;
                }
                tape->instruction[tape->instruction_count++] = work;
            }
        }
        tape->clock_end = level == CLOCK_LEVEL ? tape->instruction_count : tape->clock_end;
        tape->given_end = level == GIVEN_LEVEL ? tape->instruction_count : tape->given_end;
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
    mark_parts(tape, in_torques);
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
