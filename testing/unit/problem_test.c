/* Boxes, halos and rows, on every rank of a grid, and the threaded reference sweep. */
#include "base/memory.h"
#include "cpu/cpu.h"
#include "machine/threads.h"
#include "reference/reference.h"
#include "solver/cg.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const Domain SLABS = {16, 24, 32, 3, 2, 3, 1, 32, 16};
enum { SLAB_RANKS = 18 };

/* The global row that a column stands for: its own, or the one that a neighbour sends there. */
static GlobalRow *global_columns(const Box *box, int level, int self) {
    GlobalRow *global = memory_allocate(box->columns, sizeof *global);
    for (Row row = 0; row < box->rows; row++) global[row] = box_global_row(box, row);
    Halo halo = halo_create(box);
    for (int peer = 0; peer < halo.peers; peer++) {
        const Box other = box_of_rank(&SLABS, halo.rank[peer], level);
        Halo theirs = halo_create(&other);
        int back = 0;
        while (back < theirs.peers && theirs.rank[back] != self) back++;
        const Row count = halo.start[peer + 1] - halo.start[peer];
        assert_int_equal(theirs.start[back + 1] - theirs.start[back], count);
        for (Row item = 0; item < count; item++)
            global[box->rows + halo.start[peer] + item] =
                box_global_row(&other, theirs.sent[theirs.start[back] + item]);
        halo_destroy(&theirs);
    }
    halo_destroy(&halo);
    return global;
}

static Offset expect_rows_reach_their_neighbours(const Box *box, const GlobalRow *global) {
    Stencil steps; /* Each weight is the distance to its neighbour's global row. */
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const Point step = stencil_step((Point){0, 0, 0}, direction);
        steps.weight[direction] =
            (double)(step.x + box->global[0] * (step.y + box->global[1] * step.z));
    }
    Offset entries = 0;
    for (Row row = 0; row < box->rows; row++) {
        Row column[DIRECTIONS];
        double value[DIRECTIONS];
        assert_int_equal(stencil_row_start(box, box_point(box, row)), entries);
        const int count = stencil_row(&steps, box, box_point(box, row), column, value);
        for (int entry = 0; entry < count; entry++)
            assert_int_equal(global[column[entry]] - global[row], (int64_t)value[entry]);
        entries += count;
    }
    return entries;
}

static void halos_and_rows_agree_across_uneven_slabs(void **state) {
    (void)state;
    for (int level = 0; level < LEVELS; level++) {
        int64_t entries = 0;
        for (int rank = 0; rank < SLAB_RANKS; rank++) {
            const Box box = box_of_rank(&SLABS, rank, level);
            GlobalRow *global = global_columns(&box, level, rank);
            entries += expect_rows_reach_their_neighbours(&box, global);
            memory_release(global);
        }
        assert_int_equal(entries, (3 * (48 >> level) - 2) * (3 * (48 >> level) - 2) *
                                      (3 * (64 >> level) - 2));
    }
}

static void counts_pass_32_bits(void **state) {
    (void)state;
    const Box box = box_of_rank(&(Domain){432, 432, 432, 1, 1, 1, 0, 0, 0}, 0, 0);
    assert_int_equal(stencil_row_start(&box, (Point){0, 0, 432}), 2166720184);
    assert_int_equal(stencil_row_start(&box, (Point){431, 431, 431}), 2166720184 - 8);

    const Box last = box_of_rank(&(Domain){256, 256, 256, 64, 54, 46, 0, 0, 0}, 158975, 0);
    assert_int_equal(box_global_rows(&last), 158976LL << 24);
    assert_int_equal(box_global_row(&last, last.rows - 1), (158976LL << 24) - 1);
}

static double reference_residual(int threads, SweepMode mode, bool with_matrices) {
    Refusal refusal;
    threads_set_count(threads);
    Device *device = cpu_create("auto", &refusal);
    Problem *problem = problem_create(device, &(Domain){16, 40, 24, 1, 1, 1, 0, 0, 0},
                                      stencil_of_hpcg(), with_matrices);
    Backend *backend = reference_create(problem, mode);
    Solver *solver = solver_create(backend, problem);
    const double residual = cg_run_set(solver, 4).scaled_residual;
    solver_destroy(solver);
    backend->ops->destroy(backend);
    problem_destroy(problem);
    assert_int_equal(device->live_bytes, 0);
    device->ops->destroy(device);
    return residual;
}

static void the_pipelined_sweep_has_the_sequential_arithmetic(void **state) {
    (void)state;
    for (int threads = 2; threads <= 32; threads *= 4) {
        const double sequential = reference_residual(threads, SWEEP_SEQUENTIAL, true);
        assert_true(sequential > 0.0 && sequential < 0.1);
        assert_true(reference_residual(threads, SWEEP_PIPELINED, true) == sequential);
        assert_true(reference_residual(threads, SWEEP_PIPELINED, false) == sequential);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halos_and_rows_agree_across_uneven_slabs),
        cmocka_unit_test(counts_pass_32_bits),
        cmocka_unit_test(the_pipelined_sweep_has_the_sequential_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
