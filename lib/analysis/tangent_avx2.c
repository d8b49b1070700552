#include "base/exact.h"

#include "analysis/tangent.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 2
#define LANE_PACKED
#define LANE_COLUMNS 4
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_avx2(const dpi_stepper *stepper, double span, dpi_tangent_step *step) {
    lane_tangent_step(stepper, span, step);
}
DPI_END_TARGET
#endif
