#include "fixtures.h"

const dp_state DEFAULT_START = {2.0943951023931953, -0.5235987755982988, 0, 0};

bool is_adaptive(const char *method) {
    return strcmp(method, "taylor") == 0 || strcmp(method, "dop853") == 0;
}

dp_system *new_forced_system(const char *method) {
    static const double model[PARAMETER_COUNT] = {
        [DP_L1] = 0.8,         [DP_L2] = 1.3,         [DP_M1] = 2,         [DP_M2] = 0.7,
        [DP_C1] = 0.3,         [DP_C2] = 0.9,         [DP_I1] = 0.11,      [DP_I2] = 0.05,
        [DP_GRAVITY] = G,      [DP_DRAG1] = 0.1,      [DP_DRAG2] = 0.25,   [DP_WIND_FORCE] = 1.5,
        [DP_WIND_ANGLE] = 0.6, [DP_CHARGE1] = 0.8,    [DP_CHARGE2] = -1.2, [DP_BZ] = 2,
        [DP_FRICTION1] = 0.05, [DP_FRICTION2] = 0.02, [DP_TORQUE1] = 0.4,  [DP_TORQUE2] = -0.3,
        [DP_PIVOT_AX] = 0.7,   [DP_PIVOT_AY] = -1.1,
    };
    dp_system *system = new_system_with(method);
    set_model(system, model);
    start_from(system, (dp_state){2, -1, 0.5, 1.5});
    return system;
}

dp_system *new_spinning_system(const char *method, double angle, double omega) {
    dp_system *system = new_system_with(method);
    assert_ok(dp_set_parameter(system, DP_GRAVITY, 0));
    start_from(system, (dp_state){angle, angle, omega, omega});
    return system;
}

double distance(dp_state a, dp_state b) {
    const double gaps[] = {a.theta1 - b.theta1, a.theta2 - b.theta2, a.omega1 - b.omega1,
                           a.omega2 - b.omega2};
    double largest = 0;
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        assert_false(isnan(gaps[i]));
        largest = fmax(largest, fabs(gaps[i]));
    }
    return largest;
}

int32_t no_load(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state, (void)load, (void)user;
    return 0;
}

int32_t constant_load(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)state;
    *load = *(const dp_load *)user;
    return 0;
}

static int32_t append_hit(const dp_hit *hit, void *user) {
    hit_list *list = user;
    assert_true(list->count < MAX_HITS);
    list->hits[list->count++] = *hit;
    return 0;
}

void record_hits(dp_system *system, hit_list *list) {
    list->count = 0;
    assert_ok(dp_set_listener(system, append_hit, list));
}

dp_hit latest_hit(const dp_system *system) {
    dp_hit hit;
    assert_ok(dp_get_hit(system, &hit));
    return hit;
}
