#include "base/exact.h"

#include <dpend/base.h>

const char *dp_version(void) {
    return "1.2.0";
}

const char *dp_status_text(dp_status status) {
    static const struct {
        dp_status status;
        const char *text;
    } table[] = {
        {DP_OK, "success"},
        {DP_STOPPED_AT_EVENT, "stopped at an event"},
        {DP_BUDGET_SPENT, "the budget of steps is spent"},
        {DP_ERROR_NULL, "a required pointer is NULL"},
        {DP_ERROR_ARGUMENT, "an argument is out of range"},
        {DP_ERROR_PARAMETER, "a model parameter is invalid"},
        {DP_ERROR_STATE, "an angle, rate or momentum is not finite, or too large"},
        {DP_ERROR_MEMORY, "out of memory"},
        {DP_ERROR_CAPACITY, "a buffer is too small, or a list is full"},
        {DP_ERROR_UNSUPPORTED, "the request conflicts with the method, model or CPU"},
        {DP_ERROR_BUSY, "a callback tried to change the handle that called it"},
        {DP_ERROR_CALLBACK, "a callback failed, or gave a value that is not finite"},
        {DP_ERROR_STEP_TOO_LONG, "the fixed step dt is too long for the motion"},
        {DP_ERROR_TOO_MANY_STEPS, "the motion is too stiff or fast for the time asked for"},
        {DP_ERROR_DIVERGED, "the motion left the supported range of numbers"},
        {DP_ERROR_NO_SOLUTION, "no state meets the request"},
        {DP_ERROR_SNAPSHOT, "the snapshot is truncated, corrupt or too new"},
        {DP_ERROR_MEMBER, "some members of the ensemble failed"},
        {DP_ERROR_FORMULA, "the formula cannot be read, or has no value at this state"},
    };
    for (size_t n = 0; n < sizeof table / sizeof *table; n++) {
        if (table[n].status == status) {
            return table[n].text;
        }
    }
    return "unknown status";
}
