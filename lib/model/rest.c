/* When a motion is over. */
#include "base/exact.h"

#include "model/constants_lanes.h"
#include "model/loads.h"

/* Whether every direction that the held joints leave free leads uphill. */
static bool is_stable(const dpi_model *model, const dpi_pose *pose, const bool held[2]) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    double own[2];
    for (int i = 0; i < 2; i++) {
        own[i] = -lane_steady_torque(k, i, pose->cos[i], -pose->sin[i]) * k->inertia[i];
    }
    const double pivot = own[0] + p[DP_SPRING1];
    const double elbow = p[DP_SPRING2];
    if (held[0] || held[1]) {
        return (held[0] || pivot + own[1] >= 0) && (held[1] || elbow + own[1] >= 0);
    }
    return pivot + elbow >= 0 && own[1] + elbow >= 0 &&
           (elbow == 0 || pivot * (own[1] / elbow) + (pivot + own[1]) >= 0);
}

bool dpi_is_at_rest(const dpi_model *model, const dpi_state *state, bool settling) {
    const dpi_coefficients *k = &model->coefficients;
    const double speed = lane_largest(&state->y[2]);
    if (model->traits.depends_on_time || speed > k->quiet_rate[0] || (speed > 0 && !settling)) {
        return false;
    }
    dpi_state still = *state;
    still.y[2] = still.y[3] = 0;
    dpi_pose pose;
    dpi_loads loads;
    lane_find_pose(still.y, 0, &pose);
    if (dpi_find_loads(model, NULL, 0, &still, &pose, &loads, NULL) != DP_OK) {
        return false;
    }
    /* A link that no steady force acts on may stop anywhere, so its angle sets no scale. */
    const bool sprung = (model->terms & DPI_SPRING_TERMS) != 0;
    double offset = model->push_angle;
    for (int i = 0; i < 2; i++) {
        offset = lane_max(offset, sprung || lane_steady_size(k, i) > 0 ? fabs(still.y[i]) : 0);
    }
    const double amplitude = LANE_REST_RELATIVE * offset + LANE_REST_ABSOLUTE;
    const bool *held = loads.regime.held;
    bool balanced = speed == 0;
    bool settled = settling && is_stable(model, &pose, held) &&
                   speed <= amplitude * k->force_rate[0] + LANE_REST_ABSOLUTE * k->damping_rate[0];
    double net[2];
    lane_net_torques(k, &pose, &still.y[2], loads.applied, net);
    for (int i = 0; i < 2; i++) {
        const double excess = held[0] || held[1] ? loads.acceleration[i] : net[i];
        const double size =
            dpi_has_loads(model) ? k->force_rate[0] * k->force_rate[0] : lane_steady_size(k, i);
        balanced = balanced && excess == 0;
        settled = settled && fabs(excess) <= amplitude * size;
    }
    return balanced || settled;
}
