/* Accounts for the change of energy. */
#ifndef DPI_SYSTEM_LEDGER_H
#define DPI_SYSTEM_LEDGER_H

#include "system/system.h"

/* Makes the current state the start of the motion. */
void dpi_reset_ledger(dp_system *system);

double dpi_energy_variation(const dp_system *system);

/* After a change of the model or the rates, books the jump from the variation before it. */
void dpi_record_edit(dp_system *system, double variation_before);

/* The work from the start of the motion up to x in the open step. */
dp_status dpi_work_until(dp_system *system, double x, double work[DPI_WORK_KINDS]);

#endif
