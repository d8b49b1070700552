#include "base/exact.h"

#include "exact/run.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "math/lane.h"

#include <dpend/rollout.h>

/* The rounding of a step's many sums, in bits of its last digit. */
enum { ROUNDING_BITS = 6 };

enum { STEPS_IN_A_LEG = 8, STEPS_BETWEEN_FORECASTS = 4096 };

/* A few milliseconds. */
#define WORK_BETWEEN_REPORTS 1e7

/* A series that is all zeros allows any step. This many natural times keep it stable. */
#define LONGEST_STEP 2.0

/* Where a run has got to. */
typedef struct {
    dpi_long_state state;
    dpi_long t;
    double h; /* Of the next step. */
    size_t next;
    double elapsed;
    double steps;
    double work;
    double unreported_work;
    /* The leg that is under way, and a displacement of length 1 at its start. */
    dpi_leg leg;
    dp_state leg_start;
    double leg_duration;
    double displacement[4];
    double growth;
    double greatest_growth;
} progress;

static double duration_of(const dpi_long_run *run) {
    return run->times[run->count - 1] - run->ordinary.run.now.hi;
}

static int span_at(const dpi_long_run *run, double elapsed) {
    return (int)lane_min(elapsed / duration_of(run) * DPI_SPANS, DPI_SPANS - 1);
}

static dp_state rounded(const dpi_long_state *state) {
    return (dp_state){dpi_double_of(&state->y[0]), dpi_double_of(&state->y[1]),
                      dpi_double_of(&state->y[2]), dpi_double_of(&state->y[3])};
}

int dpi_spare_bits(const dpi_long_run *run) {
    return ROUNDING_BITS + dpi_bits_lost_to_masses(&run->ordinary.run.model);
}

static int depth_for(const dpi_long_run *run, int bits) {
    return (bits + dpi_spare_bits(run) - 1) / DPI_DIGIT_BITS + 1;
}

dp_status dpi_check_long_run(dpi_long_run *run, double bits, double work) {
    const double last = run->times[run->count - 1];
    if (bits + dpi_spare_bits(run) > DPI_MOST_BITS) {
        return DPI_FAIL_ON(&run->failure, DP_ERROR_TOO_MANY_STEPS, "times",
                           "the exact motion to t = %.15g needs more than the limit of %d bits",
                           last, (int)DPI_MOST_BITS);
    }
    return work <= DPI_MOST_WORK
               ? DP_OK
               : DPI_FAIL_ON(&run->failure, DP_ERROR_TOO_MANY_STEPS, "times",
                             "the exact motion to t = %.15g needs %.1g multiplications or more, "
                             "and the limit is %g",
                             last, work, DPI_MOST_WORK);
}

static void begin_leg(const dpi_long_run *run, progress *now) {
    now->leg = (dpi_leg){.first_span = span_at(run, now->elapsed), .last_place = -INFINITY};
    now->leg_start = rounded(&now->state);
    now->leg_duration = 0;
}

/* The growth needs no more than doubles, so the ordinary kernel follows the displacement. */
static dp_status end_leg(dpi_long_run *run, progress *now) {
    static const int32_t by[4] = {DP_BY_THETA1, DP_BY_THETA2, DP_BY_OMEGA1, DP_BY_OMEGA2};
    const dp_members one = {.size = sizeof one, .count = 1, .starts = &now->leg_start};
    const dpi_monitor monitor = run->ordinary.monitor;
    dp_state end;
    double matrix[4][4];
    run->ordinary.monitor.function = NULL;
    const dp_status status = dp_ensemble_sensitivities(&run->ordinary, &one, 1, &now->leg_duration,
                                                       4, by, &end, matrix[0], NULL);
    run->ordinary.monitor = monitor;
    DPI_TRY(status == DP_OK ? DP_OK : run->failure.status);

    double moved[4] = {0, 0, 0, 0};
    double length = DBL_MIN;
    for (int v = 0; v < 4; v++) {
        for (int w = 0; w < 4; w++) {
            moved[v] += matrix[v][w] * now->displacement[w];
        }
        length += fabs(v < 2 ? moved[v] : moved[v] * run->series.h);
    }
    for (int v = 0; v < 4; v++) {
        now->displacement[v] = moved[v] / length;
    }
    const double before = now->growth;
    now->growth += dpi_log(length) / dpi_log(2);
    now->greatest_growth = lane_max(now->growth, now->greatest_growth);
    now->leg.least_growth = lane_min(before, now->growth);
    now->leg.most_growth = lane_max(before, now->growth);
    now->leg.last_span = span_at(run, now->elapsed);
    dpi_note_leg(&run->precision, &now->leg);
    begin_leg(run, now);
    return DP_OK;
}

/* The bits from the point down to the last place of a result that is known to 2^-bits, in the
 * step's units. If that cannot tell it from 0, the next run tries twice as many. */
static int last_place_of(double value, int unit_bits, int bits) {
    enum { BITS_TO_TELL = 8 };
    const int least = DBL_MIN_EXP - 1 + unit_bits;
    const int size = value != 0 ? ilogb(value) + unit_bits : least;
    const int assumed = size > BITS_TO_TELL - bits ? size : -2 * bits;
    return DBL_MANT_DIG - (assumed > least ? assumed : least);
}

static void store_result(dpi_long_run *run, progress *now, const dpi_long *x, int bits) {
    dpi_long_state state;
    dpi_sum_long_series(&run->series, &now->state, x, &state);
    double result[4];
    memcpy(result, &run->states[now->next], sizeof result);
    for (int v = 0; v < 4; v++) {
        const double value = dpi_double_of(&state.y[v]);
        const int unit_bits = v < 2 ? 0 : ilogb(run->series.h);
        run->agrees = run->agrees && nextafter(result[v], value) == value;
        result[v] = run->only_checks ? result[v] : value;
        now->leg.last_place = lane_max(last_place_of(value, unit_bits, bits), now->leg.last_place);
    }
    memcpy(&run->states[now->next], result, sizeof result);
}

/* Stores the results that lie within the step, and moves to its end, or to the last of them. */
static void finish_step(dpi_long_run *run, progress *now, int bits) {
    const double h = run->series.h;
    dpi_long per_step;
    dpi_long x;
    double share = 0;
    dpi_long_of(1 / h, &per_step);
    for (; now->next < run->count; now->next++) {
        dpi_long_of(run->times[now->next], &x);
        dpi_add_longs(&x, -1, &now->t, DPI_EVERY_PLACE, &x);
        dpi_multiply_longs(&x, &per_step, DPI_EVERY_PLACE, &x);
        share = lane_min(dpi_double_of(&x), 1);
        if (dpi_double_of(&x) > 1) {
            break;
        }
        store_result(run, now, &x, bits);
    }
    dpi_long_of(1, &x);
    dpi_sum_long_series(&run->series, &now->state, &x, &now->state);
    dpi_long_of(h, &x);
    dpi_add_longs(&now->t, 1, &x, DPI_EVERY_PLACE, &now->t);
    now->elapsed = now->next < run->count ? now->elapsed + h : duration_of(run);
    now->leg_duration += share * h;
    now->leg.steps++;
}

static double natural_rate(const dpi_long_run *run) {
    const dpi_coefficients *k = &run->ordinary.run.model.coefficients;
    return k->force_rate[0] + k->damping_rate[0];
}

/* Halving a step makes its coefficients fall by one more bit at each order. */
static void take_step(dpi_long_run *run, progress *now) {
    const int bits = dpi_most_bits(&run->precision, span_at(run, now->elapsed),
                                   span_at(run, now->elapsed + now->h));
    while (!dpi_expand_long_series(run->equation, &now->state, now->h, bits, depth_for(run, bits),
                                   &run->series)) {
        now->h /= 2;
    }
    finish_step(run, now, bits);
    const double excess = run->series.fall - dpi_best_fall(bits);
    const bool may_grow = 2 * fabs(now->h) * natural_rate(run) <= LONGEST_STEP;
    now->h *= excess < -0.5 ? 0.5 : excess > 0.6 && may_grow ? 2 : 1;
    now->steps++;
    now->work += dpi_work_of_step(bits);
    now->unreported_work += dpi_work_of_step(bits);
}

/* The first run foresees a limit, so that it need not reach its end to be refused. A run whose bits
 * fall evenly to its end takes more work than one with half of its growth throughout. */
static dp_status look_ahead(dpi_long_run *run, progress *now) {
    const double share = now->elapsed / duration_of(run);
    if (now->unreported_work >= WORK_BETWEEN_REPORTS) {
        now->unreported_work = 0;
        DPI_TRY(dpi_ask_monitor(&run->ordinary.monitor,
                                run->work > 0 ? now->work / run->work : share, &run->failure));
    }
    if (fmod(now->steps, STEPS_BETWEEN_FORECASTS) != 0) {
        return DP_OK;
    }
    const double typical = DBL_MANT_DIG + now->greatest_growth / 2 + ilogb(now->steps / share);
    return dpi_check_long_run(run, DBL_MANT_DIG + now->greatest_growth,
                              now->steps / share * dpi_work_of_step(typical));
}

static dp_status step_through_times(dpi_long_run *run) {
    const dp_state start = dpi_shown_state(&run->ordinary.run.model, &run->ordinary.run.state);
    const double y[4] = {start.theta1, start.theta2, start.omega1, start.omega2};
    const double rate = natural_rate(run) + lane_largest(&y[2]);
    const double length = 1 / lane_max(4 * rate, 0.5 / fabs(duration_of(run)));
    progress now = {.h = copysign(ldexp(1, ilogb(lane_max(length, 1e-100))), duration_of(run))};
    for (int v = 0; v < 4; v++) {
        dpi_long_of(y[v], &now.state.y[v]);
        now.displacement[v] = (v < 2 ? 1 : 1 / now.h) * (v + 2) / 14; /* Oblique to every axis. */
    }
    dpi_long_of(run->ordinary.run.now.hi, &now.t);
    begin_leg(run, &now);
    while (now.next < run->count) {
        if (--run->budget < 0) {
            return DP_BUDGET_SPENT;
        }
        take_step(run, &now);
        DPI_TRY(now.leg.steps == STEPS_IN_A_LEG || now.next == run->count ? end_leg(run, &now)
                                                                          : DP_OK);
        DPI_TRY(look_ahead(run, &now));
    }
    return DP_OK;
}

dp_status dpi_make_long_run(dpi_long_run *run) {
    const dp_allocator *allocator = &run->ordinary.allocator;
    const int bits = dpi_most_bits(&run->precision, 0, DPI_SPANS - 1);
    const size_t orders = (size_t)lane_min(bits + 16, DPI_MOST_PRODUCTS);
    const size_t depths = (size_t)depth_for(run, bits) + 1;
    const size_t size = orders * (sizeof(dpi_long_state) + depths * sizeof(dpi_factor_digits));
    void *block = NULL;
    DPI_TRY(dpi_allocate(allocator, size, &block, &run->failure));
    run->series.order = block;
    run->series.factors.digits = (dpi_factor_digits *)(run->series.order + orders);
    run->series.factors.orders = (int)orders;
    run->series.h = 0;
    run->agrees = true;
    const dp_status status = step_through_times(run);
    allocator->release(block, size, allocator->user);
    return status;
}
