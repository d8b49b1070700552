/* One pendulum's run, with progress, and with an eye on its numerical error. */
#ifndef EXAMPLES_RUN_H
#define EXAMPLES_RUN_H

#include "setup.h"

/* Steps between two looks at the progress. */
enum { PROGRESS_BUDGET = 10000 };

typedef struct run {
    dp_system *system;
    double duration;
    double progress_from, progress_share; /* The run's part in all of the program's work. */

    enum { AUDIT_NOTHING, AUDIT_VARIATION, AUDIT_LEDGER } audit;
    double energy_error; /* The largest so far, J. */
    double energy_scale; /* The largest energy above rest so far, J. */
} run;

/* The pendulum of the flags, at its start. */
run start_run(const setup *flags);

/* Puts the pendulum at another start, at time 0. */
void restart_run(run *current, const whole_state *start);

/* Advances to `t` and returns true, or to an earlier event and returns false. Failure exits. */
bool run_to(run *current, double t);

/* Frees the pendulum, and warns if the run's energy error was large. */
void finish_run(run *current);

/* Ensembles keep no account of energy. This replays some of their starts, and gives finish_run's
 * warning for the first that earns it. */
void audit_starts(const setup *flags, size_t count, const whole_state *starts, bool until_flip);

#endif
