/* dp-poincare: where does the motion cross the section theta1 = 0, omega1 > 0? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
#include "common/survey.h"
#include "pictures/section_svg.h"

#include <math.h>
#include <stdlib.h>

static const char SUMMARY[] =
    "Usage: dp-poincare [FLAGS]\n\n"
    "Prints, as CSV, each crossing of theta1 = 0 (modulo a turn) with omega1 > 0.\n"
    "With --energy or --orbits it covers the whole section at one energy: it chooses the starts,\n"
    "runs each for --duration (by default 1000 s here), and adds the column orbit.";

enum { MAX_DOTS = 100000, MAX_ORBITS = 1000, WHOLE_SECTION_DURATION = 1000 };

typedef struct section {
    survey *grid; /* NULL for the single orbit from the flags' start. */
    size_t orbits;
    double middle; /* The picture takes theta2 to within half a turn of this. */
    dot *dots;
    size_t dot_count, crossings;
} section;

/* Prints an orbit's crossings, and keeps the first ones, up to its share of the picture. */
static void follow_orbit(run *motion, size_t orbit, section *plane) {
    for (size_t found = 0; !run_to(motion, motion->duration); found++) {
        dp_hit hit;
        dp_canonical canonical;
        require(dp_get_hit(motion->system, &hit));
        require(dp_get_canonical(motion->system, &canonical));
        const double row[] = {
            hit.t,        hit.state.theta1, hit.state.theta2, hit.state.omega1, hit.state.omega2,
            canonical.p1, canonical.p2,     (double)orbit};
        print_row(plane->grid ? COUNT(row) : COUNT(row) - 1, row);
        plane->crossings++;
        if (found < MAX_DOTS / plane->orbits) {
            const double theta2 =
                plane->middle + remainder(hit.state.theta2 - plane->middle, 2 * PI);
            plane->dots[plane->dot_count++] = (dot){theta2, canonical.p2, orbit};
            if (plane->grid) {
                mark_crossing(plane->grid, theta2, canonical.p2);
            }
        }
    }
}

static survey *survey_or_refuse(const dp_system *system, const flag *energy) {
    survey *grid = create_survey(system, energy->value);
    if (!grid) {
        dp_energy now;
        require(dp_get_energy(system, &now));
        refuse("--%s: an energy of %.10g J is too low to swing through theta1 = 0, or is out of "
               "range; this pendulum rests at %.10g J, with zero at the pivot's height",
               energy->text ? "energy" : "orbits", energy->value, now.total - now.above_rest);
    }
    return grid;
}

static void note_unused_start(const setup *flags) {
    const flag *start[] = {&flags->theta1, &flags->theta2, &flags->omega1, &flags->omega2};
    for (size_t i = 0; i < COUNT(start); i++) {
        note_unused(start[i], "--energy chooses the starts");
    }
}

static void draw(const flag *svg, const section *plane, double energy, double duration) {
    char caption[160];
    snprintf(caption, sizeof caption, "E = %.6g J at the start; %d orbit%s of %g s; %d %s", energy,
             (int)plane->orbits, plane->orbits == 1 ? "" : "s", fabs(duration),
             (int)plane->dot_count,
             plane->dot_count < plane->crossings ? "of the crossings" : "crossings");
    write_section_svg(svg, caption, plane->dot_count, plane->dots);
}

int main(int argc, char **argv) {
    flag energy = {.name = "energy",
                   .help = "total energy of the whole section, J [that of the start]"};
    flag orbits = {.name = "orbits",
                   .help = "how many orbits cover the whole section [40]",
                   .kind = FLAG_COUNT,
                   .value = 40,
                   .most = MAX_ORBITS};
    flag svg = {.name = "svg", .help = "also draw p2 against theta2", .kind = FLAG_FILE};
    flag *own[] = {&energy, &orbits, &svg};
    setup flags;
    set_program_name("dp-poincare");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);

    const bool whole = energy.text || orbits.text;
    if (whole && !flags.duration.text) {
        flags.duration.value = WHOLE_SECTION_DURATION;
    }
    run motion = start_run(&flags);
    require(dp_add_angle_event(motion.system, 1, 0, DP_RISING, DP_STOP, NULL));
    if (!energy.text) {
        dp_energy start;
        require(dp_get_energy(motion.system, &start));
        energy.value = start.total;
    }
    section plane = {.grid = whole ? survey_or_refuse(motion.system, &energy) : NULL,
                     .orbits = whole ? (size_t)orbits.value : 1,
                     .dots = allocate(MAX_DOTS, sizeof(dot))};
    dp_section_box box;
    if ((whole || svg.text) && dp_section_bounds(motion.system, energy.value, &box) == DP_OK) {
        plane.middle = (box.theta2_min + box.theta2_max) / 2;
    }
    if (svg.text) {
        check_outfile(&svg);
    }
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);
    if (energy.text) {
        note_unused_start(&flags);
    }
    if (whole && !conserves_energy(&flags)) {
        note("these forces can do work, so the orbits only start at %g J", energy.value);
    }

    print_text(whole ? "t,theta1,theta2,omega1,omega2,p1,p2,orbit\n"
                     : "t,theta1,theta2,omega1,omega2,p1,p2\n");
    motion.progress_share = 1 / (double)plane.orbits;
    for (size_t orbit = 0; orbit < plane.orbits; orbit++) {
        if (plane.grid) {
            const dp_state start = next_start(plane.grid);
            restart_run(&motion, &start);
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
    free(plane.grid);
    return 0;
}
