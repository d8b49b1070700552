#include "base/exact.h"

#include "model/observables.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "model/constants_lanes.h"
#include "model/formula.h"

#include <math.h>

static double square(double x) {
    return x * x;
}

/* A sum of squares, so that it keeps its digits when a light link 1 whips round. */
static double energy_of_links(const dpi_model *model, const dpi_pose *pose, const double y[4]) {
    const double *p = model->parameters.value;
    const double across = p[DP_L1] * y[2] * pose->s;
    const double versine = pose->s * pose->s / (1 + fabs(pose->c));
    const double elbow = pose->c > 0 ? p[DP_L1] * y[2] : -p[DP_L1] * y[2];
    const double along = (elbow + p[DP_C2] * y[3]) - elbow * versine;
    return 0.5 * ((lane_own_inertia(p, 0) + p[DP_M1] * square(p[DP_C1])) * square(y[2]) +
                  lane_own_inertia(p, 1) * square(y[3]) +
                  p[DP_M2] * (square(along) + square(across))) +
           model->rotor * y[2] * y[3];
}

static double cart_speed(const dpi_model *model, const double *y) {
    return dpi_has_cart(model) ? y[DPI_CART_V] : 0;
}

static double kinetic_energy(const dpi_model *model, const dpi_pose *pose, const double *y) {
    const double v = cart_speed(model, y);
    const double links = energy_of_links(model, pose, y);
    return v == 0 ? links
                  : links + v * (dpi_rail_momentum(model, pose, y) - 0.5 * model->cart.mass * v);
}

static double stored_energy(const dpi_model *model, const dpi_state *state) {
    double y[4];
    lane_unwrap_state(state, y);
    return dpi_stored_energy(model, y, dpi_has_cart(model) ? state->y[DPI_CART_X] : 0);
}

dp_energy dpi_energy(const dpi_model *model, const dpi_state *state) {
    const double *y = state->y;
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    dp_energy energy = {.kinetic = kinetic_energy(model, &pose, y),
                        .potential = stored_energy(model, state)};
    energy.above_rest = energy.kinetic + energy.potential;
    for (int i = 0; i < 2; i++) {
        const double weight = model->parameters.value[DP_GRAVITY] * model->moment[i];
        energy.potential -= weight * pose.cos[i];
        /* 1 - cos, measured from where the link rests, without the cancellation. */
        const double cosine = weight < 0 ? -pose.cos[i] : pose.cos[i];
        energy.above_rest +=
            fabs(weight) * (cosine > 0 ? square(pose.sin[i]) / (1 + cosine) : 1 - cosine);
    }
    energy.total = energy.kinetic + energy.potential;
    energy.lagrangian = energy.kinetic - energy.potential;
    return energy;
}

static dp_point along_link(dp_point joint, const dpi_pose *pose, const double y[4], int link,
                           double distance) {
    const double speed = distance * y[2 + link];
    return (dp_point){joint.x + distance * pose->sin[link], joint.y - distance * pose->cos[link],
                      joint.vx + speed * pose->cos[link], joint.vy + speed * pose->sin[link]};
}

static dp_points points_in_pose(const dpi_model *model, const dpi_pose *pose, const double y[4]) {
    const double *p = model->parameters.value;
    const dp_point pivot = {0, 0, 0, 0};
    const dp_point elbow = along_link(pivot, pose, y, 0, p[DP_L1]);
    return (dp_points){.elbow = elbow,
                       .tip = along_link(elbow, pose, y, 1, p[DP_L2]),
                       .centre1 = along_link(pivot, pose, y, 0, p[DP_C1]),
                       .centre2 = along_link(elbow, pose, y, 1, p[DP_C2])};
}

dp_points dpi_points(const dpi_model *model, const dpi_state *state) {
    const double *y = state->y;
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    return points_in_pose(model, &pose, y);
}

dp_momentum dpi_momentum(const dpi_model *model, const dpi_state *state) {
    const double *p = model->parameters.value;
    const dp_points points = dpi_points(model, state);
    dpi_state canonical = *state;
    dpi_convert_from_rates(model, DPI_MOMENTA, canonical.y);
    return (dp_momentum){canonical.y[2] + canonical.y[3],
                         dpi_has_cart(model)
                             ? canonical.y[DPI_CART_V]
                             : p[DP_M1] * points.centre1.vx + p[DP_M2] * points.centre2.vx,
                         p[DP_M1] * points.centre1.vy + p[DP_M2] * points.centre2.vy};
}

/* The power of the forces on a link's centre of mass and in its joint. */
static void add_link_power(const dpi_model *model, int link, const dp_point *centre, double cart_v,
                           double joint_rate, double power[DPI_WORK_KINDS]) {
    const double *p = model->parameters.value;
    const double vx = centre->vx + cart_v;
    const double vy = centre->vy;
    const double force_x = model->push[link][0] - p[DP_M1 + link] * p[DP_PIVOT_AX];
    const double force_y = model->push[link][1] - p[DP_M1 + link] * p[DP_PIVOT_AY];
    power[DPI_DISSIPATION] -= p[DP_DRAG1 + link] * (vx * vx + vy * vy) +
                              p[DP_FRICTION1 + link] * (joint_rate * joint_rate) +
                              p[DP_DRY1 + link] * fabs(joint_rate);
    power[DPI_DRIVE] += force_x * vx + force_y * vy + p[DP_TORQUE1 + link] * joint_rate;
}

dp_status dpi_power(const dpi_model *model, double t, const dpi_state *state,
                    double power[DPI_WORK_KINDS], dp_failure *failure) {
    const double *y = state->y;
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    const dp_points points = points_in_pose(model, &pose, y);
    power[DPI_DISSIPATION] = power[DPI_DRIVE] = 0;
    if (model->terms & DPI_FORMULA_TERMS) {
        DPI_TRY(model->parameters.calls->power(model, t, state, &power[DPI_DRIVE], failure));
    }
    const double *p = model->parameters.value;
    const double v = cart_speed(model, y);
    add_link_power(model, 0, &points.centre1, v, y[2], power);
    add_link_power(model, 1, &points.centre2, v, y[3] - y[2], power);
    dpi_total_load load;
    DPI_TRY(dpi_sum_callbacks(model, t, state, &pose, &load, failure));
    power[DPI_CALLBACKS] = load.torque[0] * y[2] + load.torque[1] * y[3];
    if (dpi_has_cart(model)) {
        power[DPI_DISSIPATION] -= p[DP_CART_FRICTION] * v * v + p[DP_CART_DRY] * fabs(v);
        power[DPI_DRIVE] += (p[DP_CART_FORCE] - p[DP_CART_MASS] * p[DP_PIVOT_AX]) * v;
        power[DPI_CALLBACKS] += load.torque[2] * v;
    }
    return DP_OK;
}

/* The steady forces' potential for one link. */
static double steady_potential(const dpi_model *model, int i, double sine, double cosine) {
    return model->coefficients.inertia[i] *
           lane_steady_torque(&model->coefficients, i, cosine, -sine);
}

/* With one link at the angle, the least potential energy has the other link at its lowest. */
bool dpi_can_reach(const dpi_model *model, int direction, const dpi_state *state, int link,
                   double angle) {
    const double *y = state->y;
    const dpi_coefficients *k = &model->coefficients;
    if (!model->traits.bounds_energy || (direction < 0 && model->traits.loses_energy)) {
        return true;
    }
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    double energy = kinetic_energy(model, &pose, y) + stored_energy(model, state);
    double depth[2];
    for (int i = 0; i < 2; i++) {
        energy += steady_potential(model, i, pose.sin[i], pose.cos[i]);
        depth[i] =
            model->coefficients.inertia[i] * sqrt(square(k->force_x[i]) + square(k->force_y[i]));
    }
    double sine = 0;
    double cosine = 0;
    lane_sincos(angle, 0, &sine, &cosine);
    /* The margin keeps rounding from ruling out a start that lies on the bound. */
    return !(energy + 16 * DBL_EPSILON * (depth[0] + depth[1]) <
             (steady_potential(model, link, sine, cosine) - depth[1 - link]) +
                 dpi_least_stored_energy(model));
}

bool dpi_can_flip(const dpi_model *model, int direction, const dpi_state *state) {
    return dpi_can_reach(model, direction, state, 0, DPI_PI) ||
           dpi_can_reach(model, direction, state, 1, DPI_PI);
}
