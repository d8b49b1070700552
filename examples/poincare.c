/* dp-poincare: where does the motion cross the section theta1 = 0, omega1 > 0? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
#include "pictures/section_svg.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const char SUMMARY[] =
    "Usage: dp-poincare [FLAGS]\n\n"
    "Prints, as CSV, each crossing of theta1 = 0 (modulo a turn) with omega1 > 0.\n"
    "With --period it prints the state once a period of a drive instead.\n"
    "With --energy or --orbits it covers the whole section at one energy: it chooses the starts,\n"
    "runs each for --duration (by default 1000 s here), and adds the column orbit.";

enum { MAX_DOTS = 100000, MAX_ORBITS = 1000, WHOLE_SECTION_DURATION = 1000 };

static const double MAX_PERIODS = 1e9;

typedef struct section {
    dp_state *starts; /* NULL for the single orbit from the flags' start. */
    size_t orbits;
    section_labels labels;
    double middle; /* A wrapped picture takes theta2 to within half a turn of this. */
    dot *dots;
    size_t dot_count, crossings;
} section;

/* Advances to the crossing that follows `found` others, or returns false if there is none. */
static bool reach_crossing(run *motion, double period, size_t found) {
    if (period == 0) {
        return !run_to(motion, motion->duration);
    }
    /* 3 * 0.1 rounds to just above 0.3, and must still count. */
    const double t = (double)(found + 1) * period;
    return t * (1 - 1e-14) <= fabs(motion->duration) &&
           run_to(motion, copysign(t, motion->duration));
}

/* Prints an orbit's crossings, and keeps the first ones, up to its share of the picture. */
static void follow_orbit(run *motion, size_t orbit, section *plane) {
    for (size_t found = 0; reach_crossing(motion, plane->labels.period, found); found++) {
        double t = 0;
        dp_state state;
        const whole_state canonical = state_now(motion->system, DP_HAMILTONIAN);
        require(dp_get_time(motion->system, &t));
        require(dp_get_state(motion->system, &state));
        const double row[] = {t,
                              state.theta1,
                              state.theta2,
                              state.omega1,
                              state.omega2,
                              canonical.y[2],
                              canonical.y[3],
                              (double)orbit};
        print_with_further_states(COUNT(row) - !plane->starts, row, motion->system);
        plane->crossings++;
        if (found < MAX_DOTS / plane->orbits) {
            const double wrapped = plane->middle + remainder(state.theta2 - plane->middle, 2 * PI);
            plane->dots[plane->dot_count++] =
                (dot){plane->labels.wrapped ? wrapped : state.theta2, canonical.y[3], orbit};
        }
    }
}

/* For the caller to free. The search shows no progress, so it is kept short, and to the fastest
 * method. */
static dp_state *choose_starts(const setup *flags, const flag *energy, size_t count) {
    if (flags->parameters[DP_MIN1].value > 0 || flags->parameters[DP_MAX1].value <= 0) {
        refuse("--min1, --max1: the orbits start by swinging through theta1 = 0, which the stops "
               "forbid");
    }
    dp_system *system = create_pendulum(flags);
    require(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 1));
    require(dp_set_method(system, "auto"));
    const double duration =
        fmax(DBL_EPSILON, fmin(fabs(flags->duration.value), WHOLE_SECTION_DURATION));
    dp_section_box box;
    const dp_status bounded = dp_section_bounds(system, energy->value, &box);
    if (bounded != DP_OK && bounded != DP_ERROR_UNSUPPORTED) {
        dp_energy now;
        require(dp_get_energy(system, &now));
        dp_destroy(system);
        refuse("--%s: an energy of %.10g J is too low to swing through theta1 = 0, or is out of "
               "range; this pendulum rests at %.10g J, with zero at the pivot's height",
               energy->text ? "energy" : "orbits", energy->value, now.total - now.above_rest);
    }
    dp_state *starts = allocate(count, sizeof *starts);
    const dp_status status = dp_section_starts(system, energy->value, duration, count, starts);
    if (status != DP_OK) {
        dp_destroy(system);
        free(starts);
        if (status == DP_ERROR_UNSUPPORTED) {
            refuse("--%s: %s", energy->text ? "energy" : "orbits", latest_cause());
        }
        fail("found no starts for the section: %s", latest_cause());
    }
    dp_destroy(system);
    return starts;
}

static void check_period(const flag *period, double duration) {
    if (period->value <= 0) {
        refuse("--period must be positive, not '%s'", period->text);
    }
    if (fabs(duration) > MAX_PERIODS * period->value) {
        refuse("--duration %g at --period %g makes more than the limit of %.0f rows", duration,
               period->value, MAX_PERIODS);
    }
}

static void note_unused_start(const setup *flags) {
    const flag *start[] = {&flags->theta1, &flags->theta2, &flags->omega1, &flags->omega2};
    for (size_t i = 0; i < COUNT(start); i++) {
        note_unused(start[i], "--energy chooses the starts");
    }
}

static void draw(const flag *svg, section *plane, double energy, double duration) {
    snprintf(plane->labels.caption, sizeof plane->labels.caption,
             "E = %.6g J at the start; %d orbit%s of %g s; %d %s", energy, (int)plane->orbits,
             plane->orbits == 1 ? "" : "s", fabs(duration), (int)plane->dot_count,
             plane->dot_count < plane->crossings ? "of the crossings" : "crossings");
    write_section_svg(svg, &plane->labels, plane->dot_count, plane->dots);
}

int main(int argc, char **argv) {
    flag energy = {.name = "energy",
                   .help = "total energy of the whole section, J [that of the start]"};
    flag orbits = {.name = "orbits",
                   .help = "how many orbits cover the whole section [40]",
                   .kind = FLAG_COUNT,
                   .value = 40,
                   .most = MAX_ORBITS};
    flag period = {.name = "period",
                   .help = "take the section once every period of a drive, s",
                   .kind = FLAG_TIME};
    flag svg = {.name = "svg", .help = "also draw p2 against theta2", .kind = FLAG_FILE};
    flag *own[] = {&energy, &orbits, &period, &svg};
    setup flags;
    set_program_name("dp-poincare");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);

    const bool whole = energy.text || orbits.text;
    if (whole && !flags.duration.text) {
        flags.duration.value = WHOLE_SECTION_DURATION;
    }
    flags.chooses_starts = energy.text != NULL;
    run motion = start_run(&flags);
    if (period.text) {
        check_period(&period, flags.duration.value);
    } else {
        require(dp_add_angle_event(motion.system, 1, 0, DP_RISING, DP_STOP, NULL));
    }
    if (!energy.text) {
        dp_energy start;
        require(dp_get_energy(motion.system, &start));
        energy.value = start.total;
    }
    if (svg.text) {
        check_outfile(&svg);
    }
    section plane = {
        .starts = whole ? choose_starts(&flags, &energy, (size_t)orbits.value) : NULL,
        .orbits = whole ? (size_t)orbits.value : 1,
        .labels = {.period = period.value, .wrapped = flags.parameters[DP_SPRING2].value == 0},
        .dots = allocate(MAX_DOTS, sizeof(dot))};
    dp_section_box box;
    if ((whole || svg.text) && dp_section_bounds(motion.system, energy.value, &box) == DP_OK) {
        plane.middle = (box.theta2_min + box.theta2_max) / 2;
    }
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);
    if (energy.text) {
        note_unused_start(&flags);
    }

    print_header(whole ? "t,theta1,theta2,omega1,omega2,p1,p2,orbit"
                       : "t,theta1,theta2,omega1,omega2,p1,p2",
                 motion.system);
    motion.progress_share = 1 / (double)plane.orbits;
    for (size_t orbit = 0; orbit < plane.orbits; orbit++) {
        if (plane.starts) {
            restart_run(&motion, &(whole_state){plane.starts[orbit]});
        }
        motion.progress_from = (double)orbit * motion.progress_share;
        follow_orbit(&motion, orbit, &plane);
    }
    finish_printing();
    finish_run(&motion);

    if (plane.crossings == 0) {
        note("no crossing by t = %g s", flags.duration.value);
    }
    if (svg.text) {
        draw(&svg, &plane, energy.value, flags.duration.value);
    }
    free(plane.dots);
    free(plane.starts);
    return 0;
}
