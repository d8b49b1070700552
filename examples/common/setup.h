/* The flags that every program has, and the pendulum that they describe. */
#ifndef EXAMPLES_SETUP_H
#define EXAMPLES_SETUP_H

#include "flags.h"
#include "rows.h"

enum { MAX_PARAMETERS = 96, MAX_FLAGS = 128, MAX_FLAG_NAME = 32, MAX_FLAG_HELP = 128 };

typedef struct setup {
    flag theta1, theta2, omega1, omega2, cart_x, cart_v;
    flag duration;
    flag model;
    flag parameters[MAX_PARAMETERS]; /* By their DP_ ids. */
    flag formula, set;
    flag method, formulation;
    flag tol, dt, max_step, damping_factor, crawl_limit;
    /* The program's to set: the start's angles then need not suit the stops. */
    bool chooses_starts;

    setting settings[MAX_SETTINGS];
    flag *all[MAX_FLAGS]; /* The program's own flags, and then the ones above. */
    size_t count;
    char names[MAX_FLAGS][MAX_FLAG_NAME];
    char parameter_help[MAX_PARAMETERS][MAX_FLAG_HELP];
} setup;

/* Reads the shared flags and the program's own. Bad input exits. */
void read_setup(setup *flags, int argc, char **argv, const char *summary, size_t own_count,
                flag *const *own);

/* A pendulum at its start, for the caller to destroy. A value that the library refuses exits. */
dp_system *create_pendulum(const setup *flags);

/* Why this thread's latest const call on such a pendulum failed. */
const char *latest_cause(void);

/* Whether both joints lie within their stops. */
bool is_within_stops(const setup *flags, const dp_state *state);

/* Ensembles give a status alone. This replays a failed member on `system`, for the full message. */
const char *explain_failure(dp_system *system, const whole_state *start, double duration);

bool conserves_energy(const dp_system *system);

/* Points out doubtful flags. Call these once all input has passed, so that an error stands alone.
 */
void note_doubtful_flags(const setup *flags);
void note_flags_unused_by_method(const setup *flags);
void note_flags_unused_by_tangents(const setup *flags);

#endif
