#include "base/exact.h"

#include "methods/taylor.h"

#include "math/elementary.h"
#include "methods/stepper.h"
#include "methods/table.h"

dpi_taylor_plan dpi_plan_taylor(double tolerance) {
    const double log_tolerance = dpi_log(tolerance);
    /* A step costs the square of the order, which makes about -log(tolerance) / 2 the cheapest. */
    const int order = 2 * (int)(2 - 0.24 * log_tolerance);
    const double log2_e = 1.44269504088896340736;
    return (dpi_taylor_plan){order, (log_tolerance * log2_e - 3) / (order + 1)};
}

static int32_t attempt_taylor(dp_attempt *attempt, void *user) {
    (void)user;
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    stepper->evaluations++;
#ifdef DPI_HAVE_AVX
    if (stepper->instruction_set >= DPI_AVX2) {
        dpi_taylor_step_avx2(stepper);
        return DP_OK;
    }
#endif
#ifdef DPI_VECTOR128_NAME
    if (stepper->instruction_set == DPI_VECTOR128) {
        dpi_taylor_step_vector128(stepper);
        return DP_OK;
    }
#endif
    dpi_taylor_step_scalar(stepper);
    return DP_OK;
}

const dp_integrator dpi_taylor = {.size = sizeof(dp_integrator),
                                  .control = DP_CONTROL_OWN_LENGTH,
                                  .variables = DP_VARIABLES_RATES,
                                  .attempt = attempt_taylor};
