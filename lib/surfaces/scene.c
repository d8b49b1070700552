/* The geometry of a scene: its gaps, and how they follow the angles.
 *
 * A place lies at sum(a_i (sin(theta_i), -cos(theta_i))), with the levers a_i. For a surface with
 * the normal n and the tangent t = (n_y, -n_x), let
 *
 *   normal_i = a_i (n_x cos(theta_i) + n_y sin(theta_i))
 *   bend_i   = a_i (n_y cos(theta_i) - n_x sin(theta_i))
 *
 * The place's coordinates along n and t are then -sum(bend_i) and sum(normal_i). The derivative of
 * normal_i by theta_i is bend_i, and that of bend_i is -normal_i. */
#include "base/exact.h"

#include "surfaces/scene.h"

#include "model/impact_lanes.h"

/* In a frame, a link is lifted out by at most this angle more than the motion can have put it in.
 * So it eases out of a surface that appears around it, and does not jump. */
#define MOST_LIFT 0.25

/* Newton's method needs one round for a step's own error, and a few to buckle straight links. */
enum { LIFTING_ROUNDS = 10 };

static dpi_constraint *add_constraint(dpi_scene *scene, int link) {
    dpi_constraint *added = &scene->constraints.item[scene->constraints.count++];
    memset(added, 0, sizeof *added);
    added->link = link;
    return added;
}

static dpi_constraint *add_joint(dpi_scene *scene, int joint, double way) {
    dpi_constraint *added = add_constraint(scene, joint);
    const double lever = way * scene->constraints.length;
    added->normal[0] = joint == 0 ? lever : -lever;
    added->normal[1] = joint == 0 ? 0 : lever;
    added->speed[0] = joint == 0 ? lever * scene->frame->turn / scene->frame->duration : 0;
    return added;
}

static void add_place(dpi_scene *scene, const dp_surface *surface, int link) {
    const double *p = scene->model.parameters.value;
    dpi_constraint *added = add_constraint(scene, link);
    const double size =
        sqrt(surface->normal_x * surface->normal_x + surface->normal_y * surface->normal_y);
    const double nx = added->unit[0] = surface->normal_x / size;
    const double ny = added->unit[1] = surface->normal_y / size;
    const double vx = surface->vx - p[DP_PIVOT_VX];
    const double vy = surface->vy - p[DP_PIVOT_VY];
    added->surface = surface;
    added->restitution = surface->restitution;
    added->friction = surface->friction;
    added->lever[0] = p[DP_L1];
    added->lever[link] = surface->link == DP_BOTH_ENDS ? p[DP_L1 + link] : surface->at;
    added->height = (nx * surface->x + ny * surface->y) + surface->radius;
    added->speed[0] = nx * vx + ny * vy;
    added->speed[1] = ny * vx - nx * vy;
    const double highest = added->height + lane_max(added->speed[0] * scene->frame->duration, 0);
    if (highest + (fabs(added->lever[0]) + fabs(added->lever[1])) > 0) {
        scene->is_near = true;
        scene->is_still &= added->speed[0] == 0;
    } else {
        scene->constraints.count--;
    }
}

void dpi_list_constraints(dpi_scene *scene) {
    const double *p = scene->model.parameters.value;
    dpi_constraints *all = &scene->constraints;
    memcpy(all->inertia, scene->model.coefficients.inertia, sizeof all->inertia);
    all->length = p[DP_L1] + p[DP_L2];
    all->mass = all->inertia[0] / (p[DP_L1] * p[DP_L1]) + all->inertia[1] / (p[DP_L2] * p[DP_L2]);
    all->count = 0;
    for (int joint = 0; joint < 2; joint++) {
        if (p[DP_DRY1 + joint] > 0) {
            add_joint(scene, joint, 1)->grip = p[DP_DRY1 + joint] / all->length;
        }
    }
    all->dry_count = all->count;
    for (int stop = DP_MIN1; stop <= DP_MAX2; stop++) {
        if (isfinite(p[stop])) {
            dpi_constraint *added = add_joint(scene, (stop - DP_MIN1) % 2, stop < DP_MAX1 ? 1 : -1);
            added->stop = stop;
            added->restitution = p[DP_RESTITUTION];
        }
    }
    scene->is_near = false;
    scene->is_still = scene->frame->turn == 0;
    for (size_t n = 0; n < 2 * scene->frame->surface_count; n++) {
        const dp_surface *surface = &scene->frame->surfaces[n / 2];
        const int link = (int)(n % 2);
        if (surface->link == DP_BOTH_ENDS || surface->link == link + 1) {
            add_place(scene, surface, link);
        }
    }
}

/* Puts the joints that have passed a stop on it, and measures the gaps to the stops. */
static void measure_stops(dpi_scene *scene) {
    const double *p = scene->model.parameters.value;
    dpi_constraints *all = &scene->constraints;
    lane_joints joints;
    lane_find_joints(p, &scene->state, &joints);
    if (joints.outside[0] | joints.outside[1]) {
        lane_put_on_stops(p, &joints, UINT64_MAX, &scene->state);
    }
    for (dpi_constraint *c = all->item; c < all->item + all->count && c->surface == NULL; c++) {
        c->gap = all->length * (c->stop < DP_MAX1 ? joints.above_min : joints.below_max)[c->link];
    }
}

void dpi_arrange_scene(dpi_scene *scene, const dpi_state *state, const dpi_pose *pose,
                       double elapsed) {
    dpi_constraints *all = &scene->constraints;
    const dpi_frame *frame = scene->frame;
    scene->state = *state;
    scene->elapsed = elapsed;
    for (int n = 0; n < 3 && frame->turn != 0; n++) {
        scene->model.parameters.value[dpi_torso_parameters[n]] =
            scene->upright[n] + frame->turn * (elapsed / frame->duration);
    }
    if (scene->model.traits.has_rows) {
        measure_stops(scene);
    }
    if (pose == NULL) {
        dpi_find_pose(scene->state.y, &scene->pose);
    } else {
        scene->pose = *pose;
    }
    pose = &scene->pose;
    all->shared = scene->model.coupling * pose->c + scene->model.rotor;
    all->det =
        all->inertia[0] * all->inertia[1] * lane_determinant(&scene->model.coefficients, pose);
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        if (c->surface == NULL) {
            continue;
        }
        for (int i = 0; i < 2; i++) {
            c->normal[i] = c->lever[i] * (c->unit[0] * pose->cos[i] + c->unit[1] * pose->sin[i]);
            c->tangent[i] = c->bend[i] =
                c->lever[i] * (c->unit[1] * pose->cos[i] - c->unit[0] * pose->sin[i]);
        }
        c->tangent[c->link] += c->surface->radius;
        c->gap = -(c->bend[0] + c->bend[1]) - (c->height + c->speed[0] * elapsed);
    }
}

double dpi_scene_depth(const dpi_scene *scene) {
    double depth = 0;
    for (int n = 0; n < scene->constraints.count; n++) {
        depth -= lane_min(scene->constraints.item[n].gap, 0);
    }
    return depth;
}

/* Straight links that are pressed in by d buckle by about sqrt(d / length). */
static double allowed_lift(const dpi_scene *scene, double duration) {
    const dpi_constraints *all = &scene->constraints;
    double pressing = 0;
    for (const dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        pressing = lane_max(pressing, c->gap < 0 ? c->speed[0] : 0);
    }
    return duration * (MOST_LIFT / scene->frame->duration + lane_largest(&scene->state.y[2])) +
           4 * sqrt(pressing * duration / all->length);
}

/* Newton's method on the gaps, by the turn of least kinetic measure. A round that gains nothing is
 * taken back, and the next asks for less. */
void dpi_lift_out(dpi_scene *scene, double duration) {
    dpi_constraints *all = &scene->constraints;
    double depth = dpi_scene_depth(scene);
    double allowed = allowed_lift(scene, duration);
    double share = 1;
    for (int round = 0; round < LIFTING_ROUNDS && depth > DPI_LEAST_DEPTH * all->length; round++) {
        scene->is_touched = true;
        for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
            const double within_reach = allowed * lane_largest(c->normal);
            c->acts = true;
            c->wanted[0] = c->gap < 0 ? share * lane_min(-c->gap, within_reach) : -c->gap;
        }
        double turn[4] = {0};
        dpi_find_impulses(all, 0, true, turn);
        const double size = lane_largest(turn);
        const double scale = size > share * allowed ? share * allowed / size : 1;
        turn[0] *= scale;
        turn[1] *= scale;
        const dpi_state before = scene->state;
        const dpi_pose pose = scene->pose;
        dpi_state lifted;
        dpi_move_state(&before, turn, &lifted);
        dpi_arrange_scene(scene, &lifted, NULL, scene->elapsed);
        if (dpi_scene_depth(scene) < depth) {
            depth = dpi_scene_depth(scene);
            allowed -= scale * size;
        } else {
            dpi_arrange_scene(scene, &before, &pose, scene->elapsed);
            share *= 0.25;
        }
    }
}

double dpi_scene_energy(const dpi_scene *scene) {
    const dpi_coefficients *k = &scene->model.coefficients;
    double energy = dpi_kinetic_energy_of(&scene->constraints, &scene->state.y[2]);
    for (int i = 0; i < 2; i++) {
        energy += k->inertia[i] * lane_steady_torque(k, i, scene->pose.cos[i], -scene->pose.sin[i]);
    }
    return energy;
}

double dpi_energy_stored_since(const dpi_scene *scene, const dpi_state *start) {
    double from[4];
    double to[4];
    lane_unwrap_state(start, from);
    lane_unwrap_state(&scene->state, to);
    return dpi_stored_energy(&scene->model, to, 0) - dpi_stored_energy(&scene->model, from, 0);
}

bool dpi_limit_energy(dpi_scene *scene, double most) {
    double *rate = &scene->state.y[2];
    const double excess = dpi_scene_energy(scene) - most;
    const double kinetic = dpi_kinetic_energy_of(&scene->constraints, rate);
    if (excess > 0) {
        const double factor = excess < kinetic ? sqrt(1 - excess / kinetic) : 0;
        rate[0] *= factor;
        rate[1] *= factor;
    }
    return excess <= kinetic;
}
