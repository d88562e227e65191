/* One register of doubles. The build defines ISA, VECTOR_DOUBLES and perhaps HARDWARE_GATHER. */
#pragma once

#include "cpu/kernels.h"

#define JOIN(name, isa) name##_##isa
#define EXPANDED_JOIN(name, isa) JOIN(name, isa)
/* This compilation's own name for an exported table. */
#define FOR_THIS_ISA(name) EXPANDED_JOIN(name, ISA)

/* For the pieces of a kernel, whose constant arguments must fold away. */
#define INLINE static inline __attribute__((always_inline))

enum { WIDTH = VECTOR_DOUBLES };

typedef double Vector __attribute__((vector_size(WIDTH * sizeof(double))));
typedef double UnalignedVector
    __attribute__((vector_size(WIDTH * sizeof(double)), aligned(8), may_alias));

/* An initialiser whose lane i is `lane(i)`. */
#if VECTOR_DOUBLES == 8
#define LANES(lane) lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)
#elif VECTOR_DOUBLES == 4
#define LANES(lane) lane(0), lane(1), lane(2), lane(3)
#else
#define LANES(lane) lane(0), lane(1)
#endif

INLINE Vector load(const double *from) {
    return *(const UnalignedVector *)from;
}

INLINE void store(double *to, Vector vector) {
    *(UnalignedVector *)to = vector;
}

/* Lane i takes lane i - distance, which may lie in the vector before or after: `beside`. */
INLINE Vector shifted(Vector vector, int distance, Vector beside) {
#define SOURCE(lane) (((lane)-distance) & (2 * WIDTH - 1))
#ifdef __clang__ /* Its shuffle takes only literal indices. */
#define PICKED(lane) (SOURCE(lane) < WIDTH ? vector : beside)[SOURCE(lane) % WIDTH]
    return (Vector){LANES(PICKED)};
#else
    typedef int64_t Indices __attribute__((vector_size(sizeof(Vector))));
    return __builtin_shuffle(vector, beside, (Indices){LANES(SOURCE)});
#endif
}

INLINE double sum_of_lanes(Vector vector) {
    double sum = 0.0;
    for (int lane = 0; lane < WIDTH; lane++) sum += vector[lane];
    return sum;
}
