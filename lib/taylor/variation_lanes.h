/* The Taylor series of a small variation of the motion: the only one, for every analysis and
 * gradient. With d = dtheta1 - dtheta2, u_i = s w_i and v_i = c w_i, the equations of model.h vary
 * by
 *
 *   d(steady torque) = (force_y cos(theta_i) - force_x sin(theta_i)) dtheta_i = stiffness dtheta_i
 *   d(v_i)           = c dw_i - u_i d
 *   d(s w_1 w_2)     = v_1 w_2 d + u_2 dw_1 + u_1 dw_2
 *   d(u_i)           = s dw_i + v_i d
 *
 * That makes nine Cauchy products an order, and four more for the last line, which only a magnetic
 * field needs. An element of a vector is a member with its own motion, or with LANE_COLUMNS one of
 * several variations of the same motion. */
#ifndef LANE_VARIATION_H
#define LANE_VARIATION_H

#include "taylor/series_lanes.h"
#include "taylor/step_lanes.h"

#if !defined(LANE_COLUMNS)
typedef lane lane_varied;
typedef lane_coefficients lane_scalar_coefficients;
#define LANE_SCALAR_OF(pair, i) ((pair)[i])
#else
#if LANE_COLUMNS == 1
typedef double lane_varied;
#else
typedef double lane_varied __attribute__((vector_size(8 * LANE_COLUMNS)));
#endif
typedef dpi_coefficients lane_scalar_coefficients;
#if LANE_WIDTH == 1
#define LANE_SCALAR_OF(pair, i) ((pair)[i])
#else
#define LANE_SCALAR_OF(pair, i) ((pair)[0][i])
#endif
#endif

/* The motion, as it multiplies a variation. */
typedef struct {
    lane_factor at[DP_MAX_DEGREE + 1];
    const lane_scalar_coefficients *k;
    unsigned terms;
    bool loaded;
    lane_scalar unit;
    lane_scalar across; /* These three are the solve of series_lanes.h. */
    lane_scalar gain[2];
    lane_scalar keep[2];
} lane_factors;

/* One order of a variation: the angles, then the rates. */
typedef lane_varied lane_varied_term[4];

/* The sums that make one order of the varied terms. */
typedef struct {
    lane_varied steady[2];
    lane_varied v[2];
    lane_varied exchange;
} lane_varied_sums;

/* Completes the factors up to `order`, which have their products already. */
DPI_INLINE void lane_complete_factors(const lane_series *series, bool loaded, int order,
                                      lane_factors *factors) {
    const lane_scalar_coefficients *k = factors->k;
    factors->loaded = loaded;
    factors->unit = LANE_SCALAR_OF(&series->unit, 0);
    factors->across = LANE_SCALAR_OF(&series->across, 0);
    for (int i = 0; i < 2; i++) {
        factors->gain[i] = LANE_SCALAR_OF(series->gain, i);
        factors->keep[i] = loaded ? LANE_SCALAR_OF(series->keep, i) : (double)i + (lane_scalar){0};
    }
    for (int n = 0; n <= order; n++) {
        const lane_pose *pose = &series->term[n].pose;
        lane_factor *factor = &factors->at[n];
        LANE_UNROLL
        for (int i = 0; i < 2; i++) {
            factor->stiffness[i] = k->force_y[i] * LANE_SCALAR_OF(pose->cos, i) -
                                   k->force_x[i] * LANE_SCALAR_OF(pose->sin, i);
        }
        factor->s = LANE_SCALAR_OF(&pose->s, 0);
        factor->c = LANE_SCALAR_OF(&pose->c, 0);
        lane_scalar sum = {0};
        for (int m = 0; m <= n; m++) {
            sum += factors->at[m].v[0] * factors->at[n - m].w[1];
        }
        factor->v1_w2 = sum;
    }
}

DPI_INLINE void lane_add_varied(const lane_factor *f, const lane_varied_term x,
                                lane_varied_sums *sum) {
    const lane_varied d = x[0] - x[1];
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        sum->steady[i] += f->stiffness[i] * x[i];
        sum->v[i] += f->c * x[2 + i] - f->u[i] * d;
    }
    sum->exchange += f->v1_w2 * d + (f->u[1] * x[2] + f->u[0] * x[3]);
}

/* Order n of the varied right-hand sides of model.h, without the loads. `sum` is at that order. */
DPI_INLINE void lane_vary_torques(const lane_factors *factors, int n, lane_varied_term *x,
                                  const lane_varied_sums *sum, lane_varied torque[2]) {
    const lane_scalar_coefficients *k = factors->k;
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        torque[i] = sum->steady[i] - k->twist[i] * sum->exchange;
    }
    if (!(factors->terms & DPI_VELOCITY_TERMS)) {
        return;
    }
    const bool charged = lane_any(LANE_MASK(k->lorentz[0] + lane_all(0) != 0));
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        const int j = 1 - i;
        lane_varied u = {0};
        for (int m = 0; m <= n && charged; m++) {
            u += factors->at[n - m].s * x[m][2 + j] + factors->at[n - m].v[j] * (x[m][0] - x[m][1]);
        }
        torque[i] += (k->friction[i] * x[n][2 + j] - k->damping[i] * x[n][2 + i]) -
                     (k->drag[i] * sum->v[j] + k->lorentz[i] * u);
    }
}

DPI_INLINE void lane_solve_variation(const lane_factors *factors, const lane_varied momentum[2],
                                     lane_varied rate[2]) {
    const lane_varied eliminated = momentum[0] - factors->across * momentum[1];
    if (!factors->loaded) {
        /* By back-substitution, so that a light link 1 keeps its rounding to itself. */
        rate[0] = factors->gain[0] * eliminated;
        rate[1] = momentum[1] - (factors->k->coupling[1] * factors->at[0].c) * rate[0];
        return;
    }
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        rate[i] = factors->gain[i] * eliminated + factors->keep[i] * momentum[1];
    }
}

/* Order n of x, from order n - 1 of the varied torques. `inertial` is order n of the momenta that a
 * varied inertia adds, or NULL. It leaves `sum` at order n. */
DPI_INLINE void lane_extend_variation(const lane_factors *factors, int n,
                                      const lane_varied torque[2], const lane_varied *inertial,
                                      lane_varied_term *x, lane_varied_sums *sum) {
    const lane_scalar integrate = factors->unit * lane_reciprocal[n];
    lane_varied_term next = {x[n - 1][2] * integrate, x[n - 1][3] * integrate};
    /* Oldest first, so that only the last terms wait for the order before. */
    *sum = (lane_varied_sums){0};
    for (int m = 0; m < n; m++) {
        lane_add_varied(&factors->at[n - m], x[m], sum);
    }
    /* With the known part of d(v_j) moved across, the momenta are linear in the new rates. */
    lane_varied momentum[2];
    LANE_UNROLL
    for (int i = 0; i < 2; i++) {
        const lane_varied known = sum->v[1 - i] - factors->at[0].u[1 - i] * (next[0] - next[1]);
        momentum[i] = torque[i] * integrate - factors->k->coupling[i] * known;
        momentum[i] = inertial != NULL ? momentum[i] - inertial[i] : momentum[i];
    }
    lane_solve_variation(factors, momentum, &next[2]);
    lane_add_varied(&factors->at[0], next, sum);
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        x[n][v] = next[v];
    }
}

#endif
