/* The Poincare section theta1 = 0, omega1 > 0, at one energy.
 *
 * In terms of p2, the kinetic energy is p2^2 / (2 A_2) + (A_1 det / 2) omega1^2. So each point
 * (theta2, p2) with energy to spare has exactly one state. */
#include "base/exact.h"

#include "math/elementary.h"
#include "math/roots.h"
#include "model/equations_lanes.h"
#include "system/system.h"

#include <dpend/chaos.h>

#include <math.h>

typedef struct {
    double spare;  /* The kinetic energy where link 2 is lowest. */
    double weight; /* Link 2's potential is -weight cos(theta2). */
} section_energy;

static dp_status split_energy(const dpi_model *model, double energy, section_energy *split,
                              dp_failure *failure) {
    DPI_TRY(dpi_check_narrow(model, "a section of one energy", failure));
    /* Built-in forces only move a motion off the surface. A formula's may belong in the energy. */
    DPI_TRY(model->traits.has_own_rates ? dpi_check_energy_surface(model, failure) : DP_OK);
    const double gravity = model->parameters.value[DP_GRAVITY];
    split->weight = gravity * model->moment[1];
    split->spare = energy + (gravity * model->moment[0] + fabs(split->weight));
    const double lightest =
        lane_min(model->coefficients.inertia[0], model->coefficients.inertia[1]);
    if (!isfinite(energy) || split->spare > 0.5 * lightest * DPI_MAX_RATE * DPI_MAX_RATE) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "energy",
                           "energy = %.15g: must be finite, and give rates of at most %g", energy,
                           DPI_MAX_RATE);
    }
    return split->spare > 0 || dpi_has_potential(model)
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_NO_SOLUTION, "energy",
                             "energy = %.15g: the section needs more than %.15g", energy,
                             energy - split->spare);
}

dp_status dp_section_start(const dp_system *system, double energy, double theta2, double p2,
                           dp_state *state) {
    DPI_NEED_POINTERS(system != NULL && state != NULL);
    const dpi_model *model = &system->run.model;
    dpi_state point;
    section_energy split;
    DPI_TRY_REPORTING(system,
                      dpi_read_vector(model, DPI_MOMENTA, (double[DP_MAX_WIDTH]){0, theta2, 0, p2},
                                      &point, cause));
    DPI_TRY_REPORTING(system, split_energy(model, energy, &split, cause));

    double half_sin = 0;
    double half_cos = 0;
    dpi_pose pose;
    dpi_sincos(0.5 * point.y[1], &half_sin, &half_cos);
    dpi_find_pose(point.y, &pose);
    const double lift = split.weight < 0 ? half_cos * half_cos : half_sin * half_sin;
    const double own_rate = p2 / model->coefficients.inertia[1];
    const double left = split.spare - 2 * fabs(split.weight) * lift - 0.5 * p2 * own_rate -
                        dpi_stored_energy(model, (const double[2]){0, theta2}, 0);
    DPI_REQUIRE(system, left > 0, DP_ERROR_NO_SOLUTION, "theta2",
                "theta2 = %.15g and p2 = %.15g need more than energy = %.15g", theta2, p2, energy);
    const dpi_coefficients *k = &model->coefficients;
    const double omega1 =
        sqrt(2 * left / (model->coefficients.inertia[0] * lane_determinant(k, &pose)));
    const dp_state start = {0, theta2, omega1, own_rate - lane_across(k, 1, pose.c) * omega1};
    DPI_TRY_REPORTING(system, dpi_read_state(&start, &point, cause));
    DPI_TRY_REPORTING(system, dpi_check_stops(model, &point, DP_ERROR_NO_SOLUTION, cause));
    *state = start;
    return DP_OK;
}

static dp_status sine_excess(double x, double *excess, void *level) {
    double cosine = 0;
    dpi_sincos(x, excess, &cosine);
    *excess -= *(const double *)level;
    return DP_OK;
}

/* For a sine between 0 and 1. */
static double inverse_sine(double sine) {
    dpi_sample root = {.x = lane_min(2 * sine, 0.5 * DPI_PI)};
    (void)sine_excess(root.x, &root.value, &sine);
    (void)dpi_refine_root(sine_excess, &sine, (dpi_sample){0, -sine}, &root);
    return root.x;
}

typedef struct {
    const dpi_model *model;
    const section_energy *split;
} section_profile;

/* The kinetic energy on the section. */
static dp_status spare_at(double theta2, double *spare, void *context) {
    const section_profile *profile = context;
    double sine = 0;
    double cosine = 0;
    dpi_sincos(theta2, &sine, &cosine);
    const double weight = profile->split->weight;
    *spare = profile->split->spare - (fabs(weight) - weight * cosine) -
             dpi_stored_energy(profile->model, (const double[2]){0, theta2}, 0);
    return DP_OK;
}

static double edge_between(section_profile *profile, double inside, double outside) {
    for (int round = 0; round < 60; round++) {
        const double middle = 0.5 * (inside + outside);
        double spare = 0;
        (void)spare_at(middle, &spare, profile);
        *(spare > 0 ? &inside : &outside) = middle;
    }
    return outside;
}

/* Springs, stops and a potential leave no closed form, so the angles that they allow are scanned.
 */
static dp_status scan_section(const dpi_model *model, const section_energy *split,
                              dp_section_box *box, dp_failure *failure) {
    enum { CELLS = 8192 };
    const double *p = model->parameters.value;
    double low = isfinite(p[DP_MIN2] - p[DP_MAX2]) ? p[DP_MIN2] : box->theta2_min;
    double high = isfinite(p[DP_MIN2] - p[DP_MAX2]) ? p[DP_MAX2] : box->theta2_max;
    if (dpi_has_potential(model)) {
        double extent[2];
        const double hanging = p[DP_GRAVITY] * model->moment[0];
        if (!dpi_find_extent(model, split->spare + (fabs(hanging) - hanging), extent)) {
            return DPI_FAIL(failure, DP_ERROR_NO_SOLUTION,
                            "the potential lets the angles go without bound at this energy");
        }
        low = -extent[1];
        high = extent[1];
    } else if (p[DP_SPRING2] > 0) {
        low = p[DP_REST2] - sqrt(2 * split->spare / p[DP_SPRING2]);
        high = 2 * p[DP_REST2] - low;
    }
    low = lane_max(low, p[DP_MIN2]);
    high = lane_min(high, p[DP_MAX2]);
    const double width = (high - low) / CELLS;
    section_profile profile = {model, split};
    int first = -1;
    int last = -1;
    double most = 0;
    double before[2] = {0, 0};
    double dip = 0; /* The most that the potential can sag between two samples. */
    for (int n = 0; n <= CELLS && width >= 0 && p[DP_MIN1] <= 0 && p[DP_MAX1] >= 0; n++) {
        double spare = 0;
        (void)spare_at(low + n * width, &spare, &profile);
        first = first < 0 && spare > 0 ? n : first;
        last = spare > 0 ? n : last;
        most = lane_max(spare, most);
        dip = n >= 2 && before[1] > 0
                  ? lane_max(fabs((spare - before[1]) - (before[1] - before[0])) / 4, dip)
                  : dip;
        before[0] = before[1];
        before[1] = spare;
    }
    if (first < 0) {
        return DPI_FAIL(failure, DP_ERROR_NO_SOLUTION,
                        "the springs, stops or potential leave the section empty at this energy");
    }
    *box = (dp_section_box){
        first == 0 ? low : edge_between(&profile, low + first * width, low + (first - 1) * width),
        last == CELLS ? high : edge_between(&profile, low + last * width, low + (last + 1) * width),
        sqrt(2 * (most + dip)) * sqrt(model->coefficients.inertia[1])};
    return DP_OK;
}

dp_status dp_section_bounds(const dp_system *system, double energy, dp_section_box *box) {
    DPI_NEED_POINTERS(system != NULL && box != NULL);
    const dpi_model *model = &system->run.model;
    section_energy split;
    DPI_TRY_REPORTING(system, split_energy(model, energy, &split, cause));
    const double to_flip = 2 * fabs(split.weight);
    const double swing = split.spare > 0 && split.spare < to_flip
                             ? 2 * inverse_sine(sqrt(split.spare) / sqrt(to_flip))
                             : DPI_PI;
    const double lowest = split.weight < 0 ? DPI_PI : 0;
    dp_section_box found = {lowest - swing, lowest + swing,
                            sqrt(2 * split.spare) * sqrt(model->coefficients.inertia[1])};
    if (model->terms & DPI_LOAD_TERMS) {
        DPI_TRY_REPORTING(system, scan_section(model, &split, &found, cause));
    }
    *box = found;
    return DP_OK;
}
