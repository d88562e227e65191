#pragma once

#include "base/types.h"

/* A rank's rows in compressed sparse row form. Columns from `rows` on are the halo's. Each row
 * holds its diagonal, and may have any length and order. The pattern is symmetric. */
typedef struct {
    Row rows;
    Offset *start; /* rows + 1 items; NULL if the matrix is not stored. */
    Row *column;
    double *value;
} Matrix;

/* The mean, in a matrix that has rows and lies in host memory. */
static inline double mean_row_length(const Matrix *matrix) {
    return (double)matrix->start[matrix->rows] / matrix->rows;
}
