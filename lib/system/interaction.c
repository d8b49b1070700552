/* Impulses, placing the tip, and the forces in the joints. */
#include "base/exact.h"

#include "math/state_lanes.h"
#include "model/interaction.h"
#include "system/system.h"

#include <math.h>

dp_status dp_apply_impulse(dp_system *system, int32_t link, double at, double impulse_x,
                           double impulse_y) {
    DPI_TRY(dpi_check_changeable(system));
    if (link != 1 && link != 2) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "link = %d: must be 1 or 2", (int)link);
    }
    if (!isfinite(at) || !isfinite(impulse_x) || !isfinite(impulse_y)) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT,
                          "at = %.15g, impulse_x = %.15g and impulse_y = %.15g: must be finite", at,
                          impulse_x, impulse_y);
    }
    const double *y = system->run.state.y;
    double jump[2];
    dpi_find_rate_jump(&system->run.model, y, link - 1, at, (const double[2]){impulse_x, impulse_y},
                       jump);
    const double rate[2] = {lane_flush(y[2] + jump[0]), lane_flush(y[3] + jump[1])};
    if (!(fabs(rate[0]) <= DPI_MAX_RATE && fabs(rate[1]) <= DPI_MAX_RATE)) {
        return DPI_REFUSE(system, DP_ERROR_STATE,
                          "impulse_x = %.15g and impulse_y = %.15g, with at = %.15g: a rate would "
                          "be beyond the limit of %g",
                          impulse_x, impulse_y, at, DPI_MAX_RATE);
    }
    dpi_jump_rates(&system->run, jump);
    return DP_OK;
}

dp_status dp_solve_tip(const dp_system *system, double x, double y, dp_state poses[2]) {
    DPI_NEED_POINTERS(system != NULL && poses != NULL);
    DPI_REQUIRE(system, isfinite(x) && isfinite(y), DP_ERROR_ARGUMENT,
                "x = %.15g and y = %.15g: must be finite", x, y);
    DPI_REQUIRE(system, dpi_solve_tip(&system->run.model, &system->run.state, x, y, poses) == DP_OK,
                DP_ERROR_NO_SOLUTION, "x = %.15g and y = %.15g: the tip cannot reach that point", x,
                y);
    return DP_OK;
}

dp_status dp_get_reactions(const dp_system *system, dp_reactions *reactions) {
    DPI_NEED_POINTERS(system != NULL && reactions != NULL);
    double torques[2];
    DPI_TRY_REPORTING(system, dpi_find_reactions(&system->run.model, system->run.now.hi,
                                                 &system->run.state, reactions, torques, cause));
    return DP_OK;
}

dp_status dp_get_contact_torques(const dp_system *system, double torques[2]) {
    DPI_NEED_POINTERS(system != NULL && torques != NULL);
    dp_reactions reactions;
    DPI_TRY_REPORTING(system, dpi_find_reactions(&system->run.model, system->run.now.hi,
                                                 &system->run.state, &reactions, torques, cause));
    return DP_OK;
}
