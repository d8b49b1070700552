#include "pendulum.h"
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const METHODS[METHOD_COUNT] = {"taylor", "dop853", "rk4", "gauss2", "gauss4", "gauss8"};

dp_system *new_system(void) {
    dp_system *system = NULL;
    assert_ok(dp_create(NULL, &system, 0, NULL));
    return system;
}

dp_system *new_system_with(const char *method) {
    dp_system *system = new_system();
    assert_ok(dp_set_method(system, method));
    return system;
}

int32_t id_of(const dp_system *system, const char *name) {
    int32_t id = 0;
    assert_ok(dp_find_parameter(system, name, &id));
    return id;
}

dp_system *new_model(const char *settings, const char *formula) {
    dp_system *system = new_system();
    if (dp_set_formula(system, formula) != DP_OK) {
        fail_msg("%s", dp_get_message(system));
    }
    int32_t ids[64];
    double values[64];
    size_t count = 0;
    while (*settings != '\0') {
        char name[32];
        char *end = NULL;
        const size_t length = strcspn(settings, "=");
        snprintf(name, sizeof name, "%.*s", (int)length, settings);
        ids[count] = id_of(system, name);
        values[count++] = strtod(settings + length + 1, &end);
        settings = end + strspn(end, " ");
    }
    assert_ok(dp_set_parameters(system, count, ids, values));
    return system;
}

dp_system *new_copy(const dp_system *system) {
    dp_system *copy = new_system();
    assert_ok(dp_copy(copy, system));
    return copy;
}

dp_system *new_copy_by_frames(const dp_system *original, double t, int frames, size_t capacity) {
    uint8_t *bytes = test_malloc(capacity);
    dp_system *system = new_copy(original);
    for (int frame = 1; frame <= frames; frame++) {
        size_t size = 0;
        assert_ok(dp_advance_to(system, t * (frame / (double)frames)));
        assert_ok(dp_save(system, capacity, bytes, &size));
        dp_system *next = new_system();
        assert_ok(frame % 2 == 0 ? dp_copy(next, system) : dp_restore(next, size, bytes));
        dp_destroy(system);
        system = next;
    }
    test_free(bytes);
    return system;
}

void set_model(dp_system *system, const double parameters[PARAMETER_COUNT]) {
    int32_t ids[PARAMETER_COUNT];
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        ids[id] = id;
    }
    assert_ok(dp_set_parameters(system, PARAMETER_COUNT, ids, parameters));
}

void start_from(dp_system *system, dp_state state) {
    assert_ok(dp_set_state(system, &state));
}

dp_state state_after(dp_system *system, double t) {
    const dp_status status = dp_advance_to(system, t);
    if (status < 0) {
        print_error("%s\n", dp_get_message(system));
    }
    assert_ok(status);
    return state_now(system);
}

void read_variables(const dp_system *system, int32_t formulation, double y[4]) {
    const dp_state state = state_now(system);
    dp_canonical canonical;
    assert_ok(dp_get_canonical(system, &canonical));
    y[0] = state.theta1;
    y[1] = state.theta2;
    y[2] = formulation == DP_LAGRANGIAN ? state.omega1 : canonical.p1;
    y[3] = formulation == DP_LAGRANGIAN ? state.omega2 : canonical.p2;
}

dp_state state_now(const dp_system *system) {
    dp_state state;
    assert_ok(dp_get_state(system, &state));
    return state;
}

dp_energy energy_now(const dp_system *system) {
    dp_energy energy;
    assert_ok(dp_get_energy(system, &energy));
    return energy;
}

double time_now(const dp_system *system) {
    double t = 0;
    assert_ok(dp_get_time(system, &t));
    return t;
}

double variation_now(const dp_system *system) {
    double variation = 0;
    assert_ok(dp_get_energy_variation(system, &variation));
    return variation;
}

double count_now(const dp_system *system, int32_t counter) {
    uint64_t count = 0;
    assert_ok(dp_get_count(system, counter, &count));
    return (double)count;
}

double parameter_now(const dp_system *system, int32_t parameter) {
    double value = 0;
    assert_ok(dp_get_parameter(system, parameter, &value));
    return value;
}
