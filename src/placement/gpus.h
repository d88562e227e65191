/* Sharing a node's GPUs among its ranks. Pure logic: all ranks work from the same views. */
#pragma once

#include "placement/placement.h"

enum { MAX_GPUS = 64 }; /* Of more than this, a rank considers only the first. */

/* The GPUs that one rank sees. */
typedef struct {
    int count;
    GpuIdentity gpu[MAX_GPUS];
    int distance[MAX_GPUS]; /* From the rank's cores; less is nearer. */
} GpuView;

/* Fills one share for each view. */
void share_gpus(const GpuView *view, int ranks, GpuShare *share);
