/* The one hook of a long call, which hears of its progress and may cancel it. */
#ifndef DPI_BASE_MONITOR_H
#define DPI_BASE_MONITOR_H

#include <dpend/base.h>

/* Steps between two questions to it, which is a few milliseconds of work. */
enum { DPI_MONITOR_INTERVAL = 4096 };

typedef struct {
    dp_monitor_fn function; /* May be NULL. */
    void *user;
    double before; /* In a call that is part of another, the shares of that which lie before it */
    double after;  /* and after it. */
} dpi_monitor;

/* Reports that the share `done` of a call is finished. DP_ERROR_CALLBACK if the user cancels. */
dp_status dpi_ask_monitor(const dpi_monitor *monitor, double done, dp_failure *failure);

#endif
