/* The tangent equations under force callbacks, which have no Taylor series.
 *
 * The motion takes its usual steps of dop853. Along their dense output, the Jacobian is sampled at
 * five Lobatto nodes, and the tangent equations are solved for the quartic through the samples.
 * That has order 8. The tangent chooses its own steps within the motion's: at an equilibrium the
 * motion has no error to control, while the Jacobian may be large, or change with time. */
#include "base/exact.h"

#include "analysis/flow.h"
#include "analysis/jacobian.h"
#include "math/state_lanes.h"

#include <math.h>

enum { LOBATTO_NODES = 5, MOST_SERIES_TERMS = 60, MOST_SUBSTEPS = 16 };

#define LOBATTO_INNER 0.65465367070797714380 /* sqrt(3/7), where a step runs from -1 to 1. */

typedef struct {
    dpi_matrix jacobian[LOBATTO_NODES];

    double load_rate; /* At the end. */
} step_samples;

static dp_status sample_jacobian(dpi_run *run, double t, const dpi_state *state,
                                 dpi_matrix *jacobian, double *load_rate) {

    dpi_load_slopes slopes;
    DPI_TRY(dpi_find_load_slopes(&run->model, t, state, &slopes, &run->failure));
    *jacobian = dpi_rate_jacobian(&run->model, state->y, &slopes);
    *load_rate = 0;
    for (int i = 0; i < 2; i++) {
        *load_rate = lane_max(*load_rate, lane_max(sqrt(lane_largest(slopes.slope[i])),
                                                   lane_largest(&slopes.slope[i][2])));
    }
    return DP_OK;
}

/* The largest derivative of an acceleration by an angle (`first` is 0) or by a rate (2). */
static double largest_slope(const dpi_matrix *jacobian, int first) {
    return lane_max(lane_largest(&jacobian->at[2][first]), lane_largest(&jacobian->at[3][first]));
}

/* About the largest eigenvalue, 1/s. */
static double fastest_rate(const dpi_matrix *jacobian) {
    return lane_max(sqrt(largest_slope(jacobian, 0)), largest_slope(jacobian, 2));
}

static dp_status sample_step(dpi_flow *flow, double x_to, step_samples *samples) {
    static const double node[LOBATTO_NODES] = {-1, -LOBATTO_INNER, 0, LOBATTO_INNER, 1};
    dpi_run *run = &flow->run;
    const double x_from = run->step.x_now;
    samples->jacobian[0] = flow->jacobian;
    for (int n = 1; n < LOBATTO_NODES; n++) {
        const double x = node[n] == 1 ? x_to : x_from + 0.5 * (1 + node[n]) * (x_to - x_from);
        dpi_state state;
        DPI_TRY(dpi_state_at(run, x, &state));
        DPI_TRY(sample_jacobian(run, dpi_time_at(&run->step, x).hi, &state, &samples->jacobian[n],
                                &samples->load_rate));
    }
    return DP_OK;
}

/* The quartic through the samples, in powers of the fraction of the step. */
static void fit_quartic(const dpi_matrix sample[LOBATTO_NODES], dpi_matrix power[LOBATTO_NODES]) {
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            const double middle = sample[2].at[i][j];
            const double outer_even = 0.5 * (sample[4].at[i][j] + sample[0].at[i][j]) - middle;
            const double inner_even = 0.5 * (sample[3].at[i][j] + sample[1].at[i][j]) - middle;
            const double outer_odd = 0.5 * (sample[4].at[i][j] - sample[0].at[i][j]);
            const double inner_odd = 0.5 * (sample[3].at[i][j] - sample[1].at[i][j]);
            /* First in powers of y, which runs from -1 to 1; then y = 2 x - 1. */
            const double y4 = 1.75 * (outer_even - inner_even * (7.0 / 3));
            const double y3 = 1.75 * (outer_odd - inner_odd / LOBATTO_INNER);
            const double y2 = outer_even - y4;
            const double y1 = outer_odd - y3;
            power[0].at[i][j] = sample[0].at[i][j];
            power[1].at[i][j] = 2 * (y1 - 2 * y2 + 3 * y3 - 4 * y4);
            power[2].at[i][j] = 4 * (y2 - 3 * y3 + 6 * y4);
            power[3].at[i][j] = 8 * (y3 - 4 * y4);
            power[4].at[i][j] = 16 * y4;
        }
    }
}

/* The size of a transition matrix over a step h, with rates in radians a step. */
static double size_over_step(const dpi_matrix *m, double h) {
    double size = 0;
    for (int i = 0; i < 2; i++) {
        size += lane_largest(m->at[i]) + lane_largest(&m->at[i][2]) / fabs(h) +
                lane_largest(m->at[2 + i]) * fabs(h) + lane_largest(&m->at[2 + i][2]);
    }
    return size;
}

/* Sums the power series that solves d(transition)/dx = h quartic(x) transition, at x = 1. */
static dpi_matrix solve_for_quartic(const dpi_matrix power[LOBATTO_NODES], double h) {
    dpi_matrix term[MOST_SERIES_TERMS];
    dpi_matrix sum = term[0] = dpi_identity();
    for (int n = 1, negligible = 0; n < MOST_SERIES_TERMS && negligible < LOBATTO_NODES; n++) {
        term[n] = (dpi_matrix){0};
        for (int k = 0; k < LOBATTO_NODES && k < n; k++) {
            const dpi_matrix product = dpi_matrix_product(&power[k], &term[n - 1 - k]);
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) {
                    const double part = product.at[i][j] * (h / n);
                    term[n].at[i][j] += part;
                    sum.at[i][j] += part;
                }
            }
        }
        negligible = size_over_step(&term[n], h) < 1e-14 ? negligible + 1 : 0;
    }
    return sum;
}

/* How many times longer the step could be. The quartic term's effect shrinks as the fifth power of
 * the length, and the error as the ninth, so the former may be the tolerance's square root. */
static double room_to_grow(const step_samples *samples, const dpi_matrix power[LOBATTO_NODES],
                           double length, double tolerance) {
    double rate = 1 / DPI_MAX_TIME;
    for (int n = 0; n < LOBATTO_NODES; n++) {
        rate = lane_max(rate, fastest_rate(&samples->jacobian[n]));
    }
    const double quartic =
        length * (largest_slope(&power[4], 0) / rate + largest_slope(&power[4], 2)) / 16;
    const double by_error = sqrt(sqrt(sqrt(tolerance) / lane_max(quartic, 1e-30)));
    return lane_min(by_error, 1 / (rate * length));
}

static dp_status step_within_motion(dpi_flow *flow, dpi_flow_step *step) {
    dpi_run *run = &flow->run;
    const dpi_step *motion = &run->step;
    const double unit = fabs(motion->unit);
    const double shortest = 16 * DBL_EPSILON * motion->x_end;
    double proposal = flow->next_length;
    for (;;) {
        const double x_to =
            lane_min(motion->x_now + lane_max(proposal / unit, shortest), motion->x_end);
        const double length = (x_to - motion->x_now) * unit;
        step_samples samples;
        dpi_matrix power[LOBATTO_NODES];
        DPI_TRY(sample_step(flow, x_to, &samples));
        fit_quartic(samples.jacobian, power);
        const double room = room_to_grow(&samples, power, length, run->tolerance);
        if (!(room >= 1) && proposal > shortest * unit) {
            proposal = length * lane_max(0.8 * room, 0.2);
            continue;
        }
        *step = (dpi_flow_step){length, 1, solve_for_quartic(power, motion->direction * length)};
        flow->next_length = lane_min(0.8 * room * length, 4 * lane_max(length, proposal));
        flow->jacobian = samples.jacobian[LOBATTO_NODES - 1];
        flow->load_rate = samples.load_rate;
        DPI_TRY(dpi_stand_at(run, x_to, dpi_time_at(&run->step, x_to)));
        /* The watchdog counts the motion's steps, so the tangent may not crawl within one. */
        return ++flow->substeps < MOST_SUBSTEPS ? DP_OK : dpi_truncate_step(run, x_to, run->now);
    }
}

static dp_status take_first_sample(dpi_flow *flow) {
    dpi_run *run = &flow->run;
    DPI_TRY(sample_jacobian(run, run->now.hi, &run->state, &flow->jacobian, &flow->load_rate));
    const double rate = lane_max(fastest_rate(&flow->jacobian), lane_largest(&run->state.y[2]));
    flow->next_length = run->control.next_length =
        rate > 1 / DPI_MAX_TIME ? 0.01 / rate : run->settings.option[DP_OPTION_DT];
    flow->sampled = true;
    return DP_OK;
}

dp_status dpi_step_sampled(dpi_flow *flow, dpi_clock end, dpi_ending ending, dpi_flow_step *step) {
    dpi_run *run = &flow->run;
    const dpi_step *motion = &run->step;
    if (!flow->sampled) {
        DPI_TRY(take_first_sample(flow));
    }
    if (motion->open && motion->x_now == motion->x_end) {
        dpi_close_step(&run->step, 4);
        flow->substeps = 0;
        /* At an equilibrium the motion's steps would outgrow any budget. */
        run->control.next_length = lane_min(run->control.next_length, 4 * flow->next_length);
    }
    /* A step may be left open by a call that had a later end, but spent its budget or failed. */
    const double ahead =
        motion->open ? fabs(run->step.stepper.attempt.h) : run->control.next_length;
    const double allowed = fabs(dpi_time_between(motion->start_time, end));
    if (ahead >= allowed && ending == DPI_WHOLE_STEPS_ONLY) {
        return DP_OK;
    }
    if (!motion->open) {
        DPI_TRY(dpi_open_step(run, end));
    } else if (ahead > allowed) {
        const double x = lane_max(allowed / fabs(motion->unit), motion->x_now * (1 + DBL_EPSILON));
        DPI_TRY(dpi_truncate_step(run, lane_min(x, motion->x_end), end));
    }
    return step_within_motion(flow, step);
}
