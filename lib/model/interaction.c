#include "base/exact.h"

#include "model/interaction.h"

#include "math/elementary.h"
#include "model/joints_lanes.h"

/* Solves M jump = Q, for the generalised impulse Q. For link 2, the terms that would cancel when
 * link 1 is light and the links line up are cancelled on paper. */
void dpi_find_rate_jump(const dpi_model *model, const double y[4], int link, double at,
                        const double impulse[2], double jump[3]) {
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    const double across = impulse[0] * pose.cos[link] + impulse[1] * pose.sin[link];
    const double *p = model->parameters.value;
    if (link == 0 || (model->terms & (DPI_ROTOR_TERMS | DPI_CART_TERMS))) {
        const double at_elbow = p[DP_L1] * (impulse[0] * pose.cos[0] + impulse[1] * pose.sin[0]);
        const double generalised[3] = {link == 0 ? at * across : at_elbow,
                                       link == 0 ? 0 : at * across, impulse[0]};
        dpi_solve_masses(model, &pose, generalised, jump);
        return;
    }
    jump[2] = 0;
    const double inward = impulse[1] * pose.cos[1] - impulse[0] * pose.sin[1];
    const double offset = at - p[DP_C2];
    const double det = lane_determinant(&model->coefficients, &pose);

    /* This vanishes at link 2's centre of percussion, where a blow across it spares the elbow. */
    const double passed_on =
        (p[DP_I2] - model->moment[1] * offset) / model->coefficients.inertia[1];
    jump[0] = p[DP_L1] / model->coefficients.inertia[0] *
              (passed_on * pose.c * across + pose.s * inward) / det;

    const double own_share =
        (p[DP_I1] + p[DP_M1] * p[DP_C1] * p[DP_C1]) / model->coefficients.inertia[0];
    const double carried_share = p[DP_M2] * p[DP_L1] * p[DP_L1] / model->coefficients.inertia[0];
    const double bent = p[DP_C2] * pose.s * (pose.s * across - pose.c * inward);
    jump[1] = (own_share * at * across + carried_share * (offset * across + bent)) /
              model->coefficients.inertia[1] / det;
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

static dp_status solve_free_tip(const dpi_model *model, const dpi_state *state, double x, double y,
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

/* The angle between a joint's stops that is `angle` modulo a turn, or else is nearest to that. */
static double within_stops(const double *p, int j, double angle) {
    const double low = p[DP_MIN1 + j];
    const double high = p[DP_MAX1 + j];
    const double stop = lane_min(lane_max(angle, low), high);
    const double turned = angle + 2 * DPI_PI *
                                      (angle < low ? ceil((low - angle) / (2 * DPI_PI))
                                                   : floor((stop - angle) / (2 * DPI_PI)));
    const double other = lane_min(lane_max(turned, low), high);
    double turns = 0;
    return fabs(turned - other) < fabs(lane_wrap(angle - stop, &turns)) ? other : stop;
}

/* How far the tip is from (x, y), once the joints' angles are brought between the stops. */
static double miss_of(const double *p, double first, double elbow, double x, double y,
                      dp_state *pose) {
    double angle[2] = {within_stops(p, 0, first), 0};
    angle[1] = angle[0] + within_stops(p, 1, elbow);
    lane_keep_within_stops(p, angle);
    *pose = (dp_state){angle[0], angle[1], 0, 0};
    for (int i = 0; i < 2; i++) {
        double sine = 0;
        double cosine = 0;
        dpi_sincos(angle[i], &sine, &cosine);
        x -= p[DP_L1 + i] * sine;
        y += p[DP_L1 + i] * cosine;
    }
    return sqrt(x * x + y * y);
}

/* The pose that comes nearest with joint j at `stop`: the other joint points the tip at (x, y). */
static double miss_on_stop(const double *p, int j, double stop, double x, double y,
                           dp_state *pose) {
    double sine = 0;
    double cosine = 0;
    dpi_sincos(stop, &sine, &cosine);
    if (j == 0) {
        return miss_of(p, stop, polar_angle(x - p[DP_L1] * sine, -y - p[DP_L1] * cosine) - stop, x,
                       y, pose);
    }
    return miss_of(p,
                   polar_angle(x, -y) - polar_angle(p[DP_L2] * sine, p[DP_L1] + p[DP_L2] * cosine),
                   stop, x, y, pose);
}

dp_status dpi_solve_tip(const dpi_model *model, const dpi_state *state, double x, double y,
                        dp_state poses[2]) {
    const double *p = model->parameters.value;
    const dp_status status = solve_free_tip(model, state, x, y, poses);
    if (!(model->terms & DPI_CONTACT_TERMS)) {
        return status;
    }
    const double rounding = 1e-13 * (p[DP_L1] + p[DP_L2]);
    double miss[2];
    for (int n = 0; n < 2; n++) {
        miss[n] = miss_of(p, poses[n].theta1, poses[n].theta2 - poses[n].theta1, x, y, &poses[n]);
    }
    if (lane_max(miss[0], miss[1]) <= rounding) {
        return DP_OK;
    }
    dp_state best = poses[miss[1] < miss[0]];
    double least = lane_min(miss[0], miss[1]);
    for (int stop = DP_MIN1; stop <= DP_MAX2; stop++) {
        dp_state pose;
        const double other = isfinite(p[stop])
                                 ? miss_on_stop(p, (stop - DP_MIN1) % 2, p[stop], x, y, &pose)
                                 : INFINITY;
        best = other < least ? pose : best;
        least = lane_min(other, least);
    }
    poses[0] = poses[1] = best;
    return least <= rounding ? DP_OK : DP_ERROR_NO_SOLUTION;
}
