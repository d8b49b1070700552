/* Runs the example programs as a user would: from a shell, here in an empty scratch folder. */
#ifndef PROGRAMS_SHELL_H
#define PROGRAMS_SHELL_H

#include "support.h"

/* The group fixtures that make and remove the folder. */
int enter_scratch(void **fixture);
int leave_scratch(void **fixture);

/* Runs a command line, with the programs on the PATH, and returns its exit status. */
int shell(const char *format, ...) CMOCKA_PRINTF_ATTRIBUTE(1, 2);

#define assert_runs(...) check_exit(shell(__VA_ARGS__), 0)
void check_exit(int status, int expected);

/* What the latest command printed. The next command frees it. */
const char *printed(void);
const char *messages(void);
void open_printed(table *rows);

/* The last row of what was printed, and how many rows there were. */
const table *last_row(void);

void assert_contains(const char *text, const char *part);
size_t occurrences(const char *text, const char *part);

/* The command exits with status 2, prints no CSV, and gives one line that contains `cause`. */
void assert_bad_input(const char *command, const char *cause);

/* Both commands succeed, and print the same. */
void assert_same_output(const char *command, const char *other);

/* A file's bytes and a closing zero, for the caller to free. `size` may be NULL. */
char *read_file(const char *name, size_t *size);

/* Reads an SVG file whose tags balance and whose numbers are finite, for the caller to free. */
char *read_svg(const char *name);

/* The flags for the model and the start in a row of a reference table. Static text. */
const char *flags_of(const table *reference);

#endif
