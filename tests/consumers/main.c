/* A user's first program. It prints theta1 of the default pendulum after 10 s. */
#include <dpend/dpend.h>

#include <stdio.h>

int main(void) {
    dp_system *system = NULL;
    dp_state state;
    if (dp_create(NULL, &system, 0, NULL) != DP_OK || dp_advance_to(system, 10) != DP_OK ||
        dp_get_state(system, &state) != DP_OK) {
        return 1;
    }
    printf("%.17g\n", state.theta1);
    return dp_destroy(system);
}
