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

/* For a problem without matrices: writes a point's row, with local columns in the order of the
 * global ones, and returns its number of entries. */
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

/* A row has the product of its three reaches as entries, where a point's reach along an axis is 3,
 * or 2 on a face of the global grid. This is the sum of the reaches of the box's first `points`. */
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

/* The sum of weight times value over the 3 x 3 points of the halo that a point on a face of the box
 * touches. Both pointers are to the middle one. A step along the face's first axis moves `across`
 * in the weights and 1 in the values; along its second, `along` and `line`. */
PORTABLE double stencil_patch_terms(const double *weight, int across, int along,
                                    const double *values, int line) {
    double sum = 0.0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) sum += weight[i * across + j * along] * values[i + j * line];
    return sum;
}

/* The off-rank terms of a row of the halo's surface. `halo` holds the columns from box->rows on. */
PORTABLE double stencil_halo_terms(const Stencil *stencil, const Box *box, Point point,
                                   const double *halo) {
    const int dx = (point.x == box->size[0] - 1) - (point.x == 0);
    const int dy = (point.y == box->size[1] - 1) - (point.y == 0);
    const int dz = (point.z == box->size[2] - 1) - (point.z == 0);
    /* Nearly all lie on one face alone, where (dx, dy, dz) is the step that leaves the box. */
    if (dx * dx + dy * dy + dz * dz == 1) {
        const int outward = CENTRE + dx + 3 * dy + 9 * dz;
        const Point outside = {point.x + dx, point.y + dy, point.z + dz};
        return stencil_patch_terms(&stencil->weight[outward], dx ? 3 : 1, dz ? 3 : 9,
                                   &halo[box_column(box, outside) - box->rows],
                                   dx ? box->size[1] : box->size[0]);
    }
    double sum = 0.0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const Point next = stencil_step(point, direction);
        const Row column = stencil_reaches(box, next) ? box_column(box, next) : 0;
        if (column >= box->rows) sum += stencil->weight[direction] * halo[column - box->rows];
    }
    return sum;
}
