#include "base/exact.h"

#include "taylor/plan.h"

#ifdef DPI_HAVE_MEMBERS128
#define LANE_WIDTH 2
#define LANE_LAYOUT vector128
#include "formula/operations_lanes.h"
#include "taylor/landing_lanes.h"
#include "taylor/loaded_lanes.h"
#endif
