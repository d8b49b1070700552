#include "base/exact.h"

#include "taylor/plan.h"

#include "math/elementary.h"
#include "math/lane.h"

/* Measured to give the least cost at equal error; see docs/performance.md. Loose tolerances are for
 * frames, where one cheap step that covers the frame beats a longer and dearer one. A step aims at
 * an error of `margin` times the tolerance, but no lower than where rounding takes over. */
dpi_taylor_plan dpi_plan_taylor(double tolerance, double max_step, int highest_order) {
    static const struct {
        double tolerance;
        int order;
        double margin;
    } plans[] = {
        {1e-4, 8, 0.02}, {1e-8, 10, 0.03}, {1e-10, 18, 0.003}, {1e-13, 20, 0.014}, {0, 22, 0.014}};
    int n = 0;
    while (tolerance < plans[n].tolerance) {
        n++;
    }
    const double aim = lane_max(plans[n].margin * tolerance, DPI_LEAST_AIM);
    const double log2_e = 1.44269504088896340736;
    const int order = plans[n].order < highest_order ? plans[n].order : highest_order;
    return (dpi_taylor_plan){order,     order, dpi_log(aim) * log2_e / (order + 1), max_step, aim,
                             tolerance, 0};
}

void dpi_plan_for_tape(const dpi_tape *tape, dpi_taylor_plan *plan) {
    if (tape != NULL && tape->order < plan->order) {
        *plan = dpi_plan_taylor(plan->tolerance, plan->max_step, tape->order);
    }
}

/* The rule of trust, and that for the steps of extra states, read a variation's highest orders. */
void dpi_plan_for_growth(const dpi_model *model, dpi_taylor_plan *plan) {
    const dpi_formula *formula = model->parameters.formula;
    if (model->width == 4 && (formula == NULL || !formula->varied.is_checked)) {
        const int half = 2 * ((plan->order + 2) / 4);
        plan->varied_order = half > 8 ? half : 8;
    }
}
