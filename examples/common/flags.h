/* The flag parser. It knows kinds of values, and nothing of pendulums. */
#ifndef EXAMPLES_FLAGS_H
#define EXAMPLES_FLAGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum flag_kind {
    FLAG_NUMBER,
    FLAG_TIME,   /* May end in s or ms. */
    FLAG_ANGLE,  /* Radians, or degrees with a unit. */
    FLAG_RATE,   /* An angle a second. */
    FLAG_COUNT,  /* A whole number from 1 to `most`. */
    FLAG_CHOICE, /* One of `choices`; the value is its index. */
    FLAG_FILE,
    FLAG_TEXT,
    FLAG_SETTING, /* NAME=NUMBER. Each use adds one to `settings`; the value is their count. */
    FLAG_SWITCH
} flag_kind;

enum { MAX_SETTINGS = 64 };

typedef struct setting {
    char name[128];
    double value;
} setting;

typedef struct flag {
    const char *name; /* Without the leading hyphens. */
    const char *help;
    flag_kind kind;
    double value;                          /* The default, until the flag is read. */
    double most;                           /* For counts. */
    const char *(*choices)(int32_t index); /* For choices: NULL past the last. */
    setting *settings;                     /* For settings: room for MAX_SETTINGS. */
    bool may_be_infinite;

    const char *text; /* The value as it was typed, or NULL if the flag was not given. */
    bool repeated;
    bool has_unit;
} flag;

/* Fills in the flags from the arguments. Bad input exits, and so does --help, after `summary`. */
void read_flags(int argc, char **argv, const char *summary, size_t count, flag *const *flags);

/* Points out what is valid, but may not be what the user meant. */
void note_doubts(const flag *given);

/* If the flag was given, says that it has no effect, and why. */
void note_unused(const flag *given, const char *reason);

#endif
