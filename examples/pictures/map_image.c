#include "map_image.h"

#include "../common/console.h"
#include "../common/outfile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef HAVE_LIBPNG
#include <png.h>
static const bool CAN_WRITE_PNG = true;
#else
static const bool CAN_WRITE_PNG = false;
#endif

/* A pixel is an index into the palette. */
enum { INK_NOT_RUN, INK_NO_FLIP, INK_FASTEST, INK_COUNT = 256 };

typedef struct palette {
    unsigned char rgb[INK_COUNT][3];
} palette;

/* The colours darken steadily with time, so the map also reads in grey. */
static palette make_palette(void) {
    static const double STOPS[][3] = {{255, 248, 214}, {253, 200, 104}, {244, 128, 72},
                                      {205, 62, 104},  {128, 44, 140},  {58, 48, 138},
                                      {26, 36, 88}};
    palette made = {{[INK_NOT_RUN] = {5, 6, 16}, [INK_NO_FLIP] = {15, 20, 48}}};
    const size_t spans = COUNT(STOPS) - 1;
    for (int ink = INK_FASTEST; ink < INK_COUNT; ink++) {
        const double place = (double)spans * (ink - INK_FASTEST) / (INK_COUNT - INK_FASTEST);
        const int stop = (int)place;
        for (int c = 0; c < 3; c++) {
            const double rise = STOPS[stop + 1][c] - STOPS[stop][c];
            made.rgb[ink][c] = (unsigned char)lround(STOPS[stop][c] + (place - stop) * rise);
        }
    }
    return made;
}

/* The colours start where the quickest 10% of the flips end, to within a quarter of an octave. A
 * few starts flip almost at once, and would otherwise take up most of the scale. */
static double quick_share(size_t count, const float *shares) {
    enum { BINS = 256, BINS_PER_OCTAVE = 4 };
    size_t histogram[BINS] = {0};
    size_t flips = 0;
    for (size_t i = 0; i < count; i++) {
        if (shares[i] > 0 && shares[i] <= 1) {
            histogram[(int)fmin(BINS - 1, -BINS_PER_OCTAVE * log2((double)shares[i]))]++;
            flips++;
        }
    }
    int bin = BINS - 1;
    for (size_t quicker = histogram[bin]; bin > 0 && quicker <= flips / 10;) {
        quicker += histogram[--bin];
    }
    return exp2(-(bin + 1.0) / BINS_PER_OCTAVE);
}

/* From the lightest at 0 to the darkest at 1. */
static unsigned char ink_at(double place) {
    return (unsigned char)lround(INK_FASTEST +
                                 fmin(1, fmax(0, place)) * (INK_COUNT - 1 - INK_FASTEST));
}

static unsigned char ink_of(double share, double quick) {
    if (isnan(share)) {
        return INK_NOT_RUN;
    }
    if (isinf(share)) {
        return INK_NO_FLIP;
    }
    return ink_at(1 - log(share) / log(quick));
}

static const char *extension_of(const char *path) {
    const char *last_dot = strrchr(path, '.');
    return last_dot && !strchr(last_dot, '/') ? last_dot : "";
}

static bool gets_png(const flag *path) {
    return CAN_WRITE_PNG && strcasecmp(extension_of(path->text), ".ppm") != 0;
}

const char *default_image_name(void) {
    return CAN_WRITE_PNG ? "flipmap.png" : "flipmap.ppm";
}

void note_image_format(const flag *path) {
    const char *extension = extension_of(path->text);
    if (*extension && strcasecmp(extension, gets_png(path) ? ".png" : ".ppm") != 0) {
        note("--%s: despite its name, '%s' will be %s", path->name, path->text,
             CAN_WRITE_PNG ? "a PNG file" : "a PPM file, because this build has no libpng");
    }
}

static bool write_pixels(const outfile *file, size_t size, const unsigned char *pixels) {
    const palette colours = make_palette();
#ifdef HAVE_LIBPNG
    if (gets_png(file->path)) {
        png_image image = {.version = PNG_IMAGE_VERSION,
                           .width = (png_uint_32)size,
                           .height = (png_uint_32)size,
                           .format = PNG_FORMAT_RGB_COLORMAP,
                           .colormap_entries = INK_COUNT};
        return png_image_write_to_stdio(&image, file->stream, 0, pixels, 0, colours.rgb);
    }
#endif
    fprintf(file->stream, "P6\n%d %d\n255\n", (int)size, (int)size);
    for (size_t i = 0; i < size * size; i++) {
        fwrite(colours.rgb[pixels[i]], 3, 1, file->stream);
    }
    return true;
}

static void write_image(const flag *path, size_t size, const unsigned char *pixels) {
    outfile file = open_outfile(path);
    close_outfile(&file, write_pixels(&file, size, pixels));
}

double write_flip_image(const flag *path, size_t size, const float *shares) {
    const double quick = quick_share(size * size, shares);
    unsigned char *pixels = allocate(size, size);
    for (size_t i = 0; i < size * size; i++) {
        pixels[i] = ink_of(shares[i], quick);
    }
    write_image(path, size, pixels);
    free(pixels);
    return quick;
}

range write_value_image(const flag *path, size_t size, const float *values) {
    range scale = empty_range();
    for (size_t i = 0; i < size * size; i++) {
        if (isfinite(values[i])) {
            widen(&scale, values[i]);
        }
    }
    unsigned char *pixels = allocate(size, size);
    for (size_t i = 0; i < size * size; i++) {
        pixels[i] = isnan(values[i]) ? INK_NOT_RUN
                                     : ink_at((scale.high - values[i]) / (scale.high - scale.low));
    }
    write_image(path, size, pixels);
    free(pixels);
    return scale;
}
