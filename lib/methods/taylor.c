#include "base/exact.h"

#include "methods/stepper.h"
#include "methods/table.h"

void dpi_taylor_step(dpi_stepper *stepper) {
#ifdef DPI_VECTOR128_NAME
    static void (*const kernels[])(dpi_stepper *) = {DPI_BY_INSTRUCTION_SET(
        NULL, dpi_taylor_step_vector128, dpi_taylor_step_avx2, dpi_taylor_step_avx2)};
    if (stepper->instruction_set != DPI_SCALAR && dpi_tape_of(stepper->model) == NULL) {
        kernels[stepper->instruction_set](stepper);
    } else {
        (void)stepper->repertoire->other_taylor(&stepper->attempt, NULL);
    }
#else
    dpi_taylor_step_scalar(stepper);
#endif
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

const dpi_repertoire dpi_taylor_only = {.method = {[DPI_TAYLOR] = &dpi_taylor}};
