/* The constraint rows of a model, for a method that only samples the forces. A row is a joint or
 * the cart: its gaps to the stops, its rate, the bounds on the torque that holds it, and a
 * restitution. Such a method's dense output is searched, and its end made to jump, by the code of
 * the Taylor step. */
#ifndef DPI_TAYLOR_ROWS_H
#define DPI_TAYLOR_ROWS_H

#include "model/loads.h"

#include <dpend/integrator.h>

/* How a step met the switches of its model. */
typedef struct {
    int32_t stalls; /* Steps in a row that got next to nowhere. */
    int32_t held;   /* One bit a row, as is `halted`. */
    int32_t halted; /* The rows whose slip ends with the step. */
    bool switched;  /* A switch ends the step. */
    bool leaps;     /* It crosses a singular point of a formula. */
} dpi_switching;

/* The first x up to `end` at which a row that moves in `branch` halts or closes a gap; else
 * infinity. `halt` receives where each row's slip ends. */
double dpi_search_rows(const dpi_model *model, const dpi_branch *branch, const dpi_state *start,
                       const dp_attempt *attempt, double end, double halt[3]);

/* Makes `end` the state just after a step's switch: halted rows are still, and those that closed a
 * gap have bounced. `unit` is that of the attempt's dense output. Gives the impulse on each row. */
void dpi_jump_rows(const dpi_model *model, const dpi_switching *switching,
                   const dp_attempt *attempt, double unit, double tolerance, dpi_state *end,
                   double impulse[3]);

/* The same for rates that have just been made to jump. */
void dpi_respect_rows(const dpi_model *model, dpi_state *state);

#endif
