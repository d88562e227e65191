/* Which stage each block of rows belongs to: a schedule before it is laid out. */
#pragma once

#include "ordering/blocks.h"
#include "ordering/schedule.h"

typedef struct {
    Smoother smoother;
    Stretches blocks;
    int stages;
    int *stage; /* For each block. */
    Row *width; /* For each stage, its number of blocks. */
    Row *depth; /* For each stage, the rows in its longest block. */
    /* before[thread * stages + stage]: the stage's blocks in earlier threads' shares of all. */
    Row *before;
} Staging;

/* For a request whose smoother is not `auto`. */
Staging staging_create(const Matrix *graph, const Texture *texture, ScheduleRequest request);
void staging_destroy(Staging *staging);
