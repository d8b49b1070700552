/* Prints a snapshot of today's format that uses a formula, contact and a carried pivot. */
#include "../support/scenes.h"

#include <stdio.h>

int main(void) {
    dp_system *system = new_system_with_code(NO_CODE);
    const int32_t ids[] = {DP_SPRING2, DP_ARMATURE1, DP_DRY1, DP_MIN2, DP_MAX2, DP_RESTITUTION};
    must(dp_set_state(system, &(dp_state){1, 1, 0, 9}));
    must(dp_set_formula(system, "a = 4; torque1 = max(0, a*sin(9*t))"));
    must(dp_set_parameters(system, 6, ids, (const double[]){3, 0.1, 0.5, -0.5, 0.5, 0.6}));
    must(dp_add_contact_event(system, DP_IMPACT | DP_STICK, DP_CONTINUE, NULL));
    must(dp_carry(system, 0.1, 0, 0.2));
    const snapshot saved = snapshot_of(system);
    dp_destroy(system);
    return fwrite(saved.bytes, saved.size, 1, stdout) != 1;
}
