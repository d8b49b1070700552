#include "scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const double SCENE_MODEL[DP_PIVOT_AY + 1] = {1.25, 0.75, 2,    1.5,  0.875, 0.5,   0.125, 0.0625,
                                             9.5,  0.03, 0.02, 0.5,  0.25,  -0.75, 1.5,   0.375,
                                             0.01, 0.04, 0.2,  -0.1, 0.625, -0.3};
const dp_state SCENE_START = {8.5, -2.75, 1.5, -4};

void must(dp_status status) {
    if (status != DP_OK) {
        fprintf(stderr, "unexpected status: %s\n", dp_status_text(status));
        abort();
    }
}

snapshot snapshot_of(const dp_system *system) {
    snapshot saved = {0};
    must(dp_save(system, sizeof saved.bytes, saved.bytes, &saved.size));
    return saved;
}

bool same_snapshots(const snapshot *a, const snapshot *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static void store_little_endian(uint8_t *bytes, uint64_t value, size_t count) {
    for (size_t n = 0; n < count; n++) {
        bytes[n] = (uint8_t)(value >> (8 * n));
    }
}

void seal(snapshot *forged) {
    store_little_endian(&forged->bytes[8], forged->size, 4);
    uint64_t hash = 14695981039346656037U;
    for (size_t n = 0; n < forged->size - 8; n++) {
        hash = (hash ^ forged->bytes[n]) * 1099511628211U;
    }
    store_little_endian(&forged->bytes[forged->size - 8], hash, 8);
}

int32_t elbow_spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)user;
    load->q1 = 0.5 * (state->theta2 - state->theta1);
    load->q2 = -load->q1;
    return 0;
}

int32_t upper_rate(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    (void)user;
    *value = state->omega1;
    return 0;
}

static int32_t attempt_heun(dp_attempt *attempt, void *user) {
    (void)user;
    double *start_slope = attempt->workspace;
    double *end_slope = attempt->workspace + 4;
    dp_status status = DP_OK;
    if (attempt->restarted) {
        status = dp_attempt_derivative(attempt, attempt->t, attempt->y, start_slope);
    } else if (attempt->t != attempt->workspace[8]) {
        memcpy(start_slope, end_slope, sizeof attempt->y);
    }
    attempt->workspace[8] = attempt->t;
    double y[4];
    for (int v = 0; v < 4; v++) {
        y[v] = attempt->y[v] + attempt->h * start_slope[v];
    }
    if (status == DP_OK) {
        status = dp_attempt_derivative(attempt, attempt->t + attempt->h, y, end_slope);
    }
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = attempt->h * (start_slope[v] + end_slope[v]) / 2;
        attempt->error[v] = attempt->h * (start_slope[v] - end_slope[v]) / 2;
    }
    return status;
}

static int32_t attempt_short_heun(dp_attempt *attempt, void *user) {
    attempt->h = copysign(fmin(fabs(attempt->h), 0.003), attempt->h);
    return attempt_heun(attempt, user);
}

dp_status use_heun(dp_system *system, int32_t control) {
    const dp_integrator heun = {.size = sizeof heun,
                                .control = control,
                                .error_order = 2,
                                .min_tolerance = 1e-3,
                                .attempt = control == DP_CONTROL_OWN_LENGTH ? attempt_short_heun
                                                                            : attempt_heun};
    return dp_set_integrator(system, &heun, NULL);
}

dp_system *new_system_with_code(unsigned code) {
    dp_system *system = NULL;
    must(dp_create(NULL, &system, 0, NULL));
    if ((code & SPRING) != 0) {
        must(dp_add_force(system, elbow_spring, NULL, NULL));
    }
    if ((code & TURNING) != 0) {
        must(dp_add_function_event(system, upper_rate, NULL, DP_EITHER, DP_CONTINUE, NULL));
    }
    if (code >= HEUN) {
        must(use_heun(system, (int32_t)(code / HEUN) - 1));
    }
    return system;
}

dp_system *new_scene(const char *method, unsigned code, double t) {
    dp_system *system = new_system_with_code(code);
    if (method != NULL) {
        must(dp_set_method(system, method));
    }
    for (int32_t id = 0; id <= DP_PIVOT_AY; id++) {
        must(dp_set_parameter(system, id, SCENE_MODEL[id]));
    }
    must(dp_set_formulation(system, DP_HAMILTONIAN));
    must(dp_set_option(system, DP_OPTION_DT, 0.002));
    must(dp_set_option(system, DP_OPTION_BUDGET, 5000));
    must(dp_set_state(system, &SCENE_START));
    must(dp_set_ledger(system, 1));
    must(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, NULL));
    must(dp_add_angle_event(system, 2, -0.5, DP_FALLING, DP_CONTINUE, NULL));
    must(dp_advance_to(system, t));
    return system;
}

dp_system *new_loaded_scene(const char *method, double t) {
    dp_system *system = new_system_with_code(NO_CODE);
    const int32_t ids[] = {DP_FORMULA_PARAMETER, DP_SPRING2, DP_DRY1, DP_MIN2, DP_MAX2,
                           DP_RESTITUTION};
    must(dp_set_method(system, method));
    must(dp_set_formula(system, "a = 1; torque1 = a*sin(2*t) # a drive"));
    must(dp_set_parameters(system, 6, ids, (double[]){4, 0.5, 0.3, -0.5, 0.5, 0.6}));
    must(dp_set_option(system, DP_OPTION_MAX_STEP, 0.25));
    must(dp_set_state(system, &(dp_state){1.4, 1.2, 0, 0}));
    must(dp_add_contact_event(system, DP_IMPACT, DP_CONTINUE, NULL));
    must(dp_advance_to(system, t));
    return system;
}

dp_system *new_cart_scene(const char *method, double t) {
    dp_system *system = new_system_with_code(NO_CODE);
    const int32_t ids[] = {DP_CART_MASS, DP_CART_FRICTION, DP_CART_SPRING, DP_CART_DRY,
                           DP_CART_MIN,  DP_CART_MAX,      DP_RESTITUTION};
    must(dp_set_method(system, method));
    must(dp_set_parameters(system, 7, ids, (double[]){2, 0.3, 1.5, 0.4, -0.3, 0.2, 0.6}));
    must(dp_set_formula(system, "lag = 0.2; f = 1; f' = (9*cos(t) - f)/lag; cart_force = f\n"
                                "cost' = cart_x^2"));
    must(dp_set_state(system, &(dp_state){0.6, 0.2, 0, 0}));
    must(dp_set_ledger(system, 1));
    must(dp_add_contact_event(system, DP_IMPACT, DP_CONTINUE, NULL));
    must(dp_advance_to(system, t));
    return system;
}

dp_system *new_carried_scene(const char *method, double t) {
    dp_system *system = new_system_with_code(NO_CODE);
    must(dp_set_method(system, method));
    must(dp_set_formula(system, "k = 2; potential = -k/hypot(tip_x - 0.5, tip_y + 2.5)"));
    must(dp_set_state(system, &(dp_state){0.6, 0.2, 0, 0}));
    must(dp_carry(system, 0.5, -0.25, t));
    return system;
}
