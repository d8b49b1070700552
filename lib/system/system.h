/* The handle. Creation is its only allocation. */
#ifndef DPI_SYSTEM_SYSTEM_H
#define DPI_SYSTEM_SYSTEM_H

#include "driver/run.h"

struct dp_system {
    dpi_run run;
    int32_t last_id;
    bool busy; /* A call that may run callbacks is under way. */
    dp_allocator allocator;
};

#define DPI_REFUSE(system, status, ...) DPI_FAIL((system)->run.message, status, __VA_ARGS__)

/* Begins every public call that changes a system. */
DPI_INLINE dp_status dpi_check_changeable(dp_system *system) {
    if (system == NULL) {
        return DP_ERROR_NULL;
    }
    if (system->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY,
                          "a callback may not change the system that runs it");
    }
    return DP_OK;
}

/* lifecycle.c: an id for a force or event. */
int32_t dpi_new_id(dp_system *system);

#endif
