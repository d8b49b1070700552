/* What every libFuzzer target here shares. */
#ifndef FUZZ_CLAIMS_H
#define FUZZ_CLAIMS_H

#include <dpend/dpend.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "broken: %s\n", claim);
        abort();
    }
}

static inline void require_finite(const dp_system *system) {
    dp_state state;
    double t = 0;
    require(dp_get_state(system, &state) == DP_OK && dp_get_time(system, &t) == DP_OK,
            "the state and the time can be read");
    require(isfinite(state.theta1) && isfinite(state.theta2) && isfinite(state.omega1) &&
                isfinite(state.omega2) && isfinite(t),
            "the state and the time stay finite");
}

#endif
