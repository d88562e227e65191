#include "cpu/sparse/gather.h"

enum {
    PARTS = SLICE / WIDTH,
    /* How far ahead the matrix is fetched. It must cover the memory's latency, and still be in the
     * nearest cache when its turn comes. */
    PREFETCH_SLOTS = 96,
    PREFETCH_ROWS = 128, /* The same for the vectors. */
};

/* One value for each row of a slice. */
typedef struct {
    Vector part[PARTS];
} Slice;

INLINE void add_run(Slice *sum, Cursor *at, const double *x, int slots, bool wide, int step) {
    const int index_stride = wide ? 2 * SLICE : SLICE;
    for (int slot = 0; slot < slots; slot++) {
        if (step < 0) at->value -= SLICE, at->index -= index_stride;
        __builtin_prefetch(at->value + step * PREFETCH_SLOTS * SLICE);
        __builtin_prefetch(at->index + step * PREFETCH_SLOTS * index_stride);
        for (int part = 0; part < PARTS; part++) {
            const Vector operand = wide
                                       ? gather_wide(x, (const WideIndex *)at->index + part * WIDTH)
                                       : gather_narrow(x, at->index + part * WIDTH);
            sum->part[part] += load(at->value + part * WIDTH) * operand;
        }
        if (step > 0) at->value += SLICE, at->index += index_stride;
    }
    if (slots == 0) return;
    /* The run's last column is the likeliest to be reaching into x that is not cached yet. */
    const ptrdiff_t last = step > 0 ? -1 : 0;
    const Row column = wide ? ((const WideIndex *)at->index)[last] : at->index[last];
    __builtin_prefetch(x + column + step * PREFETCH_ROWS);
}

/* The product with x of the slice after the cursor or, with a step of -1, the one before it. */
INLINE Slice next_product(Cursor *at, const double *x, int step) {
    Slice sum = {0};
    for (bool more = true; more;) {
        const Run *run = step > 0 ? at->run++ : --at->run;
        if (run->wide)
            add_run(&sum, at, x, run->slots, true, step);
        else
            add_run(&sum, at, x + run->base, run->slots, false, step);
        more = !(step > 0 ? run->last : run->first);
    }
    return sum;
}

INLINE void prefetch_slice(const double *vector, size_t first_row, int step) {
    __builtin_prefetch(vector + first_row + step * PREFETCH_ROWS);
}

static double multiply(const Share *share, const double *diagonal, const double *x, double *y,
                       bool wants_dot) {
    Cursor lower = share->lower.begin, upper = share->upper.begin;
    Vector dot = {0};
    const size_t end = (size_t)(share->first_slice + share->slices) * SLICE;
    for (size_t row = (size_t)share->first_slice * SLICE; row < end; row += SLICE) {
        prefetch_slice(diagonal, row, +1);
        prefetch_slice(y, row, +1);
        const Slice l = next_product(&lower, x, +1), u = next_product(&upper, x, +1);
        for (int part = 0; part < PARTS; part++) {
            const size_t i = row + (size_t)part * WIDTH;
            const Vector product = l.part[part] + u.part[part] + load(diagonal + i) * load(x + i);
            store(y + i, product);
            if (wants_dot) dot += load(x + i) * product;
        }
    }
    return sum_of_lanes(dot);
}

static void apply(const Stream *stream, Row rows, const double *x, double *y, const Row *to) {
    Cursor at = stream->begin;
    for (Row row = 0; row < rows; row += SLICE) {
        const Slice product = next_product(&at, x, +1);
        double lanes[SLICE];
        for (int part = 0; part < PARTS; part++) store(lanes + part * WIDTH, product.part[part]);
        for (int lane = 0; lane < SLICE && row + lane < rows; lane++)
            y[to ? to[row + lane] : row + lane] = lanes[lane];
    }
}

/* What one direction of a sweep does to a row. t is Sweep.scratch. */
typedef enum {
    SOLVE_LOWER,  /* x = (r - Lx) / d */
    CORRECT,      /* t = Ux / d;  x -= t */
    SOLVE_SAVING, /* t = r - Lx;  x = (t - Ux) / d */
    SOLVE_SAVED,  /* x = (t - Ux) / d */
    SOLVE_WHOLE,  /* x = (r - Lx - Ux) / d */
} Formula;

typedef struct {
    Cursor lower, upper;
    Vector dot;
} Walk;

INLINE void relax_slice(const Sweep *sweep, Walk *walk, size_t row, Formula formula, int step) {
    const bool reads_lower = formula != CORRECT && formula != SOLVE_SAVED;
    const bool adds_dot = step < 0 && formula == SOLVE_SAVED && sweep->wants_dot;
    const double *r = sweep->r;
    double *x = sweep->x, *t = sweep->scratch;
    prefetch_slice(sweep->inverse_diagonal, row, step);
    prefetch_slice(x, row, step);
    if (reads_lower || adds_dot) prefetch_slice(r, row, step);
    if (formula != SOLVE_LOWER && formula != SOLVE_WHOLE) prefetch_slice(t, row, step);
    const Slice l = reads_lower ? next_product(&walk->lower, x, step) : (Slice){0};
    const Slice u = formula != SOLVE_LOWER ? next_product(&walk->upper, x, step) : (Slice){0};
    for (int part = 0; part < PARTS; part++) {
        const size_t i = row + (size_t)part * WIDTH;
        const Vector inverse = load(sweep->inverse_diagonal + i);
        if (formula == CORRECT) {
            const Vector correction = u.part[part] * inverse;
            store(t + i, correction);
            store(x + i, load(x + i) - correction);
            continue;
        }
        const Vector rest = reads_lower ? load(r + i) - l.part[part] : load(t + i);
        const Vector solved = (rest - u.part[part]) * inverse;
        if (formula == SOLVE_SAVING) store(t + i, rest);
        store(x + i, solved);
        if (adds_dot) walk->dot += load(r + i) * solved;
    }
}

INLINE double relax_share(const Share *share, int thread, Sweep sweep, Formula formula, int step) {
    const Direction direction = step > 0 ? FORWARD : BACKWARD;
    Walk walk = {step > 0 ? share->lower.begin : share->lower.end,
                 step > 0 ? share->upper.begin : share->upper.end,
                 {0}};
    Row slice = step > 0 ? share->first_slice : share->first_slice + share->slices - 1;
    Row swept = step > 0 ? 0 : share->slices;
    for (int turn = 0; turn < share->tasks; turn++) {
        const Task *task = &share->task[step > 0 ? turn : share->tasks - 1 - turn];
        const Wait *wait = share->wait + task->first_wait[direction];
        for (int index = 0; index < task->waits[direction]; index++)
            progress_await(&sweep.progress[wait[index].thread], wait[index].count);
        /* The counter is most likely in another core's cache, and most likely high enough. */
        if (turn + 1 < share->tasks && task[step].waits[direction])
            __builtin_prefetch(
                &sweep.progress[share->wait[task[step].first_wait[direction]].thread]);
        for (const Row end = slice + step * task->slices; slice != end; slice += step)
            relax_slice(&sweep, &walk, (size_t)slice * SLICE, formula, step);
        swept += task->slices;
        /* Those that wait for this task are those that it waits for in the other direction. */
        if (task->waits[step > 0 ? BACKWARD : FORWARD])
            progress_publish(&sweep.progress[thread], swept);
    }
    return sum_of_lanes(walk.dot);
}

static double sweep_share(const Share *share, int thread, const Sweep *sweep) {
    const bool from_zero = sweep->start == SWEEP_FROM_ZERO;
    if (from_zero)
        relax_share(share, thread, *sweep, SOLVE_LOWER, +1);
    else if (sweep->scratch)
        relax_share(share, thread, *sweep, SOLVE_SAVING, +1);
    else
        relax_share(share, thread, *sweep, SOLVE_WHOLE, +1);

    if (!sweep->scratch) return relax_share(share, thread, *sweep, SOLVE_WHOLE, -1);
    if (from_zero) return relax_share(share, thread, *sweep, CORRECT, -1);
    return relax_share(share, thread, *sweep, SOLVE_SAVED, -1);
}

const SparseKernels FOR_THIS_ISA(sparse_kernels) = {multiply, sweep_share, apply};
