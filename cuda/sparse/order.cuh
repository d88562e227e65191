/* A level's schedule, with its permutation in the device's memory. See ordering/schedule.h: here
 * a slice has WARP lanes, and positions ascend in the order of the forward sweep. */
#pragma once

#include "sparse/color.cuh"

#include <vector>

struct Order {
    Owned<Row> position; /* For each row. */
    Owned<Row> row;      /* For each position; -1 for padding. */
    std::vector<Piece> stages;
};

/* Fills the layout, but for its traffic. Its `position` belongs to the result. */
Order order_create(Gpu *gpu, Matrix graph, RowList injected, const Method *method, int level,
                   Layout *layout);

/* Those of the smoother that a level gets. */
const SmootherTraits *order_traits(const Method *method, int level);

/* Layout.length on HPCG's graph. */
double order_predict_length(const Box *box, const Method *method, int level);
