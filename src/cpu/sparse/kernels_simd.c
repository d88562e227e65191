#include "cpu/sparse/products.h"

/* A task that works in the cache fetches one value ahead for this many that it reads. With fewer,
 * its own loads queue behind the memory's. */
enum { VALUES_PER_FETCHED = 2 };

/* A way through some of a portion's slices, in either direction. */
typedef struct {
    Cursor lower, upper;
    size_t row, end; /* The first row of the slice in hand, and of the one past the last. */
    bool fetches_ahead;
    const double *ahead; /* The first of L's values that no forward task has read or had fetched. */
} Walk;

INLINE Walk walk_between(const Portion *portion, const Segment *from, const Segment *to, int step,
                         bool bypasses_cache) {
    const size_t back = step > 0 ? 0 : SLICE;
    return (Walk){cursor_at(&portion->lower, from->lower, bypasses_cache),
                  cursor_at(&portion->upper, from->upper, bypasses_cache),
                  (size_t)from->first_slice * SLICE - back,
                  .end = (size_t)to->first_slice * SLICE - back};
}

/* A backward walk that finds its matrix in the cache would leave the memory idle. So it fetches
 * what the next forward tasks need, as far as the second cache. */
INLINE void fetch_ahead(Walk *walk, const Walk *before) {
    if (!walk->fetches_ahead) return;
    const ptrdiff_t read =
        (before->lower.value - walk->lower.value) + (before->upper.value - walk->upper.value);
    const double *end = walk->ahead + read / VALUES_PER_FETCHED;
    for (; walk->ahead < end; walk->ahead += SLICE) __builtin_prefetch(walk->ahead, 0, 2);
}

/* y = (L + D + U) x, or r less that; returns x.y. */
INLINE Vector multiply_slices(Walk *walk, const double *diagonal, const double *x, const double *r,
                              double *y, int step) {
    Vector dot = {0};
    for (; walk->row != walk->end; walk->row += step * SLICE) {
        const Walk before = *walk;
        prefetch_slice(diagonal, walk->row, step);
        prefetch_slice(y, walk->row, step);
        const Slice l = next_product(&walk->lower, x, step),
                    u = next_product(&walk->upper, x, step);
        for (int part = 0; part < REGISTERS; part++) {
            const size_t i = walk->row + (size_t)part * WIDTH;
            const Vector product = l.part[part] + u.part[part] + load(diagonal + i) * load(x + i);
            store(y + i, r ? load(r + i) - product : product);
            dot += load(x + i) * product;
        }
        if (step < 0) fetch_ahead(walk, &before);
    }
    return dot;
}

static double multiply(const Portion *portion, const double *diagonal, const double *x, double *y) {
    Walk walk = walk_between(portion, portion->segment, portion->segment + portion->segments, +1,
                             portion->bypasses_cache);
    return sum_of_lanes(multiply_slices(&walk, diagonal, x, NULL, y, +1));
}

static void apply(const Extract *extract, const double *x, double *y, const Row *to) {
    Cursor at = cursor_at(&extract->stream, (Mark){0}, false);
    const Row end = extract->first + extract->count;
    for (Row row = extract->first; row < end; row += SLICE) {
        const Slice product = next_product(&at, x, +1);
        double lanes[SLICE];
        for (int part = 0; part < REGISTERS; part++)
            store(lanes + part * WIDTH, product.part[part]);
        for (int lane = 0; lane < SLICE && row + lane < end; lane++)
            y[to ? to[row + lane] : row + lane] = lanes[lane];
    }
}

/* `kept` is the slice's own. Adds to r.x in the last formula of a sweep from x. */
INLINE void relax_slice(const Sweep *sweep, Walk *walk, double *kept, Vector *dot, Formula formula,
                        int step) {
    const bool reads_lower = formula_reads_lower(formula);
    const bool adds_dot = step < 0 && formula != FORMULA_CORRECTING && sweep->wants_dot;
    const bool keeps =
        formula == FORMULA_KEEPING || (formula == FORMULA_CORRECTING && sweep->keeps_change);
    const double *r = sweep->r;
    double *x = sweep->x;
    prefetch_slice(sweep->inverse_diagonal, walk->row, step);
    prefetch_slice(x, walk->row, step);
    if (reads_lower || adds_dot) prefetch_slice(r, walk->row, step);
    if (keeps || formula == FORMULA_REUSING) prefetch_slice(kept, 0, step);
    const Slice l = reads_lower ? next_product(&walk->lower, x, step) : (Slice){0};
    const Slice u = formula_reads_upper(formula) ? next_product(&walk->upper, x, step) : (Slice){0};
    for (int part = 0; part < REGISTERS; part++, kept += WIDTH) {
        const size_t i = walk->row + (size_t)part * WIDTH;
        const Vector inverse = load(sweep->inverse_diagonal + i);
        if (formula == FORMULA_CORRECTING) {
            /* The product has one use, so that it is fused in every lane or in none. */
            const Vector forward = load(x + i), corrected = forward - u.part[part] * inverse;
            if (keeps) store(kept, forward - corrected);
            store(x + i, corrected);
            continue;
        }
        const Vector rest = reads_lower ? load(r + i) - l.part[part] : load(kept);
        const Vector solved = (rest - u.part[part]) * inverse;
        if (keeps) store(kept, rest);
        store(x + i, solved);
        if (adds_dot) *dot += load(r + i) * solved;
    }
}

INLINE Vector relax_segment(const Portion *portion, const Segment *segment, Walk *walk, Sweep sweep,
                            Formula formula, int step) {
    const size_t first = (size_t)segment->first_slice * SLICE;
    double *kept =
        segment->ring_place < 0 ? sweep.scratch + first : portion->ring + segment->ring_place;
    Vector dot = {0};
    for (; walk->row != walk->end; walk->row += step * SLICE) {
        const Walk before = *walk;
        relax_slice(&sweep, walk, kept + (walk->row - first), &dot, formula, step);
        if (step < 0 && formula != FORMULA_CORRECTING) fetch_ahead(walk, &before);
    }
    return dot;
}

/* A part of the matrix may bypass the cache if no later step of this sweep reads it. */
static bool may_bypass(const Portion *portion, const Task *task, const Sweep *sweep) {
    return portion->bypasses_cache && !(task->has_residual && sweep->forms_residual);
}

/* These two turn a formula into a constant, so that each gets a loop of its own. */
static void take_forward(const Portion *portion, const Task *task, const Sweep *sweep,
                         const double **ahead) {
    const Segment *segment = &portion->segment[task->segment];
    Walk walk = walk_between(portion, segment, segment + 1, +1, false);
    walk.lower.bypasses_cache =
        may_bypass(portion, task, sweep) && !formula_reads_lower(sweep->formulas.backward);
    if (sweep->formulas.forward == FORMULA_FROM_ZERO)
        relax_segment(portion, segment, &walk, *sweep, FORMULA_FROM_ZERO, +1);
    else if (sweep->formulas.forward == FORMULA_KEEPING)
        relax_segment(portion, segment, &walk, *sweep, FORMULA_KEEPING, +1);
    else
        relax_segment(portion, segment, &walk, *sweep, FORMULA_WHOLE, +1);
    *ahead = walk.lower.value;
}

static Vector take_backward(const Portion *portion, const Task *task, const Sweep *sweep,
                            const double **ahead) {
    const Segment *segment = &portion->segment[task->segment];
    Walk walk = walk_between(portion, segment + 1, segment, -1, may_bypass(portion, task, sweep));
    walk.fetches_ahead =
        portion->fetches_ahead && task->is_cached && formula_reads_upper(sweep->formulas.forward);
    walk.ahead = *ahead;
    Vector dot;
    if (sweep->formulas.backward == FORMULA_CORRECTING)
        dot = relax_segment(portion, segment, &walk, *sweep, FORMULA_CORRECTING, -1);
    else if (sweep->formulas.backward == FORMULA_REUSING)
        dot = relax_segment(portion, segment, &walk, *sweep, FORMULA_REUSING, -1);
    else
        dot = relax_segment(portion, segment, &walk, *sweep, FORMULA_WHOLE, -1);
    *ahead = walk.ahead;
    return dot;
}

static void take_residual(const Portion *portion, const Task *task, const Sweep *sweep,
                          const double **ahead) {
    const Segment *segment = &portion->segment[task->segment];
    Walk walk = walk_between(portion, segment + 1, segment, -1, portion->bypasses_cache);
    walk.fetches_ahead = portion->fetches_ahead && task->is_cached;
    walk.ahead = *ahead;
    multiply_slices(&walk, sweep->diagonal, sweep->x, sweep->r, sweep->scratch, -1);
    *ahead = walk.ahead;
}

static double sweep_portion(const Portion *portion, int thread, const Sweep *sweep) {
    Vector dot = {0};
    const double *ahead = portion->lower.value;
    for (int index = 0; index < portion->tasks; index++) {
        const Task *task = &portion->task[index];
        if (task->step == STEP_RESIDUAL && !sweep->forms_residual) continue;
        const Wait *waits = portion->wait + task->first_wait;
        for (const Wait *wait = waits; wait < waits + task->waits; wait++)
            progress_await(&sweep->progress[wait->thread], wait->count);
        if (task->step == STEP_FORWARD)
            take_forward(portion, task, sweep, &ahead);
        else if (task->step == STEP_BACKWARD)
            dot += take_backward(portion, task, sweep, &ahead);
        else
            take_residual(portion, task, sweep, &ahead);
        if (task->is_awaited) progress_publish(&sweep->progress[thread], index + 1);
    }
    return sum_of_lanes(dot);
}

const SparseKernels FOR_THIS_ISA(sparse_kernels) = {multiply, sweep_portion, apply};
