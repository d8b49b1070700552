#include "base/exact.h"

#include "methods/stepper.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 2
#define LANE_LAYOUT packed_avx2
#define LANE_PACKED
#define LANE_WITHOUT_FORMULA
#define LANE_PACKED_IN_FOURS
#include "methods/attempt_lanes.h"

void dpi_taylor_step_avx2(dpi_stepper *stepper) {
    lane_taylor_attempt(stepper, dpi_has_loads(stepper->model));
}
DPI_END_TARGET
#endif
