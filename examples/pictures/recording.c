#include "recording.h"

#include "../common/console.h"
#include "../common/run.h"
#include "../common/truth.h"
#include "plot.h"

#include <math.h>
#include <stdlib.h>

enum { OVERVIEW_SAMPLES = 20000, LEAST_FRAMES = 200, MOST_FRAMES = 3000 };

/* How far the fastest link may turn between frames: in radians, or in amplitudes if it is small. */
static const double TURN_PER_FRAME = 0.15;

static sample sample_of(const dp_system *system, double energy_variation) {
    const whole_state whole = state_now(system, DP_LAGRANGIAN);
    const dp_state state = whole.links;
    const double cart_x = find_further_state(system, "cart_x") < 0 ? 0 : whole.y[CART_X];
    dp_points points;
    require(dp_get_points(system, &points));
    return (sample){{state.theta1, state.theta2},
                    {state.omega1, state.omega2},
                    cart_x,
                    cart_x + points.tip.x,
                    points.tip.y,
                    energy_variation};
}

/* Output times do not alter the steps, so a replay follows the first run bit for bit. */
static recording record(const setup *flags, double end, bool is_exact, size_t count) {
    const recording made = {allocate(count, sizeof(sample)), count, end, is_exact};
    double *times = allocate(count, sizeof *times);
    for (size_t k = 0; k < count; k++) {
        times[k] = end * ((double)k / (double)(count - 1));
    }
    dp_state *truth = is_exact ? find_true_states(flags, count, times) : NULL;
    run replay = start_run(flags);
    replay.duration = end;
    dp_energy first;
    require(dp_get_energy(replay.system, &first));
    for (size_t k = 0; k < count; k++) {
        double variation = 0;
        if (truth) {
            dp_energy energy;
            pose_pendulum(replay.system, times[k], &truth[k]);
            require(dp_get_energy(replay.system, &energy));
            variation = energy.above_rest - first.above_rest;
        } else {
            run_to(&replay, times[k]);
            require(dp_get_energy_variation(replay.system, &variation));
        }
        made.samples[k] = sample_of(replay.system, variation);
    }
    dp_destroy(replay.system);
    free(truth);
    free(times);
    return made;
}

recording record_overview(const setup *flags, double end, bool is_exact) {
    return record(flags, end, is_exact, OVERVIEW_SAMPLES);
}

recording record_film(const setup *flags, const recording *overview) {
    double frame_rate = 0;
    for (int link = 0; link < 2; link++) {
        range angles = empty_range();
        double top_rate = 0;
        for (size_t k = 0; k < overview->count; k++) {
            widen(&angles, overview->samples[k].theta[link]);
            top_rate = fmax(top_rate, fabs(overview->samples[k].omega[link]));
        }
        const double amplitude = fmin(1, (angles.high - angles.low) / 2);
        if (amplitude > 0) {
            frame_rate = fmax(frame_rate, top_rate / amplitude / TURN_PER_FRAME);
        }
    }
    const double frames = ceil(frame_rate * fabs(overview->end));
    if (frames > MOST_FRAMES) {
        return record(flags, overview->end * (MOST_FRAMES / frames), overview->is_exact,
                      MOST_FRAMES + 1);
    }
    /* A short run has room for twice the frames, which rounds its sharpest turns. */
    return record(flags, overview->end, overview->is_exact,
                  (size_t)fmin(MOST_FRAMES, fmax(2 * frames, LEAST_FRAMES)) + 1);
}
