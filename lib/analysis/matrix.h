/* The 4 x 4 matrices of the tangent equations. */
#ifndef DPI_ANALYSIS_MATRIX_H
#define DPI_ANALYSIS_MATRIX_H

#include "base/exact.h"

#include <stdbool.h>

/* Rows are the variables of a state. Each column is one small displacement of it. */
typedef struct {
    double at[4][4];
} dpi_matrix;

DPI_INLINE dpi_matrix dpi_identity(void) {
    return (dpi_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

/* Makes the block of the angles (`first` is 0) or of the rates (2) project onto the displacements
 * that held joints allow. */
DPI_INLINE void dpi_hold_joints(bool pivot, bool elbow, int first, dpi_matrix *matrix) {
    matrix->at[first][first] = !pivot;
    matrix->at[first + 1][first] = elbow && !pivot;
    matrix->at[first + 1][first + 1] = !elbow;
}

DPI_INLINE dpi_matrix dpi_matrix_product(const dpi_matrix *a, const dpi_matrix *b) {
    dpi_matrix product;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            product.at[i][j] = (a->at[i][0] * b->at[0][j] + a->at[i][1] * b->at[1][j]) +
                               (a->at[i][2] * b->at[2][j] + a->at[i][3] * b->at[3][j]);
        }
    }
    return product;
}

#endif
