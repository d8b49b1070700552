/* Reads a CSV table with a header, one row at a time. Any fault in it fails the test. */
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include <dpend/dpend.h>

#include <stdbool.h>
#include <stdio.h>

enum { TABLE_LINE_SIZE = 1024, TABLE_MAX_COLUMNS = 40 };

typedef struct {
    char text[TABLE_LINE_SIZE];
    const char *cells[TABLE_MAX_COLUMNS];
    size_t count;
} table_line;

typedef struct {
    FILE *file;
    size_t rows_read;
    table_line header;
    table_line row;
} table;

/* Opens the file `name` in `folder`; NULL means tests/data. */
void table_open(table *rows, const char *folder, const char *name);

/* Moves to the next row. After the last it closes the file and returns false. */
bool table_next(table *rows);

const char *table_text(const table *rows, const char *column);
double table_number(const table *rows, const char *column);

/* The columns theta1, theta2, omega1 and omega2. */
dp_state table_state(const table *rows);

/* A new system with the row's parameters and its start: theta1_0 and so on. */
dp_system *table_system(const table *rows);

#endif
