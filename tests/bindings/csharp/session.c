/* The session of frozen/Session.cs, played in C. It writes what it reads back, then a snapshot. */
#include "scenes.h"

#include <stdio.h>

static void play_frame(dp_system *system, int frame) {
    if (frame % 500 == 0) {
        must(dp_apply_impulse(system, 2, 0.5, 1.5, -0.25));
        must(dp_set_parameter(system, DP_PIVOT_AX, frame / 8192.0));
    }
    dp_status status = dp_advance_by(system, 1.0 / 60);
    while (status > 0) {
        status = dp_resume(system);
    }
    must(status);
}

int main(void) {
    dp_system *system = new_system_with_code(NO_CODE);
    for (int32_t id = 0; id <= DP_PIVOT_AY; id++) {
        must(dp_set_parameter(system, id, SCENE_MODEL[id]));
    }
    struct {
        dp_state poses[2];
        dp_state state;
        dp_points points;
        dp_energy energy;
        dp_reactions reactions;
        dp_hit hit;
    } read;
    must(dp_set_shape(system, DP_SHAPE_RODS));
    must(dp_set_option(system, DP_OPTION_BUDGET, 2));
    must(dp_solve_tip(system, 0.5, 1.25, read.poses));
    must(dp_set_state(system, &read.poses[1]));
    must(dp_set_time(system, -3));
    must(dp_add_angle_event(system, 2, 0.125, DP_FALLING, DP_STOP, NULL));
    for (int frame = 0; frame < 12000; frame++) {
        play_frame(system, frame);
    }
    must(dp_get_state(system, &read.state));
    must(dp_get_points(system, &read.points));
    must(dp_get_energy(system, &read.energy));
    must(dp_get_reactions(system, &read.reactions));
    must(dp_get_hit(system, &read.hit));
    const snapshot saved = snapshot_of(system);
    dp_destroy(system);
    fwrite(&read, sizeof read, 1, stdout);
    fwrite(saved.bytes, saved.size, 1, stdout);
    return fclose(stdout) != 0;
}
