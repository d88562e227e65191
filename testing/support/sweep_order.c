#include "sweep_order.h"

#include "base/memory.h"
#include "machine/threads.h"
#include "ordering/schedule.h"

#include <stdlib.h>

typedef struct {
    int64_t turn;
    Row row;
} Visit;

static int by_turn(const void *first, const void *second) {
    const Visit *a = first, *b = second;
    return a->turn != b->turn ? (a->turn > b->turn) - (a->turn < b->turn) : a->row - b->row;
}

/* Greedy colours, last to first. */
static void order_by_color(const Matrix *matrix, Visit *visit) {
    for (Row row = 0; row < matrix->rows; row++) {
        bool taken[MAX_ROW_ENTRIES + 1] = {false};
        for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            if (matrix->column[entry] < row) taken[-visit[matrix->column[entry]].turn] = true;
        for (visit[row].turn = 0; taken[-visit[row].turn];) visit[row].turn--;
    }
}

/* On the CPU, positions go thread by thread, so the stages have to come from the schedule. */
static void order_by_stage(const Matrix *matrix, Method method, int depth, Visit *visit) {
    const int threads = threads_count();
    Schedule schedule =
        schedule_create(matrix, (ScheduleRequest){SMOOTHER_BLOCK, depth, VECTOR_GRAIN, threads,
                                                  threads, method.block_size, method.colors});
    for (int index = 0; index < threads * schedule.stages; index++) {
        const Piece *piece = &schedule.piece[index];
        const Row *row = schedule.row + (size_t)piece->first_slice * schedule.lanes;
        for (Row at = 0; at < piece->bundles * piece->depth * schedule.lanes; at++)
            if (row[at] >= 0) visit[row[at]].turn = index % schedule.stages;
    }
    schedule_destroy(&schedule);
}

Row *sweep_order(const Backend *backend, Method method, TestProblem wanted, const Level *level,
                 int depth, const Row *position) {
    const Matrix *matrix = &level->matrix;
    const Smoother smoother = backend->layout[depth].smoother;
    Visit *visit = memory_allocate(matrix->rows, sizeof *visit);
    for (Row row = 0; row < matrix->rows; row++) {
        visit[row].row = row;
        if (wanted.turn)
            visit[row].turn = wanted.turn(&level->box, row);
        else if (smoother == SMOOTHER_BLOCK)
            visit[row].turn = position[row];
    }
    if (!wanted.turn && smoother == SMOOTHER_COLOR) order_by_color(matrix, visit);
    if (!wanted.turn && smoother == SMOOTHER_BLOCK && !backend->device->own_memory)
        order_by_stage(matrix, method, depth, visit);
    qsort(visit, matrix->rows, sizeof *visit, by_turn);
    Row *order = memory_allocate(matrix->rows, sizeof *order);
    for (Row index = 0; index < matrix->rows; index++) order[index] = visit[index].row;
    memory_release(visit);
    return order;
}
