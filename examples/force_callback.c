/* How do I add a force of my own? Here a spring ties the tip to a hook in the ceiling. Gravity and
 * the spring are both conservative, so the last column, which counts both, stays constant. */
#include <dpend/dpend.h>

#include <stdio.h>

typedef struct spring {
    const dp_system *system;
    double hook_x, hook_y; /* m */
    double stiffness;      /* N/m; the spring has no length at rest */
} spring;

static int32_t pull_tip(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    const spring *tie = user;
    /* Use the state that is passed in: it is a trial state, not the system's own. */
    dp_points points;
    if (dp_points_of(tie->system, 1, state, &points) != DP_OK) {
        return 1;
    }
    load->fx2 = tie->stiffness * (tie->hook_x - points.tip.x);
    load->fy2 = tie->stiffness * (tie->hook_y - points.tip.y);
    return dp_get_parameter(tie->system, DP_L2, &load->at2); /* At the tip, not the centre. */
}

static void print_row(double t, const spring *tie) {
    dp_points points;
    dp_energy energy;
    dp_get_points(tie->system, &points);
    dp_get_energy(tie->system, &energy);
    const double dx = points.tip.x - tie->hook_x;
    const double dy = points.tip.y - tie->hook_y;
    const double stored = tie->stiffness * (dx * dx + dy * dy) / 2;
    printf("%g,%.17g,%.17g,%.17g,%.17g\n", t, points.tip.x, points.tip.y, energy.total,
           energy.total + stored);
}

int main(void) {
    dp_system *system = NULL;
    if (dp_create(NULL, &system, 0, NULL) != DP_OK) {
        return 1;
    }
    spring tie = {.system = system, .hook_x = 1.5, .hook_y = 0.5, .stiffness = 4};
    dp_status status = dp_set_shape(system, DP_SHAPE_RODS);
    if (status == DP_OK) {
        status = dp_add_force(system, pull_tip, &tie, NULL);
    }

    puts("t,x2,y2,energy,energy_with_spring");
    for (int t = 0; t <= 10 && status == DP_OK; t++) {
        status = dp_advance_to(system, t);
        if (status == DP_OK) {
            print_row(t, &tie);
        }
    }
    if (status != DP_OK) {
        fprintf(stderr, "%s\n", dp_get_message(system));
    }
    dp_destroy(system);
    return status != DP_OK;
}
