/* The public calls that move a system through time. */
#include "base/exact.h"

#include "base/memory.h"
#include "model/impact_lanes.h"
#include "system/system.h"

#include <dpend/interaction.h>

static dpi_call call_to(const dp_system *system, double t) {
    return (dpi_call){.budget = system->run.settings.option[DP_OPTION_BUDGET],
                      .from = system->run.now.hi,
                      .to = t,
                      .monitor = &system->monitor};
}

static dp_status advance(dp_system *system, dpi_clock goal, bool exact, dpi_call *call) {
    system->run.goal = goal;
    system->run.exact_goal = exact;
    system->busy = true;
    const dp_status status =
        dpi_advance(&system->run, exact ? goal : (dpi_clock){goal.hi, 0}, call);
    system->busy = false;
    return status;
}

dp_status dp_advance_to(dp_system *system, double t) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("t", t, &system->run.failure));
    dpi_call call = call_to(system, t);
    return advance(system, (dpi_clock){t, 0}, false, &call);
}

/* The state is taken at the rounded time, which dp_get_time reports, so that dp_advance_to gives
 * the same bits for it. What rounding left over counts toward the next frame. But a clock
 * is not rounded if that would show in the frame and in the motion. */
dp_status dp_advance_by(dp_system *system, double duration) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("duration", duration, &system->run.failure));
    const dpi_clock goal = lane_clock_plus(dpi_frame_start(&system->run), duration);
    DPI_TRY(dpi_check_time("t", goal.hi, &system->run.failure));
    system->run.goal = goal;
    const double rounding = DBL_EPSILON * fabs(goal.hi);
    system->run.exact_goal = rounding > 0x1p-12 * fabs(duration) &&
                             rounding * lane_max(dpi_motion_rate(&system->run), 1) > 0x1p-16;
    return dp_resume(system);
}

dp_status dp_carry(dp_system *system, double dx, double dy, double duration) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_run *run = &system->run;
    if (duration == 0 && dx == 0 && dy == 0) {
        return DP_OK;
    }
    DPI_TRY(dpi_check_frame(duration, &run->failure));
    const int32_t ids[2] = {DP_PIVOT_VX, DP_PIVOT_VY};
    const double velocity[2] = {dx / duration, dy / duration};
    const double *p = run->model.parameters.value;
    const double change[2] = {velocity[0] - p[DP_PIVOT_VX], velocity[1] - p[DP_PIVOT_VY]};
    double jump[3] = {0, 0, 0};
    dpi_pose pose;
    dpi_find_pose(run->state.y, &pose);
    if (dpi_has_cart(&run->model)) {
        dpi_jolt_rail(&run->model, &pose, change, jump);
    } else {
        lane_jolt(&run->model.coefficients, p, change, &pose, jump);
    }
    if (!(lane_largest(jump) + lane_largest(&run->state.y[2]) <= DPI_MAX_RATE)) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "dx",
                          "dx = %.15g and dy = %.15g: must be finite, and keep the rates below %g",
                          dx, dy, DPI_MAX_RATE);
    }
    DPI_TRY(dp_set_parameters(system, 2, ids, velocity));
    dpi_jump_rates(run, jump);
    run->jolt[0] = change[0] / duration;
    run->jolt[1] = change[1] / duration;
    run->jolt_from = run->now.hi;
    run->jolt_until = lane_clock_plus(dpi_frame_start(run), duration).hi;
    return dp_advance_by(system, duration);
}

dp_status dp_resume(dp_system *system) {
    DPI_TRY(dpi_check_changeable(system));
    const dpi_clock goal = system->run.goal;
    dpi_call call = call_to(system, goal.hi);
    const dp_status status = advance(system, goal, system->run.exact_goal, &call);
    if (status == DP_OK) {
        system->run.frame_remainder = goal.lo - system->run.now.lo;
    }
    return status;
}

dp_status dp_step(dp_system *system) {
    DPI_TRY(dpi_check_changeable(system));
    system->busy = true;
    const dp_status status = dpi_advance_one_step(&system->run);
    system->busy = false;
    return status;
}

dp_status dp_sample(dp_system *system, size_t count, const double *times, dp_state *states,
                    size_t *filled) {
    return dp_sample_rows(system, count, times, 4, (double *)states, filled);
}

dp_status dp_sample_rows(dp_system *system, size_t count, const double *times, size_t width,
                         double *rows, size_t *filled) {
    size_t unwanted = 0;
    filled = filled != NULL ? filled : &unwanted;
    *filled = 0;
    DPI_TRY(dpi_check_changeable(system));
    if (count > 0 && (times == NULL || rows == NULL)) {
        return DPI_REFUSE(system, DP_ERROR_NULL, times == NULL ? "times" : "states", "%s is NULL",
                          times == NULL ? "times" : "states");
    }
    DPI_TRY(dpi_check_width(&system->run.model, width, &system->run.failure));
    const dpi_array arrays[] = {{"states", rows, count * width * sizeof *rows},
                                {"times", times, count * sizeof *times}};
    DPI_TRY(dpi_check_overlaps(1, 2, arrays, &system->run.failure));
    int direction = 0;
    DPI_TRY(dpi_check_times(system->run.now.hi, count, times, &direction, &system->run.failure));
    dpi_call call = call_to(system, count > 0 ? times[count - 1] : 0);
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(advance(system, (dpi_clock){times[n], 0}, false, &call));
        dpi_show_row(&system->run.model, &system->run.state, &rows[n * width]);
        *filled = n + 1;
    }
    return DP_OK;
}
