/* A game's loop, which link-time optimisation is keen to inline the library into. It prints the
 * exact end of a chaotic run. */
#include <dpend/dpend.h>

#include <stdio.h>

int main(void) {
    dp_system *system = NULL;
    dp_status status = dp_create(NULL, &system, 0, NULL);
    status |= dp_set_parameters(system, 2, (int32_t[]){DP_L1, DP_M2}, (double[]){1.1, 0.7});
    for (int frame = 0; frame < 3600; frame++) {
        status |= dp_advance_by(system, 1.0 / 60);
        if (frame % 100 == 30) {
            status |= dp_apply_impulse(system, 2, 0.7, 0.1, -0.05);
        }
    }
    dp_state state = {0};
    dp_energy energy = {0};
    status |= dp_get_state(system, &state);
    status |= dp_get_energy(system, &energy);
    printf("%a %a %a\n", state.theta1, state.omega2, energy.total);
    return (status | dp_destroy(system)) != DP_OK;
}
