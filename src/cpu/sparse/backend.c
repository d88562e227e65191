/* The `tuned` and `strict` kernels: the same code, with more or fewer techniques. */
#include "cpu/sparse/pack.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cpu/sparse/request.h"
#include "machine/group.h"
#include "ordering/smoothers.h"

#include <stdio.h>

enum {
    /* The gather trial multiplies about this many of each thread's slices, this often. More is a
     * steadier verdict, at a cost that is charged. */
    TRIAL_SLICES = 2048,
    TRIAL_ROUNDS = 3,
};

/* A diagonal, and what the sweeps multiply by. */
typedef struct {
    const double *values;
    double *inverse;
} Diagonal;

typedef struct {
    Backend base;
    Cpu *cpu;
    const SparseKernels *kernels;
    int levels;
    PackedLevel packed[LEVELS];
    Diagonal diagonal[LEVELS];
    Diagonal own_diagonal; /* Level 0's, while another stands in for it. */
    double *scratch[LEVELS];
} Sparse;

/* One kernel's operands. */
typedef struct {
    const Sparse *sparse;
    int level;
    const double *r, *in;
    double *out;
    const Sweep *sweep;
} Operands;

static const Portion *portion_of(const Operands *operands, Team team) {
    return &operands->sparse->packed[operands->level].portion[team.self];
}

static void multiply_portion(void *context, Team team) {
    const Operands *operands = context;
    const Sparse *sparse = operands->sparse;
    sparse->cpu->partial[team.self].value = sparse->kernels->multiply(
        portion_of(operands, team), sparse->diagonal[0].values, operands->in, operands->out);
}

static void multiply(Backend *backend, const double *x, double *y, double *sum) {
    const Sparse *sparse = (Sparse *)backend;
    threads_run(multiply_portion, &(Operands){sparse, .in = x, .out = y});
    cpu_collect(sparse->cpu, ASSIGN, sum);
}

static void couple_portion(void *context, Team team) {
    const Operands *operands = context;
    operands->sparse->kernels->apply(&portion_of(operands, team)->coupling, operands->in,
                                     operands->out, NULL);
}

static void couple(Backend *backend, int level, const double *halo, double *terms) {
    threads_run(couple_portion, &(Operands){(Sparse *)backend, level, .in = halo, .out = terms});
}

static void sweep_portion(void *context, Team team) {
    const Operands *operands = context;
    const Sparse *sparse = operands->sparse;
    sparse->cpu->partial[team.self].value =
        sparse->kernels->sweep(portion_of(operands, team), team.self, operands->sweep);
}

static bool takes_residual_from_sums(const Sparse *sparse, int level) {
    return level + 1 < sparse->levels && !sparse->packed[level].forms_residual &&
           uses(sparse->base.techniques, TECHNIQUE_RESIDUAL_FROM_SUMS);
}

static void smooth(const Sparse *sparse, int level, bool from_zero, const double *r, double *x,
                   double *sum) {
    const Sweep sweep = {
        .formulas = sweep_formulas(sparse->base.techniques, from_zero),
        .r = r,
        .diagonal = sparse->diagonal[level].values,
        .inverse_diagonal = sparse->diagonal[level].inverse,
        .x = x,
        .scratch = sparse->scratch[level],
        .forms_residual = from_zero,
        .keeps_change = takes_residual_from_sums(sparse, level),
        .wants_dot = sum,
        .progress = sparse->cpu->progress,
    };
    progress_reset(sparse->cpu->progress, sparse->cpu->threads);
    threads_run(sweep_portion, &(Operands){sparse, level, .sweep = &sweep});
    if (sum) cpu_collect(sparse->cpu, ASSIGN, sum);
}

static void presmooth(Backend *backend, int level, const double *r, double *x) {
    if (!uses(backend->techniques, TECHNIQUE_ZERO_GUESS))
        cpu_zero(backend->device, backend->layout[level].length, x);
    smooth((Sparse *)backend, level, true, r, x, NULL);
}

static void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    smooth((Sparse *)backend, level, false, r, x, sum);
}

static void restrict_portion(void *context, Team team) {
    const Operands *operands = context;
    const Sparse *sparse = operands->sparse;
    const int level = operands->level;
    const Extract *rows = &portion_of(operands, team)->injected;
    const Row *fine = sparse->packed[level].injection.fine;
    const Row *coarse = sparse->packed[level].injection.coarse;
    double *coarse_r = operands->out;
    if (takes_residual_from_sums(sparse, level)) {
        /* The forward sweep's f solves (L + D) f = r, and the backward one's x solves
         * (D + U) x = D f. So r - A x = L (f - x), and the sweep left f - x in the scratch. */
        sparse->kernels->apply(rows, sparse->scratch[level], coarse_r, coarse);
        return;
    }
    const double *r = operands->r, *x = operands->in, *diagonal = sparse->diagonal[level].values;
    sparse->kernels->apply(rows, x, coarse_r, coarse);
    for (Row k = rows->first; k < rows->first + rows->count; k++)
        coarse_r[coarse[k]] = r[fine[k]] - diagonal[fine[k]] * x[fine[k]] - coarse_r[coarse[k]];
}

static void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r) {
    const Sparse *sparse = (Sparse *)backend;
    const Injection *rows = &sparse->packed[level].injection;
    if (sparse->packed[level].forms_residual)
        cpu_transfer(backend->device, (Transfer){rows->count, sparse->scratch[level], rows->fine,
                                                 coarse_r, rows->coarse, ASSIGN});
    else
        threads_run(restrict_portion, &(Operands){sparse, level, r, x, .out = coarse_r});
}

static void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    const Injection *rows = &((Sparse *)backend)->packed[level].injection;
    cpu_transfer(backend->device,
                 (Transfer){rows->count, coarse_x, rows->coarse, x, rows->fine, ADD});
}

static void use_diagonal(Backend *backend, const double *diagonal) {
    Sparse *sparse = (Sparse *)backend;
    Diagonal *current = &sparse->diagonal[0];
    if (current->inverse != sparse->own_diagonal.inverse)
        backend->device->ops->release(backend->device, current->inverse);
    *current = sparse->own_diagonal;
    if (diagonal)
        *current =
            (Diagonal){diagonal, cpu_invert(sparse->cpu, backend->layout[0].length, diagonal)};
}

static void destroy(Backend *backend) {
    Sparse *sparse = (Sparse *)backend;
    Device *device = backend->device;
    use_diagonal(backend, NULL);
    for (int level = 0; level < sparse->levels; level++) {
        packed_level_destroy(sparse->cpu, &sparse->packed[level]);
        device->ops->release(device, sparse->diagonal[level].inverse);
        device->ops->release(device, sparse->scratch[level]);
        device->ops->release(device, backend->layout[level].position);
    }
    memory_release(sparse);
}

/* The finest level goes first, since `auto` makes the others follow it. */
static void schedule_levels(Sparse *sparse, const Problem *problem, const Method *method,
                            Schedule *schedules) {
    const double global_rows =
        (double)group_total(sparse->base.device->group, problem->level[0].matrix.rows);
    for (int level = 0; level < sparse->levels; level++) {
        const Level *source = &problem->level[level];
        ScheduleRequest request = cpu_request(sparse->cpu, method, level, global_rows);
        if (level + 1 < sparse->levels)
            request.injected = source[1].injected, request.injected_count = source[1].matrix.rows;
        request.finest_is_reordered =
            level > 0 && !smoother_traits(schedules[0].smoother)->keeps_natural_order;
        Schedule *schedule = &schedules[level];
        *schedule = schedule_create(&source->matrix, request);

        Layout *layout = &sparse->base.layout[level];
        *layout = (Layout){.length = schedule->length,
                           .position = cpu_adopt(sparse->cpu, schedule->position),
                           .smoother = schedule->smoother};
        schedule_describe(schedule, layout->detail, sizeof layout->detail);
    }
}

/* Each matrix is released as soon as it is packed, and the finest goes last, before the vectors
 * come. That keeps the peak below what the reference code needs. */
static void pack_levels(Sparse *sparse, Problem *problem, Schedule *schedules) {
    for (int level = sparse->levels - 1; level >= 0; level--) {
        const Level *source = &problem->level[level];
        Schedule *schedule = &schedules[level];
        Injection injection = {0};
        if (level + 1 < sparse->levels) {
            injection =
                injection_create(sparse->cpu, schedule, sparse->base.layout[level + 1].position,
                                 source[1].injected, source[1].matrix.rows);
            problem_release_matrix(problem, level + 1);
        }
        sparse->packed[level] =
            pack_level(sparse->cpu, source, schedule, injection, sparse->base.techniques);
        schedule->position = NULL; /* The layout has it. */
        schedule_destroy(schedule);
    }
    problem_release_matrix(problem, 0);
}

static void finish_level(Sparse *sparse, int level) {
    Device *device = sparse->base.device;
    const PackedLevel *packed = &sparse->packed[level];
    Layout *layout = &sparse->base.layout[level];
    sparse->diagonal[level] =
        (Diagonal){packed->diagonal, cpu_invert(sparse->cpu, layout->length, packed->diagonal)};
    sparse->scratch[level] = device->ops->allocate(device, layout->length, sizeof(double));
    layout->cycle_bytes =
        traffic_total(traffic_of_cycle(packed->parts, sparse->base.techniques, level), level);
}

/* The report lists the techniques that some level really uses. */
static void drop_unused_techniques(Sparse *sparse) {
    Techniques unused = 1U << TECHNIQUE_TILING | 1U << TECHNIQUE_RESIDUAL_FROM_SUMS;
    for (int level = 0; level < sparse->levels; level++) {
        if (!smoother_traits(sparse->base.layout[level].smoother)->keeps_natural_order)
            unused &= ~(1U << TECHNIQUE_TILING);
        if (takes_residual_from_sums(sparse, level))
            unused &= ~(1U << TECHNIQUE_RESIDUAL_FROM_SUMS);
    }
    sparse->base.techniques &= ~unused;
}

static void multiply_sample(void *context, Team team) {
    const Operands *operands = context;
    Portion sample = *portion_of(operands, team);
    sample.bypasses_cache = false;
    const Row end = sample.segment[0].first_slice + TRIAL_SLICES;
    while (sample.segments > 1 && sample.segment[sample.segments].first_slice > end)
        sample.segments--;
    operands->sparse->kernels->multiply(&sample, operands->in, operands->in, operands->out);
}

/* Whether one gather instruction beats eight loads depends on the processor and its microcode. The
 * arithmetic is the same either way. */
static void try_gather(Sparse *sparse) {
    const SparseKernels *candidates[2] = {sparse->cpu->set->sparse, sparse->cpu->set->gathering};
    Operands operands = {sparse, .in = sparse->diagonal[0].values, .out = sparse->scratch[0]};
    double best = 0.0;
    int winner = 0;
    for (int trial = 0; trial < 2 * TRIAL_ROUNDS; trial++) {
        sparse->kernels = candidates[trial % 2];
        const double start = clock_seconds();
        threads_run(multiply_sample, &operands);
        const double seconds = clock_seconds() - start;
        if (trial == 0 || seconds < best) best = seconds, winner = trial % 2;
    }
    sparse->kernels = candidates[winner];
    snprintf(sparse->base.variant, sizeof sparse->base.variant, "%s gather",
             winner ? "hardware" : "scalar");
}

Backend *cpu_sparse_create(Cpu *cpu, Problem *problem, const Method *method) {
    static const BackendOps OPS = {multiply, couple,     presmooth,    restrict_residual,
                                   prolong,  postsmooth, use_diagonal, destroy};
    Sparse *sparse = memory_allocate(1, sizeof *sparse);
    *sparse = (Sparse){{.ops = &OPS, .device = &cpu->base, .techniques = techniques_of(method)},
                       cpu,
                       cpu->set->sparse,
                       .levels = problem->levels};
    Schedule schedules[LEVELS];
    schedule_levels(sparse, problem, method, schedules);
    pack_levels(sparse, problem, schedules);
    for (int level = 0; level < sparse->levels; level++) finish_level(sparse, level);
    sparse->base.multiply_bytes = traffic_of_multiply(sparse->packed[0].parts);
    sparse->own_diagonal = sparse->diagonal[0];
    drop_unused_techniques(sparse);
    if (cpu->may_try_gather && cpu->set->gathering) try_gather(sparse);
    return &sparse->base;
}
