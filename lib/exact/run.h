/* One run of the motion in long numbers, from its start through all of the times. */
#ifndef DPI_EXACT_RUN_H
#define DPI_EXACT_RUN_H

#include "exact/precision.h"
#include "exact/series.h"
#include "system/system.h"

typedef struct {
    /* The same model with the default settings. Its monitor has this run's share of the call. */
    dp_system ordinary;
    size_t count;
    const double *times; /* They all differ from the start's. */
    dp_state *states;    /* In: those of the run before. Out: this one's, unless it only checks. */
    double budget;       /* The steps that are left. */
    dpi_long_equation equation[2];
    dpi_precision precision;
    double work; /* What the run is expected to take, or 0 for the first. */
    bool only_checks;
    bool agrees; /* Out: no number moved by more than one unit in its last place. */
    dpi_long_series series;
    dp_failure failure;
} dpi_long_run;

/* The digits that a step works with have this many bits below its error. */
int dpi_spare_bits(const dpi_long_run *run);

/* Refuses a run that would take more than the limits allow. */
dp_status dpi_check_long_run(dpi_long_run *run, double bits, double work);

dp_status dpi_make_long_run(dpi_long_run *run);

#endif
