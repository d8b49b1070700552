/* The user's force callbacks. */
#include "base/exact.h"

#include "base/message.h"
#include "model/dynamics.h"

#include <math.h>

dp_status dpi_sum_loads(const dpi_model *model, double t, const dp_state *state,
                        const dpi_pose *pose, dpi_total_load *total, char *message) {
    const double *p = model->parameters.value;
    *total = (dpi_total_load){0};
    for (int n = 0; n < model->callback_count; n++) {
        const dpi_callback *force = &model->callback[n];
        dp_load load = {.at1 = p[DP_C1], .at2 = p[DP_C2]};
        const int32_t code = force->function(t, state, &load, force->user);
        if (code != 0) {
            return DPI_FAIL(message, DP_ERROR_CALLBACK,
                            "force callback %d returned %d at t = %.15g", (int)force->id, (int)code,
                            t);
        }
        /* Virtual work: theta1 moves link 1's point by at1, and all of link 2 by l1. */
        total->torque[0] += load.q1 + (load.at1 * load.fx1 + p[DP_L1] * load.fx2) * pose->cos[0] +
                            (load.at1 * load.fy1 + p[DP_L1] * load.fy2) * pose->sin[0];
        total->torque[1] +=
            load.q2 + load.at2 * (load.fx2 * pose->cos[1] + load.fy2 * pose->sin[1]);
        total->force_x[0] += load.fx1;
        total->force_y[0] += load.fy1;
        total->force_x[1] += load.fx2;
        total->force_y[1] += load.fy2;
        if (!isfinite(total->torque[0]) || !isfinite(total->torque[1])) {
            return DPI_FAIL(message, DP_ERROR_CALLBACK,
                            "force callback %d gave a load that is not finite at t = %.15g",
                            (int)force->id, t);
        }
    }
    return DP_OK;
}
