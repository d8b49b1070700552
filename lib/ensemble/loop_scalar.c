#include "base/exact.h"

#include "ensemble/passes_lanes.h"

/* A frame of its own, so that only a very large formula pays for it. */
DPI_OUTLINE bool run_in_largest_room(dpi_job *job) {
    LANE_ROOM(LANE_LARGEST_ROOM) room;
    return lane_run_in_room(job, room.variation, room.slot, LANE_LARGEST_ROOM);
}

bool dpi_run_lanes_scalar(dpi_job *job) {
    return lane_run_job(job) || run_in_largest_room(job);
}
