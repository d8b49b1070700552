#include "base/exact.h"

#include "taylor/plan.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 2
#define LANE_LAYOUT packed_avx2
#define LANE_PACKED
#define LANE_WITHOUT_FORMULA
#define LANE_PACKED_IN_FOURS
#include "taylor/loaded_lanes.h"
DPI_END_TARGET
#endif
