/* The user's choice of how to solve the problem, and the tables that describe the choices. */
#pragma once

#include "base/types.h"

typedef enum {
    KERNELS_TUNED,
    KERNELS_STRICT,
    KERNELS_REFERENCE,
    KERNELS_STENCIL,
    KERNEL_SETS
} Kernels;

/* ordering/smoothers.c has their traits. */
typedef enum { SMOOTHER_AUTO, SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_COLOR, SMOOTHERS } Smoother;

/* What --without can switch off. docs/rules.md gives each one's formula and precedent. */
typedef enum {
    TECHNIQUE_TILING,
    TECHNIQUE_ZERO_GUESS,
    TECHNIQUE_REUSED_SUMS,
    TECHNIQUE_INJECTED_RESIDUAL,
    TECHNIQUE_RESIDUAL_FROM_SUMS,
    TECHNIQUE_FUSED_DOTS,
    TECHNIQUE_SHORT_INDICES,
    TECHNIQUES
} Technique;

/* A set of them: bit t stands for technique t. */
typedef unsigned Techniques;

PORTABLE bool uses(Techniques techniques, Technique technique) {
    return techniques >> technique & 1;
}

enum { MAX_COLORS = 64 };

typedef struct {
    Kernels kernels;
    Smoother smoother[LEVELS];
    int block_size;     /* The most rows in a block; 0 to choose. */
    int colors;         /* The fewest colours for blocks, up to MAX_COLORS; 0 to choose. */
    Techniques without; /* Those of the kernel set's that the user switched off. */
    int64_t cache;      /* Bytes of cache that a CPU thread's tiles may fill; 0 to find out. */
} Method;

/* How a kernel set keeps the matrix, which decides its back end. */
typedef enum { STORAGE_SLICED, STORAGE_CSR, STORAGE_NONE } Storage;

typedef struct {
    Storage storage;
    Techniques techniques;
} KernelSet;

extern const KernelSet KERNEL_SET[KERNEL_SETS];

/* As the options spell them, in the order of their enums; then NULL. */
extern const char *const KERNEL_SET_NAMES[KERNEL_SETS + 1];
extern const char *const SMOOTHER_NAMES[SMOOTHERS + 1];
extern const char *const TECHNIQUE_NAMES[TECHNIQUES + 1];

/* The kernel set's techniques, less those switched off and those that build on them. */
Techniques techniques_of(const Method *method);
