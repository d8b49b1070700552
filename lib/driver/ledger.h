/* Accounts for the change of energy. */
#ifndef DPI_DRIVER_LEDGER_H
#define DPI_DRIVER_LEDGER_H

#include "driver/step.h"
#include "model/observables.h"

typedef struct {
    bool enabled;
    bool moved; /* The motion is under way, so a change to the model is an edit. */
    double start_above_rest;
    double start_lowest_potential;
    double edits;
    double work_before_step[DPI_WORK_KINDS];
    double work[DPI_WORK_KINDS];
} dpi_ledger;

/* Makes the current state the start of the motion. */
void dpi_reset_ledger(dpi_run *run);

/* Switches the ledger on, from the current state. */
dp_status dpi_open_ledger(dpi_run *run);

double dpi_energy_variation(const dpi_run *run);

/* After a change of the model or the rates, books the jump from the variation before it. */
void dpi_record_edit(dpi_run *run, double variation_before);

/* The work from the start of the motion up to x in the open step. */
dp_status dpi_work_until(dpi_run *run, double x, double work[DPI_WORK_KINDS]);

#endif
