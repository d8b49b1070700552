#include "base/exact.h"

#include "base/message.h"
#include "methods/stepper.h"
#include "methods/table.h"

#include <math.h>

static dp_status slope_at(dp_attempt *attempt, double offset, const double along[4],
                          double slope[4]) {
    double y[4];
    for (int v = 0; v < 4; v++) {
        y[v] = attempt->y[v] + offset * along[v];
    }
    return dp_attempt_derivative(attempt, attempt->t + offset, y, slope);
}

static int32_t attempt_rk4(dp_attempt *attempt, void *user) {
    (void)user;
    const double h = attempt->h;
    double k[4][4];
    double disagreement[4];
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t, attempt->y, k[0]));
    DPI_TRY(slope_at(attempt, h / 2, k[0], k[1]));
    DPI_TRY(slope_at(attempt, h / 2, k[1], k[2]));
    DPI_TRY(slope_at(attempt, h, k[2], k[3]));
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = h / 6 * ((k[0][v] + k[3][v]) + 2 * (k[1][v] + k[2][v]));
        disagreement[v] = k[2][v] - k[1][v];
    }
    /* The two midpoint slopes nearly agree if the step resolves the motion. */
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    const double gap = dpi_rate_size(stepper, disagreement);
    if (gap > dpi_rate_size(stepper, k[0]) && gap > dpi_rate_size(stepper, k[1]) &&
        gap * fabs(h) > dpi_rate_size(stepper, attempt->y) &&
        gap * h * h > 1e-13 * (fabs(attempt->y[0]) + fabs(attempt->y[1]))) {
        return dpi_refuse_step(stepper, "the forces change too much within it");
    }
    return DP_OK;
}

const dp_integrator dpi_rk4 = {
    .size = sizeof(dp_integrator), .control = DP_CONTROL_FIXED_STEP, .attempt = attempt_rk4};
