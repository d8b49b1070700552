/* Random states of one energy. With two degrees of freedom, the momenta at a pose fill an ellipse
 * whose share of the measure is sqrt(det M), whatever the kinetic energy. */
#include "base/exact.h"

#include "math/elementary.h"
#include "model/joints_lanes.h"
#include "system/system.h"

#include <dpend/chaos.h>

enum { MOST_TRIES = 4000000 };

/* SplitMix64, by Steele, Lea and Flood (2014), as a number between -1 and 1. */
static double next_random(uint64_t *seed) {
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27U) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31U) >> 11U) * 0x1p-52 - 1;
}

/* An angle from a range that holds every pose below `height`. `before` is link 1's, for link 2. */
static double random_angle(const dpi_model *model, int i, double before, double height,
                           uint64_t *seed) {
    const double *p = model->parameters.value;
    const double weight = p[DP_GRAVITY] * model->moment[i];
    double low = p[DP_MIN1 + i];
    double high = p[DP_MAX1 + i];
    if (p[DP_SPRING1 + i] > 0) {
        const double swing = sqrt(2 * height / p[DP_SPRING1 + i]);
        low = lane_max(low, p[DP_REST1 + i] - swing);
        high = lane_min(high, p[DP_REST1 + i] + swing);
    } else if (isinf(low) && isinf(high)) {
        const double swing =
            height < 2 * fabs(weight) ? DPI_PI * sqrt(height / (2 * fabs(weight))) : DPI_PI;
        return (weight < 0 ? DPI_PI : 0) + swing * next_random(seed);
    }
    low = isinf(low) ? high - 2 * DPI_PI : low;
    high = isinf(high) ? low + 2 * DPI_PI : high;
    return low <= high ? before + (0.5 * (low + high) + 0.5 * (high - low) * next_random(seed))
                       : NAN;
}

/* `extent` bounds the angles under a formula's potential, and is NULL without one. */
static bool try_state(const dpi_model *model, double height, const double *extent, uint64_t *seed,
                      dp_state *state) {
    const dpi_coefficients *k = &model->coefficients;
    double angle[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        angle[i] = extent != NULL ? extent[i] * next_random(seed)
                                  : random_angle(model, i, angle[0], height, seed);
    }
    if (!(fabs(angle[0]) + fabs(angle[1]) <= DPI_MAX_ANGLE) ||
        (extent != NULL && !dpi_lies_within_stops(model, angle))) {
        return false;
    }
    dpi_pose pose;
    dpi_sincos(angle[0] - angle[1], &pose.s, &pose.c);
    const double kinetic = height - dpi_potential_at(model, angle).height;
    const double det = lane_determinant(k, &pose);
    const double chance = next_random(seed);
    if (!(kinetic > 0) ||
        chance * chance * (k->aligned_det[0] + k->det_growth[0] + 2 * fabs(k->det_skew[0])) > det) {
        return false;
    }
    double sine = 0;
    double cosine = 0;
    dpi_sincos(DPI_PI * next_random(seed), &sine, &cosine);
    const double omega1 = cosine * sqrt(2 * kinetic / (k->inertia[0] * det));
    *state =
        (dp_state){angle[0], angle[1], omega1,
                   sine * sqrt(2 * kinetic / k->inertia[1]) - lane_across(k, 1, pose.c) * omega1};
    return true;
}

dp_status dp_surface_starts(const dp_system *system, double energy, uint64_t seed, size_t count,
                            dp_state *states) {
    DPI_NEED_POINTERS(system != NULL && (count == 0 || states != NULL));
    const dpi_model *model = &system->run.model;
    DPI_TRY_REPORTING(system, dpi_check_energy_surface(model, cause));
    const double height = energy - dpi_potential_floor(model);
    const double lowest = dpi_lowest_height(model);
    DPI_REQUIRE(system, isfinite(energy), DP_ERROR_ARGUMENT, "energy",
                "energy = %.15g: must be finite", energy);
    DPI_REQUIRE(system, height > lowest, DP_ERROR_NO_SOLUTION, "energy",
                "energy = %.15g: a motion needs more than %.15g", energy,
                dpi_potential_floor(model) + lowest);
    double extent[2];
    DPI_REQUIRE(system, !dpi_has_potential(model) || dpi_find_extent(model, height, extent),
                DP_ERROR_NO_SOLUTION, "energy",
                "energy = %.15g: the potential lets the angles go without bound", energy);
    for (size_t n = 0; n < count; n++) {
        if ((n + 1) % DPI_MONITOR_INTERVAL == 0) {
            DPI_TRY_REPORTING(system,
                              dpi_ask_monitor(&system->monitor, (double)n / (double)count, cause));
        }
        int tries = 0;
        while (tries < MOST_TRIES &&
               !try_state(model, height, dpi_has_potential(model) ? extent : NULL, &seed,
                          &states[n])) {
            tries++;
        }
        DPI_REQUIRE(system, tries < MOST_TRIES, DP_ERROR_NO_SOLUTION, "energy",
                    "energy = %.15g: the springs or stops leave next to no room for a motion",
                    energy);
    }
    return DP_OK;
}
