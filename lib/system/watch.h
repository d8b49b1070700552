/* Searches the steps for events. */
#ifndef DPI_SYSTEM_WATCH_H
#define DPI_SYSTEM_WATCH_H

#include "system/system.h"

bool dpi_watches_a_function(const dp_system *system);

/* Whether any event has the action DP_STOP. */
bool dpi_may_stop(const dp_system *system);

/* For a new motion: what the watches knew of the old one no longer holds. */
void dpi_unanchor_watches(dp_system *system);

/* Starts the search from the current state: for new watches, or after a restart for all. */
dp_status dpi_anchor_watches(dp_system *system, bool restarted);

/* The watch whose crossing comes first, no later than `x` in the open step; else NULL. */
dp_status dpi_first_crossing(dp_system *system, double x, dpi_watch **first);

/* Passes that crossing, once the system stands at it. May return DP_STOPPED_AT_EVENT. */
dp_status dpi_pass_crossing(dp_system *system, dpi_watch *watch);

#endif
