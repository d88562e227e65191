/* Login and compute nodes differ, so the choice is made at start-up and not by the compiler.
 * The build defines WITH_AVX2 and its like for the families that it has compiled. */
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

#ifdef __aarch64__
#define BASELINE_NAME "neon"
#else
#define BASELINE_NAME "baseline"
#endif

#ifdef WITH_AVX2
DECLARE(avx2);
DECLARE(avx2_gather);

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

#ifdef WITH_AVX512
DECLARE(avx512);
DECLARE(avx512_gather);

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#endif

#ifdef WITH_SVE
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
#endif

/* The best first. Those after the baseline are taken only by name. */
static const InstructionSet SETS[] = {
#ifdef WITH_AVX512
    {"avx512", has_avx512, KERNELS(avx512), &sparse_kernels_avx512_gather},
#endif
#ifdef WITH_AVX2
    {"avx2", has_avx2, KERNELS(avx2), &sparse_kernels_avx2_gather},
#endif
#ifdef WITH_SVE
    {"sve512", has_sve512, KERNELS(sve512), NULL},
    {"sve256", has_sve256, KERNELS(sve256), NULL},
#endif
    {BASELINE_NAME, always, KERNELS(baseline), NULL},
#ifdef WITH_AVX512
    {"avx512_gather", has_avx512, KERNELS(avx512_gather), NULL},
#endif
#ifdef WITH_AVX2
    {"avx2_gather", has_avx2, KERNELS(avx2_gather), NULL},
#endif
};

const InstructionSet *instruction_set_at(int index) {
    for (size_t set = 0; set < sizeof SETS / sizeof *SETS; set++)
        if (SETS[set].is_supported() && index-- == 0) return &SETS[set];
    return NULL;
}

/* AMD's processors hold such a line in the second cache until its turn. Intel's hold it in the
 * first alone, and go to memory again if it is pushed out early. */
bool processor_can_bypass_cache(void) {
#ifdef WITH_AVX2
    return __builtin_cpu_is("amd") && has_avx2();
#else
    return false;
#endif
}
