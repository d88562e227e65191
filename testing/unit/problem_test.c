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

static Problem *problem_of(Device *device, int rank, Stencil stencil, bool with_matrices) {
    return problem_create_for_rank(device, &SLABS, rank, stencil, with_matrices);
}

/* The global row that a column stands for: its own, or the one that a neighbour sends there. */
static GlobalRow *global_columns(Problem *const *problems, int level, int self) {
    const Box *box = &problems[self]->level[level].box;
    const Routes *routes = &problems[self]->level[level].halo.routes;
    GlobalRow *global = memory_allocate(box->columns, sizeof *global);
    for (Row row = 0; row < box->rows; row++) global[row] = box_global_row(box, row);
    for (int peer = 0; peer < routes->peers; peer++) {
        const Level *other = &problems[routes->rank[peer]]->level[level];
        const Routes *theirs = &other->halo.routes;
        int back = 0;
        while (back < theirs->peers && theirs->rank[back] != self) back++;
        const Row count = routes->first_received[peer + 1] - routes->first_received[peer];
        assert_int_equal(theirs->first_sent[back + 1] - theirs->first_sent[back], count);
        for (Row item = 0; item < count; item++)
            global[box->rows + routes->first_received[peer] + item] =
                box_global_row(&other->box, other->halo.sent[theirs->first_sent[back] + item]);
    }
    return global;
}

/* Each weight is its direction. The matrix-free rows must be the stored ones. */
static Offset expect_rows_reach_their_neighbours(const Stencil *stencil, const Level *level,
                                                 const GlobalRow *global) {
    const Box *box = &level->box;
    Offset entries = 0;
    for (Row row = 0; row < box->rows; row++) {
        Row column[DIRECTIONS];
        double value[DIRECTIONS];
        assert_int_equal(level->matrix.start[row], entries);
        assert_int_equal(stencil_row_start(box, box_point(box, row)), entries);
        const int count = stencil_row(stencil, box, box_point(box, row), column, value);
        assert_memory_equal(level->matrix.column + entries, column, count * sizeof *column);
        assert_memory_equal(level->matrix.value + entries, value, count * sizeof *value);
        for (int entry = 0; entry < count; entry++) {
            const Point step = stencil_step((Point){0, 0, 0}, (int)value[entry]);
            assert_int_equal(global[column[entry]] - global[row],
                             step.x + box->global[0] * (step.y + box->global[1] * step.z));
        }
        entries += count;
    }
    return entries;
}

static void halos_and_rows_agree_across_uneven_slabs(void **state) {
    (void)state;
    threads_set_count(3);
    Device *device = cpu_create("auto", &(Refusal){0});
    Stencil stencil;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        stencil.weight[direction] = direction;
    Problem *problems[SLAB_RANKS];
    for (int rank = 0; rank < SLAB_RANKS; rank++)
        problems[rank] = problem_of(device, rank, stencil, true);
    for (int level = 0; level < LEVELS; level++) {
        int64_t entries = 0;
        for (int rank = 0; rank < SLAB_RANKS; rank++) {
            GlobalRow *global = global_columns(problems, level, rank);
            entries +=
                expect_rows_reach_their_neighbours(&stencil, &problems[rank]->level[level], global);
            memory_release(global);
        }
        assert_int_equal(entries, (3 * (48 >> level) - 2) * (3 * (48 >> level) - 2) *
                                      (3 * (64 >> level) - 2));
    }
    for (int rank = 0; rank < SLAB_RANKS; rank++) problem_destroy(problems[rank]);
    device->ops->destroy(device);
}

/* The middle one of `side` cubed ranks, whose global rows pass 2^32 in a large grid. */
static Problem *middle_problem(Device *device, int side, bool with_matrices) {
    const Domain domain = {16, 16, 16, side, side, side, 0, 0, 0};
    return problem_create_for_rank(device, &domain, side * side * side / 2, stencil_of_hpcg(),
                                   with_matrices);
}

static void expect_same_list(const Row *found, const Row *expected) {
    assert_int_equal(memory_bytes(found), memory_bytes(expected));
    if (expected) assert_memory_equal(found, expected, memory_bytes(expected));
}

static void expect_same_lists(const Halo *found, const Halo *expected) {
    assert_int_equal(found->routes.peers, DIRECTIONS - 1);
    expect_same_list(found->routes.first_sent, expected->routes.first_sent);
    expect_same_list(found->routes.first_received, expected->routes.first_received);
    expect_same_list(found->sent, expected->sent);
    expect_same_list(found->surface, expected->surface);
    expect_same_list(found->injected_surface, expected->injected_surface);
    expect_same_list(found->injected_coarse, expected->injected_coarse);
}

static void a_rank_among_a_billion_holds_what_it_does_among_27(void **state) {
    (void)state;
    Device *device = cpu_create("auto", &(Refusal){0});
    Problem *few = middle_problem(device, 3, true);
    const size_t bytes = device->live_bytes;
    Problem *many = middle_problem(device, 1001, true);
    assert_int_equal(device->live_bytes, 2 * bytes);
    Problem *matrix_free = middle_problem(device, 1001, false);
    for (int level = 0; level < LEVELS; level++) {
        expect_same_list(many->level[level].matrix.column, few->level[level].matrix.column);
        expect_same_lists(&many->level[level].halo, &few->level[level].halo);
        expect_same_lists(&matrix_free->level[level].halo, &few->level[level].halo);
    }
    problem_destroy(few);
    problem_destroy(many);
    problem_destroy(matrix_free);
    device->ops->destroy(device);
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
        cmocka_unit_test(a_rank_among_a_billion_holds_what_it_does_among_27),
        cmocka_unit_test(counts_pass_32_bits),
        cmocka_unit_test(the_pipelined_sweep_has_the_sequential_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
