/* How do I plug in an integrator of my own? Here is the 3(2) pair of Bogacki and Shampine (1989).
 * It only attempts steps: the library chooses their length, and does the output and events. */
#include <dpend/dpend.h>

#include <stdio.h>

enum { STAGES = 4 };

static const double NODES[STAGES] = {0, 1.0 / 2, 3.0 / 4, 1};
static const double WEIGHTS[STAGES][STAGES] = {
    {0}, {1.0 / 2}, {0, 3.0 / 4}, {2.0 / 9, 1.0 / 3, 4.0 / 9}};
static const double ERROR_WEIGHTS[STAGES] = {-5.0 / 72, 1.0 / 12, 1.0 / 9, -1.0 / 8};

static int32_t bogacki_shampine(dp_attempt *attempt, void *user) {
    (void)user;
    double slopes[STAGES][4];
    for (int stage = 0; stage < STAGES; stage++) {
        /* The last stage is at the end of the step, so it leaves the step's change behind. */
        double y[4];
        for (int i = 0; i < 4; i++) {
            attempt->change[i] = 0;
            for (int earlier = 0; earlier < stage; earlier++) {
                attempt->change[i] += attempt->h * WEIGHTS[stage][earlier] * slopes[earlier][i];
            }
            y[i] = attempt->y[i] + attempt->change[i];
        }
        const double t = attempt->t + NODES[stage] * attempt->h;
        const dp_status status = dp_attempt_derivative(attempt, t, y, slopes[stage]);
        if (status != DP_OK) {
            return status;
        }
    }
    for (int i = 0; i < 4; i++) {
        attempt->error[i] = 0;
        for (int stage = 0; stage < STAGES; stage++) {
            attempt->error[i] += attempt->h * ERROR_WEIGHTS[stage] * slopes[stage][i];
        }
    }
    return DP_OK;
}

int main(void) {
    const dp_integrator method = {.size = sizeof method,
                                  .control = DP_CONTROL_ERROR_ESTIMATE,
                                  .error_order = 3,
                                  .attempt = bogacki_shampine};
    dp_system *system = NULL;
    if (dp_create(NULL, &system, 0, NULL) != DP_OK) {
        return 1;
    }
    const int failed = dp_set_integrator(system, &method, NULL) < 0 ||
                       dp_set_option(system, DP_OPTION_TOLERANCE, 1e-10) < 0 ||
                       dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL) < 0 ||
                       dp_advance_to(system, 10) < 0;
    if (failed) {
        fprintf(stderr, "%s\n", dp_get_message(system));
    } else {
        double t = 0;
        uint64_t steps = 0;
        dp_get_time(system, &t);
        dp_get_count(system, DP_COUNT_STEPS, &steps);
        printf("first_flip,steps\n%.17g,%lu\n", t, (unsigned long)steps);
    }
    dp_destroy(system);
    return failed;
}
