/* The matrix-free kernels. They walk along an x-line, one register of points at a time.
 *
 * A point's 27 terms come from nine lines, at x - 1, x and x + 1. Loading each line at all three
 * offsets would take 27 loads, most of them unaligned. So each line is loaded once, and weighted
 * into three sums, one for each offset. Two of the sums are then shifted by a lane. */
#include "cpu/simd.h"

enum {
    STENCIL_LINES = DIRECTIONS / 3,
    /* How far ahead the vectors are fetched, in points: see PREFETCH_SLOTS in sparse/products.h. */
    PREFETCH_POINTS = 512,
};

/* Sets of the stencil's directions, a bit for each. */
enum {
    LOWER = (1 << CENTRE) - 1,
    UPPER = LOWER << (CENTRE + 1),
};

/* by_dx[dx + 1] is the sum over the nine lines of one register of x, times the weight that a point
 * gives to its neighbour dx away in that line. */
typedef struct {
    Vector by_dx[3];
} LineSums;

INLINE LineSums line_sums_at(const Lattice *lattice, const double *x, int directions) {
    LineSums sums = {0};
#pragma GCC unroll 9
    for (int line = 0; line < STENCIL_LINES; line++) {
        const double *source = x + (line % 3 - 1) * lattice->line + (line / 3 - 1) * lattice->plane;
#pragma GCC unroll 3
        for (int dx = 0; dx < 3; dx++)
            if (directions >> (3 * line + dx) & 1)
                sums.by_dx[dx] += lattice->stencil.weight[3 * line + dx] * load(source);
    }
    return sums;
}

/* The sums of the register in hand and of the one before it, whose end lane is shifted in. */
typedef struct {
    LineSums here, behind;
} Window;

INLINE Window window_at(const Lattice *lattice, const double *x, int directions) {
    return (Window){.here = line_sums_at(lattice, x, directions)};
}

/* The terms of these directions for the points at x. Moves the window on by one register. */
INLINE Vector next_terms(const Lattice *lattice, Window *window, const double *x, int directions,
                         int step) {
    const LineSums ahead = line_sums_at(lattice, x + step * WIDTH, directions), here = window->here;
    const LineSums left = step > 0 ? window->behind : ahead,
                   right = step > 0 ? ahead : window->behind;
    *window = (Window){ahead, here};
    return here.by_dx[1] + shifted(here.by_dx[0], +1, left.by_dx[0]) +
           shifted(here.by_dx[2], -1, right.by_dx[2]);
}

INLINE const double *field_line(Field field, int y, int z) {
    return field.first + y * field.line + z * field.plane;
}

static double multiply(const Lattice *shared, Lines lines, const double *x, double *y) {
    const Lattice lattice = *shared;
    Vector dot = {0};
    for (int line = lines.y; line < lines.end; line++) {
        const ptrdiff_t start = lattice_line(&lattice, line, lines.z);
        const double *diagonal = field_line(lattice.diagonal, line, lines.z);
        Window window = window_at(&lattice, x + start, LOWER | UPPER);
        for (int i = 0; i < lattice.nx; i += WIDTH) {
            const double *at = x + start + i;
            __builtin_prefetch(at + lattice.plane + lattice.line + PREFETCH_POINTS);
            __builtin_prefetch(y + start + i + PREFETCH_POINTS);
            const Vector product = next_terms(&lattice, &window, at, LOWER | UPPER, +1) +
                                   load(diagonal + i) * load(at);
            store(y + start + i, product);
            dot += load(at) * product;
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
        Window window = window_at(&fine, x + start, LOWER | UPPER);
        for (int i = 0; i < fine.nx; i += WIDTH) {
            const double *at = x + start + i;
            for (int ahead = 0; ahead < 4; ahead++) /* Lines that are needed two coarse lines on. */
                __builtin_prefetch(at + ahead / 2 * fine.plane + (4 + ahead % 2) * fine.line);
            __builtin_prefetch(r + start + i + 4 * fine.line);
            const Vector residual = load(r + start + i) - load(diagonal + i) * load(at) -
                                    next_terms(&fine, &window, at, LOWER | UPPER, +1);
            for (int lane = 0; lane < WIDTH; lane += 2)
                if (i + lane < fine.nx) target[(i + lane) / 2] = residual[lane];
        }
    }
}

/* Solves x[i] = b[i] + a[i] x[i - step] across the lanes by doubling. `before` is the register of
 * x that precedes them. */
INLINE Vector solve_recurrence(Vector a, Vector b, Vector before, int step) {
    const Vector zeros = {0};
#pragma GCC unroll 3
    for (int distance = 1; distance < WIDTH; distance *= 2) {
        b += a * shifted(b, step * distance, zeros);
        a *= shifted(a, step * distance, zeros + 1.0);
    }
    return b + a * before[step > 0 ? WIDTH - 1 : 0];
}

/* Gauss-Seidel in natural order takes two passes over a line, since each point needs the one just
 * before it: x[i] = b[i] + a[i] x[i - step].
 *
 * This first pass leaves b in x: all of the formula but that one term. It is (r - terms) / d. In a
 * sweep from zero, the forward half has no U terms, and the backward half is x - Ux / d. */
INLINE void prepare_line(const Lattice *lattice, const double *r, double *x, const double *inverses,
                         bool from_zero, int step) {
    const int just_solved = 1 << (CENTRE - step);
    const int directions = (!from_zero ? LOWER | UPPER : step > 0 ? LOWER : UPPER) & ~just_solved;
    const bool reads_r = step > 0 || !from_zero;
    const ptrdiff_t ahead = (ptrdiff_t)step * PREFETCH_POINTS;
    const ptrdiff_t leading = from_zero ? 0 : step * (lattice->plane + lattice->line);
    const int last = (lattice->nx - 1) / WIDTH * WIDTH, first = step > 0 ? 0 : last;
    Window window = window_at(lattice, x + first, directions);
    for (int i = first; i != last - first + step * WIDTH; i += step * WIDTH) {
        __builtin_prefetch(x + i + leading + ahead);
        if (reads_r) __builtin_prefetch(r + i + ahead);
        const Vector terms = next_terms(lattice, &window, x + i, directions, step);
        const Vector inverse = load(inverses + i);
        store(x + i, reads_r ? (load(r + i) - terms) * inverse : load(x + i) - terms * inverse);
    }
}

/* The second pass solves the recurrence. Returns the line's r.x, unless r is NULL. With `uniform`,
 * all registers have the same inverses, and the compiler takes half of the recurrence's work out of
 * the loop. */
INLINE Vector solve_line(const Lattice *lattice, const double *r, double *x, const double *inverses,
                         bool uniform, int step) {
    const int last = (lattice->nx - 1) / WIDTH * WIDTH, first = step > 0 ? 0 : last;
    const double weight = -lattice->stencil.weight[CENTRE - step];
    const Vector common = weight * load(inverses);
    Vector solved = {0}, dot = {0};
    for (int i = first; i != last - first + step * WIDTH; i += step * WIDTH) {
        const Vector a = uniform ? common : weight * load(inverses + i);
        solved = solve_recurrence(a, load(x + i), solved, step);
        store(x + i, solved);
        if (r) dot += load(r + i) * solved;
    }
    return dot;
}

INLINE double relax_lines(const Relaxation *relaxation, Lines lines, bool from_zero, int step) {
    const Lattice lattice = *relaxation->lattice;
    const bool uniform = lattice.inverse_diagonal.line == 0 && lattice.nx % WIDTH == 0;
    Vector dot = {0};
    for (int line = lines.y; line != lines.end; line += step) {
        const double *r = relaxation->r + lattice_line(&lattice, line, lines.z);
        double *x = relaxation->x + lattice_line(&lattice, line, lines.z);
        const double *inverses = field_line(lattice.inverse_diagonal, line, lines.z);
        const double *dotted = step < 0 && !from_zero ? r : NULL;
        prepare_line(&lattice, r, x, inverses, from_zero, step);
        dot += uniform ? solve_line(&lattice, dotted, x, inverses, true, step)
                       : solve_line(&lattice, dotted, x, inverses, false, step);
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
