/* `level`: a row's stage is its level in the dependency graph of the sequential sweep. */
#include "ordering/labelling.h"
#include "ordering/smoothers.h"

/* One more than the deepest earlier neighbour's. */
static int dependency_level(const Labelling *labelling, Row block, Row row, Row end) {
    (void)block, (void)end;
    const Matrix *graph = labelling->ordering->graph;
    int level = 0;
    for (Offset entry = graph->start[row], last = graph->start[row + 1]; entry < last; entry++) {
        if (graph->column[entry] >= row) continue;
        const int next = label_of(labelling, graph->column[entry]) + 1;
        level = next > level ? next : level;
    }
    return level;
}

Staging stage_by_level(const Ordering *ordering) {
    return staging_create(ordering, (Stretches){ordering->graph->rows, NULL}, dependency_level);
}
