/* A crowd's frame. Among surfaces, each member first tries it on a scene of its own. Those that
 * nothing touches are then carried across the lanes, a few neighbours at a time. */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/job.h"
#include "model/diagnosis.h"
#include "surfaces/scene.h"

/* Their starts are kept on the stack, for their outcome. */
enum { MOST_FREE_NEIGHBOURS = 32 };

typedef struct {
    dpi_job job;
    const double *turns;
    size_t surface_count;
    const dp_surface *surfaces;
    dp_touch *touches;
    double *pivot_impulses;
    uint32_t pending; /* One bit for each free neighbour whose end needs a closer look. */
    dpi_frame frame;
    dpi_scene scene;
} crowd_call;

static dp_status begin_crowd(dpi_job *job, const dp_system *system, const dp_members *members,
                             dp_failure *failure) {
    DPI_TRY(dpi_begin_job(job, system, members, false, failure));
    DPI_NEED_POINTERS(job->members.count == 0 || job->crowd != NULL);
    bool moves = job->duration != 0;
    for (size_t n = 0; n < 2 * job->members.count && job->moves != NULL && !moves; n++) {
        moves = job->moves[n] != 0;
    }
    DPI_TRY(moves ? dpi_check_frame(job->duration, failure) : DP_OK);
    DPI_TRY(dpi_end_job_after(job, job->duration, failure));
    const dpi_method method = dpi_method_in_use(&system->run.settings, &system->run.model);
    if (method != DPI_TAYLOR) {
        return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                        "a crowd needs the method taylor, not %s, and so takes no force callback",
                        dpi_name_of_method(method));
    }
    for (size_t n = 0; n < job->members.varied_count; n++) {
        DPI_TRY(dpi_check_not_carried(job->members.varied[n], failure));
    }
    return dpi_check_job(job, 0, failure);
}

dp_status dp_ensemble_carry(const dp_system *system, const dp_members *members, double duration,
                            const double *moves, dp_carried *crowd, double *points,
                            dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_job job = {.task = DPI_CARRY, .duration = duration, .moves = moves, .crowd = crowd};
    job.points = points;
    job.statuses = statuses;
    DPI_TRY_REPORTING(system, begin_crowd(&job, system, members, cause));
    return dpi_run_job(&job);
}

/* A stop or a spring that all members share cannot follow each one's torso. */
static dp_status check_torso(const dpi_job *job, const dpi_model *model, dp_failure *failure) {
    for (int n = 0; n < 3; n++) {
        const int32_t id = dpi_torso_parameters[n];
        bool is_shared = dpi_feels_parameter(model, id);
        for (size_t v = 0; v < job->members.varied_count; v++) {
            is_shared = is_shared && job->members.varied[v] != id;
        }
        if (is_shared) {
            return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, dp_parameter_name(id),
                               "%s turns with the torso, so it must be varied in this crowd",
                               dp_parameter_name(id));
        }
    }
    return DP_OK;
}

static dp_status check_crowd_among(const crowd_call *call, dp_failure *failure) {
    const dpi_job *job = &call->job;
    const size_t count = job->members.count;
    DPI_TRY(dpi_check_among(&job->system->run, count > 0 ? call->surface_count : 0, call->surfaces,
                            failure));
    for (size_t n = 0; n < count && call->turns != NULL; n++) {
        DPI_TRY(call->turns[n] != 0 ? dpi_check_frame(job->duration, failure) : DP_OK);
    }
    const dpi_array arrays[] = {
        {"touches", call->touches, count * call->surface_count * 2 * sizeof(dp_touch)},
        {"pivot_impulses", call->pivot_impulses, count * 2 * sizeof(double)},
        {"crowd", job->crowd, count * sizeof(dp_carried)},
        {"points", job->points, count * 4 * sizeof(double)},
        {"statuses", job->statuses, count * sizeof(dp_status)},
        {"surfaces", call->surfaces, count * call->surface_count * sizeof(dp_surface)},
        {"turns", call->turns, count * sizeof(double)},
        {"moves", job->moves, count * 2 * sizeof(double)},
        {"values", job->members.values, count * job->members.varied_count * sizeof(double)}};
    enum { OUTPUT_COUNT = 5 };
    return dpi_check_overlaps(OUTPUT_COUNT, sizeof arrays / sizeof *arrays, arrays, failure);
}

static dp_status begin_member_scene(crowd_call *call, size_t index, const dp_carried *start) {
    dpi_job *job = &call->job;
    const dp_members *members = &job->members;
    dpi_model *model = &call->scene.model;
    call->frame = (dpi_frame){
        .move = {job->moves != NULL ? job->moves[2 * index] : 0,
                 job->moves != NULL ? job->moves[2 * index + 1] : 0},
        .turn = call->turns != NULL ? call->turns[index] : 0,
        .start_time = members->start_time,
        .duration = job->duration,
        .budget = job->system->run.settings.option[DP_OPTION_BUDGET],
        .surface_count = call->surface_count,
        .surfaces = call->surface_count > 0 ? call->surfaces + index * call->surface_count : NULL};
    *model = job->system->run.model;
    if (members->varied_count > 0) {
        DPI_TRY(dpi_change_parameters(&model->parameters, members->varied_count, members->varied,
                                      members->values + index * members->varied_count,
                                      &job->cause));
        DPI_TRY(dpi_derive_model(model, &job->cause));
    }
    dpi_state state;
    DPI_TRY(call->frame.turn != 0 ? check_torso(job, model, &job->cause) : DP_OK);
    DPI_TRY(dpi_read_state(&start->state, &state, &job->cause));
    DPI_TRY(dpi_check_stops(model, &state, DP_ERROR_STATE, &job->cause));
    return dpi_begin_scene(&call->scene, &call->frame, &state,
                           (const double[2]){start->pivot_vx, start->pivot_vy}, &job->cause);
}

static dp_touch *touches_of(const crowd_call *call, size_t index) {
    return call->touches != NULL ? call->touches + 2 * index * call->surface_count : NULL;
}

static double *pivot_impulse_of(const crowd_call *call, size_t index) {
    return call->pivot_impulses != NULL ? call->pivot_impulses + 2 * index : NULL;
}

/* Writes a member's outcome, and its state if the scene has changed that. */
static dp_status store_member_scene(crowd_call *call, size_t index) {
    const dpi_scene *scene = &call->scene;
    DPI_TRY(dpi_report_frame(scene, touches_of(call, index), pivot_impulse_of(call, index)));
    if (!scene->is_touched) {
        return DP_OK;
    }
    const dpi_frame *frame = scene->frame;
    call->job.crowd[index] =
        (dp_carried){dpi_shown_state(&scene->model, &scene->state),
                     frame->move[0] / frame->duration, frame->move[1] / frame->duration};
    if (call->job.points != NULL) {
        const dp_points at = dpi_points(&scene->model, &scene->state);
        const double points[4] = {at.elbow.x, at.elbow.y, at.tip.x, at.tip.y};
        memcpy(call->job.points + 4 * index, points, sizeof points);
    }
    return DP_OK;
}

static void finish_crowd_member(crowd_call *call, size_t index, dp_status status) {
    dpi_finish_member(&call->job, &(dpi_member){.index = index}, status);
    if (status != DP_OK) {
        dpi_fill_outcome(NAN, call->surface_count, touches_of(call, index),
                         pivot_impulse_of(call, index));
    }
}

static dp_status end_free_member(crowd_call *call, size_t index, const dp_carried *start) {
    dpi_state end;
    DPI_TRY(begin_member_scene(call, index, start));
    DPI_TRY(dpi_read_state(&call->job.crowd[index].state, &end, &call->job.cause));
    dpi_end_free_frame(&call->scene, &end);
    return store_member_scene(call, index);
}

static void carry_free_members(crowd_call *call, size_t from, size_t to) {
    dpi_job *job = &call->job;
    dp_carried starts[MOST_FREE_NEIGHBOURS];
    memcpy(starts, job->crowd + from, (to - from) * sizeof *starts);
    job->unfinished = 0;
    dpi_run_items(job, from, to);
    const uint32_t unfinished = job->unfinished;
    for (size_t index = from; index < to; index++) {
        if (unfinished >> (index - from) & 1U) {
            dpi_fill_outcome(NAN, call->surface_count, touches_of(call, index),
                             pivot_impulse_of(call, index));
        } else if (call->pending >> (index - from) & 1U) {
            finish_crowd_member(call, index, end_free_member(call, index, &starts[index - from]));
        }
    }
}

static void carry_crowd_among(crowd_call *call) {
    dpi_job *job = &call->job;
    const size_t count = job->members.count;
    size_t free_from = 0;
    for (size_t index = 0; index < count; index++) {
        dp_status status = job->outcome == DP_ERROR_CALLBACK
                               ? DP_ERROR_CALLBACK
                               : begin_member_scene(call, index, &job->crowd[index]);
        status = status == DP_OK ? dpi_take_frame(&call->scene) : status;
        const bool is_free = status == DP_OK && !call->scene.is_touched;
        call->pending = index == free_from ? 0 : call->pending;
        if (is_free && (call->scene.is_near || call->pivot_impulses != NULL)) {
            call->pending |= UINT32_C(1) << (index - free_from);
        } else if (!is_free) {
            finish_crowd_member(call, index,
                                status == DP_OK ? store_member_scene(call, index) : status);
        }
        const size_t free_to = index + is_free;
        if (!is_free || free_to == count || free_to - free_from == MOST_FREE_NEIGHBOURS) {
            if (free_to > free_from) {
                carry_free_members(call, free_from, free_to);
            }
            free_from = index + 1;
        }
        if ((index + 1) % DPI_MONITOR_INTERVAL == 0 && job->outcome != DP_ERROR_CALLBACK) {
            job->finished = free_from;
            job->item_count = count;
            job->passes_done = 0;
            job->pass_share = 1;
            (void)dpi_report_progress(job, 0);
        }
    }
}

dp_status dp_ensemble_carry_among(const dp_system *system, const dp_members *members,
                                  double duration, const double *moves, const double *turns,
                                  size_t surface_count, const dp_surface *surfaces,
                                  dp_carried *crowd, double *points, dp_touch *touches,
                                  double *pivot_impulses, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    crowd_call call;
    call.job = (dpi_job){.task = DPI_CARRY, .duration = duration, .moves = moves, .crowd = crowd};
    call.job.points = points;
    call.job.statuses = statuses;
    call.turns = turns;
    call.surface_count = surface_count;
    call.surfaces = surfaces;
    call.touches = touches;
    call.pivot_impulses = pivot_impulses;
    DPI_TRY_REPORTING(system, begin_crowd(&call.job, system, members, cause));
    DPI_TRY_REPORTING(system, check_crowd_among(&call, cause));
    const size_t count = call.job.members.count;
    for (size_t index = 0; index < count; index++) {
        if (statuses != NULL) {
            statuses[index] = DP_OK;
        }
        dpi_fill_outcome(0, surface_count, touches_of(&call, index),
                         pivot_impulse_of(&call, index));
    }
    if (duration == 0) {
        return dpi_run_job(&call.job);
    }
    carry_crowd_among(&call);
    return dpi_report(system, call.job.outcome, &call.job.failure);
}
