#include "base/exact.h"

#include "model/traits.h"

#include "model/constants_lanes.h"
#include "model/model.h"

/* What the forces do to the motion. The traits follow from these. */
enum {
    DPI_DISSIPATES = 1, /* One only takes energy out. */
    DPI_DRIVES = 2,     /* One does work of either sign... */
    DPI_PUMPS = 4,      /* ...and no potential bounds that work. */
    DPI_TIMED = 8,      /* One may change with time. */
    DPI_OPAQUE = 16,    /* The library can only sample one. */
    DPI_UNKNOWN = 64,   /* One may do work of any kind. */
    DPI_DAMPS = 32      /* One takes energy from every motion that it feels, however slow. */
};

static unsigned find_effects(const dpi_model *model) {
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    const dpi_formula *formula = model->parameters.formula;
    const bool pushed = lane_largest(model->push[0]) + lane_largest(model->push[1]) +
                            lane_largest(&p[DP_PIVOT_AX]) >
                        0;
    const dpi_cart cart = dpi_has_cart(model) ? model->cart : (dpi_cart){0};
    return (pushed ? DPI_DRIVES : 0U) |
           (cart.force != 0 || (dpi_has_cart(model) && p[DP_CART_FORCE] != 0)
                ? DPI_DRIVES | DPI_PUMPS
                : 0U) |
           (cart.damping > 0 ? DPI_DISSIPATES : 0U) |
           (lane_largest(&p[DP_TORQUE1]) > 0 ? DPI_DRIVES | DPI_PUMPS : 0U) |
           (lane_largest(k->damping) > 0 ? DPI_DISSIPATES | DPI_DAMPS : 0U) |
           (lane_is_reversible(p) ? 0U : DPI_DISSIPATES) |
           (formula != NULL && !formula->only_potential ? DPI_DRIVES | DPI_PUMPS | DPI_UNKNOWN
                                                        : 0U) |
           (formula != NULL && formula->tape.is_timed ? DPI_TIMED : 0U) |
           (model->callback_count > 0
                ? DPI_DRIVES | DPI_PUMPS | DPI_TIMED | DPI_OPAQUE | DPI_UNKNOWN
                : 0U);
}

dpi_traits dpi_derive_traits(const dpi_model *model) {
    const unsigned effects = find_effects(model);
    const double *p = model->parameters.value;
    const dpi_coefficients *k = &model->coefficients;
    const dpi_formula *formula = model->parameters.formula;
    const bool has_own_rates = formula != NULL || (effects & DPI_OPAQUE);
    const bool bounded = !(effects & DPI_PUMPS);
    const bool uncoupled =
        k->coupling[0] == 0 && k->friction[0] == 0 && k->rotor[0] == 0 && p[DP_SPRING2] == 0;
    /* Friction at the elbow alone spares a weightless spin as one body, and damping on link 1
     * spares a link 2 that it is not coupled to. */
    const bool spins_on = (k->force_rate[0] == 0 && k->damping[0] == k->friction[0] &&
                           k->damping[1] == k->friction[1]) ||
                          (uncoupled && k->damping[1] == 0);
    const bool has_cart = dpi_has_cart(model);
    const bool glides = has_cart && model->cart.damping == 0 && p[DP_CART_DRY] == 0;
    return (dpi_traits){.has_series = !(effects & DPI_OPAQUE),
                        .reads_outside = (effects & DPI_OPAQUE) != 0,
                        .depends_on_time = (effects & DPI_TIMED) != 0,
                        .conserves_energy = effects == 0,
                        .bounds_energy = bounded,
                        .loses_energy = (effects & DPI_DISSIPATES) && !(effects & DPI_UNKNOWN),
                        .comes_to_rest = bounded && formula == NULL && !glides &&
                                         (((effects & DPI_DAMPS) && !spins_on) ||
                                          (p[DP_DRY1] > 0 && p[DP_DRY2] > 0)),
                        /* Without steady forces, angular momentum is a second integral, or damping
                         * ends all motion. Without coupling, each link is a simple pendulum. */
                        .is_integrable = !has_own_rates && !has_cart &&
                                         !(model->terms & DPI_CONTACT_TERMS) &&
                                         (k->force_rate[0] == 0 || uncoupled),
                        .is_reversible = lane_is_reversible(p) != 0,
                        .switches = (model->terms & DPI_CONTACT_TERMS) ||
                                    (formula != NULL && formula->tape.switches),
                        .has_rows = (model->terms & DPI_CONTACT_TERMS) != 0,
                        .has_vector_potential =
                            model->field != 0 || (has_cart && lane_largest(model->cart.field) > 0),
                        .has_own_rates = has_own_rates};
}
