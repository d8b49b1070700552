/* Systems, callbacks and measures that several suites use. */
#ifndef SUPPORT_FIXTURES_H
#define SUPPORT_FIXTURES_H

#include "support.h"

#define G 9.80665

extern const dp_state DEFAULT_START;

bool is_adaptive(const char *method);

/* General links with every built-in force on, and a moving start. */
dp_system *new_forced_system(const char *method);

/* Weightless links in line, which turn as one body: both angles are `angle + omega t`. */
dp_system *new_spinning_system(const char *method, double angle, double omega);

/* The largest difference between the angles and rates. */
double distance(dp_state a, dp_state b);

/* A force callback that applies nothing. */
int32_t no_load(double t, const dp_state *state, dp_load *load, void *user);

/* A force callback that applies the dp_load at `user`. */
int32_t constant_load(double t, const dp_state *state, dp_load *load, void *user);

enum { MAX_HITS = 400 };

typedef struct {
    size_t count;
    dp_hit hits[MAX_HITS];
} hit_list;

/* Empties `list`, and sets a listener that fills it. */
void record_hits(dp_system *system, hit_list *list);

dp_hit latest_hit(const dp_system *system);

#endif
