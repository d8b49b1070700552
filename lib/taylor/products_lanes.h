/* The nine Cauchy products of the Taylor series. Nearly all of a step's time is spent here. */
#ifndef LANE_PRODUCTS_H
#define LANE_PRODUCTS_H

#include "model/equations_lanes.h"

/* One order of every series. */
typedef struct {
    lane_pose pose;
    lane rate[LANE_LINKS];
    lane s_rate1;
} lane_term;

/* One order of the nine products. */
typedef struct {
    lane sin_rate[LANE_LINKS];
    lane cos_rate[LANE_LINKS];
    lane s_rate[LANE_LINKS];
    lane c_rate[LANE_LINKS];
    lane s_rate1_rate2;    /* When packed, only the second element counts. */
    lane rate[LANE_LINKS]; /* The rates of that order. */
} lane_products;

/* A compiler copies a struct in pieces narrower than a lane, on which the next load stalls. */
DPI_INLINE void lane_copy_products(const lane_products *from, lane_products *to) {
    LANE_FOR_LINKS (i) {
        to->sin_rate[i] = from->sin_rate[i];
        to->cos_rate[i] = from->cos_rate[i];
        to->s_rate[i] = from->s_rate[i];
        to->c_rate[i] = from->c_rate[i];
        to->rate[i] = from->rate[i];
    }
    to->s_rate1_rate2 = from->s_rate1_rate2;
}

DPI_INLINE lane_products lane_multiply(const lane_term *a, const lane_term *b) {
    lane_products product;
    LANE_FOR_LINKS (i) {
        product.rate[i] = b->rate[i];
        product.sin_rate[i] = a->pose.sin[i] * b->rate[i];
        product.cos_rate[i] = a->pose.cos[i] * b->rate[i];
        product.s_rate[i] = a->pose.s * b->rate[i];
        product.c_rate[i] = a->pose.c * b->rate[i];
    }
    product.s_rate1_rate2 = a->s_rate1 * b->rate[LANE_LINKS - 1];
    return product;
}

DPI_INLINE void lane_add_both_ways(const lane_term *a, const lane_term *b, lane_products *sum) {
    LANE_FOR_LINKS (i) {
        sum->c_rate[i] += a->pose.c * b->rate[i] + b->pose.c * a->rate[i];
    }
    LANE_FOR_LINKS (i) {
        sum->s_rate[i] += a->pose.s * b->rate[i] + b->pose.s * a->rate[i];
    }
    sum->s_rate1_rate2 +=
        a->s_rate1 * b->rate[LANE_LINKS - 1] + b->s_rate1 * a->rate[LANE_LINKS - 1];
    LANE_FOR_LINKS (i) {
        sum->sin_rate[i] += a->pose.sin[i] * b->rate[i] + b->pose.sin[i] * a->rate[i];
        sum->cos_rate[i] += a->pose.cos[i] * b->rate[i] + b->pose.cos[i] * a->rate[i];
    }
}

#ifndef LANE_PACKED_IN_FOURS
DPI_INLINE void lane_store_pose(const lane_pose *pose, lane_term *term) {
    term->pose = *pose;
}

/* Order n of the products, less the `edge` terms at each end. It sums from the middle outward, so
 * that the newest coefficients are needed last. */
DPI_INLINE lane_products lane_middle_products(const lane_term *term, unsigned n, unsigned edge) {
    lane_products sum = {0};
    if (n % 2 == 0) {
        sum = lane_multiply(&term[n / 2], &term[n / 2]);
    }
    const lane_term *b = &term[n / 2 + 1];
    for (const lane_term *a = &term[(n - 1) / 2]; a != &term[edge - 1]; a--, b++) {
        lane_add_both_ways(a, b, &sum);
    }
    return sum;
}
#else
/* The same sums for one pendulum, with a pose's sines beside its cosines in vectors of four. */
typedef double lane_four __attribute__((vector_size(32), aligned(16), may_alias));

DPI_INLINE lane_four lane_join(lane low, lane high) {
    return (lane_four){low[0], low[1], high[0], high[1]};
}

#ifdef __clang__
#define LANE_RATES_TWICE(term) lane_join((term)->rate[0], (term)->rate[0])
#define LANE_HALF(four, half) ((lane){(four)[2 * (half)], (four)[2 * (half) + 1]})
#else /* GCC would choose slower shuffles. */
#define LANE_RATES_TWICE(term) __builtin_ia32_vbroadcastf128_pd256((term)->rate)
#define LANE_HALF(four, half) __builtin_ia32_vextractf128_pd256(four, half)
#endif
#define LANE_ANGLES(term) (((lane_four *)(term))[0])
#define LANE_DIFFERENCE(term) (((lane_four *)(term))[1])

/* A load of four would stall on two stores of two. */
DPI_INLINE void lane_store_pose(const lane_pose *pose, lane_term *term) {
    LANE_ANGLES(term) = lane_join(pose->sin[0], pose->cos[0]);
    LANE_DIFFERENCE(term) = lane_join(pose->s, pose->c);
}

DPI_INLINE lane_products lane_middle_products(const lane_term *term, unsigned n, unsigned edge) {
    lane_four angles = {0};
    lane_four difference = {0};
    lane exchange = {0};
    if (n % 2 == 0) {
        const lane_term *middle = &term[n / 2];
        const lane_four rate = LANE_RATES_TWICE(middle);
        angles = LANE_ANGLES(middle) * rate;
        difference = LANE_DIFFERENCE(middle) * rate;
        exchange = middle->s_rate1 * LANE_HALF(rate, 0);
    }
    const lane_term *b = &term[n / 2 + 1];
    for (const lane_term *a = &term[(n - 1) / 2]; a != &term[edge - 1]; a--, b++) {
        const lane_four a_rate = LANE_RATES_TWICE(a);
        const lane_four b_rate = LANE_RATES_TWICE(b);
        difference += LANE_DIFFERENCE(a) * b_rate + LANE_DIFFERENCE(b) * a_rate;
        exchange += a->s_rate1 * LANE_HALF(b_rate, 0) + b->s_rate1 * LANE_HALF(a_rate, 0);
        angles += LANE_ANGLES(a) * b_rate + LANE_ANGLES(b) * a_rate;
    }
    return (lane_products){.sin_rate = {LANE_HALF(angles, 0)},
                           .cos_rate = {LANE_HALF(angles, 1)},
                           .s_rate = {LANE_HALF(difference, 0)},
                           .c_rate = {LANE_HALF(difference, 1)},
                           .s_rate1_rate2 = exchange};
}
#endif

#endif
