/* The Taylor series of the tangent equations, on top of that of the motion.
 *
 * With d = dtheta1 - dtheta2, u_i = s w_i and v_i = c w_i, the equations of model.h vary by
 *
 *   d(steady torque) = (force_y cos(theta_i) - force_x sin(theta_i)) dtheta_i
 *   d(v_i)           = c dw_i - u_i d
 *   d(s w_1 w_2)     = v_1 w_2 d + u_2 dw_1 + u_1 dw_2
 *   d(u_i)           = s dw_i + v_i d
 *
 * That makes nine Cauchy products an order, and four more for the last line, which only a magnetic
 * field needs. The series start from the identity. LANE_COLUMNS of its columns share a vector. */
#ifndef LANE_TANGENT_H
#define LANE_TANGENT_H

#include "analysis/tangent.h"
#include "methods/taylor_lanes.h"

#if LANE_COLUMNS == 1
typedef double lane_columns;
#else
typedef double lane_columns __attribute__((vector_size(8 * LANE_COLUMNS)));
#endif
enum { LANE_PASSES = 4 / LANE_COLUMNS };

/* One order of the motion's series that multiply the tangent's. */
typedef struct {
    double stiffness[2];
    double u[2];
    double v[2];
    double s;
    double c;
    double v1_w2;
    double w2;
} lane_factor;

/* One order of the tangent's series. */
typedef struct {
    lane_columns angle[2];
    lane_columns rate[2];
    lane_columns difference;
} lane_variation;

DPI_INLINE void lane_record_factor(const lane_coefficients *k, const lane_term *term,
                                   const lane_products *products, lane_factor *factor) {
    lane stiffness[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        stiffness[i] = lane_steady_torque(k, i, term->pose.cos[i], -term->pose.sin[i]);
    }
    memcpy(factor->stiffness, stiffness, sizeof stiffness);
    memcpy(factor->u, products->s_rate, sizeof factor->u);
    memcpy(factor->v, products->c_rate, sizeof factor->v);
    factor->s = LANE_AT(term->pose.s, 0);
    factor->c = LANE_AT(term->pose.c, 0);
    factor->w2 = LANE_AT(LANE_SECOND(term->rate), 0);
}

/* The sums that make one order of the varied terms. */
typedef struct {
    lane_columns steady[2];
    lane_columns v[2];
    lane_columns exchange;
} lane_varied;

DPI_INLINE void lane_add_varied(const lane_factor *f, const lane_variation *x, lane_varied *sum) {
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        sum->steady[i] += f->stiffness[i] * x->angle[i];
        sum->v[i] += f->c * x->rate[i] - f->u[i] * x->difference;
    }
    sum->exchange += f->v1_w2 * x->difference + (f->u[1] * x->rate[0] + f->u[0] * x->rate[1]);
}

/* Order n of the varied drag, friction and Lorentz force on link i. */
DPI_INLINE lane_columns lane_varied_velocity_torque(const dpi_coefficients *k, int i, int n,
                                                    const lane_factor *factor,
                                                    const lane_variation *series,
                                                    const lane_varied *varied) {
    const int j = 1 - i;
    lane_columns u = {0};
    if (k->lorentz[i] != 0) {
        for (int m = 0; m <= n; m++) {
            u += factor[n - m].s * series[m].rate[j] + factor[n - m].v[j] * series[m].difference;
        }
    }
    return (k->friction[i] * series[n].rate[j] - k->damping[i] * series[n].rate[i]) -
           (k->drag[i] * varied->v[j] + k->lorentz[i] * u);
}

/* Fills in orders 1 to `order` from order 0. */
DPI_INLINE void lane_expand_tangent(const dpi_model *model, const lane_factor *factor, int order,
                                    double unit, lane_variation *series) {
    const dpi_coefficients *k = &model->coefficients;
    const double per_det = 1 / (k->aligned_det[0] + k->det_growth[0] * factor->s * factor->s);
    const double across[2] = {k->coupling[0] * factor->c, k->coupling[1] * factor->c};
    lane_varied varied = {0};
    lane_add_varied(factor, series, &varied);
    for (int n = 1; n <= order; n++) {
        const double integrate = unit * lane_reciprocal[n];
        lane_variation next;
        lane_columns momentum[2];
        LANE_UNROLL
        for (int i = 0; i < 2; i++) {
            momentum[i] = varied.steady[i] - k->twist[i] * varied.exchange;
            if (model->terms & DPI_VELOCITY_TERMS) {
                momentum[i] += lane_varied_velocity_torque(k, i, n - 1, factor, series, &varied);
            }
            next.angle[i] = series[n - 1].rate[i] * integrate;
        }
        next.difference = next.angle[0] - next.angle[1];

        /* Oldest first, so that only the last terms wait for the order before. */
        varied = (lane_varied){0};
        for (int m = 0; m < n; m++) {
            lane_add_varied(&factor[n - m], &series[m], &varied);
        }
        /* With the known part of d(v_j) moved across, the momenta are linear in the new rates. */
        LANE_UNROLL
        for (int i = 0; i < 2; i++) {
            momentum[i] = momentum[i] * integrate -
                          k->coupling[i] * (varied.v[1 - i] - factor->u[1 - i] * next.difference);
        }
        /* By back-substitution, so that a light link 1 keeps its rounding to itself. */
        next.rate[0] = per_det * (momentum[0] - across[0] * momentum[1]);
        next.rate[1] = momentum[1] - across[1] * next.rate[0];
        lane_add_varied(factor, &next, &varied);
        series[n] = next;
    }
}

/* The step in units that the tangent allows. The motion's own series cannot tell: at an equilibrium
 * or in rigid rotation it ends early, while displacements still swing or grow. */
DPI_INLINE double lane_tangent_reach(const dpi_taylor_plan *plan, double unit,
                                     const lane_variation *series) {
    lane radius = lane_all(64);
    for (int n = plan->order - 3; n <= plan->order; n++) {
        double rates[2 * LANE_COLUMNS];
        memcpy(rates, series[n].rate, sizeof rates);
        lane size = lane_all(0);
        for (int e = 0; e < 2 * LANE_COLUMNS; e++) {
            size = lane_max(size, lane_abs(lane_all(rates[e])));
        }
        size = lane_max(size * lane_abs(lane_all(unit)), lane_all(1e-300));
        radius = lane_min(radius, lane_rough_log2(size) * (-1.0 / n));
    }
    return LANE_AT(lane_rough_exp2(radius + plan->log2_stride), 0);
}

/* The sum at x, as the columns of `transition` from `first` on. */
DPI_INLINE void lane_sum_tangent(const lane_variation *series, int order, double x, int first,
                                 dpi_matrix *transition) {
    lane_variation sum = series[order];
    for (int n = order - 1; n >= 0; n--) {
        LANE_UNROLL
        for (int i = 0; i < 2; i++) {
            sum.angle[i] = sum.angle[i] * x + series[n].angle[i];
            sum.rate[i] = sum.rate[i] * x + series[n].rate[i];
        }
    }
    for (int i = 0; i < 2; i++) {
        memcpy(&transition->at[i][first], &sum.angle[i], sizeof sum.angle[i]);
        memcpy(&transition->at[2 + i][first], &sum.rate[i], sizeof sum.rate[i]);
    }
}

/* Order n of the motion, and of its factors. */
DPI_INLINE void lane_extend_motion(const lane_coefficients *k, unsigned terms, int n,
                                   lane_series *series, lane_products *products, lane_stored *dense,
                                   lane_factor *factor) {
    lane_extend_series(k, terms, false, n, series, products, &series->term[n],
                       dense + (size_t)(n - 1) * LANE_VARIABLES);
    lane_record_factor(k, &series->term[n], products, &factor[n]);
    double v1_w2 = 0;
    for (int m = 0; m <= n; m++) {
        v1_w2 += factor[m].v[0] * factor[n - m].w2;
    }
    factor[n].v1_w2 = v1_w2;
}

/* As lane_taylor_step, but it keeps the factors. Returns the length that the motion allows. */
DPI_INLINE double lane_expand_motion(const dpi_stepper *stepper, double direction,
                                     lane_stored *dense, lane_factor *factor, double *unit) {
    lane_coefficients k;
    lane_state state;
    memcpy(&k, &stepper->model->coefficients, sizeof k);
    memcpy(&state, &stepper->start, sizeof state);
    const int order = stepper->taylor.order;

    lane_series series;
    lane_products products = lane_begin_series(&k, &state, &series);
    const lane longest = lane_choose_unit(&k, direction, &series);
    lane_record_factor(&k, &series.term[0], &products, &factor[0]);
    factor[0].v1_w2 = factor[0].v[0] * factor[0].w2;
    for (int n = 1; n <= 4 || n <= order; n++) { /* The choice of step reads four orders. */
        lane_extend_motion(&k, stepper->model->terms, n, &series, &products, dense, factor);
    }
    *unit = LANE_AT(series.unit, 0);
    const lane reach = lane_step_in_units(&stepper->taylor, series.term[0].rate, dense);
    return LANE_AT(lane_min(longest, reach * lane_abs(series.unit)), 0);
}

DPI_INLINE void lane_tangent_step(dpi_stepper *stepper, dpi_matrix *transition) {
    dp_attempt *attempt = &stepper->attempt;
    const double span = attempt->h;
    const double direction = span > 0 ? 1 : -1;
    const int order = stepper->taylor.order;
    lane_stored *dense = (lane_stored *)attempt->dense;
    lane_factor factor[DP_MAX_DEGREE + 1];
    double unit = 0;
    double length = lane_expand_motion(stepper, direction, dense, factor, &unit);
    length = length > direction * span ? direction * span : length;

    /* Rates are displaced by one radian a unit, so that all columns are of a size. */
    const double per_unit = 1 / (direction * unit);
    const dpi_matrix start = {
        {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, per_unit, 0}, {0, 0, 0, per_unit}}};
    lane_variation series[LANE_PASSES][DP_MAX_DEGREE + 1];
    for (int pass = 0; pass < LANE_PASSES; pass++) {
        lane_variation *first = series[pass];
        for (int i = 0; i < 2; i++) {
            memcpy(&first->angle[i], &start.at[i][pass * LANE_COLUMNS], sizeof first->angle[i]);
            memcpy(&first->rate[i], &start.at[2 + i][pass * LANE_COLUMNS], sizeof first->rate[i]);
        }
        first->difference = first->angle[0] - first->angle[1];
        lane_expand_tangent(stepper->model, factor, order, unit, first);
        const double reach = lane_tangent_reach(&stepper->taylor, unit, first) * (direction * unit);
        length = length > reach ? reach : length;
    }

    lane change[LANE_VARIABLES];
    lane_dense_change(dense, order, lane_all(length * per_unit), change);
    memcpy(attempt->change, change, sizeof change);
    for (int pass = 0; pass < LANE_PASSES; pass++) {
        lane_sum_tangent(series[pass], order, length * per_unit, pass * LANE_COLUMNS, transition);
    }
    for (int v = 0; v < 4; v++) {
        transition->at[v][2] *= direction * unit;
        transition->at[v][3] *= direction * unit;
    }
    attempt->h = direction * length;
    attempt->unit = unit;
    attempt->degree = order;
}

#endif
