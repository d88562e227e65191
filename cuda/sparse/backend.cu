/* The `tuned` and `strict` kernels on a GPU. */
#include "scan.cuh"
#include "sparse/kernels.cuh"
#include "sparse/order.cuh"

namespace {

struct SparseLevel {
    Row length, surface_count, injected_count;
    Order order;
    Owned<Piece> stages; /* The order's, on the device. */
    Packed lower, upper, off_rank;
    Owned<double> diagonal; /* Only where all of A is multiplied. */
    Owned<double> inverse, kept;
    Owned<Row> visit; /* With colours, the slices by their first rows: x is then read once. */

    /* The injected rows in the order of their positions here: those positions, their positions on
     * the coarser level, and their entries of L. */
    Owned<Row> injected_fine, injected_coarse;
    Packed injected_lower;
};

struct SparseBackend : GpuBackend {
    Gpu *gpu;
    Tuning tuning;
    SparseLevel level[LEVELS];
    Owned<double> partial_sums;
    const double *lent_diagonal; /* From use_diagonal(), with its inverse. */
    Owned<double> lent_inverse;
};

SparseBackend *sparse_of(Backend *backend) {
    return static_cast<SparseBackend *>(backend);
}

Sweep sweep_of(const SparseBackend *sparse, int index, const double *r, double *x) {
    const SparseLevel &level = sparse->level[index];
    const Owned<double> &inverse =
        index == 0 && sparse->lent_diagonal ? sparse->lent_inverse : level.inverse;
    return {level.lower.view, level.upper.view, inverse.get(), r, x, level.kept.get()};
}

/* Calls run(items, kernel) for each stage in turn. */
template <Direction DIRECTION, typename Step, typename Run>
void for_each_stage(const SparseBackend *sparse, int index, Step step, Run run) {
    const std::vector<Piece> &stages = sparse->level[index].order.stages;
    for (size_t k = 0; k < stages.size(); k++) {
        const size_t stage = DIRECTION == FORWARD ? k : stages.size() - 1 - k;
        const bool from_end = sparse->tuning.serpentine && (stage + DIRECTION) % 2 == 1;
        run((int64_t)stages[stage].bundles * WARP,
            SweepStage<DIRECTION, Step>{step, stages[stage], from_end});
    }
}

template <Direction DIRECTION, typename Step>
void sweep(const SparseBackend *sparse, int index, Step step) {
    const SparseLevel &level = sparse->level[index];
    const int stages = (int)level.order.stages.size();
    if (level.length / stages <= sparse->tuning.one_block_rows)
        return for_each_block<ONE_BLOCK_THREADS>(
            sparse->gpu, 1, ONE_BLOCK_THREADS,
            SweepInOneBlock<DIRECTION, Step>{step, level.stages.get(), stages});
    for_each_stage<DIRECTION>(sparse, index, step, [&](int64_t items, auto kernel) {
        for_each(sparse->gpu, items, sparse->tuning.sweep_threads, kernel);
    });
}

template <typename Step>
void sweep_back_with_sum(const SparseBackend *sparse, int index, Step step, double *sum) {
    double *end = sparse->partial_sums.get();
    for_each_stage<BACKWARD>(sparse, index, step, [&](int64_t items, auto kernel) {
        end = sum_each(sparse->gpu, items, sparse->tuning.sweep_threads, kernel, end);
    });
    finish_sum(sparse->gpu, sparse->partial_sums.get(), end, ASSIGN, sum);
}

void multiply_level(const SparseBackend *sparse, int index, const double *r, const double *x,
                    double *y, double *sum) {
    const SparseLevel &level = sparse->level[index];
    const double *diagonal =
        index == 0 && sparse->lent_diagonal ? sparse->lent_diagonal : level.diagonal.get();
    const Multiply kernel = {
        level.lower.view, level.upper.view, diagonal, level.visit.get(), r, x, y};
    for_each_with_sum(sparse->gpu, level.length, sparse->tuning.multiply_threads, kernel,
                      sparse->partial_sums.get(), sum);
}

void multiply(Backend *backend, const double *x, double *y, double *sum) {
    multiply_level(sparse_of(backend), 0, nullptr, x, y, sum);
}

void couple(Backend *backend, int index, const double *halo, double *terms) {
    const SparseBackend *sparse = sparse_of(backend);
    const SparseLevel &level = sparse->level[index];
    for_each(sparse->gpu, level.surface_count, sparse->tuning.multiply_threads,
             MultiplyPart{level.off_rank.view, halo, terms, nullptr});
}

void presmooth(Backend *backend, int index, const double *r, double *x) {
    const SparseBackend *sparse = sparse_of(backend);
    const Sweep operands = sweep_of(sparse, index, r, x);
    sweep<FORWARD>(sparse, index, ForwardFromZero{operands});
    if (uses(sparse->techniques, TECHNIQUE_REUSED_SUMS))
        sweep<BACKWARD>(sparse, index, BackwardFromZero{operands});
    else
        sweep<BACKWARD>(sparse, index, Relax{operands});
}

void restrict_residual(Backend *backend, int index, const double *r, const double *x,
                       double *coarse_r) {
    const SparseBackend *sparse = sparse_of(backend);
    const SparseLevel &level = sparse->level[index];
    if (uses(sparse->techniques, TECHNIQUE_INJECTED_RESIDUAL))
        return for_each(sparse->gpu, level.injected_count, sparse->tuning.multiply_threads,
                        MultiplyPart{level.injected_lower.view, level.kept.get(), coarse_r,
                                     level.injected_coarse.get()});
    multiply_level(sparse, index, r, x, level.kept.get(), nullptr);
    vectors_transfer(sparse->gpu,
                     {level.injected_count, level.kept.get(), level.injected_fine.get(), coarse_r,
                      level.injected_coarse.get(), ASSIGN});
}

void prolong(Backend *backend, int index, const double *coarse_x, double *x) {
    const SparseLevel &level = sparse_of(backend)->level[index];
    vectors_transfer(backend->device, {level.injected_count, coarse_x, level.injected_coarse.get(),
                                       x, level.injected_fine.get(), ADD});
}

void postsmooth(Backend *backend, int index, const double *r, double *x, double *sum) {
    const SparseBackend *sparse = sparse_of(backend);
    const Sweep operands = sweep_of(sparse, index, r, x);
    if (!uses(sparse->techniques, TECHNIQUE_REUSED_SUMS)) {
        sweep<FORWARD>(sparse, index, Relax{operands});
        return sweep<BACKWARD>(sparse, index, Relax{operands});
    }
    sweep<FORWARD>(sparse, index, ForwardKeeping{operands});
    if (sum)
        sweep_back_with_sum(sparse, index, BackwardReusing{operands}, sum);
    else
        sweep<BACKWARD>(sparse, index, BackwardReusing{sweep_of(sparse, index, nullptr, x)});
}

/* 1/d at each row's position, and 0 for padding. */
Owned<double> invert(Gpu *gpu, Row length, const double *diagonal) {
    Owned<double> result = allocate<double>(gpu, length);
    double *inverse = result.get();
    for_each(gpu, length, [=] __device__(int64_t place) {
        if (diagonal[place] != 0.0) inverse[place] = 1.0 / diagonal[place];
    });
    return result;
}

void use_diagonal(Backend *backend, const double *diagonal) {
    SparseBackend *sparse = sparse_of(backend);
    sparse->lent_diagonal = diagonal;
    sparse->lent_inverse.reset();
    if (diagonal) sparse->lent_inverse = invert(sparse->gpu, sparse->level[0].length, diagonal);
}

void destroy(Backend *backend) {
    delete sparse_of(backend);
}

const BackendOps SPARSE_OPS = {
    .multiply = multiply,
    .couple = couple,
    .presmooth = presmooth,
    .restrict_residual = restrict_residual,
    .prolong = prolong,
    .postsmooth = postsmooth,
    .use_diagonal = use_diagonal,
    .destroy = destroy,
};

/* map[list[k]], for each k. */
Owned<Row> look_up(Gpu *gpu, Row count, const Row *list, const Row *map) {
    Owned<Row> result = allocate<Row>(gpu, count);
    Row *found = result.get();
    for_each(gpu, count, [=] __device__(int64_t k) { found[k] = map[list[k]]; });
    return result;
}

/* Leaves injected_coarse holding rows, until the coarser level has its positions. */
void pack_injection(SparseBackend *sparse, SparseLevel *level, Matrix matrix, const Level *coarse) {
    Gpu *gpu = sparse->gpu;
    const Row count = level->injected_count = coarse->matrix.rows;
    const Row *position = level->order.position.get();
    const Owned<Row> unsorted = look_up(gpu, count, coarse->injected, position);
    level->injected_coarse = order_by_key(gpu, count, unsorted.get(), 1, level->length);
    level->injected_fine = look_up(gpu, count, level->injected_coarse.get(), unsorted.get());
    if (!uses(sparse->techniques, TECHNIQUE_INJECTED_RESIDUAL)) return;
    const Owned<Row> rows = look_up(gpu, count, level->injected_coarse.get(), coarse->injected);
    level->injected_lower = pack(gpu, {matrix, position, count, rows.get(), LOWER},
                                 uses(sparse->techniques, TECHNIQUE_SHORT_INDICES));
}

void pack_level(SparseBackend *sparse, const Problem *problem, const Method *method, int index) {
    Gpu *gpu = sparse->gpu;
    SparseLevel *level = &sparse->level[index];
    const Matrix matrix = problem->level[index].matrix;
    const Halo *halo = &problem->level[index].halo;
    const bool short_indices = uses(sparse->techniques, TECHNIQUE_SHORT_INDICES);

    level->order = order_create(gpu, matrix, method, index, &sparse->layout[index]);
    level->stages = upload(gpu, level->order.stages.data(), level->order.stages.size());
    const Row length = level->length = sparse->layout[index].length;
    const Row *position = level->order.position.get(), *row = level->order.row.get();
    const bool multiplies = index == 0 || !uses(sparse->techniques, TECHNIQUE_INJECTED_RESIDUAL);
    if (multiplies && sparse->layout[index].smoother == SMOOTHER_COLOR)
        level->visit = order_by_key(gpu, length / WARP, row, WARP, matrix.rows);

    if (index + 1 < LEVELS) pack_injection(sparse, level, matrix, &problem->level[index + 1]);
    level->lower = pack(gpu, {matrix, position, length, row, LOWER}, short_indices);
    level->upper = pack(gpu, {matrix, position, length, row, UPPER}, short_indices);
    level->surface_count = halo->surface_count;
    if (halo->surface_count > 0) {
        const Owned<Row> surface = upload(gpu, halo->surface, halo->surface_count);
        level->off_rank = pack(
            gpu, {matrix, position, halo->surface_count, surface.get(), OFF_RANK}, short_indices);
    }
    level->diagonal = pack_diagonal(gpu, matrix, length, row);
    level->order.row.reset();
}

void add_vectors(SparseBackend *sparse, int index) {
    SparseLevel *level = &sparse->level[index];
    level->inverse = invert(sparse->gpu, level->length, level->diagonal.get());
    if (index > 0 && uses(sparse->techniques, TECHNIQUE_INJECTED_RESIDUAL)) level->diagonal.reset();
    level->kept = allocate<double>(sparse->gpu, level->length);
    if (index == 0) return;
    const SparseLevel *fine = &sparse->level[index - 1];
    vectors_renumber(sparse->gpu, fine->injected_count, fine->injected_coarse.get(),
                     level->order.position.get());
}

void count_traffic(SparseBackend *sparse, int index) {
    const SparseLevel &level = sparse->level[index];
    const PartSizes parts = {.lower = level.lower.bytes,
                             .upper = level.upper.bytes,
                             .injected_lower = level.injected_lower.bytes,
                             .coupling = level.off_rank.bytes,
                             .vector = (double)level.length * sizeof(double),
                             .injected_rows = (double)level.injected_count};
    const double visits = level.visit ? (double)(level.length / WARP) * sizeof(Row) : 0.0;
    if (index == 0) sparse->multiply_bytes = traffic_of_multiply(parts) + visits;
    sparse->set_traffic(index, traffic_of_cycle(parts, sparse->techniques, index));
}

} // namespace

Backend *sparse_backend_create(Gpu *gpu, Problem *problem, const Method *method) {
    SparseBackend *sparse = new SparseBackend();
    sparse->ops = &SPARSE_OPS;
    sparse->device = sparse->gpu = gpu;
    sparse->tuning = gpu->tuning;
    sparse->techniques = techniques_of(method);
    size_t most_blocks = 0;
    for (int index = 0; index < LEVELS; index++) {
        pack_level(sparse, problem, method, index);
        problem_release_matrix(problem, index);
        add_vectors(sparse, index);
        count_traffic(sparse, index);
        most_blocks = std::max<size_t>(most_blocks, sparse->level[index].length / WARP);
    }
    sparse->partial_sums = allocate<double>(gpu, most_blocks);
    return sparse;
}
