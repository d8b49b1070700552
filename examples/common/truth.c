#include "truth.h"

#include "console.h"

#include <math.h>

/* An error that shows in a picture, rad. */
static const double VISIBLE_ERROR = 0.1;

/* As accurate as the default, with other steps. */
static const double TWIN_TOLERANCE = 4e-15;

enum { SPARE_STEPS = 10000, LOOKS_FOR_THE_HORIZON = 1000 };

static int32_t show_share(double done, void *user) {
    (void)user;
    show_progress(done);
    return 0;
}

dp_state *find_true_states(const setup *flags, size_t count, const double *times) {
    dp_system *system = create_pendulum(flags);
    dp_state *states = allocate(count, sizeof *states);
    require(dp_set_monitor(system, show_share, NULL));
    if (dp_exact(system, count, times, states) != DP_OK) {
        refuse("--exact: %s", latest_cause());
    }
    dp_destroy(system);
    return states;
}

void pose_pendulum(dp_system *system, double t, const dp_state *state) {
    require(dp_set_time(system, t));
    require(dp_set_state(system, state));
}

witness call_witness(const setup *flags) {
    witness second = {create_pendulum(flags), NAN};
    if (dp_exact(second.twin, 0, NULL, NULL) != DP_OK) {
        dp_destroy(second.twin);
        return (witness){NULL, NAN};
    }
    require(dp_set_method(second.twin, "taylor"));
    require(dp_set_option(second.twin, DP_OPTION_MAX_STEP, INFINITY));
    require(dp_set_option(second.twin, DP_OPTION_TOLERANCE,
                          flags->tol.text ? 2.2e-16 : TWIN_TOLERANCE));
    return second;
}

void consult_witness(witness *second, const dp_system *system) {
    if (!second->twin) {
        return;
    }
    double t = 0;
    uint64_t steps = 0;
    dp_state own;
    dp_state other;
    require(dp_get_time(system, &t));
    require(dp_get_state(system, &own));
    /* The twin must not take much longer than the run itself. */
    require(dp_get_count(system, DP_COUNT_STEPS, &steps));
    require(dp_set_option(second->twin, DP_OPTION_BUDGET, 2 * (double)steps + SPARE_STEPS));
    const bool kept_up = dp_advance_to(second->twin, t) == DP_OK;
    require(dp_get_state(second->twin, &other));
    if (kept_up &&
        fmax(fabs(own.theta1 - other.theta1), fabs(own.theta2 - other.theta2)) > VISIBLE_ERROR) {
        second->parted_by = t;
    }
    if (!kept_up || !isnan(second->parted_by)) {
        dp_destroy(second->twin);
        second->twin = NULL;
    }
}

void dismiss_witness(witness *second, const setup *flags) {
    dp_destroy(second->twin);
    second->twin = NULL;
    if (isnan(second->parted_by)) {
        return;
    }
    /* The rows may lie far apart, so a replay looks more often. */
    witness closer = call_witness(flags);
    dp_system *replay = create_pendulum(flags);
    for (int look = 1; look <= LOOKS_FOR_THE_HORIZON && closer.twin; look++) {
        require(dp_advance_to(replay, second->parted_by * look / LOOKS_FOR_THE_HORIZON));
        consult_witness(&closer, replay);
    }
    note("warning: the run outlasts its horizon. By t = %.3g s its error has grown to %g rad, so "
         "later rows are not the true motion from this start; --exact gives that",
         isnan(closer.parted_by) ? second->parted_by : closer.parted_by, VISIBLE_ERROR);
    dp_destroy(closer.twin);
    dp_destroy(replay);
}
