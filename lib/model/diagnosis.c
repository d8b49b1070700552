#include "base/exact.h"

#include "model/diagnosis.h"

#include "base/failure.h"
#include "math/elementary.h"

/* Rates lose as many digits as the determinant lacks when they are recovered from momenta. */
#define SMALLEST_DET_FOR_MOMENTA 1e-8

dp_status dpi_check_start(const dpi_model *model, int direction, const dpi_state *state,
                          dp_failure *failure) {
    const dpi_formula *formula = model->parameters.formula;
    if (formula != NULL && formula->needs_cart && !dpi_has_cart(model)) {
        return DPI_FAIL_ON(failure, DP_ERROR_FORMULA, "formula",
                           "the formula names cart_x, cart_v or cart_force, but there is no cart: "
                           "set cart_mass, or give your own value another name");
    }
    if (direction < 0 && !model->traits.is_reversible) {
        return DPI_FAIL(
            failure, DP_ERROR_UNSUPPORTED,
            "time cannot run backward with dry friction (dry1, dry2, cart_dry), or with stops and "
            "a restitution below 1: many pasts lead to the same state");
    }
    return state != NULL ? dpi_check_stops(model, state, DP_ERROR_STATE, failure) : DP_OK;
}

dp_status dpi_check_variables(const dpi_model *model, dpi_variables variables,
                              dp_failure *failure) {
    const double det = model->coefficients.aligned_det[0];
    if (variables != DPI_RATES && det < 0.99 * SMALLEST_DET_FOR_MOMENTA) {
        return DPI_FAIL_ON(
            failure, DP_ERROR_UNSUPPORTED, "m1",
            "m1 = %.15g: link 1 has %.2g of the inertia, and momenta cannot hold the "
            "digits below %g. Use the method taylor, or the Lagrangian formulation",
            model->parameters.value[DP_M1], det, SMALLEST_DET_FOR_MOMENTA);
    }
    return DP_OK;
}

dp_status dpi_check_not_carried(int32_t id, dp_failure *failure) {
    return id != DP_PIVOT_VX && id != DP_PIVOT_VY
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, dp_parameter_name(id),
                             "%s cannot be varied in a crowd: it follows from the moves",
                             dp_parameter_name(id));
}

dp_status dpi_explain_chatter(const dpi_model *model, double t, dp_failure *failure) {
    return DPI_FAIL_AT(
        failure, DP_ERROR_TOO_MANY_STEPS, t,
        "%s at t = %.15g, and the motion chatters there for ever. For friction that "
        "sticks, use dry1, dry2 and cart_dry",
        model->traits.has_series ? "a force jumps or is singular" : "a callback's force jumps", t);
}

dp_status dpi_refuse_damping_factor(double factor, double dt, const char *why,
                                    dp_failure *failure) {
    return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "damping_factor",
                       "damping_factor = %.15g %s. Use drag1 and drag2 instead: for point masses, "
                       "drag_j = -ln(damping_factor) / dt * m_j, which is %.6g * m_j at dt = %g",
                       factor, why, -dpi_log(factor) / dt, dt);
}

const char *dpi_cause_of_short_steps(const dpi_model *model, double step, double speed) {
    const dpi_coefficients *k = &model->coefficients;
    if (k->damping_rate[0] * step > 0.01) {
        return "the drag, friction or bz makes the motion stiff";
    }
    if (k->aligned_det[0] < 1e-6) {
        return "link 1 is so light (m1, i1) that it whips about";
    }
    if (model->terms & DPI_CONTACT_TERMS) {
        return "a joint rattles on its stop (restitution), or a force is stiff";
    }
    if (speed * step > 1e-3) {
        return "the spin (omega1, omega2) is very fast";
    }
    return "a force is stiff or jumps, or the method needs a looser tolerance (tol)";
}

double dpi_decay_rate(const dpi_model *model, double speed) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    const double dry = (p[DP_DRY1] + p[DP_DRY2]) * k->per_inertia[0];
    return model->traits.comes_to_rest
               ? k->damping[0] + k->damping[1] + dry / (speed + k->force_rate[0] + DBL_MIN)
               : 0;
}

dp_status dpi_check_varied_tape(const dpi_model *model, dp_failure *failure) {
    const dpi_formula *formula = model->parameters.formula;
    return formula == NULL || formula->varied.node_count > 0
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "formula",
                             "the formula has too many operations for its derivatives to fit");
}
