/* The animation is SMIL, which plays inside an <img> too. Viewers without it show the attributes
 * underneath, and those hold the last frame. */
#include "motion_svg.h"

#include "../common/console.h"
#include "../common/outfile.h"
#include "plot.h"
#include "recording.h"

#include <math.h>
#include <stdlib.h>

static const char *const LINK_COLOURS[] = {"#1f6fc5", "#e2571e"};
static const char ENERGY_COLOUR[] = "#23855b";
static const char CART_COLOUR[] = "#8a94a6";
static const double TRAIL_PIXELS = 420;

typedef struct scene {
    FILE *svg;
    recording overview, film;
    double seconds; /* How long the film takes to play. */
    double length[2], centre[2], mass[2];
    int32_t shape;
    bool has_cart;
    range rail;
} scene;

static const sample *last_frame(const scene *view) {
    return &view->film.samples[view->film.count - 1];
}

/* Opens an animation's list of values. */
static void begin_values(const scene *view, const char *element) {
    fprintf(view->svg, "<%s dur=\"%.4gs\" repeatCount=\"indefinite\" values=\"", element,
            view->seconds);
}

static void add_value(const scene *view, size_t frame, double value) {
    fprintf(view->svg, frame + 1 < view->film.count ? "%.1f;" : "%.1f\"/>\n", value);
}

static double trail_step(const scene *view, const panel *area, size_t frame) {
    const sample *to = &view->film.samples[frame];
    const sample *from = frame ? to - 1 : to;
    return hypot(pixel_x(area, to->tip_x) - pixel_x(area, from->tip_x),
                 pixel_y(area, to->tip_y) - pixel_y(area, from->tip_y));
}

/* The tip's whole path, faint, and on it one bright dash that slides along behind the tip. */
static void draw_trail(const scene *view, const panel *area) {
    double length = 0;
    for (int bright = 0; bright <= 1; bright++) {
        begin_path(area, LINK_COLOURS[1], bright ? 2.2 : 1, bright ? 0.85 : 0.3);
        length = 0;
        for (size_t k = 0; k < view->film.count; k++) {
            const sample *frame = &view->film.samples[k];
            (k ? line_to : move_to)(area, frame->tip_x, frame->tip_y);
            length += trail_step(view, area, k);
        }
        if (!bright) {
            end_path(area);
        }
    }
    fprintf(view->svg,
            "\" pathLength=\"%.1f\" stroke-dasharray=\"%g %.0f\" stroke-dashoffset=\"%.1f\">\n",
            length, TRAIL_PIXELS, length + TRAIL_PIXELS, TRAIL_PIXELS - length);
    begin_values(view, "animate attributeName=\"stroke-dashoffset\"");
    double travelled = 0;
    for (size_t k = 0; k < view->film.count; k++) {
        travelled += trail_step(view, area, k);
        add_value(view, k, TRAIL_PIXELS - travelled);
    }
    fputs("</path>\n", view->svg);
}

/* A link's angle without the whole turns that it had at the start. */
static double unwound(const scene *view, const sample *frame, int link) {
    const double start = view->film.samples[0].theta[link];
    return atan2(sin(start), cos(start)) + (frame->theta[link] - start);
}

/* SVG turns clockwise, in degrees, and link 2 is drawn within link 1's frame. */
static double rotation(const scene *view, const sample *frame, int link) {
    const double carried = link ? unwound(view, frame, 0) : 0;
    return (carried - unwound(view, frame, link)) * 180 / PI;
}

static void draw_links(const scene *view, const panel *area) {
    FILE *svg = view->svg;
    const double scale = area->width / (area->x.high - area->x.low);
    const bool rods = view->shape == DP_SHAPE_RODS;
    fprintf(svg, "<g transform=\"translate(%g %g)\">\n", pixel_x(area, 0), pixel_y(area, 0));
    fprintf(svg, "<g transform=\"translate(%.1f)\">\n", scale * last_frame(view)->cart_x);
    if (view->has_cart) {
        begin_values(view, "animateTransform attributeName=\"transform\" type=\"translate\"");
        for (size_t k = 0; k < view->film.count; k++) {
            add_value(view, k, scale * view->film.samples[k].cart_x);
        }
        fprintf(svg,
                "<rect class=\"cart\" x=\"-18\" y=\"-9\" width=\"36\" height=\"18\" rx=\"3\" "
                "fill=\"%s\"/>\n",
                CART_COLOUR);
    }
    for (int link = 0; link < 2; link++) {
        const double length = scale * view->length[link];
        const double centre = scale * view->centre[link];
        fprintf(svg, "<g transform=\"rotate(%.1f)\">\n", rotation(view, last_frame(view), link));
        begin_values(view, "animateTransform attributeName=\"transform\" type=\"rotate\"");
        for (size_t k = 0; k < view->film.count; k++) {
            add_value(view, k, rotation(view, &view->film.samples[k], link));
        }
        fprintf(svg, "<path d=\"M0 %.1fV%.1f\" stroke=\"%s\" stroke-width=\"%d\"/>\n",
                fmin(0, centre), fmax(length, centre), rods ? LINK_COLOURS[link] : SVG_INK,
                rods ? 9 : 3);
        if (!rods) {
            const double share = view->mass[link] / fmax(view->mass[0], view->mass[1]);
            fprintf(svg, "<circle cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n", centre,
                    fmax(4, 11 * cbrt(share)), LINK_COLOURS[link]);
        }
        fprintf(svg,
                "<circle r=\"3\" fill=\"#fff\" stroke=\"" SVG_INK "\"/>\n"
                "<g transform=\"translate(0 %.1f)\">\n",
                length);
    }
    fputs("</g></g></g></g></g></g>\n", svg);
}

/* Adds to a title what part of the run the film covers, unless that is all of it. */
static void film_title(const scene *view, const char *name, size_t size, char *title) {
    if (view->film.end == view->overview.end) {
        snprintf(title, size, "%s", name);
    } else {
        snprintf(title, size, "%s, first %.3g s", name, fabs(view->film.end));
    }
}

static void draw_motion(const scene *view, panel area) {
    const double reach =
        fmax(fabs(view->centre[0]), view->length[0] + fmax(view->length[1], fabs(view->centre[1])));
    range travel = empty_range();
    for (size_t k = 0; k < view->film.count; k++) {
        widen(&travel, view->film.samples[k].cart_x);
    }
    const double half = reach + (travel.high - travel.low) / 2;
    area.x = padded((range){travel.low - reach, travel.high + reach});
    area.y = padded((range){-half, half});
    char title[64];
    film_title(view, "Motion", sizeof title, title);
    draw_axes(&area, title, "x (m)", "y (m)");
    if (view->film.end != 0 && view->seconds != view->film.end) {
        fprintf(view->svg, "<text x=\"%g\" y=\"%g\" text-anchor=\"end\">speed &#215; %.3g</text>\n",
                area.left + area.width, area.top - 9, view->film.end / view->seconds);
    }
    if (view->has_cart) {
        begin_path(&area, CART_COLOUR, 3, 1);
        move_to(&area, fmax(view->rail.low, area.x.low), 0);
        line_to(&area, fmin(view->rail.high, area.x.high), 0);
        end_path(&area);
    }
    draw_trail(view, &area);
    draw_links(view, &area);
}

static void draw_legend(const panel *area) {
    for (int link = 0; link < 2; link++) {
        const double x = area->left + area->width - 60 * (2 - link) + 10;
        fprintf(area->svg,
                "<path d=\"M%g %gh14\" stroke=\"%s\" stroke-width=\"2.5\"/>"
                "<text x=\"%g\" y=\"%g\">link %d</text>\n",
                x, area->top - 13, LINK_COLOURS[link], x + 19, area->top - 9, link + 1);
    }
}

/* The quantities that are drawn against time. */
typedef enum trace { TRACE_THETA1, TRACE_THETA2, TRACE_ENERGY } trace;

static double traced(const recording *run, size_t k, trace which) {
    const sample *at = &run->samples[k];
    return which == TRACE_ENERGY ? at->energy_variation : at->theta[which];
}

/* Each pixel's worth of samples gives its lowest and highest, so no peak is lost. */
static void draw_trace(const recording *run, const panel *area, trace which, const char *colour) {
    const size_t stride = run->count / (size_t)area->width;
    const double interval = run->end / (double)(run->count - 1);
    begin_path(area, colour, which == TRACE_ENERGY ? 1 : 1.5, 1);
    move_to(area, 0, traced(run, 0, which));
    for (size_t first = 0; first < run->count; first += stride) {
        size_t low = first;
        size_t high = first;
        for (size_t k = first; k < first + stride && k < run->count; k++) {
            low = traced(run, k, which) < traced(run, low, which) ? k : low;
            high = traced(run, k, which) > traced(run, high, which) ? k : high;
        }
        const size_t earlier = low < high ? low : high;
        const size_t later = low < high ? high : low;
        line_to(area, (double)earlier * interval, traced(run, earlier, which));
        line_to(area, (double)later * interval, traced(run, later, which));
    }
    end_path(area);
}

static void fit_traces(const recording *run, panel *area, trace first, trace last) {
    area->x = (range){fmin(0, run->end), fmax(0, run->end)};
    if (fabs(run->end) < 1e-290) {
        area->x = padded(area->x);
    }
    area->y = empty_range();
    for (size_t k = 0; k < run->count; k++) {
        widen(&area->y, traced(run, k, first));
        widen(&area->y, traced(run, k, last));
    }
    area->y = padded(area->y);
}

static void draw_time_cursor(const scene *view, const panel *area) {
    fprintf(view->svg, "<rect x=\"%.1f\" y=\"%g\" width=\"1\" height=\"%g\" opacity=\"0.5\">\n",
            pixel_x(area, view->film.end), area->top, area->height);
    begin_values(view, "animate attributeName=\"x\"");
    fprintf(view->svg, "%.1f;%.1f\"/></rect>\n", pixel_x(area, 0), pixel_x(area, view->film.end));
}

static void draw_angles(const scene *view, panel area) {
    fit_traces(&view->overview, &area, TRACE_THETA1, TRACE_THETA2);
    draw_axes(&area, "Angles", "time t (s)", "angle " SVG_THETA " (rad)");
    draw_legend(&area);
    draw_trace(&view->overview, &area, TRACE_THETA2, LINK_COLOURS[1]);
    draw_trace(&view->overview, &area, TRACE_THETA1, LINK_COLOURS[0]);
    draw_time_cursor(view, &area);
}

static void draw_energy(const scene *view, panel area) {
    fit_traces(&view->overview, &area, TRACE_ENERGY, TRACE_ENERGY);
    draw_axes(&area, "Energy variation", "time t (s)", "E " SVG_MINUS " E(0) (J)");
    draw_trace(&view->overview, &area, TRACE_ENERGY, ENERGY_COLOUR);
    draw_time_cursor(view, &area);
}

static double wrapped(const scene *view, const sample *frame, int link) {
    return remainder(unwound(view, frame, link), 2 * PI);
}

static void draw_phase_curve(const scene *view, const panel *area, int link) {
    const sample *frames = view->film.samples;
    begin_path(area, LINK_COLOURS[link], 1.1, 0.8);
    move_to(area, wrapped(view, frames, link), frames->omega[link]);
    for (size_t k = 1; k < view->film.count; k++) {
        const double from = wrapped(view, &frames[k - 1], link);
        const double to = wrapped(view, &frames[k], link);
        if (fabs(to - from) > PI) { /* Out through one edge, and in through the other. */
            const double edge = copysign(PI, from);
            const double part = (edge - from) / (to + 2 * edge - from);
            const double omega =
                (1 - part) * frames[k - 1].omega[link] + part * frames[k].omega[link];
            if (isfinite(omega)) {
                line_to(area, edge, omega);
            }
            move_to(area, -edge, isfinite(omega) ? omega : frames[k].omega[link]);
        }
        line_to(area, to, frames[k].omega[link]);
    }
    end_path(area);
}

static void draw_phase_marker(const scene *view, const panel *area, int link) {
    fprintf(view->svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\" fill=\"%s\" stroke=\"#fff\">\n",
            pixel_x(area, wrapped(view, last_frame(view), link)),
            pixel_y(area, last_frame(view)->omega[link]), LINK_COLOURS[link]);
    begin_values(view, "animate attributeName=\"cx\" calcMode=\"discrete\"");
    for (size_t k = 0; k < view->film.count; k++) {
        add_value(view, k, pixel_x(area, wrapped(view, &view->film.samples[k], link)));
    }
    begin_values(view, "animate attributeName=\"cy\" calcMode=\"discrete\"");
    for (size_t k = 0; k < view->film.count; k++) {
        add_value(view, k, pixel_y(area, view->film.samples[k].omega[link]));
    }
    fputs("</circle>\n", view->svg);
}

static void draw_phase_portrait(const scene *view, panel area) {
    area.x = area.y = empty_range();
    for (size_t k = 0; k < view->film.count; k++) {
        for (int link = 0; link < 2; link++) {
            widen(&area.x, wrapped(view, &view->film.samples[k], link));
            widen(&area.y, view->film.samples[k].omega[link]);
        }
    }
    area.x = padded(area.x);
    area.y = padded(area.y);
    char title[64];
    film_title(view, "Phase portrait", sizeof title, title);
    draw_axes(&area, title, "angle " SVG_THETA ", modulo a turn (rad)",
              "rate " SVG_OMEGA " (rad/s)");
    draw_legend(&area);
    for (int link = 1; link >= 0; link--) {
        draw_phase_curve(view, &area, link);
    }
    for (int link = 1; link >= 0; link--) {
        draw_phase_marker(view, &area, link);
    }
}

static void read_model(scene *view, const setup *flags) {
    dp_system *system = create_pendulum(flags);
    for (int link = 0; link < 2; link++) {
        require(dp_get_parameter(system, link ? DP_L2 : DP_L1, &view->length[link]));
        require(dp_get_parameter(system, link ? DP_C2 : DP_C1, &view->centre[link]));
        require(dp_get_parameter(system, link ? DP_M2 : DP_M1, &view->mass[link]));
    }
    require(dp_get_shape(system, &view->shape));
    view->has_cart = find_further_state(system, "cart_x") >= 0;
    require(dp_get_parameter(system, DP_CART_MIN, &view->rail.low));
    require(dp_get_parameter(system, DP_CART_MAX, &view->rail.high));
    dp_destroy(system);
}

void write_motion_svg(const flag *path, const setup *flags, double end, bool is_exact) {
    scene view = {.overview = record_overview(flags, end, is_exact)};
    view.film = record_film(flags, &view.overview);
    read_model(&view, flags);

    /* Real time, unless that would be too fast or too slow to watch. */
    const double frames = (double)view.film.count;
    const double real_rate = frames / fabs(view.film.end);
    view.seconds = real_rate >= 20 && real_rate <= 600 ? fabs(view.film.end) : frames / 100;

    outfile file = open_outfile(path);
    view.svg = file.stream;
    begin_svg(view.svg, 960, 700, "A double pendulum: motion, phase portrait, angles and energy");
    panel area = {.svg = view.svg, .left = 80, .top = 36, .width = 380, .height = 380};
    draw_motion(&view, area);
    area.left = 556;
    draw_phase_portrait(&view, area);
    area.top = 490;
    area.height = 164;
    draw_energy(&view, area);
    area.left = 80;
    draw_angles(&view, area);
    end_svg(view.svg);
    close_outfile(&file, true);
    free(view.overview.samples);
    free(view.film.samples);
}
