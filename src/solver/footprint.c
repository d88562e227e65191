#include "solver/footprint.h"

enum {
    /* Three of its own, the stand-in diagonal's inverse, and one in natural order. */
    VALIDATION_VECTORS = 5,
    /* For each halo column: three mailbox buffers, two values and eight list entries. */
    HALO_COLUMN_BYTES = 5 * sizeof(double) + 8 * sizeof(Row),
};

double footprint_rows(const Box *box, int level) {
    return box->rows >> 3 * level;
}

double footprint_nonzeros(const Box *box, int level) {
    double nonzeros = 1.0;
    for (int axis = 0; axis < 3; axis++)
        nonzeros *= 3.0 * (box->size[axis] >> level) - !box_reaches(box, axis, -1) -
                    !box_reaches(box, axis, box->size[axis]);
    return nonzeros;
}

double footprint_of_matrices(const Box *box, int first_level) {
    double bytes = 0.0;
    for (int level = first_level; level < LEVELS; level++)
        bytes += footprint_nonzeros(box, level) * (sizeof(Row) + sizeof(double)) +
                 footprint_rows(box, level) * (double)(sizeof(Offset) + (level ? sizeof(Row) : 0));
    return bytes;
}

double footprint_of_solver(const Box *box, double padding) {
    double bytes = footprint_rows(box, 0) * sizeof(double);
    for (int level = 0; level < LEVELS; level++) {
        const double halo = (box->columns - box->rows) >> 2 * level;
        const int vectors = level == 0 ? 6 : 2;
        bytes += vectors * (footprint_rows(box, level) * padding + halo) * sizeof(double) +
                 halo * HALO_COLUMN_BYTES;
    }
    return bytes;
}

double footprint_of_validation(const Box *box, double padding) {
    return VALIDATION_VECTORS * footprint_rows(box, 0) * padding * sizeof(double);
}

Footprint footprint_of_reference(const Box *box, bool with_matrices) {
    double live = footprint_of_solver(box, 1.0);
    if (with_matrices) live += footprint_of_matrices(box, 0);
    for (int level = 0; level < LEVELS; level++) /* Its positions and its scratch vector. */
        live += footprint_rows(box, level) * (sizeof(Row) + sizeof(double));
    return (Footprint){.live = live, .peak = live + footprint_of_validation(box, 1.0)};
}
