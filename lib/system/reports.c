/* How a caller hears of failures and of progress. */
#include "base/exact.h"

#include "system/system.h"

const char *dp_get_message(const dp_system *system) {
    return system != NULL ? system->run.failure.text : "system is NULL";
}

dp_status dp_get_failure(const dp_system *system, dp_failure *failure) {
    DPI_NEED_POINTERS(system != NULL && failure != NULL);
    *failure = system->run.failure;
    return DP_OK;
}

dp_status dp_set_reporter(dp_system *system, dp_report_fn reporter, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    system->reporter = reporter;
    system->failure_reporter = NULL;
    system->reporter_user = user;
    return DP_OK;
}

dp_status dp_set_failure_reporter(dp_system *system, dp_failure_fn reporter, void *user) {
    DPI_TRY(dp_set_reporter(system, NULL, user));
    system->failure_reporter = reporter;
    return DP_OK;
}

dp_status dp_set_monitor(dp_system *system, dp_monitor_fn monitor, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    system->monitor = (dpi_monitor){.function = monitor, .user = user};
    return DP_OK;
}

dp_status dpi_report(const dp_system *system, dp_status status, const dp_failure *cause) {
    dp_failure unexplained;
    if (status < 0 && cause->status == DP_OK) {
        (void)DPI_FAIL(&unexplained, status, "%s", dp_status_text(status));
        cause = &unexplained;
    }
    if (status < 0 && system->reporter != NULL) {
        (void)system->reporter(cause->text, system->reporter_user);
    } else if (status < 0 && system->failure_reporter != NULL) {
        (void)system->failure_reporter(cause, system->reporter_user);
    }
    return status;
}
