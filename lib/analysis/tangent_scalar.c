#include "base/exact.h"

#include "analysis/tangent.h"

#define LANE_WIDTH 1
#define LANE_LAYOUT columns_scalar
#define LANE_COLUMNS 1
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_scalar(dpi_stepper *stepper, dpi_matrix *transition) {
    lane_tangent_step(stepper, transition);
}
