#include "base/exact.h"

#include "methods/stepper.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_LAYOUT packed128
#define LANE_PACKED
#define LANE_WITHOUT_FORMULA
#include "methods/attempt_lanes.h"

void dpi_taylor_step_vector128(dpi_stepper *stepper) {
    lane_taylor_attempt(stepper, dpi_has_loads(stepper->model));
}
#endif
