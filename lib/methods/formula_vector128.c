#include "base/exact.h"

#include "methods/stepper.h"

#if defined(DPI_VECTOR128_NAME) && !defined(DPI_HAVE_AVX)
#define LANE_WIDTH 2
#define LANE_LAYOUT formula128
#define LANE_PACKED
#include "formula/operations_lanes.h"
#include "methods/attempt_lanes.h"
#include "taylor/loaded_lanes.h"

void dpi_formula_step(dpi_stepper *stepper) {
    lane_taylor_attempt(stepper, true);
}
#endif
