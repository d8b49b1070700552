#include "base/exact.h"

#include "methods/stepper.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "math/lane.h"

#include <math.h>

dp_status dp_attempt_derivative(dp_attempt *attempt, double t, const double *y,
                                double *derivative) {
    DPI_NEED_POINTERS(attempt != NULL);
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    if (stepper->status != DP_OK) {
        return stepper->status;
    }
    if (y == NULL || derivative == NULL) {
        stepper->status =
            DPI_FAIL_ON(stepper->failure, DP_ERROR_NULL, y == NULL ? "y" : "derivative",
                        "%s is NULL", y == NULL ? "y" : "derivative");
        return stepper->status;
    }
    /* t + h can round to just past the time asked for. */
    if (attempt->h > 0 ? t > stepper->time_limit : t < stepper->time_limit) {
        t = stepper->time_limit;
    }
    stepper->evaluations++;
    stepper->status = dpi_derivative(stepper->model, stepper->branch, stepper->variables, t, y,
                                     stepper->start.turns, derivative, stepper->failure);
    return stepper->status;
}

/* How much the rates at the end of a step change per radian of error in the angles. */
static double rate_noise(const dpi_stepper *stepper, double frequency) {
    const dpi_coefficients *k = &stepper->model->coefficients;
    const double damping = k->damping_rate[0] / 8; /* A stable step spans several decay times. */
    const double noise = damping > frequency ? frequency * (frequency / damping) : frequency;
    if (k->aligned_det[0] > 1e-4) {
        return noise;
    }
    /* Near alignment, a light link 1 makes the accelerations very sensitive to the angles. */
    double s = 0;
    double c = 0;
    dpi_sincos(stepper->attempt.y[0] - stepper->attempt.y[1], &s, &c);
    return noise +
           dpi_speed(stepper, stepper->attempt.row_change) / sqrt(k->aligned_det[0] + s * s);
}

/* Where a light link 1 lines up with link 2, an error in the momenta is 1 / det times as large in
 * the rates. So momenta are held that much tighter, as far as their digits go. */
static double tolerance_on_variables(const dpi_stepper *stepper) {
    const double tolerance = stepper->attempt.tolerance;
    const double det = stepper->model->coefficients.aligned_det[0];
    return stepper->variables == DPI_RATES || det >= 0.25
               ? tolerance
               : lane_max(tolerance * det, lane_min(tolerance, 1e-15));
}

/* Each extra state has its own scale. `of_links` holds what the angles and rates are allowed. */
DPI_RARE double extra_error_size(const dpi_stepper *stepper, const double *error,
                                 const double of_links[2]) {
    const dp_attempt *attempt = &stepper->attempt;
    const dpi_model *model = stepper->model;
    const int first_own = 4 + 2 * dpi_has_cart(model);
    double allowance[DP_MAX_WIDTH];
    if (dpi_has_cart(model)) {
        dpi_cart_allowance(model, stepper->variables != DPI_RATES, attempt->row,
                           attempt->row_change, attempt->h, attempt->tolerance, of_links,
                           &allowance[DPI_CART_X]);
    }
    double size = 0;
    for (int v = 4; v < model->width; v++) {
        const double end = attempt->row[v] + attempt->row_change[v];
        if (!isfinite(end + error[v])) {
            return INFINITY;
        }
        if (v >= first_own) {
            allowance[v] = fabs(attempt->h) <= stepper->safe_length
                               ? INFINITY
                               : attempt->tolerance * lane_max(fabs(attempt->row[v]), fabs(end));
        }
        size = lane_max(size, fabs(error[v]) / (allowance[v] + DPI_SMALLEST_VALUE));
    }
    return size;
}

/* The tolerance is relative to the rates, so it holds for any amplitude. On top of it comes the
 * noise that rounding the angles puts into the forces, which no shorter step would remove. */
double dpi_error_size(const dpi_stepper *stepper, const double *error, double noise) {
    const double rounding = 4 * DBL_EPSILON;
    const dp_attempt *attempt = &stepper->attempt;
    const dpi_model *model = stepper->model;
    double end[4];
    double sum = 0;
    for (int v = 0; v < 4; v++) {
        end[v] = attempt->y[v] + attempt->row_change[v];
        sum += end[v] + error[v];
    }
    if (!isfinite(sum)) {
        return INFINITY;
    }
    const double speed = lane_max(dpi_speed(stepper, attempt->y), dpi_speed(stepper, end));
    const double frequency = lane_max(model->coefficients.force_rate[0], stepper->load_rate);
    const double amplitude = speed < frequency ? speed / frequency : 1;
    const double offset = lane_min(lane_max(lane_largest(attempt->y), model->push_angle), 1);

    const double tolerance = tolerance_on_variables(stepper);
    const double angle_allowance =
        lane_max(tolerance * amplitude + rounding * offset, noise * fabs(attempt->h));
    const double rate_allowance =
        lane_max(tolerance * speed + rounding * offset * rate_noise(stepper, frequency), noise);
    const double size = lane_max(lane_largest(error) / (angle_allowance + DPI_SMALLEST_VALUE),
                                 dpi_speed(stepper, error) / (rate_allowance + DPI_SMALLEST_VALUE));
    return model->width == 4
               ? size
               : lane_max(size,
                          extra_error_size(stepper, error,
                                           (const double[2]){angle_allowance, rate_allowance}));
}

dp_status dpi_refuse_step(dpi_stepper *stepper, const char *evidence) {
    stepper->status =
        DPI_FAIL_ON_AT(stepper->failure, DP_ERROR_STEP_TOO_LONG, "dt", stepper->attempt.t,
                       "dt = %.6g is too long at t = %.15g: %s. Use a shorter one, or the "
                       "method auto",
                       fabs(stepper->attempt.h), stepper->attempt.t, evidence);
    return stepper->status;
}

int32_t dpi_interpolate_hermite(dp_attempt *attempt, void *user) {
    (void)user;
    const size_t width = attempt->width;
    double end[DP_MAX_WIDTH];
    double start_slope[DP_MAX_WIDTH];
    double end_slope[DP_MAX_WIDTH];
    for (size_t v = 0; v < width; v++) {
        end[v] = attempt->row[v] + attempt->row_change[v];
    }
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t, attempt->row, start_slope));
    DPI_TRY(dp_attempt_derivative(attempt, attempt->t + attempt->h, end, end_slope));
    for (size_t v = 0; v < width; v++) {
        const double start_excess = attempt->h * start_slope[v] - attempt->row_change[v];
        const double end_excess = attempt->h * end_slope[v] - attempt->row_change[v];
        attempt->row_dense[v] = attempt->h * start_slope[v];
        attempt->row_dense[width + v] = -2 * start_excess - end_excess;
        attempt->row_dense[2 * width + v] = start_excess + end_excess;
    }
    attempt->unit = attempt->h;
    attempt->degree = 3;
    return DP_OK;
}
