/* One rank's part of one grid level. C and CUDA both compile this file. */
#pragma once

#include "base/types.h"
#include "problem/domain.h"

/* A direction is (dx + 1) + 3 (dy + 1) + 9 (dz + 1), for a step or for a neighbouring rank. */
enum { DIRECTIONS = 27, CENTRE = 13 };

typedef struct Box {
    int size[3];       /* Points along x, y and z. */
    int64_t origin[3]; /* The global coordinates of the first point. */
    int64_t global[3]; /* Points along each axis of the whole grid. */
    Row rows;
    Row columns;                  /* The rows, then the halo. */
    int neighbour[DIRECTIONS];    /* The rank in each direction; -1 for none, and for CENTRE. */
    Row first_column[DIRECTIONS]; /* Where each direction's points start, x fastest. */
} Box;

typedef struct {
    int x, y, z;
} Point;

Box box_of_rank(const Domain *domain, int rank, int level);

GlobalRow box_global_rows(const Box *box);
int64_t box_global_nonzeros(const Box *box);

PORTABLE Point box_point(const Box *box, Row row) {
    const Row line = row / box->size[0];
    const Point point = {row % box->size[0], line % box->size[1], line / box->size[1]};
    return point;
}

PORTABLE Row box_row(const Box *box, Point point) {
    return point.x + box->size[0] * (point.y + box->size[1] * point.z);
}

PORTABLE GlobalRow box_global_row(const Box *box, Row row) {
    const Point point = box_point(box, row);
    const int64_t line = box->origin[1] + point.y + box->global[1] * (box->origin[2] + point.z);
    return box->origin[0] + point.x + box->global[0] * line;
}

/* Whether local coordinate `at`, from -1 to the box's size, lies inside the global grid. */
PORTABLE bool box_reaches(const Box *box, int axis, int at) {
    return box->origin[axis] + at >= 0 && box->origin[axis] + at < box->global[axis];
}

/* 0 before the box, 1 inside it and 2 after it. */
PORTABLE int box_side(const Box *box, int axis, int at) {
    return (at >= 0) + (at >= box->size[axis]);
}

/* The column of a point of the global grid that is inside the box or touches it. Only matrix-free
 * kernels use it; problem_check() makes sure that set-up numbered the halo the same way. */
PORTABLE Row box_column(const Box *box, Point point) {
    const int x = box_side(box, 0, point.x), y = box_side(box, 1, point.y),
              z = box_side(box, 2, point.z);
    Row index = z == 1 ? point.z : 0;
    if (y == 1) index = index * box->size[1] + point.y;
    if (x == 1) index = index * box->size[0] + point.x;
    return box->first_column[x + 3 * y + 9 * z] + index;
}

/* The point of the finer level that a coarse point is injected from, and corrects. */
PORTABLE Point injected_point(Point coarse) {
    const Point fine = {2 * coarse.x, 2 * coarse.y, 2 * coarse.z};
    return fine;
}

PORTABLE Row generate_injected_row(const Box *fine, Point coarse) {
    return box_row(fine, injected_point(coarse));
}
