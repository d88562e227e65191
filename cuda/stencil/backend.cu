/* The `stencil` kernels on a GPU. */
#include "stencil/kernels.cuh"

namespace {

struct StencilLevel {
    Grid grid;
    Owned<Row> position, surface;
    Row surface_count;
};

struct StencilBackend : GpuBackend {
    Gpu *gpu;
    Tuning tuning;
    StencilLevel level[LEVELS];
    Owned<double> between; /* x between a sweep's passes, on any level. */
    Owned<double> partial_sums;
};

StencilBackend *stencil_of(Backend *backend) {
    return static_cast<StencilBackend *>(backend);
}

int64_t volume(Point sides) {
    return (int64_t)sides.x * sides.y * sides.z;
}

void multiply(Backend *backend, const double *x, double *y, double *sum) {
    const StencilBackend *stencil = stencil_of(backend);
    const MultiplyStrips kernel = {stencil->level[0].grid, x, y};
    for_each_with_sum(stencil->gpu, (int64_t)kernel.strips_in_plane() * kernel.grid.box.size[2],
                      stencil->tuning.multiply_threads, kernel, stencil->partial_sums.get(), sum);
}

void couple(Backend *backend, int index, const double *halo, double *terms) {
    const StencilLevel &level = stencil_of(backend)->level[index];
    const Grid grid = level.grid;
    const Row *surface = level.surface.get();
    for_each(stencil_of(backend)->gpu, level.surface_count, [=] __device__(int64_t k) {
        terms[k] =
            stencil_halo_terms(&grid.stencil, &grid.box, box_point(&grid.box, surface[k]), halo);
    });
}

/* Returns the end of the partial sums that the pass writes, if it writes any. */
double *run_pass(Gpu *gpu, RelaxTiles kernel) {
    kernel.tiles = kernel.pass.tiles(kernel.grid.box);
    kernel.inverse_centre = 1.0 / kernel.grid.stencil.weight[CENTRE];
    for_each_block(gpu, volume(kernel.tiles), TILE_THREADS, kernel);
    return kernel.partial_sums ? kernel.partial_sums + volume(kernel.tiles) : nullptr;
}

/* One symmetric sweep into x, from `guess`, which is x or NULL for 0. */
void sweep(const StencilBackend *stencil, int index, const double *r, const double *guess,
           double *x, double *sum) {
    Gpu *gpu = stencil->gpu;
    const Grid &grid = stencil->level[index].grid;
    double *between = stencil->between.get(), *end = sum ? stencil->partial_sums.get() : nullptr;
    const double *even = guess ? between : nullptr;
    run_pass(gpu, {grid, ODD_DOWN, r, guess, guess, between, guess != nullptr, nullptr});
    end = run_pass(gpu, {grid, EVEN_DOWN_AND_UP, r, even, between, x, false, end});
    end = run_pass(gpu, {grid, ODD_UP, r, between, x, x, false, end});
    if (sum) finish_sum(gpu, stencil->partial_sums.get(), end, ASSIGN, sum);
}

void presmooth(Backend *backend, int index, const double *r, double *x) {
    sweep(stencil_of(backend), index, r, nullptr, x, nullptr);
}

void postsmooth(Backend *backend, int index, const double *r, double *x, double *sum) {
    sweep(stencil_of(backend), index, r, x, x, sum);
}

void restrict_residual(Backend *backend, int index, const double *r, const double *x,
                       double *coarse_r) {
    const StencilBackend *stencil = stencil_of(backend);
    const Grid grid = stencil->level[index].grid;
    const Box coarse = stencil->level[index + 1].grid.box;
    for_each(stencil->gpu, coarse.rows, [=] __device__(int64_t row) {
        const Point point = injected_point(box_point(&coarse, (Row)row));
        double product[1] = {};
        grid.multiply(product, x, point);
        coarse_r[row] = r[grid.index(point)] - product[0];
    });
}

void prolong(Backend *backend, int index, const double *coarse_x, double *x) {
    const StencilBackend *stencil = stencil_of(backend);
    const Box fine = stencil->level[index].grid.box, coarse = stencil->level[index + 1].grid.box;
    for_each(stencil->gpu, coarse.rows, [=] __device__(int64_t row) {
        x[generate_injected_row(&fine, box_point(&coarse, (Row)row))] += coarse_x[row];
    });
}

void use_diagonal(Backend *backend, const double *diagonal) {
    stencil_of(backend)->level[0].grid.diagonal = diagonal;
}

void destroy(Backend *backend) {
    delete stencil_of(backend);
}

const BackendOps STENCIL_OPS = {
    .multiply = multiply,
    .couple = couple,
    .presmooth = presmooth,
    .restrict_residual = restrict_residual,
    .prolong = prolong,
    .postsmooth = postsmooth,
    .use_diagonal = use_diagonal,
    .destroy = destroy,
};

void lay_out_level(StencilBackend *stencil, const Problem *problem, int index) {
    const Level *source = &problem->level[index];
    StencilLevel *level = &stencil->level[index];
    level->grid = {problem->stencil, source->box, nullptr};
    level->surface_count = source->halo.surface_count;
    level->surface = upload(stencil->gpu, source->halo.surface, level->surface_count);
    level->position = allocate<Row>(stencil->gpu, source->box.rows);
    Row *position = level->position.get();
    for_each(stencil->gpu, source->box.rows,
             [=] __device__(int64_t row) { position[row] = (Row)row; });

    Layout *layout = &stencil->layout[index];
    layout->length = (Row)groups_of(source->box.rows, VECTOR_GRAIN) * VECTOR_GRAIN;
    layout->position = position;
    layout->smoother = SMOOTHER_COLOR;
    snprintf(layout->detail, sizeof layout->detail, "8 colours, tiles of %d x %d", TILE_X, TILE_Y);

    /* A pass reads r and writes x in half the planes, and reads x wherever it is not 0. */
    const double vector = (double)source->box.rows * sizeof(double);
    stencil->set_traffic(index, {4.5 * vector, 1.25 * vector, 0.375 * vector, 6.5 * vector});
}

} // namespace

Backend *stencil_backend_create(Gpu *gpu, const Problem *problem) {
    StencilBackend *stencil = new StencilBackend();
    stencil->ops = &STENCIL_OPS;
    stencil->device = stencil->gpu = gpu;
    stencil->tuning = gpu->tuning;
    stencil->techniques = KERNEL_SET[KERNELS_STENCIL].techniques;
    for (int index = 0; index < LEVELS; index++) lay_out_level(stencil, problem, index);

    const Box &box = problem->level[0].box;
    stencil->multiply_bytes = 2.0 * box.rows * sizeof(double);
    stencil->between = allocate<double>(gpu, box.rows);
    stencil->partial_sums = allocate<double>(
        gpu, std::max(groups_of(box.rows, WARP), 2 * volume(EVEN_DOWN_AND_UP.tiles(box))));
    return stencil;
}
