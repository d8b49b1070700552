#include "table.h"
#include "check.h"
#include "pendulum.h"

#include <stdlib.h>
#include <string.h>

static bool read_line(FILE *file, table_line *line) {
    if (fgets(line->text, sizeof line->text, file) == NULL) {
        return false;
    }
    line->count = 0;
    line->text[strcspn(line->text, "\r\n")] = '\0';
    for (char *cell = line->text; cell != NULL;) {
        const bool quoted = *cell == '"';
        char *end = cell + quoted + strcspn(cell + quoted, quoted ? "\"" : ",");
        assert_true(line->count < TABLE_MAX_COLUMNS);
        line->cells[line->count++] = cell + quoted;
        cell = end[quoted] == ',' ? end + quoted + 1 : NULL;
        *end = '\0';
    }
    return true;
}

void table_open(table *rows, const char *folder, const char *name) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder == NULL ? DATA_DIR : folder, name);
    rows->rows_read = 0;
    rows->file = fopen(path, "r");
    if (rows->file == NULL || !read_line(rows->file, &rows->header)) {
        fail_msg("cannot read %s", path);
    }
}

bool table_next(table *rows) {
    if (!read_line(rows->file, &rows->row)) {
        fclose(rows->file);
        assert_true(rows->rows_read > 0);
        return false;
    }
    assert_int_equal(rows->row.count, rows->header.count);
    rows->rows_read++;
    return true;
}

static const char *find_cell(const table *rows, const char *column) {
    for (size_t i = 0; i < rows->header.count; i++) {
        if (strcmp(rows->header.cells[i], column) == 0) {
            return rows->row.cells[i];
        }
    }
    return NULL;
}

const char *table_text(const table *rows, const char *column) {
    const char *cell = find_cell(rows, column);
    if (cell == NULL) {
        fail_msg("the table has no column %s", column);
        return "";
    }
    return cell;
}

double table_number(const table *rows, const char *column) {
    char *end = NULL;
    const double number = strtod(table_text(rows, column), &end);
    assert_string_equal(end, "");
    return number;
}

static double number_or(const table *rows, const char *column, double absent) {
    return find_cell(rows, column) == NULL ? absent : table_number(rows, column);
}

dp_state table_state(const table *rows) {
    return (dp_state){table_number(rows, "theta1"), table_number(rows, "theta2"),
                      table_number(rows, "omega1"), table_number(rows, "omega2")};
}

dp_system *table_system(const table *rows) {
    dp_system *system = find_cell(rows, "model") != NULL
                            ? new_model(table_text(rows, "model"), table_text(rows, "formula"))
                            : new_system();
    double parameters[PARAMETER_COUNT];
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        parameters[id] = number_or(rows, dp_parameter_name(id), parameter_now(system, id));
    }
    set_model(system, parameters);
    start_from(system, (dp_state){table_number(rows, "theta1_0"), table_number(rows, "theta2_0"),
                                  number_or(rows, "omega1_0", 0), number_or(rows, "omega2_0", 0)});
    return system;
}
