#include "solver.h"

#include <math.h>
#include <string.h>

enum { MOST_TINY_STEPS = 20000 };
#define TINY_STEP 1e-8
#define STEP_ERROR 1e-13

static void find_slope(const random_case *problem, double t, const double y[4], double slope[4]) {
    const double g = 9.80665;
    const double s = sin(y[0] - y[1]);
    const double c = cos(y[0] - y[1]);
    double torque[2];
    case_torques(problem, t, y, torque);
    const double first = torque[0] - 2 * g * sin(y[0]) - s * y[3] * y[3];
    const double second = torque[1] - g * sin(y[1]) + s * y[2] * y[2];
    slope[0] = y[2];
    slope[1] = y[3];
    slope[2] = (first - c * second) / (2 - c * c);
    slope[3] = (2 * second - c * first) / (2 - c * c);
}

static void step_rk4(const random_case *problem, double t, double h, double y[4]) {
    double k[4][4];
    for (int stage = 0; stage < 4; stage++) {
        const double offset = stage == 0 ? 0 : stage == 3 ? h : h / 2;
        double trial[4];
        for (int v = 0; v < 4; v++) {
            trial[v] = y[v] + (stage == 0 ? 0 : offset * k[stage - 1][v]);
        }
        find_slope(problem, t + offset, trial, k[stage]);
    }
    for (int v = 0; v < 4; v++) {
        y[v] += h / 6 * (k[0][v] + 2 * (k[1][v] + k[2][v]) + k[3][v]);
    }
}

static bool solve_free(const random_case *problem, double pace, double y[4]) {
    int tiny_steps = 0;
    double h = TINY_STEP;
    for (double t = 0; t < problem->duration && tiny_steps < MOST_TINY_STEPS;) {
        double slope[4];
        double whole[4];
        double halves[4];
        find_slope(problem, t, y, slope);
        h = fmin(fmin(h, pace * case_longest_step(problem, slope)), problem->duration - t);
        memcpy(whole, y, sizeof whole);
        memcpy(halves, y, sizeof halves);
        step_rk4(problem, t, h, whole);
        step_rk4(problem, t, h / 2, halves);
        step_rk4(problem, t + h / 2, h / 2, halves);
        const double error = fabs(whole[2] - halves[2]) + fabs(whole[3] - halves[3]);
        tiny_steps += h < TINY_STEP;
        if (error <= STEP_ERROR || h < 1e-14) {
            memcpy(y, halves, sizeof halves);
            t += h;
        }
        h *= error > STEP_ERROR && h >= 1e-14 ? 0.4 : error < STEP_ERROR / 32 ? 1.7 : 1;
    }
    return tiny_steps < MOST_TINY_STEPS;
}

bool case_slides(const random_case *problem, double t, dp_state state) {
    bool slides = false;
    for (int n = 0; n < problem->term_count; n++) {
        double y[2][4] = {{state.theta1, state.theta2, state.omega1, state.omega2}};
        const int rate = case_rate_on_centre(&problem->term[n], y[0]);
        double slope[2][4];
        memcpy(y[1], y[0], sizeof y[0]);
        for (int side = 0; side < 2; side++) {
            y[side][rate] += side == 0 ? -1e-5 : 1e-5;
            find_slope(problem, t, y[side], slope[side]);
        }
        slides = slides || (rate != 0 && slope[0][rate] > 0 && slope[1][rate] < 0);
    }
    return slides;
}

static int32_t apply_case(double t, const dp_state *state, dp_load *load, void *problem) {
    double torque[2];
    case_torques(problem, t,
                 (const double[4]){state->theta1, state->theta2, state->omega1, state->omega2},
                 torque);
    load->q1 = torque[0];
    load->q2 = torque[1];
    return 0;
}

static bool solve_with_contact(random_case problem, double pace, dp_state *state) {
    dp_system *system = new_model(problem.settings, "");
    assert_ok(dp_add_force(system, apply_case, &problem, NULL));
    assert_ok(
        dp_set_option(system, DP_OPTION_MAX_STEP,
                      2 * pace * case_longest_step(&problem, (const double[4]){3, 3, 20, 20})));
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, ceil(2e5 / pace)));
    start_from(system, *state);
    const bool solved = dp_advance_to(system, problem.duration) == DP_OK;
    *state = state_now(system);
    dp_destroy(system);
    return solved;
}

bool solve_case(const random_case *problem, double nudge, double pace, dp_state *end) {
    *end = problem->start;
    end->theta1 += nudge;
    end->theta2 += 0.6 * nudge;
    if (problem->has_contact) {
        return solve_with_contact(*problem, pace, end);
    }
    double y[4] = {end->theta1, end->theta2, end->omega1, end->omega2};
    const bool solved = solve_free(problem, pace, y);
    *end = (dp_state){y[0], y[1], y[2], y[3]};
    return solved;
}
