#include "random.h"
#include "check.h"

#include <string.h>

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_bits(uint64_t *seed) {
    *seed += 0x9E3779B97F4A7C15U;
    uint64_t bits = *seed;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * ((double)(random_bits(seed) >> 11U) * 0x1p-53);
}

dp_state random_state(uint64_t *seed) {
    dp_state state;
    state.theta1 = random_between(seed, -PI, PI);
    state.theta2 = random_between(seed, -PI, PI);
    state.omega1 = random_between(seed, -3, 3);
    state.omega2 = random_between(seed, -3, 3);
    return state;
}

static void random_links(uint64_t *seed, double parameters[PARAMETER_COUNT]) {
    const uint64_t shape = random_bits(seed) % 4;
    for (int link = 0; link < 2; link++) {
        const double length = random_between(seed, 0.5, 2);
        const double mass = random_between(seed, 0.4, 3);
        double centre = 1;
        double inertia = 0;
        if (shape == DP_SHAPE_RODS) {
            centre = 0.5;
            inertia = 1.0 / 12;
        } else if (shape != DP_SHAPE_POINT_MASSES) {
            centre = random_between(seed, -0.5, 1.2);
            inertia = random_between(seed, 0.05, 0.4);
        }
        parameters[DP_L1 + link] = length;
        parameters[DP_M1 + link] = mass;
        parameters[DP_C1 + link] = centre * length;
        parameters[DP_I1 + link] = inertia * mass * length * length;
    }
}

void random_parameters(uint64_t *seed, unsigned forces, double parameters[PARAMETER_COUNT]) {
    static const struct {
        unsigned force;
        int32_t id;
        double low, high;
    } ranges[] = {
        {WITH_DAMPING, DP_DRAG1, 0, 0.4},
        {WITH_DAMPING, DP_DRAG2, 0, 0.4},
        {WITH_DAMPING, DP_FRICTION1, 0, 0.1},
        {WITH_DAMPING, DP_FRICTION2, 0, 0.1},
        {WITH_FIELD, DP_CHARGE1, -2, 2},
        {WITH_FIELD, DP_CHARGE2, -2, 2},
        {WITH_FIELD, DP_BZ, -2, 2},
        {WITH_WIND, DP_WIND_FORCE, 0, 3},
        {WITH_WIND, DP_WIND_ANGLE, -PI, PI},
        {WITH_WIND, DP_PIVOT_AX, -2, 2},
        {WITH_WIND, DP_PIVOT_AY, -2, 2},
        {WITH_TORQUES, DP_TORQUE1, -0.3, 0.3},
        {WITH_TORQUES, DP_TORQUE2, -0.2, 0.2},
    };
    memset(parameters, 0, PARAMETER_COUNT * sizeof *parameters);
    random_links(seed, parameters);
    parameters[DP_GRAVITY] = random_between(seed, -4, 12);
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if ((forces & ranges[i].force) != 0) {
            parameters[ranges[i].id] = random_between(seed, ranges[i].low, ranges[i].high);
        }
    }
}

dp_system *new_random_system(uint64_t *seed, unsigned forces) {
    double parameters[PARAMETER_COUNT];
    random_parameters(seed, forces, parameters);
    dp_system *system = new_system();
    set_model(system, parameters);
    start_from(system, random_state(seed));
    return system;
}
