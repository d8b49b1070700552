/* Floquet multipliers, as the roots of the monodromy matrix's characteristic polynomial. Those that
 * are known to be 1 are divided out first, since a double root would keep only half of its digits.
 */
#include "base/exact.h"

#include "analysis/shooting.h"
#include "math/lane.h"

typedef struct {
    double re;
    double im;
} complex_number;

static complex_number times(complex_number a, complex_number b) {
    return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static double size_of(complex_number z) {
    return sqrt(z.re * z.re + z.im * z.im);
}

/* The sets of k rows or columns, as bit flags, lie from first_set[k - 1] to first_set[k]. */
static const unsigned index_sets[15] = {1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 7, 11, 13, 14, 15};
static const int first_set[5] = {0, 4, 10, 14, 15};

/* NOLINTNEXTLINE(misc-no-recursion): it goes four deep. */
static double minor_of(const dpi_matrix *m, unsigned rows, unsigned columns) {
    if (rows == 0) {
        return 1;
    }
    unsigned row = 0;
    while (!(rows >> row & 1U)) {
        row++;
    }
    double sum = 0;
    double sign = 1;
    for (unsigned column = 0; column < 4; column++) {
        if (columns >> column & 1U) {
            sum +=
                sign * m->at[row][column] * minor_of(m, rows ^ 1U << row, columns ^ 1U << column);
            sign = -sign;
        }
    }
    return sum;
}

/* The sum of the principal minors of size k of the segments' product. The matrix of a product's
 * minors is the product of those of its factors (Cauchy and Binet), so the product itself, in which
 * a large multiplier swamps the small ones, is never formed. */
static double sum_of_minors(const dpi_matrix segment[DPI_SEGMENTS], int k) {
    const unsigned *sets = &index_sets[first_set[k - 1]];
    const int size = first_set[k] - first_set[k - 1];
    double product[6][6] = {{1},          {0, 1},          {0, 0, 1},
                            {0, 0, 0, 1}, {0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1}};
    for (int n = 0; n < DPI_SEGMENTS; n++) {
        double next[6][6] = {{0}};
        for (int entry = 0; entry < size * size; entry++) {
            const double minor = minor_of(&segment[n], sets[entry / size], sets[entry % size]);
            for (int column = 0; column < size; column++) {
                next[entry / size][column] += minor * product[entry % size][column];
            }
        }
        memcpy(product, next, sizeof product);
    }
    double trace = 0;
    for (int n = 0; n < size; n++) {
        trace += product[n][n];
    }
    return trace;
}

/* By Durand and Kerner's iteration. `coefficient` follows the leading 1. */
static void find_roots(const double *coefficient, int degree, complex_number *root) {
    for (int n = 0; n < degree; n++) {
        root[n] = times(n == 0 ? (complex_number){1 + fabs(coefficient[0]), 0} : root[n - 1],
                        (complex_number){0.4, 0.9});
    }
    for (int round = 0; round < 400 * degree; round++) {
        complex_number *z = &root[round % degree];
        complex_number value = {1, 0};
        complex_number slope = {1, 0};
        for (int n = 0; n < degree; n++) {
            value = times(value, *z);
            value.re += coefficient[n];
            slope = &root[n] == z
                        ? slope
                        : times(slope, (complex_number){z->re - root[n].re, z->im - root[n].im});
        }
        const double square = slope.re * slope.re + slope.im * slope.im + DBL_MIN;
        const complex_number move =
            times(value, (complex_number){slope.re / square, -slope.im / square});
        *z = (complex_number){z->re - move.re, z->im - move.im};
    }
}

void dpi_find_multipliers(const dpi_matrix segment[DPI_SEGMENTS], int trivial, dp_orbit *orbit) {
    double coefficient[4];
    for (int k = 1; k <= 4; k++) {
        coefficient[k - 1] = (k % 2 == 1 ? -1 : 1) * sum_of_minors(segment, k);
    }
    if (trivial == 2) { /* The other two are each other's reciprocals. */
        coefficient[0] += 2;
        coefficient[1] = 1;
    } else if (trivial == 1) {
        coefficient[0] += 1;
        /* The middle one follows from either end. The smaller end cancels less. */
        coefficient[1] = fabs(coefficient[0]) < fabs(coefficient[3])
                             ? coefficient[1] + coefficient[0]
                             : -coefficient[2] - coefficient[3];
        coefficient[2] = -coefficient[3];
    }
    complex_number root[4] = {{1, 0}, {1, 0}, {1, 0}, {1, 0}};
    find_roots(coefficient, 4 - trivial, root);
    for (int n = 0; n < 4; n++) {
        int largest = n;
        for (int m = n + 1; m < 4; m++) {
            const double excess = size_of(root[m]) / size_of(root[largest]) - 1;
            largest =
                excess > 1e-12 || (excess > -1e-12 && root[m].im > root[largest].im) ? m : largest;
        }
        const complex_number z = root[largest];
        root[largest] = root[n];
        orbit->multipliers[n][0] = z.re;
        orbit->multipliers[n][1] = fabs(z.im) > 1e-13 * fabs(z.re) ? z.im : 0;
        orbit->stable = n == 0 ? size_of(z) <= 1 + 1e-6 : orbit->stable;
    }
}
