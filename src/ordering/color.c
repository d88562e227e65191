/* `color`: single rows in greedy colours, taken in the order of color_turns(). */
#include "ordering/greedy.h"
#include "ordering/smoothers.h"

#include "base/memory.h"
#include "machine/threads.h"

typedef struct {
    const Ordering *ordering;
    const Staging *colors;
    int *touches; /* For each thread, as color_turns() takes them. */
} Census;

static void count_touches(void *context, Team team) {
    const Census *census = context;
    const Matrix *graph = census->ordering->graph;
    const ScheduleRequest *request = &census->ordering->request;
    const int colors = census->colors->stages, *color = census->colors->stage;
    int *touches = census->touches + (size_t)team.self * colors;
    int *count = memory_allocate(colors, sizeof(int));
    const Range share = team_share(team, request->injected ? request->injected_count : graph->rows);
    for (Row item = (Row)share.begin; item < share.end; item++) {
        const Row row = request->injected ? request->injected[item] : item;
        if (!request->injected && color[row] != 0) continue;
        for (Offset entry = graph->start[row]; entry < graph->start[row + 1]; entry++) {
            const Row column = graph->column[entry];
            if (column != row && column < graph->rows) count[color[column]]++;
        }
        for (int other = 0; other < colors; other++) {
            if (count[other] > touches[other]) touches[other] = count[other];
            count[other] = 0;
        }
    }
    memory_release(count);
}

Staging stage_by_color(const Ordering *ordering) {
    const Row rows = ordering->graph->rows;
    Staging staging = staging_create(ordering, (Stretches){rows, NULL}, lowest_free_color);
    const size_t colors = staging.stages, counts = colors * threads_count();
    int *touches = memory_allocate(counts, sizeof(int));
    int *turn = memory_allocate(colors, sizeof(int));
    threads_run(count_touches, &(Census){ordering, &staging, touches});
    for (size_t count = colors; count < counts; count++)
        if (touches[count] > touches[count % colors]) touches[count % colors] = touches[count];
    color_turns(staging.stages, touches, TURNS_BY_NUMBER, turn);
    staging_reorder(&staging, rows, turn);
    memory_release(touches);
    memory_release(turn);
    return staging;
}
