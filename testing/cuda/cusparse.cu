/* Times cuSPARSE's CSR SpMV beside ours on one box, and checks that the two agree. */
#include "system.cuh"

#include <cmath>
#include <cusparse.h>

namespace {

enum { REPEATS = 20 };

void check(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) fatal("cuSPARSE: %s.", cusparseGetErrorString(status));
}

/* cuSPARSE wants offsets as wide as columns, and is fastest with 32 bits. */
Owned<Row> narrow_starts(Gpu *gpu, Matrix matrix) {
    Owned<Row> result = allocate<Row>(gpu, matrix.rows + 1);
    Row *start = result.get();
    for_each(gpu, matrix.rows + 1,
             [=] __device__(int64_t row) { start[row] = (Row)matrix.start[row]; });
    return result;
}

double time_cusparse(Gpu *gpu, Matrix matrix, double *x, double *y) {
    const Offset entries = download(gpu, &matrix.start[matrix.rows]);
    if (entries > INT32_MAX) fatal("This box has too many nonzeros for 32-bit offsets.");
    const Owned<Row> start = narrow_starts(gpu, matrix);
    const double one = 1.0, zero = 0.0;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t in, out;
    check(cusparseCreate(&handle));
    check(cusparseSetStream(handle, gpu->stream));
    check(cusparseCreateCsr(&a, matrix.rows, matrix.rows, entries, start.get(), matrix.column,
                            matrix.value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateDnVec(&in, matrix.rows, x, CUDA_R_64F));
    check(cusparseCreateDnVec(&out, matrix.rows, y, CUDA_R_64F));
    const auto call = [&](auto function, auto last) {
        check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, in, &zero, out,
                       CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    size_t bytes;
    call(cusparseSpMV_bufferSize, &bytes);
    const Owned<char> room = allocate<char>(gpu, bytes);
    const double seconds = seconds_for(gpu, REPEATS, [&] { call(cusparseSpMV, room.get()); });
    check(cusparseDestroyDnVec(out));
    check(cusparseDestroyDnVec(in));
    check(cusparseDestroySpMat(a));
    check(cusparseDestroy(handle));
    return seconds;
}

bool compare(Gpu *gpu, Domain domain) {
    Problem *problem = problem_create(gpu, &domain, stencil_of_hpcg(), true);
    const Row rows = problem->level[0].box.rows;
    const Owned<double> x = varied_vector(gpu, rows), y = allocate<double>(gpu, rows);
    const double theirs = time_cusparse(gpu, problem->level[0].matrix, x.get(), y.get());
    problem_destroy(problem);

    const System system(gpu, domain, method_of(KERNELS_TUNED, SMOOTHER_AUTO));
    const Layout &layout = system.backend->layout[0];
    const Owned<double> p = allocate<double>(gpu, layout.length),
                        q = allocate<double>(gpu, layout.length);
    vectors_transfer(gpu, {rows, x.get(), nullptr, p.get(), layout.position, ASSIGN});
    const double ours =
        seconds_for(gpu, REPEATS, [&] { solver_multiply(system.solver, p.get(), q.get()); });

    const double square = solver_dot(system.solver, q.get(), q.get());
    vectors_transfer(gpu, {rows, y.get(), nullptr, q.get(), layout.position, SUBTRACT});
    const double difference = sqrt(solver_dot(system.solver, q.get(), q.get()) / square);
    printf("SpMV: ours %.1f us, cuSPARSE's %.1f us; they differ by %.1e\n", 1e6 * ours,
           1e6 * theirs, difference);
    return difference <= 1e-12;
}

} // namespace

int main(int argc, char **argv) {
    const Domain domain = box_from_arguments(argc, argv);
    Gpu *gpu = open_gpu();
    const bool agree = compare(gpu, domain);
    gpu->ops->destroy(gpu);
    return agree ? STATUS_VALID : STATUS_FAILED;
}
