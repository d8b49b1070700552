/* The classical Runge-Kutta method. */
#include "base/exact.h"

#include "base/failure.h"
#include "methods/stepper.h"
#include "methods/table.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_LAYOUT rk4
#define LANE_PACKED
#endif
#include "math/state_lanes.h"
#include "model/equations_lanes.h"

/* With rates and no loads, the stages are evaluated in line and share their trigonometry. */
typedef struct {
    unsigned terms;
    lane_coefficients k;
    lane_pose start_pose;
    lane start[LANE_VARIABLES];
} rk4_step;

DPI_INLINE void slope_in_line(const rk4_step *step, const lane_pose *pose,
                              const lane y[LANE_VARIABLES], lane slope[LANE_VARIABLES]) {
    lane applied[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        applied[i] = lane_all(0);
        slope[i] = y[LANE_LINKS + i];
    }
    if (step->terms != 0) {
        lane_add_applied(&step->k, pose, slope, applied);
    }
    lane_accelerations(&step->k, step->terms, pose, slope, applied, &slope[LANE_LINKS]);
}

DPI_OUTLINE void find_pose_anew(const lane y[LANE_VARIABLES], lane_pose *pose) {
    lane_find_pose(y, lane_all(0), pose);
}

/* The slope at the start plus `offset` times `along`. */
DPI_INLINE void slope_at(const rk4_step *step, double offset, const lane along[LANE_VARIABLES],
                         lane slope[LANE_VARIABLES]) {
    lane shift[LANE_VARIABLES];
    lane y[LANE_VARIABLES];
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        shift[v] = offset * along[v];
        y[v] = step->start[v] + shift[v];
    }
    lane_pose pose = step->start_pose;
    if (LANE_AT(lane_largest(shift), 0) <= LANE_SMALL_TURN / 2) {
        lane_turn_pose(shift, &pose);
    } else {
        lane far[LANE_VARIABLES]; /* Copies, so that the usual case stays in registers. */
        lane_pose found;
        memcpy(far, y, sizeof far);
        find_pose_anew(far, &found);
        pose = found;
    }
    slope_in_line(step, &pose, y, slope);
}

static void find_slopes_in_line(dpi_stepper *stepper, double slope[4][DP_MAX_WIDTH]) {
    const double h = stepper->attempt.h;
    rk4_step step;
    lane k[4][LANE_VARIABLES];
    step.terms = stepper->model->terms;
    memcpy(step.start, stepper->attempt.y, sizeof step.start);
    memcpy(&step.k, &stepper->model->coefficients, sizeof step.k);
    lane_find_pose(step.start, lane_all(0), &step.start_pose);
    slope_in_line(&step, &step.start_pose, step.start, k[0]);
    slope_at(&step, h / 2, k[0], k[1]);
    slope_at(&step, h / 2, k[1], k[2]);
    slope_at(&step, h, k[2], k[3]);
    stepper->evaluations += 4;
    LANE_UNROLL
    for (int stage = 0; stage < 4; stage++) {
        memcpy(slope[stage], k[stage], sizeof k[stage]);
    }
}

static dp_status find_slopes_by_call(dp_attempt *attempt, double slope[4][DP_MAX_WIDTH]) {
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t, attempt->row, slope[0]));
    for (int stage = 1; stage < 4; stage++) {
        const double offset = stage < 3 ? attempt->h / 2 : attempt->h;
        double y[DP_MAX_WIDTH];
        for (size_t v = 0; v < attempt->width; v++) {
            y[v] = attempt->row[v] + offset * slope[stage - 1][v];
        }
        DPI_TRY(dp_attempt_derivative(attempt, attempt->t + offset, y, slope[stage]));
    }
    return DP_OK;
}

/* The two midpoint slopes nearly agree if the step resolves the motion. Where all are as small as
 * the rounding of the angles, their disagreement means nothing. */
DPI_INLINE bool is_unresolved(const dpi_stepper *stepper, double slope[4][DP_MAX_WIDTH]) {
    const dp_attempt *attempt = &stepper->attempt;
    const double disagreement[4] = {0, 0, slope[2][2] - slope[1][2], slope[2][3] - slope[1][3]};
    const double gap = dpi_speed(stepper, disagreement) * (0.8 / dpi_leniency(attempt));
    const double h = fabs(attempt->h);
    return gap * h > dpi_speed(stepper, attempt->y) && gap > dpi_speed(stepper, slope[0]) &&
           gap > dpi_speed(stepper, slope[1]) &&
           gap * h * h > 1e-13 * (fabs(attempt->y[0]) + fabs(attempt->y[1]));
}

/* A state that decays or swings too fast for the step makes the changes of its slope from stage to
 * stage grow, and turn back. From 0, a chain of states makes them grow too, but all one way. */
static bool is_unstable(const dp_attempt *attempt, double slope[4][DP_MAX_WIDTH], size_t v) {
    const double limit = 2.8 * dpi_leniency(attempt); /* RK4's, on the rate times h. */
    const double first = slope[1][v] - slope[0][v];
    const double sense = first > 0 ? 1 : -1;
    const double second = sense * (slope[2][v] - slope[1][v]);
    const double third = sense * (slope[3][v] - slope[2][v]);
    return fabs(first) > fabs(slope[0][v]) && fabs(third) > 0.5 * limit * limit * fabs(first) &&
           (third < 0 || second < -0.5 * limit * fabs(first)) &&
           fabs(third * attempt->h) > 0.1 * fabs(attempt->row[v]);
}

static int32_t attempt_rk4(dp_attempt *attempt, void *user) {
    (void)user;
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    double slope[4][DP_MAX_WIDTH];
    if (stepper->variables == DPI_RATES && !dpi_has_loads(stepper->model)) {
        find_slopes_in_line(stepper, slope);
    } else {
        DPI_TRY(find_slopes_by_call(attempt, slope));
    }
    /* In pairs, as the driver reads them. */
    lane_stored *change = (lane_stored *)attempt->row_change;
    const lane_stored *k[4] = {(lane_stored *)slope[0], (lane_stored *)slope[1],
                               (lane_stored *)slope[2], (lane_stored *)slope[3]};
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        change[v] = attempt->h / 6 * ((k[0][v] + 2.0 * (k[1][v] + k[2][v])) + k[3][v]);
    }
    bool is_too_long = attempt->width == 4 && is_unresolved(stepper, slope);
    for (size_t v = 2; attempt->width > 4 && v < attempt->width; v++) {
        attempt->row_change[v] =
            attempt->h / 6 * ((slope[0][v] + 2.0 * (slope[1][v] + slope[2][v])) + slope[3][v]);
        is_too_long = is_too_long || is_unstable(attempt, slope, v);
    }
    return is_too_long ? dpi_refuse_step(stepper, "the forces change too much within it") : DP_OK;
}

const dp_integrator dpi_rk4 = {.size = sizeof(dp_integrator),
                               .control = DP_CONTROL_FIXED_STEP,
                               .attempt = attempt_rk4,
                               .takes_rows = 1};
