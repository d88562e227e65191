#include "base/method.h"

enum {
    KEEPS_ARITHMETIC = 1 << TECHNIQUE_TILING | 1 << TECHNIQUE_ZERO_GUESS,
    MATRIX_FREE = 1 << TECHNIQUE_ZERO_GUESS | 1 << TECHNIQUE_REUSED_SUMS |
                  1 << TECHNIQUE_INJECTED_RESIDUAL | 1 << TECHNIQUE_FUSED_DOTS,
    ALL = (1 << TECHNIQUES) - 1,
};

const KernelSet KERNEL_SET[KERNEL_SETS] = {
    [KERNELS_TUNED] = {STORAGE_SLICED, ALL},
    [KERNELS_STRICT] = {STORAGE_SLICED, KEEPS_ARITHMETIC},
    [KERNELS_REFERENCE] = {STORAGE_CSR, 0},
    [KERNELS_STENCIL] = {STORAGE_NONE, MATRIX_FREE},
};

const char *const KERNEL_SET_NAMES[KERNEL_SETS + 1] = {"tuned", "strict", "reference", "stencil"};

const char *const SMOOTHER_NAMES[SMOOTHERS + 1] = {"auto", "level", "block", "color"};

const char *const TECHNIQUE_NAMES[TECHNIQUES + 1] = {
    [TECHNIQUE_TILING] = "tiling",
    [TECHNIQUE_ZERO_GUESS] = "zero-guess",
    [TECHNIQUE_REUSED_SUMS] = "reused-sums",
    [TECHNIQUE_INJECTED_RESIDUAL] = "injected-residual",
    [TECHNIQUE_RESIDUAL_FROM_SUMS] = "residual-from-sums",
    [TECHNIQUE_FUSED_DOTS] = "fused-dots",
    [TECHNIQUE_SHORT_INDICES] = "short-indices",
};

Techniques techniques_of(const Method *method) {
    const Techniques kept = KERNEL_SET[method->kernels].techniques & ~method->without;
    /* L (f - x) takes f - x from the backward sweep that corrects a forward sweep from zero. */
    const bool has_sums = uses(kept, TECHNIQUE_ZERO_GUESS) && uses(kept, TECHNIQUE_REUSED_SUMS);
    return has_sums ? kept : kept & ~(1U << TECHNIQUE_RESIDUAL_FROM_SUMS);
}
