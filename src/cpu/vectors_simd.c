#include "cpu/simd.h"

static double dot(Range range, const double *x, const double *y) {
    Vector sums = {0};
    int64_t i = range.begin;
    for (; i + WIDTH <= range.end; i += WIDTH) sums += load(x + i) * load(y + i);
    double sum = sum_of_lanes(sums);
    for (; i < range.end; i++) sum += x[i] * y[i];
    return sum;
}

static double subtract(Range range, const double *y, double alpha, const double *x, double *w) {
    Vector squares = {0};
    for (int64_t i = range.begin; i < range.end; i += WIDTH) {
        const Vector difference = load(y + i) - alpha * load(x + i);
        store(w + i, difference);
        squares += difference * difference;
    }
    return sum_of_lanes(squares);
}

static void advance(Range range, double alpha, double *x, double beta, const double *z, double *p) {
    for (int64_t i = range.begin; i < range.end; i += WIDTH) {
        const Vector direction = load(p + i);
        store(x + i, load(x + i) + alpha * direction);
        if (z) store(p + i, load(z + i) + beta * direction);
    }
}

const VectorKernels FOR_THIS_ISA(vector_kernels) = {dot, subtract, advance};
