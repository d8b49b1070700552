#include "base/exact.h"

#include "taylor/plan.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 4
#define LANE_LAYOUT avx2
#include "taylor/varied_lanes.h"
DPI_END_TARGET
#endif
