/* The user's choice of how to solve the problem. */
#pragma once

#include "types.h"

typedef enum { KERNELS_TUNED, KERNELS_STRICT, KERNELS_REFERENCE, KERNELS_STENCIL } Kernels;
typedef enum { SMOOTHER_AUTO, SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_COLOR } Smoother;

enum { MAX_COLORS = 64 };

typedef struct {
    Kernels kernels;
    Smoother smoother[LEVELS];
    int block_size; /* The most rows in a block; 0 to choose. */
    int colors;     /* The fewest colours for blocks, up to MAX_COLORS; 0 to choose. */
} Method;

/* The techniques that `tuned` uses and `strict` does not. */
typedef struct {
    bool reused_sums;       /* The backward sweep reuses the forward sweep's sums. */
    bool injected_residual; /* The residual is computed only at the injected rows. */
    bool fused_dots;        /* Dot products ride on neighbouring passes. */
    bool short_indices;     /* A column is a 16-bit offset where that fits. */
} Techniques;

PORTABLE Techniques techniques_of(Kernels kernels) {
    const bool on = kernels == KERNELS_TUNED || kernels == KERNELS_STENCIL;
    const Techniques techniques = {on, on, on, on && kernels != KERNELS_STENCIL};
    return techniques;
}
