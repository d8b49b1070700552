/* The handle. Creation is its only allocation. */
#ifndef DPI_SYSTEM_SYSTEM_H
#define DPI_SYSTEM_SYSTEM_H

#include "driver/run.h"

struct dp_system {
    dpi_run run;
    int32_t last_id;
    bool busy; /* A call that may run callbacks is under way. */
    dp_allocator allocator;
    dp_report_fn reporter;
    void *reporter_user;
    dpi_formula *formula; /* Room for one, behind the handle in the same block. */
};

#define DPI_REFUSE(system, status, ...) DPI_FAIL((system)->run.message, status, __VA_ARGS__)

/* Passes the cause of a const call's failure to the reporter, and gives the status back. */
dp_status dpi_report(const dp_system *system, dp_status status, const char *cause);

/* DPI_TRY for a const call. `call` writes its message to `cause`, which this declares. */
#define DPI_TRY_REPORTING(system, call)                                                            \
    do {                                                                                           \
        char cause[DP_MESSAGE_SIZE];                                                               \
        cause[0] = '\0';                                                                           \
        const dp_status reported = (call);                                                         \
        if (reported != DP_OK) {                                                                   \
            return dpi_report(system, reported, cause);                                            \
        }                                                                                          \
    } while (0)

/* Returns from a const call with a reported failure, unless `condition` holds. */
#define DPI_REQUIRE(system, condition, status, ...)                                                \
    DPI_TRY_REPORTING(system, (condition) ? DP_OK : DPI_FAIL(cause, status, __VA_ARGS__))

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

/* model.c: makes these the parameters, unless they are unsound. */
dp_status dpi_adopt_parameters(dp_system *system, const dpi_parameters *parameters);

/* events.c: checks the description of an angle's crossing. */
dp_status dpi_check_crossing(int32_t link, double angle, int32_t direction, char *message);

/* lifecycle.c: an id that no force or event has. */
int32_t dpi_new_id(dp_system *system);

#endif
