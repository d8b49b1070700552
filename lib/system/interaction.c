/* Impulses, placing the tip, and the forces in the joints. */
#include "base/exact.h"

#include "math/elementary.h"
#include "math/state_lanes.h"
#include "model/equations_lanes.h"
#include "system/ledger.h"

#include <dpend/interaction.h>

#include <math.h>

/* Solves M jump = Q, for the generalised impulse Q. For link 2, the terms that would cancel when
 * link 1 is light and the links line up are cancelled on paper. */
static void find_rate_jump(const dpi_model *model, const dpi_pose *pose, int link, double at,
                           const double impulse[2], double jump[2]) {
    const double across = impulse[0] * pose->cos[link] + impulse[1] * pose->sin[link];
    if (link == 0) {
        dpi_solve_mass_matrix(model, pose, (const double[2]){at * across, 0}, jump);
        return;
    }
    const double *p = model->parameters.value;
    const double inward = impulse[1] * pose->cos[1] - impulse[0] * pose->sin[1];
    const double offset = at - p[DP_C2];
    const double det = lane_determinant(&model->coefficients, pose->s);

    /* This vanishes at link 2's centre of percussion, where a blow across it spares the elbow. */
    const double passed_on = (p[DP_I2] - model->moment[1] * offset) / model->inertia[1];
    jump[0] =
        p[DP_L1] / model->inertia[0] * (passed_on * pose->c * across + pose->s * inward) / det;

    const double own_share = (p[DP_I1] + p[DP_M1] * p[DP_C1] * p[DP_C1]) / model->inertia[0];
    const double carried_share = p[DP_M2] * p[DP_L1] * p[DP_L1] / model->inertia[0];
    const double bent = p[DP_C2] * pose->s * (pose->s * across - pose->c * inward);
    jump[1] = (own_share * at * across + carried_share * (offset * across + bent)) /
              model->inertia[1] / det;
}

dp_status dp_apply_impulse(dp_system *system, int32_t link, double at, double impulse_x,
                           double impulse_y) {
    DPI_TRY(dpi_check_changeable(system));
    if (link != 1 && link != 2) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "link = %d: must be 1 or 2", (int)link);
    }
    if (!isfinite(at) || !isfinite(impulse_x) || !isfinite(impulse_y)) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT,
                          "at = %.15g, impulse_x = %.15g and impulse_y = %.15g: must be finite", at,
                          impulse_x, impulse_y);
    }
    double *y = system->state.y;
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    double jump[2];
    find_rate_jump(&system->stepper.dynamics.model, &pose, link - 1, at,
                   (const double[2]){impulse_x, impulse_y}, jump);
    const double rate[2] = {lane_flush(y[2] + jump[0]), lane_flush(y[3] + jump[1])};
    if (!(fabs(rate[0]) <= DPI_MAX_RATE && fabs(rate[1]) <= DPI_MAX_RATE)) {
        return DPI_REFUSE(system, DP_ERROR_STATE,
                          "impulse_x = %.15g and impulse_y = %.15g, with at = %.15g: a rate would "
                          "be beyond the limit of %g",
                          impulse_x, impulse_y, at, DPI_MAX_RATE);
    }
    /* A frame loop may apply an impulse of zero. That should not alter the run. */
    if (rate[0] == y[2] && rate[1] == y[3]) {
        return DP_OK;
    }
    const double variation = dpi_energy_variation(system);
    y[2] = rate[0];
    y[3] = rate[1];
    system->ledger.moved = true;
    dpi_record_edit(system, variation);
    dpi_restart(system);
    return DP_OK;
}

/* atan2(y, x) modulo a turn, since libm's differs between platforms. From the nearest axis, each
 * round adds the tangent of the error, which triples the number of correct digits. */
static double polar_angle(double y, double x) {
    const double size = lane_max(fabs(x), fabs(y));
    if (size == 0) {
        return 0;
    }
    x /= size;
    y /= size;
    double angle = fabs(y) > fabs(x) ? y * (DPI_PI / 2) : (x < 0 ? DPI_PI : 0);
    for (int pass = 0; pass < 5; pass++) {
        double sine = 0;
        double cosine = 0;
        dpi_sincos(angle, &sine, &cosine);
        angle += (y * cosine - x * sine) / (x * cosine + y * sine);
    }
    return angle;
}

static double nearest_equivalent(const dpi_state *state, int link, double angle) {
    double turns = 0;
    (void)lane_wrap(angle - state->y[link], &turns);
    return lane_flush(lane_unwrap(angle, state->turns[link] - turns));
}

dp_status dp_solve_tip(const dp_system *system, double x, double y, dp_state poses[2]) {
    if (system == NULL || poses == NULL) {
        return DP_ERROR_NULL;
    }
    if (!isfinite(x) || !isfinite(y)) {
        return DP_ERROR_ARGUMENT;
    }
    const dpi_state *state = &system->state;
    const double l1 = system->stepper.dynamics.model.parameters.value[DP_L1];
    const double l2 = system->stepper.dynamics.model.parameters.value[DP_L2];
    const double longest = l1 + l2;
    const double shortest = fabs(l1 - l2);
    const double distance = sqrt(x * x + y * y);
    const double reached = lane_min(lane_max(distance, shortest), longest);

    /* The law of cosines in half angles, which keeps its digits at both limits of the reach:
     * tan(bend / 2) = spare / spent. `lead` is the angle from link 1 to the target. */
    const double spare = sqrt((longest - reached) * (longest + reached));
    const double spent = sqrt((reached - shortest) * (reached + shortest));
    const double bend = 2 * polar_angle(spare, spent);
    const double lead =
        polar_angle(2 * l2 * spare * spent, longest * spent * spent + (l1 - l2) * spare * spare);
    /* The pivot itself lies in every direction, so link 1 stays where it is. */
    const bool at_pivot = lane_flush(x) == 0 && lane_flush(y) == 0;
    const double heading = at_pivot ? state->y[0] + lead : polar_angle(x, -y);

    for (int n = 0; n < 2; n++) {
        const double side = n == 0 || spare * spent == 0 ? 1 : -1;
        poses[n] =
            (dp_state){.theta1 = nearest_equivalent(state, 0, heading - side * lead),
                       .theta2 = nearest_equivalent(state, 1, heading + side * (bend - lead))};
    }
    /* The tip of a straight pendulum is within reach, however its coordinates were rounded. */
    return fabs(distance - reached) <= 4 * DBL_EPSILON * longest ? DP_OK : DP_ERROR_NO_SOLUTION;
}

/* Newton's second law for each link: its joints supply what the other forces do not. */
dp_status dp_get_reactions(const dp_system *system, dp_reactions *reactions) {
    if (system == NULL || reactions == NULL) {
        return DP_ERROR_NULL;
    }
    const dpi_dynamics *dynamics = &system->stepper.dynamics;
    const dpi_model *model = &dynamics->model;
    const double *p = model->parameters.value;
    const double *rate = &system->state.y[2];
    const dp_state seen = dpi_public_state(&system->state);
    dpi_pose pose;
    lane_find_pose(system->state.y, 0, &pose);
    dpi_total_load load;
    DPI_TRY(dpi_sum_loads(model, &dynamics->forces, system->now.hi, &seen, &pose, &load, NULL));
    double applied[2] = {load.torque[0] / model->inertia[0], load.torque[1] / model->inertia[1]};
    double alpha[2];
    lane_add_applied(&model->coefficients, &pose, rate, applied);
    lane_accelerations(&model->coefficients, &pose, rate, applied, alpha);

    const dp_points points = dpi_points(model, system->state.y);
    /* The acceleration of each link's joint, relative to free fall. */
    double joint_x = p[DP_PIVOT_AX];
    double joint_y = p[DP_PIVOT_AY] + p[DP_GRAVITY];
    double needed_x[2];
    double needed_y[2];
    for (int i = 0; i < 2; i++) {
        const dp_point *centre = i == 0 ? &points.centre1 : &points.centre2;
        const double per_length_x = alpha[i] * pose.cos[i] - rate[i] * rate[i] * pose.sin[i];
        const double per_length_y = alpha[i] * pose.sin[i] + rate[i] * rate[i] * pose.cos[i];
        const double drag = p[DP_DRAG1 + i];
        const double lorentz = p[DP_CHARGE1 + i] * p[DP_BZ];
        const double force_x =
            model->wind[0] + load.force_x[i] - drag * centre->vx + lorentz * centre->vy;
        const double force_y =
            model->wind[1] + load.force_y[i] - drag * centre->vy - lorentz * centre->vx;
        needed_x[i] = p[DP_M1 + i] * (joint_x + p[DP_C1 + i] * per_length_x) - force_x;
        needed_y[i] = p[DP_M1 + i] * (joint_y + p[DP_C1 + i] * per_length_y) - force_y;
        joint_x += p[DP_L1 + i] * per_length_x;
        joint_y += p[DP_L1 + i] * per_length_y;
    }
    const dp_reactions found = {.pivot_x = needed_x[0] + needed_x[1],
                                .pivot_y = needed_y[0] + needed_y[1],
                                .elbow_x = needed_x[1],
                                .elbow_y = needed_y[1]};
    if (!isfinite(found.pivot_x) || !isfinite(found.pivot_y)) {
        return DP_ERROR_DIVERGED;
    }
    *reactions = found;
    return DP_OK;
}
