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

/* A large formula gets shorter rows, and with them a lower order. */
static bool place_nodes(dpi_tape *tape) {
    int rows = 0;
    for (int n = 0; n < tape->node_count; n++) {
        rows += tape->node[n].degree > 0;
    }
    tape->order = HIGHEST_ORDER;
    while (tape->order >= LOWEST_ORDER &&
           tape->node_count + rows * (tape->order + 1) > DPI_MAX_POOL) {
        tape->order -= 2;
    }
    for (int n = 0; n < tape->node_count; n++) {
        tape->node[n].at = (uint16_t)tape->pool_size;
        tape->pool_size += tape->node[n].degree > 0 ? tape->order + 2 : 1;
    }
    return tape->order >= LOWEST_ORDER;
}

/* `node` holds places by now. */
static dpi_instruction instruction_for(const dpi_tape *tape, const dpi_node *node) {
    const bool a_leads = node->a_degree > 0;
    const bool both_vary = a_leads && node->b_degree > 0;
    const float sign = node->operation == DPI_SUBTRACT ? -1 : 1;
    const uint16_t varying = a_leads ? node->a : node->b;
    const uint16_t one = tape->node[DPI_ONE].at;
    if (node->input != DPI_INPUT_COUNT) {
        return (dpi_instruction){node->at, 0, 0, DPI_GIVEN, node->input, 0};
    }
    switch (node->operation) {
    case DPI_ADD:
    case DPI_SUBTRACT:
        return both_vary
                   ? (dpi_instruction){node->at, node->a, node->b, DPI_SUM, 0, sign}
                   : (dpi_instruction){node->at, varying, one, DPI_SCALED, 0, a_leads ? 1 : sign};
    case DPI_MULTIPLY:
        if (!both_vary) {
            return (dpi_instruction){node->at,   varying, a_leads ? node->b : node->a,
                                     DPI_SCALED, 0,       1};
        }
        if (node->a == node->b) {
            return (dpi_instruction){node->at, node->a, node->a, DPI_SQUARE, 0, 1};
        }
        return node->a_degree < node->b_degree
                   ? (dpi_instruction){node->at, node->a, node->b, DPI_PRODUCT, node->a_degree, 1}
                   : (dpi_instruction){node->at, node->b, node->a, DPI_PRODUCT, node->b_degree, 1};
    case DPI_DIVIDE:
        return (dpi_instruction){node->at,     node->b,        node->a,
                                 DPI_QUOTIENT, node->b_degree, a_leads ? 1 : 0};
    case DPI_PICK:
        return (dpi_instruction){node->at, (uint16_t)(node - tape->node), 0, DPI_PICKED, 0, 0};
    default:
        return (dpi_instruction){
            node->at,       node->a,
            node->g,        node->operation >= DPI_LOG ? DPI_CHAIN_OVER : DPI_CHAIN,
            node->a_degree, (float)node->number};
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
    if (!place_nodes(tape)) {
        return false;
    }
    bool in_torques[DPI_MAX_NODES] = {false};
    in_torques[tape->output[DPI_Q1]] = in_torques[tape->output[DPI_Q2]] = true;
    mark_operands(tape, in_torques);
    int switch_count = 0;
    for (int n = 0; n < tape->node_count; n++) {
        dpi_node *node = &tape->node[n];
        node->a = tape->node[node->a].at;
        node->b = tape->node[node->b].at;
        node->g = tape->node[node->g].at;
        node->aside = !in_torques[n];
        if (node->degree > 0 && in_torques[n]) {
            tape->instruction[tape->instruction_count++] = instruction_for(tape, node);
        }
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
