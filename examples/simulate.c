/* dp-simulate: how does this pendulum move? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
#include "pictures/motion_svg.h"

#include <math.h>

static const char SUMMARY[] =
    "Usage: dp-simulate [FLAGS]\n\n"
    "Runs a double pendulum, and prints its angles, rates, momenta, positions and energies\n"
    "as CSV. A negative --duration runs backward.";

static const double MAX_ROWS = 1e9;

/* How many rows follow the first. */
static long count_intervals(double duration, const flag *interval) {
    if (interval->value <= 0) {
        refuse("--interval must be positive%s, not '%s'",
               duration < 0 ? ", also in a backward run" : "", interval->text);
    }
    /* 0.07 / 0.01 rounds to just above 7, and must not earn an eighth row. */
    const double intervals = ceil(fabs(duration) / interval->value * (1 - 1e-14));
    if (intervals > MAX_ROWS) {
        refuse("--duration %g at --interval %g makes more than the limit of %.0f rows", duration,
               interval->value, MAX_ROWS);
    }
    return duration == 0 ? 0 : (long)fmax(1, intervals);
}

/* Prints the current row, and returns its time. */
static double print_moment(const dp_system *system) {
    double t = 0;
    dp_state state;
    dp_canonical canonical;
    dp_points points;
    dp_energy energy;
    require(dp_get_time(system, &t));
    require(dp_get_state(system, &state));
    require(dp_get_canonical(system, &canonical));
    require(dp_get_points(system, &points));
    require(dp_get_energy(system, &energy));
    const double row[] = {t,
                          state.theta1,
                          state.theta2,
                          state.omega1,
                          state.omega2,
                          canonical.p1,
                          canonical.p2,
                          points.elbow.x,
                          points.elbow.y,
                          points.tip.x,
                          points.tip.y,
                          energy.kinetic,
                          energy.potential,
                          energy.total};
    print_row(COUNT(row), row);
    return t;
}

int main(int argc, char **argv) {
    flag interval = {.name = "interval",
                     .help = "time between rows, s; it does not affect the motion [0.01]",
                     .kind = FLAG_TIME,
                     .value = 0.01};
    flag stop_at_flip = {.name = "stop-at-flip",
                         .help = "end when either link first passes the upright",
                         .kind = FLAG_SWITCH};
    flag svg = {.name = "svg", .help = "also draw the run, animated", .kind = FLAG_FILE};
    flag *own[] = {&interval, &stop_at_flip, &svg};
    setup flags;
    set_program_name("dp-simulate");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);

    const double duration = flags.duration.value;
    const long intervals = count_intervals(duration, &interval);
    run motion = start_run(&flags);
    if (stop_at_flip.text) {
        require(dp_add_flip_event(motion.system, DP_EITHER, DP_STOP, NULL));
    }
    if (svg.text) {
        check_outfile(&svg);
    }
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);

    print_text("t,theta1,theta2,omega1,omega2,p1,p2,x1,y1,x2,y2,kinetic,potential,energy\n");
    double end = print_moment(motion.system);
    bool flipped = false;
    for (long k = 1; k <= intervals && !flipped; k++) {
        const double t = k < intervals ? copysign((double)k * interval.value, duration) : duration;
        flipped = !run_to(&motion, t);
        end = print_moment(motion.system);
    }
    finish_printing();

    if (flipped) {
        dp_hit flip;
        require(dp_get_hit(motion.system, &flip));
        note("link %d flipped at t = %.17g s", (int)flip.link, flip.t);
    } else if (stop_at_flip.text) {
        note("no flip by t = %g s", duration);
    }
    finish_run(&motion);
    if (svg.text) {
        write_motion_svg(&svg, &flags, end);
    }
    return 0;
}
