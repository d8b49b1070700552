/* The Taylor method's order and step, as the tolerance sets them. */
#ifndef DPI_TAYLOR_PLAN_H
#define DPI_TAYLOR_PLAN_H

#include "base/cpu.h"
#include "formula/tape.h"
#include "math/roots.h"
#include "math/state.h"
#include "model/model.h"

typedef struct {
    int order;          /* Even. */
    int varied_order;   /* That of a variation, on the same steps. */
    double log2_stride; /* Of the step over the series' radius of convergence. */
    double max_step;
    double aim; /* The error that a step aims at, relative to the motion. */
    double tolerance;
    double least_speed; /* Under a formula, errors count against at least this speed. */
} dpi_taylor_plan;

/* Below this, rounding takes over. */
#define DPI_LEAST_AIM (DBL_EPSILON / 8)

/* With this many stalls, a force is taken to chatter. By then the steps have outgrown a switch
 * whose argument was only rounding, as tip_x is from rest. */
enum { DPI_MOST_STALLS = 184 };

/* The lanes that a kernel has within 128 KiB of stack: for a formula's pool, and for that with the
 * variations. Larger jobs go to a narrower kernel. tests/system/test_stack.c measures the result.
 */
#define DPI_POOL_SLOTS(width) ((width) == 8 ? 448 : (width) == 4 ? 1728 : DPI_MAX_POOL / (width))
#define DPI_VARIED_ROOM_SLOTS(width) ((width) == 8 ? 296 : (width) == 4 ? 2016 : 5120)

dpi_taylor_plan dpi_plan_taylor(double tolerance, double max_step, int highest_order);

/* Lowers the order to what a large formula's tape has room for. `tape` may be NULL. */
void dpi_plan_for_tape(const dpi_tape *tape, dpi_taylor_plan *plan);

/* For a variation that gives only the largest exponent, which needs half of the motion's digits. A
 * spectrum needs all of them, for its sum to be the mean divergence to within rounding. */
void dpi_plan_for_growth(const dpi_model *model, dpi_taylor_plan *plan);

#endif
