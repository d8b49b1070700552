#include "base/exact.h"

#include "model/reactions.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "model/joints_lanes.h"
#include "model/observables.h"

/* The force on a link's centre of mass, N, other than gravity and the loads. */
static void find_centre_force(const dpi_model *model, int link, const dp_point *centre,
                              double force[2]) {
    const double *p = model->parameters.value;
    const double drag = p[DP_DRAG1 + link];
    const double lorentz = p[DP_CHARGE1 + link] * p[DP_BZ];
    force[0] = model->push[link][0] - drag * centre->vx + lorentz * centre->vy;
    force[1] = model->push[link][1] - drag * centre->vy - lorentz * centre->vx;
}

/* Newton's second law for each link: its joints supply what the other forces do not. */
dp_status dpi_find_reactions(const dpi_model *model, double t, const dpi_state *state,
                             dp_reactions *reactions, double torques[2], dp_failure *failure) {
    const double *p = model->parameters.value;
    const double *rate = &state->y[2];
    dpi_pose pose;
    dpi_find_pose(state->y, &pose);
    dpi_loads loads;
    DPI_TRY(dpi_find_loads(model, NULL, t, state, &pose, &loads, failure));
    const double *alpha = loads.acceleration;
    memcpy(torques, loads.branch.torque, 2 * sizeof *torques);
    dp_points points = dpi_points(model, state);
    if (dpi_has_cart(model)) {
        points.centre1.vx += state->y[DPI_CART_V];
        points.centre2.vx += state->y[DPI_CART_V];
    }
    /* The acceleration of each link's joint, relative to free fall. */
    double joint_x = p[DP_PIVOT_AX] + alpha[2];
    double joint_y = p[DP_PIVOT_AY] + p[DP_GRAVITY];
    double needed_x[2];
    double needed_y[2];
    for (int i = 0; i < 2; i++) {
        const dp_point *centre = i == 0 ? &points.centre1 : &points.centre2;
        const double per_length_x = alpha[i] * pose.cos[i] - rate[i] * rate[i] * pose.sin[i];
        const double per_length_y = alpha[i] * pose.sin[i] + rate[i] * rate[i] * pose.cos[i];
        double force[2];
        find_centre_force(model, i, centre, force);
        needed_x[i] = p[DP_M1 + i] * (joint_x + p[DP_C1 + i] * per_length_x) -
                      (force[0] + loads.smooth.force_x[i]);
        needed_y[i] = p[DP_M1 + i] * (joint_y + p[DP_C1 + i] * per_length_y) -
                      (force[1] + loads.smooth.force_y[i]);
        joint_x += p[DP_L1 + i] * per_length_x;
        joint_y += p[DP_L1 + i] * per_length_y;
    }
    const dp_reactions found = {.pivot_x = needed_x[0] + needed_x[1],
                                .pivot_y = needed_y[0] + needed_y[1],
                                .elbow_x = needed_x[1],
                                .elbow_y = needed_y[1]};
    if (!isfinite(found.pivot_x) || !isfinite(found.pivot_y)) {
        return DPI_FAIL(failure, DP_ERROR_DIVERGED, "a force in the joints overflows");
    }
    *reactions = found;
    return DP_OK;
}
