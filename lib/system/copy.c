#include "base/exact.h"

#include "system/system.h"

#include <dpend/snapshot.h>

dp_status dp_copy(dp_system *system, const dp_system *source) {
    DPI_TRY(dpi_check_changeable(system));
    if (source == NULL) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "source is NULL");
    }
    if (source->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY, "a callback may not copy the system that runs it");
    }
    const dp_allocator allocator = system->allocator;
    char message[DP_MESSAGE_SIZE];
    memcpy(message, system->stepper.message, sizeof message);
    *system = *source;
    system->allocator = allocator;
    memcpy(system->stepper.message, message, sizeof message);
    return DP_OK;
}
