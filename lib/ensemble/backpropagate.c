/* The chain rule along a rollout. With x[n+1] = F(x[n], u[n]), and A and B the derivatives of F,
 * the total derivative of a cost by x[n] is its partial one plus A^T times the total by x[n+1].
 * That by u[n] is B^T times the same. */
#include "base/exact.h"

#include "base/check.h"
#include "base/failure.h"
#include "base/memory.h"

#include <dpend/rollout.h>
#include <dpend/states.h>

#include <stdbool.h>
#include <string.h>

/* A state that the cost does not read adds nothing, even if it is NaN. `has_nan` hears of any
 * other. */
DPI_INLINE double weighted_entry(double entry, double total, bool *has_nan) {
    *has_nan |= total != 0 && isnan(entry);
    return total == 0 ? 0 : entry * total;
}

DPI_INLINE double weighted_column(const double *entry, size_t stride, size_t width,
                                  const double *total, bool *has_nan) {
    double term[4];
    for (size_t row = 0; row < 4; row++) {
        term[row] = weighted_entry(entry[row * stride], total[row], has_nan);
    }
    double sum = (term[0] + term[1]) + (term[2] + term[3]);
    for (size_t row = 4; row < width; row++) {
        sum += weighted_entry(entry[row * stride], total[row], has_nan);
    }
    return sum;
}

/* For one member. False if the result overflows, rather than inherits a NaN. */
DPI_INLINE bool pull_back(size_t intervals, size_t by_count, const double *matrices, size_t width,
                          const double *by_states, double *by_start, double *by_parameters) {
    const size_t columns = width + by_count;
    DPI_ASSUME((intervals == 0 || matrices != NULL) && width >= 4);
    bool has_nan = false;
    bool finite = true;
    double total[DP_MAX_WIDTH] = {0};
    for (size_t n = intervals + 1; n-- > 0;) {
        double earlier[DP_MAX_WIDTH];
        memcpy(earlier, &by_states[n * width], width * sizeof *earlier);
        for (size_t column = 0; column < columns; column++) {
            has_nan |= column < width && isnan(earlier[column]);
            if (n == intervals) {
                continue;
            }
            const double sum = weighted_column(&matrices[n * width * columns + column], columns,
                                               width, total, &has_nan);
            if (column < width) {
                earlier[column] += sum;
            } else {
                by_parameters[n * by_count + column - width] = sum;
            }
            finite &= isfinite(column < width ? earlier[column] : sum) != 0;
        }
        memcpy(total, earlier, width * sizeof *total);
    }
    memcpy(by_start, total, width * sizeof *total);
    return finite || has_nan;
}

dp_status dp_backpropagate(size_t count, size_t knot_count, size_t by_count, const double *matrices,
                           const dp_state *by_states, dp_state *by_starts, double *by_parameters) {
    return dp_backpropagate_rows(count, knot_count, 4, by_count, matrices,
                                 (const double *)by_states, (double *)by_starts, by_parameters);
}

dp_status dp_backpropagate_rows(size_t count, size_t knot_count, size_t width, size_t by_count,
                                const double *matrices, const double *by_rows, double *by_starts,
                                double *by_parameters) {
    if (count == 0 || knot_count == 0 || width < 4 || width > DP_MAX_WIDTH) {
        return count == 0 ? DP_OK : DP_ERROR_ARGUMENT;
    }
    const size_t intervals = knot_count - 1;
    const size_t entries = intervals * width * (width + by_count);
    DPI_NEED_POINTERS(
        by_rows != NULL && by_starts != NULL &&
        (intervals == 0 || (matrices != NULL && (by_count == 0 || by_parameters != NULL))));
    const dpi_array arrays[] = {
        {"by_starts", by_starts, count * width * sizeof(double)},
        {"by_parameters", by_parameters, count * intervals * by_count * sizeof(double)},
        {"matrices", matrices, count * entries * sizeof(double)},
        {"by_states", by_rows, count * knot_count * width * sizeof(double)}};
    DPI_TRY(dpi_check_overlaps(2, 4, arrays, NULL));
    bool fits = true;
    for (size_t member = 0; member < count; member++) {
        fits &= pull_back(intervals, by_count, entries > 0 ? matrices + member * entries : NULL,
                          width, by_rows + member * knot_count * width, by_starts + member * width,
                          intervals * by_count > 0 ? by_parameters + member * intervals * by_count
                                                   : NULL);
    }
    return fits ? DP_OK : DP_ERROR_DIVERGED;
}
