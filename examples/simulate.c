/* dp-simulate: how does this pendulum move? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
#include "common/truth.h"
#include "pictures/motion_svg.h"

#include <math.h>
#include <stdlib.h>

static const char SUMMARY[] =
    "Usage: dp-simulate [FLAGS]\n\n"
    "Runs a double pendulum, and prints its angles, rates, momenta, positions and energies\n"
    "as CSV. A cart's and a formula's states follow; the positions count from the pivot.\n"
    "A negative --duration runs backward.";

static const char HEADER[] =
    "t,theta1,theta2,omega1,omega2,p1,p2,x1,y1,x2,y2,kinetic,potential,energy";

static const double MAX_ROWS = 1e9;
static const double MAX_EXACT_ROWS = 1e7; /* They are all held in memory. */

/* How many rows follow the first. */
static long count_intervals(double duration, const flag *interval, double most) {
    if (interval->value <= 0) {
        refuse("--interval must be positive%s, not '%s'",
               duration < 0 ? ", also in a backward run" : "", interval->text);
    }
    /* 0.07 / 0.01 rounds to just above 7, and must not earn an eighth row. */
    const double intervals = ceil(fabs(duration) / interval->value * (1 - 1e-14));
    if (intervals > most) {
        refuse("--duration %g at --interval %g makes more than the limit of %.0f rows", duration,
               interval->value, most);
    }
    return duration == 0 ? 0 : (long)fmax(1, intervals);
}

/* Prints the current row, and returns its time. */
static double print_moment(const dp_system *system) {
    double t = 0;
    dp_state state;
    const whole_state canonical = state_now(system, DP_HAMILTONIAN);
    dp_points points;
    dp_energy energy;
    require(dp_get_time(system, &t));
    require(dp_get_state(system, &state));
    require(dp_get_points(system, &points));
    require(dp_get_energy(system, &energy));
    const double row[] = {t,
                          state.theta1,
                          state.theta2,
                          state.omega1,
                          state.omega2,
                          canonical.y[2],
                          canonical.y[3],
                          points.elbow.x,
                          points.elbow.y,
                          points.tip.x,
                          points.tip.y,
                          energy.kinetic,
                          energy.potential,
                          energy.total};
    print_with_further_states(COUNT(row), row, system);
    return t;
}

static double time_of_row(long k, long intervals, double interval, double duration) {
    return k == 0 ? 0 : k < intervals ? copysign((double)k * interval, duration) : duration;
}

/* Returns the time at which the run ended. */
static double print_run(const setup *flags, long intervals, double interval, bool stops_at_flip) {
    const double duration = flags->duration.value;
    run motion = start_run(flags);
    witness second = call_witness(flags);
    if (stops_at_flip) {
        require(dp_add_flip_event(motion.system, DP_EITHER, DP_STOP, NULL));
    }
    note_doubtful_flags(flags);
    note_flags_unused_by_method(flags);

    print_header(HEADER, motion.system);
    double end = print_moment(motion.system);
    bool flipped = false;
    for (long k = 1; k <= intervals && !flipped; k++) {
        flipped = !run_to(&motion, time_of_row(k, intervals, interval, duration));
        end = print_moment(motion.system);
        consult_witness(&second, motion.system);
    }
    finish_printing();

    if (flipped) {
        dp_hit flip;
        require(dp_get_hit(motion.system, &flip));
        note("link %d flipped at t = %.17g s", (int)flip.link, flip.t);
    } else if (stops_at_flip) {
        note("no flip by t = %g s", duration);
    }
    finish_run(&motion);
    dismiss_witness(&second, flags);
    return end;
}

static double print_true_run(const setup *flags, long intervals, double interval) {
    const size_t rows = (size_t)intervals + 1;
    double *times = allocate(rows, sizeof *times);
    for (long k = 0; k <= intervals; k++) {
        times[k] = time_of_row(k, intervals, interval, flags->duration.value);
    }
    dp_state *states = find_true_states(flags, rows, times);
    note_doubtful_flags(flags);
    const flag *unused[] = {&flags->method, &flags->formulation, &flags->tol,
                            &flags->dt,     &flags->max_step,    &flags->crawl_limit};
    for (size_t i = 0; i < COUNT(unused); i++) {
        note_unused(unused[i], "--exact chooses its own steps and precision");
    }

    dp_system *system = create_pendulum(flags);
    print_header(HEADER, system);
    for (size_t k = 0; k < rows; k++) {
        pose_pendulum(system, times[k], &states[k]);
        print_moment(system);
    }
    finish_printing();
    dp_destroy(system);
    free(states);
    free(times);
    return flags->duration.value;
}

int main(int argc, char **argv) {
    flag interval = {.name = "interval",
                     .help = "time between rows, s; it does not affect the motion [0.01]",
                     .kind = FLAG_TIME,
                     .value = 0.01};
    flag stop_at_flip = {.name = "stop-at-flip",
                         .help = "end when either link first passes the upright",
                         .kind = FLAG_SWITCH};
    flag exact = {.name = "exact",
                  .help = "the true motion, to the last digit however chaotic it is; slow",
                  .kind = FLAG_SWITCH};
    flag svg = {.name = "svg", .help = "also draw the run, animated", .kind = FLAG_FILE};
    flag *own[] = {&interval, &stop_at_flip, &exact, &svg};
    setup flags;
    set_program_name("dp-simulate");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);

    const bool is_exact = exact.text != NULL;
    const long intervals =
        count_intervals(flags.duration.value, &interval, is_exact ? MAX_EXACT_ROWS : MAX_ROWS);
    if (is_exact && stop_at_flip.text) {
        refuse("--stop-at-flip does not go with --exact, which has no events");
    }
    if (svg.text) {
        check_outfile(&svg);
    }
    const double end =
        is_exact ? print_true_run(&flags, intervals, interval.value)
                 : print_run(&flags, intervals, interval.value, stop_at_flip.text != NULL);
    if (svg.text) {
        write_motion_svg(&svg, &flags, end, is_exact);
    }
    return 0;
}
