/* A tape's Taylor series above order 0, by the one instruction of tape.h. */
#ifndef LANE_ORDERS_H
#define LANE_ORDERS_H

#include "formula/values_lanes.h"

DPI_INLINE lane *lane_at(lane *pool, dpi_place place) {
    return (lane *)((char *)pool + (size_t)place * LANE_WIDTH);
}

/* The inner terms of `count` Cauchy products, side by side so that none waits for its own sum. */
DPI_INLINE void lane_add_up(const dpi_sum *sum, int count, int n, const double weight[2],
                            lane *pool) {
    const lane *p[4];
    const lane *q[4];
    lane total[4];
    LANE_UNROLL
    for (int j = 0; j < count; j++) {
        p[j] = lane_at(pool, sum[j].p);
        q[j] = lane_at(pool, sum[j].q);
        total[j] = n % 2 == 0 ? p[j][n / 2] * q[j][n / 2] : lane_all(0);
    }
    /* From the middle outward, so that the newest coefficients are needed last. */
    for (ptrdiff_t low = (n - 1) / 2, high = n / 2 + 1; low > 0; low--, high++) {
        LANE_UNROLL
        for (int j = 0; j < count; j++) {
            total[j] += p[j][low] * q[j][high] + p[j][high] * q[j][low];
        }
    }
    LANE_UNROLL
    for (int j = 0; j < count; j++) {
        lane_at(pool, sum[j].y)[n] =
            total[j] * (*lane_at(pool, sum[j].cm) * weight[sum[j].per_order]);
    }
}

/* The sums of order n, which need only the orders below. `per_n` is 1 / n. */
DPI_INLINE void lane_begin_order(const dpi_tape *tape, const dpi_program *program, int n,
                                 double per_n, lane *pool) {
    const double weight[2] = {1, per_n};
    const dpi_sum *sum = &tape->sum[program->first_sum];
    const dpi_sum *end = &tape->sum[program->sum_end];
    for (; end - sum >= 4; sum += 4) {
        lane_add_up(sum, 4, n, weight, pool);
    }
    if (end - sum >= 2) {
        lane_add_up(sum, 2, n, weight, pool);
        sum += 2;
    }
    if (sum != end) {
        lane_add_up(sum, 1, n, weight, pool);
    }
    pool[DPI_ORDER] = lane_all(n);
}

/* The rest of order n, once the inputs have theirs. */
DPI_INLINE void lane_finish_order(const dpi_tape *tape, const dpi_program *program, int n,
                                  lane *pool) {
    lane *newest = &pool[n];
    const dpi_instruction *end = &tape->instruction[program->end];
    for (const dpi_instruction *work = &tape->instruction[program->first]; work != end; work++) {
        *lane_at(newest, work->y) =
            (*lane_at(newest, work->sum) + *lane_at(pool, work->cb) * *lane_at(newest, work->b)) +
            *lane_at(pool, work->ca) * *lane_at(newest, work->a);
    }
}

/* The orders from 1 to an even `order` of the nodes that need only the clock, which gains `unit`
 * per x. A sine of time obeys y'' = -frequency^2 y. */
DPI_INLINE void lane_expand_clock(const dpi_tape *tape, lane unit, int order, const double *per_n,
                                  lane *pool) {
    for (int n = 1; n <= order; n++) {
        pool[tape->zero_row + n] = lane_all(0);
    }
    for (int w = 0; w < tape->clock_end; w++) {
        const dpi_instruction *work = &tape->instruction[w];
        const lane first = *lane_at(pool, work->ca);
        const lane second = *lane_at(pool, work->cb);
        lane *y = lane_at(pool, work->y);
        if (w >= tape->oscillator_end) {
            for (int n = 1; n <= order; n++) {
                y[n] = second * lane_at(pool, work->b)[n] + first * lane_at(pool, work->a)[n];
            }
            continue;
        }
        const lane curvature = -(second * unit) * (second * unit);
        lane odd = first * unit;
        lane even = *lane_at(pool, work->sum);
        for (int n = 2; n <= order; n += 2) {
            y[n - 1] = odd;
            y[n] = even = even * (curvature * (per_n[n] * per_n[n - 1]));
            odd *= curvature * (per_n[n] * per_n[n + 1]);
        }
    }
}

/* A switch whose argument starts on an edge takes the side that the argument is about to go to.
 * If it would be held still there, the switch goes back, so that short steps first take the
 * argument off the edge: later steps could not otherwise tell which side it is on. `last` is each
 * element's highest order. Gives the elements in which one changed. */
DPI_INLINE lane_bits lane_choose_sides(const dpi_tape *tape, int highest, lane last, lane *pool) {
    lane_bits changed = {0};
    for (int s = tape->leaf_end; s < tape->written_end; s++) {
        const dpi_node *node = &tape->node[s];
        if (!lane_is_watched(tape, node)) {
            continue;
        }
        const lane a = pool[node->a];
        const lane_bits on_edge =
            LANE_MASK(a == (node->operation == DPI_FLOOR ? lane_floor(a) : lane_all(0)));
        if (!lane_any(on_edge)) {
            continue;
        }
        lane side = lane_all(0);
        for (int n = highest; n >= 1; n--) {
            const lane term = pool[tape->node[node->a].row + n];
            side = lane_select(LANE_MASK(lane_abs(term) > 0) & LANE_MASK(last >= (double)n),
                               lane_sign(term), side);
        }
        const lane chosen = lane_operate(node, a + 0.5 * side, a);
        const lane_bits is_free = LANE_MASK(pool[s] == lane_operate(node, a, a));
        const lane_bits now =
            on_edge & (is_free | LANE_MASK(side == 0)) & LANE_MASK(chosen != pool[s]);
        pool[s] = lane_select(now, chosen, pool[s]);
        changed |= now;
    }
    return changed;
}

#endif
