#include "cpu/sparse/products.h"

/* A way through some of a portion's slices, in either direction. */
typedef struct {
    Cursor lower, upper;
    size_t row, end; /* The first row of the slice in hand, and of the one past the last. */
} Walk;

INLINE Walk walk_between(const Portion *portion, const Segment *from, const Segment *to, int step) {
    const size_t back = step > 0 ? 0 : SLICE;
    return (Walk){cursor_at(&portion->lower, from->lower), cursor_at(&portion->upper, from->upper),
                  (size_t)from->first_slice * SLICE - back, (size_t)to->first_slice * SLICE - back};
}

/* y = (L + D + U) x, or r less that; returns x.y. */
INLINE Vector multiply_slices(Walk walk, const double *diagonal, const double *x, const double *r,
                              double *y, int step) {
    Vector dot = {0};
    for (; walk.row != walk.end; walk.row += step * SLICE) {
        prefetch_slice(diagonal, walk.row, step);
        prefetch_slice(y, walk.row, step);
        const Slice l = next_product(&walk.lower, x, step), u = next_product(&walk.upper, x, step);
        for (int part = 0; part < REGISTERS; part++) {
            const size_t i = walk.row + (size_t)part * WIDTH;
            const Vector product = l.part[part] + u.part[part] + load(diagonal + i) * load(x + i);
            store(y + i, r ? load(r + i) - product : product);
            dot += load(x + i) * product;
        }
    }
    return dot;
}

static double multiply(const Portion *portion, const double *diagonal, const double *x, double *y) {
    const Walk walk =
        walk_between(portion, portion->segment, portion->segment + portion->segments, +1);
    return sum_of_lanes(multiply_slices(walk, diagonal, x, NULL, y, +1));
}

static void apply(const Extract *extract, const double *x, double *y, const Row *to) {
    Cursor at = cursor_at(&extract->stream, (Mark){0});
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

INLINE Vector relax_segment(const Portion *portion, const Segment *segment, Sweep sweep,
                            Formula formula, int step) {
    const size_t first = (size_t)segment->first_slice * SLICE;
    double *kept =
        segment->ring_place < 0 ? sweep.scratch + first : portion->ring + segment->ring_place;
    Vector dot = {0};
    for (Walk walk = walk_between(portion, segment + (step < 0), segment + (step > 0), step);
         walk.row != walk.end; walk.row += step * SLICE)
        relax_slice(&sweep, &walk, kept + (walk.row - first), &dot, formula, step);
    return dot;
}

/* These two turn a formula into a constant, so that each gets a loop of its own. */
static void take_forward(const Portion *portion, const Task *task, const Sweep *sweep) {
    const Segment *segment = &portion->segment[task->segment];
    if (sweep->formulas.forward == FORMULA_FROM_ZERO)
        relax_segment(portion, segment, *sweep, FORMULA_FROM_ZERO, +1);
    else if (sweep->formulas.forward == FORMULA_KEEPING)
        relax_segment(portion, segment, *sweep, FORMULA_KEEPING, +1);
    else
        relax_segment(portion, segment, *sweep, FORMULA_WHOLE, +1);
}

static Vector take_backward(const Portion *portion, const Task *task, const Sweep *sweep) {
    const Segment *segment = &portion->segment[task->segment];
    if (sweep->formulas.backward == FORMULA_CORRECTING)
        return relax_segment(portion, segment, *sweep, FORMULA_CORRECTING, -1);
    if (sweep->formulas.backward == FORMULA_REUSING)
        return relax_segment(portion, segment, *sweep, FORMULA_REUSING, -1);
    return relax_segment(portion, segment, *sweep, FORMULA_WHOLE, -1);
}

static void take_residual(const Portion *portion, const Task *task, const Sweep *sweep) {
    const Segment *segment = &portion->segment[task->segment];
    multiply_slices(walk_between(portion, segment + 1, segment, -1), sweep->diagonal, sweep->x,
                    sweep->r, sweep->scratch, -1);
}

static double sweep_portion(const Portion *portion, int thread, const Sweep *sweep) {
    Vector dot = {0};
    for (int index = 0; index < portion->tasks; index++) {
        const Task *task = &portion->task[index];
        if (task->step == STEP_RESIDUAL && !sweep->forms_residual) continue;
        const Wait *waits = portion->wait + task->first_wait;
        for (const Wait *wait = waits; wait < waits + task->waits; wait++)
            progress_await(&sweep->progress[wait->thread], wait->count);
        if (task->step == STEP_FORWARD)
            take_forward(portion, task, sweep);
        else if (task->step == STEP_BACKWARD)
            dot += take_backward(portion, task, sweep);
        else
            take_residual(portion, task, sweep);
        if (task->is_awaited) progress_publish(&sweep->progress[thread], index + 1);
    }
    return sum_of_lanes(dot);
}

const SparseKernels FOR_THIS_ISA(sparse_kernels) = {multiply, sweep_portion, apply};
