#include "base/exact.h"

#include "taylor/loaded_lanes.h"
