/* Set-up's work for one row, on whichever device holds the problem. */
#pragma once

#include "problem/matrix.h"
#include "problem/stencil.h"

/* Stores a point's row in its place. Rows are independent, and matrix->start[0] is already 0. */
PORTABLE void generate_matrix_row(const Stencil *stencil, const Box *box, Point point,
                                  const Matrix *matrix) {
    const Offset start = stencil_row_start(box, point);
    matrix->start[box_row(box, point) + 1] =
        start + stencil_row(stencil, box, point, matrix->column + start, matrix->value + start);
}

PORTABLE Row generate_injected_row(const Box *fine, Point coarse) {
    return box_row(fine, injected_point(coarse));
}
