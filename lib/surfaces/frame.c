/* The steps of a frame among surfaces: RATTLE, with impulses for its multipliers.
 *
 * A step of length h from the angles q and the rates v, under the free accelerations a:
 *
 *   u  = v + (h/2) a + impulses     such that no gap is negative at q + h u
 *   q' = q + h u                    then lifted out by what the gaps' curvature left over
 *   v' = u + (h/2) a' + impulses    such that the places which were pushed do not approach
 *
 * At rest, u is exactly 0, so nothing creeps or jitters. A place that flies at a surface takes no
 * part in this. The step ends when it arrives, and an impact follows by Poisson's rule: the impulse
 * that stops it comes again, times the restitution. Newton's rule, on speeds, would gain energy
 * with friction. Last, the links are slowed by any energy that the step's work does not account
 * for. */
#include "base/exact.h"

#include "surfaces/scene.h"

#include "math/elementary.h"
#include "model/impact_lanes.h"

/* No link turns by more than this in a step, rad. */
#define MOST_TURN 0.25

/* The change of the accelerations in a step, times h^2, is six times its error in the angles. It
 * may be at most the first of these, in rad, and at most a share of the turn, which keeps stiff
 * forces stable. The last lets a step pass a force that jumps. */
#define MOST_ERROR 4e-3
#define ERROR_PER_TURN 0.25
#define LEAST_ERROR 1e-6

/* A place that would arrive within this share of a step has arrived. */
#define ARRIVAL 0x1p-6

/* A place flies if it approaches faster than the forces would make it in this many steps. A slower
 * one does not bounce, since its hop could not be resolved. */
#define STEPS_TO_FLY 2.0

/* A step may be this much longer than planned, so that rounding adds none to a frame. */
#define STEP_SLACK (1 + 0x1p-10)

/* No step is wrong by this share of the pendulum's length, unless a force hides a pulse.
 */
#define CLEARANCE 0.02

/* A place that stays this deep, as a share of the pendulum's length, could not be lifted out. */
#define PINCH 1e-6

enum { MOST_STEPS = 100000 };

typedef struct {
    double acceleration[2];
    double applied[2]; /* The torques that dpi_scene_energy leaves out, per inertia... */
    double smooth[2];  /* ...and the share of springs, a formula and callbacks, as torques. */
} free_forces;

/* Without dry friction and the stops, which are among the constraints. */
static dp_status find_free_forces(dpi_scene *scene, const double rate[2], free_forces *forces) {
    dpi_model *model = &scene->model;
    const dpi_frame *frame = scene->frame;
    const unsigned terms = model->terms;
    dpi_state state = scene->state;
    dpi_loads loads;
    memcpy(&state.y[2], rate, 2 * sizeof *rate);
    model->terms &= ~(unsigned)DPI_CONTACT_TERMS;
    const dp_status status = dpi_find_loads(model, NULL, frame->start_time + scene->elapsed, &state,
                                            &scene->pose, &loads, scene->failure);
    model->terms = terms;
    DPI_TRY(status);
    if (frame->turn != 0) { /* The first joint's viscous friction drags it along. */
        loads.applied[0] += model->parameters.value[DP_FRICTION1] *
                            (frame->turn / frame->duration) * model->coefficients.per_inertia[0];
        lane_accelerations(&model->coefficients, terms, &scene->pose, rate, loads.applied,
                           loads.acceleration);
    }
    memcpy(forces->acceleration, loads.acceleration, sizeof forces->acceleration);
    memcpy(forces->applied, loads.applied, sizeof forces->applied);
    memcpy(forces->smooth, loads.smooth.torque, sizeof forces->smooth);
    return DP_OK;
}

static double approach_of(const dpi_constraint *c, const double rate[2]) {
    return c->speed[0] - dpi_dot(c->normal, rate);
}

static double on_squares(const double vector[2], const double rate[2]) {
    return vector[0] * rate[0] * rate[0] + vector[1] * rate[1] * rate[1];
}

static double free_acceleration(const dpi_constraint *c, const double rate[2],
                                const free_forces *forces) {
    return dpi_dot(c->normal, forces->acceleration) + on_squares(c->bend, rate);
}

static void book_impulse(dpi_scene *scene, dpi_constraint *c, const double impulse[2]) {
    scene->work += dpi_dot(impulse, c->speed);
    scene->is_touched |= c->surface != NULL && impulse[0] > 0;
    c->total[0] += impulse[0];
    c->total[1] += impulse[1];
    c->moments[0] -= impulse[0] * (c->bend[0] + c->bend[1]);
    c->moments[1] += impulse[0] * (c->normal[0] + c->normal[1]);
    c->moments[2] += impulse[0] * scene->elapsed;
}

/* Stops the closed constraints from approaching. */
static void halt_closed(dpi_scene *scene, double duration) {
    dpi_constraints *all = &scene->constraints;
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        c->acts = c->closed;
        memcpy(c->wanted, c->speed, sizeof c->wanted);
    }
    dpi_find_impulses(all, duration, false, &scene->state.y[2]);
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        book_impulse(scene, c, c->impulse);
    }
}

/* The second phase of an impact. Friction brings the slip to 0 at the most. */
static void rebound(dpi_scene *scene, dpi_constraint *c) {
    double *rate = &scene->state.y[2];
    double impulse[2] = {c->restitution * c->impulse[0], 0};
    double pushed[2];
    double rubbed[2];
    dpi_respond(&scene->constraints, c, impulse, pushed);
    dpi_respond(&scene->constraints, c, (const double[2]){0, 1}, rubbed);
    const double slip = (dpi_dot(c->tangent, rate) + dpi_dot(c->tangent, pushed)) - c->speed[1];
    const double mobility = dpi_dot(c->tangent, rubbed);
    const double most = c->friction * impulse[0];
    impulse[1] = mobility > 0 ? lane_max(-most, lane_min(most, -slip / mobility)) : 0;
    for (int i = 0; i < 2; i++) {
        rate[i] += pushed[i] + impulse[1] * rubbed[i];
    }
    book_impulse(scene, c, impulse);
}

/* The impacts of this instant. A `jolt` of the pivot (m/s) makes nothing that lay still bounce. */
static void collide(dpi_scene *scene, const free_forces *forces, double step, double jolt) {
    dpi_constraints *all = &scene->constraints;
    dpi_constraint *const first = all->item + all->dry_count;
    dpi_constraint *const end = all->item + all->count;
    const double rate[2] = {scene->state.y[2], scene->state.y[3]};
    const double rounding = DPI_LEAST_DEPTH * all->length;
    bool strikes = false;
    for (dpi_constraint *c = first; c < end; c++) {
        const double approach = approach_of(c, rate);
        c->closed |= c->gap <= rounding + lane_max(approach, 0) * (ARRIVAL * step);
        strikes |= c->closed && approach > rounding * lane_largest(rate);
    }
    scene->struck[0] = scene->struck[1] = 0;
    if (!strikes) {
        return;
    }
    halt_closed(scene, 0);
    bool bounced = false;
    for (dpi_constraint *c = first; c < end; c++) {
        const double approach = approach_of(c, rate);
        const double slowest =
            STEPS_TO_FLY * (step * fabs(free_acceleration(c, rate, forces)) + jolt);
        if (c->impulse[0] > 0 && approach > lane_max(slowest, rounding * lane_largest(rate))) {
            c->hardest = lane_max(c->hardest, approach);
            scene->struck[c->link] +=
                c->surface == NULL ? (1 + c->restitution) * c->impulse[0] * c->normal[c->link] : 0;
            rebound(scene, c);
            bounced |= c->restitution > 0;
        }
    }
    if (bounced) {
        halt_closed(scene, 0);
    }
}

/* Leaves the places that fly out of the step, and ends it when the first of them arrives. */
static double until_arrival(dpi_scene *scene, const free_forces *forces, double step) {
    dpi_constraints *all = &scene->constraints;
    const double *rate = &scene->state.y[2];
    double h = INFINITY;
    for (dpi_constraint *c = all->item + all->dry_count; c < all->item + all->count; c++) {
        const double approach = approach_of(c, rate);
        const double acceleration = free_acceleration(c, rate, forces);
        const double square = approach * approach - 2 * acceleration * c->gap;
        c->acts = c->closed || approach <= STEPS_TO_FLY * step * fabs(acceleration);
        if (!c->acts && square > 0) {
            h = lane_min(h, lane_max(2 * c->gap / (approach + sqrt(square)), ARRIVAL * step));
        }
    }
    return h;
}

/* The first half of a step, and the move. It gives the mean rates. */
static void glide(dpi_scene *scene, const free_forces *forces, double h, double mean[4]) {
    dpi_constraints *all = &scene->constraints;
    const double *rate = &scene->state.y[2];
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        c->wanted[0] =
            c->speed[0] - (lane_max(c->gap, 0) / h + 0.5 * h * on_squares(c->bend, rate));
        c->wanted[1] = c->speed[1] + 0.5 * h * on_squares(c->normal, rate);
    }
    for (int i = 0; i < 2; i++) {
        mean[i] = rate[i] + 0.5 * h * forces->acceleration[i];
    }
    dpi_find_impulses(all, 0.5 * h, false, mean);
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        memcpy(c->first, c->impulse, sizeof c->first);
    }
    const double left = scene->frame->duration - scene->elapsed;
    dpi_state moved;
    dpi_move_state(&scene->state, (const double[4]){h * mean[0], h * mean[1], 0, 0}, &moved);
    dpi_arrange_scene(scene, &moved, NULL, h < left ? scene->elapsed + h : scene->frame->duration);
    dpi_lift_out(scene, h);
}

/* The trapezoid is exact for motors and springs. A formula's potential is taken as it is. */
static double applied_work(const dpi_scene *scene, const dpi_state *start,
                           const free_forces *before, const free_forces *after) {
    const dpi_model *model = &scene->model;
    const bool has_potential = dpi_has_potential(model) && model->traits.bounds_energy &&
                               !model->traits.depends_on_time && scene->frame->turn == 0;
    double work = 0;
    for (int i = 0; i < 2; i++) {
        const double turn = (scene->state.y[i] - start->y[i]) +
                            2 * DPI_PI * (scene->state.turns[i] - start->turns[i]);
        work += 0.5 * turn *
                (model->coefficients.inertia[i] * (before->applied[i] + after->applied[i]) -
                 (has_potential ? before->smooth[i] + after->smooth[i] : 0));
    }
    return has_potential ? work - dpi_energy_stored_since(scene, start) : work;
}

static dp_status count_step(dpi_scene *scene) {
    const dpi_frame *frame = scene->frame;
    const double most = lane_min(MOST_STEPS, frame->budget);
    if (++scene->steps <= most && lane_largest(&scene->state.y[2]) <= DPI_MAX_RATE) {
        return DP_OK;
    }
    return DPI_FAIL_AT(scene->failure, DP_ERROR_TOO_MANY_STEPS, frame->start_time,
                       "a frame of %.6g s among surfaces needs over %.0f steps%s", frame->duration,
                       most,
                       most < MOST_STEPS ? ", the budget" : ": it is too long, fast or stiff");
}

/* Finds a length of at most `step` that is accurate, and glides by it. */
static dp_status glide_accurately(dpi_scene *scene, const free_forces *before, double *step,
                                  double *h, double mean[4], free_forces *after) {
    const dpi_state start = scene->state;
    const dpi_pose pose = scene->pose;
    const double elapsed = scene->elapsed;
    const double left = scene->frame->duration - elapsed;
    for (;;) {
        DPI_TRY(count_step(scene));
        const double even = left / ceil(left / (STEP_SLACK * *step));
        *h = lane_min(until_arrival(scene, before, *step), even);
        glide(scene, before, *h, mean);
        const double guess[2] = {2 * mean[0] - start.y[2], 2 * mean[1] - start.y[3]};
        DPI_TRY(find_free_forces(scene, guess, after));
        const double error = *h * *h *
                             lane_max(fabs(after->acceleration[0] - before->acceleration[0]),
                                      fabs(after->acceleration[1] - before->acceleration[1]));
        const double turn = *h * (lane_largest(&start.y[2]) + lane_largest(guess));
        const double most = lane_min(MOST_ERROR, LEAST_ERROR + ERROR_PER_TURN * turn);
        if (error <= most && *h * lane_largest(mean) <= 2 * MOST_TURN) {
            *step *= error <= most / 8 ? 2 : 1;
            return DP_OK;
        }
        *step = 0.5 * *h;
        dpi_arrange_scene(scene, &start, &pose, elapsed);
    }
}

static double longest_step(const dpi_scene *scene, double step) {
    const double rate = lane_largest(&scene->state.y[2]);
    step = lane_min(step, scene->frame->duration);
    return rate * step > MOST_TURN ? MOST_TURN / rate : step;
}

/* `before` are the forces at its start, and `energy` the most that it may start with. */
static dp_status take_contact_step(dpi_scene *scene, const free_forces *before, double energy,
                                   double *step) {
    dpi_constraints *all = &scene->constraints;
    dpi_state start = scene->state;
    const bool may_stay =
        scene->is_still && dpi_scene_depth(scene) <= DPI_LEAST_DEPTH * all->length;
    free_forces after;
    double mean[4];
    double h = 0;
    *step = longest_step(scene, *step);
    DPI_TRY(glide_accurately(scene, before, step, &h, mean, &after));
    for (int i = 0; i < 2; i++) {
        scene->state.y[2 + i] = mean[i] + 0.5 * h * after.acceleration[i];
    }
    for (dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        book_impulse(scene, c, c->first);
        c->closed = c->first[0] > 0;
    }
    halt_closed(scene, 0.5 * h);
    scene->held = 0;
    for (dpi_constraint *c = all->item; c < all->item + all->count && c->surface == NULL; c++) {
        const double slip = approach_of(c, &scene->state.y[2]);
        const bool is_still = fabs(slip) <= DPI_LEAST_DEPTH * all->length * lane_largest(mean);
        scene->held |= (c->impulse[0] != 0 && is_still) << c->link;
    }
    collide(scene, &after, longest_step(scene, *step), 0);
    /* A link that is pinched, with no way out, would be pumped without bound by what pinches it. */
    const bool is_pinched = dpi_scene_depth(scene) > PINCH * all->length;
    const double work = (is_pinched ? lane_min(scene->work, 0) : scene->work) +
                        applied_work(scene, &start, before, &after);
    if (!dpi_limit_energy(scene, energy + work) && may_stay) {
        /* It overshot the height at which it turns back, so it turns back where it was. */
        start.y[2] = start.y[3] = 0;
        dpi_arrange_scene(scene, &start, NULL, scene->elapsed);
    }
    for (int v = 2; v < 4; v++) {
        scene->state.y[v] = lane_flush(scene->state.y[v]);
    }
    return scene->observer != NULL ? scene->observer(scene, scene->user) : DP_OK;
}

static bool may_end_inside(const dpi_scene *scene) {
    const dpi_constraints *all = &scene->constraints;
    bool may = scene->model.traits.has_own_rates;
    for (const dpi_constraint *c = all->item; c < all->item + all->count; c++) {
        may = may || (c->surface != NULL && c->gap < CLEARANCE * all->length * scene->steps);
    }
    return may;
}

dp_status dpi_take_frame(dpi_scene *scene) {
    if (!scene->is_near && !scene->is_touched) {
        return DP_OK;
    }
    const dpi_model *model = &scene->model;
    double *rate = &scene->state.y[2];
    memset(scene->start.carry, 0, sizeof scene->start.carry);
    dpi_arrange_scene(scene, &scene->start, NULL, 0);
    double jump[2];
    lane_jolt(&model->coefficients, model->parameters.value, scene->jolt, &scene->pose, jump);
    rate[0] += jump[0];
    rate[1] += jump[1];
    for (double step = scene->frame->duration; scene->elapsed < scene->frame->duration;) {
        const double energy = dpi_scene_energy(scene);
        const double before[2] = {rate[0], rate[1]};
        free_forces forces;
        scene->work = 0;
        DPI_TRY(find_free_forces(scene, rate, &forces));
        if (scene->steps == 0) {
            collide(scene, &forces, longest_step(scene, step), lane_largest(scene->jolt));
        }
        DPI_TRY(rate[0] != before[0] || rate[1] != before[1]
                    ? find_free_forces(scene, rate, &forces)
                    : DP_OK);
        DPI_TRY(take_contact_step(scene, &forces, energy, &step));
    }
    scene->is_near = may_end_inside(scene);
    return DP_OK;
}
