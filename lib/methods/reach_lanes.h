/* How far a formula's series can be trusted. The rates' own series show most limits, but not that
 * of a force which is still too faint to matter. Lengths here are in the step's x. */
#ifndef LANE_REACH_H
#define LANE_REACH_H

#include "math/guard_lanes.h"
#include "methods/taylor.h"
#include "model/expansion_lanes.h"

/* log2 of a series' radius of convergence, from its orders up to `last`. `size` is a least scale.
 */
DPI_OUTLINE lane lane_log2_radius(const lane *series, int last, lane size) {
    lane low[3];
    LANE_UNROLL
    for (int n = 0; n < 3; n++) {
        low[n] = lane_rough_log2(
            lane_max(lane_abs(series[n]), n == 0 ? size + 1e-300 : lane_all(1e-300)));
    }
    lane radius = lane_all(64);
    LANE_UNROLL
    for (int n = last - 3; n <= last; n++) {
        const lane high = lane_rough_log2(lane_abs(series[n]));
        const lane own = lane_max((low[0] - high) * lane_reciprocal[n],
                                  lane_max((low[1] - high) * lane_reciprocal[n - 1],
                                           (low[2] - high) * lane_reciprocal[n - 2]));
        radius = lane_select(LANE_MASK(series[n] == 0), radius, lane_min(radius, own));
    }
    return radius;
}

/* Far out on a tail, an exponential's series says nothing of its peak. So its argument may cover
 * only half of the way there. */
DPI_INLINE lane lane_tail_reach(const dpi_node *node, const lane *pool, int degree, lane end) {
    const lane *argument = &pool[node->a];
    const bool two_tails = node->operation == DPI_TANH || node->flags == DPI_SATURATES;
    const lane toward = two_tails ? -lane_sign(argument[0]) : lane_all(1);
    lane guard[DP_MAX_DEGREE + 1];
    guard[0] = lane_max(0.5 * lane_abs(argument[0]), lane_all(7));
    for (int n = 1; n <= degree; n++) {
        guard[n] = -toward * argument[n];
    }
    return lane_first_violation(guard, degree, end, ~(lane_bits){0});
}

/* Shortens `x`. A pole within `at_pole` becomes the expansion's fault. */
DPI_INLINE lane lane_formula_reach(const dpi_tape *tape, const dpi_taylor_plan *plan, lane x,
                                   lane at_pole, lane_expansion *expansion) {
    const lane *pool = expansion->pool;
    const int order = plan->order;
    for (int w = 0; w < tape->watched_count; w++) {
        const dpi_node *node = &tape->node[tape->watched[w]];
        if (node->operation == DPI_EXP || node->operation == DPI_TANH) {
            x = lane_min(x, lane_tail_reach(node, pool, order, x));
        } else if (node->operation != DPI_SIGN) {
            const lane radius =
                lane_rough_exp2(lane_log2_radius(&pool[node->at], order, lane_all(0)));
            const lane_bits has_pole =
                LANE_MASK((node->operation == DPI_POWER
                               ? pool[node->b]
                               : lane_all(node->operation == DPI_DIVIDE ? -1 : 1)) < 0);
            expansion->fault = lane_select(has_pole & LANE_MASK(radius < at_pole) &
                                               LANE_MASK(expansion->fault == 0),
                                           lane_all(tape->watched[w]), expansion->fault);
            x = lane_min(x, 0.5 * radius);
        } else if (node->flags != DPI_POLE) {
            /* From rest, an argument may vanish to a high order. Its later terms then give its
             * size. */
            lane size = lane_all(0);
            for (int n = 3; n <= order / 2 + 1; n++) {
                size = lane_max(size, 0x1p-40 * lane_abs(pool[node->a + n]));
            }
            x = lane_min(x, lane_rough_exp2(lane_log2_radius(&pool[node->a], order, size) +
                                            plan->log2_stride));
        }
    }
    for (int j = 0; j < 2 && expansion->holds; j++) {
        const lane_mode *mode = &expansion->mode;
        const lane room = lane_min(mode->high[j] - mode->torque[j], mode->torque[j] - mode->low[j]);
        const lane radius =
            lane_log2_radius(expansion->holding[j], order - 1, lane_min(room, lane_all(1e300)));
        x = lane_select(mode->held[j], lane_min(x, lane_rough_exp2(radius + plan->log2_stride)), x);
    }
    return x;
}

/* The torques that the formula gives at x, less those of its series. */
DPI_INLINE lane lane_formula_residual(const lane_model *model, int order, lane t,
                                      const lane_state *state, const lane_stored *dense, lane x,
                                      const lane_expansion *expansion) {
    lane *pool = expansion->pool;
    const dpi_tape *tape = model->tape;
    lane y[LANE_VARIABLES];
    lane_state end;
    lane_pose pose;
    lane input[DPI_INPUT_COUNT];
    lane_dense_change(dense, order, x, y);
    lane_move_state(state, y, &end);
    lane_find_pose(end.y, lane_all(0), &pose);
    lane_unwrap_state(&end, y);
    lane_inputs_at(t, y, &pose, input);
    for (int n = 0; n < tape->node_count; n++) {
        if (tape->node[n].degree > 0) {
            lane_find_value(&tape->node[n], model->p, input, tape->order + 1, true, pool);
        }
    }
    lane sum[LANE_LINKS] = {0};
    for (int n = order; n >= 0; n--) {
        LANE_FOR_LINKS (i) {
            sum[i] *= x;
        }
        lane_add_formula_torques(model->k, &expansion->parts, true, expansion->series.term, n, sum);
    }
    lane trial[2];
    for (int i = 0; i < 2; i++) {
        const dpi_node *node = &tape->node[tape->output[DPI_Q1 + i]];
        trial[i] = pool[node->at + (node->degree > 0 ? tape->order + 1 : 0)];
    }
    lane residual[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        const lane value = model->k->per_inertia[i] * LANE_BY_LINK(i, trial[0], trial[1]);
        residual[i] = lane_max(lane_all(0), lane_abs(value - sum[i]) - 0x1p-40 * lane_abs(sum[i]));
    }
    return LANE_FIRST(residual) + LANE_SECOND(residual);
}

/* A high power such as t^30 hides from every order near its zero, so only its value at the step's
 * end gives it away. */
DPI_RARE lane lane_sparse_reach(const lane_model *model, const dpi_taylor_plan *plan, lane t,
                                const lane_state *state, const lane_stored *dense, lane x,
                                lane shortest, const lane_expansion *expansion) {
    const lane unit = expansion->series.unit;
    const lane speed = lane_largest(&state->y[LANE_LINKS]);
    for (lane_bits doubted = LANE_MASK(x > shortest); lane_any(doubted);) {
        lane change[LANE_VARIABLES];
        lane_dense_change(dense, plan->order, x, change);
        const lane allowed =
            64 * plan->aim * (speed + lane_largest(&change[LANE_LINKS])) + DPI_SMALLEST_VALUE;
        const lane residual =
            lane_formula_residual(model, plan->order, t + x * unit, state, dense, x, expansion);
        doubted &= ~LANE_MASK(residual * x * lane_abs(unit) <= allowed) & LANE_MASK(x > shortest);
        x = lane_select(doubted, 0.6 * x, x);
    }
    return x;
}

#endif
