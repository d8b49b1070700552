/* dp-flipmap: how long does each start take to flip, and how chaotic is it? */
#include "common/console.h"
#include "common/outfile.h"
#include "common/run.h"
#include "common/workers.h"
#include "pictures/map_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SUMMARY[] =
    "Usage: dp-flipmap [FLAGS]\n\n"
    "Draws the time until either link first passes the upright, for every pair of start angles.\n"
    "theta1 runs from -180 to 180 degrees rightward, and theta2 upward. Light is quick, dark is\n"
    "slow, and black lacks the energy. With --show it draws an indicator of chaos instead, in "
    "which\n"
    "light is chaotic. --left, --right, --bottom and --top choose another window of starts.";

enum { SHOW_FLIP, SHOW_LYAPUNOV, SHOW_MEGNO };

static const char *quantity_name(int32_t quantity) {
    static const char *const NAMES[] = {
        [SHOW_FLIP] = "flip", [SHOW_LYAPUNOV] = "lyapunov", [SHOW_MEGNO] = "megno", NULL};
    return NAMES[quantity];
}

enum { SLICE = 1024 }; /* Pixels that a thread takes at a time. */
static const double FARTHEST_EDGE = 1e9;
static const size_t NO_PIXEL = SIZE_MAX;

typedef struct map {
    const setup *flags;
    const dp_system *system;
    int quantity;
    range theta1, theta2;
    whole_state others; /* Every start, but for its angles. */
    size_t width;
    double duration;
    bool conservative;
    size_t size;
    float *values; /* From the top left; NaN if not run. A flip time is over the duration. */
    _Atomic size_t failed; /* A pixel whose run failed, or NO_PIXEL. */
} map;

/* The angle `halves` half pixels from the middle of a side. */
static double angle_at(range side, double halves, double size) {
    return (side.low + side.high) / 2 + (side.high - side.low) / 2 * halves / size;
}

/* The start at a pixel's centre. */
static whole_state start_of(const map *plane, size_t pixel) {
    const size_t row = pixel / plane->size;
    const size_t column = pixel % plane->size;
    const double size = (double)plane->size;
    whole_state start = plane->others;
    start.links.theta1 = angle_at(plane->theta1, 2 * (double)column + 1 - size, size);
    start.links.theta2 = angle_at(plane->theta2, size - 2 * (double)row - 1, size);
    return start;
}

/* The pixels of one job that are run. */
typedef struct slice {
    map *plane;
    size_t count;
    size_t pixels[SLICE];
    double times[SLICE];
    dp_indicators indicators[SLICE];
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

static bool needs_a_run(const map *plane, const dp_state *start) {
    int32_t possible = is_within_stops(plane->flags, start);
    /* Going backward, drag adds energy, so the bound does not hold. */
    const bool is_bounded = plane->width == 4 && (plane->duration > 0 || plane->conservative);
    if (possible && plane->quantity == SHOW_FLIP && is_bounded) {
        require(dp_can_flip(plane->system, start, &possible));
    }
    return possible;
}

static double value_of(const slice *mine, size_t member) {
    const map *plane = mine->plane;
    if (plane->quantity == SHOW_FLIP) {
        return fabs(mine->times[member] / plane->duration);
    }
    const dp_indicators *found = &mine->indicators[member];
    return plane->quantity == SHOW_MEGNO ? found->megno : found->exponent;
}

static void map_slice(size_t job, void *user) {
    map *plane = user;
    if (plane->failed != NO_PIXEL) {
        return;
    }
    slice mine = {.plane = plane};
    double *starts = allocate(SLICE * plane->width, sizeof *starts);
    for (size_t pixel = job * SLICE; pixel < (job + 1) * SLICE && pixel < plane->size * plane->size;
         pixel++) {
        const whole_state start = start_of(plane, pixel);
        plane->values[pixel] = NAN;
        if (needs_a_run(plane, &start.links)) {
            memcpy(&starts[mine.count * plane->width], start.y, plane->width * sizeof *starts);
            mine.pixels[mine.count++] = pixel;
        }
    }
    const dp_members members = {.size = sizeof members,
                                .count = mine.count,
                                .starts = (const dp_state *)starts,
                                .progress = look_for_failure,
                                .user = &mine,
                                .width = (int32_t)plane->width};
    const dp_status status = plane->quantity == SHOW_FLIP
                                 ? dp_ensemble_first_flip(plane->system, &members, plane->duration,
                                                          mine.times, mine.statuses)
                                 : dp_ensemble_indicators(plane->system, &members, plane->duration,
                                                          mine.indicators, mine.statuses);
    free(starts);
    if (!look_for_failure(mine.count, &mine) && status < 0) {
        fail("%s", latest_cause());
    }
    for (size_t i = 0; i < mine.count; i++) {
        plane->values[mine.pixels[i]] = (float)value_of(&mine, i);
    }
}

/* Those of an even grid of pixels that were run. */
static void audit_pixels(const setup *flags, const map *plane) {
    enum { MOST_ACROSS = 8 };
    const size_t across = plane->size < MOST_ACROSS ? plane->size : MOST_ACROSS;
    whole_state starts[MOST_ACROSS * MOST_ACROSS];
    size_t count = 0;
    for (size_t cell = 0; cell < across * across; cell++) {
        const size_t row = (2 * (cell / across) + 1) * plane->size / (2 * across);
        const size_t column = (2 * (cell % across) + 1) * plane->size / (2 * across);
        const size_t pixel = row * plane->size + column;
        if (!isnan(plane->values[pixel])) {
            starts[count++] = start_of(plane, pixel);
        }
    }
    audit_starts(flags, count, starts, true);
}

static flag edge_flag(const char *name, const char *help, double angle) {
    return (flag){.name = name, .help = help, .kind = FLAG_ANGLE, .value = angle};
}

static range side_between(const flag *low, const flag *high) {
    if (!(low->value < high->value)) {
        refuse("--%s (%g rad) must be less than --%s (%g rad)", low->name, low->value, high->name,
               high->value);
    }
    if (low->value < -FARTHEST_EDGE || high->value > FARTHEST_EDGE) {
        refuse("--%s and --%s must lie within %g rad of 0", low->name, high->name, FARTHEST_EDGE);
    }
    return (range){low->value, high->value};
}

static void check_indicators(const map *plane) {
    const dp_members nobody = {.size = sizeof nobody, .width = (int32_t)plane->width};
    if (dp_ensemble_indicators(plane->system, &nobody, plane->duration, NULL, NULL) < 0) {
        refuse("--show %s: %s", quantity_name(plane->quantity), latest_cause());
    }
}

static _Noreturn void fail_at_pixel(dp_system *system, const map *plane) {
    const whole_state start = start_of(plane, plane->failed);
    const dp_members alone = {
        .size = sizeof alone, .count = 1, .starts = &start.links, .width = (int32_t)plane->width};
    dp_indicators unused;
    const bool reported =
        plane->quantity != SHOW_FLIP &&
        dp_ensemble_indicators(system, &alone, plane->duration, &unused, NULL) < 0;
    fail("no picture, because the start (%g, %g) failed: %s", start.y[0], start.y[1],
         reported ? latest_cause() : explain_failure(system, &start, plane->duration));
}

static void draw(const flag *out, const map *plane) {
    if (plane->quantity == SHOW_FLIP) {
        const double quick = write_flip_image(out, plane->size, plane->values);
        note("wrote %s; its colours run from %.3g s (light) to %g s (dark), on a log scale",
             out->text, quick * fabs(plane->duration), fabs(plane->duration));
        audit_pixels(plane->flags, plane);
        return;
    }
    const range scale = write_value_image(out, plane->size, plane->values);
    const char *unit = plane->quantity == SHOW_LYAPUNOV ? " /s" : "";
    if (scale.low > scale.high) {
        note("wrote %s; it is black, because every start lies outside the stops", out->text);
    } else {
        note("wrote %s; its colours run from %.4g%s (dark) to %.4g%s (light)", out->text, scale.low,
             unit, scale.high, unit);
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
    flag show = {.name = "show",
                 .help = "the time to flip, the largest exponent, or MEGNO [flip]",
                 .kind = FLAG_CHOICE,
                 .choices = quantity_name};
    flag left = edge_flag("left", "theta1 at the left edge [-180deg]", -PI);
    flag right = edge_flag("right", "theta1 at the right edge [180deg]", PI);
    flag bottom = edge_flag("bottom", "theta2 at the bottom edge [-180deg]", -PI);
    flag top = edge_flag("top", "theta2 at the top edge [180deg]", PI);
    flag *own[] = {&size, &out, &threads, &show, &left, &right, &bottom, &top};
    setup flags;
    set_program_name("dp-flipmap");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);
    if (flags.duration.value == 0) {
        refuse("--duration must not be zero");
    }
    flags.chooses_starts = true;
    dp_system *system = create_pendulum(&flags);
    map plane = {.flags = &flags,
                 .system = system,
                 .quantity = (int)show.value,
                 .theta1 = side_between(&left, &right),
                 .theta2 = side_between(&bottom, &top),
                 .duration = flags.duration.value,
                 .conservative = conserves_energy(system),
                 .size = (size_t)size.value,
                 .width = width_of(system),
                 .failed = NO_PIXEL};
    if (plane.quantity != SHOW_FLIP) {
        check_indicators(&plane);
    }
    out.text = out.text ? out.text : default_image_name();
    check_outfile(&out);
    note_doubtful_flags(&flags);
    if (plane.quantity == SHOW_FLIP) {
        note_flags_unused_by_method(&flags);
    } else {
        note_flags_unused_by_tangents(&flags);
    }
    note_unused(&flags.theta1, "the map covers every start angle");
    note_unused(&flags.theta2, "the map covers every start angle");
    note_image_format(&out);

    const size_t pixels = plane.size * plane.size;
    plane.others = state_now(system, DP_LAGRANGIAN);
    plane.values = allocate(pixels, sizeof(float));
    const jobs slices = {.count = (pixels + SLICE - 1) / SLICE,
                         .work = map_slice,
                         .user = &plane,
                         .progress_share = 1};
    do_jobs(&slices, &threads);

    if (plane.failed != NO_PIXEL) {
        fail_at_pixel(system, &plane);
    }
    draw(&out, &plane);
    free(plane.values);
    dp_destroy(system);
    return 0;
}
