/* The Taylor method's order and step, as the tolerance sets them. */
#ifndef DPI_METHODS_TAYLOR_H
#define DPI_METHODS_TAYLOR_H

typedef struct {
    int order;          /* Even. */
    double log2_stride; /* Of the step over the series' radius of convergence. */
    double max_step;
    double aim; /* The error that a step aims at, relative to the motion. */
    double tolerance;
} dpi_taylor_plan;

/* The largest formula that a kernel takes within 128 KiB of stack. Larger ones go to a narrower. */
#define DPI_POOL_SLOTS(width) ((width) <= 2 ? 4096 : (width) == 4 ? 2048 : 768)
#define DPI_TANGENT_POOL_SLOTS(width) ((width) == 8 ? 192 : (width) == 4 ? 896 : 4096 / (width))

dpi_taylor_plan dpi_plan_taylor(double tolerance, double max_step, int highest_order);

#endif
