#include "base/exact.h"

#include "analysis/tangent.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 2
#define LANE_PACKED
#define LANE_LAYOUT columns_avx2
#define LANE_COLUMNS 4
#include "analysis/tangent_lanes.h"

void dpi_tangent_step_avx2(dpi_stepper *stepper, dpi_matrix *transition) {
    lane_tangent_step(stepper, transition);
}
DPI_END_TARGET
#endif
