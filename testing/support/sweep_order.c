#include "sweep_order.h"

#include "base/memory.h"
#include "ordering/color_rule.h"
#include "ordering/schedule.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLORS = 256 };

typedef struct {
    int64_t turn;
    Row row;
} Visit;

static int by_turn(const void *first, const void *second) {
    const Visit *a = first, *b = second;
    return a->turn != b->turn ? (a->turn > b->turn) - (a->turn < b->turn) : a->row - b->row;
}

/* For each colour, the row's neighbours of that colour among the rows before `end`. */
static void count_colors(const Matrix *matrix, const Visit *visit, Row row, Row end, int *count) {
    memset(count, 0, MOST_COLORS * sizeof *count);
    for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
        if (matrix->column[entry] < end && matrix->column[entry] != row)
            count[visit[matrix->column[entry]].turn]++;
}

/* `coarse` is NULL on the coarsest level. */
static void order_by_color(const Matrix *matrix, const Level *coarse, Visit *visit) {
    int colors = 0, count[MOST_COLORS], touches[MOST_COLORS] = {0}, turn[MOST_COLORS];
    for (Row row = 0; row < matrix->rows; row++) {
        count_colors(matrix, visit, row, row, count);
        while (count[visit[row].turn]) visit[row].turn++;
        if (visit[row].turn == colors) colors++;
    }
    for (Row item = 0; item < (coarse ? coarse->matrix.rows : matrix->rows); item++) {
        if (!coarse && visit[item].turn != 0) continue;
        count_colors(matrix, visit, coarse ? coarse->injected[item] : item, matrix->rows, count);
        for (int color = 0; color < colors; color++)
            if (count[color] > touches[color]) touches[color] = count[color];
    }
    color_turns(colors, touches, TURNS_BY_NUMBER, turn);
    for (Row row = 0; row < matrix->rows; row++) visit[row].turn = turn[visit[row].turn];
}

/* On one thread and without tiles, positions ascend in the order of the sweep. */
static void order_by_block(const Matrix *matrix, const Level *coarse, Method method, int level,
                           Visit *visit) {
    Schedule schedule = schedule_create(
        matrix, (ScheduleRequest){SMOOTHER_BLOCK, level, VECTOR_GRAIN, 1, 1, method.block_size,
                                  method.colors, .injected = coarse ? coarse->injected : NULL,
                                  .injected_count = coarse ? coarse->matrix.rows : 0});
    for (Row row = 0; row < matrix->rows; row++) visit[row].turn = schedule.position[row];
    schedule_destroy(&schedule);
}

Row *sweep_order(const Backend *backend, Method method, TestProblem wanted, const Problem *problem,
                 int level, const Row *position) {
    const Level *own = &problem->level[level], *coarse = level + 1 < LEVELS ? own + 1 : NULL;
    const Matrix *matrix = &own->matrix;
    const Smoother smoother = backend->layout[level].smoother;
    Visit *visit = memory_allocate(matrix->rows, sizeof *visit);
    for (Row row = 0; row < matrix->rows; row++) {
        visit[row].row = row;
        if (wanted.turn)
            visit[row].turn = wanted.turn(&own->box, row);
        else if (smoother == SMOOTHER_BLOCK)
            visit[row].turn = position[row];
    }
    if (!wanted.turn && smoother == SMOOTHER_COLOR) order_by_color(matrix, coarse, visit);
    if (!wanted.turn && smoother == SMOOTHER_BLOCK && !backend->device->own_memory)
        order_by_block(matrix, coarse, method, level, visit);
    qsort(visit, matrix->rows, sizeof *visit, by_turn);
    Row *order = memory_allocate(matrix->rows, sizeof *order);
    for (Row index = 0; index < matrix->rows; index++) order[index] = visit[index].row;
    memory_release(visit);
    return order;
}
