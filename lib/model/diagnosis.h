/* What the forces have to do with a run that cannot start, or gets nowhere. The rules of stepping
 * ask these, and name no force themselves. */
#ifndef DPI_MODEL_DIAGNOSIS_H
#define DPI_MODEL_DIAGNOSIS_H

#include "model/variables.h"

/* The state, unless it is NULL, must lie within the stops, and the motion must have a past to go
 * back to. */
dp_status dpi_check_start(const dpi_model *model, int direction, const dpi_state *state,
                          dp_failure *failure);

/* Refuses variables that cannot hold the motion's digits. */
dp_status dpi_check_variables(const dpi_model *model, dpi_variables variables, dp_failure *failure);

/* Refuses a parameter that a carried frame sets itself. */
dp_status dpi_check_not_carried(int32_t id, dp_failure *failure);

/* Explains a motion that crosses a jump of its forces for ever. */
dp_status dpi_explain_chatter(const dpi_model *model, double t, dp_failure *failure);

/* Refuses a damping factor, because of `why`, and says which force to use in its place. */
dp_status dpi_refuse_damping_factor(double factor, double dt, const char *why, dp_failure *failure);

const char *dpi_cause_of_short_steps(const dpi_model *model, double step, double speed);

/* About how fast a motion at this `speed` dies out, 1/s. 0 unless every motion does. */
double dpi_decay_rate(const dpi_model *model, double speed);

/* Refuses a formula whose variation found no room. */
dp_status dpi_check_varied_tape(const dpi_model *model, dp_failure *failure);

#endif
