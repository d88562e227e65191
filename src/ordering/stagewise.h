/* The sizes of a staging's stages. */
#pragma once

#include "ordering/staging.h"

typedef struct {
    int stages;
    Row *width; /* For each stage, its number of blocks. */
    Row *depth; /* For each stage, the rows in its longest block. */
    /* Each running thread counted an even share of the blocks. before[thread * stages + stage] is
     * how many of the stage's blocks lie in the shares before that thread's. */
    Row *before;
} StageSizes;

StageSizes stage_sizes_create(const Staging *staging);
void stage_sizes_destroy(StageSizes *sizes);
