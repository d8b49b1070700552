#include "base/exact.h"

#include "math/roots.h"

#include "base/failure.h"

#include <math.h>
#include <stdbool.h>

dp_status dpi_refine_root(dpi_function function, void *context, dpi_sample before,
                          dpi_sample *after) {
    const double resolution = DBL_EPSILON * after->x;
    const bool starts_negative = before.value < 0;
    double after_weight = after->value;
    double checked_width = 2 * (after->x - before.x);
    int last_moved = 0;
    for (int round = 0; after->value != 0 && after->x - before.x > 2 * resolution; round++) {
        /* False position, in the Illinois variant. Bisection steps in if it is slow. */
        const double width = after->x - before.x;
        double x = before.x + width * (before.value / (before.value - after_weight));
        if (round % 3 == 0) {
            x = width > 0.5 * checked_width ? before.x + 0.5 * width : x;
            checked_width = width;
        }
        x = x > before.x + resolution ? x : before.x + resolution;
        x = x < after->x - resolution ? x : after->x - resolution;

        double value = 0;
        DPI_TRY(function(x, &value, context));
        if (value != 0 && (value < 0) == starts_negative) {
            before = (dpi_sample){x, value};
            after_weight *= last_moved < 0 ? 0.5 : 1;
            last_moved = -1;
        } else {
            *after = (dpi_sample){x, value};
            after_weight = value;
            before.value *= last_moved > 0 ? 0.5 : 1;
            last_moved = 1;
        }
    }
    return DP_OK;
}

double dpi_polynomial_at(const dpi_polynomial *polynomial, double x) {
    double sum = 0;
    for (int k = polynomial->degree; k >= 0; k--) {
        sum = sum * x + polynomial->coefficient[k];
    }
    return sum;
}

double dpi_polynomial_swing(const dpi_polynomial *polynomial, double x) {
    double sum = 0;
    for (int k = polynomial->degree; k >= 1; k--) {
        sum = (sum + fabs(polynomial->coefficient[k])) * x;
    }
    return sum;
}

typedef struct {
    const dpi_polynomial *polynomial;
    double level;
} level_search;

static dp_status height_above_level(double x, double *height, void *context) {
    const level_search *search = context;
    *height = dpi_polynomial_at(search->polynomial, x) - search->level;
    return DP_OK;
}

double dpi_polynomial_arrival(const dpi_polynomial *polynomial, double level, int sense,
                              double from, double to) {
    const dpi_sample before = {from, dpi_polynomial_at(polynomial, from) - level};
    if (sense * before.value >= 0) {
        return from;
    }
    dpi_sample after = {to, dpi_polynomial_at(polynomial, to) - level};
    level_search search = {polynomial, level};
    (void)dpi_refine_root(height_above_level, &search, before, &after);
    return after.x;
}

static void differentiate(const dpi_polynomial *polynomial, dpi_polynomial *derivative) {
    *derivative = (dpi_polynomial){.degree = polynomial->degree - 1};
    for (int k = 1; k <= polynomial->degree; k++) {
        derivative->coefficient[k - 1] = k * polynomial->coefficient[k];
    }
}

/* Replaces a polynomial's turning points with its sign changes. Between two turning points there
 * is at most one, so none is lost. */
static int sign_changes(const dpi_polynomial *polynomial, double end, int turning_count,
                        double x[DP_MAX_DEGREE]) {
    int count = 0;
    dpi_sample from = {0, polynomial->coefficient[0]};
    for (int piece = 0; piece <= turning_count; piece++) {
        dpi_sample to = {piece < turning_count ? x[piece] : end, 0};
        to.value = dpi_polynomial_at(polynomial, to.x);
        if ((from.value < 0 && to.value >= 0) || (from.value > 0 && to.value <= 0)) {
            x[count++] =
                dpi_polynomial_arrival(polynomial, 0, from.value < 0 ? 1 : -1, from.x, to.x);
        }
        from = to;
    }
    return count;
}

int dpi_turning_points(const dpi_polynomial *polynomial, double end, double x[DP_MAX_DEGREE]) {
    /* Differentiates until one derivative plainly keeps its sign, then climbs back. */
    dpi_polynomial derivatives[DP_MAX_DEGREE];
    int depth = 0;
    for (const dpi_polynomial *last = polynomial; last->degree > 0; depth++) {
        differentiate(last, &derivatives[depth]);
        last = &derivatives[depth];
        if (fabs(last->coefficient[0]) >= dpi_polynomial_swing(last, end)) {
            break;
        }
    }
    int count = 0;
    while (depth-- > 0) {
        count = sign_changes(&derivatives[depth], end, count, x);
    }
    return count;
}
