/* What the caller learns of a frame: its touches, and its impulse on the pivot. */
#include "base/exact.h"

#include "surfaces/scene.h"

#include "model/equations_lanes.h"

void dpi_end_free_frame(dpi_scene *scene, const dpi_state *state) {
    scene->state = *state;
    if (scene->is_near) {
        dpi_arrange_scene(scene, state, NULL, scene->frame->duration);
        const double energy = dpi_scene_energy(scene);
        dpi_lift_out(scene, scene->frame->duration);
        if (scene->is_touched) {
            (void)dpi_limit_energy(scene, energy - dpi_energy_stored_since(scene, state));
        }
    }
}

/* Its place is the mean over the frame, weighted by the normal impulse. */
static dp_touch touch_of(const dpi_scene *scene, const dpi_constraint *c) {
    const double *p = scene->model.parameters.value;
    const double depth = -c->gap > DPI_LEAST_DEPTH * scene->constraints.length ? -c->gap : 0;
    double mean[3] = {-(c->bend[0] + c->bend[1]), c->normal[0] + c->normal[1], scene->elapsed};
    for (int n = 0; n < 3 && c->total[0] > 0; n++) {
        mean[n] = c->moments[n] / c->total[0];
    }
    if (c->total[0] <= 0 && depth == 0) {
        return (dp_touch){0};
    }
    const double height = mean[0] - c->surface->radius;
    return (dp_touch){.x = (c->unit[0] * height + c->unit[1] * mean[1]) + p[DP_PIVOT_VX] * mean[2],
                      .y = (c->unit[1] * height - c->unit[0] * mean[1]) + p[DP_PIVOT_VY] * mean[2],
                      .impulse_x = c->unit[0] * c->total[0] + c->unit[1] * c->total[1],
                      .impulse_y = c->unit[1] * c->total[0] - c->unit[0] * c->total[1],
                      .speed = c->hardest,
                      .depth = depth};
}

/* The pivot takes the impulse of all outer forces, less what the links' momentum has gained. Those
 * of drag and the field follow from the centres' displacements. The forces of a formula and of
 * callbacks are taken at the frame's two ends. */
static dp_status add_balance(const dpi_scene *scene, double sign, const dpi_state *state, double t,
                             double impulse[2]) {
    const dpi_model *model = &scene->model;
    const double *p = model->parameters.value;
    const double half = 0.5 * scene->frame->duration;
    const dp_points points = dpi_points(model, state);
    dpi_loads loads;
    memset(&loads.smooth, 0, sizeof loads.smooth);
    if (model->traits.has_own_rates) {
        dpi_pose pose;
        dpi_find_pose(state->y, &pose);
        DPI_TRY(dpi_find_loads(model, NULL, t, state, &pose, &loads, scene->failure));
    }
    for (int i = 0; i < 2; i++) {
        const dp_point *centre = i == 0 ? &points.centre1 : &points.centre2;
        const double mass = p[DP_M1 + i];
        const double drag = p[DP_DRAG1 + i];
        const double lorentz = p[DP_CHARGE1 + i] * p[DP_BZ];
        impulse[0] += half * (model->push[i][0] + loads.smooth.force_x[i] - mass * p[DP_PIVOT_AX]) -
                      sign * (mass * centre->vx + drag * centre->x - lorentz * centre->y) -
                      0.5 * mass * scene->jolt[0];
        impulse[1] += half * (model->push[i][1] + loads.smooth.force_y[i] -
                              mass * (p[DP_PIVOT_AY] + p[DP_GRAVITY])) -
                      sign * (mass * centre->vy + drag * centre->y + lorentz * centre->x) -
                      0.5 * mass * scene->jolt[1];
    }
    return DP_OK;
}

void dpi_fill_outcome(double value, size_t surface_count, dp_touch *touches,
                      double pivot_impulse[2]) {
    for (size_t n = 0; n < 2 * surface_count && touches != NULL; n++) {
        touches[n] = (dp_touch){value, value, value, value, value, value};
    }
    if (pivot_impulse != NULL) {
        pivot_impulse[0] = pivot_impulse[1] = value;
    }
}

dp_status dpi_report_frame(const dpi_scene *scene, dp_touch *touches, double pivot_impulse[2]) {
    const dpi_frame *frame = scene->frame;
    const dpi_constraints *all = &scene->constraints;
    double impulse[2] = {0, 0};
    dpi_fill_outcome(0, frame->surface_count, touches, NULL);
    for (const dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        if (c->surface != NULL && (touches != NULL || pivot_impulse != NULL)) {
            const dp_touch touch = touch_of(scene, c);
            impulse[0] += touch.impulse_x;
            impulse[1] += touch.impulse_y;
            if (touches != NULL) {
                touches[2 * (c->surface - frame->surfaces) + c->link] = touch;
            }
        }
    }
    if (pivot_impulse != NULL) {
        DPI_TRY(add_balance(scene, -1, &scene->start, frame->start_time, impulse));
        DPI_TRY(add_balance(scene, 1, &scene->state, frame->start_time + frame->duration, impulse));
        memcpy(pivot_impulse, impulse, sizeof impulse);
    }
    return DP_OK;
}
