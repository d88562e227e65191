#pragma once

#include "base/types.h"

enum { MAX_ROW_ENTRIES = 32 };

/* A rank's rows in compressed sparse row form. Columns from `rows` on are the halo's. Each row
 * holds its diagonal and at most MAX_ROW_ENTRIES entries, in any order. The structure is
 * symmetric. */
typedef struct {
    Row rows;
    Offset *start; /* rows + 1 items; NULL if the matrix is not stored. */
    Row *column;
    double *value;
} Matrix;
