/* How a static table says "no bound". MSVC has refused INFINITY in a static initialiser. */
#ifndef DPI_BASE_UNBOUNDED_H
#define DPI_BASE_UNBOUNDED_H

#include "base/exact.h"

#include <math.h>

#define DPI_UNBOUNDED DBL_MAX

DPI_INLINE double dpi_from_table(double entry) {
    return fabs(entry) == DPI_UNBOUNDED ? entry * (double)INFINITY : entry;
}

#endif
