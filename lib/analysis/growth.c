#include "base/exact.h"

#include "analysis/growth.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "math/lane.h"

#include <math.h>

/* Lengths of a run, in natural times. */
#define SHORTEST_RUN 100
#define SHORTEST_REGULAR_RUN 3000 /* Chaos can linger by an island of regular motion. */

/* Growths, in e-folds. */
#define CHAOTIC_TOTAL 50 /* Leaving an unstable orbit from rounding distance gives 37. */
#define CHAOTIC_QUARTER 5
#define LINEAR_RISE 1.5 /* Linear separation gives ln 2. */
#define BEYOND_LINEAR 2 /* Runs that stay together by their measured horizon reach 1.6. */
#define CONVERGING_RISE (-3)
#define CONTRACTED_VOLUME (-10)

/* A motion that is still leaving an equilibrium speeds up as fast as displacements grow. */
#define STEADY_TRAVEL_RATIO 30

static dpi_growth_batch join_batches(const dpi_growth_batch *batch, int first, int end) {
    dpi_growth_batch joined = {.peak = -INFINITY};
    for (int n = first; n < end; n++) {
        joined.duration += batch[n].duration;
        joined.gain += batch[n].gain;
        joined.travel += batch[n].travel;
        joined.peak = batch[n].duration > 0 ? lane_max(joined.peak, batch[n].peak) : joined.peak;
    }
    return joined;
}

static void close_batch(dpi_growth *growth) {
    if (++growth->count == DPI_MOST_BATCHES) {
        growth->count /= 2;
        for (int n = 0; n < growth->count; n++) {
            growth->batch[n] = join_batches(growth->batch, 2 * n, 2 * n + 2);
        }
        growth->batch_length = growth->elapsed / growth->count;
    }
    growth->batch[growth->count] = (dpi_growth_batch){0};
}

void dpi_record_interval(dpi_growth *growth, const dpi_interval *interval) {
    const double before = growth->logarithm[0];
    for (int n = 0; n < 4; n++) {
        growth->logarithm[n] += dpi_log(interval->stretch[n]);
    }
    growth->elapsed += interval->duration;
    growth->phase += interval->phase;

    const double after = growth->logarithm[0];
    if (after > growth->peak) {
        growth->peak = after;
        growth->peak_time = growth->elapsed;
    }
    growth->excess = lane_max(growth->excess, after - dpi_log(1 + growth->phase));
    dpi_growth_batch *open = &growth->batch[growth->count];
    const dpi_growth_batch pair[2] = {
        *open, {interval->duration, after - before, after, interval->travel}};
    *open = join_batches(pair, 0, 2);
    if (growth->elapsed >= (growth->count + 1) * growth->batch_length) {
        close_batch(growth);
    }
}

/* The scatter of the batches' gains, and the bias that linear separation alone would leave. */
static double uncertainty_of(const dpi_growth *growth) {
    const double mean = growth->logarithm[0] / growth->elapsed;
    double scatter = 0;
    for (int n = 0; n <= growth->count; n++) {
        const double excess = growth->batch[n].gain - mean * growth->batch[n].duration;
        scatter += excess * excess;
    }
    scatter *= growth->count > 1 ? growth->count / (growth->count - 1.0) : 1;
    const double bias = dpi_log(2 + growth->phase);
    return sqrt(scatter + bias * bias) / growth->elapsed;
}

static bool keeps_growing(const dpi_growth_batch quarter[4]) {
    double slowest = INFINITY;
    double fastest = 0;
    for (int q = 1; q < 4; q++) {
        if (quarter[q].gain < CHAOTIC_QUARTER) {
            return false;
        }
        slowest = lane_min(slowest, quarter[q].travel / quarter[q].duration);
        fastest = lane_max(fastest, quarter[q].travel / quarter[q].duration);
    }
    return fastest < STEADY_TRAVEL_RATIO * slowest;
}

static bool has_contracted(const dpi_growth *growth) {
    const double *logarithm = growth->logarithm;
    return logarithm[0] + logarithm[1] + logarithm[2] + logarithm[3] < CONTRACTED_VOLUME;
}

static int32_t verdict_of(const dpi_growth *growth, bool integrable) {
    if (integrable && (growth->phase >= SHORTEST_RUN || growth->phase == 0)) {
        return DP_REGULAR;
    }
    if (growth->phase < SHORTEST_RUN || growth->count < 4) {
        return DP_UNDECIDED;
    }
    dpi_growth_batch quarter[4];
    for (int q = 0; q < 4; q++) {
        const int end = q < 3 ? (q + 1) * growth->count / 4 : growth->count + 1;
        quarter[q] = join_batches(growth->batch, q * growth->count / 4, end);
    }
    if (growth->logarithm[0] >= CHAOTIC_TOTAL && keeps_growing(quarter)) {
        return DP_CHAOTIC;
    }
    /* Without damping, a motion that was once chaotic only pauses. With it, it may settle. */
    const bool contracts = has_contracted(growth);
    const bool always_slow = join_batches(quarter, 0, 4).peak <= 2 * dpi_log(growth->phase);
    const double rise = quarter[3].peak - lane_min(quarter[1].peak, quarter[2].peak);
    const bool levels_off = growth->phase >= SHORTEST_REGULAR_RUN && rise <= LINEAR_RISE;
    const bool converges = contracts && rise <= CONVERGING_RISE;
    return converges || (levels_off && (contracts || always_slow)) ? DP_REGULAR : DP_UNDECIDED;
}

dp_spectrum dpi_judge_growth(const dpi_growth *growth, bool integrable) {
    dp_spectrum spectrum = {.uncertainty = INFINITY, .duration = growth->elapsed};
    if (growth->elapsed == 0) {
        return spectrum;
    }
    for (int n = 0; n < 4; n++) {
        const double exponent = growth->logarithm[n] / growth->elapsed;
        int rank = n;
        for (; rank > 0 && spectrum.exponents[rank - 1] < exponent; rank--) {
            spectrum.exponents[rank] = spectrum.exponents[rank - 1];
        }
        spectrum.exponents[rank] = exponent;
    }
    spectrum.uncertainty = uncertainty_of(growth);
    spectrum.verdict = verdict_of(growth, integrable);
    return spectrum;
}

/* Regular motions part in proportion to the time. Only a damped one can have been chaotic before.
 */
double dpi_transient_of(const dpi_growth *growth, int32_t verdict, bool integrable) {
    const bool was_fast =
        growth->peak > CHAOTIC_QUARTER && growth->excess > BEYOND_LINEAR && has_contracted(growth);
    return verdict == DP_REGULAR && !integrable && was_fast ? growth->peak_time : 0;
}

const char *dp_verdict_name(int32_t verdict) {
    static const char *const names[] = {"undecided", "regular", "chaotic"};
    return verdict >= DP_UNDECIDED && verdict <= DP_CHAOTIC ? names[verdict] : NULL;
}

dp_status dp_predictability_horizon(const dp_spectrum *spectrum, double start_error,
                                    double allowed_error, double *horizon) {
    DPI_NEED_POINTERS(spectrum != NULL && horizon != NULL);
    const double exponent = spectrum->exponents[0];
    if (!(start_error >= 0 && start_error <= DBL_MAX) ||
        !(allowed_error > 0 && allowed_error <= DBL_MAX) ||
        dp_verdict_name(spectrum->verdict) == NULL ||
        (spectrum->verdict == DP_CHAOTIC && !(exponent > 0 && exponent <= DBL_MAX))) {
        return DP_ERROR_ARGUMENT;
    }
    if (spectrum->verdict == DP_UNDECIDED) {
        return DP_ERROR_NO_SOLUTION;
    }
    /* No start is better than the rounding that the first step adds. */
    const double error = lane_max(start_error, DBL_EPSILON);
    if (error >= allowed_error) {
        *horizon = 0;
    } else if (spectrum->verdict == DP_REGULAR) {
        *horizon = INFINITY;
    } else {
        *horizon = (dpi_log(allowed_error) - dpi_log(error)) / exponent;
    }
    return DP_OK;
}
