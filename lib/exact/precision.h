/* How many bits a run needs at each time, from what an earlier run saw.
 *
 * Let a small displacement have grown by g(t) bits at time t. An error that is made then has grown
 * by g(t') - g(t) bits at a later time t'. If a result at t' has its last place f bits below the
 * point, the step at t needs g(t') - g(t) + f bits. So a chaotic run starts with many bits and ends
 * with few, and a damped one the other way round. */
#ifndef DPI_EXACT_PRECISION_H
#define DPI_EXACT_PRECISION_H

#include <stdbool.h>

enum {
    DPI_SPANS = 256, /* Equal parts of the run, each with one precision. */
    DPI_MOST_BITS = 3000,
    DPI_FIRST_BITS = 40 /* Enough to show the growth of a typical motion. */
};

/* The multiplications of digits that one run may take. */
#define DPI_MOST_WORK 2e13

typedef struct {
    int bits; /* A step's error is 2^-bits. */
    double steps;
    double least_growth;
    double demand; /* The largest g + f of its results. */
    double need;   /* The bits that those results need within the span. */
} dpi_span;

typedef struct {
    dpi_span span[DPI_SPANS];
    int guard; /* Bits beyond the need. */
} dpi_precision;

void dpi_begin_precision(dpi_precision *precision);

/* A few steps, over which the growth stayed between two values. */
typedef struct {
    int first_span;
    int last_span;
    int steps;
    double least_growth;
    double most_growth;
    double last_place; /* The largest f of the results within it, or minus infinity. */
} dpi_leg;

void dpi_note_leg(dpi_precision *precision, const dpi_leg *leg);

/* After a run: whether it had the bits that its own growth calls for. */
bool dpi_was_precise(dpi_precision *precision);

/* Chooses the bits of the next run, which are more everywhere, and gives its work. A run that
 * lacked bits saw the growth of only a typical motion, so the next gets some to spare. */
double dpi_plan_precision(dpi_precision *precision, bool was_precise);

/* After a precise run: chooses fewer bits everywhere, which are still enough, and gives their work.
 * 0 if that run had too few to spare. */
double dpi_plan_check(dpi_precision *precision);

int dpi_most_bits(const dpi_precision *precision, int first_span, int last_span);

/* The bits by which coefficients should fall at each order. */
double dpi_best_fall(int bits);

/* Roughly, in multiplications of digits. */
double dpi_work_of_step(double bits);

#endif
