/* The `tuned` and `strict` kernels: the same code, with and without four techniques. */
#include "cpu/sparse/pack.h"

#include "base/clock.h"
#include "base/memory.h"
#include "solver/traffic.h"

#include <stdio.h>

enum {
    /* The gather trial multiplies this many of each thread's slices, this often. More is a steadier
     * verdict, at a cost that is charged. */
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
    PackedLevel packed[LEVELS];
    Diagonal diagonal[LEVELS];
    Diagonal own_diagonal; /* Level 0's, while another stands in for it. */
    double *scratch[LEVELS];
} Sparse;

/* One kernel's operands. */
typedef struct {
    const Sparse *sparse;
    int level;
    const double *in;
    double *out;
    bool wants_dot;
    SweepStart start;
} Job;

static const Share *share_of(const Job *job, Team team) {
    return &job->sparse->packed[job->level].share[team.self];
}

static void multiply_share(void *context, Team team) {
    const Job *job = context;
    const Sparse *sparse = job->sparse;
    sparse->cpu->partial[team.self].value =
        sparse->kernels->multiply(share_of(job, team), sparse->diagonal[job->level].values, job->in,
                                  job->out, job->wants_dot);
}

static void multiply(Backend *backend, const double *x, double *y, double *sum) {
    const Sparse *sparse = (Sparse *)backend;
    threads_run(multiply_share, &(Job){sparse, 0, x, y, .wants_dot = sum});
    cpu_collect(sparse->cpu, ASSIGN, sum);
}

static void couple_share(void *context, Team team) {
    const Job *job = context;
    const Share *share = share_of(job, team);
    job->sparse->kernels->apply(&share->coupling, share->coupled_count, job->in,
                                job->out + share->first_coupled, NULL);
}

static void couple(Backend *backend, int level, const double *halo, double *terms) {
    threads_run(couple_share, &(Job){(Sparse *)backend, level, halo, .out = terms});
}

static void sweep_share(void *context, Team team) {
    const Job *job = context;
    const Sparse *sparse = job->sparse;
    const Sweep sweep = {
        .start = job->start,
        .r = job->in,
        .inverse_diagonal = sparse->diagonal[job->level].inverse,
        .x = job->out,
        .scratch = uses(sparse->base.techniques, TECHNIQUE_REUSED_SUMS)
                       ? sparse->scratch[job->level]
                       : NULL,
        .wants_dot = job->wants_dot,
        .progress = sparse->cpu->progress,
    };
    sparse->cpu->partial[team.self].value =
        sparse->kernels->sweep(share_of(job, team), team.self, &sweep);
}

static void smooth(Job job, double *sum) {
    Cpu *cpu = job.sparse->cpu;
    progress_reset(cpu->progress, cpu->threads);
    threads_run(sweep_share, &job);
    if (sum) cpu_collect(cpu, ASSIGN, sum);
}

static void presmooth(Backend *backend, int level, const double *r, double *x) {
    smooth((Job){(Sparse *)backend, level, r, x, false, SWEEP_FROM_ZERO}, NULL);
}

static void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    smooth((Job){(Sparse *)backend, level, r, x, sum, SWEEP_FROM_X}, sum);
}

static void restrict_share(void *context, Team team) {
    const Job *job = context;
    const Share *share = share_of(job, team);
    const Row *coarse = job->sparse->packed[job->level].injection.coarse + share->first_injected;
    job->sparse->kernels->apply(&share->injected, share->injected_count, job->in, job->out, coarse);
}

static void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r) {
    const Sparse *sparse = (Sparse *)backend;
    double *scratch = sparse->scratch[level];
    if (uses(backend->techniques, TECHNIQUE_INJECTED_RESIDUAL)) {
        /* The forward sweep's f solves (L + D) f = r, and the backward one's x solves
         * (D + U) x = D f. So r - A x = L (f - x), and the sweep left f - x in the scratch. */
        threads_run(restrict_share, &(Job){sparse, level, scratch, .out = coarse_r});
        return;
    }
    const Injection *rows = &sparse->packed[level].injection;
    threads_run(multiply_share, &(Job){sparse, level, x, .out = scratch});
    cpu_transfer(backend->device,
                 (Transfer){rows->count, r, rows->fine, coarse_r, rows->coarse, ASSIGN});
    cpu_transfer(backend->device,
                 (Transfer){rows->count, scratch, rows->fine, coarse_r, rows->coarse, SUBTRACT});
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
    for (int level = 0; level < LEVELS; level++) {
        packed_level_destroy(sparse->cpu, &sparse->packed[level]);
        device->ops->release(device, sparse->diagonal[level].inverse);
        device->ops->release(device, sparse->scratch[level]);
        device->ops->release(device, backend->layout[level].position);
    }
    memory_release(sparse);
}

static void count_bytes(Sparse *sparse, int level) {
    const PackedLevel *packed = &sparse->packed[level];
    Layout *layout = &sparse->base.layout[level];
    const PartSizes parts = {.lower = (double)packed->lower_bytes,
                             .upper = (double)packed->upper_bytes,
                             .injected_lower = (double)packed->injected_bytes,
                             .coupling = (double)packed->coupling_bytes,
                             .vector = (double)layout->length * sizeof(double),
                             .injected_rows = packed->injection.count};
    layout->cycle_bytes =
        traffic_total(traffic_of_cycle(parts, sparse->base.techniques, level), level);
    if (level == 0) sparse->base.multiply_bytes = traffic_of_multiply(parts);
}

/* Each matrix is released as soon as it is packed, and the finest goes last, before the vectors
 * come. That keeps the peak below what the reference code needs. */
static void pack_levels(Sparse *sparse, Problem *problem, const Method *method) {
    Cpu *cpu = sparse->cpu;
    for (int level = LEVELS - 1; level >= 0; level--) {
        const Level *source = &problem->level[level];
        Layout *layout = &sparse->base.layout[level];
        Schedule schedule = schedule_create(
            &source->matrix, (ScheduleRequest){method->smoother[level], level, SLICE, cpu->threads,
                                               cpu->threads, method->block_size, method->colors});
        Injection injection = {0};
        if (level < LEVELS - 1) {
            injection = injection_create(cpu, &schedule, layout[1].position, source[1].injected,
                                         source[1].matrix.rows);
            problem_release_matrix(problem, level + 1);
        }
        sparse->packed[level] =
            pack_level(cpu, source, &schedule, injection, sparse->base.techniques);

        *layout = (Layout){.length = schedule.length,
                           .position = cpu_adopt(cpu, schedule.position),
                           .smoother = schedule.smoother};
        schedule_describe(&schedule, layout->detail, sizeof layout->detail);
        schedule.position = NULL;
        schedule_destroy(&schedule);
    }
    problem_release_matrix(problem, 0);
}

static void multiply_sample(void *context, Team team) {
    const Job *job = context;
    Share sample = *share_of(job, team);
    if (sample.slices > TRIAL_SLICES) sample.slices = TRIAL_SLICES;
    job->sparse->kernels->multiply(&sample, job->in, job->in, job->out, false);
}

/* Whether one gather instruction beats eight loads depends on the processor and its microcode. The
 * arithmetic is the same either way. */
static void try_gather(Sparse *sparse) {
    const SparseKernels *candidates[2] = {sparse->cpu->set->sparse, sparse->cpu->set->gathering};
    double best = 0.0;
    int winner = 0;
    for (int trial = 0; trial < 2 * TRIAL_ROUNDS; trial++) {
        sparse->kernels = candidates[trial % 2];
        const double start = clock_seconds();
        threads_run(multiply_sample,
                    &(Job){sparse, 0, sparse->diagonal[0].values, .out = sparse->scratch[0]});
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
    Device *device = &cpu->base;
    Sparse *sparse = memory_allocate(1, sizeof *sparse);
    sparse->base = (Backend){.ops = &OPS, .device = device, .techniques = techniques_of(method)};
    sparse->cpu = cpu;
    sparse->kernels = cpu->set->sparse;
    pack_levels(sparse, problem, method);
    for (int level = 0; level < LEVELS; level++) {
        const Row length = sparse->base.layout[level].length;
        const double *diagonal = sparse->packed[level].diagonal;
        sparse->diagonal[level] = (Diagonal){diagonal, cpu_invert(cpu, length, diagonal)};
        sparse->scratch[level] = device->ops->allocate(device, length, sizeof(double));
        count_bytes(sparse, level);
    }
    sparse->own_diagonal = sparse->diagonal[0];
    if (cpu->may_try_gather && cpu->set->gathering) try_gather(sparse);
    return &sparse->base;
}
