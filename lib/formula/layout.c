/* Lays a graph out as a tape: keeps what the outputs need, and plans its memory and its work. */
#include "base/exact.h"

#include "formula/builder.h"

#include <string.h>

enum { HIGHEST_ORDER = 22, LOWEST_ORDER = 8 };

/* What a tape needs of a node. */
enum { VALUE = 1, WRITTEN = 2, CHECK = 4, SERIES = 8, EXPANDED = 16, TORQUE = 32, RANGE = 64 };

/* When a row is filled in: before the loop over orders, from an input, or after so many others. */
enum { OSCILLATOR_LEVEL, CLOCK_LEVEL, INPUT_LEVEL };

/* While a tape is laid out, a node of the graph keeps its level in `row`, and its index on the tape
 * in `range`. */
typedef struct {
    dpi_builder *builder;
    dpi_tape *tape;
    int row_count;
    int highest_level;
    int switch_count;
    uint8_t need[DPI_MAX_NODES];
} tape_plan;

static int larger(int a, int b) {
    return a > b ? a : b;
}

static bool is_watched(const dpi_builder *builder, const dpi_node *node) {
    return dpi_is_switch(node) && dpi_varies(builder, node->a);
}

static void need_series(tape_plan *plan, int node) {
    plan->need[node] |= dpi_varies(plan->builder, node) ? SERIES | VALUE : VALUE;
}

/* A recurrence may bring in new nodes, or earlier ones, so this goes round until none is left. */
static void expand_series(tape_plan *plan) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = 0; n < plan->builder->node_count; n++) {
            if ((plan->need[n] & (SERIES | EXPANDED)) == SERIES) {
                const dpi_recurrence work = dpi_recurrence_of(plan->builder, n);
                need_series(plan, work.a);
                need_series(plan, work.b);
                need_series(plan, work.p);
                need_series(plan, work.q);
                plan->need[work.ca] |= VALUE;
                plan->need[work.cb] |= VALUE;
                plan->need[work.cm] |= VALUE;
                plan->need[n] |= EXPANDED;
                changed = true;
            }
        }
    }
}

/* Passes needs on to operands. An input needs none, and a sine comes with its cosine. */
static void need_operands(tape_plan *plan) {
    for (int n = plan->builder->node_count - 1; n >= 0; n--) {
        const dpi_node *node = &plan->builder->node[n];
        if (node->operation <= DPI_INPUT) {
            continue;
        }
        const bool is_given = node->input != DPI_INPUT_COUNT;
        if (dpi_is_sinusoid(node->operation)) {
            plan->need[node->b] |= plan->need[n] & (VALUE | WRITTEN);
        }
        const unsigned unchecked = is_given || !(node->flags & DPI_VARIES) ? CHECK : 0U;
        const uint8_t passed = plan->need[n] & (VALUE | WRITTEN | CHECK) & ~unchecked;
        plan->need[node->a] |= passed;
        plan->need[dpi_second_operand(node)] |= passed;
        const bool is_linear =
            node->operation < DPI_MULTIPLY || dpi_series_behind(plan->builder, n) != n;
        if ((passed & CHECK) && (!is_linear || (plan->need[n] & RANGE))) {
            plan->need[node->a] |= RANGE;
            plan->need[dpi_second_operand(node)] |= RANGE;
        }
        if ((plan->need[n] & WRITTEN) && is_watched(plan->builder, node)) {
            plan->need[n] |= CHECK;
            plan->need[node->a] |= CHECK | SERIES | RANGE;
        }
    }
}

static bool settle_level(tape_plan *plan, int index) {
    dpi_node *node = &plan->builder->node[index];
    const dpi_recurrence work = dpi_recurrence_of(plan->builder, index);
    const int operands = larger(plan->builder->node[work.a].row, plan->builder->node[work.b].row);
    const bool on_clock = operands <= CLOCK_LEVEL && work.p == DPI_ZERO &&
                          node->operation != DPI_RATE && !(node->flags & DPI_VARIATION);
    const int level = work.oscillates                  ? OSCILLATOR_LEVEL
                      : node->input != DPI_INPUT_COUNT ? INPUT_LEVEL
                      : on_clock                       ? CLOCK_LEVEL
                                                       : larger(operands, INPUT_LEVEL) + 1;
    const bool changed = level != node->row;
    node->row = (uint16_t)level;
    plan->highest_level = larger(plan->highest_level, level);
    plan->tape->follows_motion = plan->tape->follows_motion || level > CLOCK_LEVEL;
    plan->tape->is_checked = plan->tape->is_checked || work.p != DPI_ZERO;
    return changed;
}

static void find_levels(tape_plan *plan) {
    for (int n = 0; n < plan->builder->node_count; n++) {
        plan->builder->node[n].row = OSCILLATOR_LEVEL;
    }
    for (bool changed = true; changed && !plan->builder->full;) {
        changed = false;
        for (int n = 0; n < plan->builder->node_count; n++) {
            changed = ((plan->need[n] & SERIES) && settle_level(plan, n)) || changed;
        }
    }
}

/* The parts of the drives need a series, and with `varied` so do their variations. */
static void find_needs(tape_plan *plan, bool varied) {
    dpi_builder *builder = plan->builder;
    const uint16_t *output = plan->tape->output;
    memset(plan->need, 0, sizeof plan->need);
    memset(plan->need, VALUE | WRITTEN, DPI_FIXED_NODES);
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        plan->need[output[n]] |= VALUE | WRITTEN;
        if (n >= DPI_EXTRA_RATE && n < DPI_FX1) {
            need_series(plan, dpi_series_behind(builder, output[n]));
            plan->tape->factor[n] = (uint16_t)dpi_factor_behind(builder, output[n]);
            plan->need[plan->tape->factor[n]] |= VALUE;
            plan->need[output[n]] |= CHECK | TORQUE;
        }
    }
    need_operands(plan);
    for (int n = 0; n < builder->node_count && varied; n++) {
        plan->need[builder->node[n].variation] |= plan->need[n] & WRITTEN ? VALUE : 0;
    }
    for (int i = 0; i < 2 + builder->extra && varied; i++) {
        need_series(plan, builder->node[output[DPI_Q1 + i]].variation);
        plan->need[builder->node[output[DPI_Q1 + i]].variation] |= CHECK | TORQUE;
    }
    expand_series(plan);
    need_operands(plan);
    for (int n = DPI_EXTRA_RATE; n < DPI_FX1; n++) { /* A row of its own has the factor in it. */
        plan->tape->factor[n] = plan->need[output[n]] & SERIES ? DPI_ONE : plan->tape->factor[n];
    }
    plan->highest_level = INPUT_LEVEL;
    plan->tape->is_checked = plan->tape->follows_motion = false;
    find_levels(plan);

    /* A sine of time needs no series of the time, but the rule of trust does. */
    for (int n = 0; n < builder->node_count; n++) {
        plan->tape->is_checked = plan->tape->is_checked || ((plan->need[n] & CHECK) &&
                                                            is_watched(builder, &builder->node[n]));
    }
    for (int n = 0; n < builder->node_count && plan->tape->is_checked; n++) {
        if ((plan->need[n] & CHECK) && builder->node[n].input == DPI_TIME) {
            need_series(plan, n);
        }
    }
}

/* Which of the five runs of a tape a node belongs to. */
static int run_of(const tape_plan *plan, int index) {
    const dpi_node *node = &plan->builder->node[index];
    if (node->flags & DPI_VARIATION) {
        return node->operation <= DPI_INPUT ? 3 : 4;
    }
    return node->operation <= DPI_INPUT || node->input != DPI_INPUT_COUNT ? 0
           : plan->need[index] & WRITTEN                                  ? 1
                                                                          : 2;
}

static void number_nodes(tape_plan *plan) {
    dpi_tape *tape = plan->tape;
    int32_t *const ends[] = {&tape->leaf_end, &tape->written_end, &tape->motion_end,
                             &tape->varied_leaf_end, &tape->node_count};
    int count = 0;
    plan->row_count = plan->switch_count = 0;
    for (int run = 0; run < 5; run++) {
        for (int n = 0; n < plan->builder->node_count; n++) {
            dpi_node *node = &plan->builder->node[n];
            if ((plan->need[n] & VALUE) && run_of(plan, n) == run) {
                node->range = (uint16_t)count++;
                plan->row_count += (plan->need[n] & SERIES) != 0;
                plan->switch_count += run == 1 && is_watched(plan->builder, node);
            }
        }
        *ends[run] = count;
    }
    tape->switches = plan->switch_count > 0;
}

/* Gives each checked node one of a few ranges, which is free again after its last reader. Going
 * backward, a node takes its range at that reader. Returns how many there are. */
static int share_ranges(tape_plan *plan, dpi_node *nodes) {
    enum { MOST_RANGES = 512 };
    const dpi_builder *builder = plan->builder;
    uint16_t owner[MOST_RANGES];
    int count = 0;
    for (int step = 5 * builder->node_count - 1; step >= 0 && count + 3 <= MOST_RANGES; step--) {
        const int n = step % builder->node_count;
        const dpi_node *node = &builder->node[n];
        if (!(plan->need[n] & CHECK) || run_of(plan, n) != step / builder->node_count) {
            continue;
        }
        const bool reads = node->input == DPI_INPUT_COUNT && node->operation > DPI_INPUT &&
                           (dpi_varies(builder, n) || is_watched(builder, node));
        const int involved[3] = {n, reads ? node->a : DPI_ZERO,
                                 reads ? dpi_second_operand(node) : DPI_ZERO};
        for (int k = 0; k < 3 && dpi_varies(builder, n) + reads > 0; k++) {
            int place = 0;
            int vacant = count;
            for (; place < count && owner[place] != involved[k]; place++) {
                vacant = owner[place] == DPI_ZERO && vacant == count ? place : vacant;
            }
            if (!dpi_varies(builder, involved[k])) {
                continue;
            }
            place = place < count ? place : vacant;
            count = larger(count, place + 1);
            owner[place] = (uint16_t)(k == 0 ? DPI_ZERO : involved[k]);
            if (nodes != NULL) {
                nodes[builder->node[involved[k]].range].range = (uint16_t)place;
            }
        }
    }
    return count + 3 <= MOST_RANGES ? count : DPI_MAX_VARIED_POOL;
}

/* A large formula gets shorter rows, and with them a lower order. Before they are filled in and
 * after they are used, the rows lend their room to two more sets of values. */
static bool plan_pool(tape_plan *plan, bool varied) {
    dpi_tape *tape = plan->tape;
    const int ranges = tape->is_checked ? share_ranges(plan, NULL) : 0;
    tape->zero_row = tape->node_count - 1;
    for (tape->order = HIGHEST_ORDER; tape->order >= LOWEST_ORDER; tape->order -= 2) {
        tape->ranges =
            tape->node_count + larger((plan->row_count + 2) * tape->order, 2 * tape->written_end);
        tape->spare = tape->ranges + DPI_RANGE_SLOTS * ranges;
        tape->pool_size = tape->spare + (varied ? tape->motion_end : 0);
        if (tape->pool_size <= (varied ? DPI_MAX_VARIED_POOL : DPI_MAX_POOL)) {
            return true;
        }
    }
    return false;
}

static void write_nodes(tape_plan *plan, dpi_node *nodes, bool varied) {
    const dpi_builder *builder = plan->builder;
    const dpi_tape *tape = plan->tape;
    int rows = 0;
    for (int n = 0; n < builder->node_count; n++) {
        if (!(plan->need[n] & VALUE)) {
            continue;
        }
        dpi_node node = builder->node[n];
        if (node.operation > DPI_INPUT) {
            node.a = builder->node[node.a].range;
            node.b = builder->node[node.b].range;
        }
        const bool has_row = (plan->need[n] & SERIES) != 0;
        node.row = (uint16_t)(tape->zero_row + (has_row ? ++rows * tape->order : 0));
        node.flags |= (has_row ? DPI_OWN_ROW : 0U) | (plan->need[n] & CHECK ? DPI_CHECKED : 0U) |
                      (plan->need[n] & TORQUE ? DPI_TORQUE : 0U) |
                      (plan->need[n] & RANGE ? DPI_RANGED : 0U);
        node.variation =
            varied && (plan->need[n] & WRITTEN) ? builder->node[node.variation].range : DPI_ZERO;
        nodes[builder->node[n].range] = node;
    }
    for (int n = 0; n < builder->node_count; n++) {
        const int behind = dpi_series_behind(builder, n);
        if ((plan->need[n] & (VALUE | SERIES)) == VALUE && (plan->need[behind] & SERIES)) {
            nodes[builder->node[n].range].row = nodes[builder->node[behind].range].row;
        }
    }
    (void)share_ranges(plan, nodes);
}

typedef struct {
    const dpi_node *node;
    dpi_instruction *instruction;
    dpi_sum *sum;
    int count;
    int sum_count;
} tape_writer;

static dpi_place place_of(int slot) {
    return (dpi_place)((size_t)slot * sizeof(double));
}

static void write_instruction(tape_plan *plan, int index, tape_writer *writer) {
    const dpi_recurrence work = dpi_recurrence_of(plan->builder, index);
    const dpi_node *graph = plan->builder->node;
    const dpi_node *node = &writer->node[graph[index].range];
    const int sum = work.oscillates      ? graph[index].range
                    : work.p != DPI_ZERO ? node->row
                                         : plan->tape->zero_row;
    if (graph[index].row == INPUT_LEVEL) {
        plan->tape->input_row[(node->flags & DPI_VARIATION) != 0][node->input] =
            place_of(node->row);
        return;
    }
    writer->instruction[writer->count++] =
        (dpi_instruction){.y = place_of(node->row),
                          .sum = place_of(sum),
                          .a = place_of(writer->node[graph[work.a].range].row),
                          .ca = place_of(graph[work.ca].range),
                          .b = place_of(writer->node[graph[work.b].range].row),
                          .cb = place_of(graph[work.cb].range)};
    if (work.p != DPI_ZERO) {
        writer->sum[writer->sum_count++] =
            (dpi_sum){place_of(node->row), place_of(writer->node[graph[work.p].range].row),
                      place_of(writer->node[graph[work.q].range].row),
                      place_of(graph[work.cm].range), work.per_order};
    }
}

/* Level by level, so that the CPU can overlap neighbours. */
static void write_instructions(tape_plan *plan, tape_writer *writer) {
    dpi_tape *tape = plan->tape;
    for (int varied = 0; varied < 2; varied++) {
        dpi_program *program = varied ? &tape->variation : &tape->motion;
        program->first_sum = writer->sum_count;
        for (int n = 0; n < DPI_INPUT_COUNT; n++) {
            tape->input_row[varied][n] =
                place_of(tape->zero_row + (plan->row_count + 1) * tape->order);
        }
        for (int level = 0; level <= plan->highest_level; level++) {
            for (int n = 0; n < plan->builder->node_count; n++) {
                const dpi_node *node = &plan->builder->node[n];
                if ((plan->need[n] & SERIES) && node->row == level &&
                    ((node->flags & DPI_VARIATION) != 0) == varied) {
                    write_instruction(plan, n, writer);
                }
            }
            if (level <= CLOCK_LEVEL) {
                program->first = writer->count;
            }
            if (level <= CLOCK_LEVEL && !varied) {
                *(level == CLOCK_LEVEL ? &tape->clock_end : &tape->oscillator_end) = writer->count;
            }
        }
        program->end = writer->count;
        program->sum_end = writer->sum_count;
    }
}

/* The variation takes the torques whole. */
static void choose_parts(tape_plan *plan, bool varied) {
    uint16_t *output = plan->tape->output;
    if (varied) {
        memset(&output[DPI_PURE1], 0, (DPI_FX1 - DPI_PURE1) * sizeof *output);
        memcpy(&output[DPI_PURE1], &output[DPI_Q1], 2 * sizeof *output);
    }
    find_needs(plan, varied);
}

/* `used` counts the instructions and sums that the room has given out. */
static bool lay_out(dpi_builder *builder, bool varied, dpi_tape_room *room, tape_writer *used,
                    int used_nodes, dpi_tape *tape) {
    tape_plan plan = {.builder = builder, .tape = tape};
    memcpy(tape->output, builder->output, sizeof tape->output);
    tape->extra = builder->extra;
    choose_parts(&plan, varied);
    number_nodes(&plan);
    if (builder->full || plan.switch_count > DPI_MAX_SWITCHES || !plan_pool(&plan, varied) ||
        used_nodes + tape->node_count > DPI_MAX_NODES + DPI_MAX_WRITTEN_NODES ||
        used->count + plan.row_count > DPI_MAX_ROWS) {
        *tape = (dpi_tape){0};
        return false;
    }
    if (room != NULL) {
        dpi_node *nodes = &room->node[used_nodes];
        tape_writer writer = {nodes, &room->instruction[used->count], &room->sum[used->sum_count],
                              0, 0};
        write_nodes(&plan, nodes, varied);
        write_instructions(&plan, &writer);
        tape->node = nodes;
        tape->number = room->number;
        tape->instruction = writer.instruction;
        tape->sum = writer.sum;
        used->sum_count += writer.sum_count;
    }
    used->count += plan.row_count;
    for (int n = 0; n < DPI_OUTPUT_COUNT; n++) {
        tape->output[n] = builder->node[tape->output[n]].range;
    }
    for (int n = DPI_EXTRA_RATE; n < DPI_FX1; n++) {
        tape->factor[n] = builder->node[tape->factor[n]].range;
    }
    return true;
}

bool dpi_lay_out_tapes(dpi_builder *builder, dpi_formula *formula, dpi_tape_room *room) {
    tape_writer used = {0};
    if (!lay_out(builder, false, room, &used, 0, &formula->tape)) {
        return false;
    }
    memset(&builder->output[DPI_PURE1], 0, (DPI_PULL1 - DPI_PURE1) * sizeof *builder->output);
    dpi_differentiate(builder, DPI_OUTPUT_COUNT, builder->output, DPI_INPUT_COUNT);
    (void)lay_out(builder, true, room, &used, formula->tape.node_count, &formula->varied);
    formula->number_count = builder->number_count;
    if (room != NULL) {
        memcpy(room->number, builder->number, (size_t)builder->number_count * sizeof(double));
    }
    return true;
}
