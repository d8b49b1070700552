/* dp-flipmap: how long does each start take to flip? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/setup.h"
#include "common/workers.h"
#include "pictures/flip_image.h"

#include <math.h>
#include <stdlib.h>

static const char SUMMARY[] =
    "Usage: dp-flipmap [FLAGS]\n\n"
    "Draws the time until either link first passes the upright, for every pair of start angles.\n"
    "theta1 runs from -180 to 180 degrees rightward, and theta2 upward. Light is quick, dark is\n"
    "slow, and black lacks the energy.";

enum { SLICE = 1024 }; /* Pixels that a thread takes at a time. */

typedef struct map {
    const dp_system *system;
    dp_state rates;
    double duration;
    bool conservative;
    size_t size;
    float *shares; /* Each pixel's flip time over the duration, from the top left. */
} map;

/* The start at a pixel's centre. */
static dp_state start_of(const map *plane, size_t pixel) {
    const size_t row = pixel / plane->size;
    const size_t column = pixel % plane->size;
    const double size = (double)plane->size;
    dp_state start = plane->rates;
    start.theta1 = PI * (2 * (double)column + 1 - size) / size;
    start.theta2 = PI * (size - 2 * (double)row - 1) / size;
    return start;
}

static void map_slice(size_t job, void *user) {
    const map *plane = user;
    dp_state starts[SLICE];
    size_t pixels[SLICE];
    double times[SLICE];
    dp_members members = {.size = sizeof members, .starts = starts};
    for (size_t pixel = job * SLICE; pixel < (job + 1) * SLICE && pixel < plane->size * plane->size;
         pixel++) {
        int32_t possible = 1;
        starts[members.count] = start_of(plane, pixel);
        /* Going backward, drag adds energy, so the bound does not hold. */
        if (plane->duration > 0 || plane->conservative) {
            dp_can_flip(plane->system, &starts[members.count], &possible);
        }
        plane->shares[pixel] = CANNOT_FLIP;
        if (possible) {
            times[members.count] = NAN;
            pixels[members.count++] = pixel;
        }
    }
    dp_ensemble_first_flip(plane->system, &members, plane->duration, times, NULL);
    for (size_t i = 0; i < members.count; i++) {
        plane->shares[pixels[i]] = (float)fabs(times[i] / plane->duration);
    }
}

int main(int argc, char **argv) {
    flag size = {.name = "size",
                 .help = "width and height in pixels [512]",
                 .kind = FLAG_COUNT,
                 .value = 512,
                 .most = 16384};
    flag out = {.name = "out",
                .help = "the picture, .png or .ppm [flipmap.png; without libpng, flipmap.ppm]",
                .kind = FLAG_FILE};
    flag threads = threads_flag();
    flag *own[] = {&size, &out, &threads};
    setup flags;
    set_program_name("dp-flipmap");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);
    if (flags.duration.value == 0) {
        refuse("--duration must not be zero");
    }
    dp_system *system = create_pendulum(&flags);
    out.text = out.text ? out.text : default_image_name();
    check_outfile(&out);
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);
    note_unused(&flags.theta1, "the map covers every start angle");
    note_unused(&flags.theta2, "the map covers every start angle");
    note_image_format(&out);

    map plane = {.system = system,
                 .duration = flags.duration.value,
                 .conservative = conserves_energy(&flags),
                 .size = (size_t)size.value};
    const size_t pixels = plane.size * plane.size;
    require(dp_get_state(system, &plane.rates));
    plane.shares = allocate(pixels, sizeof(float));
    const jobs slices = {.count = (pixels + SLICE - 1) / SLICE,
                         .work = map_slice,
                         .user = &plane,
                         .progress_share = 1};
    do_jobs(&slices, &threads);

    for (size_t pixel = 0; pixel < pixels; pixel++) {
        if (isnan(plane.shares[pixel])) {
            const dp_state start = start_of(&plane, pixel);
            fail("no picture, because the start (%g, %g) failed: %s", start.theta1, start.theta2,
                 explain_failure(system, &start, plane.duration));
        }
    }
    const double quick = write_flip_image(&out, plane.size, plane.shares);
    note("wrote %s; its colours run from %.3g s (light) to %g s (dark), on a log scale", out.text,
         quick * fabs(plane.duration), fabs(plane.duration));
    free(plane.shares);
    dp_destroy(system);
    return 0;
}
