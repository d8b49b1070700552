#include "base/exact.h"

#include "model/model.h"

#include "base/message.h"
#include "model/constants_lanes.h"

/* What the forces do to the motion. The traits follow from these. */
enum {
    DPI_DISSIPATES = 1, /* One only takes energy out. */
    DPI_DRIVES = 2,     /* One does work of either sign... */
    DPI_PUMPS = 4,      /* ...and no potential bounds that work. */
    DPI_TIMED = 8,      /* One may change with time. */
    DPI_OPAQUE = 16,    /* The library can only sample one. */
    DPI_DAMPS = 32      /* One takes energy from every motion that it feels, however slow. */
};

static dp_status explain_fault(const dpi_model *model, char *message) {
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    for (int j = 0; j < 2; j++) {
        if (p[DP_MIN1 + j] > p[DP_MAX1 + j]) {
            return DPI_FAIL(message, DP_ERROR_PARAMETER, "min%d = %.15g is above max%d = %.15g",
                            j + 1, p[DP_MIN1 + j], j + 1, p[DP_MAX1 + j]);
        }
    }
    const bool weightless = lane_min(k->inertia[0], k->inertia[1]) < LANE_SMALLEST_INERTIA;
    const bool singular = weightless || !(k->aligned_det[0] >= 0.99 * LANE_SMALLEST_DET);
    if (singular && (model->terms & DPI_ROTOR_TERMS)) {
        return DPI_FAIL(message, DP_ERROR_PARAMETER,
                        "armature1 = %.15g, armature2 = %.15g and armature12 = %.15g: with these "
                        "links, the mass matrix is not positive definite at every angle",
                        p[DP_ARMATURE1], p[DP_ARMATURE2], p[DP_ARMATURE12]);
    }
    if (k->inertia[1] < LANE_SMALLEST_INERTIA) {
        return DPI_FAIL(message, DP_ERROR_PARAMETER,
                        "c2 = %.15g and i2 = %.15g: link 2 has no inertia about its joint",
                        p[DP_C2], p[DP_I2]);
    }
    if (singular) {
        return DPI_FAIL(
            message, DP_ERROR_PARAMETER,
            "m1 = %.15g, c1 = %.15g, i1 = %.15g and i2 = %.15g: link 1 has too little "
            "inertia beside m2 = %.15g, so the mass matrix is singular (%.2g, below %g)",
            p[DP_M1], p[DP_C1], p[DP_I1], p[DP_I2], p[DP_M2], k->aligned_det[0], LANE_SMALLEST_DET);
    }
    return DPI_FAIL(message, DP_ERROR_PARAMETER,
                    "%s too strong for these links: the pendulum would move faster than %g/s",
                    k->force_rate[0] <= DPI_MAX_RATE
                        ? "drag, friction or bz is"
                        : "gravity, wind_force, a spring or a torque is",
                    DPI_MAX_RATE);
}

/* force_i - coupling_i force_j, with gravity's share cancelled on paper. */
static void derive_unshared_forces(dpi_model *model) {
    const double *p = model->parameters.value;
    dpi_coefficients *k = &model->coefficients;
    const double gravity[2] = {-p[DP_PIVOT_AX], -(p[DP_GRAVITY] + p[DP_PIVOT_AY])};
    const double moment[2] = {
        p[DP_M1] * p[DP_C1] + p[DP_M2] * p[DP_L1] * (lane_own_inertia(p, 1) / k->inertia[1]),
        model->moment[1] * ((lane_own_inertia(p, 0) + p[DP_M1] * p[DP_C1] * (p[DP_C1] - p[DP_L1])) /
                            k->inertia[0])};
    const double arm[2] = {p[DP_C1] + p[DP_L1], p[DP_C2]};
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const double shared = model->push[1][axis];
            const double excess = (model->push[0][axis] - shared) * p[DP_C1];
            (axis == 0 ? k->unshared_x : k->unshared_y)[i] =
                (gravity[axis] * moment[i] + (shared * (arm[i] - k->coupling[1 - i] * arm[1 - i]) +
                                              (i == 0 ? excess : -k->coupling[0] * excess))) /
                k->inertia[i];
        }
    }
}

static unsigned find_effects(const dpi_model *model) {
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    const dpi_formula *formula = model->parameters.formula;
    const bool pushed = lane_largest(model->push[0]) + lane_largest(model->push[1]) +
                            lane_largest(&p[DP_PIVOT_AX]) >
                        0;
    return (pushed ? DPI_DRIVES : 0U) |
           (lane_largest(&p[DP_TORQUE1]) > 0 ? DPI_DRIVES | DPI_PUMPS : 0U) |
           (lane_largest(k->damping) > 0 ? DPI_DISSIPATES | DPI_DAMPS : 0U) |
           (lane_is_reversible(p) ? 0U : DPI_DISSIPATES) |
           (formula != NULL ? DPI_DRIVES | DPI_PUMPS | (formula->tape.timed ? DPI_TIMED : 0U)
                            : 0U) |
           (model->callback_count > 0 ? DPI_DRIVES | DPI_PUMPS | DPI_TIMED | DPI_OPAQUE : 0U);
}

static dpi_traits derive_traits(const dpi_model *model, unsigned effects) {
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    const dpi_formula *formula = model->parameters.formula;
    const bool unknown = formula != NULL || (effects & DPI_OPAQUE);
    const bool bounded = !(effects & DPI_PUMPS);
    const bool uncoupled =
        k->coupling[0] == 0 && k->friction[0] == 0 && k->rotor[0] == 0 && p[DP_SPRING2] == 0;
    /* Friction at the elbow alone spares a weightless spin as one body, and damping on link 1
     * spares a link 2 that it is not coupled to. */
    const bool spins_on = (k->force_rate[0] == 0 && k->damping[0] == k->friction[0] &&
                           k->damping[1] == k->friction[1]) ||
                          (uncoupled && k->damping[1] == 0);
    return (dpi_traits){.has_series = !(effects & DPI_OPAQUE),
                        .reads_outside = (effects & DPI_OPAQUE) != 0,
                        .depends_on_time = (effects & DPI_TIMED) != 0,
                        .conserves_energy = effects == 0,
                        .bounds_energy = bounded,
                        .loses_energy = (effects & DPI_DISSIPATES) && !unknown,
                        .comes_to_rest = bounded && (((effects & DPI_DAMPS) && !spins_on) ||
                                                     (p[DP_DRY1] > 0 && p[DP_DRY2] > 0)),
                        /* Without steady forces, angular momentum is a second integral, or damping
                         * ends all motion. Without coupling, each link is a simple pendulum. */
                        .is_integrable = !unknown && !(model->terms & DPI_CONTACT_TERMS) &&
                                         (k->force_rate[0] == 0 || uncoupled),
                        .is_reversible = lane_is_reversible(p) != 0,
                        .switches = (model->terms & DPI_CONTACT_TERMS) ||
                                    (formula != NULL && formula->tape.switches),
                        .has_own_rates = unknown};
}

dp_status dpi_derive_model(dpi_model *model, char *message) {
    const double *p = model->parameters.value;
    dpi_coefficients *k = &model->coefficients;
    lane_constants raw;
    lane_fold_forces(p, &raw);
    lane_derive_coefficients(p, &raw, k);
    model->terms = lane_terms(p, k) | (model->parameters.formula != NULL ? DPI_FORMULA_TERMS : 0U);
    if (!lane_is_sound(p, k)) {
        return explain_fault(model, message);
    }
    model->coupling = raw.coupling;
    model->rotor = raw.rotor;
    model->field = raw.field;
    model->push_angle = 0;
    for (int i = 0; i < 2; i++) {
        model->moment[i] = lane_moment(p, i);
        lane_steady_push(p, i, model->push[i]);
        const double push = fabs(k->force_x[i]) + fabs(k->torque[i]);
        const double wound = p[DP_SPRING1 + i] > 0 ? lane_min(fabs(p[DP_REST1 + i]), 1) : 0;
        model->push_angle = lane_max(lane_max(model->push_angle, wound),
                                     push > 0 ? push / lane_steady_size(k, i) : 0);
    }
    derive_unshared_forces(model);
    model->traits = derive_traits(model, find_effects(model));
    return DP_OK;
}
