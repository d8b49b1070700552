#include "base/exact.h"

#include "analysis/tangent.h"

#define LANE_WIDTH 1
#define LANE_COLUMNS 1
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_scalar(const dpi_stepper *stepper, double span, dpi_tangent_step *step) {
    lane_tangent_step(stepper, span, step);
}
