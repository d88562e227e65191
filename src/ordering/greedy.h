/* Greedy colouring of blocks, which `color` and `block` share. */
#pragma once

#include "ordering/color_rule.h"
#include "ordering/labelling.h"

/* Which of the COLOR_WORD colours from `first` on a block's earlier neighbours have. */
static inline uint64_t colors_taken(const Labelling *labelling, Row begin, Row end, int first) {
    const Matrix *graph = labelling->ordering->graph;
    const Row *column = graph->column;
    uint64_t taken = 0;
    for (Offset entry = graph->start[begin], last = graph->start[end]; entry < last; entry++)
        if (column[entry] < begin)
            taken = color_take(taken, first, label_of(labelling, column[entry]));
    return taken;
}

/* A LabelRule. */
static inline int lowest_free_color(const Labelling *labelling, Row block, Row begin, Row end) {
    (void)block;
    for (int first = 0;; first += COLOR_WORD) {
        const int color = color_lowest_free(colors_taken(labelling, begin, end, first));
        if (color < COLOR_WORD) return first + color;
    }
}
