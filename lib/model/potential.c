#include "base/exact.h"

#include "model/potential.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "math/lane.h"
#include "model/formula.h"

double dpi_potential_floor(const dpi_model *model) {
    return -fabs(model->parameters.value[DP_GRAVITY]) *
           (fabs(model->moment[0]) + fabs(model->moment[1]));
}

static double spring_energy(const dpi_model *model, const double angle[2]) {
    const double *p = model->parameters.value;
    const double first = angle[0] - p[DP_REST1];
    const double second = (angle[1] - angle[0]) - p[DP_REST2];
    return 0.5 * (p[DP_SPRING1] * first * first + p[DP_SPRING2] * second * second);
}

double dpi_stored_energy(const dpi_model *model, const double angle[2], double cart_x) {
    const double in_cart = cart_x != 0 ? 0.5 * model->cart.spring * cart_x * cart_x : 0;
    return (spring_energy(model, angle) + in_cart) +
           dpi_formula_potential(model, angle, cart_x, NULL, NULL);
}

double dpi_least_stored_energy(const dpi_model *model) {
    return dpi_least_formula_potential(model, (const double[2]){-INFINITY, -INFINITY},
                                       (const double[2]){INFINITY, INFINITY});
}

dpi_potential dpi_potential_at(const dpi_model *model, const double angle[2]) {
    const double *p = model->parameters.value;
    const double elbow = p[DP_SPRING2] * ((angle[1] - angle[0]) - p[DP_REST2]);
    dpi_potential potential = {spring_energy(model, angle),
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
    if (dpi_has_potential(model)) {
        double pull[2];
        double slope[2][4] = {{0}};
        potential.height += dpi_formula_potential(model, angle, 0, pull, slope);
        for (int i = 0; i < 2; i++) {
            potential.slope[i] -= pull[i];
            potential.stiffness[i] -= slope[i][i];
        }
        potential.shared_stiffness -= slope[0][1];
    }
    return potential;
}

bool dpi_lies_within_stops(const dpi_model *model, const double angle[2]) {
    const double *p = model->parameters.value;
    const double elbow = angle[1] - angle[0];
    return angle[0] >= p[DP_MIN1] && angle[0] <= p[DP_MAX1] && elbow >= p[DP_MIN2] &&
           elbow <= p[DP_MAX2];
}

static double height_at(const dpi_model *model, const double angle[2], double cart_x) {
    double height = dpi_stored_energy(model, angle, cart_x);
    for (int i = 0; i < 2; i++) {
        const double weight = model->parameters.value[DP_GRAVITY] * model->moment[i];
        double sine = 0;
        double cosine = 0;
        dpi_sincos(angle[i], &sine, &cosine);
        height += fabs(weight) - weight * cosine;
    }
    return height;
}

/* Whether a whole turn of the links in `turned` changes nothing. */
static bool repeats_with_turn(const dpi_model *model, const double turned[2]) {
    const double *p = model->parameters.value;
    bool repeats = !(turned[0] != 0 && (isfinite(p[DP_MIN1]) || isfinite(p[DP_MAX1]))) &&
                   !(turned[0] != turned[1] && (isfinite(p[DP_MIN2]) || isfinite(p[DP_MAX2])));
    for (int n = -8; n < 8 && repeats; n++) {
        const double here[2] = {0.83 * n, 1.1 - 0.57 * n};
        const double there[2] = {here[0] + 2 * DPI_PI * turned[0],
                                 here[1] + 2 * DPI_PI * turned[1]};
        const double energy = dpi_stored_energy(model, here, 0);
        repeats = !(fabs(dpi_stored_energy(model, there, 0) - energy) >
                    1e-9 * fabs(energy) + 1e-12 * fabs(dpi_potential_floor(model)));
    }
    return repeats;
}

bool dpi_find_extent(const dpi_model *model, double height, double extent[2]) {
    enum { CELLS = 48, MOST_DOUBLINGS = 12 };
    const bool repeats[2] = {repeats_with_turn(model, (const double[2]){1, 0}) ||
                                 repeats_with_turn(model, (const double[2]){1, 1}),
                             repeats_with_turn(model, (const double[2]){0, 1})};
    extent[0] = extent[1] = DPI_PI;
    for (int doublings = 0; doublings < MOST_DOUBLINGS; doublings++) {
        /* Nothing may lie low in a box twice as large, outside this one. */
        bool escapes[2] = {false, false};
        for (int cell = 0; cell < CELLS * CELLS; cell++) {
            const int place[2] = {cell / CELLS, cell % CELLS};
            double angle[2];
            for (int i = 0; i < 2; i++) {
                angle[i] = (repeats[i] ? 1 : 2) * extent[i] * (2 * place[i] + 1 - CELLS) / CELLS;
            }
            const bool low =
                dpi_lies_within_stops(model, angle) && height_at(model, angle, 0) < height;
            for (int i = 0; i < 2; i++) {
                escapes[i] = escapes[i] || (low && fabs(angle[i]) > extent[i]);
            }
        }
        const bool found = !escapes[0] && !escapes[1];
        for (int i = 0; i < 2; i++) {
            /* The last doubling covers what lies between the samples. */
            extent[i] *= escapes[i] || (found && !repeats[i]) ? 2 : 1;
        }
        if (found) {
            return true;
        }
    }
    return false;
}

dp_status dpi_check_energy_surface(const dpi_model *model, dp_failure *failure) {
    const dpi_formula *formula = model->parameters.formula;
    DPI_TRY(dpi_check_narrow(model, "a surface of one energy", failure));
    return model->traits.conserves_energy
               ? DP_OK
               : DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                          "the model does not conserve its energy, so it has no surface of one "
                          "energy: %s",
                          formula != NULL && !formula->only_potential
                              ? "give a conservative formula as potential = ..."
                              : "take out what damps or drives it");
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

/* Goes downhill from `angle` with the cart free too, one coordinate at a time. Each stride doubles
 * while it helps, and else turns back and halves. */
static double lowest_with_cart(const dpi_model *model, const double angle[2]) {
    enum { ROUNDS = 200 };
    double place[3] = {angle[0], angle[1], 0};
    double stride[3] = {0.5, 0.5, model->parameters.value[DP_L1]};
    double lowest = height_at(model, place, 0);
    for (int n = 0; n < 3 * ROUNDS; n++) {
        const double before = place[n % 3];
        place[n % 3] += stride[n % 3];
        const double height = height_at(model, place, place[2]);
        place[n % 3] = height < lowest ? place[n % 3] : before;
        stride[n % 3] *= height < lowest ? 2 : -0.5;
        lowest = lane_min(height, lowest);
    }
    return lowest;
}

/* A formula may have its well anywhere, so the search starts from the lowest point of a grid. */
static double lowest_under_formula(const dpi_model *model) {
    enum { CELLS = 16 };
    double lowest = INFINITY;
    double best[2] = {0, 0};
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const int place[2] = {cell / CELLS - CELLS / 2, cell % CELLS - CELLS / 2};
        const double angle[2] = {2 * DPI_PI * place[0] / CELLS, 2 * DPI_PI * place[1] / CELLS};
        const double height = height_at(model, angle, 0);
        if (height < lowest) {
            lowest = height;
            memcpy(best, angle, sizeof best);
        }
    }
    (void)dpi_find_equilibrium(model, true, best);
    lowest = lane_min(dpi_potential_at(model, best).height, lowest);
    return model->parameters.formula->pulls_cart ? lane_min(lowest_with_cart(model, best), lowest)
                                                 : lowest;
}

/* A whole turn toward a spring's rest changes nothing else, so the lowest point is within half a
 * turn of it. */
double dpi_lowest_height(const dpi_model *model) {
    const double *p = model->parameters.value;
    const bool sprung = (model->terms & DPI_SPRING_TERMS) != 0;
    double lowest = dpi_has_potential(model) ? lowest_under_formula(model) : sprung ? INFINITY : 0;
    for (int n = 0; n < 9 && sprung && lowest != 0; n++) {
        static const double offsets[3] = {0, 2, -2};
        const double first = p[DP_REST1] + offsets[n % 3];
        double angle[2] = {first, first + p[DP_REST2] + offsets[n / 3]};
        (void)dpi_find_equilibrium(model, true, angle);
        lowest = lane_min(dpi_potential_at(model, angle).height, lowest);
    }
    return lowest;
}
