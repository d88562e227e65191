#include "../support/test_problem.h"
#include "base/memory.h"
#include "machine/threads.h"
#include "ordering/choice.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Problem box_problem(int nx, int ny, int nz) {
    return test_problem_create(
        (TestProblem){TEST_STENCIL, .domain = {nx, ny, nz, 1, 1, 1, 0, 0, 0}});
}

static ScheduleRequest request_for(Smoother smoother, int threads) {
    return (ScheduleRequest){smoother, .lanes = 8, .threads = threads, .workers = threads};
}

/* Which stage each row is in, and which lane of which bundle. */
typedef struct {
    int stage;
    Row block;
} Seat;

static Seat *seats_of(const Schedule *schedule, Row rows) {
    Seat *seat = memory_allocate(rows, sizeof *seat);
    const int lanes = schedule->lanes;
    Row position = 0, seated = 0;
    for (int index = 0; index < schedule->threads * schedule->stages; index++) {
        const Piece *piece = &schedule->piece[index];
        const Row first = piece->first_slice * lanes, bundle = piece->depth * lanes;
        assert_int_equal(first, position);
        for (; position < first + piece->bundles * bundle; position++) {
            const Row row = schedule->row[position];
            if (row < 0) continue;
            assert_int_equal(schedule->position[row], position);
            seat[row] = (Seat){index % schedule->stages,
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
            if (column >= row) continue;
            if (schedule.smoother == SMOOTHER_LEVEL)
                assert_true(seat[column].stage < seat[row].stage);
            if (seat[column].stage == seat[row].stage)
                assert_int_equal(seat[column].block, seat[row].block);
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
        ScheduleRequest request = request_for(seed / 2 % 4, 1 + seed % 7);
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
    schedule_destroy(&levels);
    schedule_destroy(&colors);
    test_problem_destroy(&problem);
}

static void the_order_does_not_depend_on_the_threads_that_make_it(void **state) {
    (void)state;
    Problem problem = box_problem(24, 32, 40);
    const Matrix *graph = &problem.level[0].matrix;
    for (Smoother smoother = SMOOTHER_LEVEL; smoother <= SMOOTHER_COLOR; smoother++) {
        threads_set_count(1);
        Schedule alone = schedule_create(graph, request_for(smoother, 4));
        threads_set_count(7);
        Schedule together = schedule_create(graph, request_for(smoother, 4));
        assert_memory_equal(alone.position, together.position, graph->rows * sizeof(Row));
        schedule_destroy(&alone);
        schedule_destroy(&together);
    }
    test_problem_destroy(&problem);
}

static void auto_leaves_natural_order_only_when_threads_would_idle(void **state) {
    (void)state;
    Problem problem = box_problem(104, 104, 104);
    const Matrix *graph = &problem.level[0].matrix;
    threads_set_count(2);
    Staging few = choose_staging(graph, request_for(SMOOTHER_AUTO, 2));
    Staging many = choose_staging(graph, request_for(SMOOTHER_AUTO, 128));
    assert_int_equal(few.smoother, SMOOTHER_LEVEL);
    assert_int_not_equal(many.smoother, SMOOTHER_LEVEL);
    assert_true(sweep_efficiency(&many, graph->rows, request_for(SMOOTHER_AUTO, 128)) > 0.8);
    assert_true(sweep_efficiency(&few, graph->rows, request_for(SMOOTHER_AUTO, 128)) < 0.4);
    staging_destroy(&few);
    staging_destroy(&many);
    test_problem_destroy(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_a_stage_never_depend_across_blocks),
        cmocka_unit_test(the_stencil_has_its_known_stages),
        cmocka_unit_test(the_order_does_not_depend_on_the_threads_that_make_it),
        cmocka_unit_test(auto_leaves_natural_order_only_when_threads_would_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
