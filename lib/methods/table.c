#include "base/exact.h"

#include "methods/table.h"

#include "methods/stepper.h"

/* What dpi_formula_step needs. */
#ifdef DPI_HAVE_AVX
#define FORMULA_SET DPI_AVX2
#else
#define FORMULA_SET DPI_VECTOR128
#endif

static int32_t attempt_other_taylor(dp_attempt *attempt, void *user) {
    (void)user;
    dpi_stepper *stepper = dpi_stepper_of(attempt);
#ifdef DPI_VECTOR128_NAME
    const dpi_tape *tape = dpi_tape_of(stepper->model);
    if (stepper->instruction_set >= FORMULA_SET && tape->pool_size <= DPI_POOL_SLOTS(2)) {
        dpi_formula_step(stepper);
        return DP_OK;
    }
#endif
    dpi_taylor_step_scalar(stepper);
    return DP_OK;
}

const dpi_repertoire dpi_every_method = {{[DPI_TAYLOR] = &dpi_taylor,
                                          [DPI_RK4] = &dpi_rk4,
                                          [DPI_DOP853] = &dpi_dop853,
                                          [DPI_GAUSS2] = &dpi_gauss2,
                                          [DPI_GAUSS4] = &dpi_gauss4,
                                          [DPI_GAUSS8] = &dpi_gauss8},
                                         attempt_other_taylor};
