#include "base/exact.h"

#include "analysis/tangent.h"

#ifdef DPI_HAVE_MEMBERS128
#define LANE_WIDTH 2
#define LANE_PACKED
#define LANE_LAYOUT columns_vector128
#define LANE_COLUMNS 2
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_vector128(dpi_stepper *stepper, dpi_matrix *transition) {
    lane_tangent_step(stepper, transition);
}
#endif
