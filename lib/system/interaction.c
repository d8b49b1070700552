/* Impulses, placing the tip, and the forces in the joints. */
#include "base/exact.h"

#include "math/state_lanes.h"
#include "model/interaction.h"
#include "model/reactions.h"
#include "system/system.h"

#include <math.h>

dp_status dp_apply_impulse(dp_system *system, int32_t link, double at, double impulse_x,
                           double impulse_y) {
    DPI_TRY(dpi_check_changeable(system));
    if (link != 1 && link != 2) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "link", "link = %d: must be 1 or 2",
                          (int)link);
    }
    if (!isfinite(at) || !isfinite(impulse_x) || !isfinite(impulse_y)) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "at",
                          "at = %.15g, impulse_x = %.15g and impulse_y = %.15g: must be finite", at,
                          impulse_x, impulse_y);
    }
    const double *y = system->run.state.y;
    double jump[3];
    dpi_find_rate_jump(&system->run.model, y, link - 1, at, (const double[2]){impulse_x, impulse_y},
                       jump);
    const double rate[2] = {lane_flush(y[2] + jump[0]), lane_flush(y[3] + jump[1])};
    if (!(fabs(rate[0]) <= DPI_MAX_RATE && fabs(rate[1]) <= DPI_MAX_RATE &&
          fabs(jump[2]) <= DPI_MAX_EXTRA / 2)) {
        return DPI_REFUSE(system, DP_ERROR_STATE, "impulse_x",
                          "impulse_x = %.15g and impulse_y = %.15g, with at = %.15g: a rate would "
                          "be beyond the limit of %g",
                          impulse_x, impulse_y, at, DPI_MAX_RATE);
    }
    dpi_jump_rates(&system->run, jump);
    return DP_OK;
}

dp_status dp_solve_tip(const dp_system *system, double x, double y, dp_state poses[2]) {
    DPI_NEED_POINTERS(system != NULL && poses != NULL);
    DPI_REQUIRE(system, isfinite(x) && isfinite(y), DP_ERROR_ARGUMENT, "x",
                "x = %.15g and y = %.15g: must be finite", x, y);
    DPI_REQUIRE(system, dpi_solve_tip(&system->run.model, &system->run.state, x, y, poses) == DP_OK,
                DP_ERROR_NO_SOLUTION, "x",
                "x = %.15g and y = %.15g: the tip cannot reach that point", x, y);
    return DP_OK;
}

/* Within a carried frame, its jolt counts as an acceleration of the pivot. */
static dp_status find_reactions(const dpi_run *run, dp_reactions *reactions, double torques[2],
                                dp_failure *failure) {
    const double t = run->now.hi;
    if (run->was_touched) {
        return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                        "a surface or the torso acted in this frame, so only impulses are known: "
                        "take the frame's impulse on the pivot");
    }
    if (lane_largest(run->jolt) == 0 || t < run->jolt_from || t > run->jolt_until) {
        return dpi_find_reactions(&run->model, t, &run->state, reactions, torques, failure);
    }
    dpi_model carried = run->model;
    carried.parameters.value[DP_PIVOT_AX] += run->jolt[0];
    carried.parameters.value[DP_PIVOT_AY] += run->jolt[1];
    DPI_TRY(dpi_derive_model(&carried, failure));
    return dpi_find_reactions(&carried, t, &run->state, reactions, torques, failure);
}

dp_status dp_get_reactions(const dp_system *system, dp_reactions *reactions) {
    DPI_NEED_POINTERS(system != NULL && reactions != NULL);
    double torques[2];
    DPI_TRY_REPORTING(system, find_reactions(&system->run, reactions, torques, cause));
    return DP_OK;
}

dp_status dp_get_contact_torques(const dp_system *system, double torques[2]) {
    DPI_NEED_POINTERS(system != NULL && torques != NULL);
    dp_reactions reactions;
    DPI_TRY_REPORTING(system, find_reactions(&system->run, &reactions, torques, cause));
    return DP_OK;
}
