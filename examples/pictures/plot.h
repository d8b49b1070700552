/* Panels with labelled axes, in SVG. No text of the user's goes into a picture. */
#ifndef EXAMPLES_PLOT_H
#define EXAMPLES_PLOT_H

#include <stdio.h>

#define SVG_THETA "&#952;"
#define SVG_OMEGA "&#969;"
#define SVG_SUB1 "&#8321;"
#define SVG_SUB2 "&#8322;"
#define SVG_MINUS "&#8722;"
#define SVG_INK "#27303f"

typedef struct range {
    double low, high;
} range;

/* Holds nothing yet. */
range empty_range(void);

void widen(range *span, double value);

/* With a margin at both ends. An empty range, or one of a single value, gets some width. */
range padded(range span);

typedef struct panel {
    FILE *svg;
    double left, top, width, height; /* Pixels. */
    range x, y;
} panel;

double pixel_x(const panel *area, double x);
double pixel_y(const panel *area, double y);

void begin_svg(FILE *svg, int width, int height, const char *title);
void end_svg(FILE *svg);

/* The frame, grid, ticks and labels. */
void draw_axes(const panel *area, const char *title, const char *x_label, const char *y_label);

/* Opens a path. Add to it with move_to and line_to, and close it with end_path. */
void begin_path(const panel *area, const char *colour, double width, double opacity);
void move_to(const panel *area, double x, double y);
void line_to(const panel *area, double x, double y);
void end_path(const panel *area);

#endif
