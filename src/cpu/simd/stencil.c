#include "cpu/simd/vector.h"

enum {
    /* The stencil's nine lines, in natural order. A point is in the middle one. */
    STENCIL_LINES = 9,
    OWN_LINE = 4,
    /* How far ahead the vectors are fetched, in points: see PREFETCH_SLOTS in sparse.c. */
    PREFETCH_POINTS = 384,
};

/* The terms that the stencil's lines from `first` up to `end` add to the points at x. */
INLINE Vector line_terms(const Lattice *lattice, const double *x, int first, int end) {
    Vector sums[3] = {{0}};
#pragma GCC unroll 9
    for (int line = first; line < end; line++) {
        const double *middle = x + (line % 3 - 1) * lattice->line + (line / 3 - 1) * lattice->plane;
        for (int dx = 0; dx < 3; dx++)
            sums[dx] += lattice->stencil.weight[3 * line + dx] * load(middle + dx - 1);
    }
    return sums[0] + sums[1] + sums[2];
}

/* The terms of the lines that come before (side -1) or after (+1) the points' own. */
INLINE Vector side_terms(const Lattice *lattice, const double *x, int side) {
    return side < 0 ? line_terms(lattice, x, 0, OWN_LINE)
                    : line_terms(lattice, x, OWN_LINE + 1, STENCIL_LINES);
}

/* The same with the neighbour along x: all of Lx or Ux. */
INLINE Vector triangle_terms(const Lattice *lattice, const double *x, int side) {
    return side_terms(lattice, x, side) + lattice->stencil.weight[CENTRE + side] * load(x + side);
}

INLINE const double *field_line(Field field, int y, int z) {
    return field.first + y * field.line + z * field.plane;
}

INLINE Vector product_at(const Lattice *lattice, const double *x, const double *diagonal) {
    return triangle_terms(lattice, x, -1) + triangle_terms(lattice, x, +1) +
           load(diagonal) * load(x);
}

static double multiply(const Lattice *shared, Lines lines, const double *x, double *y) {
    const Lattice lattice = *shared;
    Vector dot = {0};
    for (int line = lines.y; line < lines.end; line++) {
        const ptrdiff_t start = lattice_line(&lattice, line, lines.z);
        const double *diagonal = field_line(lattice.diagonal, line, lines.z);
        for (int i = 0; i < lattice.nx; i += WIDTH) {
            __builtin_prefetch(x + start + i + lattice.plane + lattice.line + PREFETCH_POINTS);
            __builtin_prefetch(y + start + i + PREFETCH_POINTS);
            const Vector product = product_at(&lattice, x + start + i, diagonal + i);
            store(y + start + i, product);
            dot += load(x + start + i) * product;
        }
    }
    return sum_of_lanes(dot);
}

static void restrict_residual(const Lattice *shared, const Lattice *coarse, Lines lines,
                              const double *r, const double *x, double *coarse_r) {
    const Lattice fine = *shared;
    for (int line = lines.y; line < lines.end; line++) {
        const ptrdiff_t start = lattice_line(&fine, 2 * line, 2 * lines.z);
        const double *diagonal = field_line(fine.diagonal, 2 * line, 2 * lines.z);
        double *target = coarse_r + lattice_line(coarse, line, lines.z);
        for (int i = 0; i < fine.nx; i += WIDTH) {
            const ptrdiff_t at = start + i;
            for (int ahead = 0; ahead < 4; ahead++)
                __builtin_prefetch(x + at + ahead / 2 * fine.plane + (4 + ahead % 2) * fine.line);
            __builtin_prefetch(r + at + 4 * fine.line);
            const Vector residual = load(r + at) - product_at(&fine, x + at, diagonal + i);
            for (int lane = 0; lane < WIDTH; lane += 2)
                if (i + lane < fine.nx) target[(i + lane) / 2] = residual[lane];
        }
    }
}

/* Solves x[i] = b[i] + a[i] x[i - step] across the lanes by doubling; `carry` precedes them all. */
INLINE Vector solve_recurrence(Vector a, Vector b, double carry, int step) {
    const Vector zeros = {0};
#pragma GCC unroll 3
    for (int distance = 1; distance < WIDTH; distance *= 2) {
        b += a * shifted(b, step * distance, zeros);
        a *= shifted(a, step * distance, zeros + 1.0);
    }
    return b + a * carry;
}

/* Gauss-Seidel in natural order. Only the neighbour just solved stands in the way of SIMD, and it
 * is a first-order recurrence along the line. From zero, the forward sweep has no U terms, and the
 * backward one starts from the forward one's result in place of r - Lx. */
INLINE double relax_lines(const Relaxation *relaxation, Lines lines, bool from_zero, int step) {
    const Lattice lattice = *relaxation->lattice;
    const int last = (lattice.nx - 1) / WIDTH * WIDTH;
    const ptrdiff_t ahead = (ptrdiff_t)step * PREFETCH_POINTS;
    const ptrdiff_t leading = from_zero ? 0 : step * (lattice.plane + lattice.line);
    Vector dot = {0};
    for (int line = lines.y; line != lines.end; line += step) {
        const double *r = relaxation->r + lattice_line(&lattice, line, lines.z);
        double *x = relaxation->x + lattice_line(&lattice, line, lines.z);
        const double *inverses = field_line(lattice.inverse_diagonal, line, lines.z);
        double carry = 0.0;
        for (int i = step > 0 ? 0 : last; i >= 0 && i <= last; i += step * WIDTH) {
            const bool reads_r = step > 0 || !from_zero;
            __builtin_prefetch(x + i + leading + ahead);
            if (reads_r) __builtin_prefetch(r + i + ahead);
            const Vector inverse = load(inverses + i);
            Vector terms = side_terms(&lattice, x + i, -step);
            if (!from_zero) terms += triangle_terms(&lattice, x + i, step);
            const Vector b =
                reads_r ? (load(r + i) - terms) * inverse : load(x + i) - terms * inverse;
            const Vector a = -lattice.stencil.weight[CENTRE - step] * inverse;
            const Vector solved = solve_recurrence(a, b, carry, step);
            store(x + i, solved);
            carry = solved[step > 0 ? WIDTH - 1 : 0];
            if (step < 0 && !from_zero) dot += load(r + i) * solved;
        }
    }
    return sum_of_lanes(dot);
}

static double relax(const Relaxation *relaxation, Lines lines) {
    if (relaxation->from_zero)
        return lines.step > 0 ? relax_lines(relaxation, lines, true, +1)
                              : relax_lines(relaxation, lines, true, -1);
    return lines.step > 0 ? relax_lines(relaxation, lines, false, +1)
                          : relax_lines(relaxation, lines, false, -1);
}

const StencilKernels FOR_THIS_ISA(stencil_kernels) = {multiply, relax, restrict_residual};
