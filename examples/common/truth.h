/* The true motion, and the time at which an ordinary run loses it. */
#ifndef EXAMPLES_TRUTH_H
#define EXAMPLES_TRUTH_H

#include "setup.h"

/* The true states at `times`, for the caller to free. A failure exits. */
dp_state *find_true_states(const setup *flags, size_t count, const double *times);

/* Puts a pendulum at a time and state, to read its positions and energies there. */
void pose_pendulum(dp_system *system, double t, const dp_state *state);

/* A second pendulum that takes other steps. Where the two part, a run has lost the true motion. */
typedef struct witness {
    dp_system *twin; /* NULL once it has nothing more to tell. */
    double parted_by;
} witness;

/* It watches only a model whose true motion can be had. */
witness call_witness(const setup *flags);

/* Compares the twin with a pendulum that has advanced. */
void consult_witness(witness *second, const dp_system *system);

/* Frees the twin, and warns if the two have parted. */
void dismiss_witness(witness *second, const setup *flags);

#endif
