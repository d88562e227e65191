/* The matrix-free kernels. Vectors are in natural order, and points outside the box count as 0. */
#pragma once

#include "launch.cuh"

struct Grid {
    Stencil stencil;
    Box box;
    const double *diagonal; /* NULL for the stencil's own. */

    __device__ bool holds(int axis, int at) const {
        return (unsigned)at < (unsigned)box.size[axis];
    }
    __device__ bool holds(Point point) const {
        return holds(0, point.x) && holds(1, point.y) && holds(2, point.z);
    }
    /* Unsigned, since it may wrap for points outside the box. */
    __device__ uint32_t index(Point point) const {
        return point.x + box.size[0] * (point.y + (uint32_t)box.size[1] * point.z);
    }

    /* A strip is LINES points from `first` along y. A NULL vector is all 0. */
    template <int LINES>
    __device__ __forceinline__ void load_strip(double (&value)[LINES], const double *x,
                                               Point first) const {
#pragma unroll
        for (int line = 0; line < LINES; line++) {
            const Point point = {first.x, first.y + line, first.z};
            value[line] = x && holds(point) ? x[index(point)] : 0.0;
        }
    }

    /* Adds the terms from the plane `dz` away to a strip's sums. A value is loaded once for the
     * three points that use it. */
    template <int LINES>
    __device__ __forceinline__ void add_plane(double (&sum)[LINES], const double *x, Point first,
                                              int dz) const {
        if (!holds(2, first.z + dz)) return;
#pragma unroll
        for (int line = -1; line <= LINES; line++) {
            const double *middle = &x[index({first.x, first.y + line, first.z + dz})];
#pragma unroll
            for (int dx = -1; dx <= 1; dx++) {
                const bool inside = holds(1, first.y + line) && holds(0, first.x + dx);
                const double value = inside ? middle[dx] : 0.0;
#pragma unroll
                for (int dy = -1; dy <= 1; dy++)
                    if (line - dy >= 0 && line - dy < LINES)
                        sum[line - dy] += stencil.weight[CENTRE + dx + 3 * dy + 9 * dz] * value;
            }
        }
    }

    /* A x along a strip that starts inside the box. */
    template <int LINES>
    __device__ __forceinline__ void multiply(double (&sum)[LINES], const double *x,
                                             Point first) const {
#pragma unroll
        for (int dz = -1; dz <= 1; dz++) add_plane(sum, x, first, dz);
        if (!diagonal) return;
        double scale[LINES], own[LINES];
        load_strip(scale, diagonal, first);
        load_strip(own, x, first);
#pragma unroll
        for (int line = 0; line < LINES; line++)
            sum[line] += (scale[line] - stencil.weight[CENTRE]) * own[line];
    }
};

/* Points that a thread takes along y. More save loads; fewer save registers. */
constexpr int STRIP = 8;

/* y = A x, a thread for each strip. The sum is x.y. */
struct MultiplyStrips {
    Grid grid;
    const double *x;
    double *y;

    __host__ __device__ Row strips_in_plane() const {
        return grid.box.size[0] * (Row)groups_of(grid.box.size[1], STRIP);
    }
    __device__ double operator()(int64_t item) const {
        const Row strip = (Row)item % strips_in_plane(), width = grid.box.size[0];
        const Point first = {strip % width, strip / width * STRIP, (Row)item / strips_in_plane()};
        double product[STRIP] = {}, sum = 0.0;
        grid.multiply(product, x, first);
        double own[STRIP];
        grid.load_strip(own, x, first);
#pragma unroll
        for (int line = 0; line < STRIP; line++) {
            const Point point = {first.x, first.y + line, first.z};
            sum += own[line] * product[line];
            if (grid.holds(point)) store_once(&y[grid.index(point)], product[line]);
        }
        return sum;
    }
};

/* The largest tile that fits static shared memory; the larger, the less of it is rim. */
constexpr int TILE_X = 64, TILE_Y = 40, TILE_THREADS = TILE_X * TILE_Y / STRIP;

/* The smoother has eight colours, x%2 + 2 (y%2) + 4 (z%2). Planes of one parity do not touch, so
 * one pass relaxes a series of colours that lie in them. */
struct Pass {
    int parity, steps;
    int colors; /* Two bits for each step: its colour within a plane. */
    /* A tile does not see its neighbours' updates, so this much of its edge is wrong, and tiles
     * overlap by it. Both are even. */
    int rim_x, rim_y;

    __host__ __device__ int color(int step) const {
        return colors >> 2 * step & 3;
    }
    __host__ __device__ int pitch_x() const {
        return TILE_X - 2 * rim_x;
    }
    __host__ __device__ int pitch_y() const {
        return TILE_Y - 2 * rim_y;
    }
    /* Odd planes are counted up to one past the box, so that each even plane lies below one. */
    Point tiles(const Box &box) const {
        return {(int)groups_of(box.size[0], pitch_x()), (int)groups_of(box.size[1], pitch_y()),
                (int)groups_of(box.size[2], 2)};
    }
};

/* Relaxes one colour in place, a thread for each of its points. */
struct RelaxColor {
    Grid grid;
    int color;
    const double *r;
    double *own;          /* x in the colour's planes. */
    const double *beside; /* x in the others. */

    __host__ __device__ int points_along(int axis) const {
        return (grid.box.size[axis] + 1 - (color >> axis & 1)) / 2;
    }
    __device__ void operator()(int64_t item) const {
        const Row line = (Row)item / points_along(0);
        const Point point = {(Row)item % points_along(0) * 2 + (color & 1),
                             line % points_along(1) * 2 + (color >> 1 & 1),
                             line / points_along(1) * 2 + (color >> 2)};
        const uint32_t at = grid.index(point);
        const double centre = grid.stencil.weight[CENTRE];
        double sum[1] = {-centre * own[at]};
        grid.add_plane(sum, own, point, 0);
        grid.add_plane(sum, beside, point, -1);
        grid.add_plane(sum, beside, point, 1);
        own[at] = (r[at] - sum[0]) / (grid.diagonal ? grid.diagonal[at] : centre);
    }
};

/* One pass. A block loads a tile of a plane into shared memory, relaxes it colour by colour, and
 * stores all but the rim. Since tiles overlap, `target` is not the vector that `own` is. */
struct RelaxTiles {
    Grid grid;
    Pass pass;
    const double *r;
    const double *own, *beside; /* x in the pass's planes and in the others; NULL for 0. */
    double *target;
    /* If not NULL, for r.x. The planes must be the odd ones, and each counts the one below too. */
    double *partial_sums;
    Point tiles; /* Along each axis. */
    double inverse_centre;

    /* Even and odd x lie apart, and out of step, so that neither phase meets a bank conflict. */
    enum { HALF = TILE_X / 2 * TILE_Y + 8 };
    struct Shared {
        double x[2 * HALF];
        double rest[2 * HALF]; /* r, less the terms from the planes beside. */
    };
    __device__ static int cell(int x, int y) {
        return (x & 1) * HALF + y * (TILE_X / 2) + (x >> 1);
    }

    __device__ Point corner_of(int block) const {
        return {block % tiles.x * pass.pitch_x() - pass.rim_x,
                block / tiles.x % tiles.y * pass.pitch_y() - pass.rim_y,
                block / (tiles.x * tiles.y) * 2 + pass.parity};
    }

    __device__ void load(Shared &shared, Point corner, int thread) const {
        const int x = thread % TILE_X, y = thread / TILE_X * STRIP;
        const Point first = {corner.x + x, corner.y + y, corner.z};
        double value[STRIP], rhs[STRIP], sum[STRIP] = {};
        grid.load_strip(value, own, first);
        grid.load_strip(rhs, r, first);
#pragma unroll
        for (int line = 0; line < STRIP; line++) {
            shared.x[cell(x, y + line)] = value[line];
            sum[line] = -rhs[line];
        }
        if (beside && grid.holds(0, first.x)) {
            grid.add_plane(sum, beside, first, -1);
            grid.add_plane(sum, beside, first, 1);
        }
#pragma unroll
        for (int line = 0; line < STRIP; line++) shared.rest[cell(x, y + line)] = -sum[line];
    }

    __device__ void relax(Shared &shared, Point corner, int x, int y) const {
        const Point point = {corner.x + x, corner.y + y, corner.z};
        if (x == 0 || x == TILE_X - 1 || y == 0 || y == TILE_Y - 1 || !grid.holds(point)) return;
        double rest = shared.rest[cell(x, y)];
#pragma unroll
        for (int k = 0; k < 9; k++) {
            const int dx = k % 3 - 1, dy = k / 3 - 1;
            if (dx != 0 || dy != 0)
                rest -= grid.stencil.weight[CENTRE + dx + 3 * dy] * shared.x[cell(x + dx, y + dy)];
        }
        shared.x[cell(x, y)] =
            grid.diagonal ? rest / grid.diagonal[grid.index(point)] : rest * inverse_centre;
    }

    __device__ double store(const Shared &shared, Point corner, int thread) const {
        const int x = thread % TILE_X, y = thread / TILE_X * STRIP;
        if (x < pass.rim_x || x >= TILE_X - pass.rim_x) return 0.0;
        const Point first = {corner.x + x, corner.y + y, corner.z};
        const Point first_below = {first.x, first.y, first.z - 1};
        double rhs[STRIP], rhs_below[STRIP], x_below[STRIP], sum = 0.0;
        grid.load_strip(rhs, partial_sums ? r : nullptr, first);
        grid.load_strip(rhs_below, partial_sums ? r : nullptr, first_below);
        grid.load_strip(x_below, partial_sums ? beside : nullptr, first_below);
#pragma unroll
        for (int line = 0; line < STRIP; line++) {
            if (y + line < pass.rim_y || y + line >= TILE_Y - pass.rim_y) continue;
            const Point point = {first.x, first.y + line, first.z};
            const double value = shared.x[cell(x, y + line)];
            if (grid.holds(point)) target[grid.index(point)] = value;
            sum += rhs[line] * value + rhs_below[line] * x_below[line];
        }
        return sum;
    }

    __device__ void operator()(Block &block) const {
        Shared &shared = block.shared<Shared>();
        const Point corner = corner_of((int)blockIdx.x);
        block.phase([&](int thread) { load(shared, corner, thread); });
#pragma unroll 1
        for (int step = 0; step < pass.steps; step++) {
            const int color = pass.color(step);
            block.phase([&](int thread) {
#pragma unroll
                for (int round = 0; round < STRIP / 4; round++) {
                    const int k = thread + round * TILE_THREADS;
                    relax(shared, corner, k % (TILE_X / 2) * 2 + color % 2,
                          k / (TILE_X / 2) * 2 + color / 2);
                }
            });
        }
        const auto store_strip = [&](int thread) { return store(shared, corner, thread); };
        if (!partial_sums) return block.phase(store_strip);
        sum_over_block<TILE_THREADS>(block, store_strip,
                                     [&](double total) { partial_sums[blockIdx.x] = total; });
    }
};
