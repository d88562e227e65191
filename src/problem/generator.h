/* HPCG's rows with global columns, for set-up on any device. C and CUDA both compile this file. */
#pragma once

#include "problem/stencil.h"

/* A row's entries, by ascending column. Each column is the row's own global number plus a step. */
typedef struct {
    int count;
    GlobalRow step[DIRECTIONS];
    double value[DIRECTIONS];
} RowPattern;

/* Rows differ only in which of the global grid's faces they lie on. */
typedef struct {
    RowPattern by_faces[DIRECTIONS];
} RowPatterns;

void row_patterns_fill(RowPatterns *patterns, const Stencil *stencil, const Box *box);

/* 0 on the global grid's first face across this axis, 2 on its last, and otherwise 1. */
PORTABLE int global_side(const Box *box, int axis, int at) {
    return box_reaches(box, axis, at - 1) + !box_reaches(box, axis, at + 1);
}

PORTABLE const RowPattern *row_pattern(const RowPatterns *patterns, const Box *box, Point point) {
    return &patterns->by_faces[global_side(box, 0, point.x) + 3 * global_side(box, 1, point.y) +
                               9 * global_side(box, 2, point.z)];
}

/* How far apart the rows of an x-line are that set-up must see. Without a stored matrix, it may
 * skip those inside the box. */
PORTABLE int generation_stride(const Box *box, int y, int z, bool stores_matrix) {
    const Point second = {1, y, z};
    return !stores_matrix && stencil_is_interior(box, second) ? box->size[0] - 1 : 1;
}
