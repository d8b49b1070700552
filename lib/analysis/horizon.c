/* The horizon of prediction, from neighbouring starts that are really followed. */
#include "base/exact.h"

#include "model/joints_lanes.h"
#include "system/system.h"

#include <dpend/chaos.h>
#include <dpend/ensemble.h>

enum { MEMBERS = 5, SAMPLES = 64 };

#define LONGEST_SEARCH 1e7 /* In natural times. */

/* The state itself, and a neighbour on either side in each angle. */
static void place_neighbours(const dpi_run *run, double error, dp_state starts[MEMBERS]) {
    const dp_state state = dpi_shown_state(&run->model, &run->state);
    starts[0] = state;
    for (int n = 1; n < MEMBERS; n++) {
        double angle[2] = {state.theta1, state.theta2};
        double *moved = &angle[n % 2];
        *moved += (n <= 2 ? 1 : -1) * lane_max(error, DBL_EPSILON * fabs(*moved));
        lane_keep_within_stops(run->model.parameters.value, angle);
        starts[n] = (dp_state){angle[0], angle[1], state.omega1, state.omega2};
    }
}

static double spread_at(dp_state samples[MEMBERS][SAMPLES], int n) {
    double spread = 0;
    for (int member = 1; member < MEMBERS; member++) {
        spread = lane_max(spread, lane_max(fabs(samples[member][n].theta1 - samples[0][n].theta1),
                                           fabs(samples[member][n].theta2 - samples[0][n].theta2)));
    }
    return spread;
}

dp_status dp_measure_horizon(const dp_system *system, double start_error, double allowed_error,
                             double duration, double *horizon) {
    DPI_NEED_POINTERS(system != NULL && horizon != NULL);
    const dpi_run *run = &system->run;
    DPI_TRY_REPORTING(system, dpi_check_narrow(&run->model, "a measured horizon", cause));
    DPI_REQUIRE(system,
                start_error > 0 && allowed_error > 0 && isfinite(start_error + allowed_error),
                DP_ERROR_ARGUMENT, "start_error",
                "start_error = %.15g and allowed_error = %.15g: must be positive and finite",
                start_error, allowed_error);
    DPI_TRY_REPORTING(system, dpi_check_frame(duration, cause));
    const double rate = lane_max(dpi_motion_rate(run), SAMPLES / duration);
    DPI_REQUIRE(system, duration * rate <= LONGEST_SEARCH, DP_ERROR_ARGUMENT, "duration",
                "duration = %.15g: must be at most %g natural times of this motion, or %.3g",
                duration, LONGEST_SEARCH, LONGEST_SEARCH / rate);
    const double interval = duration / (SAMPLES * ceil(duration * rate * 16 / SAMPLES));
    const double origin = run->model.traits.depends_on_time ? run->now.hi : 0;
    dp_state starts[MEMBERS];
    place_neighbours(run, start_error, starts);
    dp_members members = {
        .size = sizeof members, .count = MEMBERS, .starts = starts, .start_time = origin};
    double before = start_error;
    for (int64_t taken = 0; before < allowed_error && ((double)taken + 0.5) * interval < duration;
         taken += SAMPLES) {
        dp_system part;
        dpi_view_for_part(system, (double)taken * interval / duration,
                          (double)(taken + SAMPLES) * interval / duration, &part);
        DPI_TRY_REPORTING(system, dpi_ask_monitor(&part.monitor, 0, cause));
        double times[SAMPLES];
        dp_state samples[MEMBERS][SAMPLES];
        for (int n = 0; n < SAMPLES; n++) {
            times[n] = origin + (double)(taken + n + 1) * interval;
        }
        DPI_TRY(dp_ensemble_sample(&part, &members, SAMPLES, times, (dp_state *)samples, NULL));
        for (int n = 0; n < SAMPLES; n++) {
            const double spread = spread_at(samples, n);
            if (spread >= allowed_error) {
                *horizon =
                    ((double)(taken + n) + (allowed_error - before) / (spread - before)) * interval;
                return DP_OK;
            }
            before = spread;
        }
        for (int member = 0; member < MEMBERS; member++) {
            starts[member] = samples[member][SAMPLES - 1];
        }
        members.start_time = times[SAMPLES - 1];
    }
    *horizon = start_error < allowed_error ? INFINITY : 0;
    return DP_OK;
}
