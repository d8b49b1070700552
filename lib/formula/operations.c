#include "base/exact.h"

#include "formula/operations_lanes.h"
