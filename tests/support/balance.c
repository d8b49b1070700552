#include "balance.h"

#include "support.h"

double cross(vector a, vector b) {
    return a.x * b.y - a.y * b.x;
}

vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y};
}

vector point_on_link(const dp_system *system, int link, double at) {
    const dp_state state = state_now(system);
    const double upper = link == 0 ? at : parameter_now(system, DP_L1);
    const double lower = link == 0 ? 0 : at;
    return (vector){upper * sin(state.theta1) + lower * sin(state.theta2),
                    -upper * cos(state.theta1) - lower * cos(state.theta2)};
}

link_momentum momentum_of_link(const dp_system *system, int link) {
    const dp_state state = state_now(system);
    dp_points points;
    assert_ok(dp_get_points(system, &points));
    const dp_point centre = link == 0 ? points.centre1 : points.centre2;
    const double mass = parameter_now(system, DP_M1 + link);
    return (link_momentum){{mass * centre.vx, mass * centre.vy},
                           parameter_now(system, DP_I1 + link) *
                               (link == 0 ? state.omega1 : state.omega2)};
}
