/* One pendulum in one carried frame, among its surfaces. Everything is in the pivot's frame. */
#ifndef DPI_SURFACES_SCENE_H
#define DPI_SURFACES_SCENE_H

#include "base/failure.h"
#include "model/observables.h"
#include "surfaces/impulses.h"

/* A depth below this share of the pendulum's length is rounding. */
#define DPI_LEAST_DEPTH 1e-9

/* What the caller asks for. */
typedef struct {
    double move[2];
    double turn;
    double start_time;
    double duration;
    double budget; /* Of steps. */
    size_t surface_count;
    const dp_surface *surfaces;
} dpi_frame;

typedef struct dpi_scene {
    const dpi_frame *frame;
    dp_failure *failure;
    dpi_model model; /* With the pivot's velocity in this frame, and the torso as it now stands. */
    double jolt[2];  /* The change of that velocity. */
    double upright[3]; /* The parameters that turn with the torso, at the frame's start. */
    dpi_state start;
    dpi_state state;
    dpi_pose pose;
    double elapsed;
    double work;     /* That of the moving surfaces and the torso, in the step so far. */
    bool is_near;    /* A surface is within reach; after the steps, of where they ended. */
    bool is_still;   /* No surface comes or goes, and the torso does not turn. */
    bool is_touched; /* A surface or the torso has acted, so the frame is of the game's kind. */
    int32_t steps;
    /* Of the latest step: the joints that it held, one bit each, and the impacts on their stops. */
    int32_t held;
    double struck[2];
    /* May be NULL. It is called after each step. */
    dp_status (*observer)(const struct dpi_scene *scene, void *user);
    void *user;
    dpi_constraints constraints;
} dpi_scene;

/* arguments.c */

/* The ids of the parameters that turn with the torso. */
static const int32_t dpi_torso_parameters[3] = {DP_MIN1, DP_MAX1, DP_REST1};

/* Whether one of them has any effect in this model. */
bool dpi_feels_parameter(const dpi_model *model, int32_t id);

/* Checks a frame, whose duration is positive, and begins it from `state`. The scene's `model` is
 * the pendulum's, with this `velocity` of its pivot in the frame before. */
dp_status dpi_begin_scene(dpi_scene *scene, const dpi_frame *frame, const dpi_state *state,
                          const double velocity[2], dp_failure *failure);

/* scene.c */

/* Lists the stops, the dry joints, and the places that can reach a surface. */
void dpi_list_constraints(dpi_scene *scene);

/* Stands the scene at `state`, `elapsed` into the frame. `pose` is the state's, or NULL. */
void dpi_arrange_scene(dpi_scene *scene, const dpi_state *state, const dpi_pose *pose,
                       double elapsed);

/* The sum of the depths of the places that are inside a surface. */
double dpi_scene_depth(const dpi_scene *scene);

/* Turns the links out of the surfaces, as far as they can calmly go in `duration`. The rates stay.
 */
void dpi_lift_out(dpi_scene *scene, double duration);

/* The kinetic energy, and the potential of gravity and the other steady forces. */
double dpi_scene_energy(const dpi_scene *scene);

/* What the springs and a formula's potential have taken up since `start`. */
double dpi_energy_stored_since(const dpi_scene *scene, const dpi_state *start);

/* Slows the links to bring the energy down to `most`. False if even halting them does not. */
bool dpi_limit_energy(dpi_scene *scene, double most);

/* frame.c: takes the frame in the game's way, if anything is near enough to act. */
dp_status dpi_take_frame(dpi_scene *scene);

/* outcome.c */

/* Ends a frame that nothing touched at `state`, where the method has taken it. If that grazed a
 * surface after all, and ended inside, the scene is lifted out and counts as touched. */
void dpi_end_free_frame(dpi_scene *scene, const dpi_state *state);

/* Sets every number of the outputs to `value`. Either may be NULL, here and below. */
void dpi_fill_outcome(double value, size_t surface_count, dp_touch *touches,
                      double pivot_impulse[2]);

dp_status dpi_report_frame(const dpi_scene *scene, dp_touch *touches, double pivot_impulse[2]);

#endif
