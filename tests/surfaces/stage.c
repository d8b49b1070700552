#include "stage.h"

#include <math.h>

stage new_stage(const char *settings, const char *formula, dp_state start, double height,
                double restitution, double friction) {
    stage scene = {.system = new_model(settings, formula), .count = 1};
    scene.surfaces[0] =
        (dp_surface){.y = height, .normal_y = 1, .restitution = restitution, .friction = friction};
    start_from(scene.system, start);
    return scene;
}

void play_frame(stage *scene, double dx, double dy, double turn, double duration) {
    if (dp_carry_among(scene->system, dx, dy, turn, duration, scene->count, scene->surfaces,
                       scene->touches, scene->pivot_impulse) != DP_OK) {
        fail_msg("%s", dp_get_message(scene->system));
    }
    for (size_t n = 0; n < scene->count; n++) {
        scene->surfaces[n].x += scene->surfaces[n].vx * duration - dx;
        scene->surfaces[n].y += scene->surfaces[n].vy * duration - dy;
    }
}

void play_still(stage *scene, int frames) {
    for (int n = 0; n < frames; n++) {
        play_frame(scene, 0, 0, 0, FRAME);
    }
}

dp_points points_now(const dp_system *system) {
    dp_points points;
    assert_ok(dp_get_points(system, &points));
    return points;
}

double deepest(const stage *scene) {
    const dp_points points = points_now(scene->system);
    const dp_point ends[3] = {{0, 0, 0, 0}, points.elbow, points.tip};
    double depth = -INFINITY;
    for (const dp_surface *s = scene->surfaces; s < scene->surfaces + scene->count; s++) {
        for (int link = 1; link <= 2; link++) {
            const double share =
                s->link == 0 ? 1 : s->at / parameter_now(scene->system, DP_L1 + link - 1);
            const double x = ends[link - 1].x + share * (ends[link].x - ends[link - 1].x) - s->x;
            const double y = ends[link - 1].y + share * (ends[link].y - ends[link - 1].y) - s->y;
            const double gap =
                (x * s->normal_x + y * s->normal_y) / hypot(s->normal_x, s->normal_y);
            depth = s->link == 0 || s->link == link ? fmax(depth, s->radius - gap) : depth;
        }
    }
    return depth;
}
