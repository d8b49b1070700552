/* The variation of a formula where it has no slope.
 *
 * A force F that jumps when some g(t) crosses an edge does so earlier in a varied motion, by the
 * time dg / g'. That is an impulse of (F after - F before) dg / g'. The same holds for a layer that
 * is too thin to resolve. So across one instant each node has a change D, and an impulse I, which
 * is the integral of its variation over time:
 *
 * - A node that follows its slope has I = D dy / y', if D has any digits at all.
 * - A switch, or a function that leaves its slope, is *abrupt*. It has its argument's I / D.
 * - Whatever has an abrupt operand is abrupt too. Sums, products and quotients pass impulses on as
 *   they pass changes on, with the means of the two sides for their factors.
 *
 * So jumps that coincide each keep their own timing. But a node that was at rest has none, as in
 * sign(omega1) before a push: it changes because of the first jump, and takes that one's, or
 * else that of the switch just before. */
#ifndef LANE_JUMPS_H
#define LANE_JUMPS_H

#include "formula/values_lanes.h"

/* A change has digits if it is this share of the value, and a node leaves its slope by as much. */
#define LANE_NOTICEABLE 0x1p-24

/* A displacement that leaves an edge, and is too small to bend a smooth force. */
#define LANE_TINY_SHIFT 0x1p-40

typedef struct {
    const dpi_tape *tape;
    const lane *before; /* With the values of the variation. */
    const lane *after;
    const lane *rate; /* By time, before. */
    lane *impulse;    /* NaN for a node that is not abrupt. */
    lane lead;        /* Of the nodes that were at rest. NaN until it is known. */
} lane_instant;

DPI_INLINE lane lane_change_across(const lane_instant *instant, int n) {
    const lane change = instant->after[n] - instant->before[n];
    return lane_where(lane_is_finite(change), change);
}

DPI_INLINE lane_bits lane_is_noticeable(const lane_instant *instant, int n) {
    return LANE_MASK(lane_abs(lane_change_across(instant, n)) >
                     LANE_NOTICEABLE * lane_abs(instant->after[n]));
}

DPI_INLINE lane lane_mean_across(const lane_instant *instant, int n) {
    return 0.5 * (instant->after[n] + instant->before[n]);
}

/* How much earlier the varied motion gives a node its value. */
DPI_INLINE lane lane_lead_of(const lane_instant *instant, int n) {
    const lane variation = instant->before[instant->tape->node[n].variation];
    const lane own = lane_select(LANE_MASK(instant->rate[n] == 0), instant->lead,
                                 variation * lane_safe_reciprocal(instant->rate[n]));
    return lane_select(lane_is_nan(instant->impulse[n]), own,
                       instant->impulse[n] / lane_change_across(instant, n));
}

DPI_OUTLINE lane lane_impulse_of(const lane_instant *instant, int n) {
    const lane change = lane_change_across(instant, n);
    const lane_bits counts = ~lane_is_nan(instant->impulse[n]) | lane_is_noticeable(instant, n);
    return lane_where(counts & LANE_MASK(change != 0), change * lane_lead_of(instant, n));
}

/* Where a node's change is not the one that its slope by the operand `by` gives. */
DPI_INLINE lane_bits lane_leaves_slope(const lane_instant *instant, int n, int by) {
    const lane change = lane_change_across(instant, n);
    const lane expected = instant->rate[n] * lane_safe_reciprocal(instant->rate[by]) *
                          lane_change_across(instant, by);
    return LANE_MASK(lane_abs(change - expected) >
                     LANE_NOTICEABLE * lane_abs(change) +
                         4 * DBL_EPSILON * lane_abs(instant->after[n]));
}

DPI_INLINE lane lane_impulse_of_operation(const lane_instant *instant, int n, lane_bits *abrupt) {
    const dpi_node *node = &instant->tape->node[n];
    const lane change = lane_change_across(instant, n);
    *abrupt = ~lane_is_nan(instant->impulse[node->a]);
    if (node->operation > DPI_DIVIDE) {
        *abrupt |= lane_leaves_slope(instant, n, node->a);
        return change * lane_lead_of(instant, node->a);
    }
    *abrupt |= ~lane_is_nan(instant->impulse[node->b]);
    const lane a = lane_impulse_of(instant, node->a);
    const lane b = lane_impulse_of(instant, node->b);
    if (node->operation == DPI_MULTIPLY) {
        *abrupt |= LANE_MASK(
            lane_abs(lane_change_across(instant, node->a) * lane_change_across(instant, node->b)) >
            LANE_NOTICEABLE * lane_abs(change));
        return a * lane_mean_across(instant, node->b) + b * lane_mean_across(instant, node->a);
    }
    if (node->operation != DPI_DIVIDE) {
        return node->operation == DPI_ADD ? a + b : a - b;
    }
    const lane divisor = lane_mean_across(instant, node->b);
    *abrupt |= lane_leaves_slope(instant, n, node->b) &
               LANE_MASK(lane_abs(lane_change_across(instant, node->b)) >
                         LANE_NOTICEABLE * lane_abs(divisor));
    *abrupt |= LANE_MASK(lane_abs(change) > 0x1p-4 * lane_abs(instant->after[n])) &
               LANE_MASK(lane_abs(lane_change_across(instant, node->a)) >
                         lane_abs(instant->after[node->a]));
    return lane_select(LANE_MASK(divisor == 0), change * lane_lead_of(instant, node->a),
                       (a - lane_mean_across(instant, n) * b) / divisor);
}

/* Gives each node its impulse. The result is the lead of the first jump that has one, or NaN. */
DPI_RARE lane lane_pass_impulses(const lane_instant *instant) {
    const dpi_tape *tape = instant->tape;
    lane first = lane_all(NAN);
    for (int n = 0; n < tape->written_end; n++) {
        lane_bits abrupt = {0};
        const lane found =
            n < tape->leaf_end ? lane_all(0) : lane_impulse_of_operation(instant, n, &abrupt);
        const lane change = lane_change_across(instant, n);
        instant->impulse[n] = lane_select(abrupt & LANE_MASK(change != 0), found, lane_all(NAN));
        first = lane_select(abrupt & lane_is_noticeable(instant, n) & ~lane_is_finite(first),
                            found / change, first);
    }
    return first;
}

/* The impulse of each drive. Gives the lead of the first jump, or NaN if none has one of its own.
 * Then the nodes that were at rest take `inherited`. */
DPI_INLINE lane lane_find_impulses(const lane_instant *given, lane inherited, lane *impulse) {
    lane_instant instant = *given;
    const lane first = lane_pass_impulses(given);
    instant.lead = lane_select(lane_is_finite(first), first, inherited);
    (void)lane_pass_impulses(&instant);
    for (int i = 0; i < 2 + instant.tape->extra; i++) {
        impulse[i] = lane_impulse_of(&instant, instant.tape->output[DPI_Q1 + i]);
    }
    return first;
}

/* The operand at whose zero, or edge, a node may have no slope; or 0. */
DPI_INLINE int lane_critical_operand(const dpi_node *node) {
    const bool is_root = node->operation == DPI_SQRT || node->operation == DPI_POWER;
    return node->operation == DPI_DIVIDE ? node->b : is_root || dpi_is_switch(node) ? node->a : 0;
}

/* Where node n lies on such a point, and stays there for the orders up to `last`. */
DPI_INLINE lane_bits lane_lies_on_edge(const dpi_tape *tape, int n, int highest, lane last,
                                       const lane *pool) {
    const dpi_node *node = &tape->node[n];
    const int operand = lane_critical_operand(node);
    if (operand == 0) {
        return (lane_bits){0};
    }
    lane_bits lies =
        LANE_MASK(pool[operand] == (node->operation == DPI_FLOOR ? pool[n] : lane_all(0)));
    for (int k = 1; k <= highest && lane_any(lies); k++) {
        lies &= LANE_MASK(pool[tape->node[operand].row + k] == 0) | LANE_MASK(last < (double)k);
    }
    return lies;
}

/* The first node that does, or 0. */
DPI_INLINE lane lane_find_edge(const dpi_tape *tape, int highest, lane last, const lane *pool) {
    lane found = lane_all(0);
    for (int n = tape->written_end - 1; n >= tape->leaf_end; n--) {
        found = lane_select(lane_lies_on_edge(tape, n, highest, last, pool), lane_all(n), found);
    }
    return found;
}

/* On an edge, the slope that the tape gives may belong to one side, or to neither. This is set
 * where the drives and their variation are the same just to either side, along the variation that
 * `pool` holds. `share` of that variation is a tiny displacement, and a variation of the torques
 * by `scale` is a modest one. It uses `saved` for the motion's values, and puts them back. */
DPI_RARE lane_bits lane_has_derivative(const dpi_tape *tape, lane share, lane scale, lane *pool,
                                       lane *saved) {
    const double agreement = 1e-5; /* The slope of |x|^1.5 is within this of 0 at 2^-40. */
    const int drives = 2 + tape->extra;
    lane torque[2 + DPI_MOST_EXTRA];
    lane slope[2 + DPI_MOST_EXTRA];
    for (int i = 0; i < drives; i++) {
        torque[i] = pool[tape->output[DPI_Q1 + i]];
        slope[i] = pool[tape->node[tape->output[DPI_Q1 + i]].variation];
        scale += i < 2 ? lane_abs(slope[i]) : lane_all(0);
    }
    memcpy(saved, pool, (size_t)tape->motion_end * sizeof *pool);
    lane_bits agrees = ~(lane_bits){0};
    for (int side = -1; side <= 1; side += 2) {
        for (int n = DPI_FIXED_NODES; n < tape->leaf_end; n++) {
            pool[n] = saved[n] + (double)side * share * pool[tape->node[n].variation];
        }
        for (int n = tape->leaf_end; n < tape->motion_end; n++) {
            (void)lane_compute(tape, n, n + 1, LANE_SWITCHES_FREE, pool);
            /* An edge that is only near is no reason to refuse, and neither is one that stays. */
            const int operand = n < tape->written_end ? lane_critical_operand(&tape->node[n]) : 0;
            const lane_bits stays =
                lane_is_nan(pool[n]) & LANE_MASK(pool[operand] == saved[operand]);
            const lane_bits was_off = lane_is_watched(tape, &tape->node[n])
                                          ? ~lane_lies_on_edge(tape, n, 0, lane_all(0), saved)
                                          : (lane_bits){0};
            pool[n] = lane_select(stays | was_off, saved[n], pool[n]);
        }
        (void)lane_compute(tape, tape->varied_leaf_end, tape->node_count, LANE_SWITCHES_FREE, pool);
        for (int i = 0; i < drives; i++) {
            const int output = tape->output[DPI_Q1 + i];
            /* An extra state has units of its own. */
            const lane modest = i < 2 ? scale
                                      : lane_abs(slope[i]) +
                                            (lane_abs(torque[i]) + 1.0) * (LANE_TINY_SHIFT / share);
            agrees &= LANE_MASK(lane_abs(pool[tape->node[output].variation] - slope[i]) <=
                                agreement * modest) &
                      LANE_MASK(lane_abs(pool[output] - torque[i]) <=
                                1024.0 * share * modest + agreement * lane_abs(torque[i]));
        }
        memcpy(pool, saved, (size_t)tape->motion_end * sizeof *pool);
        (void)lane_compute(tape, tape->varied_leaf_end, tape->node_count, LANE_SWITCHES_FREE, pool);
    }
    return agrees;
}

#endif
