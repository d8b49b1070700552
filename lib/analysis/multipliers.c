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

static double minor_of(const dpi_matrix *m, int row, int a, int b) {
    return m->at[row][a] * m->at[row + 1][b] - m->at[row][b] * m->at[row + 1][a];
}

double dpi_determinant(const dpi_matrix *matrix) {
    static const int pairs[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    double sum = 0;
    for (int n = 0; n < 6; n++) {
        sum += (n % 3 == 1 ? -1 : 1) * minor_of(matrix, 0, pairs[n][0], pairs[n][1]) *
               minor_of(matrix, 2, pairs[5 - n][0], pairs[5 - n][1]);
    }
    return sum;
}

/* The sum of the principal minors of a size. */
static double sum_of_minors(const dp_orbit *orbit, int size) {
    double sum = 0;
    for (unsigned chosen = 1; chosen < 15; chosen++) {
        dpi_matrix part = dpi_identity();
        int count = 0;
        for (unsigned n = 0; n < 16; n++) {
            if (chosen >> n / 4 & chosen >> n % 4 & 1U) {
                part.at[n / 4][n % 4] = orbit->monodromy[n];
                count++;
            }
        }
        sum += count == size * size ? dpi_determinant(&part) : 0;
    }
    return sum;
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

void dpi_find_multipliers(double determinant, int trivial, dp_orbit *orbit) {
    double coefficient[4] = {-sum_of_minors(orbit, 1), sum_of_minors(orbit, 2),
                             -sum_of_minors(orbit, 3), determinant};
    if (trivial == 2) { /* The other two are each other's reciprocals. */
        coefficient[0] += 2;
        coefficient[1] = 1;
    } else if (trivial == 1) {
        coefficient[0] += 1;
        coefficient[1] += coefficient[0];
        coefficient[2] = -determinant;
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
