/* dp-flipmap: how long does each start take to flip? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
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
static const size_t NO_PIXEL = SIZE_MAX;

typedef struct map {
    const dp_system *system;
    dp_state rates;
    double duration;
    bool conservative;
    size_t size;
    float *shares;         /* Each pixel's flip time over the duration, from the top left. */
    _Atomic size_t failed; /* A pixel whose run failed, or NO_PIXEL. */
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

/* The pixels of one job that have the energy to flip. */
typedef struct slice {
    map *plane;
    size_t count;
    size_t pixels[SLICE];
    dp_state starts[SLICE];
    double times[SLICE];
    dp_status statuses[SLICE];
} slice;

/* One failure ends the map: a model that is too stiff would take days to fail at every pixel. */
static int32_t look_for_failure(size_t finished, void *user) {
    (void)finished;
    const slice *mine = user;
    for (size_t i = 0; i < mine->count && mine->plane->failed == NO_PIXEL; i++) {
        if (mine->statuses[i] < 0) {
            mine->plane->failed = mine->pixels[i];
        }
    }
    return mine->plane->failed != NO_PIXEL;
}

static void map_slice(size_t job, void *user) {
    map *plane = user;
    if (plane->failed != NO_PIXEL) {
        return;
    }
    slice mine = {.plane = plane};
    for (size_t pixel = job * SLICE; pixel < (job + 1) * SLICE && pixel < plane->size * plane->size;
         pixel++) {
        const dp_state start = start_of(plane, pixel);
        int32_t possible = 1;
        /* Going backward, drag adds energy, so the bound does not hold. */
        if (plane->duration > 0 || plane->conservative) {
            require(dp_can_flip(plane->system, &start, &possible));
        }
        plane->shares[pixel] = CANNOT_FLIP;
        if (possible) {
            mine.starts[mine.count] = start;
            mine.pixels[mine.count++] = pixel;
        }
    }
    const dp_members members = {.size = sizeof members,
                                .count = mine.count,
                                .starts = mine.starts,
                                .progress = look_for_failure,
                                .user = &mine};
    const dp_status status =
        dp_ensemble_first_flip(plane->system, &members, plane->duration, mine.times, mine.statuses);
    if (!look_for_failure(mine.count, &mine)) {
        require(status);
    }
    for (size_t i = 0; i < mine.count; i++) {
        plane->shares[mine.pixels[i]] = (float)fabs(mine.times[i] / plane->duration);
    }
}

/* Those of an even grid of pixels that were run. */
static void audit_pixels(const setup *flags, const map *plane) {
    enum { MOST_ACROSS = 8 };
    const size_t across = plane->size < MOST_ACROSS ? plane->size : MOST_ACROSS;
    dp_state starts[MOST_ACROSS * MOST_ACROSS];
    size_t count = 0;
    for (size_t cell = 0; cell < across * across; cell++) {
        const size_t row = (2 * (cell / across) + 1) * plane->size / (2 * across);
        const size_t column = (2 * (cell % across) + 1) * plane->size / (2 * across);
        const size_t pixel = row * plane->size + column;
        if (plane->shares[pixel] != CANNOT_FLIP) {
            starts[count++] = start_of(plane, pixel);
        }
    }
    audit_starts(flags, count, starts, true);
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
                 .size = (size_t)size.value,
                 .failed = NO_PIXEL};
    const size_t pixels = plane.size * plane.size;
    require(dp_get_state(system, &plane.rates));
    plane.shares = allocate(pixels, sizeof(float));
    const jobs slices = {.count = (pixels + SLICE - 1) / SLICE,
                         .work = map_slice,
                         .user = &plane,
                         .progress_share = 1};
    do_jobs(&slices, &threads);

    if (plane.failed != NO_PIXEL) {
        const dp_state start = start_of(&plane, plane.failed);
        fail("no picture, because the start (%g, %g) failed: %s", start.theta1, start.theta2,
             explain_failure(system, &start, plane.duration));
    }
    const double quick = write_flip_image(&out, plane.size, plane.shares);
    note("wrote %s; its colours run from %.3g s (light) to %g s (dark), on a log scale", out.text,
         quick * fabs(plane.duration), fabs(plane.duration));
    audit_pixels(&flags, &plane);
    free(plane.shares);
    dp_destroy(system);
    return 0;
}
