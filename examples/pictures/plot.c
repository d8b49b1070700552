#include "plot.h"

#include <math.h>

range empty_range(void) {
    return (range){INFINITY, -INFINITY};
}

void widen(range *span, double value) {
    span->low = fmin(span->low, value);
    span->high = fmax(span->high, value);
}

range padded(range span) {
    if (span.low > span.high) {
        return (range){-1, 1};
    }
    /* Ticks need a width that is well above the rounding of the ends. */
    double margin = fmax(0.05 * (span.high - span.low), 1e-14 * fabs(span.low));
    if (span.low == span.high || margin < 1e-290) {
        margin = fabs(span.low) < 1e-290 ? 1 : 0.1 * fabs(span.low);
    }
    return (range){span.low - margin, span.high + margin};
}

double pixel_x(const panel *area, double x) {
    return area->left + area->width * ((x - area->x.low) / (area->x.high - area->x.low));
}

double pixel_y(const panel *area, double y) {
    return area->top + area->height * ((area->y.high - y) / (area->y.high - area->y.low));
}

void begin_svg(FILE *svg, int width, int height, const char *title) {
    fprintf(svg,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
            "fill=\"" SVG_INK "\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
            "<title>%s</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
            width, height, width, height, title, width, height);
}

void end_svg(FILE *svg) {
    fputs("</svg>\n", svg);
}

/* Ticks are at `origin` plus multiples of `step`, and are labelled with the multiples. */
typedef struct ticks {
    double origin, first, step;
    int count;
    char label[128]; /* The axis's. */
} ticks;

static ticks choose_ticks(range span, double pixels, double least_spacing, const char *label) {
    const double least = (span.high - span.low) * least_spacing / pixels;
    double step = pow(10, floor(log10(least)));
    for (int i = 0; i < 3 && step < least; i++) {
        step *= i == 1 ? 2.5 : 2; /* 1, 2, 5, 10 */
    }
    ticks chosen = {.first = ceil(span.low / step - 1e-9), .step = step};
    chosen.count = (int)(floor(span.high / step + 1e-9) - chosen.first) + 1;
    snprintf(chosen.label, sizeof chosen.label, "%s", label);
    /* A narrow range far from zero would need more digits than there is room for. */
    if (fabs(chosen.first) > 1e3) {
        chosen.origin = chosen.first * step;
        chosen.first = 0;
        snprintf(chosen.label, sizeof chosen.label, "%s from %.15g", label, chosen.origin);
    }
    return chosen;
}

/* Returns the number of characters. */
static int draw_tick(FILE *svg, double x, double y, const char *anchor, double value) {
    fprintf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-size=\"11\">%s", x, y, anchor,
            value < 0 ? SVG_MINUS : "");
    const int length = fprintf(svg, "%g", fabs(value)) + (value < 0);
    fputs("</text>\n", svg);
    return length;
}

void draw_axes(const panel *area, const char *title, const char *x_label, const char *y_label) {
    FILE *svg = area->svg;
    const double bottom = area->top + area->height;
    const ticks across = choose_ticks(area->x, area->width, 48, x_label);
    for (int i = 0; i < across.count; i++) {
        const double value = (across.first + i) * across.step;
        const double x = pixel_x(area, across.origin + value);
        fprintf(svg, "<path d=\"M%.1f %gV%g\" stroke=\"#e8ebf0\"/>", x, area->top, bottom);
        draw_tick(svg, x, bottom + 15, "middle", value);
    }
    const ticks up = choose_ticks(area->y, area->height, fmin(40, area->height / 7), y_label);
    double longest = 2;
    for (int i = 0; i < up.count; i++) {
        const double value = (up.first + i) * up.step;
        const double y = pixel_y(area, up.origin + value);
        fprintf(svg, "<path d=\"M%g %.1fh%g\" stroke=\"#e8ebf0\"/>", area->left, y, area->width);
        longest = fmax(longest, draw_tick(svg, area->left - 6, y + 4, "end", value));
    }
    fprintf(svg,
            "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" fill=\"none\" "
            "stroke=\"#9aa3b2\"/>\n",
            area->left, area->top, area->width, area->height);
    fprintf(svg, "<text x=\"%g\" y=\"%g\" font-size=\"14\" font-weight=\"bold\">%s</text>\n",
            area->left, area->top - 9, title);
    fprintf(svg, "<text x=\"%g\" y=\"%g\" text-anchor=\"middle\">%s</text>\n",
            area->left + area->width / 2, bottom + 32, across.label);
    fprintf(svg,
            "<text transform=\"translate(%g %g) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            area->left - fmin(68, 16 + 6.5 * longest), area->top + area->height / 2, up.label);
}

void begin_path(const panel *area, const char *colour, double width, double opacity) {
    fprintf(area->svg, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" opacity=\"%g\" d=\"",
            colour, width, opacity);
}

void move_to(const panel *area, double x, double y) {
    fprintf(area->svg, "M%.1f %.1f", pixel_x(area, x), pixel_y(area, y));
}

void line_to(const panel *area, double x, double y) {
    fprintf(area->svg, "L%.1f %.1f", pixel_x(area, x), pixel_y(area, y));
}

void end_path(const panel *area) {
    fputs("\"/>\n", area->svg);
}
