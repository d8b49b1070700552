#include "base/exact.h"

#include "base/avx512.h"
#include "taylor/plan.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx512f")
#define LANE_WIDTH 8
#define LANE_LAYOUT avx512
#include "formula/operations_lanes.h"
#include "taylor/landing_lanes.h"
#include "taylor/loaded_lanes.h"
DPI_END_TARGET
#endif
