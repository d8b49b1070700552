#include "base/exact.h"

#include "methods/taylor.h"

#include "math/elementary.h"
#include "math/lane.h"
#include "methods/stepper.h"
#include "methods/table.h"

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
    const double aim = lane_max(plans[n].margin * tolerance, DBL_EPSILON / 8);
    const double log2_e = 1.44269504088896340736;
    const int order = plans[n].order < highest_order ? plans[n].order : highest_order;
    return (dpi_taylor_plan){order, dpi_log(aim) * log2_e / (order + 1), max_step, aim, tolerance};
}

void dpi_taylor_step(dpi_stepper *stepper) {
    static void (*const kernels[])(dpi_stepper *) = {
        DPI_BY_INSTRUCTION_SET(dpi_taylor_step_scalar, dpi_taylor_step_vector128,
                               dpi_taylor_step_avx2, dpi_taylor_step_avx2)};
    kernels[stepper->instruction_set](stepper);
}

static int32_t attempt_taylor(dp_attempt *attempt, void *user) {
    (void)user;
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    stepper->evaluations++;
    dpi_taylor_step(stepper);
    return DP_OK;
}

const dp_integrator dpi_taylor = {.size = sizeof(dp_integrator),
                                  .control = DP_CONTROL_OWN_LENGTH,
                                  .variables = DP_VARIABLES_RATES,
                                  .attempt = attempt_taylor};
