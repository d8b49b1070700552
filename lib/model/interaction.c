#include "base/exact.h"

#include "model/interaction.h"

#include "base/message.h"
#include "math/elementary.h"
#include "math/state_lanes.h"
#include "model/equations_lanes.h"
#include "model/observables.h"

/* Solves M jump = Q, for the generalised impulse Q. For link 2, the terms that would cancel when
 * link 1 is light and the links line up are cancelled on paper. */
void dpi_find_rate_jump(const dpi_model *model, const double y[4], int link, double at,
                        const double impulse[2], double jump[2]) {
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    const double across = impulse[0] * pose.cos[link] + impulse[1] * pose.sin[link];
    if (link == 0) {
        dpi_solve_mass_matrix(model, &pose, (const double[2]){at * across, 0}, jump);
        return;
    }
    const double *p = model->parameters.value;
    const double inward = impulse[1] * pose.cos[1] - impulse[0] * pose.sin[1];
    const double offset = at - p[DP_C2];
    const double det = lane_determinant(&model->coefficients, pose.s);

    /* This vanishes at link 2's centre of percussion, where a blow across it spares the elbow. */
    const double passed_on = (p[DP_I2] - model->moment[1] * offset) / model->inertia[1];
    jump[0] = p[DP_L1] / model->inertia[0] * (passed_on * pose.c * across + pose.s * inward) / det;

    const double own_share = (p[DP_I1] + p[DP_M1] * p[DP_C1] * p[DP_C1]) / model->inertia[0];
    const double carried_share = p[DP_M2] * p[DP_L1] * p[DP_L1] / model->inertia[0];
    const double bent = p[DP_C2] * pose.s * (pose.s * across - pose.c * inward);
    jump[1] = (own_share * at * across + carried_share * (offset * across + bent)) /
              model->inertia[1] / det;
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

dp_status dpi_solve_tip(const dpi_model *model, const dpi_state *state, double x, double y,
                        dp_state poses[2]) {

    const double l1 = model->parameters.value[DP_L1];
    const double l2 = model->parameters.value[DP_L2];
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
dp_status dpi_find_reactions(const dpi_model *model, double t, const dpi_state *state,
                             dp_reactions *reactions, char *message) {
    const double *p = model->parameters.value;
    const double *rate = &state->y[2];
    const dp_state seen = dpi_public_state(state);
    dpi_pose pose;
    lane_find_pose(state->y, 0, &pose);
    dpi_total_load load;
    DPI_TRY(dpi_sum_loads(model, t, &seen, &pose, &load, message));
    double applied[2] = {load.torque[0] / model->inertia[0], load.torque[1] / model->inertia[1]};
    double alpha[2];
    lane_add_applied(&model->coefficients, &pose, rate, applied);
    lane_accelerations(&model->coefficients, &pose, rate, applied, alpha);

    const dp_points points = dpi_points(model, state->y);
    /* The acceleration of each link's joint, relative to free fall. */
    double joint_x = p[DP_PIVOT_AX];
    double joint_y = p[DP_PIVOT_AY] + p[DP_GRAVITY];
    double needed_x[2];
    double needed_y[2];
    for (int i = 0; i < 2; i++) {
        const dp_point *centre = i == 0 ? &points.centre1 : &points.centre2;
        const double per_length_x = alpha[i] * pose.cos[i] - rate[i] * rate[i] * pose.sin[i];
        const double per_length_y = alpha[i] * pose.sin[i] + rate[i] * rate[i] * pose.cos[i];
        double force[2];
        dpi_centre_force(model, i, centre, force);
        needed_x[i] =
            p[DP_M1 + i] * (joint_x + p[DP_C1 + i] * per_length_x) - (force[0] + load.force_x[i]);
        needed_y[i] =
            p[DP_M1 + i] * (joint_y + p[DP_C1 + i] * per_length_y) - (force[1] + load.force_y[i]);
        joint_x += p[DP_L1 + i] * per_length_x;
        joint_y += p[DP_L1 + i] * per_length_y;
    }
    const dp_reactions found = {.pivot_x = needed_x[0] + needed_x[1],
                                .pivot_y = needed_y[0] + needed_y[1],
                                .elbow_x = needed_x[1],
                                .elbow_y = needed_y[1]};
    if (!isfinite(found.pivot_x) || !isfinite(found.pivot_y)) {
        return DPI_FAIL(message, DP_ERROR_DIVERGED, "a force in the joints overflows");
    }
    *reactions = found;
    return DP_OK;
}
