#include "base/exact.h"

#include "analysis/tangent.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_PACKED
#define LANE_COLUMNS 2
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_vector128(const dpi_stepper *stepper, double span, dpi_tangent_step *step) {
    lane_tangent_step(stepper, span, step);
}
#endif
