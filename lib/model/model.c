#include "base/exact.h"

#include "model/model.h"

#include "base/failure.h"
#include "model/constants_lanes.h"

static dp_status explain_fault(const dpi_model *model, dp_failure *failure) {
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    for (int j = 0; j < 2; j++) {
        if (p[DP_MIN1 + j] > p[DP_MAX1 + j]) {
            return DPI_FAIL_ON(failure, DP_ERROR_PARAMETER, dp_parameter_name(DP_MIN1 + j),
                               "min%d = %.15g is above max%d = %.15g", j + 1, p[DP_MIN1 + j], j + 1,
                               p[DP_MAX1 + j]);
        }
    }
    const bool weightless = lane_min(k->inertia[0], k->inertia[1]) < LANE_SMALLEST_INERTIA;
    const bool singular = weightless || !(k->aligned_det[0] >= 0.99 * LANE_SMALLEST_DET);
    if (singular && (model->terms & DPI_ROTOR_TERMS)) {
        return DPI_FAIL_ON(
            failure, DP_ERROR_PARAMETER, "armature1",
            "armature1 = %.15g, armature2 = %.15g and armature12 = %.15g: with these "
            "links, the mass matrix is not positive definite at every angle",
            p[DP_ARMATURE1], p[DP_ARMATURE2], p[DP_ARMATURE12]);
    }
    if (k->inertia[1] < LANE_SMALLEST_INERTIA) {
        return DPI_FAIL_ON(failure, DP_ERROR_PARAMETER, "c2",
                           "c2 = %.15g and i2 = %.15g: link 2 has no inertia about its joint",
                           p[DP_C2], p[DP_I2]);
    }
    if (singular) {
        return DPI_FAIL_ON(
            failure, DP_ERROR_PARAMETER, "m1",
            "m1 = %.15g, c1 = %.15g, i1 = %.15g and i2 = %.15g: link 1 has too little "
            "inertia beside m2 = %.15g, so the mass matrix is singular (%.2g, below %g)",
            p[DP_M1], p[DP_C1], p[DP_I1], p[DP_I2], p[DP_M2], k->aligned_det[0], LANE_SMALLEST_DET);
    }
    return DPI_FAIL(failure, DP_ERROR_PARAMETER,
                    "%s too strong for these links: the pendulum would move faster than %g/s",
                    k->force_rate[0] <= DPI_MAX_RATE
                        ? "drag, friction or bz is"
                        : "gravity, wind_force, a spring or a torque is",
                    DPI_MAX_RATE);
}

static dp_status explain_cart(const dpi_model *model, dp_failure *failure) {
    const double *p = model->parameters.value;
    if (p[DP_CART_MIN] > p[DP_CART_MAX]) {
        return DPI_FAIL_ON(failure, DP_ERROR_PARAMETER, "cart_min",
                           "cart_min = %.15g is above cart_max = %.15g", p[DP_CART_MIN],
                           p[DP_CART_MAX]);
    }
    const double share =
        lane_least_cart_mass(p, &model->coefficients, &model->cart) / model->cart.mass;
    if (share * model->coefficients.aligned_det[0] >= LANE_SMALLEST_CART_DET) {
        return DPI_FAIL_ON(
            failure, DP_ERROR_PARAMETER, model->cart.mass > 1e100 ? "cart_mass" : "cart_force",
            "cart_mass = %.15g and cart_force = %.15g: one is too large for these links",
            p[DP_CART_MASS], p[DP_CART_FORCE]);
    }
    return DPI_FAIL_ON(
        failure, DP_ERROR_PARAMETER, "cart_mass",
        "cart_mass = %.15g: with these links (m1, armature1) the mass matrix is singular. The "
        "cart's share of the mass times link 1's of the inertia is %.2g, below %g",
        p[DP_CART_MASS], share * model->coefficients.aligned_det[0], LANE_SMALLEST_CART_DET);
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

dp_status dpi_derive_model(dpi_model *model, dp_failure *failure) {
    const double *p = model->parameters.value;
    dpi_coefficients *k = &model->coefficients;
    lane_constants raw;
    lane_fold_forces(p, &raw);
    lane_derive_coefficients(p, &raw, k);
    const dpi_formula *formula = model->parameters.formula;
    const bool has_cart = lane_has_cart(p) != 0;
    const bool cart_is_sound = !has_cart || lane_derive_cart(p, k, &model->cart);
    model->terms = lane_terms(p, k) | (formula != NULL ? DPI_FORMULA_TERMS : 0U) |
                   (has_cart ? DPI_CART_TERMS : 0U);
    model->width = 4 + 2 * has_cart + (formula != NULL ? formula->state_count : 0);
    if (!lane_is_sound(p, k)) {
        return explain_fault(model, failure);
    }
    DPI_TRY(cart_is_sound ? DP_OK : explain_cart(model, failure));
    model->coupling = raw.coupling;
    model->rotor = raw.rotor;
    model->field = raw.field;
    model->push_angle = 0;
    for (int i = 0; i < 2; i++) {
        model->moment[i] = lane_moment(p, i);
        lane_dual steady[2];
        lane_steady_push((lane_source){p, NULL}, i, steady);
        model->push[i][0] = steady[0].value;
        model->push[i][1] = steady[1].value;
        const double push = fabs(k->force_x[i]) + fabs(k->torque[i]);
        const double wound = p[DP_SPRING1 + i] > 0 ? lane_min(fabs(p[DP_REST1 + i]), 1) : 0;
        model->push_angle = lane_max(lane_max(model->push_angle, wound),
                                     push > 0 ? push / lane_steady_size(k, i) : 0);
    }
    if (has_cart && model->cart.force != 0) { /* It tilts the links as a wind would. */
        const double tilt = fabs(model->cart.force / model->cart.mass / p[DP_GRAVITY]);
        model->push_angle = lane_max(model->push_angle, lane_min(tilt, 1));
    }
    derive_unshared_forces(model);
    model->traits = dpi_derive_traits(model);
    return DP_OK;
}
