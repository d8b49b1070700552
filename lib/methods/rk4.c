/* The classical Runge-Kutta method. */
#include "base/exact.h"

#include "base/message.h"
#include "methods/stepper.h"
#include "methods/table.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_PACKED
#endif
#include "math/state_lanes.h"
#include "model/equations_lanes.h"

/* With rates and no loads, the stages are evaluated in line and share their trigonometry. */
typedef struct {
    bool in_line;
    lane_coefficients k;
    lane_pose start_pose;
    lane start[LANE_VARIABLES];
} rk4_step;

DPI_INLINE void slope_in_line(const rk4_step *step, unsigned terms, const lane_pose *pose,
                              const lane y[LANE_VARIABLES], lane slope[LANE_VARIABLES]) {
    lane applied[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        applied[i] = lane_all(0);
        slope[i] = y[LANE_LINKS + i];
    }
    if (terms != 0) {
        lane_add_applied(&step->k, pose, slope, applied);
    }
    lane_accelerations(&step->k, terms, pose, slope, applied, &slope[LANE_LINKS]);
}

static dp_status slope_by_call(dp_attempt *attempt, double offset, const lane y[LANE_VARIABLES],
                               lane slope[LANE_VARIABLES]) {
    double plain[2][4];
    memcpy(plain[0], y, sizeof plain[0]);
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t + offset, plain[0], plain[1]));
    memcpy(slope, plain[1], sizeof plain[1]);
    return DP_OK;
}

/* The slope at the start plus `offset` times `along`. */
DPI_INLINE dp_status slope_at(dp_attempt *attempt, const rk4_step *step, double offset,
                              const lane along[LANE_VARIABLES], lane slope[LANE_VARIABLES]) {
    lane shift[LANE_VARIABLES];
    lane y[LANE_VARIABLES];
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        shift[v] = offset * along[v];
        y[v] = step->start[v] + shift[v];
    }
    if (!step->in_line) {
        return slope_by_call(attempt, offset, y, slope);
    }
    lane_pose pose = step->start_pose;
    if (LANE_AT(lane_largest(shift), 0) <= LANE_SMALL_TURN / 2) {
        lane_turn_pose(shift, &pose);
    } else {
        lane_find_pose(y, lane_all(0), &pose);
    }
    slope_in_line(step, dpi_stepper_of(attempt)->model->terms, &pose, y, slope);
    return DP_OK;
}

/* The two midpoint slopes nearly agree if the step resolves the motion. Where all are as small as
 * the rounding of the angles, their disagreement means nothing. */
static bool is_unresolved(const dpi_stepper *stepper, const double slope[4][4]) {
    const dp_attempt *attempt = &stepper->attempt;
    const double disagreement[4] = {0, 0, slope[2][2] - slope[1][2], slope[2][3] - slope[1][3]};
    const double gap = dpi_speed(stepper, disagreement) * (0.8 / dpi_leniency(attempt));
    const double h = fabs(attempt->h);
    return gap * h > dpi_speed(stepper, attempt->y) && gap > dpi_speed(stepper, slope[0]) &&
           gap > dpi_speed(stepper, slope[1]) &&
           gap * h * h > 1e-13 * (fabs(attempt->y[0]) + fabs(attempt->y[1]));
}

DPI_INLINE dp_status take_rk4_step(dp_attempt *attempt, bool in_line) {
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    const double h = attempt->h;
    rk4_step step;
    lane k[4][LANE_VARIABLES];
    step.in_line = in_line;
    memcpy(step.start, attempt->y, sizeof step.start);
    if (in_line) {
        memcpy(&step.k, &stepper->model->coefficients, sizeof step.k);
        lane_find_pose(step.start, lane_all(0), &step.start_pose);
        slope_in_line(&step, stepper->model->terms, &step.start_pose, step.start, k[0]);
        stepper->evaluations += 4;
    } else {
        DPI_TRY(slope_by_call(attempt, 0, step.start, k[0]));
    }
    DPI_TRY(slope_at(attempt, &step, h / 2, k[0], k[1]));
    DPI_TRY(slope_at(attempt, &step, h / 2, k[1], k[2]));
    DPI_TRY(slope_at(attempt, &step, h, k[2], k[3]));

    lane change[LANE_VARIABLES];
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        change[v] = h / 6 * ((k[0][v] + 2.0 * (k[1][v] + k[2][v])) + k[3][v]);
    }
    memcpy(attempt->change, change, sizeof change);
    double slope[4][4];
    memcpy(slope, k, sizeof slope);
    return is_unresolved(stepper, (const double(*)[4])slope)
               ? dpi_refuse_step(stepper, "the forces change too much within it")
               : DP_OK;
}

static int32_t attempt_rk4(dp_attempt *attempt, void *user) {
    (void)user;
    const dpi_stepper *stepper = dpi_stepper_of(attempt);
    return stepper->variables == DPI_RATES && !dpi_has_loads(stepper->model)
               ? take_rk4_step(attempt, true)
               : take_rk4_step(attempt, false);
}

const dp_integrator dpi_rk4 = {
    .size = sizeof(dp_integrator), .control = DP_CONTROL_FIXED_STEP, .attempt = attempt_rk4};
