/* How far a formula's series can be trusted: one rule for every operation.
 *
 * A series cannot vouch for itself. It is all zeros just before a pulse, and at the zero of a high
 * power. So each operation is compared with what it really does to its operands over the step.
 * Its *doubt* bounds how far its true value may be from its series, and has these parts:
 *
 * - At the step's end, the operation on its operands' series differs from its own series.
 * - If its enclosure over the operands' ranges is far wider than its series can account for, or a
 *   singular point is near, the series says nothing, and the doubt is the whole enclosure.
 * - Its operands' doubts pass through it.
 *
 * Nothing can hide, by induction along the tape. The operands lie within their ranges, so the
 * operation lies within its enclosure. If the series is blind to that, all of it counts as doubt.
 * If it is not, the operation is a single elementary function, away from its singular points, whose
 * terms show all that it does to within a small factor. What is left out of such a series grows
 * with the length, and so is largest at the end, where it is measured. */
#ifndef LANE_TRUST_H
#define LANE_TRUST_H

#include "formula/values_lanes.h"

#include <dpend/integrator.h>

/* An enclosure may be this many times wider than the series shows. Ranges are overestimated by a
 * factor of two or three. An argument may also come this many times nearer to a singular point. */
#define LANE_SLACK 16.0

/* The rounding of an operation and of the sums of its series, relative to their terms. */
#define LANE_ROUNDING (8 * DBL_EPSILON)

/* A switch is near if it lies this share of its argument's range from the step's end. */
#define LANE_NEAR_EDGE 0x1p-20

/* A node over a step. */
typedef struct {
    lane low;
    lane high;
    lane end; /* Its series at the end. */
    lane doubt;
    lane terms; /* The size of what was added up to make it, which sets its rounding. */
} lane_range;

/* What an operation does to the ranges of its operands. */
typedef struct {
    lane low;
    lane high;
    lane end;
    lane passed;  /* The doubt that it inherits. */
    lane linear;  /* The change that its slopes at the start account for. */
    lane rounded; /* The size of the terms whose rounding shows at the end. */
    lane_bits singular;
} lane_enclosure;

typedef struct {
    lane torque;    /* The doubt of the torques. */
    lane variation; /* That of their variations. */
    lane switches;  /* The largest doubt of a switch's argument that matters, over its range. */
    lane pole;      /* A node that may divide by zero, or 0. */
    lane_bits near_edge;
    lane extra[2][DPI_MOST_EXTRA]; /* Those of the other drives, and of their variations. */
} lane_doubts;

DPI_INLINE lane lane_size_of(const lane_range *range) {
    return lane_max(lane_abs(range->low), lane_abs(range->high));
}

DPI_INLINE lane lane_clamp(lane x, lane low, lane high) {
    return lane_min(lane_max(x, low), high);
}

DPI_INLINE void lane_enclose_product(const lane_range *a, const lane_range *b, bool is_square,
                                     lane_enclosure *y) {
    const lane corner[4] = {a->low * b->low, a->high * b->high, a->low * b->high, a->high * b->low};
    y->low = lane_min(lane_min(corner[0], corner[1]), lane_min(corner[2], corner[3]));
    y->high = lane_max(lane_max(corner[0], corner[1]), lane_max(corner[2], corner[3]));
    if (is_square) {
        y->low = lane_where(LANE_MASK(corner[2] > 0), y->low);
    }
    y->passed = a->doubt * lane_size_of(b) + b->doubt * lane_size_of(a);
    y->rounded = lane_max(a->terms * lane_size_of(b), lane_size_of(a) * b->terms);
}

DPI_INLINE lane_bits lane_holds_zero(const lane_range *range) {
    return ~LANE_MASK(range->low > 0) & ~LANE_MASK(range->high < 0);
}

DPI_INLINE void lane_enclose_quotient(const lane_range *a, const lane_range *b, lane start,
                                      lane divisor, lane_enclosure *y) {
    const lane_range reciprocal = {1.0 / b->high, 1.0 / b->low, lane_all(0), lane_all(0),
                                   lane_all(0)};
    lane_enclose_product(a, &reciprocal, false, y);
    y->singular = lane_holds_zero(b);
    y->passed +=
        b->doubt * (lane_size_of(a) * lane_size_of(&reciprocal)) * lane_size_of(&reciprocal);
    y->end = a->end / b->end;
    y->linear = ((a->high - a->low) + lane_abs(start) * (b->high - b->low)) / lane_abs(divisor);
    /* Rounding that grows far within the step excuses nothing: a shorter step would be rid of it.
     */
    y->rounded = lane_min((a->terms + lane_abs(y->end) * b->terms) / lane_abs(b->end),
                          LANE_SLACK * (a->terms + lane_abs(start) * b->terms) / lane_abs(divisor));
    y->low = lane_select(y->singular, lane_all(-DBL_MAX), y->low);
    y->high = lane_select(y->singular, lane_all(DBL_MAX), y->high);
}

/* A sine moves by at most |cos| r + |sin| r^2 / 2 + r^3 / 6 when its angle moves by r. */
DPI_INLINE void lane_enclose_sinusoid(const lane_range *a, lane angle, lane start, lane other,
                                      lane_enclosure *y) {
    const lane r = lane_max(a->high - angle, angle - a->low);
    const lane move = r * (lane_abs(other) + r * (0.5 * lane_abs(start) + r * (1.0 / 6)));
    y->low = lane_max(start - move, lane_all(-1));
    y->high = lane_min(start + move, lane_all(1));
    y->passed = a->doubt;
    y->rounded = a->terms;
}

/* Every other function is monotonic on either side of 0. Roots, powers and logarithms are singular
 * there, but for whole positive powers. */
DPI_INLINE void lane_enclose_function(const dpi_node *node, const lane_range *a, lane argument,
                                      lane b, lane_enclosure *y) {
    /* A range that is only a point would show no slope. */
    lane low = a->low - DBL_EPSILON * a->terms;
    lane high = a->high + DBL_EPSILON * a->terms;
    const int operation = node->operation;
    const bool has_branch = operation == DPI_POWER || operation == DPI_LOG || operation == DPI_SQRT;
    if (has_branch) {
        const lane_bits whole =
            operation == DPI_POWER ? LANE_MASK(lane_round(b) == b) : (lane_bits){0};
        const bool takes_negatives = operation == DPI_LOG && (node->flags & DPI_LENIENT);
        low = takes_negatives ? low : lane_select(whole, low, lane_max(low, lane_all(0)));
        const lane nearest =
            lane_where(~lane_holds_zero(a), lane_min(lane_abs(low), lane_abs(high)));
        y->singular =
            LANE_MASK(nearest * LANE_SLACK <= lane_abs(argument)) & ~(whole & LANE_MASK(b >= 0));
    }
    const lane first = lane_operate(node, low, b);
    const lane second = lane_operate(node, high, b);
    y->low = lane_min(first, second);
    y->high = lane_max(first, second);
    if (has_branch && lane_any(lane_holds_zero(a))) {
        const dpi_node strict = {.operation = node->operation};
        const lane at_zero =
            lane_select(lane_holds_zero(a), lane_operate(&strict, lane_all(0), b), first);
        y->low = lane_min(y->low, at_zero);
        y->high = lane_max(y->high, at_zero);
    }
    const lane steepness = (y->high - y->low) * lane_safe_reciprocal(high - low);
    y->passed = lane_where(LANE_MASK(a->doubt > 0), LANE_SLACK * steepness * a->doubt);
    y->rounded = lane_where(LANE_MASK(high > low), steepness * a->terms);
}

/* `value` holds the nodes' values at the start. */
DPI_INLINE lane_enclosure lane_enclose(const dpi_node *node, int index, const lane_range *a,
                                       const lane_range *b, const lane *value) {
    lane_enclosure y = {0};
    if (node->operation == DPI_ADD) {
        y = (lane_enclosure){.low = a->low + b->low,
                             .high = a->high + b->high,
                             .end = a->end + b->end,
                             .passed = a->doubt + b->doubt,
                             .rounded = a->terms + b->terms};
    } else if (node->operation == DPI_SUBTRACT) {
        y = (lane_enclosure){.low = a->low - b->high,
                             .high = a->high - b->low,
                             .end = a->end - b->end,
                             .passed = a->doubt + b->doubt,
                             .rounded = a->terms + b->terms};
    } else if (node->operation == DPI_MULTIPLY) {
        lane_enclose_product(a, b, node->a == node->b, &y);
        y.end = a->end * b->end;
        y.linear = lane_abs(value[node->a]) * (b->high - b->low) +
                   lane_abs(value[node->b]) * (a->high - a->low);
    } else if (node->operation == DPI_DIVIDE) {
        lane_enclose_quotient(a, b, value[index], value[node->b], &y);
    } else if (dpi_is_sinusoid(node->operation)) {
        y.end = lane_operate(node, a->end, b->end);
        lane_enclose_sinusoid(a, value[node->a], value[index], value[node->b], &y);
    } else {
        y.end = lane_operate(node, a->end, b->end);
        lane_enclose_function(node, a, value[node->a], b->end, &y);
    }
    /* A bound that is lost is no bound. Finite ones keep 0 times infinity out of what follows. */
    y.low = lane_clamp(y.low, lane_all(-DBL_MAX), lane_all(DBL_MAX));
    y.high = lane_max(lane_min(y.high, lane_all(DBL_MAX)), lane_all(-DBL_MAX));
    return y;
}

/* The powers of the step's length, and 0 past an element's last order. */
typedef struct {
    lane of[DP_MAX_DEGREE];
    int highest;
} lane_powers;

/* The range of a series. `travel` receives the sum of its terms' sizes. */
DPI_INLINE lane_range lane_range_of_series(lane start, const lane *row, const lane_powers *powers,
                                           lane *travel) {
    lane change[2] = {lane_all(0), lane_all(0)};
    lane size[2] = {lane_all(0), lane_all(0)};
    for (int n = powers->highest; n > 1; n -= 2) {
        LANE_UNROLL
        for (int k = 0; k < 2; k++) {
            const lane term = row[n - k] * powers->of[n - k];
            change[k] += term;
            size[k] += lane_abs(term);
        }
    }
    const lane total = (change[0] + change[1]) + row[1] * powers->of[1];
    *travel = (size[0] + size[1]) + lane_abs(row[1] * powers->of[1]);
    return (lane_range){start + 0.5 * (total - *travel), start + 0.5 * (total + *travel),
                        start + total, lane_all(0), lane_abs(start) + *travel};
}

/* The states are the motion itself. The sines of the angles are as good as their next
 * term, which the last two foretell. */
DPI_INLINE lane_range lane_range_of_input(const dpi_node *node, lane start, const lane *row,
                                          const lane_powers *powers, lane last) {
    lane travel;
    lane_range range = lane_range_of_series(start, row, powers, &travel);
    if (node->input ==
        DPI_TIME) { /* The next step's time is rounded, and may lie a little further. */
        const lane rounding = 2 * DBL_EPSILON * lane_abs(start);
        range.low -= lane_where(LANE_MASK(row[1] < 0), rounding);
        range.high += lane_where(LANE_MASK(row[1] > 0), rounding);
    }
    if (node->input < DPI_SIN1 || (node->flags & DPI_VARIATION)) {
        return range;
    }
    lane term[2] = {lane_all(0), lane_all(0)};
    for (int n = 3; n <= powers->highest; n += 2) {
        const lane_bits is_last = LANE_MASK(last == (double)n);
        if (lane_any(is_last)) {
            term[0] = lane_select(is_last, lane_abs(row[n - 1] * powers->of[n - 1]), term[0]);
            term[1] = lane_select(is_last, lane_abs(row[n] * powers->of[n]), term[1]);
        }
    }
    const lane size = travel + lane_abs(start) + DBL_MIN;
    const lane ratio =
        lane_rough_exp2(lane_rough_log2((term[0] + term[1]) / size + 1e-290) / (last - 1.0));
    range.doubt = lane_max(ratio * (term[1] + ratio * term[0]) - LANE_ROUNDING * size, lane_all(0));
    const lane most = lane_all(node->input < DPI_SIN_RATE1 ? 1 : DBL_MAX);
    range.low = lane_max(range.low - range.doubt, -most);
    range.high = lane_min(range.high + range.doubt, most);
    range.end = lane_clamp(range.end, range.low, range.high);
    return range;
}

/* The rule itself, for an operation that is not linear in what varies. */
DPI_INLINE lane lane_doubt_of(const lane_enclosure *y, const lane_range *series, lane travel) {
    const lane width = y->high - y->low;
    const lane rounding = LANE_ROUNDING * (lane_abs(series->end) + travel + y->rounded);
    const lane miss = lane_abs(y->end - series->end);
    const lane_bits seen =
        ~y->singular & LANE_MASK(width <= LANE_SLACK * (travel + y->linear + rounding));
    const lane if_seen = lane_max(lane_all(0), miss - rounding) + lane_min(y->passed, width);
    return lane_select(seen, if_seen, width + travel + miss);
}

DPI_INLINE lane_range lane_range_of_operation(const dpi_tape *tape, int index, const lane_range *a,
                                              const lane_range *b, const lane *pool,
                                              const lane_powers *powers, lane_doubts *doubts) {
    const dpi_node *node = &tape->node[index];
    lane_enclosure y = lane_enclose(node, index, a, b, pool);
    const bool a_varies = (tape->node[node->a].flags & DPI_VARIES) != 0;
    const bool b_varies = (tape->node[node->b].flags & DPI_VARIES) != 0;
    const bool is_linear = node->operation < DPI_MULTIPLY ||
                           (node->operation <= DPI_DIVIDE && !b_varies) ||
                           (node->operation == DPI_MULTIPLY && !a_varies);
    lane_range range = {y.low, y.high, y.end, y.passed, y.rounded};
    if ((node->flags & DPI_OWN_ROW) && (!is_linear || (node->flags & DPI_RANGED))) {
        lane travel;
        range = lane_range_of_series(pool[index], &pool[node->row], powers, &travel);
        if (node->operation >=
            DPI_POWER) { /* Only a slope that the series shows excuses anything. */
            y.rounded = lane_min(LANE_SLACK * travel * a->terms / (a->high - a->low), y.rounded);
        }
        range.doubt = is_linear ? y.passed : lane_doubt_of(&y, &range, travel);
        range.terms = lane_max(y.rounded, lane_min(range.terms, lane_max(-y.low, y.high)));
        range.low = lane_clamp(range.low - range.doubt, y.low, y.high);
        range.high = lane_max(lane_min(range.high + range.doubt, y.high), y.low);
    }
    if (node->operation == DPI_DIVIDE && (node->flags & DPI_VARIATION) && !is_linear) {
        /* This variation stands in for others, whose rounding it may lack. Rounding grows from
         * order to order unless the divisor changes by less than itself. */
        const lane_bits grows = LANE_MASK(b->high - b->low > lane_abs(pool[node->b]));
        range.low = lane_select(grows, lane_all(-DBL_MAX), range.low);
        range.high = lane_select(grows, lane_all(DBL_MAX), range.high);
        range.doubt = lane_select(grows, lane_all(DBL_MAX), range.doubt);
    }
    if (lane_any(y.singular)) {
        /* What stays on a singular point, to within rounding, has the value that it started with.
         */
        const lane_range *moved = node->operation == DPI_DIVIDE ? b : a;
        const lane_bits stays =
            y.singular & LANE_MASK(lane_size_of(moved) <= LANE_ROUNDING * moved->terms);
        range = (lane_range){
            lane_select(stays, pool[index], range.low), lane_select(stays, pool[index], range.high),
            lane_select(stays, pool[index], range.end), lane_where(~stays, range.doubt),
            lane_select(stays, lane_abs(pool[index]), range.terms)};
        const lane_bits unbounded =
            y.singular & ~stays & LANE_MASK(lane_size_of(&range) == DBL_MAX);
        if (index < tape->written_end && !(node->flags & DPI_LENIENT)) {
            doubts->pole = lane_select(unbounded & LANE_MASK(doubts->pole == 0), lane_all(index),
                                       doubts->pole);
        }
    }
    range.end = lane_clamp(range.end, range.low, range.high);
    range.doubt = lane_min(range.doubt, lane_all(DBL_MAX));
    range.terms =
        lane_where(LANE_MASK(range.doubt < DBL_MAX) & lane_is_finite(range.terms), range.terms);
    return range;
}

/* A switch is found on its argument's series, which must be right unless it stays clear of the
 * edges. The step ends at the switch, so the argument stays between them. */
DPI_INLINE void lane_check_switch(const dpi_node *node, lane value, lane_range *a,
                                  lane_doubts *doubts) {
    lane edge[2];
    lane_find_edges(node, value, edge);
    const lane width = a->high - a->low;
    const lane_bits clear = LANE_MASK(a->low > edge[0]) & LANE_MASK(a->high < edge[1]);
    const lane share = lane_select(LANE_MASK(a->doubt < width), a->doubt / width, lane_all(1));
    doubts->switches = lane_max(
        lane_where(~clear & LANE_MASK(a->doubt > DPI_SMALLEST_VALUE), share), doubts->switches);
    doubts->near_edge |=
        LANE_MASK(lane_min(a->end - edge[0], edge[1] - a->end) <= LANE_NEAR_EDGE * width) &
        LANE_MASK(width > 0);
    a->low = lane_clamp(a->low, edge[0], edge[1]);
    a->high = lane_clamp(a->high, edge[0], edge[1]);
    a->end = lane_clamp(a->end, a->low, a->high);
}

DPI_INLINE lane_range lane_range_at(const dpi_tape *tape, int index, const lane *pool) {
    const dpi_node *node = &tape->node[index];
    if (!(node->flags & DPI_VARIES)) {
        return (lane_range){pool[index], pool[index], pool[index], lane_all(0),
                            lane_abs(pool[index])};
    }
    const lane *slot = &pool[tape->ranges + DPI_RANGE_SLOTS * node->range];
    return (lane_range){slot[0], slot[1], slot[2], slot[3], slot[4]};
}

DPI_INLINE void lane_store_range(const dpi_tape *tape, const dpi_node *node, lane_range range,
                                 lane *pool) {
    lane *slot = &pool[tape->ranges + DPI_RANGE_SLOTS * node->range];
    slot[0] = range.low;
    slot[1] = range.high;
    slot[2] = range.end;
    slot[3] = range.doubt;
    slot[4] = range.terms;
}

/* Books the doubt of node n under each drive that it is a part of. */
DPI_OUTLINE void lane_book_doubt(const dpi_tape *tape, int n, lane doubt, lane_doubts *doubts) {
    const bool varied = (tape->node[n].flags & DPI_VARIATION) != 0;
    for (int part = DPI_EXTRA_RATE; part < DPI_FX1; part++) {
        const int output = tape->output[part];
        if (n != (varied ? tape->node[output].variation : output)) {
            continue;
        }
        *(part < DPI_PURE1 ? &doubts->extra[varied][part - DPI_EXTRA_RATE]
          : varied         ? &doubts->variation
                           : &doubts->torque) += doubt;
    }
}

/* The doubts of a step of length x. The series go up to the odd order `highest`, and each
 * element's up to `last`. */
DPI_OUTLINE void lane_find_doubts(const dpi_tape *tape, lane x, int highest, lane last, lane *pool,
                                  lane_doubts *doubts) {
    lane_powers powers;
    powers.highest = highest;
    powers.of[1] = x;
    lane odd = x;
    for (int n = 3; n <= highest; n += 2) {
        const lane_bits counts = LANE_MASK(last >= (double)n);
        powers.of[n - 1] = lane_where(counts, odd * x);
        odd *= x * x;
        powers.of[n] = lane_where(counts, odd);
    }
    doubts->torque = doubts->variation = doubts->switches = doubts->pole = lane_all(0);
    doubts->near_edge = (lane_bits){0};
    for (int v = 0; v < tape->extra; v++) {
        doubts->extra[0][v] = doubts->extra[1][v] = lane_all(0);
    }
    for (int n = DPI_FIXED_NODES; n < tape->node_count; n++) {
        const dpi_node *node = &tape->node[n];
        if (!(node->flags & DPI_CHECKED)) {
            continue;
        }
        if (!(node->flags & DPI_VARIES)) {
            if (lane_is_watched(tape, node)) {
                lane_range a = lane_range_at(tape, node->a, pool);
                lane_check_switch(node, pool[n], &a, doubts);
                lane_store_range(tape, &tape->node[node->a], a, pool);
            }
            continue;
        }
        lane_range range;
        if (node->input != DPI_INPUT_COUNT) {
            range = lane_range_of_input(node, pool[n], &pool[node->row], &powers, last);
            if (node->operation >= DPI_SIN) { /* It has the rounding of its wrapped angle. */
                range.terms += lane_min(lane_abs(pool[node->a]), lane_all(4));
            }
        } else {
            const lane_range a = lane_range_at(tape, node->a, pool);
            const lane_range b = lane_range_at(tape, dpi_second_operand(node), pool);
            range = lane_range_of_operation(tape, n, &a, &b, pool, &powers, doubts);
        }
        lane_store_range(tape, node, range, pool);
        if ((node->flags & DPI_TORQUE) && tape->extra > 0) {
            lane_book_doubt(tape, n, range.doubt, doubts);
        } else if (node->flags & DPI_TORQUE) {
            *(node->flags & DPI_VARIATION ? &doubts->variation : &doubts->torque) += range.doubt;
        }
    }
}

#endif
