#include "base/exact.h"

#include "exact/precision.h"

#include "exact/long.h"
#include "math/lane.h"

/* Two runs that check each other differ by at least this many bits. */
enum { MORE_BITS = 10 };

/* For the errors of a few steps that add up, and for growth that one displacement does not show. */
enum { FIRST_GUARD = 10, LEAST_GUARD = 5 };

/* Chaotic motions that grow by g bits differ among themselves by about this times sqrt(g). */
#define SPREAD_OF_GROWTH 1.5

static void forget_growth(dpi_span *span) {
    *span = (dpi_span){span->bits, 0, INFINITY, -INFINITY, 0};
}

void dpi_begin_precision(dpi_precision *precision) {
    precision->guard = FIRST_GUARD;
    for (int n = 0; n < DPI_SPANS; n++) {
        precision->span[n].bits = DPI_FIRST_BITS;
        forget_growth(&precision->span[n]);
    }
}

void dpi_note_leg(dpi_precision *precision, const dpi_leg *leg) {
    const double demand = leg->most_growth + leg->last_place;
    for (int n = leg->first_span; n <= leg->last_span; n++) {
        dpi_span *span = &precision->span[n];
        span->steps += leg->steps / (leg->last_span - leg->first_span + 1.0);
        span->least_growth = lane_min(leg->least_growth, span->least_growth);
        span->demand = lane_max(demand, span->demand);
        span->need = lane_max(demand - span->least_growth, span->need);
    }
}

bool dpi_was_precise(dpi_precision *precision) {
    bool was_precise = true;
    double later = -INFINITY;
    for (int n = DPI_SPANS - 1; n >= 0; n--) {
        dpi_span *span = &precision->span[n];
        /* The errors of its steps add up. */
        span->need = lane_max(later - span->least_growth, span->need) + ilogb(span->steps + 1);
        later = lane_max(span->demand, later);
        was_precise = was_precise && span->bits >= span->need + LEAST_GUARD;
    }
    return was_precise;
}

double dpi_plan_precision(dpi_precision *precision, bool was_precise) {
    double work = 0;
    for (dpi_span *span = precision->span; span < precision->span + DPI_SPANS; span++) {
        const double growth = lane_max(span->need - DBL_MANT_DIG, 0);
        const double spare = was_precise ? 0 : lane_max(SPREAD_OF_GROWTH * sqrt(growth), MORE_BITS);
        const double bits = lane_max(span->need + spare + precision->guard, span->bits + MORE_BITS);
        span->bits = (int)lane_min(bits, 100.0 * DPI_MOST_BITS);
        work += span->steps * dpi_work_of_step(span->bits);
        forget_growth(span);
    }
    return work;
}

double dpi_plan_check(dpi_precision *precision) {
    double work = 0;
    for (dpi_span *span = precision->span; span < precision->span + DPI_SPANS; span++) {
        const double enough = lane_max(span->need + LEAST_GUARD, DPI_FIRST_BITS);
        span->bits = (int)lane_min(enough, span->bits - MORE_BITS);
        if (span->bits < span->need) {
            return 0;
        }
        work += span->steps * dpi_work_of_step(span->bits);
    }
    return work;
}

int dpi_most_bits(const dpi_precision *precision, int first_span, int last_span) {
    int bits = 0;
    for (int n = first_span; n <= last_span; n++) {
        bits = precision->span[n].bits > bits ? precision->span[n].bits : bits;
    }
    return bits;
}

/* A step of order n costs n^2, and has the length 2^(-bits / n). The least cost for a given time is
 * at bits / n = 2 / ln 2, or somewhat below, since a part of the cost is only linear in n. But the
 * order has a limit. */
double dpi_best_fall(int bits) {
    return lane_max(2.4, (double)bits / DPI_MOST_PRODUCTS + 0.7);
}

double dpi_work_of_step(double bits) {
    const double order = bits / dpi_best_fall((int)bits) + 4;
    const double digits = bits / DPI_DIGIT_BITS + 4;
    return order * (order * digits * digits * (9.0 / 24) + 300 * digits);
}
