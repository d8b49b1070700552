#include "base/exact.h"

#include "base/message.h"
#include "methods/dop853_tableau.h"
#include "methods/stepper.h"
#include "methods/table.h"

#include <math.h>

_Static_assert(4 * DOP853_DENSE_STAGES <= DP_WORKSPACE_SIZE, "the workspace holds the slopes");

/* h times a weighted sum of the first `count` slopes, whose weights add up to `total`. Summing the
 * differences from the first slope keeps the large weights' rounding out of the result. */
static void combine_slopes(const dp_attempt *attempt, const double *weight, int count, double total,
                           double sum[4]) {
    const double *slope = attempt->workspace;
    double partial[4] = {0, 0, 0, 0};
    for (int stage = 1; stage < count; stage++) {
        for (int v = 0; v < 4; v++) {
            partial[v] += weight[stage] * (slope[4 * stage + v] - slope[v]);
        }
    }
    for (int v = 0; v < 4; v++) {
        sum[v] = attempt->h * (partial[v] + total * slope[v]);
    }
}

static dp_status evaluate_stages(dp_attempt *attempt, int first, int end) {
    for (int stage = first; stage < end; stage++) {
        double y[4];
        combine_slopes(attempt, dop853_matrix[stage], stage, dop853_node[stage], y);
        for (int v = 0; v < 4; v++) {
            y[v] += attempt->y[v];
        }
        DPI_TRY(dp_attempt_derivative(attempt, attempt->t + dop853_node[stage] * attempt->h, y,
                                      attempt->workspace + (size_t)4 * stage));
    }
    return DP_OK;
}

static int32_t attempt_dop853(dp_attempt *attempt, void *user) {
    (void)user;
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t, attempt->y, attempt->workspace));
    DPI_TRY(evaluate_stages(attempt, 1, DOP853_STAGES));
    combine_slopes(attempt, dop853_matrix[DOP853_STAGES], DOP853_STAGES, 1, attempt->change);

    /* The estimates of orders 5 and 3 together give one that shrinks as h^8. */
    double error3[4];
    combine_slopes(attempt, dop853_error5, DOP853_STAGES, 0, attempt->error);
    combine_slopes(attempt, dop853_error3, DOP853_STAGES, 0, error3);
    const double size5 = dpi_error_size(dpi_stepper_of(attempt), attempt->error, 0);
    const double size3 = dpi_error_size(dpi_stepper_of(attempt), error3, 0);
    if (size5 > 0) {
        const double ratio = 0.1 * size3 / size5;
        for (int v = 0; v < 4; v++) {
            attempt->error[v] /= sqrt(1 + ratio * ratio);
        }
    }
    return DP_OK;
}

static int32_t interpolate_dop853(dp_attempt *attempt, void *user) {
    (void)user;
    DPI_TRY(evaluate_stages(attempt, DOP853_STAGES, DOP853_DENSE_STAGES));
    double f[7][4];
    for (int row = 0; row < 4; row++) {
        combine_slopes(attempt, dop853_dense[row], DOP853_DENSE_STAGES, 0, f[3 + row]);
    }
    for (int v = 0; v < 4; v++) {
        const double start_slope = attempt->workspace[v];
        const double end_slope = attempt->workspace[4 * DOP853_STAGES + v];
        f[0][v] = attempt->change[v];
        f[1][v] = attempt->h * start_slope - attempt->change[v];
        f[2][v] = 2 * attempt->change[v] - attempt->h * (start_slope + end_slope);

        /* Multiplies out x (f0 + (1 - x) (f1 + x (f2 + (1 - x) (f3 + ...)))). */
        double power[8] = {0};
        for (int row = 6; row >= 0; row--) {
            power[0] += f[row][v];
            for (int n = 7; n > 0; n--) {
                power[n] = row % 2 == 0 ? power[n - 1] : power[n] - power[n - 1];
            }
            power[0] = row % 2 == 0 ? 0 : power[0];
        }
        for (int n = 1; n <= 7; n++) {
            attempt->dense[n - 1][v] = power[n];
        }
    }
    attempt->degree = 7;
    return DP_OK;
}

const dp_integrator dpi_dop853 = {.size = sizeof(dp_integrator),
                                  .control = DP_CONTROL_ERROR_ESTIMATE,
                                  .error_order = 8,
                                  .min_tolerance = 1e-15,
                                  .attempt = attempt_dop853,
                                  .interpolate = interpolate_dop853};
