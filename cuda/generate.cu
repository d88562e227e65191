/* Set-up on the device: a thread for each row. */
#include "launch.cuh"

namespace {

void generate_rhs(Gpu *gpu, Box box, double *rhs) {
    for_each(gpu, box.rows, [=] __device__(int64_t row) {
        rhs[row] = stencil_rhs(&box, box_point(&box, (Row)row));
    });
}

void generate_matrix(Gpu *gpu, Stencil stencil, Box box, Matrix matrix) {
    for_each(gpu, box.rows, [=] __device__(int64_t row) {
        generate_matrix_row(&stencil, &box, box_point(&box, (Row)row), &matrix);
    });
}

void generate_injection(Gpu *gpu, Box fine, Box coarse, Row *injected) {
    for_each(gpu, coarse.rows, [=] __device__(int64_t row) {
        injected[row] = generate_injected_row(&fine, box_point(&coarse, (Row)row));
    });
}

} // namespace

void generate_problem(Device *device, Problem *problem) {
    Gpu *gpu = gpu_of(device);
    generate_rhs(gpu, problem->level[0].box, problem->rhs);
    for (int index = 0; index < LEVELS; index++) {
        const Level *level = &problem->level[index];
        if (level->matrix.start) generate_matrix(gpu, problem->stencil, level->box, level->matrix);
        if (level->injected) generate_injection(gpu, level[-1].box, level->box, level->injected);
    }
}
