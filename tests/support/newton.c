#include "newton.h"

typedef long double real;

typedef struct {
    real x, y;
} vector;

void read_model(const dp_system *system, double model[PARAMETER_COUNT]) {
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        model[id] = parameter_now(system, id);
    }
}

/* The point that lies `along1` down link 1 and then `along2` down link 2. */
static dp_point point_at(dp_state state, real along1, real along2) {
    const vector arm1 = {along1 * sinl(state.theta1), -along1 * cosl(state.theta1)};
    const vector arm2 = {along2 * sinl(state.theta2), -along2 * cosl(state.theta2)};
    return (dp_point){(double)(arm1.x + arm2.x), (double)(arm1.y + arm2.y),
                      (double)(-arm1.y * state.omega1 - arm2.y * state.omega2),
                      (double)(arm1.x * state.omega1 + arm2.x * state.omega2)};
}

dp_points newton_points(const double model[], dp_state state) {
    return (dp_points){.elbow = point_at(state, model[DP_L1], 0),
                       .tip = point_at(state, model[DP_L1], model[DP_L2]),
                       .centre1 = point_at(state, model[DP_C1], 0),
                       .centre2 = point_at(state, model[DP_L1], model[DP_C2])};
}

double newton_kinetic(const double model[], dp_state state) {
    const dp_points at = newton_points(model, state);
    return (model[DP_M1] * (at.centre1.vx * at.centre1.vx + at.centre1.vy * at.centre1.vy) +
            model[DP_M2] * (at.centre2.vx * at.centre2.vx + at.centre2.vy * at.centre2.vy) +
            model[DP_I1] * state.omega1 * state.omega1 +
            model[DP_I2] * state.omega2 * state.omega2) /
           2;
}

double newton_potential(const double model[], dp_state state) {
    const dp_points at = newton_points(model, state);
    return model[DP_GRAVITY] * (model[DP_M1] * at.centre1.y + model[DP_M2] * at.centre2.y);
}

static vector force_on(const double model[], int body, vector velocity) {
    const real mass = model[DP_M1 + body];
    const real drag = model[DP_DRAG1 + body];
    const real magnetic = (real)model[DP_CHARGE1 + body] * model[DP_BZ];
    vector force = {-mass * model[DP_PIVOT_AX] - drag * velocity.x + magnetic * velocity.y,
                    -mass * ((real)model[DP_GRAVITY] + model[DP_PIVOT_AY]) - drag * velocity.y -
                        magnetic * velocity.x};
    if (model[DP_WIND_FORCE] != 0) {
        force.x += model[DP_WIND_FORCE] * cosl(model[DP_WIND_ANGLE]);
        force.y += model[DP_WIND_FORCE] * sinl(model[DP_WIND_ANGLE]);
    }
    return force;
}

static void slope_at(const double model[], const real y[4], real slope[4]) {
    const real *omega = y + 2;
    const vector across[2] = {{cosl(y[0]), sinl(y[0])}, {cosl(y[1]), sinl(y[1])}};
    const real arms[2][2] = {{model[DP_C1], 0}, {model[DP_L1], model[DP_C2]}};
    const real elbow = model[DP_TORQUE2] - model[DP_FRICTION2] * (omega[1] - omega[0]);
    real torque[2] = {model[DP_TORQUE1] - model[DP_FRICTION1] * omega[0] - elbow, elbow};
    real inertia[2][2] = {{model[DP_I1], 0}, {0, model[DP_I2]}};

    for (int body = 0; body < 2; body++) {
        const real mass = model[DP_M1 + body];
        vector shift[2]; /* Of the centre of mass, per radian of each angle. */
        vector velocity = {0, 0};
        vector centripetal = {0, 0};
        for (int i = 0; i < 2; i++) {
            shift[i] = (vector){arms[body][i] * across[i].x, arms[body][i] * across[i].y};
            velocity.x += shift[i].x * omega[i];
            velocity.y += shift[i].y * omega[i];
            centripetal.x -= shift[i].y * omega[i] * omega[i];
            centripetal.y += shift[i].x * omega[i] * omega[i];
        }
        const vector force = force_on(model, body, velocity);
        for (int i = 0; i < 2; i++) {
            torque[i] += shift[i].x * (force.x - mass * centripetal.x) +
                         shift[i].y * (force.y - mass * centripetal.y);
            for (int j = 0; j < 2; j++) {
                inertia[i][j] += mass * (shift[i].x * shift[j].x + shift[i].y * shift[j].y);
            }
        }
    }
    const real determinant = inertia[0][0] * inertia[1][1] - inertia[0][1] * inertia[1][0];
    slope[0] = omega[0];
    slope[1] = omega[1];
    slope[2] = (inertia[1][1] * torque[0] - inertia[0][1] * torque[1]) / determinant;
    slope[3] = (inertia[0][0] * torque[1] - inertia[1][0] * torque[0]) / determinant;
}

void newton_derivative(const double model[], dp_state state, double derivative[4]) {
    const real y[4] = {state.theta1, state.theta2, state.omega1, state.omega2};
    real slope[4];
    slope_at(model, y, slope);
    for (int i = 0; i < 4; i++) {
        derivative[i] = (double)slope[i];
    }
}

/* Gragg's midpoint rule. It gives the change over h, whose error is even in h. */
static void midpoint_change(const double model[], const real y[4], real h, int substeps,
                            real change[4]) {
    real before[4] = {0};
    memset(change, 0, 4 * sizeof *change);
    for (int substep = 0; substep < substeps; substep++) {
        const real here[4] = {y[0] + change[0], y[1] + change[1], y[2] + change[2],
                              y[3] + change[3]};
        real slope[4];
        slope_at(model, here, slope);
        for (int i = 0; i < 4; i++) {
            const real next = before[i] + (substep == 0 ? 1 : 2) * h / substeps * slope[i];
            before[i] = change[i];
            change[i] = next;
        }
    }
}

/* Extrapolates the midpoint rule to order 12. */
static void extrapolated_step(const double model[], real y[4], real h) {
    enum { LEVELS = 6 };
    real changes[LEVELS][4];
    for (int level = 0; level < LEVELS; level++) {
        midpoint_change(model, y, h, 2 * (level + 1), changes[level]);
        for (int k = level - 1; k >= 0; k--) {
            const real ratio = (real)(level + 1) / (k + 1);
            for (int i = 0; i < 4; i++) {
                const real finer = changes[k + 1][i];
                changes[k][i] = finer + (finer - changes[k][i]) / (ratio * ratio - 1);
            }
        }
    }
    for (int i = 0; i < 4; i++) {
        y[i] += changes[0][i];
    }
}

dp_state newton_state_after(const dp_system *system, double duration) {
    double model[PARAMETER_COUNT];
    read_model(system, model);
    const dp_state start = state_now(system);
    real y[4] = {start.theta1, start.theta2, start.omega1, start.omega2};
    const int steps = (int)ceil(fabs(duration) / 0.005);
    for (int step = 0; step < steps; step++) {
        extrapolated_step(model, y, (real)duration / steps);
    }
    return (dp_state){(double)y[0], (double)y[1], (double)y[2], (double)y[3]};
}
