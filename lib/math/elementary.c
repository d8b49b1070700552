#include "base/exact.h"

#include "math/elementary.h"

#include "math/elementary_lanes.h"
#include "math/state_lanes.h"

#include <math.h>

void dpi_sincos(double x, double *sine, double *cosine) {
    double turns = 0;
    lane_sincos(fabs(x) < 1e6 ? x : lane_wrap(x, &turns), 0, sine, cosine);
}

double dpi_log(double x) {
    const double ln2_head = 6.93147180369123816490e-01; /* Its multiples are exact. */
    const double ln2_tail = 1.90821492927058770002e-10;
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.70710678118654752440) {
        mantissa *= 2;
        exponent--;
    }
    /* log(1 + f) = 2 atanh(s), with the leading terms in f, which is exact. */
    const double f = mantissa - 1;
    const double s = f / (2 + f);
    double series = 0;
    for (int power = 23; power >= 3; power -= 2) {
        series = (series + 2.0 / power) * (s * s);
    }
    const double half_f2 = 0.5 * f * f;
    return exponent * ln2_head + (f - (half_f2 - (s * (half_f2 + series) + exponent * ln2_tail)));
}
