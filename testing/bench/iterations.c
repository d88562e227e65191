/* Usage: iterations NX NY NZ NPX NPY NPZ ORDER...
 * Counts the iterations that each order needs to reach natural order's residual after 50, with the
 * fraction interpolated. It is a matrix-free model of all ranks in one process, in single precision
 * at 14 bytes a row, so it reaches boxes and process grids that xhpcg cannot on one machine.
 *
 * An ORDER is `natural`, or the eight colours as a forward sweep takes them, such as 76512340; a
 * colour is x mod 2 + 2 (y mod 2) + 4 (z mod 2). With a comma, the second is the coarse levels'. */
#include "base/memory.h"
#include "base/types.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLORS = 8, REFERENCE_ITERATIONS = 50, MOST_ITERATIONS = 80, LONGEST_LINE = 2048 };

static const float INVERSE = 1.0F / 26; /* Of the diagonal. */

/* One level of all ranks. In a vector, each rank's box has a layer of halo points around it. */
typedef struct {
    int size[3], grid[3], ranks;
    ptrdiff_t line, plane, box;
    const char *order;
    float *r, *z;
} Grid;

static float *vector_for(const Grid *grid) {
    return memory_allocate(grid->box * grid->ranks, sizeof(float));
}

static ptrdiff_t line_at(const Grid *grid, int rank, int y, int z) {
    return rank * grid->box + (z + 1) * grid->plane + (y + 1) * grid->line + 1;
}

/* Axis by axis, so that edges and corners arrive too. */
static void exchange(const Grid *grid, float *x) {
    const ptrdiff_t stride[3] = {1, grid->line, grid->plane};
    for (int axis = 0, step = 1; axis < 3; step *= grid->grid[axis++]) {
        const int a = axis == 0 ? 1 : 0, b = axis == 2 ? 1 : 2;
        const ptrdiff_t last = grid->size[axis] * stride[axis];
        for (int rank = 0; rank < grid->ranks; rank++) {
            if (rank / step % grid->grid[axis] == 0) continue;
            for (int j = 0; j < grid->size[b] + 2; j++)
                for (int i = 0; i < grid->size[a] + 2; i++) {
                    float *upper = x + rank * grid->box + i * stride[a] + j * stride[b];
                    float *lower = upper - step * grid->box;
                    upper[0] = lower[last];
                    lower[last + stride[axis]] = upper[stride[axis]];
                }
        }
    }
}

/* sum[i] = the 27 values around x[i], itself included. */
static void sum_around(const Grid *grid, const float *x, float *restrict sum) {
    float across[LONGEST_LINE + 2];
    const float *low = x - 1 - grid->plane, *middle = x - 1, *high = x - 1 + grid->plane;
    const ptrdiff_t line = grid->line;
    for (int i = 0; i < line; i++)
        across[i] = (low[i - line] + low[i] + low[i + line]) +
                    (middle[i - line] + middle[i] + middle[i + line]) +
                    (high[i - line] + high[i] + high[i + line]);
    for (int i = 0; i + 2 < line; i++) sum[i] = across[i] + across[i + 1] + across[i + 2];
}

/* A point's change adds a 26th of itself to the next one's, which is lost in rounding after TAPS.
 */
static void relax_in_order(const Grid *grid, const float *r, float *restrict x, int step) {
    enum { TAPS = 6 };
    float padded[LONGEST_LINE + 2 * TAPS], *own = padded + TAPS;
    const int nx = grid->size[0];
    sum_around(grid, x, own);
    for (int i = 0; i < nx; i++) own[i] = r[i] + own[i] - 27 * x[i];
    for (int tap = 0; tap < TAPS; tap++) own[-1 - tap] = own[nx + tap] = 0.0F;
    for (int i = 0; i < nx; i++) {
        float change = 0.0F;
        for (int tap = TAPS - 1; tap >= 0; tap--) change = (change + own[i - step * tap]) * INVERSE;
        x[i] += change;
    }
}

static void relax_parity(const Grid *grid, const float *r, float *restrict x, int parity) {
    float sum[LONGEST_LINE];
    sum_around(grid, x, sum);
    for (int i = 0; i < grid->line - 2; i++)
        x[i] += (r[i] + sum[i] - 27 * x[i]) * ((i & 1) == parity ? INVERSE : 0.0F);
}

static void sweep_naturally(const Grid *grid, int rank, const float *r, float *x) {
    const int ny = grid->size[1], lines = ny * grid->size[2];
    for (int turn = 0; turn < 2 * lines; turn++) {
        const int line = turn < lines ? turn : 2 * lines - 1 - turn;
        const ptrdiff_t at = line_at(grid, rank, line % ny, line / ny);
        relax_in_order(grid, r + at, x + at, turn < lines ? +1 : -1);
    }
}

/* Each turn runs a plane behind the one before it. The last colour needs no backward step. */
static void sweep_colors(const Grid *grid, int rank, const float *r, float *x) {
    enum { TURNS = 2 * COLORS - 1 };
    for (int front = 0; front < grid->size[2] + TURNS; front++)
        for (int turn = 0; turn < TURNS; turn++) {
            const int color = grid->order[turn < COLORS ? turn : TURNS - 1 - turn] - '0';
            const int z = front - turn;
            if (z < 0 || z >= grid->size[2] || z % 2 != color / 4) continue;
            for (int y = color / 2 % 2; y < grid->size[1]; y += 2) {
                const ptrdiff_t at = line_at(grid, rank, y, z);
                relax_parity(grid, r + at, x + at, color % 2);
            }
        }
}

static void smooth(const Grid *grid) {
    exchange(grid, grid->z);
#pragma omp parallel for
    for (int rank = 0; rank < grid->ranks; rank++)
        (grid->order[0] == 'n' ? sweep_naturally : sweep_colors)(grid, rank, grid->r, grid->z);
}

static void transfer(const Grid *fine, bool restricting) {
    const Grid *coarse = fine + 1;
    float sum[LONGEST_LINE] = {0};
    for (int rank = 0; rank < fine->ranks; rank++)
        for (int z = 0; z < coarse->size[2]; z++)
            for (int y = 0; y < coarse->size[1]; y++) {
                const ptrdiff_t to = line_at(coarse, rank, y, z);
                const ptrdiff_t at = line_at(fine, rank, 2 * y, 2 * z);
                if (restricting) sum_around(fine, fine->z + at, sum);
                for (ptrdiff_t i = 0; restricting && i < fine->line - 2; i += 2)
                    coarse->r[to + i / 2] = fine->r[at + i] + sum[i] - 27 * fine->z[at + i];
                for (ptrdiff_t i = 0; !restricting && i < coarse->size[0]; i++)
                    fine->z[at + 2 * i] += coarse->z[to + i];
            }
}

static void cycle(const Grid *grid, int level) {
    memset(grid->z, 0, memory_bytes(grid->z));
    smooth(grid);
    if (level == LEVELS - 1) return;
    exchange(grid, grid->z);
    transfer(grid, true);
    cycle(grid + 1, level + 1);
    transfer(grid, false);
    smooth(grid);
}

static double dot_of(const float *x, const float *y, ptrdiff_t length) {
    double dot = 0.0;
#pragma omp simd reduction(+ : dot)
    for (ptrdiff_t i = 0; i < length; i++) dot += (double)x[i] * y[i];
    return dot;
}

/* y = A x, which leaves y's halo at zero; returns x.y. */
static double multiply(const Grid *grid, float *x, float *y) {
    float sum[LONGEST_LINE] = {0};
    double dot = 0.0;
    exchange(grid, x);
    for (int rank = 0; rank < grid->ranks; rank++)
        for (int line = 0; line < grid->size[1] * grid->size[2]; line++) {
            const ptrdiff_t at = line_at(grid, rank, line % grid->size[1], line / grid->size[1]);
            sum_around(grid, x + at, sum);
            for (int i = 0; i < grid->line - 2; i++) y[at + i] = 27 * x[at + i] - sum[i];
            dot += dot_of(x + at, y + at, grid->size[0]);
        }
    return dot;
}

/* Runs CG without x, which the residuals do not need. With a tolerance of 0, returns the squared
 * residual after 50 iterations; otherwise the iterations that reach that. */
static double solve(const Grid *grid, double tolerance) {
    const ptrdiff_t length = grid->box * grid->ranks;
    float *r = grid->r, *z = grid->z, *p = vector_for(grid), *q = z; /* They take turns. */
    for (int rank = 0; rank < grid->ranks; rank++)
        for (int line = 0; line < grid->size[1] * grid->size[2]; line++)
            for (int i = 0; i < grid->size[0]; i++)
                p[line_at(grid, rank, line % grid->size[1], line / grid->size[1]) + i] = 1.0;
    multiply(grid, p, r);
    double previous_rz = INFINITY, previous_rr = 0.0, rr = INFINITY;
    int iterations = 0;
    for (; rr > tolerance && iterations < (tolerance ? MOST_ITERATIONS : REFERENCE_ITERATIONS);
         iterations++) {
        cycle(grid, 0);
        const double rz = dot_of(r, z, length);
        const float beta = (float)(rz / previous_rz);
        for (ptrdiff_t i = 0; i < length; i++) p[i] = z[i] + beta * p[i];
        memset(q, 0, memory_bytes(q));
        const float alpha = (float)(rz / multiply(grid, p, q));
        for (ptrdiff_t i = 0; i < length; i++) r[i] -= alpha * q[i];
        previous_rz = rz, previous_rr = rr, rr = dot_of(r, r, length);
    }
    memory_release(p);
    return tolerance ? iterations - log(tolerance / rr) / log(previous_rr / rr) : rr;
}

static bool is_order(const char *text) {
    return strncmp(text, "natural", strlen("natural")) == 0 || strspn(text, "01234567") == COLORS;
}

int main(int argc, char **argv) {
    enum { NUMBERS = 6 };
    bool is_usable = argc > NUMBERS + 1;
    Grid grid[LEVELS];
    for (int level = 0; is_usable && level < LEVELS; level++) {
        Grid *at = &grid[level];
        *at = (Grid){.order = "natural", .ranks = 1};
        for (int axis = 0; axis < 3; axis++) {
            at->size[axis] = atoi(argv[1 + axis]) >> level;
            at->ranks *= at->grid[axis] = atoi(argv[4 + axis]);
            is_usable &= at->size[axis] > 0 && at->size[axis] <= LONGEST_LINE && at->grid[axis] > 0;
        }
        at->line = at->size[0] + 2;
        at->plane = at->line * (at->size[1] + 2);
        at->box = at->plane * (at->size[2] + 2);
        if (is_usable) at->r = vector_for(at), at->z = vector_for(at);
    }
    const double tolerance = is_usable ? solve(grid, 0.0) : 0.0;
    for (int index = NUMBERS + 1; is_usable && index < argc; index++) {
        const char *comma = strchr(argv[index], ','), *coarse = comma ? comma + 1 : argv[index];
        is_usable = is_order(argv[index]) && is_order(coarse);
        for (int level = 0; level < LEVELS; level++)
            grid[level].order = level ? coarse : argv[index];
        if (is_usable) printf("%s %.2f\n", argv[index], solve(grid, tolerance));
        fflush(stdout);
    }
    if (!is_usable) fputs("Usage: iterations NX NY NZ NPX NPY NPZ ORDER[,ORDER]...\n", stderr);
    return is_usable ? 0 : 2;
}
