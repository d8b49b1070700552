/* The built-in forces. This file alone knows them one by one. */
#ifndef DPI_MODEL_FORCES_H
#define DPI_MODEL_FORCES_H

#include "model/model.h"

#include <dpend/observables.h>

/* What a force does to the motion. The traits follow from these. */
enum {
    DPI_DISSIPATES = 1, /* It only takes energy out. */
    DPI_DRIVES = 2,     /* It does work of either sign... */
    DPI_PUMPS = 4,      /* ...and no potential bounds that work. */
    DPI_TIMED = 8,      /* It may change with time. */
    DPI_OPAQUE = 16     /* The library can only sample it. */
};

/* Folds the forces into the coefficients, once the inertia is known. Returns what they do. */
unsigned dpi_fold_forces(dpi_model *model);

/* The force on a link's centre of mass, gravity aside, N. */
void dpi_centre_force(const dpi_model *model, int link, const dp_point *centre, double force[2]);

/* The sources of work that the ledger tells apart. */
enum { DPI_DISSIPATION, DPI_DRIVE, DPI_CALLBACKS, DPI_WORK_KINDS };

/* Adds the power of the forces on a link's centre of mass and in its joint. */
void dpi_add_link_power(const dpi_model *model, int link, const dp_point *centre, double joint_rate,
                        double power[DPI_WORK_KINDS]);

#endif
