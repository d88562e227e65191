#include "../support/test_problem.h"
#include "base/memory.h"
#include "machine/threads.h"
#include "ordering/choice.h"
#include "ordering/color_rule.h"
#include "ordering/schedule.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Problem box_problem(int nx, int ny, int nz) {
    return test_problem_create(
        (TestProblem){TEST_STENCIL, .domain = {nx, ny, nz, 1, 1, 1, 0, 0, 0}});
}

static ScheduleRequest request_for(Smoother smoother, int threads) {
    return (ScheduleRequest){smoother, .lanes = 8, .threads = threads, .workers = threads,
                             .techniques = KERNEL_SET[KERNELS_TUNED].techniques};
}

static ScheduleRequest tiled_request(const Problem *problem, Smoother smoother, int threads,
                                     int64_t cache) {
    ScheduleRequest request = request_for(smoother, threads);
    request.injected = problem->level[1].injected;
    request.injected_count = problem->level[1].matrix.rows;
    request.cache = cache;
    return request;
}

/* When each row is swept, and in which lane of which bundle. */
typedef struct {
    Timing timing;
    Row block;
} Seat;

static Seat *seats_of(const Schedule *schedule, Row rows) {
    Seat *seat = memory_allocate(rows, sizeof *seat);
    const int lanes = schedule->lanes;
    Row position = 0, seated = 0;
    for (int index = 0; index < schedule->first_piece[schedule->threads]; index++) {
        const Piece *piece = &schedule->piece[index];
        const Row first = piece->first_slice * lanes, bundle = piece->depth * lanes;
        assert_int_equal(first, position);
        for (; position < first + piece->bundles * bundle; position++) {
            const Row row = schedule->row[position];
            if (row < 0) continue;
            assert_int_equal(schedule->position[row], position);
            seat[row] = (Seat){schedule->timing[index],
                               position - (position - first) % bundle + position % lanes};
            seated++;
        }
    }
    assert_int_equal(position, schedule->length);
    assert_int_equal(seated, rows);
    return seat;
}

static void expect_sound(const Matrix *graph, ScheduleRequest request) {
    Schedule schedule = schedule_create(graph, request);
    Seat *seat = seats_of(&schedule, graph->rows);
    for (Row row = 0; row < graph->rows; row++) {
        for (Offset entry = graph->start[row]; entry < graph->start[row + 1]; entry++) {
            const Row column = graph->column[entry];
            if (column >= graph->rows) continue;
            const Timing own = seat[row].timing, other = seat[column].timing;
            if (schedule.smoother == SMOOTHER_LEVEL && column < row)
                assert_true(other.stage < own.stage);
            if (other.stage == own.stage) assert_int_equal(seat[column].block, seat[row].block);
            if (other.stage < own.stage)
                assert_true(other.forward <= own.forward && own.backward <= other.backward);
            assert_true(own.forward <= own.backward);
            assert_true(own.residual == NEVER || other.backward <= own.residual);
        }
    }
    assert_true(schedule.stages >= request.colors);
    if (request.block_size) assert_true(schedule.block_size <= request.block_size);
    memory_release(seat);
    schedule_destroy(&schedule);
}

static void rows_of_a_stage_never_depend_across_blocks(void **state) {
    (void)state;
    for (int seed = 0; seed < 24; seed++) {
        Problem problem = seed % 2 ? box_problem(16 + 8 * (seed % 5), 24, 16 + 8 * (seed % 3))
                                   : test_problem_create((TestProblem){
                                         TEST_UNSTRUCTURED, seed, 16000, .reach = 5 << seed / 2});
        threads_set_count(1 + seed % 3);
        ScheduleRequest request =
            tiled_request(&problem, seed / 2 % 4, 1 + seed % 7, seed % 3 ? 2048 << seed % 11 : 0);
        if (seed % 5 == 0) request.lanes = 32;
        if (request.smoother == SMOOTHER_BLOCK)
            request.colors = seed, request.block_size = seed % 9;
        expect_sound(&problem.level[0].matrix, request);
        test_problem_destroy(&problem);
    }
}

static void the_stencil_has_its_known_stages(void **state) {
    (void)state;
    Problem problem = box_problem(16, 24, 32);
    const Matrix *graph = &problem.level[0].matrix;
    Schedule levels = schedule_create(graph, request_for(SMOOTHER_LEVEL, 1));
    Schedule colors = schedule_create(graph, request_for(SMOOTHER_COLOR, 1));
    assert_int_equal(levels.stages, 15 + 2 * 23 + 4 * 31 + 1);
    assert_int_equal(colors.stages, 8);
    for (Row row = 0; row < problem.level[1].matrix.rows; row++) /* Injected rows come last. */
        assert_true(colors.position[problem.level[1].injected[row]] >= graph->rows / 8 * 7);
    static const int ORDER[] = {7, 6, 5, 1, 2, 3, 4, 0};
    for (int turn = 0; turn < 8; turn++) {
        const Point point = {ORDER[turn] % 2, ORDER[turn] / 2 % 2, ORDER[turn] / 4};
        const Row row = box_row(&problem.level[0].box, point);
        assert_int_equal(colors.position[row] / (graph->rows / 8), turn);
    }
    schedule_destroy(&levels);
    schedule_destroy(&colors);
    test_problem_destroy(&problem);
}

static void blocks_take_their_colours_by_touches(void **state) {
    (void)state;
    static const int TOUCHES[] = {0, 2, 2, 4, 2, 4, 4, 8}, ORDER[] = {7, 6, 5, 3, 2, 1, 4, 0};
    int turn[8];
    color_turns(8, TOUCHES, TURNS_BY_TOUCHES, turn);
    for (int next = 0; next < 8; next++) assert_int_equal(turn[ORDER[next]], next);
}

static void a_block_ends_on_its_injected_row(void **state) {
    (void)state;
    Problem problem = box_problem(32, 24, 32);
    const ScheduleRequest request = tiled_request(&problem, SMOOTHER_BLOCK, 1, 0);
    Schedule blocks = schedule_create(&problem.level[0].matrix, request);
    assert_int_equal(blocks.block_size, 2);
    for (const Row *row = request.injected; row < request.injected + request.injected_count; row++)
        assert_int_equal(blocks.position[*row], blocks.position[*row + 1] + blocks.lanes);
    assert_true(blocks.position[0] >= blocks.length / 8 * 7);
    schedule_destroy(&blocks);
    test_problem_destroy(&problem);
}

static void tiles_keep_most_rows_cached_and_the_threads_even(void **state) {
    (void)state;
    Problem problem = box_problem(48, 96, 64);
    const Matrix *graph = &problem.level[0].matrix;
    for (int threads = 1; threads <= 8; threads *= 2) {
        Schedule tiled =
            schedule_create(graph, tiled_request(&problem, SMOOTHER_COLOR, threads, 4 << 20));
        Row cached = 0;
        for (int thread = 0, index = 0; thread < threads; thread++) {
            Row rows = 0;
            for (; index < tiled.first_piece[thread + 1]; index++) {
                rows += tiled.piece[index].bundles * tiled.lanes;
                cached +=
                    tiled.timing[index].stays_cached * tiled.piece[index].bundles * tiled.lanes;
            }
            assert_in_range(rows, 0.97 * graph->rows / threads, 1.03 * graph->rows / threads);
        }
        assert_true(cached > 0.9 * graph->rows);
        schedule_destroy(&tiled);
    }
    test_problem_destroy(&problem);
}

static int tiles_of(const Matrix *graph, ScheduleRequest request) {
    Schedule schedule = schedule_create(graph, request);
    const int tiles = schedule.tiles;
    assert_int_equal(schedule.outgrows_cache, request.cache < 1 << 30);
    schedule_destroy(&schedule);
    return tiles;
}

/* `strict` reads L again, so its tiles stay as they are. */
static void tiles_widen_where_the_lower_part_bypasses_the_cache(void **state) {
    (void)state;
    Problem problem = box_problem(48, 96, 64);
    const Matrix *graph = &problem.level[0].matrix;
    ScheduleRequest request = tiled_request(&problem, SMOOTHER_COLOR, 1, 4 << 20);
    assert_int_equal(tiles_of(graph, request), 4);
    request.can_bypass_cache = true;
    assert_int_equal(tiles_of(graph, request), 3);
    request.techniques &= ~(1U << TECHNIQUE_REUSED_SUMS);
    assert_int_equal(tiles_of(graph, request), 4);
    request.cache = 1 << 30;
    assert_int_equal(tiles_of(graph, request), 1);
    test_problem_destroy(&problem);
}

static void the_order_does_not_depend_on_the_threads_that_make_it(void **state) {
    (void)state;
    Problem problem = box_problem(24, 32, 40);
    const Matrix *graph = &problem.level[0].matrix;
    for (Smoother smoother = SMOOTHER_LEVEL; smoother <= SMOOTHER_COLOR; smoother++) {
        threads_set_count(1);
        Schedule alone = schedule_create(graph, tiled_request(&problem, smoother, 4, 1 << 18));
        threads_set_count(7);
        Schedule together = schedule_create(graph, tiled_request(&problem, smoother, 4, 1 << 18));
        assert_memory_equal(alone.position, together.position, graph->rows * sizeof(Row));
        schedule_destroy(&alone);
        schedule_destroy(&together);
    }
    test_problem_destroy(&problem);
}

static Smoother chosen(const Matrix *graph, ScheduleRequest request) {
    Schedule schedule = schedule_create(graph, request);
    schedule_destroy(&schedule);
    return schedule.smoother;
}

static double efficiency_of(const Matrix *graph, ScheduleRequest request) {
    Ordering ordering = {graph, texture_create(graph), request};
    Staging staging = choose_staging(&ordering);
    StageSizes sizes = stage_sizes_create(&staging);
    const double efficiency = sweep_efficiency(&sizes, graph->rows, request);
    stage_sizes_destroy(&sizes);
    staging_destroy(&staging);
    texture_destroy(&ordering.texture);
    return efficiency;
}

static void auto_leaves_natural_order_only_to_save_bytes_or_waits(void **state) {
    (void)state;
    Problem problem = box_problem(80, 80, 80);
    const Matrix *graph = &problem.level[0].matrix, *coarse = &problem.level[1].matrix;
    threads_set_count(2);
    const int64_t ample = 4 << 20, scant = 1 << 18, whole = 1 << 30;
    assert_int_equal(chosen(graph, tiled_request(&problem, SMOOTHER_AUTO, 1, ample)),
                     SMOOTHER_COLOR);
    assert_int_equal(chosen(graph, tiled_request(&problem, SMOOTHER_AUTO, 1, scant)),
                     SMOOTHER_LEVEL);
    assert_int_equal(chosen(graph, tiled_request(&problem, SMOOTHER_AUTO, 1, whole)),
                     SMOOTHER_LEVEL);
    assert_int_equal(chosen(graph, tiled_request(&problem, SMOOTHER_AUTO, 64, scant)),
                     SMOOTHER_COLOR);
    assert_true(efficiency_of(graph, request_for(SMOOTHER_AUTO, 128)) > 0.8);
    assert_true(efficiency_of(graph, request_for(SMOOTHER_LEVEL, 128)) < 0.4);

    /* Where the reference's residual stalls, the extra iterations outweigh what tiles save. */
    ScheduleRequest stalling = tiled_request(&problem, SMOOTHER_AUTO, 1, ample);
    stalling.global_rows = 384.0 * 384 * 384;
    assert_int_equal(chosen(graph, stalling), SMOOTHER_LEVEL);

    ScheduleRequest below = request_for(SMOOTHER_AUTO, 1);
    below.level = 1;
    assert_int_equal(chosen(coarse, below), SMOOTHER_LEVEL);
    below.finest_is_reordered = true;
    assert_int_equal(chosen(coarse, below), SMOOTHER_COLOR);
    test_problem_destroy(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_a_stage_never_depend_across_blocks),
        cmocka_unit_test(the_stencil_has_its_known_stages),
        cmocka_unit_test(blocks_take_their_colours_by_touches),
        cmocka_unit_test(tiles_widen_where_the_lower_part_bypasses_the_cache),
        cmocka_unit_test(a_block_ends_on_its_injected_row),
        cmocka_unit_test(tiles_keep_most_rows_cached_and_the_threads_even),
        cmocka_unit_test(the_order_does_not_depend_on_the_threads_that_make_it),
        cmocka_unit_test(auto_leaves_natural_order_only_to_save_bytes_or_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
