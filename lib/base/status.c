#include "base/exact.h"

#include <dpend/base.h>

const char *dp_version(void) {
    return "1.0.0";
}

const char *dp_status_text(dp_status status) {
    switch (status) {
    case DP_OK:
        return "success";
    case DP_STOPPED_AT_EVENT:
        return "stopped at an event";
    case DP_BUDGET_SPENT:
        return "the budget of steps is spent";
    case DP_ERROR_NULL:
        return "a required pointer is NULL";
    case DP_ERROR_ARGUMENT:
        return "an argument is out of range";
    case DP_ERROR_PARAMETER:
        return "a model parameter is invalid";
    case DP_ERROR_STATE:
        return "an angle, rate or momentum is not finite, or too large";
    case DP_ERROR_MEMORY:
        return "out of memory";
    case DP_ERROR_CAPACITY:
        return "a buffer is too small, or a list is full";
    case DP_ERROR_UNSUPPORTED:
        return "the request conflicts with the method, model or CPU";
    case DP_ERROR_BUSY:
        return "a callback tried to change the handle that called it";
    case DP_ERROR_CALLBACK:
        return "a callback failed, or gave a value that is not finite";
    case DP_ERROR_STEP_TOO_LONG:
        return "the fixed step dt is too long for the motion";
    case DP_ERROR_TOO_MANY_STEPS:
        return "the motion is too stiff or fast for the time asked for";
    case DP_ERROR_DIVERGED:
        return "the motion left the supported range of numbers";
    case DP_ERROR_NO_SOLUTION:
        return "no state meets the request";
    case DP_ERROR_SNAPSHOT:
        return "the snapshot is truncated, corrupt or too new";
    case DP_ERROR_MEMBER:
        return "some members of the ensemble failed";
    default:
        return "unknown status";
    }
}
