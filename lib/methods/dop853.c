#include "base/exact.h"

#include "base/failure.h"
#include "methods/dop853_tableau.h"
#include "methods/stepper.h"
#include "methods/table.h"

#include <math.h>

_Static_assert((int)DOP853_DENSE_STAGES <= (int)DPI_WORKSPACE_ROWS,
               "the workspace holds the slopes");

/* h times a weighted sum of the first `count` slopes, whose weights add up to `total`. Summing the
 * differences from the first slope keeps the large weights' rounding out of the result. */
DPI_INLINE void combine_columns(const dp_attempt *attempt, size_t first, size_t columns,
                                const double *weight, int count, double total, double *sum) {
    const double *slope = attempt->row_workspace + first;
    double partial[4] = {0, 0, 0, 0};
    for (int stage = 1; stage < count; stage++) {
        for (size_t v = 0; v < columns; v++) {
            partial[v] += weight[stage] * (slope[attempt->width * (size_t)stage + v] - slope[v]);
        }
    }
    for (size_t v = 0; v < columns; v++) {
        sum[first + v] = attempt->h * (partial[v] + total * slope[v]);
    }
}

/* The links' four sums go side by side, so that none waits for itself. */
static void combine_slopes(const dp_attempt *attempt, const double *weight, int count, double total,
                           double *sum) {
    combine_columns(attempt, 0, 4, weight, count, total, sum);
    for (size_t v = 4; v < attempt->width; v++) {
        combine_columns(attempt, v, 1, weight, count, total, sum);
    }
}

static dp_status evaluate_stages(dp_attempt *attempt, int first, int end) {
    for (int stage = first; stage < end; stage++) {
        double y[DP_MAX_WIDTH];
        combine_slopes(attempt, dop853_matrix[stage], stage, dop853_node[stage], y);
        for (size_t v = 0; v < attempt->width; v++) {
            y[v] += attempt->row[v];
        }
        DPI_TRY(dp_attempt_derivative(attempt, attempt->t + dop853_node[stage] * attempt->h, y,
                                      attempt->row_workspace + attempt->width * (size_t)stage));
    }
    return DP_OK;
}

static int32_t attempt_dop853(dp_attempt *attempt, void *user) {
    (void)user;
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t, attempt->row, attempt->row_workspace));
    DPI_TRY(evaluate_stages(attempt, 1, DOP853_STAGES));
    combine_slopes(attempt, dop853_matrix[DOP853_STAGES], DOP853_STAGES, 1, attempt->row_change);

    /* The estimates of orders 5 and 3 together give one that shrinks as h^8. */
    double error3[DP_MAX_WIDTH];
    combine_slopes(attempt, dop853_error5, DOP853_STAGES, 0, attempt->row_error);
    combine_slopes(attempt, dop853_error3, DOP853_STAGES, 0, error3);
    const double size5 = dpi_error_size(dpi_stepper_of(attempt), attempt->row_error, 0);
    const double size3 = dpi_error_size(dpi_stepper_of(attempt), error3, 0);
    if (size5 > 0) {
        const double ratio = 0.1 * size3 / size5;
        for (size_t v = 0; v < attempt->width; v++) {
            attempt->row_error[v] /= sqrt(1 + ratio * ratio);
        }
    }
    return DP_OK;
}

static int32_t interpolate_dop853(dp_attempt *attempt, void *user) {
    (void)user;
    DPI_TRY(evaluate_stages(attempt, DOP853_STAGES, DOP853_DENSE_STAGES));
    double f[7][DP_MAX_WIDTH];
    for (int row = 0; row < 4; row++) {
        combine_slopes(attempt, dop853_dense[row], DOP853_DENSE_STAGES, 0, f[3 + row]);
    }
    for (size_t v = 0; v < attempt->width; v++) {
        const double start_slope = attempt->row_workspace[v];
        const double end_slope = attempt->row_workspace[attempt->width * DOP853_STAGES + v];
        f[0][v] = attempt->row_change[v];
        f[1][v] = attempt->h * start_slope - attempt->row_change[v];
        f[2][v] = 2 * attempt->row_change[v] - attempt->h * (start_slope + end_slope);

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
            attempt->row_dense[attempt->width * (size_t)(n - 1) + v] = power[n];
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
                                  .interpolate = interpolate_dop853,
                                  .takes_rows = 1};
