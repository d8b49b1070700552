/* The Taylor method's order and step, as the tolerance sets them. */
#ifndef DPI_METHODS_TAYLOR_H
#define DPI_METHODS_TAYLOR_H

typedef struct {
    int order;          /* Even. */
    double log2_stride; /* Of the step over the series' radius of convergence. */
    double max_step;
} dpi_taylor_plan;

dpi_taylor_plan dpi_plan_taylor(double tolerance, double max_step);

#endif
