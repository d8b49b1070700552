#include "console.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NO_PROGRESS = -1, EXIT_BAD_INPUT = 2 };

static const char *program_name = "dpend";
static int percent_shown = NO_PROGRESS;
static bool rows_on_terminal;

void set_program_name(const char *name) {
    program_name = name;
}

static void erase_progress(void) {
    if (percent_shown != NO_PROGRESS) {
        fprintf(stderr, "\r%*s\r", (int)(strlen(program_name) + sizeof ": 100%"), "");
        percent_shown = NO_PROGRESS;
    }
}

static void print_line(const char *format, va_list arguments) {
    char line[1024];
    /* NOLINTNEXTLINE(clang-diagnostic-format-nonliteral,clang-analyzer-valist.Uninitialized) */
    vsnprintf(line, sizeof line, format, arguments);
    /* Messages quote what the user typed, which may hold a line break. */
    for (char *c = line; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
    erase_progress();
    fprintf(stderr, "%s: %s\n", program_name, line);
}

#define PRINT_LINE(format)                                                                         \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    print_line(format, arguments);                                                                 \
    va_end(arguments)

void note(const char *format, ...) {
    PRINT_LINE(format);
}

void refuse(const char *format, ...) {
    PRINT_LINE(format);
    exit(EXIT_BAD_INPUT);
}

void fail(const char *format, ...) {
    fflush(stdout);
    PRINT_LINE(format);
    exit(EXIT_FAILURE);
}

void require(dp_status status) {
    if (status < 0) {
        fail("%s", dp_status_text(status));
    }
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        fail("out of memory");
    }
    return block;
}

void show_progress(double fraction) {
    static int on_terminal = -1;
    if (on_terminal < 0) {
        on_terminal = isatty(STDERR_FILENO);
    }
    if (!(fraction < 1)) {
        erase_progress();
    } else if (on_terminal && !rows_on_terminal && (int)(100 * fraction) != percent_shown) {
        percent_shown = (int)(100 * fraction);
        fprintf(stderr, "\r%s: %3d%%", program_name, percent_shown);
    }
}

static void check_printing(void) {
    if (ferror(stdout)) {
        fail("cannot write to standard output: %s", strerror(errno));
    }
}

void print_row(size_t count, const double *values) {
    for (size_t i = 0; i < count; i++) {
        printf("%.17g%c", values[i], i + 1 < count ? ',' : '\n');
    }
    check_printing();
}

void print_text(const char *text) {
    /* Rows that scroll by are progress enough, and a percentage would garble them. */
    rows_on_terminal = isatty(STDOUT_FILENO);
    if (rows_on_terminal) {
        erase_progress();
    }
    fputs(text, stdout);
    check_printing();
}

void finish_printing(void) {
    erase_progress();
    fflush(stdout);
    check_printing();
}
