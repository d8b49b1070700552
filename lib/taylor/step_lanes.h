/* What a caller asks of a Taylor step, and what it gets. The plain, loaded and varied steps are
 * compiled apart, once for each layout, and meet through these. */
#ifndef LANE_STEP_H
#define LANE_STEP_H

#include "math/functions_lanes.h"
#include "model/joints_lanes.h"
#include "taylor/plan.h"
#include "taylor/products_lanes.h"

#ifndef LANE_PACKED
#include "model/impact_lanes.h"
#endif

#include <dpend/integrator.h>

typedef struct {
    const lane_coefficients *k;
    const lane_parameter *p;
    const dpi_tape *tape;  /* NULL without a formula. */
    const lane_cart *cart; /* NULL without one. */
    int extra;             /* The number of extra states. */
    unsigned terms;
    bool
        minds_slip[LANE_JOINTS]; /* A step ends where the joint turns, as if it had dry friction. */
} lane_model;

DPI_INLINE int lane_joint_count(const lane_model *model) {
    return 2 + (model->cart != NULL);
}

/* The index of the first extra state whose own series limits a step. A cart's place follows from
 * its velocity. */
DPI_INLINE int lane_first_driven(const lane_model *model) {
    return model->cart != NULL;
}

#if LANE_WIDTH == 1 || defined(LANE_PACKED)
/* A single pendulum's. `k` holds its coefficients. */
DPI_INLINE lane_model lane_model_of(const dpi_model *one, const lane_coefficients *k,
                                    const dpi_tape *tape) {
    return (lane_model){.k = k,
                        .p = one->parameters.value,
                        .tape = tape,
                        .cart = dpi_has_cart(one) ? &one->cart : NULL,
                        .extra = one->width - 4,
                        .terms = one->terms};
}
#endif

/* A kernel that defines LANE_WITHOUT_FORMULA has none of their code. */
DPI_INLINE const dpi_tape *lane_tape_of(const lane_model *model) {
#ifdef LANE_WITHOUT_FORMULA
    (void)model;
    return NULL;
#else
    return model->tape;
#endif
}

/* What multiplies a variation: each element's own number, or one for all of its columns. */
#ifdef LANE_COLUMNS
typedef double lane_scalar;
#else
typedef lane lane_scalar;
#endif

/* One order of the motion's series, in the names of variation_lanes.h. */
typedef struct {
    lane_scalar w[2];
    lane_scalar u[2];
    lane_scalar v[2];
    lane_scalar exchange; /* s w_1 w_2 */
    lane_scalar stiffness[2];
    lane_scalar s;
    lane_scalar c;
    lane_scalar v1_w2;
} lane_factor;

DPI_INLINE void lane_record_products(const lane_products *products, lane_factor *factor) {
#ifdef LANE_COLUMNS
    memcpy(factor->w, products->rate, sizeof factor->w);
    memcpy(factor->u, products->s_rate, sizeof factor->u);
    memcpy(factor->v, products->c_rate, sizeof factor->v);
#else
    LANE_FOR_LINKS (i) {
        factor->w[i] = products->rate[i];
        factor->u[i] = products->s_rate[i];
        factor->v[i] = products->c_rate[i];
    }
    factor->exchange = products->s_rate1_rate2;
#endif
}

typedef struct {
    lane t;
    lane span; /* The longest step that is wanted. */
    lane stalls;
    lane_bits wanted; /* The elements that hold a pendulum. No loop waits for the others. */
    const dpi_taylor_plan *plan;
    double direction;
    /* For a short span, the series may stop at the order that it needs. Then this holds the stride
     * for each order, and `least_rate` is a frequency, in units, that the series must also resolve.
     */
    const double *strides;
    double least_rate;
    lane_orders *extra;   /* Receives the series of each extra state. */
    lane_factor *history; /* Receives each order's products, unless it is NULL. */
    bool stays_on_edges;  /* A switch on its edge keeps the value there, and takes no side. */
    double *sides;        /* NULL, or receives the values that the first element's switches take. */
} lane_request;

/* So many stalls in a row are more than an honest singular point takes. */
#define LANE_LONG_STALL 32.0

/* What ends a step. Each of the first three has one value a joint. */
enum {
    LANE_BY_HALT = 0,
    LANE_BY_MIN = LANE_JOINTS,
    LANE_BY_MAX = 2 * LANE_JOINTS,
    LANE_BY_FORCE = 3 * LANE_JOINTS
};

typedef struct {
    lane unit;   /* The time per x of the series, with the sign of the direction. */
    lane length; /* Positive in both directions of time, as are the next three. */
    lane own_time;
    lane shortest; /* A nearer switch is stepped over. */
    lane finest;   /* Where no step so long can be trusted, the step is a leap. */
    lane stalls;
    lane fault; /* The formula's node that fails the step, as in dpi_explain_fault, or 0. */
    lane cause; /* A LANE_BY_*, where a joint halts or hits a stop at the step's end. */
    lane orders;
    lane_bits switched;
    lane_bits leaps;     /* It has only order 1. */
    lane_bits near_edge; /* It ends next to a formula's switch. */
    lane_bits held[LANE_JOINTS];
    lane_bits halted[LANE_JOINTS];
    lane_bits covered; /* The series stopped early, since it covers the span. */
    int order;         /* The highest of `orders`. */
} lane_step;

/* loaded_lanes.h: the step of any model. It fills `dense` as lane_taylor_step does. Without loads
 * it has the bits of that faster one, so members with and without them can share a vector. */
void LANE_SHARED(dpi_loaded_step)(const lane_model *model, const lane_request *request,
                                  const lane_state *state, lane_stored *dense, lane_step *step);

#ifndef LANE_PACKED
/* landing_lanes.h: makes `end`, in the elements that are `landing` on a switch, the state just
 * after it. */
void LANE_SHARED(dpi_land)(const lane_model *model, const lane_request *request,
                           const lane_step *step, const lane *dense, lane_bits landing,
                           lane_state *end, lane_impact *impact);

/* The same for rates that have just been made to jump. */
void LANE_SHARED(dpi_respect_stops)(const lane_model *model, lane_bits wanted, lane_state *state);

/* One variation, and what it is by. */
typedef struct {
    lane y[4 + LANE_MOST_EXTRA];
    lane_constants raw; /* The constants' derivatives, for a built-in parameter... */
    lane_cart cart;     /* ...and those of the cart's. */
    lane follows[4];    /* Those of c1, c2, i1 and i2, which a shape may tie to it. */
    lane delay;         /* How much later it met the latest switch, or NaN if none is recent. */
    int slot;
} lane_variation;

enum { LANE_NO_SLOT = -1 };

typedef struct {
    lane_variation *variation;
    lane_orders *extra; /* Room for the series of one variation's extra states... */
    lane *pool;         /* ...and for the formula. */
    lane *starts; /* With a formula: room for a row of each variation, as an abrupt step begins. */
    int count;
    bool sets_length;   /* The first variation has its say in the length of the step. */
    bool by_parameters; /* Some variation of this call is by a parameter. */
    lane_clock clock;   /* At the step's start. */
    lane target;        /* The time at the end of the request's span. */
    lane onset;         /* What is left of LANE_ONSET, in seconds. The step renews it. */
} lane_tangent;

/* varied_lanes.h: takes a step from `state` to `end`, and moves the variations there. The model's
 * tape is the formula's varied one. */
void LANE_SHARED(dpi_varied_step)(const lane_model *model, const lane_request *given,
                                  lane_tangent *tangent, const lane_state *state, lane *dense,
                                  lane_step *step, lane_state *end);

#if LANE_WIDTH == 1
/* varied_scalar.c: replaces a variation with its derivative by time, which is order 1 of its
 * series. It fails where a formula has no slope. */
dp_status LANE_SHARED(dpi_vary_derivative)(const dpi_formula *formula, const lane_model *model,
                                           double t, const dpi_state *state,
                                           lane_variation *variation, dp_failure *failure);
#endif

/* Moves the extra states to x along their series. */
DPI_OUTLINE void lane_follow_extra(const lane_orders *series, int extra, int order, lane x,
                                   const lane_state *from, lane_state *to) {
    lane change[4 + LANE_MOST_EXTRA];
    for (int v = 0; v < extra; v++) {
        change[4 + v] = lane_change_over(&series[v].at[1], 1, order, x);
    }
    lane_move_extra(from, 4 + extra, change, to);
}

/* The state at x along a step's series, with `count` extra states. */
DPI_INLINE void lane_follow_series(const lane *dense, const lane_orders *extra, int count,
                                   int order, lane x, const lane_state *from, lane_state *to) {
    lane change[LANE_VARIABLES];
    lane_dense_change(dense, order, x, change);
    lane_move_state(from, change, to);
    if (count > 0) {
        lane_follow_extra(extra, count, order, x, from, to);
    }
}

DPI_OUTLINE void lane_copy_extra(lane_bits wanted, int extra, const lane_state *from,
                                 lane_state *state) {
    for (int v = 4; v < 4 + extra; v++) {
        state->y[v] = lane_select(wanted, from->y[v], state->y[v]);
        state->carry[v] = lane_select(wanted, from->carry[v], state->carry[v]);
    }
}

/* Copies the wanted elements of a state, but for its extra ones. */
DPI_INLINE void lane_copy_elements(lane_bits wanted, const lane_state *from, lane_state *state) {
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        state->y[v] = lane_select(wanted, from->y[v], state->y[v]);
        state->carry[v] = lane_select(wanted, from->carry[v], state->carry[v]);
    }
    LANE_FOR_LINKS (i) {
        state->turns[i] = lane_select(wanted, from->turns[i], state->turns[i]);
    }
}

/* The clock after a step. One that covers its span ends exactly on the target. */
DPI_INLINE lane_clock lane_clock_after(lane_clock clock, double direction, lane length, lane span,
                                       lane target) {
    const lane_bits arrives = LANE_MASK(length >= span);
    const lane_clock later = lane_clock_plus(clock, direction * length);
    return (lane_clock){lane_select(arrives, target, later.hi), lane_where(~arrives, later.lo)};
}
#endif

#endif
