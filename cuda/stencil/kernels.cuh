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

/* The smoother has eight colours, x%2 + 2 (y%2) + 4 (z%2), swept from 7 down to 0, which holds the
 * injected points, and back up. Planes of one parity do not touch, so a symmetric sweep is three
 * passes: down through the odd planes' four colours, down and up through the even planes', and up
 * through the odd planes'. */
struct Pass {
    int parity;
    int first_step, steps; /* Step s relaxes colour |s - 3| of a plane. */

    /* A tile does not see its neighbours' updates, so its rim is wrong: by at most one more point
     * along x with each step, and along y with every other. Tiles overlap by that much. */
    __host__ __device__ int rim_x() const {
        return (steps + 1) / 2 * 2;
    }
    __host__ __device__ int rim_y() const {
        return rim_x() / 2;
    }
    __host__ __device__ int pitch_x() const {
        return TILE_X - 2 * rim_x();
    }
    __host__ __device__ int pitch_y() const {
        return TILE_Y - 2 * rim_y();
    }
    /* Odd planes are counted up to one past the box, so that each even plane lies below one. */
    Point tiles(const Box &box) const {
        return {(int)groups_of(box.size[0], pitch_x()), (int)groups_of(box.size[1], pitch_y()),
                (int)groups_of(box.size[2], 2)};
    }
};

constexpr Pass ODD_DOWN = {1, 0, 4}, EVEN_DOWN_AND_UP = {0, 0, 7}, ODD_UP = {1, 3, 4};

/* One pass. A block loads a tile of a plane into shared memory, relaxes it colour by colour, and
 * stores all but the rim. Since tiles overlap, `target` is not the vector that `own` is. */
struct RelaxTiles {
    Grid grid;
    Pass pass;
    const double *r;
    const double *own, *beside; /* x in the pass's planes and in the others; NULL for 0. */
    double *target;
    bool copies_beside;   /* Also copies the other planes to `target`. */
    double *partial_sums; /* If not NULL, for r.x over the pass's planes. */
    Point tiles;          /* Along each axis. */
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
        return {block % tiles.x * pass.pitch_x() - pass.rim_x(),
                block / tiles.x % tiles.y * pass.pitch_y() - pass.rim_y(),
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
        if (x < pass.rim_x() || x >= TILE_X - pass.rim_x()) return 0.0;
        const Point first = {corner.x + x, corner.y + y, corner.z};
        double rhs[STRIP], copy[STRIP], sum = 0.0;
        grid.load_strip(rhs, partial_sums ? r : nullptr, first);
        grid.load_strip(copy, copies_beside ? beside : nullptr, {first.x, first.y, first.z - 1});
#pragma unroll
        for (int line = 0; line < STRIP; line++) {
            if (y + line < pass.rim_y() || y + line >= TILE_Y - pass.rim_y()) continue;
            const Point point = {first.x, first.y + line, first.z};
            const Point below = {point.x, point.y, point.z - 1};
            const double value = shared.x[cell(x, y + line)];
            if (copies_beside && grid.holds(below)) target[grid.index(below)] = copy[line];
            if (grid.holds(point)) target[grid.index(point)] = value;
            sum += rhs[line] * value;
        }
        return sum;
    }

    __device__ void operator()(Block &block) const {
        Shared &shared = block.shared<Shared>();
        const Point corner = corner_of((int)blockIdx.x);
        block.phase([&](int thread) { load(shared, corner, thread); });
#pragma unroll 1
        for (int step = pass.first_step; step < pass.first_step + pass.steps; step++) {
            const int color = step < 3 ? 3 - step : step - 3;
            block.phase([&](int thread) {
#pragma unroll
                for (int share = 0; share < STRIP / 4; share++) {
                    const int k = thread + share * TILE_THREADS;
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
