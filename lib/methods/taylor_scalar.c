#include "base/exact.h"

#include "methods/stepper.h"

#include "methods/attempt_lanes.h"

void dpi_taylor_step_scalar(dpi_stepper *stepper) {
    lane_taylor_attempt(stepper, dpi_has_loads(stepper->model));
}
