/* x[index[lane]] for each lane: the only code written for each instruction set. */
#pragma once

#include "cpu/simd.h"

typedef int32_t WideIndex __attribute__((may_alias));

#if !defined(HARDWARE_GATHER)

#define INDEXED(lane) x[index[lane]]

INLINE Vector gather_narrow(const double *x, const uint16_t *index) {
    return (Vector){LANES(INDEXED)};
}

INLINE Vector gather_wide(const double *x, const WideIndex *index) {
    return (Vector){LANES(INDEXED)};
}

#elif defined(__aarch64__)
#include <arm_sve.h>

typedef svfloat64_t SizedVector __attribute__((arm_sve_vector_bits(64 * VECTOR_DOUBLES)));

INLINE Vector gather_narrow(const double *x, const uint16_t *index) {
    const svbool_t all = svptrue_b64();
    const SizedVector lanes = svld1_gather_index(all, x, svld1uh_u64(all, index));
    return lanes;
}

INLINE Vector gather_wide(const double *x, const WideIndex *index) {
    const svbool_t all = svptrue_b64();
    const SizedVector lanes = svld1_gather_index(all, x, svld1sw_s64(all, (const int32_t *)index));
    return lanes;
}

#elif VECTOR_DOUBLES == 8
#include <immintrin.h>

INLINE Vector gather_narrow(const double *x, const uint16_t *index) {
    return _mm512_i32gather_pd(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)index)), x, 8);
}

INLINE Vector gather_wide(const double *x, const WideIndex *index) {
    return _mm512_i32gather_pd(_mm256_loadu_si256((const void *)index), x, 8);
}

#else
#include <immintrin.h>

INLINE Vector gather_narrow(const double *x, const uint16_t *index) {
    return _mm256_i32gather_pd(x, _mm_cvtepu16_epi32(_mm_loadl_epi64((const void *)index)), 8);
}

INLINE Vector gather_wide(const double *x, const WideIndex *index) {
    return _mm256_i32gather_pd(x, _mm_loadu_si128((const void *)index), 8);
}

#endif
