#include "base/exact.h"

#include "methods/stepper.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 2
#define LANE_LAYOUT formula_avx2
#define LANE_PACKED
#define LANE_PACKED_IN_FOURS
#include "formula/operations_lanes.h"
#include "methods/attempt_lanes.h"
#include "taylor/loaded_lanes.h"

void dpi_formula_step(dpi_stepper *stepper) {
    lane_taylor_attempt(stepper, true);
}
DPI_END_TARGET
#endif
