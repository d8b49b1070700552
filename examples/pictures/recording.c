#include "recording.h"

#include "../common/console.h"
#include "../common/run.h"
#include "plot.h"

#include <math.h>

enum { OVERVIEW_SAMPLES = 20000, LEAST_FRAMES = 200, MOST_FRAMES = 3000 };

/* How far the fastest link may turn between frames: in radians, or in amplitudes if it is small. */
static const double TURN_PER_FRAME = 0.15;

/* Output times do not alter the steps, so a replay follows the first run bit for bit. */
static recording record(const setup *flags, double end, size_t count) {
    const recording made = {allocate(count, sizeof(sample)), count, end};
    run replay = start_run(flags);
    replay.duration = end;
    for (size_t k = 0; k < count; k++) {
        run_to(&replay, end * ((double)k / (double)(count - 1)));
        dp_state state;
        dp_points points;
        double variation = 0;
        require(dp_get_state(replay.system, &state));
        require(dp_get_points(replay.system, &points));
        require(dp_get_energy_variation(replay.system, &variation));
        made.samples[k] = (sample){{state.theta1, state.theta2},
                                   {state.omega1, state.omega2},
                                   points.tip.x,
                                   points.tip.y,
                                   variation};
    }
    dp_destroy(replay.system);
    return made;
}

recording record_overview(const setup *flags, double end) {
    return record(flags, end, OVERVIEW_SAMPLES);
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
        return record(flags, overview->end * (MOST_FRAMES / frames), MOST_FRAMES + 1);
    }
    /* A short run has room for twice the frames, which rounds its sharpest turns. */
    return record(flags, overview->end,
                  (size_t)fmin(MOST_FRAMES, fmax(2 * frames, LEAST_FRAMES)) + 1);
}
