/* Checks a frame's move, turn and surfaces, and begins its scene. */
#include "base/exact.h"

#include "surfaces/scene.h"

#include "math/lane.h"

#define MOST_FRICTION 100.0

bool dpi_feels_parameter(const dpi_model *model, int32_t id) {
    const double *p = model->parameters.value;
    return id == DP_REST1 ? p[DP_SPRING1] != 0 : isfinite(p[id]);
}

static dp_status check_surface(const dp_surface *surface, int index, dp_failure *failure) {
    static const struct {
        char name[12];
        double lowest;
        double highest;
    } fields[] = {{"x", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"y", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"normal_x", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"normal_y", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"vx", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"vy", -DPI_MAX_RATE, DPI_MAX_RATE},
                  {"restitution", 0, 1},
                  {"friction", 0, MOST_FRICTION},
                  {"radius", 0, DPI_MAX_RATE},
                  {"at", -DPI_MAX_RATE, DPI_MAX_RATE}};
    double value[sizeof fields / sizeof *fields];
    memcpy(value, surface, sizeof value);
    for (size_t n = 0; n < sizeof value / sizeof *value; n++) {
        if (!(value[n] >= fields[n].lowest && value[n] <= fields[n].highest)) {
            return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, fields[n].name,
                               "surface %d: %s = %.15g: must be from %g to %g", index,
                               fields[n].name, value[n], fields[n].lowest, fields[n].highest);
        }
    }
    if (fabs(surface->normal_x) + fabs(surface->normal_y) < 1 / DPI_MAX_RATE) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "normal_x",
                           "surface %d: its normal has no length", index);
    }
    if (surface->link < 0 || surface->link > 2 || (surface->link == 0 && surface->at != 0)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "link",
                           "surface %d: link = %d: must be 1 or 2, or else 0 with no `at`", index,
                           (int)surface->link);
    }
    return DP_OK;
}

static dp_status check_turn(const dpi_model *model, double turn, double duration,
                            dp_failure *failure) {
    const double *p = model->parameters.value;
    if (!(fabs(turn / duration) <= DPI_MAX_RATE)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "turn",
                           "turn = %.15g: must be finite, and keep the rates below %g", turn,
                           DPI_MAX_RATE);
    }
    if (p[DP_ARMATURE1] != 0 || p[DP_ARMATURE12] != 0) {
        return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "turn",
                           "a torso cannot turn a rotor: armature1 and armature12 must be 0");
    }
    for (int n = 0; n < 3; n++) {
        const int32_t id = dpi_torso_parameters[n];
        DPI_TRY(dpi_check_parameter(NULL, id, p[id] + turn, failure));
    }
    return DP_OK;
}

static dp_status move_pivot(dpi_scene *scene, const double before[2]) {
    const dpi_frame *frame = scene->frame;
    double *p = scene->model.parameters.value;
    bool changed = false;
    for (int axis = 0; axis < 2; axis++) {
        const double velocity = frame->move[axis] / frame->duration;
        if (dpi_check_parameter(NULL, DP_PIVOT_VX + axis, velocity, NULL) != DP_OK ||
            !isfinite(before[axis])) {
            return DPI_FAIL_ON(scene->failure, DP_ERROR_ARGUMENT, "dx",
                               "dx = %.15g and dy = %.15g: must be finite, and keep the rates "
                               "below %g",
                               frame->move[0], frame->move[1], DPI_MAX_RATE);
        }
        scene->jolt[axis] = velocity - before[axis];
        changed = changed || velocity != p[DP_PIVOT_VX + axis];
        p[DP_PIVOT_VX + axis] = velocity;
    }
    const bool feels_air = p[DP_DRAG1] != 0 || p[DP_DRAG2] != 0 || p[DP_BZ] != 0;
    return changed && feels_air ? dpi_derive_model(&scene->model, scene->failure) : DP_OK;
}

dp_status dpi_begin_scene(dpi_scene *scene, const dpi_frame *frame, const dpi_state *state,
                          const double velocity[2], dp_failure *failure) {
    const double *p = scene->model.parameters.value;
    scene->frame = frame;
    scene->failure = failure;
    scene->start = scene->state = *state;
    scene->observer = NULL;
    scene->steps = 0;
    scene->is_touched = false;
    for (size_t n = 0; n < frame->surface_count; n++) {
        DPI_TRY(frame->surfaces[n].link != DP_NO_LINK
                    ? check_surface(&frame->surfaces[n], (int)n, failure)
                    : DP_OK);
    }
    for (int n = 0; n < 3; n++) {
        const int32_t id = dpi_torso_parameters[n];
        scene->upright[n] = p[id];
        scene->is_touched |= frame->turn != 0 && (dpi_feels_parameter(&scene->model, id) ||
                                                  p[DP_FRICTION1] != 0 || p[DP_DRY1] != 0);
    }
    DPI_TRY(frame->turn != 0 ? check_turn(&scene->model, frame->turn, frame->duration, failure)
                             : DP_OK);
    DPI_TRY(move_pivot(scene, velocity));
    dpi_list_constraints(scene);
    return DP_OK;
}
