/* Starts that fill a section: each lies in the largest gap that the orbits before it have left.
 * That finds the small islands which evenly spread starts would miss. */
#include "base/exact.h"

#include "math/elementary.h"
#include "math/lane.h"
#include "system/system.h"

#include <dpend/chaos.h>
#include <dpend/ensemble.h>

enum { SIDE = 65, CROSSINGS_AT_ONCE = 64 };

typedef struct {
    dp_system system; /* A copy without a reporter: most of its refusals are expected. */
    double energy;
    dp_section_box box;
    float gap[SIDE][SIDE]; /* The squared distance, in cells, to the nearest crossing or edge; -1
                              outside. */
} section_grid;

static dp_status start_in_cell(const section_grid *grid, int column, int row, dp_state *start) {
    const dp_section_box *box = &grid->box;
    const double theta2 =
        box->theta2_min + (box->theta2_max - box->theta2_min) * (column + 0.5) / SIDE;
    return dp_section_start(&grid->system, grid->energy, theta2,
                            box->p2_max * (2 * row + 1 - SIDE) / SIDE, start);
}

static void mark(section_grid *grid, double column, double row) {
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            grid->gap[i][j] = (float)lane_min((i - column) * (i - column) + (j - row) * (j - row),
                                              grid->gap[i][j]);
        }
    }
}

static void mark_edges(section_grid *grid) {
    for (int n = 0; n < SIDE * SIDE; n++) {
        dp_state unused;
        grid->gap[n / SIDE][n % SIDE] =
            start_in_cell(grid, n / SIDE, n % SIDE, &unused) == DP_OK ? SIDE * SIDE : -1;
    }
    for (int i = -1; i <= SIDE; i++) {
        for (int j = -1; j <= SIDE; j++) {
            if (i < 0 || j < 0 || i == SIDE || j == SIDE || grid->gap[i][j] < 0) {
                mark(grid, i, j);
            }
        }
    }
}

/* It is orbit number `index` of `count`. */
static dp_status mark_orbit(section_grid *grid, const dp_system *system, dp_state start,
                            double duration, double index, double count) {
    const dp_section_box *box = &grid->box;
    const double middle = 0.5 * (box->theta2_min + box->theta2_max);
    const bool periodic = system->run.model.parameters.value[DP_SPRING2] == 0;
    dp_members members = {.size = sizeof members, .count = 1, .starts = &start};
    while (members.start_time < duration * (1 - 1e-9)) {
        double times[CROSSINGS_AT_ONCE];
        dp_state states[CROSSINGS_AT_ONCE];
        dp_system part;
        dpi_view_for_part(system, (index + members.start_time / duration) / count,
                          (index + 1) / count, &part);
        DPI_TRY_REPORTING(system, dpi_ask_monitor(&part.monitor, 0, cause));
        DPI_TRY(dp_ensemble_section(&part, &members, 1, 0, DP_RISING, duration - members.start_time,
                                    CROSSINGS_AT_ONCE, times, states, NULL));
        dp_canonical point = {0};
        for (int n = 0; n < CROSSINGS_AT_ONCE &&
                        dp_canonical_of(&grid->system, 1, &states[n], &point) == DP_OK;
             n++) {
            const double offset = point.theta2 - middle;
            const double across =
                periodic ? offset - 2 * DPI_PI * lane_round(offset / (2 * DPI_PI)) : offset;
            mark(grid, (across / (box->theta2_max - box->theta2_min) + 0.5) * SIDE - 0.5,
                 (point.p2 / box->p2_max + 1) * SIDE / 2 - 0.5);
        }
        start = states[CROSSINGS_AT_ONCE - 1];
        members.start_time = times[CROSSINGS_AT_ONCE - 1];
    }
    return DP_OK;
}

dp_status dp_section_starts(const dp_system *system, double energy, double duration, size_t count,
                            dp_state *starts) {
    DPI_NEED_POINTERS(system != NULL && (count == 0 || starts != NULL));
    section_grid grid = {.system = {.run = system->run}, .energy = energy};
    DPI_TRY_REPORTING(system, dpi_check_frame(duration, cause));
    DPI_TRY_REPORTING(system, dpi_check_energy_surface(&system->run.model, cause));
    DPI_TRY(dp_section_bounds(system, energy, &grid.box));
    mark_edges(&grid);
    for (size_t n = 0; n < count; n++) {
        int column = 0;
        int row = 0;
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            if (grid.gap[cell / SIDE][cell % SIDE] > grid.gap[column][row]) {
                column = cell / SIDE;
                row = cell % SIDE;
            }
        }
        DPI_REQUIRE(system, start_in_cell(&grid, column, row, &starts[n]) == DP_OK,
                    DP_ERROR_NO_SOLUTION, "energy", "energy = %.15g: the section is next to empty",
                    energy);
        mark(&grid, column, row);
        DPI_TRY(n + 1 < count
                    ? mark_orbit(&grid, system, starts[n], duration, (double)n, (double)count)
                    : DP_OK);
    }
    return DP_OK;
}
