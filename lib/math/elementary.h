#ifndef DPI_MATH_ELEMENTARY_H
#define DPI_MATH_ELEMENTARY_H

#define DPI_PI 3.14159265358979323846

/* Within 1 ulp for |x| < 1e3, and within 4e-16 up to 1e15. */
void dpi_sincos(double x, double *sine, double *cosine);

/* The natural logarithm of a positive, finite x, within 1 ulp. */
double dpi_log(double x);

#endif
