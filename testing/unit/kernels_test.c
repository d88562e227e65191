/* The proof that the CPU's sparse kernels are legal: they are right on matrices with no structure
 * to exploit. The matrix-free ones are checked against a matrix built from random weights. */
#include "../support/kernel_check.h"
#include "cpu/cpu.h"
#include "cpu/sparse/stream.h"
#include "machine/threads.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const double ROUNDING = 1e-11;
static const int THREAD_COUNTS[] = {1, 2, 5};

static Method method_of(Kernels kernels, Smoother smoother) {
    return (Method){.kernels = kernels, .smoother = {smoother, smoother, smoother, smoother}};
}

static KernelFindings expect_right(const char *instruction_set, int threads, Method method,
                                   TestProblem problem) {
    Refusal refusal;
    threads_set_count(threads);
    Device *device = cpu_create(instruction_set, &refusal);
    const KernelFindings found = kernel_check(device, method, problem);
    const size_t leaked = device->live_bytes;
    device->ops->destroy(device);
    if (!(found.error < ROUNDING))
        fail_msg("Error %g: %s, %d threads, kernels %d, smoother %d, seed %d.", found.error,
                 instruction_set, threads, method.kernels, method.smoother[0], (int)problem.seed);
    assert_int_equal(leaked, 0);
    return found;
}

/* Every instruction set and smoother, tuned and strict, with the thread counts by turns. */
static void expect_sparse_kernels_right(TestProblem problem) {
    for (int set = 0; cpu_instruction_set(set); set++)
        for (Smoother smoother = SMOOTHER_LEVEL; smoother <= SMOOTHER_COLOR; smoother++)
            for (Kernels kernels = KERNELS_TUNED; kernels <= KERNELS_STRICT; kernels++) {
                problem.seed++;
                expect_right(cpu_instruction_set(set),
                             THREAD_COUNTS[(set + smoother + kernels) % 3],
                             method_of(kernels, smoother), problem);
            }
}

static void right_on_scrambled_matrices(void **state) {
    (void)state;
    expect_sparse_kernels_right((TestProblem){TEST_UNSTRUCTURED, 100, 6000, .reach = 6000});
}

static void right_on_banded_matrices(void **state) {
    (void)state;
    expect_sparse_kernels_right((TestProblem){TEST_UNSTRUCTURED, 200, 8008, .reach = 40});
}

static void right_where_short_indices_do_not_fit(void **state) {
    (void)state;
    for (int set = 0; cpu_instruction_set(set); set++)
        expect_right(cpu_instruction_set(set), 1 + set % 2,
                     method_of(KERNELS_TUNED, SMOOTHER_LEVEL + set % 3),
                     (TestProblem){TEST_UNSTRUCTURED, 300 + set, 90000, .reach = 90000});
}

static void right_on_a_box_with_neighbours_all_round(void **state) {
    (void)state;
    expect_sparse_kernels_right(
        (TestProblem){TEST_STENCIL, 400, .domain = {24, 16, 24, 3, 3, 3, 0, 0, 0}, .rank = 13});
}

static void right_with_any_block_size_and_colours(void **state) {
    (void)state;
    static const int CHOICES[][2] = {{1, 0}, {3, 0}, {7, 12}, {1000000, 0}, {0, MAX_COLORS}};
    for (int choice = 0; choice < 5; choice++) {
        Method method = method_of(KERNELS_TUNED, SMOOTHER_BLOCK);
        method.block_size = CHOICES[choice][0];
        method.colors = CHOICES[choice][1];
        expect_right("auto", 3, method, (TestProblem){TEST_UNSTRUCTURED, 500, 24000, .reach = 900});
        expect_right("auto", 2, method,
                     (TestProblem){TEST_STENCIL, 501, .domain = {16, 56, 80, 1, 1, 1, 0, 0, 0}});
    }
}

static void right_with_mixed_smoothers_and_many_threads(void **state) {
    (void)state;
    const Method mixed = {
        .kernels = KERNELS_TUNED,
        .smoother = {SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_COLOR, SMOOTHER_AUTO},
        .block_size = 0,
        .colors = 0};
    const TestProblem box = {TEST_STENCIL, 600, .domain = {32, 24, 40, 1, 1, 1, 0, 0, 0}};
    expect_right("auto", 64, mixed, box);
    expect_right("auto", 64, method_of(KERNELS_TUNED, SMOOTHER_AUTO), box);
}

static void tiles_change_no_bit_whatever_the_cache_and_the_threads(void **state) {
    (void)state;
    const TestProblem problems[] = {
        {TEST_STENCIL, 650, .domain = {24, 64, 24, 3, 3, 3, 0, 0, 0}, .rank = 13},
        {TEST_UNSTRUCTURED, 651, 24000, .reach = 40},
        {TEST_UNSTRUCTURED, 652, 16000, .reach = 16000},
    };
    for (int index = 0; index < 6; index++) {
        Method method = method_of(index % 2 ? KERNELS_STRICT : KERNELS_TUNED,
                                  index % 4 == 3 ? SMOOTHER_BLOCK : SMOOTHER_COLOR);
        const char *set = cpu_instruction_set(index / 2) ? cpu_instruction_set(index / 2) : "auto";
        method.cache = 1 << 30;
        method.without = 1 << TECHNIQUE_TILING;
        const KernelFindings untiled = expect_right(set, 1, method, problems[index / 2]);
        assert_false(untiled.has_tiles);
        for (int trial = 0; trial < 4; trial++) {
            method.cache = 4096 << 3 * trial;
            method.without = trial == 2 ? 1 << TECHNIQUE_TILING : 0;
            const int threads = 1 + (index + 2 * trial) % 6;
            const KernelFindings tiled = expect_right(set, threads, method, problems[index / 2]);
            assert_int_equal(tiled.fingerprint, untiled.fingerprint);
            if (index < 2 && trial == 0) assert_true(tiled.has_tiles);
        }
    }
}

static void right_without_each_technique(void **state) {
    (void)state;
    for (Technique technique = 0; technique < TECHNIQUES; technique++)
        for (Smoother smoother = SMOOTHER_LEVEL; smoother <= SMOOTHER_COLOR; smoother++) {
            Method method = method_of(KERNELS_TUNED, smoother);
            method.without = 1U << technique;
            method.cache = 16 << 10;
            expect_right("auto", THREAD_COUNTS[(technique + smoother) % 3], method,
                         (TestProblem){TEST_UNSTRUCTURED, 670 + technique, 6000, .reach = 30});
        }
}

static void reference_kernels_are_right(void **state) {
    (void)state;
    expect_right("auto", 2, method_of(KERNELS_REFERENCE, SMOOTHER_AUTO),
                 (TestProblem){TEST_UNSTRUCTURED, 700, 6000, .reach = 6000});
}

static void matrix_free_kernels_are_right(void **state) {
    (void)state;
    /* Boxes whose coarse sides are odd, on 1, 3, 8 and 27 ranks, and one that needs several tiles.
     */
    static const Domain DOMAINS[] = {{24, 40, 56, 1, 1, 1, 0, 0, 0},
                                     {40, 16, 24, 3, 1, 1, 0, 0, 0},
                                     {16, 24, 16, 2, 2, 2, 0, 0, 0},
                                     {24, 24, 16, 3, 3, 3, 1, 16, 24},
                                     {104, 88, 16, 1, 1, 1, 0, 0, 0}};
    for (int set = 0; cpu_instruction_set(set); set++)
        for (int index = 0; index < 5; index++) {
            const Domain domain = DOMAINS[index];
            expect_right(cpu_instruction_set(set), THREAD_COUNTS[(set + index) % 3],
                         method_of(KERNELS_STENCIL, SMOOTHER_AUTO),
                         (TestProblem){TEST_STENCIL, 800 + index, .domain = domain,
                                       .rank = domain.npx * domain.npy * domain.npz / 2});
        }
}

static int64_t backwards(const Box *box, Row row) {
    return box->rows - row;
}

static void the_check_notices_another_order(void **state) {
    (void)state;
    Refusal refusal;
    Device *device = cpu_create("auto", &refusal);
    const TestProblem problem = {TEST_UNSTRUCTURED, 900, 2000, 2000, .turn = backwards};
    assert_true(kernel_error(device, method_of(KERNELS_TUNED, SMOOTHER_LEVEL), problem) > 1e-4);
    device->ops->destroy(device);
}

static void a_slot_is_narrow_exactly_when_it_fits(void **state) {
    (void)state;
    SliceDraft draft = draft_create(2);
    for (int lane = 0; lane < SLICE; lane++) {
        entries_add(&draft.lane[lane], lane == 0 ? 1000 + UINT16_MAX : 1000, 0);
        entries_add(&draft.lane[lane], lane == 0 ? 1002 + UINT16_MAX : 1001, 1);
    }
    Stream stream = stream_create(0, 0, true);
    stream_append(&stream, &draft, true);
    assert_int_equal(stream.end.run, 2);
    assert_false(stream.run[0].wide);
    assert_int_equal(stream.index[0], UINT16_MAX);
    assert_true(stream.run[1].wide);
    stream_destroy(&stream);
    draft_destroy(&draft);
}

/* An argument is a pattern for the tests to run. */
int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_on_scrambled_matrices),
        cmocka_unit_test(right_on_banded_matrices),
        cmocka_unit_test(right_where_short_indices_do_not_fit),
        cmocka_unit_test(right_on_a_box_with_neighbours_all_round),
        cmocka_unit_test(right_with_any_block_size_and_colours),
        cmocka_unit_test(right_with_mixed_smoothers_and_many_threads),
        cmocka_unit_test(tiles_change_no_bit_whatever_the_cache_and_the_threads),
        cmocka_unit_test(right_without_each_technique),
        cmocka_unit_test(reference_kernels_are_right),
        cmocka_unit_test(matrix_free_kernels_are_right),
        cmocka_unit_test(the_check_notices_another_order),
        cmocka_unit_test(a_slot_is_narrow_exactly_when_it_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
