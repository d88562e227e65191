/* The kernels on sliced storage. A step does one row's work and returns its term of a fused sum. */
#pragma once

#include "launch.cuh"
#include "sparse/slices.cuh"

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

/* Starts fetching a slice, a line for each lane: all of it, unless its rows are very long. */
__device__ __forceinline__ void prefetch_slice(const Sliced &part, Row place) {
    constexpr size_t LINE_BYTES = 128;
    const size_t lane = (uint32_t)place % WARP;
    const SlicedRow first = sliced_row(part, place - (Row)lane);
    const auto fetch = [&](const auto *array) {
        if (lane * LINE_BYTES < (size_t)first.width * WARP * sizeof *array)
            prefetch_line((const char *)array + lane * LINE_BYTES);
    };
    fetch(first.value);
    if (first.is_wide)
        fetch(first.column);
    else
        fetch(first.offset);
}

/* target[to[k]] = row k of a part times x. A NULL list stands for k itself. */
struct MultiplyPart {
    Sliced part;
    const double *x;
    double *target;
    const Row *to;

    __device__ void prefetch(int64_t k) const {
        prefetch_slice(part, (Row)k);
    }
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

    __device__ Row place_of(int64_t item) const {
        return (Row)(visit ? visit[item / WARP] * WARP + item % WARP : item);
    }
    __device__ void prefetch(int64_t item) const {
        prefetch_slice(lower, place_of(item));
        prefetch_slice(upper, place_of(item));
    }
    __device__ double operator()(int64_t item) const {
        const Row place = place_of(item);
        const double own = x[place], scale = load_once(&diagonal[place]);
        const double product =
            row_times(lower, place, x) + row_times(upper, place, x) + scale * own;
        const double result = r ? load_once(&r[place]) - product : product;
        store_once(&y[place], result);
        return own * result;
    }
};

/* target[to[k]] = r - A x at position from[k], whose entries are row k of the parts. */
struct ListedResidual {
    Sliced lower, upper;
    const double *diagonal, *r, *x;
    const Row *from;
    double *target;
    const Row *to;

    __device__ void operator()(int64_t k) const {
        const Row place = load_once(&from[k]);
        const double rest = r[place] - diagonal[place] * x[place];
        target[to[k]] = rest - row_times(lower, (Row)k, x) - row_times(upper, (Row)k, x);
    }
};

struct Sweep {
    Sliced lower, upper;
    const double *inverse; /* 1/d; 0 for padding. */
    const double *r;
    double *x;
    double *kept; /* What one pass leaves for the next. */
};

/* One row's step, by a formula of solver/formula.h. The sum is r.x. A formula that does not read L
 * needs r only for that, so there r may be NULL. */
template <Formula FORMULA>
struct SweepRow : Sweep {
    __device__ void prefetch(Row place) const {
        if (formula_reads_lower(FORMULA)) prefetch_slice(lower, place);
        if (formula_reads_upper(FORMULA)) prefetch_slice(upper, place);
    }
    __device__ double operator()(Row place) const {
        const double rhs = formula_reads_lower(FORMULA) || r ? load_once(&r[place]) : 0.0;
        const double scale = load_once(&inverse[place]);
        double result;
        if constexpr (FORMULA == FORMULA_CORRECTING) {
            const double forward = x[place], change = row_times(upper, place, x) * scale;
            store_once(&kept[place], change);
            result = forward - change;
        } else {
            double rest = formula_reads_lower(FORMULA) ? rhs - row_times(lower, place, x)
                                                       : load_once(&kept[place]);
            if (FORMULA == FORMULA_KEEPING) store_once(&kept[place], rest);
            if (formula_reads_upper(FORMULA)) rest -= row_times(upper, place, x);
            result = rest * scale;
        }
        x[place] = result;
        /* Holding r through both L and U would cost more registers than there are. */
        return (FORMULA == FORMULA_WHOLE ? r[place] : rhs) * result;
    }
};

enum Direction { FORWARD, BACKWARD };

/* The position that a lane of one of a stage's bundles visits after k others. */
template <Direction DIRECTION>
__device__ __forceinline__ Row place_in(Piece stage, Row bundle, Row lane, Row k) {
    const Row first_slice = stage.first_slice + bundle * stage.depth;
    return (first_slice + (DIRECTION == FORWARD ? k : stage.depth - 1 - k)) * WARP + lane;
}

/* Takes a step for each row in one lane of one of a stage's bundles. */
template <Direction DIRECTION, typename Step>
__device__ __forceinline__ double walk_lane(const Step &step, Piece stage, Row bundle, Row lane) {
    double sum = 0.0;
#pragma unroll 1
    for (Row k = 0; k < stage.depth; k++) sum += step(place_in<DIRECTION>(stage, bundle, lane, k));
    return sum;
}

/* One stage: a warp for each bundle. */
template <Direction DIRECTION, typename Step>
struct SweepStage {
    Step step;
    Piece stage;
    bool from_end;

    __device__ Row bundle_of(int64_t item) const {
        const Row warp = (Row)(item / WARP);
        return from_end ? stage.bundles - 1 - warp : warp;
    }
    __device__ void prefetch(int64_t item) const {
        step.prefetch(place_in<DIRECTION>(stage, bundle_of(item), (Row)(item % WARP), 0));
    }
    __device__ double operator()(int64_t item) const {
        return walk_lane<DIRECTION>(step, stage, bundle_of(item), (Row)(item % WARP));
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
