/* The kernels on sliced storage. A step does one row's work and returns its term of a fused sum. */
#pragma once

#include "launch.cuh"
#include "sparse/pack.cuh"

/* Entries that a thread loads before it uses any. More hide latency; fewer save registers. */
enum { ENTRIES_AT_ONCE = 8 };

/* A row's indices from some slot on. at(k) is the column k slots further, or NO_COLUMN. */
struct WideIndices {
    const Row *column;

    __device__ Row at(int k) const {
        return load_once(&column[k * WARP]);
    }
    __device__ void skip(int slots) {
        column += slots * WARP;
    }
};

struct NarrowIndices {
    const Row *base;
    const int16_t *offset;

    __device__ Row at(int k) const {
        const Row step = load_once(&offset[k * WARP]), from = base[k];
        return step == NO_OFFSET ? (Row)NO_COLUMN : from + step;
    }
    __device__ void skip(int slots) {
        base += slots;
        offset += slots * WARP;
    }
};

/* Adds a row's next entries, up to BATCH of the `left`, to `sum`. Each batch size has code of its
 * own: with conditional loads the compiler runs out of predicates, and waits for some loads
 * before it issues the rest. */
template <int BATCH, typename Indices>
__device__ __forceinline__ double add_batch(double sum, int left, const double *values,
                                            Indices indices, const double *x) {
    if constexpr (BATCH > 1)
        if (left < BATCH) return add_batch<BATCH - 1>(sum, left, values, indices, x);
    double value[BATCH], factor[BATCH];
    Row column[BATCH];
#pragma unroll
    for (int k = 0; k < BATCH; k++) column[k] = indices.at(k);
#pragma unroll
    for (int k = 0; k < BATCH; k++) value[k] = load_once(&values[k * WARP]);
    keep_loads_apart(); /* Or the values would wait for the indices, as x must. */
#pragma unroll
    for (int k = 0; k < BATCH; k++) factor[k] = column[k] != NO_COLUMN ? x[column[k]] : 0.0;
#pragma unroll
    for (int k = 0; k < BATCH; k++) sum += value[k] * factor[k];
    return sum;
}

template <typename Indices>
__device__ __forceinline__ double sum_entries(int width, const double *values, Indices indices,
                                              const double *x) {
    double sum = 0.0;
#pragma unroll 1
    for (int left = width; left > 0; left -= ENTRIES_AT_ONCE) {
        sum = add_batch<ENTRIES_AT_ONCE>(sum, left, values, indices, x);
        values += ENTRIES_AT_ONCE * WARP;
        indices.skip(ENTRIES_AT_ONCE);
    }
    return sum;
}

__device__ __forceinline__ double row_times(const Sliced &part, Row place, const double *x) {
    const SlicedRow row = sliced_row(part, place);
    return row.is_wide ? sum_entries(row.width, row.value, WideIndices{row.column}, x)
                       : sum_entries(row.width, row.value, NarrowIndices{row.base, row.offset}, x);
}

/* target[to[k]] = row k of a part times x. A NULL list stands for k itself. */
struct MultiplyPart {
    Sliced part;
    const double *x;
    double *target;
    const Row *to;

    __device__ void operator()(int64_t k) const {
        const int64_t place = to ? load_once(&to[k]) : k;
        target[place] = row_times(part, (Row)k, x);
    }
};

/* y = A x, or r - A x if r is not NULL. The sum is x.y. */
struct Multiply {
    Sliced lower, upper;
    const double *diagonal;
    const Row *visit; /* The order of the slices; NULL for their own. */
    const double *r, *x;
    double *y;

    __device__ double operator()(int64_t item) const {
        const Row place = (Row)(visit ? visit[item / WARP] * WARP + item % WARP : item);
        const double own = x[place], scale = load_once(&diagonal[place]);
        const double product =
            row_times(lower, place, x) + row_times(upper, place, x) + scale * own;
        const double result = r ? load_once(&r[place]) - product : product;
        store_once(&y[place], result);
        return own * result;
    }
};

struct Sweep {
    Sliced lower, upper;
    const double *inverse; /* 1/d; 0 for padding. */
    const double *r;
    double *x;
    double *kept; /* What one pass leaves for the next. */
};

/* f = (r - L f) / d, in x. */
struct ForwardFromZero : Sweep {
    __device__ double operator()(Row place) const {
        const double rhs = load_once(&r[place]), scale = load_once(&inverse[place]);
        x[place] = (rhs - row_times(lower, place, x)) * scale;
        return 0.0;
    }
};

/* x = f - U x / d. Keeps f - x, since r - A x = L (f - x). */
struct BackwardFromZero : Sweep {
    __device__ double operator()(Row place) const {
        const double forward = x[place], scale = load_once(&inverse[place]);
        const double change = row_times(upper, place, x) * scale;
        x[place] = forward - change;
        store_once(&kept[place], change);
        return 0.0;
    }
};

/* x = (t - U x) / d. Keeps t = r - L x. */
struct ForwardKeeping : Sweep {
    __device__ double operator()(Row place) const {
        const double rhs = load_once(&r[place]), scale = load_once(&inverse[place]);
        const double rest = rhs - row_times(lower, place, x);
        store_once(&kept[place], rest);
        x[place] = (rest - row_times(upper, place, x)) * scale;
        return 0.0;
    }
};

/* x = (t - U x) / d, from the kept t. The sum is r.x, if r is not NULL. */
struct BackwardReusing : Sweep {
    __device__ double operator()(Row place) const {
        const double rest = load_once(&kept[place]), scale = load_once(&inverse[place]);
        const double rhs = r ? load_once(&r[place]) : 0.0;
        const double result = (rest - row_times(upper, place, x)) * scale;
        x[place] = result;
        return rhs * result;
    }
};

/* x = (r - L x - U x) / d, in either direction. */
struct Relax : Sweep {
    __device__ double operator()(Row place) const {
        const double rhs = load_once(&r[place]), scale = load_once(&inverse[place]);
        x[place] = (rhs - row_times(lower, place, x) - row_times(upper, place, x)) * scale;
        return 0.0;
    }
};

enum Direction { FORWARD, BACKWARD };

/* Takes a step for each row in one lane of one of a stage's bundles. */
template <Direction DIRECTION, typename Step>
__device__ __forceinline__ double walk_lane(const Step &step, Piece stage, Row bundle, Row lane) {
    const Row first_slice = stage.first_slice + bundle * stage.depth;
    double sum = 0.0;
#pragma unroll 1
    for (Row k = 0; k < stage.depth; k++)
        sum += step((first_slice + (DIRECTION == FORWARD ? k : stage.depth - 1 - k)) * WARP + lane);
    return sum;
}

/* One stage: a warp for each bundle. */
template <Direction DIRECTION, typename Step>
struct SweepStage {
    Step step;
    Piece stage;
    bool from_end;

    __device__ double operator()(int64_t item) const {
        const Row warp = (Row)(item / WARP);
        return walk_lane<DIRECTION>(step, stage, from_end ? stage.bundles - 1 - warp : warp,
                                    (Row)(item % WARP));
    }
};

/* More threads take a stage at once; fewer have more registers each. */
constexpr int ONE_BLOCK_THREADS = 512;

/* Every stage of one direction in a single block, a phase for each. */
template <Direction DIRECTION, typename Step>
struct SweepInOneBlock {
    Step step;
    const Piece *stages;
    int count;

    __device__ void operator()(Block &block) const {
        for (int k = 0; k < count; k++) {
            const Piece stage = stages[DIRECTION == FORWARD ? k : count - 1 - k];
            block.phase([&](int thread) {
                for (Row bundle = thread / WARP; bundle < stage.bundles;
                     bundle += ONE_BLOCK_THREADS / WARP)
                    walk_lane<DIRECTION>(step, stage, bundle, thread % WARP);
            });
        }
    }
};
