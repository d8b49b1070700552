/* Roots: of a function within a bracket, and all of those of a polynomial. */
#ifndef DPI_MATH_ROOTS_H
#define DPI_MATH_ROOTS_H

#include <dpend/integrator.h>

typedef struct {
    int degree;
    double coefficient[DP_MAX_DEGREE + 1]; /* The constant comes first. */
} dpi_polynomial;

/* A function's value at x. */
typedef struct {
    double x;
    double value;
} dpi_sample;

typedef dp_status (*dpi_function)(double x, double *value, void *context);

/* Narrows a sign change down to rounding. `before` is not zero; `after` lies at a larger x, and is
 * zero or has the other sign. It ends as the first such sample. */
dp_status dpi_refine_root(dpi_function function, void *context, dpi_sample before,
                          dpi_sample *after);

double dpi_polynomial_at(const dpi_polynomial *polynomial, double x);

/* A bound on how far the polynomial gets from its constant, between 0 and x. */
double dpi_polynomial_swing(const dpi_polynomial *polynomial, double x);

/* The first x in [from, to] at which a polynomial that is monotonic there arrives at `level`, going
 * up (sense 1) or down (sense -1). It must have arrived by `to`. */
double dpi_polynomial_arrival(const dpi_polynomial *polynomial, double level, int sense,
                              double from, double to);

/* Stores, in order, every maximum and minimum between 0 and `end`. Returns their number. */
int dpi_turning_points(const dpi_polynomial *polynomial, double end, double x[DP_MAX_DEGREE]);

#endif
