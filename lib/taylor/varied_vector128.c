#include "base/exact.h"

#include "taylor/plan.h"

#ifdef DPI_HAVE_MEMBERS128
#define LANE_WIDTH 2
#define LANE_LAYOUT vector128
#include "taylor/varied_lanes.h"
#endif
