/* The kernel sets with sliced storage, on a GPU. */
#include "scan.cuh"
#include "sparse/injection.cuh"
#include "sparse/kernels.cuh"
#include "sparse/order.cuh"

namespace {

struct SparseLevel {
    Row length, surface_count;
    Order order;
    Owned<Piece> stages; /* The order's, on the device. */
    Packed lower, upper, off_rank;
    Injection injection;
    Owned<double> inverse, kept;

    /* Each only where LevelNeeds has it: */
    Owned<double> diagonal, residual;
    Owned<Row> visit; /* The slices by their first rows, so that a product reads x once. */
};

/* What a level keeps for its products and its residual, beyond what its sweeps need. */
struct LevelNeeds {
    bool diagonal, residual, visit;
};

LevelNeeds needs_of(const Method *method, int level) {
    const bool restricts = level + 1 < LEVELS;
    const bool from_sums = uses(techniques_of(method), TECHNIQUE_RESIDUAL_FROM_SUMS);
    const bool at_all_rows = restricts && !uses(techniques_of(method), TECHNIQUE_INJECTED_RESIDUAL);
    const bool multiplies = level == 0 || (at_all_rows && !from_sums);
    return {.diagonal = level == 0 || (restricts && !from_sums),
            .residual = at_all_rows && from_sums, /* r - A x can overwrite `kept`. */
            .visit = multiplies && order_traits(method, level)->colors_single_rows};
}

struct SparseBackend : GpuBackend {
    Gpu *gpu;
    Tuning tuning;
    SparseLevel level[LEVELS];
    Owned<double> partial_sums;
    const double *lent_diagonal; /* From use_diagonal(), with its inverse. */
    Owned<double> lent_inverse;

    const double *diagonal(int on_level) const {
        return on_level == 0 && lent_diagonal ? lent_diagonal : level[on_level].diagonal.get();
    }
    const double *inverse(int on_level) const {
        return (on_level == 0 && lent_diagonal ? lent_inverse : level[on_level].inverse).get();
    }
};

SparseBackend *sparse_of(Backend *backend) {
    return static_cast<SparseBackend *>(backend);
}

/* Calls visit(items, kernel) for each stage in turn. */
template <Direction DIRECTION, typename Step, typename Visit>
void for_each_stage(const SparseBackend *sparse, int level, Step step, Visit visit) {
    const std::vector<Piece> &stages = sparse->level[level].order.stages;
    for (size_t k = 0; k < stages.size(); k++) {
        const size_t stage = DIRECTION == FORWARD ? k : stages.size() - 1 - k;
        const bool from_end = sparse->tuning.serpentine && (stage + DIRECTION) % 2 == 1;
        visit((int64_t)stages[stage].bundles * WARP,
              SweepStage<DIRECTION, Step>{step, stages[stage], from_end});
    }
}

template <Direction DIRECTION, typename Step>
void sweep_plainly(const SparseBackend *sparse, int level, Step step) {
    const SparseLevel &own = sparse->level[level];
    const int stages = (int)own.order.stages.size();
    if (own.length / stages <= sparse->tuning.one_block_rows)
        return for_each_block<ONE_BLOCK_THREADS>(
            sparse->gpu, 1, ONE_BLOCK_THREADS,
            SweepInOneBlock<DIRECTION, Step>{step, own.stages.get(), stages});
    for_each_stage<DIRECTION>(sparse, level, step, [&](int64_t items, auto kernel) {
        for_each(sparse->gpu, items, sparse->tuning.sweep_threads, kernel);
    });
}

template <typename Step>
void sweep_back_with_sum(const SparseBackend *sparse, int level, Step step, double *sum) {
    double *end = sparse->partial_sums.get();
    for_each_stage<BACKWARD>(sparse, level, step, [&](int64_t items, auto kernel) {
        end = sum_each(sparse->gpu, items, sparse->tuning.sweep_threads, kernel, end);
    });
    finish_sum(sparse->gpu, sparse->partial_sums.get(), end, ASSIGN, sum);
}

/* Calls visit(step) with the step that has this formula. Only the CHOICES are compiled. */
template <Formula... CHOICES, typename Visit>
void with_step(Formula formula, Sweep operands, Visit visit) {
    const bool found = ((formula == CHOICES && (visit(SweepRow<CHOICES>{operands}), true)) || ...);
    if (!found) fatal("The GPU has no kernel for formula %d in this direction.", (int)formula);
}

/* One symmetric sweep. If `sum` is not NULL, *sum = r.x afterwards. */
void sweep(const SparseBackend *sparse, int level, SweepFormulas formulas, const double *r,
           double *x, double *sum) {
    const SparseLevel &own = sparse->level[level];
    Sweep operands = {own.lower.view, own.upper.view, sparse->inverse(level), r, x, own.kept.get()};
    with_step<FORMULA_WHOLE, FORMULA_FROM_ZERO, FORMULA_KEEPING>(
        formulas.forward, operands,
        [&](auto step) { sweep_plainly<FORWARD>(sparse, level, step); });
    if (sum)
        return with_step<FORMULA_WHOLE, FORMULA_REUSING>(
            formulas.backward, operands,
            [&](auto step) { sweep_back_with_sum(sparse, level, step, sum); });
    if (!formula_reads_lower(formulas.backward)) operands.r = nullptr;
    with_step<FORMULA_WHOLE, FORMULA_CORRECTING, FORMULA_REUSING>(
        formulas.backward, operands,
        [&](auto step) { sweep_plainly<BACKWARD>(sparse, level, step); });
}

void presmooth(Backend *backend, int level, const double *r, double *x) {
    if (!uses(backend->techniques, TECHNIQUE_ZERO_GUESS))
        vectors_zero(backend->device, backend->layout[level].length, x);
    sweep(sparse_of(backend), level, sweep_formulas(backend->techniques, true), r, x, nullptr);
}

void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    sweep(sparse_of(backend), level, sweep_formulas(backend->techniques, false), r, x, sum);
}

void multiply_level(const SparseBackend *sparse, int level, const double *r, const double *x,
                    double *y, double *sum) {
    const SparseLevel &own = sparse->level[level];
    const Multiply kernel = {
        own.lower.view, own.upper.view, sparse->diagonal(level), own.visit.get(), r, x, y};
    for_each_with_sum(sparse->gpu, own.length, sparse->tuning.multiply_threads, kernel,
                      sparse->partial_sums.get(), sum);
}

void multiply(Backend *backend, const double *x, double *y, double *sum) {
    multiply_level(sparse_of(backend), 0, nullptr, x, y, sum);
}

void couple(Backend *backend, int level, const double *halo, double *terms) {
    const SparseBackend *sparse = sparse_of(backend);
    const SparseLevel &own = sparse->level[level];
    for_each(sparse->gpu, own.surface_count, sparse->tuning.multiply_threads,
             MultiplyPart{own.off_rank.view, halo, terms, nullptr});
}

/* Returns the vector that holds it. After a pre-smoother's correcting sweep, `kept` is f - x, and
 * the residual is L times that. */
const double *residual_at_all_rows(const SparseBackend *sparse, int level, const double *r,
                                   const double *x) {
    const SparseLevel &own = sparse->level[level];
    if (!uses(sparse->techniques, TECHNIQUE_RESIDUAL_FROM_SUMS)) {
        multiply_level(sparse, level, r, x, own.kept.get(), nullptr);
        return own.kept.get();
    }
    for_each(sparse->gpu, own.length, sparse->tuning.multiply_threads,
             MultiplyPart{own.lower.view, own.kept.get(), own.residual.get(), nullptr});
    return own.residual.get();
}

void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                       double *coarse_r) {
    const SparseBackend *sparse = sparse_of(backend);
    const Injection &injection = sparse->level[level].injection;
    const Row *fine = injection.fine.get(), *coarse = injection.coarse.get();
    const int threads = sparse->tuning.multiply_threads;
    if (!uses(sparse->techniques, TECHNIQUE_INJECTED_RESIDUAL))
        vectors_transfer(sparse->gpu, {injection.count, residual_at_all_rows(sparse, level, r, x),
                                       fine, coarse_r, coarse, ASSIGN});
    else if (uses(sparse->techniques, TECHNIQUE_RESIDUAL_FROM_SUMS))
        for_each(
            sparse->gpu, injection.count, threads,
            MultiplyPart{injection.lower.view, sparse->level[level].kept.get(), coarse_r, coarse});
    else
        for_each(sparse->gpu, injection.count, threads,
                 ListedResidual{injection.lower.view, injection.upper.view, sparse->diagonal(level),
                                r, x, fine, coarse_r, coarse});
}

void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    const Injection &injection = sparse_of(backend)->level[level].injection;
    vectors_transfer(backend->device, {injection.count, coarse_x, injection.coarse.get(), x,
                                       injection.fine.get(), ADD});
}

/* 1/d at each row's position, and 0 for padding. */
Owned<double> invert(Gpu *gpu, Row length, const double *diagonal) {
    Owned<double> result = allocate_unset<double>(gpu, length);
    double *inverse = result.get();
    for_each(gpu, length, [=] __device__(int64_t place) {
        inverse[place] = diagonal[place] != 0.0 ? 1.0 / diagonal[place] : 0.0;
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

void check_row_lengths(Gpu *gpu, const Problem *problem) {
    const Owned<int> result = allocate<int>(gpu, 1);
    int *longest = result.get();
    for (const Level &level : problem->level) {
        const Offset *start = level.matrix.start;
        for_each(gpu, level.matrix.rows, [=] __device__(int64_t row) {
            raise_to(longest, (int)(start[row + 1] - start[row]));
        });
    }
    if (const int entries = download(gpu, longest); entries > MOST_ROW_ENTRIES)
        fatal("A row has %d entries, but a GPU takes at most %d.", entries, MOST_ROW_ENTRIES);
}

void pack_level(SparseBackend *sparse, const Problem *problem, const Method *method, int level) {
    Gpu *gpu = sparse->gpu;
    SparseLevel *own = &sparse->level[level];
    Layout *layout = &sparse->layout[level];
    const Level *source = &problem->level[level];
    const Matrix matrix = source->matrix;
    const RowList injected =
        level + 1 < LEVELS ? RowList{source[1].matrix.rows, source[1].injected} : RowList{};

    own->order = order_create(gpu, matrix, injected, method, level, layout);
    own->stages = upload(gpu, own->order.stages.data(), own->order.stages.size());
    const Row length = own->length = layout->length;
    const Row *position = layout->position, *row = own->order.row.get();
    if (needs_of(method, level).visit)
        own->visit = order_by_key(gpu, length / WARP, row, WARP, matrix.rows);
    if (injected.row)
        own->injection = injection_create(gpu, matrix, injected, layout, sparse->techniques);

    own->diagonal = allocate<double>(gpu, length);
    own->lower =
        pack(gpu, {matrix, position, length, row, LOWER, own->diagonal.get()}, sparse->techniques);
    own->upper = pack(gpu, {matrix, position, length, row, UPPER}, sparse->techniques);
    own->order.row.reset();

    own->surface_count = source->halo.surface_count;
    if (own->surface_count == 0) return;
    const Owned<Row> surface = upload(gpu, source->halo.surface, own->surface_count);
    own->off_rank = pack(gpu, {matrix, position, own->surface_count, surface.get(), OFF_RANK},
                         sparse->techniques);
}

/* What pack_level() leaves, but for the diagonal and the off-rank part, whose entries count here
 * as L's and U's. */
double predict_packed_bytes(const Box *box, const Method *method, int level) {
    const Techniques techniques = techniques_of(method);
    const double rows = footprint_rows(box, level),
                 length = order_predict_length(box, method, level);
    /* A slice is as wide as its longest row, and rows along x nearly always share a slice. */
    const double side = box->size[0] >> level;
    const double width = footprint_nonzeros(box, level) / rows * 3 * side / (3 * side - 2) - 1;

    const double positions = rows * sizeof(Row);
    const double visit = needs_of(method, level).visit ? length / WARP * sizeof(Row) : 0.0;
    const double parts = pack_predict_bytes(2 * length, length * width, techniques);
    if (level + 1 == LEVELS) return positions + visit + parts;
    const double injected = footprint_rows(box, level + 1);
    return positions + visit + parts +
           injection_predict_bytes(injected, injected * width, order_traits(method, level),
                                   techniques);
}

void add_vectors(SparseBackend *sparse, const Method *method, int level) {
    SparseLevel *own = &sparse->level[level];
    const LevelNeeds needs = needs_of(method, level);
    own->inverse = invert(sparse->gpu, own->length, own->diagonal.get());
    if (!needs.diagonal) own->diagonal.reset();
    own->kept = allocate<double>(sparse->gpu, own->length);
    if (needs.residual) own->residual = allocate<double>(sparse->gpu, own->length);
}

double predict_vector_bytes(const Box *box, const Method *method, int level) {
    constexpr int INVERSE_AND_KEPT = 2;
    const LevelNeeds needs = needs_of(method, level);
    return (INVERSE_AND_KEPT + needs.diagonal + needs.residual) *
           order_predict_length(box, method, level) * sizeof(double);
}

void count_traffic(SparseBackend *sparse, int level) {
    const SparseLevel &own = sparse->level[level];
    const PartSizes parts = {.lower = own.lower.bytes,
                             .upper = own.upper.bytes,
                             .injected_lower =
                                 own.injection.lower.bytes + own.injection.upper.bytes,
                             .coupling = own.off_rank.bytes,
                             .vector = (double)own.length * sizeof(double),
                             .injected_rows = (double)own.injection.count};
    const double visits = own.visit ? (double)(own.length / WARP) * sizeof(Row) : 0.0;
    if (level == 0) sparse->multiply_bytes = traffic_of_multiply(parts) + visits;
    sparse->set_traffic(level, traffic_of_cycle(parts, sparse->techniques, level));
}

} // namespace

Backend *sparse_backend_create(Gpu *gpu, Problem *problem, const Method *method) {
    check_row_lengths(gpu, problem);
    SparseBackend *sparse = new SparseBackend();
    sparse->ops = &SPARSE_OPS;
    sparse->device = sparse->gpu = gpu;
    sparse->tuning = gpu->tuning;
    sparse->techniques = techniques_of(method);
    size_t most_slices = 0;
    for (int level = 0; level < LEVELS; level++) {
        pack_level(sparse, problem, method, level);
        problem_release_matrix(problem, level);
        add_vectors(sparse, method, level);
        count_traffic(sparse, level);
        most_slices = std::max<size_t>(most_slices, sparse->level[level].length / WARP);
        if (level == 0) continue;
        const Injection &finer = sparse->level[level - 1].injection;
        vectors_renumber(gpu, finer.count, finer.coarse.get(), sparse->layout[level].position);
    }
    sparse->partial_sums = allocate_unset<double>(gpu, most_slices);
    return sparse;
}

Footprint sparse_footprint(const Box *box, const Method *method) {
    const double length = order_predict_length(box, method, 0);
    const double padding = length / footprint_rows(box, 0);
    const double partial_sums = length / WARP * sizeof(double);
    double live = footprint_of_solver(box, padding) + partial_sums;
    for (int level = 0; level < LEVELS; level++)
        live += predict_packed_bytes(box, method, level) + predict_vector_bytes(box, method, level);

    /* Level 0 is packed beside every CSR matrix. */
    const double rhs_diagonal_and_rows = length * (2 * sizeof(double) + sizeof(Row));
    const double packing = footprint_of_matrices(box, 0) + predict_packed_bytes(box, method, 0) +
                           rhs_diagonal_and_rows;
    return {.live = live, .peak = std::max(packing, live + footprint_of_validation(box, padding))};
}
