#include "section_svg.h"

#include "../common/macros.h"
#include "../common/outfile.h"
#include "plot.h"

#include <math.h>

static const char *const ORBIT_COLOURS[] = {"#1f6fc5", "#e2571e", "#23855b", "#8a4fbf",
                                            "#c99700", "#c72c5e", "#1596a8", "#27303f",
                                            "#7a9a1e", "#8c5a3c", "#e377b0"};

void write_section_svg(const flag *path, const section_labels *labels, size_t count,
                       const dot *dots) {
    outfile file = open_outfile(path);
    panel area = {file.stream, 80, 56, 640, 600, empty_range(), empty_range()};
    for (size_t i = 0; i < count; i++) {
        widen(&area.x, dots[i].theta2);
        widen(&area.y, dots[i].p2);
    }
    area.x = padded(area.x);
    area.y = padded(area.y);

    begin_svg(area.svg, 744, 704, "A Poincar&#233; section of a double pendulum");
    draw_axes(&area, "",
              labels->wrapped ? SVG_THETA SVG_SUB2 ", modulo a turn (rad)"
                              : SVG_THETA SVG_SUB2 " (rad)",
              "p" SVG_SUB2 " (kg m&#178;/s)");
    char place[64] = "at " SVG_THETA SVG_SUB1 " = 0, " SVG_OMEGA SVG_SUB1 " &gt; 0";
    if (labels->period > 0) {
        snprintf(place, sizeof place, "once every %g s", labels->period);
    }
    fprintf(area.svg,
            "<text x=\"%g\" y=\"27\" font-size=\"14\" font-weight=\"bold\">Poincar&#233; section "
            "%s</text>\n"
            "<text x=\"%g\" y=\"46\">%s</text>\n",
            area.left, place, area.left, labels->caption);

    /* A dot is a line of no length with round ends. The fewer they are, the larger. */
    const double size = fmin(6, 1.2 + 60 / sqrt((double)count + 1));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || dots[i].orbit != dots[i - 1].orbit) {
            begin_path(&area, ORBIT_COLOURS[dots[i].orbit % COUNT(ORBIT_COLOURS)], size, 1);
        }
        move_to(&area, dots[i].theta2, dots[i].p2);
        fputs("h0", area.svg);
        if (i + 1 == count || dots[i].orbit != dots[i + 1].orbit) {
            end_path(&area);
        }
    }
    end_svg(area.svg);
    close_outfile(&file, true);
}
