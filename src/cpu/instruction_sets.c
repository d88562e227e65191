/* Login and compute nodes differ, so the choice is made at start-up and not by the compiler. */
#include "cpu/kernels.h"

#define DECLARE(isa)                                                                               \
    extern const VectorKernels vector_kernels_##isa;                                               \
    extern const SparseKernels sparse_kernels_##isa;                                               \
    extern const StencilKernels stencil_kernels_##isa
#define KERNELS(isa) &vector_kernels_##isa, &sparse_kernels_##isa, &stencil_kernels_##isa

DECLARE(baseline);

static bool always(void) {
    return true;
}

#if defined(__x86_64__)
DECLARE(avx2);
DECLARE(avx2_gather);
DECLARE(avx512);
DECLARE(avx512_gather);

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}

static const InstructionSet SETS[] = {
    {"avx512", has_avx512, KERNELS(avx512), &sparse_kernels_avx512_gather},
    {"avx2", has_avx2, KERNELS(avx2), &sparse_kernels_avx2_gather},
    {"baseline", always, KERNELS(baseline), NULL},
    {"avx512_gather", has_avx512, KERNELS(avx512_gather), NULL},
    {"avx2_gather", has_avx2, KERNELS(avx2_gather), NULL},
};

#elif defined(__aarch64__)
#include <sys/prctl.h>

DECLARE(sve256);
DECLARE(sve512);

/* Code for a fixed vector length runs at that length only. At 128 bits, NEON does as well. */
static bool has_sve(int bits) {
    const int state = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
    return state >= 0 && 8 * (state & PR_SVE_VL_LEN_MASK) == bits;
}

static bool has_sve256(void) {
    return has_sve(256);
}

static bool has_sve512(void) {
    return has_sve(512);
}

static const InstructionSet SETS[] = {
    {"sve512", has_sve512, KERNELS(sve512), NULL},
    {"sve256", has_sve256, KERNELS(sve256), NULL},
    {"neon", always, KERNELS(baseline), NULL},
};

#else
static const InstructionSet SETS[] = {{"baseline", always, KERNELS(baseline), NULL}};
#endif

const InstructionSet *instruction_set_at(int index) {
    for (size_t set = 0; set < sizeof SETS / sizeof *SETS; set++)
        if (SETS[set].is_supported() && index-- == 0) return &SETS[set];
    return NULL;
}
