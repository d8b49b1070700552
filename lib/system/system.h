/* The handle. It allocates when it is created, and when it first takes a formula or a cart. */
#ifndef DPI_SYSTEM_SYSTEM_H
#define DPI_SYSTEM_SYSTEM_H

#include "base/monitor.h"
#include "driver/run.h"

#include <dpend/surfaces.h>

typedef struct {
    dpi_wide_attempt wide;
    dpi_stored_formula stored;
} dpi_annex;

struct dp_system {
    dpi_run run;
    int32_t last_id;
    bool busy; /* A call that may run callbacks is under way. */
    dp_allocator allocator;
    dp_report_fn reporter;
    dp_failure_fn failure_reporter; /* At most one of the two is set. */
    void *reporter_user;
    dpi_monitor monitor;
    dpi_annex *annex; /* NULL until it first takes a formula or a cart. */
};

#define DPI_REFUSE(system, status, field, ...)                                                     \
    DPI_FAIL_ON(&(system)->run.failure, status, field, __VA_ARGS__)

/* Passes the cause of a const call's failure to the reporter, and gives the status back. */
dp_status dpi_report(const dp_system *system, dp_status status, const dp_failure *cause);

/* A view of `system` for a const call that is the part from `from` to `to` of a longer one. */
DPI_INLINE void dpi_view_for_part(const dp_system *system, double from, double to,
                                  dp_system *view) {
    *view = *system;
    view->monitor.before = from;
    view->monitor.after = to < 1 ? 1 - to : 0;
}

/* DPI_TRY for a const call. `call` writes its message to `cause`, which this declares. */
#define DPI_TRY_REPORTING(system, call)                                                            \
    do {                                                                                           \
        dp_failure cause[1];                                                                       \
        cause->status = DP_OK;                                                                     \
        const dp_status reported = (call);                                                         \
        if (reported != DP_OK) {                                                                   \
            return dpi_report(system, reported, cause);                                            \
        }                                                                                          \
    } while (0)

/* Returns from a const call with a reported failure, unless `condition` holds. */
#define DPI_REQUIRE(system, condition, status, field, ...)                                         \
    DPI_TRY_REPORTING(system, (condition) ? DP_OK : DPI_FAIL_ON(cause, status, field, __VA_ARGS__))

/* For the calls after which a run may need another method or kernel. Their files link them all. */
DPI_INLINE void dpi_offer_every_method(dp_system *system) {
    system->run.step.stepper.repertoire = &dpi_every_method;
}

/* Begins every public call that changes a system. */
DPI_INLINE dp_status dpi_check_changeable(dp_system *system) {
    if (system == NULL) {
        return DP_ERROR_NULL;
    }
    if (system->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY, NULL,
                          "a callback may not change the system that runs it");
    }
    return DP_OK;
}

/* model.c: makes these the parameters, unless they are unsound. */
dp_status dpi_adopt_parameters(dp_system *system, const dpi_parameters *parameters);

/* events.c: checks the description of an angle's crossing. */
dp_status dpi_check_crossing(int32_t link, double angle, int32_t direction, dp_failure *failure);

/* surfaces.c: the checks of a frame among surfaces that a handle and a crowd share. */
dp_status dpi_check_among(const dpi_run *run, size_t surface_count, const dp_surface *surfaces,
                          dp_failure *failure);

/* lifecycle.c: makes room for a formula and for extra states. */
dp_status dpi_reserve_annex(dp_system *system);

/* An id that no force or event has. */
int32_t dpi_new_id(dp_system *system);

#endif
