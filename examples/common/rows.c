#include "rows.h"

#include "console.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_COLUMNS = 16 };

static const char *state_name(const dp_system *system, size_t index) {
    const char *name = NULL;
    require(dp_get_state_name(system, (int32_t)index, &name));
    return name;
}

size_t width_of(const dp_system *system) {
    size_t width = 4;
    while (state_name(system, width)) {
        width++;
    }
    return width;
}

int32_t find_further_state(const dp_system *system, const char *name) {
    for (size_t v = 4; v < width_of(system); v++) {
        if (strcmp(state_name(system, v), name) == 0) {
            return (int32_t)v;
        }
    }
    return -1;
}

whole_state state_now(const dp_system *system, int32_t formulation) {
    whole_state state = {.y = {0}};
    require(dp_get_row(system, formulation, width_of(system), state.y));
    return state;
}

dp_status start_from(dp_system *system, const whole_state *start) {
    return dp_set_row(system, DP_LAGRANGIAN, width_of(system), start->y);
}

static bool is_among(const char *name, const char *columns) {
    for (const char *column = columns; *column; column += *column == ',') {
        const size_t length = strcspn(column, ",");
        if (length == strlen(name) && strncmp(column, name, length) == 0) {
            return true;
        }
        column += length;
    }
    return false;
}

void print_header(const char *columns, const dp_system *system) {
    print_text(columns);
    for (size_t v = 4; v < width_of(system); v++) {
        /* No state's own name has a dot, so no two columns are called the same. */
        print_text(is_among(state_name(system, v), columns) ? ",state." : ",");
        print_text(state_name(system, v));
    }
    print_text("\n");
}

void print_with_further_states(size_t count, const double *numbers, const dp_system *system) {
    double row[MOST_COLUMNS + DP_MAX_WIDTH];
    const size_t further = width_of(system) - 4;
    const whole_state state = state_now(system, DP_LAGRANGIAN);
    memcpy(row, numbers, count * sizeof *row);
    memcpy(row + count, state.y + 4, further * sizeof *row);
    print_row(count + further, row);
}
