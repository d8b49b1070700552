/* The Lyapunov spectrum by the method of Benettin, Galgani, Giorgilli and Strelcyn (1980): four
 * displacements follow the tangent equations, and are made orthonormal again as they go. */
#include "base/exact.h"

#include "analysis/flow.h"
#include "analysis/growth.h"
#include "base/memory.h"
#include "model/equations_lanes.h"

#include <math.h>

/* A step stretches or shrinks a displacement by a factor of up to 6, however strong the damping. So
 * after this many, the weakest direction still has 10 digits beside the strongest. */
enum { STEPS_PER_INTERVAL = 4 };

typedef struct {
    dpi_flow flow;
    dpi_matrix frame; /* The four displacements, in angles and rates. */
    dpi_interval interval;
    int interval_steps;
    dpi_growth growth;
} tangent_run;

struct dp_lyapunov {
    tangent_run whole;   /* It takes whole steps only... */
    tangent_run closing; /* ...and this copy covers what is left of the time asked for. */
    dp_spectrum spectrum;
    bool busy;
    double transient;
    dp_allocator allocator;
    size_t size;
    dpi_stored_formula formula[]; /* One, if the system has one: that may not last. */
};

/* The rate that turns seconds into the motion's own time. */
static double natural_rate_of(const dpi_flow *flow) {
    const dpi_coefficients *k = &flow->run.model.coefficients;
    const double speed = lane_largest(&flow->run.state.y[2]);
    return lane_max(speed, k->force_rate[0] > 0 ? k->force_rate[0]
                                                : lane_max(k->damping_rate[0], flow->load_rate));
}

static double mean_rate_of(const tangent_run *tangent) {
    const dpi_model *model = &tangent->flow.run.model;
    double phase = tangent->growth.phase + tangent->interval.phase;
    /* A force that has yet to act leaves the length of the run as the only scale. */
    if (model->traits.has_own_rates && model->coefficients.force_rate[0] == 0) {
        phase = lane_max(phase, 1);
    }
    const double rate = phase / (tangent->growth.elapsed + tangent->interval.duration);
    return lane_min(lane_max(rate, 1 / DPI_MAX_TIME), DPI_MAX_TIME);
}

/* The length of a displacement is given by rate dtheta.M.dtheta + domega.M.domega / rate. It does
 * not depend on the units, and its volumes are those of phase space, so the exponents add up to the
 * mean divergence at any time. With M = U^T U, this holds U for the angles and for the rates. */
typedef struct {
    double first[2];
    double across[2];
    double second[2];
} mass_metric;

static mass_metric metric_at(const dpi_model *model, const double y[4], double rate) {
    dpi_pose pose;
    lane_sincos(y[0] - y[1], 0, &pose.s, &pose.c);
    const dpi_coefficients *k = &model->coefficients;
    const double second = sqrt(lane_determinant(k, &pose) *
                               (model->coefficients.inertia[1] / model->coefficients.inertia[0]));
    const double weight[2] = {sqrt(rate), 1 / sqrt(rate)};
    mass_metric metric;
    for (int part = 0; part < 2; part++) {
        metric.first[part] = weight[part];
        metric.across[part] = weight[part] * lane_across(k, 0, pose.c);
        metric.second[part] = weight[part] * second;
    }
    return metric;
}

static void to_cartesian(const mass_metric *metric, dpi_matrix *frame) {
    for (int part = 0; part < 2; part++) {
        double *link1 = frame->at[2 * part];
        double *link2 = frame->at[2 * part + 1];
        for (int n = 0; n < 4; n++) {
            link1[n] = metric->first[part] * link1[n] + metric->across[part] * link2[n];
            link2[n] *= metric->second[part];
        }
    }
}

static void from_cartesian(const mass_metric *metric, dpi_matrix *frame) {
    for (int part = 0; part < 2; part++) {
        const double per_first = 1 / metric->first[part];
        const double per_second = 1 / metric->second[part];
        double *link1 = frame->at[2 * part];
        double *link2 = frame->at[2 * part + 1];
        for (int n = 0; n < 4; n++) {
            link2[n] *= per_second;
            link1[n] = (link1[n] - metric->across[part] * link2[n]) * per_first;
        }
    }
}

static double column_product(const dpi_matrix *m, int a, int b) {
    return (m->at[0][a] * m->at[0][b] + m->at[1][a] * m->at[1][b]) +
           (m->at[2][a] * m->at[2][b] + m->at[3][a] * m->at[3][b]);
}

/* Modified Gram-Schmidt. False if a column has vanished or overflowed. */
static bool orthonormalise(dpi_matrix *frame, double length[4]) {
    for (int n = 0; n < 4; n++) {
        const double square = column_product(frame, n, n);
        if (!(square >= DBL_MIN && square <= DBL_MAX)) {
            return false;
        }
        const double per_square = 1 / square;
        for (int later = n + 1; later < 4; later++) {
            const double overlap = column_product(frame, n, later) * per_square;
            for (int v = 0; v < 4; v++) {
                frame->at[v][later] -= overlap * frame->at[v][n];
            }
        }
        length[n] = sqrt(square);
        for (int v = 0; v < 4; v++) {
            frame->at[v][n] *= length[n] * per_square;
        }
    }
    return true;
}

/* Orthonormal, and oblique to every axis, so that no symmetry can hide the fastest growth. */
static dpi_matrix first_frame(const tangent_run *tangent, const double y[4]) {
    dpi_matrix frame = {{{2 / 9.0, -4 / 9.0, -5 / 9.0, -6 / 9.0},
                         {4 / 9.0, 2 / 9.0, -6 / 9.0, 5 / 9.0},
                         {5 / 9.0, 6 / 9.0, 2 / 9.0, -4 / 9.0},
                         {6 / 9.0, -5 / 9.0, 4 / 9.0, 2 / 9.0}}};
    const mass_metric metric = metric_at(&tangent->flow.run.model, y, mean_rate_of(tangent));
    from_cartesian(&metric, &frame);
    return frame;
}

static dp_status end_interval(tangent_run *tangent) {
    if (tangent->interval_steps == 0) {
        return DP_OK;
    }
    dpi_run *motion = &tangent->flow.run;
    const mass_metric metric = metric_at(&motion->model, motion->state.y, mean_rate_of(tangent));
    dpi_matrix frame = tangent->frame;
    to_cartesian(&metric, &frame);
    if (!orthonormalise(&frame, tangent->interval.stretch)) {
        return DPI_FAIL_AT(&motion->failure, DP_ERROR_DIVERGED, motion->now.hi,
                           "the tangent equations lost their digits at t = %.15g: a force changes "
                           "too abruptly with the state",
                           motion->now.hi);
    }
    from_cartesian(&metric, &frame);
    tangent->frame = frame;
    dpi_record_interval(&tangent->growth, &tangent->interval);
    tangent->interval = (dpi_interval){0};
    tangent->interval_steps = 0;
    return DP_OK;
}

/* A joint on an elastic stop wipes out a displacement of its own, though nothing is lost: a real
 * one would rattle, and neither grow nor shrink. So it is carried along unchanged. With P
 * projecting on what the joints allow, the transition T becomes T P + 1 - P. */
static void carry_held_displacements(const dpi_run *run, dpi_matrix *transition) {
    const double *p = run->model.parameters.value;
    const int32_t held = run->step.stepper.switching.held;
    const bool pivot = held % 2 == 1 || p[DP_MIN1] == p[DP_MAX1];
    const bool elbow = held >= 2 || p[DP_MIN2] == p[DP_MAX2];
    if (!pivot && !elbow) {
        return;
    }
    dpi_matrix allowed = {0};
    dpi_hold_joints(pivot, elbow, 0, &allowed);
    dpi_hold_joints(pivot, elbow, 2, &allowed);
    *transition = dpi_matrix_product(transition, &allowed);
    for (int n = 0; n < 16; n++) {
        transition->at[n / 4][n % 4] += (n / 4 == n % 4) - allowed.at[n / 4][n % 4];
    }
}

static dp_status follow_run(tangent_run *tangent, double duration, dpi_ending ending,
                            double budget) {
    const dpi_state *state = &tangent->flow.run.state;
    for (int64_t steps = 0; (double)steps < budget;) {
        if (tangent->interval_steps == STEPS_PER_INTERVAL) {
            DPI_TRY(end_interval(tangent));
        }
        const double before[4] = {state->y[0], state->y[1], state->y[2], state->y[3]};
        dpi_flow_step step;
        DPI_TRY(dpi_step_flow(&tangent->flow, duration, ending, &step));
        if (step.length == 0) {
            return DP_OK;
        }
        steps += step.parts;
        tangent->interval.duration += step.length;
        tangent->interval.phase += step.length * natural_rate_of(&tangent->flow);
        tangent->interval.travel += step.length * lane_largest(&state->y[2]);
        if (tangent->interval_steps++ == 0 && tangent->growth.elapsed == 0) {
            tangent->frame = first_frame(tangent, before);
        }
        carry_held_displacements(&tangent->flow.run, &step.transition);
        tangent->frame = dpi_matrix_product(&step.transition, &tangent->frame);
    }
    return DP_BUDGET_SPENT;
}

/* Brings the spectrum up to `duration`, which the run has reached to within a step or so. */
static dp_status close_run(dp_lyapunov *lyapunov, double duration, bool steps_remain) {
    tangent_run *closing = &lyapunov->closing;
    *closing = lyapunov->whole;
    if (steps_remain) {
        DPI_TRY(follow_run(closing, duration, DPI_CUT_LAST_STEP, INFINITY));
    }
    DPI_TRY(end_interval(closing));
    lyapunov->spectrum =
        dpi_judge_growth(&closing->growth, closing->flow.run.model.traits.is_integrable);
    lyapunov->spectrum.duration = duration;
    lyapunov->transient = dpi_transient_of(&closing->growth, lyapunov->spectrum.verdict,
                                           closing->flow.run.model.traits.is_integrable);
    return DP_OK;
}

static dp_status extend_run(dp_lyapunov *lyapunov, double duration) {
    dpi_flow *flow = &lyapunov->whole.flow;
    dp_status status = follow_run(&lyapunov->whole, duration, DPI_WHOLE_STEPS_ONLY,
                                  flow->run.settings.option[DP_OPTION_BUDGET]);
    if (status == DP_OK) {
        status = close_run(lyapunov, duration, true);
        if (status != DP_OK) {
            flow->run.failure = lyapunov->closing.flow.run.failure;
        }
    }
    /* After an early end, the spectrum covers the whole steps so far. */
    const double reached = dpi_flow_elapsed(flow);
    if (status != DP_OK && reached > lyapunov->spectrum.duration) {
        (void)close_run(lyapunov, reached, false);
    }
    return status;
}

dp_status dp_lyapunov_advance_to(dp_lyapunov *lyapunov, double duration) {
    DPI_NEED_POINTERS(lyapunov != NULL);
    dp_failure *failure = &lyapunov->whole.flow.run.failure;
    if (lyapunov->busy) {
        return DPI_FAIL(failure, DP_ERROR_BUSY,
                        "a callback may not change the estimate that runs it");
    }
    if (!(duration >= 0 && duration <= DPI_MAX_TIME)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "duration",
                           "duration = %.15g: must be from 0 to %g", duration, DPI_MAX_TIME);
    }
    if (duration <= lyapunov->spectrum.duration) {
        return DP_OK;
    }
    lyapunov->busy = true;
    const dp_status status = extend_run(lyapunov, duration);
    lyapunov->busy = false;
    return status;
}

static dp_status create_estimate(const dp_system *system, dp_lyapunov **created,
                                 dp_failure *failure) {
    DPI_NEED(failure, system);
    DPI_TRY(dpi_check_narrow(&system->run.model, "a spectrum", failure));
    if (!system->run.model.traits.is_reversible) {
        return DPI_FAIL(
            failure, DP_ERROR_UNSUPPORTED,
            "dry friction (dry1, dry2) and stops with a restitution below 1 can hold a joint, "
            "which leaves no finite spectrum. An ensemble's indicators give the largest exponent");
    }
    void *block = NULL;
    const size_t size =
        sizeof(dp_lyapunov) +
        (system->run.model.parameters.formula != NULL ? sizeof(dpi_stored_formula) : 0);
    DPI_TRY(dpi_allocate(&system->allocator, size, &block, failure));
    dp_lyapunov *lyapunov = memset(block, 0, sizeof(dp_lyapunov));
    lyapunov->size = size;
    lyapunov->allocator = system->allocator;
    const dp_status status = dpi_begin_flow(&lyapunov->whole.flow, system, 1);
    if (status != DP_OK) {
        *failure = lyapunov->whole.flow.run.failure;
        (void)dp_lyapunov_destroy(lyapunov);
        return status;
    }
    const dpi_formula **formula = &lyapunov->whole.flow.run.model.parameters.formula;
    if (*formula != NULL) {
        dpi_copy_formula(lyapunov->formula, *formula);
        *formula = &lyapunov->formula->formula;
    }
    lyapunov->spectrum = dpi_judge_growth(&lyapunov->whole.growth, false);
    *created = lyapunov;
    return DP_OK;
}

dp_status dp_lyapunov_create(const dp_system *system, dp_lyapunov **lyapunov, size_t message_size,
                             char *message) {
    if (lyapunov == NULL) {
        dpi_copy_text("lyapunov is NULL", message_size, message);
        return DP_ERROR_NULL;
    }
    *lyapunov = NULL;
    dp_failure cause;
    dpi_clear_failure(&cause);
    const dp_status status = create_estimate(system, lyapunov, &cause);
    dpi_copy_text(cause.text, message_size, message);
    return system != NULL ? dpi_report(system, status, &cause) : status;
}

dp_status dp_lyapunov_destroy(dp_lyapunov *lyapunov) {
    if (lyapunov == NULL) {
        return DP_OK;
    }
    dp_failure *failure = &lyapunov->whole.flow.run.failure;
    if (lyapunov->busy) {
        return DPI_FAIL(failure, DP_ERROR_BUSY,
                        "a callback may not destroy the estimate that runs it");
    }
    lyapunov->allocator.release(lyapunov, lyapunov->size, lyapunov->allocator.user);
    return DP_OK;
}

dp_status dp_lyapunov_get_spectrum(const dp_lyapunov *lyapunov, dp_spectrum *spectrum) {
    DPI_NEED_POINTERS(lyapunov != NULL && spectrum != NULL);
    *spectrum = lyapunov->spectrum;
    return DP_OK;
}

dp_status dp_lyapunov_get_transient(const dp_lyapunov *lyapunov, double *duration) {
    DPI_NEED_POINTERS(lyapunov != NULL && duration != NULL);
    *duration = lyapunov->transient;
    return DP_OK;
}

const char *dp_lyapunov_get_message(const dp_lyapunov *lyapunov) {
    return lyapunov != NULL ? lyapunov->whole.flow.run.failure.text : "lyapunov is NULL";
}

dp_status dp_lyapunov_get_failure(const dp_lyapunov *lyapunov, dp_failure *failure) {
    DPI_NEED_POINTERS(lyapunov != NULL && failure != NULL);
    *failure = lyapunov->whole.flow.run.failure;
    return DP_OK;
}
