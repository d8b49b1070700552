#include "flags.h"

#include "console.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEGREE (PI / 180)
#define DEGREE_SIGN "\xc2\xb0"
#define ORDINAL_SIGN "\xc2\xba" /* The degree sign's double, on many keyboards. */
#define MINUS_SIGN "\xe2\x88\x92"
#define EN_DASH "\xe2\x80\x93"

static const struct {
    flag_kind kind;
    const char *name;
    double size;
} UNITS[] = {
    {FLAG_TIME, "s", 1},
    {FLAG_TIME, "ms", 1e-3},
    {FLAG_ANGLE, "rad", 1},
    {FLAG_ANGLE, "deg", DEGREE},
    {FLAG_ANGLE, "degrees", DEGREE},
    {FLAG_ANGLE, DEGREE_SIGN, DEGREE},
    {FLAG_ANGLE, ORDINAL_SIGN, DEGREE},
    {FLAG_RATE, "rad/s", 1},
    {FLAG_RATE, "deg/s", DEGREE},
    {FLAG_RATE, "deg", DEGREE},
    {FLAG_RATE, DEGREE_SIGN "/s", DEGREE},
    {FLAG_RATE, DEGREE_SIGN, DEGREE},
    {FLAG_RATE, ORDINAL_SIGN "/s", DEGREE},
};

static const struct {
    const char *placeholder;
    const char *expected;
} KINDS[] = {
    [FLAG_NUMBER] = {"X", "a number with no unit, such as 0.5 or 1e-3"},
    [FLAG_TIME] = {"TIME", "a time, such as 2.5, 2.5s or 10ms"},
    [FLAG_ANGLE] = {"ANGLE", "an angle, such as 2.1 (radians) or 120deg"},
    [FLAG_RATE] = {"RATE", "a rate, such as 1.5 (rad/s) or 90deg/s"},
    [FLAG_COUNT] = {"N", "a whole number"},
    [FLAG_CHOICE] = {"NAME", "a name"},
    [FLAG_FILE] = {"FILE", "a file name"},
    [FLAG_TEXT] = {"TEXT", "a text, in quotes"},
    [FLAG_SETTING] = {"NAME=X", "a name and a number, such as a=2.5"},
    [FLAG_SWITCH] = {"", "no value"},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* What follows `word` at the start of `text`, or NULL. Case is ignored, and _ stands for -. */
static const char *after_word(const char *text, const char *word) {
    for (; *word; text++, word++) {
        if ((*text == '_' ? '-' : tolower((unsigned char)*text)) != (unsigned char)*word) {
            return NULL;
        }
    }
    return text;
}

static bool is_word(const char *text, const char *word) {
    const char *rest = after_word(skip_spaces(text), word);
    return rest && !*skip_spaces(rest);
}

/* Applies `text` as the flag's unit, if it is one. */
static bool read_unit(flag *target, const char *text) {
    for (size_t i = 0; i < COUNT(UNITS); i++) {
        if (UNITS[i].kind == target->kind && is_word(text, UNITS[i].name)) {
            target->value *= UNITS[i].size;
            target->has_unit = true;
            return true;
        }
    }
    return false;
}

static void read_number(flag *target) {
    const char *name = target->name;
    const char *text = target->text;
    const char *digits = skip_spaces(text);
    /* Numbers pasted from a paper have a typographic minus. */
    const bool negated = (starts_with(digits, MINUS_SIGN) || starts_with(digits, EN_DASH)) &&
                         strspn(digits + strlen(MINUS_SIGN), "0123456789.") > 0;
    digits += negated ? strlen(MINUS_SIGN) : 0;

    char *end = NULL;
    errno = 0;
    const double size = strtod(digits, &end);
    target->value = negated ? -size : size;
    if (errno == ERANGE) {
        refuse("--%s: '%s' is outside the range of a double", name, text);
    }
    if (*end == ',') {
        refuse("--%s: the comma in '%s' is ambiguous; use a point for decimals, and no separator "
               "for thousands",
               name, text);
    }
    if (end == digits || (*skip_spaces(end) && !read_unit(target, end))) {
        refuse("--%s takes %s, not '%s'", name, KINDS[target->kind].expected, text);
    }
    if (isnan(size) || (isinf(size) && !target->may_be_infinite)) {
        refuse("--%s must be %s, not '%s'", name, target->may_be_infinite ? "a number" : "finite",
               text);
    }
}

static void read_count(flag *target) {
    read_number(target);
    if (target->value < 1 || target->value > target->most ||
        target->value != floor(target->value)) {
        refuse("--%s takes a whole number from 1 to %.0f, not '%s'", target->name, target->most,
               target->text);
    }
}

static void list_choices(const flag *target, size_t size, char *list) {
    list[0] = '\0';
    for (int32_t i = 0; target->choices(i); i++) {
        const size_t used = strlen(list);
        snprintf(list + used, size - used, "%s%s", i ? ", " : "", target->choices(i));
    }
}

static void read_choice(flag *target) {
    for (int32_t i = 0; target->choices(i); i++) {
        if (is_word(target->text, target->choices(i))) {
            target->value = i;
            return;
        }
    }
    char list[256];
    list_choices(target, sizeof list, list);
    refuse("--%s takes one of %s; not '%s'", target->name, list, target->text);
}

static void read_setting(flag *target) {
    if (target->value >= MAX_SETTINGS) {
        refuse("--%s is given more than the limit of %d times", target->name, MAX_SETTINGS);
    }
    setting *added = &target->settings[(size_t)target->value++];
    const char *name = skip_spaces(target->text);
    const size_t length = strcspn(name, "= \t");
    const char *equals = skip_spaces(name + length);
    if (length == 0 || length >= sizeof added->name || *equals != '=' || strchr(equals + 1, '=')) {
        refuse("--%s takes %s, not '%s'; repeat the flag for more", target->name,
               KINDS[FLAG_SETTING].expected, target->text);
    }
    snprintf(added->name, sizeof added->name, "%.*s", (int)length, name);
    flag number = {.name = target->name, .kind = FLAG_NUMBER, .text = equals + 1};
    read_number(&number);
    added->value = number.value;
}

static void read_value(flag *target, const char *text) {
    target->text = text;
    target->has_unit = false;
    if (target->kind == FLAG_SWITCH) {
        refuse("--%s takes no value", target->name);
    } else if (target->kind == FLAG_COUNT) {
        read_count(target);
    } else if (target->kind == FLAG_CHOICE) {
        read_choice(target);
    } else if (target->kind == FLAG_SETTING) {
        read_setting(target);
    } else if (target->kind == FLAG_FILE) {
        if (!*text || strcmp(text, "-") == 0) {
            refuse("--%s takes a file name, not '%s'", target->name, text);
        }
    } else if (target->kind != FLAG_TEXT) {
        read_number(target);
    }
}

static flag *find_flag(const char *argument, const flag *previous, size_t count,
                       flag *const *flags) {
    if (!starts_with(argument, "--")) {
        refuse("unexpected '%s'%s%s; a flag starts with two hyphens, and has one value at most",
               argument, previous ? " after --" : "", previous ? previous->name : "");
    }
    const int length = (int)strcspn(argument, "=");
    const flag *similar = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *rest = after_word(argument + 2, flags[i]->name);
        if (rest == argument + length) {
            return flags[i];
        }
        if (!similar && length > 2 &&
            (rest || strncmp(argument + 2, flags[i]->name, (size_t)length - 2) == 0)) {
            similar = flags[i];
        }
    }
    if (similar) {
        refuse("unknown flag %.*s; did you mean --%s?", length, argument, similar->name);
    }
    refuse("unknown flag %.*s; --help lists the flags", length, argument);
}

static _Noreturn void print_help(const char *summary, size_t count, flag *const *flags) {
    printf("%s\n\n", summary);
    for (size_t i = 0; i < count; i++) {
        char text[256];
        snprintf(text, sizeof text, "%s %s", flags[i]->name, KINDS[flags[i]->kind].placeholder);
        printf("  --%-19s %s\n", text, flags[i]->help);
        if (flags[i]->choices) {
            list_choices(flags[i], sizeof text, text);
            printf("%24sone of: %s\n", "", text);
        }
    }
    printf("\nDefaults are in brackets. Both angles are absolute, counter-clockwise from hanging "
           "down.\nThey are in radians, or in degrees as in 120deg and 90deg/s. dpend %s\n",
           dp_version());
    finish_printing();
    exit(EXIT_SUCCESS);
}

void read_flags(int argc, char **argv, const char *summary, size_t count, flag *const *flags) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(summary, count, flags);
        }
    }
    flag *target = NULL;
    for (int i = 1; i < argc; i++) {
        /* An unquoted `120 deg` arrives as two arguments. */
        if (target && !target->has_unit && read_unit(target, argv[i])) {
            continue;
        }
        target = find_flag(argv[i], target, count, flags);
        target->repeated = target->text != NULL;
        const char *equals = strchr(argv[i], '=');
        if (equals) {
            read_value(target, equals + 1);
        } else if (target->kind == FLAG_SWITCH) {
            target->text = "";
        } else if (i + 1 < argc && !starts_with(argv[i + 1], "--")) {
            read_value(target, argv[++i]);
        } else {
            refuse("--%s needs %s", target->name, KINDS[target->kind].expected);
        }
    }
}

void note_doubts(const flag *given) {
    if (given->repeated && given->kind != FLAG_SWITCH && given->kind != FLAG_SETTING) {
        note("--%s is given more than once; the last value, %s, counts", given->name, given->text);
    }
    const double size = fabs(given->value);
    if (given->text && given->kind == FLAG_ANGLE && !given->has_unit && size > 2 * PI &&
        size <= 360 && size == floor(size)) {
        note("--%s %g is in radians; for degrees, write %gdeg", given->name, given->value,
             given->value);
    }
}

void note_unused(const flag *given, const char *reason) {
    if (given->text) {
        note("--%s has no effect: %s", given->name, reason);
    }
}
