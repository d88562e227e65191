/* The matrix-free kernels' view of a level: x-lines with zeros all around them, so that no kernel
 * needs a case for the boundary. */
#pragma once

#include "problem/stencil.h"
#include "problem/wavefront.h"

/* One value for each point, or, with strides of 0, one line of values for all lines. */
typedef struct {
    const double *first;
    ptrdiff_t line, plane;
} Field;

typedef struct {
    Stencil stencil;
    int nx;
    ptrdiff_t origin, line, plane; /* The first point's position, and the strides along y and z. */
    Field diagonal, inverse_diagonal; /* Zero past nx, which keeps a vector's padding zero. */
} Lattice;

static inline ptrdiff_t lattice_line(const Lattice *lattice, int y, int z) {
    return lattice->origin + y * lattice->line + z * lattice->plane;
}

/* One direction of a Gauss-Seidel sweep. */
typedef struct {
    const Lattice *lattice;
    bool from_zero; /* The symmetric sweep that this is half of started from x = 0. */
    const double *r;
    double *x;
} Relaxation;
