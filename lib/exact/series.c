#include "base/exact.h"

#include "exact/series.h"

#include <math.h>

/* From rest at right angles, only every fourth coefficient of the rates is not 0. */
enum { ORDERS_TO_GO_BY = 4 };

/* An angle of 1e15 has this many digits above the point, so a spring's constant needs as many more
 * below it. */
enum { DIGITS_OF_AN_ANGLE = 2 };

static int last_place(const dpi_long_series *series) {
    return -series->factors.deepest;
}

static void scale_equations(const dpi_long_equation equation[2], dpi_long_series *series) {
    const int last = last_place(series) - DIGITS_OF_AN_ANGLE;
    dpi_long power[3];
    dpi_long_of(1, &power[0]);
    dpi_long_of(series->h, &power[1]);
    dpi_long_of(series->h * series->h, &power[2]);
    for (int i = 0; i < 2; i++) {
        dpi_long_equation *scaled = &series->equation[i];
        dpi_multiply_longs(&equation[i].rotor, &power[0], last, &scaled->rotor);
        dpi_multiply_longs(&equation[i].coupling, &power[0], last, &scaled->coupling);
        for (int term = 0; term < DPI_TERM_COUNT; term++) {
            const int rates = (term >= DPI_TERM_RATE) + (term == DPI_TERM_EXCHANGE);
            dpi_multiply_longs(&equation[i].torque[term], &power[2 - rates], last,
                               &scaled->torque[term]);
        }
    }
}

static void invert_masses(const dpi_long *c, dpi_long_series *series) {
    const int last = last_place(series);
    const dpi_long zero = {0};
    for (int i = 0; i < 2; i++) {
        dpi_long *across = &series->across[i];
        dpi_multiply_longs(&series->equation[i].coupling, c, last, across);
        dpi_add_longs(across, 1, &series->equation[i].rotor, last, across);
        dpi_add_longs(&zero, -1, across, last, across);
    }
    dpi_long *det = &series->inverse_det;
    dpi_multiply_longs(&series->across[0], &series->across[1], last, det);
    dpi_add_longs(&series->term[DPI_TERM_ONE], -1, det, last, det);
    dpi_long_reciprocal(det, last, det);
}

/* `bits` follows the size of the order's largest coefficient. */
static void store(dpi_long_series *series, int factor, int n, const dpi_long *coefficient,
                  int *bits) {
    const int own = dpi_store_factor(&series->factors, factor, n, coefficient)
                        ? dpi_bits_of(coefficient)
                        : DPI_DIGIT_BITS + 1;
    *bits = own > *bits ? own : *bits;
}

static void store_pose(dpi_long_series *series, int n, const dpi_long *s, const dpi_long *c,
                       int *bits) {
    for (int i = 0; i < 2; i++) {
        store(series, DPI_FACTOR_SIN + i, n, &series->term[DPI_TERM_SIN + i], bits);
        store(series, DPI_FACTOR_COS + i, n, &series->term[DPI_TERM_COS + i], bits);
    }
    store(series, DPI_FACTOR_S, n, s, bits);
    store(series, DPI_FACTOR_C, n, c, bits);
    store(series, DPI_FACTOR_S_RATE1, n, &series->term[DPI_TERM_S_RATE], bits);
}

/* With the new rates, the products of order n are complete. */
static void store_rates(dpi_long_series *series, int n, int *bits) {
    for (int i = 0; i < 2; i++) {
        store(series, DPI_FACTOR_RATE + i, n, &series->order[n].y[2 + i], bits);
    }
    dpi_convolve(&series->factors, n, 0, 0, series->product);
    for (int k = 0; k < 4; k++) {
        dpi_round_sum(&series->product[DPI_S_BY_RATE + k], 1, &series->term[DPI_TERM_S_RATE + k]);
    }
}

static int begin_series(const dpi_long_state *start, dpi_long_series *series) {
    const int last = last_place(series);
    dpi_long *term = series->term;
    dpi_long s;
    dpi_long c;
    dpi_long scratch;
    dpi_add_longs(&start->y[0], -1, &start->y[1], last, &scratch);
    dpi_long_sincos(&scratch, last, &s, &c);
    dpi_long_of(1, &term[DPI_TERM_ONE]);
    invert_masses(&c, series);
    dpi_long_of(series->h, &scratch);
    for (int i = 0; i < 2; i++) {
        dpi_long_sincos(&start->y[i], last, &term[DPI_TERM_SIN + i], &term[DPI_TERM_COS + i]);
        series->order[0].y[i] = start->y[i];
        dpi_multiply_longs(&start->y[2 + i], &scratch, last, &series->order[0].y[2 + i]);
    }
    int bits = 0;
    term[DPI_TERM_S_RATE].count = 0;
    store_pose(series, 0, &s, &c, &bits);
    dpi_open_products(&series->factors, series->product);
    store_rates(series, 0, &bits);
    return bits;
}

/* Order n - 1 of link i's torque, but for the exchange, which is not known yet. */
static void open_torque(const dpi_long_series *series, int i, int n, dpi_sum_of_longs *torque) {
    const dpi_long *state = series->order[n - 1].y;
    dpi_open_sum(torque, last_place(series));
    for (int term = n > 1 ? DPI_TERM_ANGLE : DPI_TERM_ONE; term < DPI_TERM_EXCHANGE; term++) {
        const dpi_long *constant = &series->equation[i].torque[term];
        if (constant->count > 0) {
            const int angle = term - DPI_TERM_ANGLE;
            const int rate = term - DPI_TERM_RATE;
            dpi_add_product(torque, constant,
                            angle == 0 || angle == 1 ? &state[angle]
                            : rate == 0 || rate == 1 ? &state[2 + rate]
                                                     : &series->term[term]);
        }
    }
}

/* (a - b) / n, or a / n without b. */
static void integrate(const dpi_long *a, const dpi_long *b, int n, int last, dpi_long *result) {
    dpi_sum_of_longs sum;
    dpi_open_sum(&sum, last);
    dpi_add_long(&sum, 1, a);
    if (b != NULL) {
        dpi_add_long(&sum, -1, b);
    }
    dpi_round_sum(&sum, n, result);
}

static void extend_pose(dpi_long_series *series, int n, int *bits) {
    const int last = last_place(series);
    dpi_long *term = series->term;
    dpi_long s;
    dpi_long c;
    integrate(&term[DPI_TERM_C_RATE], &term[DPI_TERM_C_RATE + 1], n, last, &s);
    integrate(&term[DPI_TERM_S_RATE + 1], &term[DPI_TERM_S_RATE], n, last, &c);
    for (int i = 0; i < 2; i++) {
        integrate(&series->order[n - 1].y[2 + i], NULL, n, last, &series->order[n].y[i]);
        dpi_round_sum(&series->product[DPI_COS_BY_RATE + i], n, &term[DPI_TERM_SIN + i]);
        dpi_round_sum(&series->product[DPI_SIN_BY_RATE + i], -n, &term[DPI_TERM_COS + i]);
    }
    store_pose(series, n, &s, &c, bits);
}

/* Computes order n, and gives the size of its largest coefficient in bits. */
static int extend_series(dpi_long_series *series, int n) {
    int bits = DPI_EVERY_PLACE;
    dpi_sum_of_longs sum[2];
    open_torque(series, 0, n, &sum[0]);
    open_torque(series, 1, n, &sum[1]);
    extend_pose(series, n, &bits);
    dpi_open_products(&series->factors, series->product);
    dpi_convolve(&series->factors, n, 1, n, series->product);

    /* With the known part of c w_j moved across, the momenta are linear in the new rates. */
    dpi_long exchange;
    dpi_long momentum[2];
    dpi_round_sum(&series->product[DPI_S_BY_BOTH_RATES], 1, &exchange);
    for (int i = 0; i < 2; i++) {
        dpi_long known;
        dpi_add_product(&sum[i], &series->equation[i].torque[DPI_TERM_EXCHANGE], &exchange);
        dpi_round_sum(&sum[i], n, &momentum[i]);
        dpi_round_sum(&series->product[DPI_C_BY_RATE + 1 - i], -1, &known);
        dpi_open_sum(&sum[i], last_place(series));
        dpi_add_long(&sum[i], 1, &momentum[i]);
        dpi_add_product(&sum[i], &series->equation[i].coupling, &known);
    }
    dpi_long *rate = &series->order[n].y[2];
    dpi_round_sum(&sum[1], 1, &momentum[1]);
    dpi_add_product(&sum[0], &series->across[0], &momentum[1]);
    dpi_round_sum(&sum[0], 1, &momentum[0]);
    dpi_multiply_longs(&momentum[0], &series->inverse_det, last_place(series), &rate[0]);
    dpi_add_product(&sum[1], &series->across[1], &rate[0]);
    dpi_round_sum(&sum[1], 1, &rate[1]);
    store_rates(series, n, &bits);
    return bits;
}

bool dpi_expand_long_series(const dpi_long_equation equation[2], const dpi_long_state *start,
                            double h, int bits, int deepest, dpi_long_series *series) {
    if (h != series->h || deepest != series->factors.deepest) {
        series->h = h;
        series->factors.deepest = deepest;
        scale_equations(equation, series);
    }
    dpi_clear_factors(&series->factors, deepest);
    if (begin_series(start, series) > DPI_DIGIT_BITS) {
        return false;
    }
    int largest = -bits;
    int needed = 0;
    for (int n = 1; n < series->factors.orders && largest <= DPI_DIGIT_BITS; n++) {
        const int size = extend_series(series, n);
        largest = size > largest ? size : largest;
        needed = size > -bits ? n : needed;
        if (n == needed + ORDERS_TO_GO_BY) {
            series->degree = n;
            series->fall = needed > 0 ? (double)(largest + bits) / needed : INFINITY;
            return true;
        }
    }
    return false;
}

void dpi_sum_long_series(const dpi_long_series *series, const dpi_long_state *start,
                         const dpi_long *x, dpi_long_state *end) {
    const int last = last_place(series);
    for (int v = 0; v < 4; v++) {
        dpi_long change = {0};
        dpi_sum_of_longs sum;
        for (int n = series->degree; n > 0; n--) {
            dpi_open_sum(&sum, last);
            dpi_add_product(&sum, &change, x);
            dpi_add_long(&sum, 1, &series->order[n].y[v]);
            dpi_round_sum(&sum, 1, &change);
        }
        dpi_long factor;
        dpi_long_of(v < 2 ? 1 : 1 / series->h, &factor);
        dpi_open_sum(&sum, last + factor.low - 1);
        dpi_multiply_longs(&factor, x, DPI_EVERY_PLACE, &factor);
        dpi_add_product(&sum, &change, &factor);
        dpi_add_long(&sum, 1, &start->y[v]);
        dpi_round_sum(&sum, 1, &end->y[v]);
    }
}
