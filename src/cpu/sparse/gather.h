/* x[slot[lane]] for each lane of one register's part of a slot: the only code written for each
 * instruction set. */
#pragma once

#include "cpu/simd.h"

typedef int32_t WideIndex __attribute__((may_alias));

/* Loads bound the kernels that work in the cache, so indices are loaded a word at a time. */
typedef uint64_t IndexWord __attribute__((may_alias, aligned(2)));

INLINE size_t index_at(const void *indices, int lane, int bits) {
    const int per_word = 64 / bits, place = lane % per_word;
    const int shift =
        bits * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? per_word - 1 - place : place);
    return ((const IndexWord *)indices)[lane / per_word] >> shift & ((UINT64_C(1) << bits) - 1);
}

#if !defined(HARDWARE_GATHER)

#ifdef __AVX512F__
#include <immintrin.h>

/* A load that is broadcast under a mask is one instruction, and needs no shuffle. */
INLINE Vector load_lanes(const double *x, const void *slot, int part, int bits) {
    __m512d lanes = _mm512_set1_pd(x[index_at(slot, part * WIDTH, bits)]);
#pragma GCC unroll 8
    for (int lane = 1; lane < WIDTH; lane++) {
        const double value = x[index_at(slot, part * WIDTH + lane, bits)];
        lanes = _mm512_mask_mov_pd(lanes, (__mmask8)(1 << lane), _mm512_set1_pd(value));
    }
    return lanes;
}
#else
INLINE Vector load_lanes(const double *x, const void *slot, int part, int bits) {
#define LOADED(lane) x[index_at(slot, part * WIDTH + (lane), bits)]
    return (Vector){LANES(LOADED)};
}
#endif

INLINE Vector gather_narrow(const double *x, const uint16_t *slot, int part) {
    return load_lanes(x, slot, part, 16);
}

INLINE Vector gather_wide(const double *x, const WideIndex *slot, int part) {
    return load_lanes(x, slot, part, 32);
}

#elif defined(__aarch64__)
#include <arm_sve.h>

typedef svfloat64_t SizedVector __attribute__((arm_sve_vector_bits(64 * VECTOR_DOUBLES)));

INLINE Vector gather_narrow(const double *x, const uint16_t *slot, int part) {
    const svbool_t all = svptrue_b64();
    const SizedVector lanes = svld1_gather_index(all, x, svld1uh_u64(all, slot + part * WIDTH));
    return lanes;
}

INLINE Vector gather_wide(const double *x, const WideIndex *slot, int part) {
    const svbool_t all = svptrue_b64();
    const SizedVector lanes =
        svld1_gather_index(all, x, svld1sw_s64(all, (const int32_t *)slot + part * WIDTH));
    return lanes;
}

#elif VECTOR_DOUBLES == 8
#include <immintrin.h>

INLINE Vector gather_narrow(const double *x, const uint16_t *slot, int part) {
    return _mm512_i32gather_pd(
        _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(slot + part * WIDTH))), x, 8);
}

INLINE Vector gather_wide(const double *x, const WideIndex *slot, int part) {
    return _mm512_i32gather_pd(_mm256_loadu_si256((const void *)(slot + part * WIDTH)), x, 8);
}

#else
#include <immintrin.h>

INLINE Vector gather_narrow(const double *x, const uint16_t *slot, int part) {
    return _mm256_i32gather_pd(
        x, _mm_cvtepu16_epi32(_mm_loadl_epi64((const void *)(slot + part * WIDTH))), 8);
}

INLINE Vector gather_wide(const double *x, const WideIndex *slot, int part) {
    return _mm256_i32gather_pd(x, _mm_loadu_si128((const void *)(slot + part * WIDTH)), 8);
}

#endif
