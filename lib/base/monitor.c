#include "base/exact.h"

#include "base/monitor.h"

#include "base/failure.h"

dp_status dpi_ask_monitor(const dpi_monitor *monitor, double done, dp_failure *failure) {
    const double own = done > 0 ? (done < 1 ? done : 1) : 0;
    const double share = monitor->before + own * (1 - monitor->before - monitor->after);
    return monitor->function == NULL || monitor->function(share, monitor->user) == 0
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_CALLBACK, "monitor",
                             "the monitor cancelled the call");
}
