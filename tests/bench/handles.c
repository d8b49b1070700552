/* A crowd without dp_ensemble_carry: a handle each, with a spring callback and a limit event. */
#include "loops.h"

#include <dpend/dpend.h>

/* The same as JOINT in crowds.py. */
static const double SPRING = 3, LIMIT = 0.5, RESTITUTION = 0.8;

static int32_t spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)user;
    load->q1 = SPRING * (state->theta2 - state->theta1);
    load->q2 = -load->q1;
    return 0;
}

static int32_t past_limit(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    (void)user;
    *value = fabs(state->theta2 - state->theta1) - LIMIT;
    return 0;
}

/* The impulse acts along the inverse of the mass matrix [2 c; c 1] times (-1, 1). */
static dp_status bounce(dp_system *system) {
    dp_state state;
    (void)dp_get_state(system, &state);
    const double c = cos(state.theta2 - state.theta1);
    const double jump = -(1 + RESTITUTION) * (state.omega2 - state.omega1) / (3 + 2 * c);
    state.omega1 -= (1 + c) * jump;
    state.omega2 += (2 + c) * jump;
    return dp_set_state(system, &state);
}

int bench_handles_create(size_t count, double tolerance, dp_system **handles) {
    for (size_t n = 0; n < count; n++) {
        if (dp_create(NULL, &handles[n], 0, NULL) || dp_set_state(handles[n], &(dp_state){0}) ||
            dp_set_option(handles[n], DP_OPTION_TOLERANCE, tolerance) ||
            dp_add_force(handles[n], spring, NULL, NULL) ||
            dp_add_function_event(handles[n], past_limit, NULL, DP_RISING, DP_STOP, NULL)) {
            return 1;
        }
    }
    return 0;
}

int bench_handles_frame(size_t count, dp_system **handles, double until,
                        const double *accelerations, dp_points *points) {
    dp_status status = DP_OK;
    for (size_t n = 0; n < count && status == DP_OK; n++) {
        (void)dp_set_parameter(handles[n], DP_PIVOT_AX, accelerations[n]);
        do {
            status = dp_advance_to(handles[n], until);
        } while (status == DP_STOPPED_AT_EVENT && bounce(handles[n]) == DP_OK);
        (void)dp_get_points(handles[n], &points[n]);
    }
    return status;
}

void bench_handles_destroy(size_t count, dp_system **handles) {
    for (size_t n = 0; n < count; n++) {
        (void)dp_destroy(handles[n]);
    }
}
