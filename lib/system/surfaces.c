/* A handle's frame among surfaces. The frame is first tried on a scene of its own, which leaves the
 * handle as it is. If nothing touches, dp_carry takes it. */
#include "base/exact.h"

#include "math/state_lanes.h"
#include "model/diagnosis.h"
#include "surfaces/scene.h"
#include "system/system.h"

#include <dpend/interaction.h>

typedef struct {
    dpi_run *run;
    dpi_clock start;
    dpi_clock goal;
} frame_times;

dp_status dpi_check_among(const dpi_run *run, size_t surface_count, const dp_surface *surfaces,
                          dp_failure *failure) {
    DPI_TRY(dpi_check_narrow(&run->model, "a frame among surfaces", failure));
    if (surface_count > DP_MAX_SURFACES) {
        return DPI_FAIL_ON(failure, DP_ERROR_CAPACITY, "surface_count",
                           "surface_count = %lu: a frame takes at most %d",
                           (unsigned long)surface_count, DP_MAX_SURFACES);
    }
    if (surface_count > 0) {
        DPI_NEED(failure, surfaces);
    }
    return dpi_check_undamped(&run->settings, "surfaces and turns take no damping factor", failure);
}

static dp_status refuse_stopping_events(dp_system *system) {
    const dpi_events *events = &system->run.events;
    for (int n = 0; n < events->count; n++) {
        if (events->item[n].action == DP_STOP) {
            return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED, NULL,
                              "event %d stops, but a frame with surfaces or a turn is taken whole: "
                              "let it continue, and listen for it",
                              (int)events->item[n].id);
        }
    }
    return DP_OK;
}

static dp_status begin_handle_scene(dpi_run *run, const dpi_frame *frame, dpi_scene *scene) {
    scene->model = run->model;
    scene->model.awaits_state = false;
    return dpi_begin_scene(scene, frame, &run->state, &run->model.parameters.value[DP_PIVOT_VX],
                           &run->failure);
}

/* Makes the scene's state and model the run's, and books the change of energy that is not `work`.
 */
static void adopt_scene(dpi_run *run, const dpi_scene *scene, double variation, double work) {
    run->model = scene->model;
    run->state = scene->state;
    run->ledger.moved = true;
    if (run->ledger.enabled) {
        dpi_record_edit(run, variation + work);
    }
    dpi_restart(&run->step);
}

static double booked_work(const dpi_run *run) {
    const double *work = run->ledger.work;
    return work[DPI_DISSIPATION] + work[DPI_DRIVE] + work[DPI_CALLBACKS];
}

/* Shows one of the scene's steps to the events and the ledger. */
static dp_status follow_scene(const dpi_scene *scene, void *user) {
    const frame_times *times = user;
    dpi_run *run = times->run;
    const double variation = dpi_energy_variation(run);
    const double work = booked_work(run);
    const dpi_clock time = scene->elapsed == scene->frame->duration
                               ? (dpi_clock){times->goal.hi, 0}
                               : lane_clock_plus(times->start, scene->elapsed);
    run->model = scene->model;
    const dp_status status = dpi_follow_step(run, &scene->state, time, scene->held, scene->struck);
    run->now = time;
    adopt_scene(run, scene, variation, booked_work(run) - work);
    return status;
}

static dp_status take_touched_frame(dpi_run *run, const dpi_frame *frame, dpi_scene *scene) {
    frame_times times = {run, dpi_frame_start(run), {0, 0}};
    times.goal = lane_clock_plus(times.start, frame->duration);
    DPI_TRY(dpi_check_time("t", times.goal.hi, &run->failure));
    const unsigned terms = run->model.terms;
    dp_status status = DP_OK;
    if (run->ledger.enabled || run->events.count > 0) {
        DPI_TRY(begin_handle_scene(run, frame, scene));
        scene->observer = follow_scene;
        scene->user = &times;
        status = dpi_take_frame(scene);
        scene->observer = NULL;
        scene->user = NULL;
    } else {
        adopt_scene(run, scene, 0, 0);
        run->events.held = scene->held;
    }
    run->steps += (uint64_t)scene->steps;
    run->jolt[0] = run->jolt[1] = 0;
    run->was_touched = true;
    if (status == DP_OK) {
        run->now = (dpi_clock){times.goal.hi, 0};
        run->frame_remainder = times.goal.lo;
    }
    run->goal = (dpi_clock){run->now.hi, run->frame_remainder};
    run->exact_goal = false;
    run->watchdog = (dpi_watchdog){.origin = run->now.hi, .window_start = run->now.hi};
    DPI_TRY(frame->turn != 0 ? dpi_derive_model(&run->model, &run->failure) : DP_OK);
    DPI_TRY(terms != run->model.terms ? dpi_apply_settings(run, &run->settings) : DP_OK);
    return status;
}

static dp_status take_free_frame(dp_system *system, const dpi_frame *frame, dpi_scene *scene) {
    dpi_run *run = &system->run;
    const dp_status status = dp_carry(system, frame->move[0], frame->move[1], frame->duration);
    if (status < 0) {
        return status;
    }
    DPI_TRY(frame->turn != 0 ? dp_set_parameter(system, DP_REST1,
                                                run->model.parameters.value[DP_REST1] + frame->turn)
                             : DP_OK);
    dpi_end_free_frame(scene, &run->state);
    if (scene->is_touched && status == DP_OK) {
        scene->model = run->model;
        adopt_scene(run, scene, dpi_energy_variation(run), 0);
    }
    return status;
}

dp_status dp_carry_among(dp_system *system, double dx, double dy, double turn, double duration,
                         size_t surface_count, const dp_surface *surfaces, dp_touch *touches,
                         double *pivot_impulse) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_run *run = &system->run;
    if (surface_count > 0 || turn != 0 || run->model.width > 4) {
        DPI_TRY(dpi_check_among(run, surface_count, surfaces, &run->failure));
        DPI_TRY(refuse_stopping_events(system));
    }
    if (duration == 0 && dx == 0 && dy == 0 && turn == 0) {
        dpi_fill_outcome(0, surface_count, touches, pivot_impulse);
        return DP_OK;
    }
    DPI_TRY(dpi_check_frame(duration, &run->failure));
    DPI_TRY(run->model.awaits_state ? dpi_check_start(&run->model, 1, &run->state, &run->failure)
                                    : DP_OK);
    const dpi_frame frame = {.move = {dx, dy},
                             .turn = turn,
                             .start_time = run->now.hi,
                             .duration = duration,
                             .budget = run->settings.option[DP_OPTION_BUDGET],
                             .surface_count = surface_count,
                             .surfaces = surfaces};
    dpi_scene scene;
    DPI_TRY(begin_handle_scene(run, &frame, &scene));
    system->busy = true;
    dp_status status = dpi_take_frame(&scene);
    const bool is_touched = scene.is_touched;
    status = status == DP_OK && is_touched ? take_touched_frame(run, &frame, &scene) : status;
    system->busy = false;
    status = status == DP_OK && !is_touched ? take_free_frame(system, &frame, &scene) : status;
    if (status < 0) {
        return status;
    }
    system->busy = true;
    const dp_status reported = dpi_report_frame(&scene, touches, pivot_impulse);
    system->busy = false;
    return reported != DP_OK ? reported : status;
}
