#include "shell.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_SIZE = 2048 };

static char scratch[] = "scratch-XXXXXX";
static char *output;
static char *errors;

static int run(const char *line) {
    const int status = system(line); /* NOLINT(cert-env33-c): the shell is what is wanted. */
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int enter_scratch(void **fixture) {
    (void)fixture;
    return chdir(TEST_BUILD_DIR) != 0 || !mkdtemp(scratch) || chdir(scratch) != 0;
}

int leave_scratch(void **fixture) {
    (void)fixture;
    free(output);
    free(errors);
    char line[COMMAND_SIZE];
    snprintf(line, sizeof line, "rm -r %s", scratch);
    return chdir("..") != 0 || run(line) != 0;
}

char *read_file(const char *name, size_t *size) {
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) {
        *size = length;
    }
    return bytes;
}

int shell(const char *format, ...) {
    char command[COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    set_context("%s", command);

    char line[2 * COMMAND_SIZE];
    snprintf(line, sizeof line, "PATH=../../../examples:..:$PATH; (%s) >.out 2>.err", command);
    const int status = run(line);
    free(output);
    free(errors);
    output = read_file(".out", NULL);
    errors = read_file(".err", NULL);
    return status;
}

void check_exit(int status, int expected) {
    if (status != expected) {
        print_error("standard error: %s\n", errors);
    }
    assert_close(status, expected, 0);
}

const char *printed(void) {
    return output;
}

const char *messages(void) {
    return errors;
}

void open_printed(table *rows) {
    table_open(rows, ".", ".out");
}

const table *last_row(void) {
    static table rows;
    open_printed(&rows);
    while (table_next(&rows)) {
    }
    return &rows;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("no \"%s\" in: %.600s", part, text);
    }
}

size_t occurrences(const char *text, const char *part) {
    const size_t length = strlen(part);
    size_t count = 0;
    for (; *text; text++) {
        count += *text == *part && strncmp(text, part, length) == 0;
    }
    return count;
}

void assert_bad_input(const char *command, const char *cause) {
    check_exit(shell("%s", command), 2);
    assert_string_equal(output, "");
    assert_contains(errors, cause);
    assert_close((double)occurrences(errors, "\n"), 1, 0);
}

void assert_same_output(const char *command, const char *other) {
    assert_runs("%s >first && %s >second && test -s first && cmp first second", command, other);
}

char *read_svg(const char *name) {
    char *svg = read_file(name, NULL);
    assert_memory_equal(svg, "<svg xmlns=", 11);
    assert_int_equal(occurrences(svg, "nan") + occurrences(svg, "inf"), 0);
    assert_int_equal(occurrences(svg, "\"") % 2, 0);

    const char *unclosed[16] = {NULL};
    size_t depth = 0;
    for (const char *c = svg, *tag = svg; *c; c++) {
        if (*c == '<') {
            tag = c + 1;
        } else if (*c == '>' && *tag == '/' && depth > 0) {
            assert_memory_equal(unclosed[--depth], tag + 1, (size_t)(c - tag - 1));
        } else if (*c == '>' && c[-1] != '/' && depth < COUNT_OF(unclosed)) {
            unclosed[depth++] = tag;
        }
    }
    assert_int_equal(depth, 0);
    return svg;
}

static const char *cell_or_nothing(const table *rows, const char *column) {
    for (size_t i = 0; i < rows->header.count; i++) {
        if (strcmp(rows->header.cells[i], column) == 0) {
            return rows->row.cells[i];
        }
    }
    return "";
}

const char *flags_of(const table *reference) {
    static char flags[COMMAND_SIZE / 2];
    size_t used = 0;
    for (size_t i = 0; i < reference->header.count; i++) {
        const char *column = reference->header.cells[i];
        const bool start = strstr(column, "_0") != NULL;
        bool parameter = false;
        for (int32_t id = 0; dp_parameter_name(id); id++) {
            parameter |= strcmp(column, dp_parameter_name(id)) == 0;
        }
        if (start || parameter) {
            used += (size_t)snprintf(flags + used, sizeof flags - used, " --%.*s %s",
                                     (int)strlen(column) - (start ? 2 : 0), column,
                                     reference->row.cells[i]);
        }
    }
    for (const char *word = cell_or_nothing(reference, "model"); *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        used += (size_t)snprintf(flags + used, sizeof flags - used, " --%.*s", length, word);
        word += length;
    }
    for (char *c = strchr(flags, '_'); c; c = strchr(c, '_')) {
        *c = '-';
    }
    const char *formula = cell_or_nothing(reference, "formula");
    if (*formula) {
        snprintf(flags + used, sizeof flags - used, " --formula '%s'", formula);
    }
    return flags;
}
