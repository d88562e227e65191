/* Set-up on the device, by the steps of problem/crossings.h. Global columns exist only in
 * registers. The host sees just the halo's distinct rows, which it sorts. */
#include "launch.cuh"

#include <vector>

extern "C" {
#include "problem/crossings.h"
#include "problem/generator.h"
}

namespace {

/* A warp walks along an x-line, and lane k takes the k-th entry of each row. So a warp's stores are
 * neighbours, and a lane's column mostly stays among the rows whose owner it last looked up. */
struct GenerateLines {
    Box box;
    Domain domain;
    const RowPatterns *patterns;
    Crossings crossings;
    Matrix matrix;

    __device__ void operator()(int64_t item) const {
        const int lane = (int)(item % WARP);
        const Row first_row = (Row)(item / WARP) * box.size[0];
        Point point = box_point(&box, first_row);
        const GlobalRow first_global = box_global_row(&box, first_row);
        const int stride = generation_stride(&box, point.y, point.z, matrix.start);
        Offset start = stencil_row_start(&box, point);
        OwnedRows owned = {};
        for (; point.x < box.size[0]; point.x += stride) {
            const RowPattern *pattern = row_pattern(patterns, &box, point);
            const Row row = first_row + point.x;
            const Offset entry = start + lane;
            start += pattern->count;
            if (lane >= pattern->count) continue;
            const GlobalRow global = first_global + point.x + pattern->step[lane];
            if (!owned_rows_hold(owned, global)) owned = domain_rows_around(&domain, global);
            const Row column = localize_entry(&crossings, row, owned, global);
            if (!matrix.start) continue;
            matrix.column[entry] = column;
            matrix.value[entry] = pattern->value[lane];
            if (lane == 0) matrix.start[row + 1] = start;
        }
    }
};

void generate_rhs(Gpu *gpu, Box box, double *rhs) {
    for_each(gpu, box.rows, [=] __device__(int64_t row) {
        rhs[row] = stencil_rhs(&box, box_point(&box, (Row)row));
    });
}

void generate_injection(Gpu *gpu, Box fine, Box coarse, Row *injected) {
    for_each(gpu, coarse.rows, [=] __device__(int64_t row) {
        injected[row] = generate_injected_row(&fine, box_point(&coarse, (Row)row));
    });
}

void settle_surface(Gpu *gpu, Crossings crossings, Matrix matrix, const Row *surface, Row count) {
    for_each(gpu, count,
             [=] __device__(int64_t place) { settle_row(&crossings, &matrix, surface[place]); });
}

void list_injected(Gpu *gpu, Halo *halo, const Row *surface, const Level *coarse) {
    const Row count = halo->surface_count, *injected = coarse->injected;
    const Owned<Row> owner = allocate<Row>(gpu, count);
    Row *marks = owner.get();
    for_each(gpu, coarse->matrix.rows, [=] __device__(int64_t row) {
        halo_mark_injected(surface, count, (Row)row, injected[row], marks);
    });
    std::vector<Row> host_marks(count);
    gpu->ops->read(gpu, host_marks.data(), marks, count * sizeof(Row));
    halo_list_injected(halo, host_marks.data());
}

void generate_level(Gpu *gpu, Problem *problem, int level, const RowPatterns *patterns) {
    Level *target = &problem->level[level];
    const Box &box = target->box;
    const Matrix matrix = target->matrix;
    if (!matrix.start && box.columns == box.rows) return;
    Crossings crossings = crossings_create(gpu, problem->rank, box.columns - box.rows);
    for_each(
        gpu, (int64_t)box.size[1] * box.size[2] * WARP,
        GenerateLines{box, domain_of_level(&problem->domain, level), patterns, crossings, matrix});
    Halo *halo = &(target->halo = crossings_plan_halo(gpu, &crossings, box.rows));
    if (halo->count > 0) {
        const Owned<Row> surface = upload(gpu, halo->surface, halo->surface_count);
        if (matrix.start)
            settle_surface(gpu, crossings, matrix, surface.get(), halo->surface_count);
        if (level < LEVELS - 1) list_injected(gpu, halo, surface.get(), target + 1);
    }
    crossings_destroy(gpu, &crossings);
}

} // namespace

void generate_problem(Device *device, Problem *problem) {
    Gpu *gpu = gpu_of(device);
    std::vector<RowPatterns> host_patterns(LEVELS);
    for (int level = 0; level < LEVELS; level++)
        row_patterns_fill(&host_patterns[level], &problem->stencil, &problem->level[level].box);
    const Owned<RowPatterns> patterns = upload(gpu, host_patterns.data(), LEVELS);

    generate_rhs(gpu, problem->level[0].box, problem->rhs);
    for (const Level *coarse = problem->level + 1; coarse < problem->level + LEVELS; coarse++)
        generate_injection(gpu, coarse[-1].box, coarse->box, coarse->injected);
    for (int level = 0; level < LEVELS; level++)
        generate_level(gpu, problem, level, patterns.get() + level);
}
