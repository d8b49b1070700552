#include "base/exact.h"

#include "taylor/plan.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_LAYOUT packed128
#define LANE_PACKED
#define LANE_WITHOUT_FORMULA
#include "taylor/loaded_lanes.h"
#endif
