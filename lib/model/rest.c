/* When a motion is over. */
#include "base/exact.h"

#include "model/constants_lanes.h"
#include "model/formula.h"

/* Whether every direction that the held joints leave free leads uphill. */
static bool is_stable(const dpi_model *model, const dpi_state *state, const dpi_pose *pose,
                      const bool held[2]) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    double slope[2][4] = {{0}};
    double y[4];
    lane_unwrap_state(state, y);
    (void)dpi_formula_potential(model, y, 0, NULL, slope);
    const double elbow = p[DP_SPRING2] + slope[0][1];
    double own[2];
    for (int i = 0; i < 2; i++) {
        own[i] = -lane_steady_torque(k, i, pose->cos[i], -pose->sin[i]) * k->inertia[i] -
                 (slope[i][i] + slope[0][1]);
    }
    const double pivot = own[0] + p[DP_SPRING1];
    if (held[0] || held[1]) {
        return (held[0] || pivot + own[1] >= 0) && (held[1] || elbow + own[1] >= 0);
    }
    return pivot + elbow >= 0 && own[1] + elbow >= 0 &&
           (elbow == 0 || (pivot * (own[1] / elbow) + (pivot + own[1])) * lane_sign(elbow) >= 0);
}

/* Whether the extra states stay as they are. A remnant of the cart's motion counts for nothing only
 * if it dies out, and is as small beside the cart's own place, or beside the links' `amplitude`. */
static bool extra_stays(const dpi_model *model, const double *y, const dpi_loads *loads,
                        bool settling, double amplitude) {
    const bool has_cart = dpi_has_cart(model);
    bool stays = true;
    for (int v = 4 + 2 * has_cart; v < model->width; v++) {
        stays = stays && loads->extra_rate[v - 4] == 0;
    }
    if (!has_cart || (y[DPI_CART_V] == 0 && loads->acceleration[2] == 0)) {
        return stays;
    }
    const dpi_cart *cart = &model->cart;
    const double rate = model->coefficients.force_rate[0];
    const double own_rate = sqrt(cart->spring / cart->mass);
    const double own = LANE_REST_RELATIVE * fabs(y[DPI_CART_X]) * own_rate;
    const double shared = amplitude * lane_cart_reach(cart) * rate;
    const bool is_bound = cart->spring > 0 || cart->force == 0;
    return stays && settling && model->parameters.formula == NULL && is_bound &&
           (cart->damping > 0 || cart->spring > 0) && fabs(y[DPI_CART_V]) <= own + shared &&
           fabs(loads->acceleration[2]) <= own * own_rate + shared * rate;
}

bool dpi_is_at_rest(const dpi_model *model, const dpi_state *state, bool settling) {
    const dpi_coefficients *k = &model->coefficients;
    const double speed = lane_largest(&state->y[2]);
    if (model->traits.depends_on_time || speed > k->quiet_rate[0] || (speed > 0 && !settling)) {
        return false;
    }
    dpi_state still = *state;
    dpi_make_still(model, still.y);
    dpi_pose pose;
    dpi_loads loads;
    dpi_find_pose(still.y, &pose);
    if (dpi_find_loads(model, NULL, 0, &still, &pose, &loads, NULL) != DP_OK) {
        return false;
    }
    /* A link that no steady force acts on may stop anywhere, so its angle sets no scale. */
    const bool sprung = (model->terms & (DPI_SPRING_TERMS | DPI_FORMULA_TERMS)) != 0;
    double offset = model->push_angle;
    for (int i = 0; i < 2; i++) {
        offset = lane_max(offset, sprung || lane_steady_size(k, i) > 0 ? fabs(still.y[i]) : 0);
    }
    const double amplitude = LANE_REST_RELATIVE * offset + LANE_REST_ABSOLUTE;
    const bool *held = loads.branch.held;
    bool balanced = speed == 0;
    bool settled = settling && is_stable(model, &still, &pose, held) &&
                   speed <= amplitude * k->force_rate[0] + LANE_REST_ABSOLUTE * k->damping_rate[0];
    double net[2];
    lane_net_torques(k, &pose, &still.y[2], loads.applied, net);
    for (int i = 0; i < 2; i++) {
        const double excess =
            held[0] || held[1] || dpi_has_cart(model) ? loads.acceleration[i] : net[i];
        const double size =
            dpi_has_loads(model) ? k->force_rate[0] * k->force_rate[0] : lane_steady_size(k, i);
        balanced = balanced && excess == 0;
        settled = settled && fabs(excess) <= amplitude * size;
    }
    return (balanced || settled) && extra_stays(model, state->y, &loads, settled, amplitude);
}
