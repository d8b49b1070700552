/* A crowd without dp_ensemble_carry: a handle each, which dp_carry moves. */
#include "loops.h"

#include <dpend/dpend.h>

int bench_handles_create(size_t count, const dp_system *original, dp_system **handles) {
    for (size_t n = 0; n < count; n++) {
        if (dp_create(NULL, &handles[n], 0, NULL) || dp_copy(handles[n], original)) {
            return 1;
        }
    }
    return 0;
}

int bench_handles_frame(size_t count, dp_system **handles, double duration, const double *moves,
                        dp_points *points) {
    dp_status status = DP_OK;
    for (size_t n = 0; n < count && status == DP_OK; n++) {
        status = dp_carry(handles[n], moves[2 * n], moves[2 * n + 1], duration);
        (void)dp_get_points(handles[n], &points[n]);
    }
    return status;
}

void bench_handles_destroy(size_t count, dp_system **handles) {
    for (size_t n = 0; n < count; n++) {
        (void)dp_destroy(handles[n]);
    }
}
