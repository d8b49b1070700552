#include "survey.h"

#include "console.h"

#include <stdlib.h>

static void mark_cell(survey *grid, double column, double row) {
    for (int i = 0; i < SURVEY_SIDE; i++) {
        for (int j = 0; j < SURVEY_SIDE; j++) {
            const double gap = (i - column) * (i - column) + (j - row) * (j - row);
            grid->gaps[i][j] = gap < grid->gaps[i][j] ? gap : grid->gaps[i][j];
        }
    }
}

survey *create_survey(const dp_system *system, double energy) {
    dp_section_box box;
    if (dp_section_bounds(system, energy, &box) != DP_OK) {
        return NULL;
    }
    survey *grid = allocate(1, sizeof *grid);
    grid->box = box;
    int inside = 0;
    for (int i = 0; i < SURVEY_SIDE; i++) {
        for (int j = 0; j < SURVEY_SIDE; j++) {
            const double theta2 =
                box.theta2_min + (box.theta2_max - box.theta2_min) * (i + 0.5) / SURVEY_SIDE;
            const double p2 = box.p2_max * (2 * j + 1 - SURVEY_SIDE) / SURVEY_SIDE;
            const dp_status status =
                dp_section_start(system, energy, theta2, p2, &grid->starts[i][j]);
            grid->gaps[i][j] = status == DP_OK ? SURVEY_SIDE * SURVEY_SIDE : -1;
            inside += status == DP_OK;
        }
    }
    if (!inside) {
        free(grid);
        return NULL;
    }
    for (int i = -1; i <= SURVEY_SIDE; i++) {
        for (int j = -1; j <= SURVEY_SIDE; j++) {
            if (i < 0 || j < 0 || i == SURVEY_SIDE || j == SURVEY_SIDE || grid->gaps[i][j] < 0) {
                mark_cell(grid, i, j);
            }
        }
    }
    return grid;
}

void mark_crossing(survey *grid, double theta2, double p2) {
    const dp_section_box *box = &grid->box;
    const double across = (theta2 - box->theta2_min) / (box->theta2_max - box->theta2_min);
    const double up = (p2 / box->p2_max + 1) / 2;
    mark_cell(grid, across * SURVEY_SIDE - 0.5, up * SURVEY_SIDE - 0.5);
}

dp_state next_start(survey *grid) {
    int column = 0;
    int row = 0;
    for (int i = 0; i < SURVEY_SIDE; i++) {
        for (int j = 0; j < SURVEY_SIDE; j++) {
            if (grid->gaps[i][j] > grid->gaps[column][row]) {
                column = i;
                row = j;
            }
        }
    }
    mark_cell(grid, column, row);
    return grid->starts[column][row];
}
