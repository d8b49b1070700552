#include "base/exact.h"

#include "base/avx512.h"
#include "ensemble/job.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx512f")
#define LANE_WIDTH 8
#define LANE_LAYOUT avx512
#include "ensemble/passes_lanes.h"

bool dpi_run_lanes_avx512(dpi_job *job) {
    return lane_run_job(job);
}
DPI_END_TARGET
#endif
