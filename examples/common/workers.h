/* Threads. The library starts none, so the programs bring their own. */
#ifndef EXAMPLES_WORKERS_H
#define EXAMPLES_WORKERS_H

#include "flags.h"

/* The --threads flag, which defaults to the number of cores. */
flag threads_flag(void);

typedef struct jobs {
    size_t count;
    void (*work)(size_t job, void *user); /* Called once for each job, on any thread. */
    void *user;
    double progress_from, progress_share; /* The jobs' part in all of the program's work. */
} jobs;

/* Does all the jobs, and shows progress. */
void do_jobs(const jobs *list, const flag *threads);

#endif
