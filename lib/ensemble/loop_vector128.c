#include "base/exact.h"

#include "ensemble/job.h"

#ifdef DPI_HAVE_MEMBERS128
#define LANE_WIDTH 2
#define LANE_LAYOUT vector128
#include "ensemble/passes_lanes.h"

bool dpi_run_lanes_vector128(dpi_job *job) {
    return lane_run_job(job);
}
#endif
