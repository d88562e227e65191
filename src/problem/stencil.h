/* The rows of the 27-point operator. C and CUDA both compile this file. */
#pragma once

#include "problem/box.h"

typedef struct {
    double weight[DIRECTIONS];
} Stencil;

/* HPCG's weights: 26 at the centre and -1 around it. */
Stencil stencil_of_hpcg(void);

PORTABLE Point stencil_step(Point point, int direction) {
    const Point next = {point.x + direction % 3 - 1, point.y + direction / 3 % 3 - 1,
                        point.z + direction / 9 - 1};
    return next;
}

PORTABLE bool stencil_reaches(const Box *box, Point point) {
    return box_reaches(box, 0, point.x) && box_reaches(box, 1, point.y) &&
           box_reaches(box, 2, point.z);
}

/* Whether all of a point's neighbours are this rank's own. */
PORTABLE bool stencil_is_interior(const Box *box, Point point) {
    return point.x > 0 && point.x < box->size[0] - 1 && point.y > 0 && point.y < box->size[1] - 1 &&
           point.z > 0 && point.z < box->size[2] - 1;
}

/* Writes a point's row in the order of its global columns, and returns its number of entries. */
PORTABLE int stencil_row(const Stencil *stencil, const Box *box, Point point, Row *column,
                         double *value) {
    int count = 0;
    if (stencil_is_interior(box, point)) {
        for (int dz = -1; dz <= 1; dz++) {
            for (int dy = -1; dy <= 1; dy++) {
                const Point left = {point.x - 1, point.y + dy, point.z + dz};
                for (int dx = 0; dx < 3; dx++) column[count++] = box_row(box, left) + dx;
            }
        }
        for (int entry = 0; entry < DIRECTIONS; entry++) value[entry] = stencil->weight[entry];
        return count;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const Point next = stencil_step(point, direction);
        if (!stencil_reaches(box, next)) continue;
        column[count] = box_column(box, next);
        value[count++] = stencil->weight[direction];
    }
    return count;
}

/* Along one axis: the points that the first `points` points reach, themselves included. */
PORTABLE Offset stencil_reach_before(const Box *box, int axis, int points) {
    return 3 * (Offset)points - (points > 0 && !box_reaches(box, axis, -1)) -
           (points == box->size[axis] && !box_reaches(box, axis, points));
}

PORTABLE Offset stencil_reach(const Box *box, int axis, int at) {
    return 1 + (Offset)box_reaches(box, axis, at - 1) + box_reaches(box, axis, at + 1);
}

/* The entries in all rows before a point's. The point (0, 0, nz) gives the rank's total. */
PORTABLE Offset stencil_row_start(const Box *box, Point point) {
    const Offset line = stencil_reach_before(box, 0, box->size[0]);
    const Offset plane = line * stencil_reach_before(box, 1, box->size[1]);
    const Offset in_plane = line * stencil_reach_before(box, 1, point.y) +
                            stencil_reach(box, 1, point.y) * stencil_reach_before(box, 0, point.x);
    return plane * stencil_reach_before(box, 2, point.z) +
           stencil_reach(box, 2, point.z) * in_plane;
}

/* The right-hand side whose solution is all ones: 27 less the row's number of entries. */
PORTABLE double stencil_rhs(const Box *box, Point point) {
    return (double)(DIRECTIONS - stencil_reach(box, 0, point.x) * stencil_reach(box, 1, point.y) *
                                     stencil_reach(box, 2, point.z));
}

/* A row's off-rank terms. `halo` holds the columns from box->rows on. */
PORTABLE double stencil_halo_terms(const Stencil *stencil, const Box *box, Point point,
                                   const double *halo) {
    double sum = 0.0;
    for (int line = 0; line < DIRECTIONS; line += 3) {
        const Point left = stencil_step(point, line);
        if (!box_reaches(box, 1, left.y) || !box_reaches(box, 2, left.z)) continue;
        const bool own_line = box_side(box, 1, left.y) == 1 && box_side(box, 2, left.z) == 1;
        for (int dx = 0; dx < 3; dx++) {
            const Point next = {left.x + dx, left.y, left.z};
            if ((own_line && box_side(box, 0, next.x) == 1) || !box_reaches(box, 0, next.x))
                continue;
            sum += stencil->weight[line + dx] * halo[box_column(box, next) - box->rows];
        }
    }
    return sum;
}
