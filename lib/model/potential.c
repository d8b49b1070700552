#include "base/exact.h"

#include "model/potential.h"

#include "math/elementary.h"
#include "math/lane.h"

double dpi_potential_floor(const dpi_model *model) {
    return -fabs(model->parameters.value[DP_GRAVITY]) *
           (fabs(model->moment[0]) + fabs(model->moment[1]));
}

double dpi_spring_energy(const dpi_model *model, const double angle[2]) {
    const double *p = model->parameters.value;
    const double first = angle[0] - p[DP_REST1];
    const double second = (angle[1] - angle[0]) - p[DP_REST2];
    return 0.5 * (p[DP_SPRING1] * first * first + p[DP_SPRING2] * second * second);
}

dpi_potential dpi_potential_at(const dpi_model *model, const double angle[2]) {
    const double *p = model->parameters.value;
    const double elbow = p[DP_SPRING2] * ((angle[1] - angle[0]) - p[DP_REST2]);
    dpi_potential potential = {dpi_spring_energy(model, angle),
                               {p[DP_SPRING1] * (angle[0] - p[DP_REST1]) - elbow, elbow},
                               {p[DP_SPRING1] + p[DP_SPRING2], p[DP_SPRING2]},
                               -p[DP_SPRING2]};
    for (int i = 0; i < 2; i++) {
        const double weight = p[DP_GRAVITY] * model->moment[i];
        double sine = 0;
        double cosine = 0;
        dpi_sincos(0.5 * angle[i], &sine, &cosine);
        potential.height += 2 * fabs(weight) * (weight < 0 ? cosine * cosine : sine * sine);
        potential.slope[i] += 2 * weight * sine * cosine;
        potential.stiffness[i] += weight * (cosine - sine) * (cosine + sine);
    }
    return potential;
}

bool dpi_find_equilibrium(const dpi_model *model, bool downhill, double angle[2]) {
    for (int round = 0; round < 200; round++) {
        dpi_potential here = dpi_potential_at(model, angle);
        double *stiffness = here.stiffness;
        const double shared = here.shared_stiffness;
        const double half_gap = 0.5 * (stiffness[0] - stiffness[1]);
        const double size = fabs(stiffness[0]) + fabs(stiffness[1]) + fabs(shared);
        const double softest =
            0.5 * (stiffness[0] + stiffness[1]) - sqrt(half_gap * half_gap + shared * shared);
        /* Lifting both eigenvalues above 0 makes every move a descent. */
        const double lift = (downhill ? lane_max(-2 * softest, 0) : 0) + 1e-14 * size + DBL_MIN;
        stiffness[0] += lift;
        stiffness[1] += lift;
        const double ratio = shared / stiffness[1];
        double move[2] = {(here.slope[0] - ratio * here.slope[1]) / (stiffness[0] - ratio * shared),
                          0};
        move[1] = here.slope[1] / stiffness[1] - ratio * move[0];
        const double length = lane_largest(move);
        if (!isfinite(length)) {
            return false;
        }
        const double share = lane_min(1, 20 / (40.0 + round) / (length + DBL_MIN));
        angle[0] -= share * move[0];
        angle[1] -= share * move[1];
        if (length <= 1e-13 * (1 + lane_largest(angle))) {
            return true;
        }
    }
    return false;
}

/* A whole turn toward a spring's rest changes nothing else, so the lowest point is within half a
 * turn of it. */
double dpi_lowest_height(const dpi_model *model) {
    const double *p = model->parameters.value;
    double lowest = model->terms & DPI_SPRING_TERMS ? INFINITY : 0;
    for (int n = 0; n < 9 && lowest > 0; n++) {
        static const double offsets[3] = {0, 2, -2};
        const double first = p[DP_REST1] + offsets[n % 3];
        double angle[2] = {first, first + p[DP_REST2] + offsets[n / 3]};
        (void)dpi_find_equilibrium(model, true, angle);
        lowest = lane_min(dpi_potential_at(model, angle).height, lowest);
    }
    return lowest;
}
