/* The `stencil` kernels on a GPU. */
#include "stencil/passes.cuh"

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
    std::vector<PlannedPass> passes = plan_passes();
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

void couple(Backend *backend, int level, const double *halo, double *terms) {
    const StencilLevel &own = stencil_of(backend)->level[level];
    const Grid grid = own.grid;
    const Row *surface = own.surface.get();
    for_each(stencil_of(backend)->gpu, own.surface_count, [=] __device__(int64_t k) {
        terms[k] =
            stencil_halo_terms(&grid.stencil, &grid.box, box_point(&grid.box, surface[k]), halo);
    });
}

void run_pass(Gpu *gpu, RelaxTiles kernel) {
    kernel.tiles = kernel.pass.tiles(kernel.grid.box);
    kernel.inverse_centre = 1.0 / kernel.grid.stencil.weight[CENTRE];
    for_each_block(gpu, volume(kernel.tiles), TILE_THREADS, kernel);
}

void run_color(Gpu *gpu, RelaxColor kernel) {
    for_each(gpu, volume({kernel.points_along(0), kernel.points_along(1), kernel.points_along(2)}),
             kernel);
}

/* One symmetric sweep into x, from `guess`, which is x or NULL for 0. A tiled pass moves its planes
 * from x to `between` or back, and each parity has an even number of those. */
void sweep(const StencilBackend *stencil, int level, const double *r, double *guess, double *x,
           double *sum) {
    Gpu *gpu = stencil->gpu;
    const Grid &grid = stencil->level[level].grid;
    double *between = stencil->between.get(), *sums = stencil->partial_sums.get();
    double *planes[2] = {guess, guess}; /* The vectors that now hold the even and the odd ones. */
    for (const PlannedPass &pass : stencil->passes) {
        double *&own = planes[pass.parity], *beside = planes[1 - pass.parity];
        if (!pass.is_tiled) {
            run_color(gpu, {grid, pass.color(0) + 4 * pass.parity, r, own, beside});
            continue;
        }
        double *target = own == between ? x : between;
        const bool sums_up = sum && &pass == &stencil->passes.back();
        run_pass(gpu, {grid, pass, r, own, beside, target, sums_up ? sums : nullptr});
        own = target;
    }
    if (sum)
        finish_sum(gpu, sums, sums + volume(stencil->passes.back().tiles(grid.box)), ASSIGN, sum);
}

/* In vectors. A tiled pass reads all of x, and reads r and writes x in half the planes. A lone
 * colour reads all of x too, and touches the lines of r and x that hold it. */
CycleTraffic traffic_of(const std::vector<PlannedPass> &passes, const Box &box) {
    constexpr double TILED = 2.0, LONE = 1.5, ZEROS_NOT_READ = 1.5;
    const double vector = (double)box.rows * sizeof(double);
    double whole = 0.0;
    for (const PlannedPass &pass : passes) whole += pass.is_tiled ? TILED : LONE;
    return {.presmooth = (whole - ZEROS_NOT_READ) * vector,
            .restrict_residual = 1.25 * vector,
            .prolong = 0.375 * vector,
            .postsmooth = whole * vector};
}

void presmooth(Backend *backend, int level, const double *r, double *x) {
    sweep(stencil_of(backend), level, r, nullptr, x, nullptr);
}

void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    sweep(stencil_of(backend), level, r, x, x, sum);
}

void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                       double *coarse_r) {
    const StencilBackend *stencil = stencil_of(backend);
    const Grid grid = stencil->level[level].grid;
    const Box coarse = stencil->level[level + 1].grid.box;
    for_each(stencil->gpu, coarse.rows, [=] __device__(int64_t row) {
        const Point point = injected_point(box_point(&coarse, (Row)row));
        double product[1] = {};
        grid.multiply(product, x, point);
        coarse_r[row] = r[grid.index(point)] - product[0];
    });
}

void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    const StencilBackend *stencil = stencil_of(backend);
    const Box fine = stencil->level[level].grid.box, coarse = stencil->level[level + 1].grid.box;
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

void lay_out_level(StencilBackend *stencil, const Problem *problem, int level) {
    const Level *source = &problem->level[level];
    StencilLevel *own = &stencil->level[level];
    own->grid = {problem->stencil, source->box, nullptr};
    own->surface_count = source->halo.surface_count;
    own->surface = upload(stencil->gpu, source->halo.surface, own->surface_count);
    own->position = allocate_unset<Row>(stencil->gpu, source->box.rows);
    Row *position = own->position.get();
    for_each(stencil->gpu, source->box.rows,
             [=] __device__(int64_t row) { position[row] = (Row)row; });

    Layout *layout = &stencil->layout[level];
    layout->length = (Row)groups_of(source->box.rows, VECTOR_GRAIN) * VECTOR_GRAIN;
    layout->position = position;
    layout->smoother = SMOOTHER_COLOR;
    snprintf(layout->detail, sizeof layout->detail, "8 colours, tiles of %d x %d", TILE_X, TILE_Y);
    stencil->set_traffic(level, traffic_of(stencil->passes, source->box));
}

int64_t most_partial_sums(const Box &box) {
    return std::max(groups_of(box.rows, WARP), volume(plan_passes().back().tiles(box)));
}

} // namespace

Backend *stencil_backend_create(Gpu *gpu, const Problem *problem) {
    StencilBackend *stencil = new StencilBackend();
    stencil->ops = &STENCIL_OPS;
    stencil->device = stencil->gpu = gpu;
    stencil->tuning = gpu->tuning;
    stencil->techniques = KERNEL_SET[KERNELS_STENCIL].techniques;
    for (int level = 0; level < LEVELS; level++) lay_out_level(stencil, problem, level);

    const Box &box = problem->level[0].box;
    stencil->multiply_bytes = 2.0 * box.rows * sizeof(double);
    stencil->between = allocate<double>(gpu, box.rows);
    stencil->partial_sums = allocate_unset<double>(gpu, most_partial_sums(box));
    return stencil;
}

Footprint stencil_footprint(const Box *box) {
    const double between = footprint_rows(box, 0) * sizeof(double);
    const double partial_sums = (double)most_partial_sums(*box) * sizeof(double);
    double positions = 0.0;
    for (int level = 0; level < LEVELS; level++)
        positions += footprint_rows(box, level) * sizeof(Row);
    const double live = footprint_of_solver(box, 1.0) + between + partial_sums + positions;
    return {.live = live, .peak = live + footprint_of_validation(box, 1.0)};
}
