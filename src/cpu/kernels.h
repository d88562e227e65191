/* The kernels of the *_simd.c files, which are compiled once for each instruction set. Each does
 * one thread's part, and returns that part of its dot product. */
#pragma once

#include "cpu/sparse/slices.h"
#include "cpu/stencil/lines.h"
#include "machine/threads.h"

/* Ranges start and end on multiples of VECTOR_GRAIN, except for the end of a dot product's. */
typedef struct {
    double (*dot)(Range range, const double *x, const double *y);
    double (*subtract)(Range range, const double *y, double alpha, const double *x, double *w);
    void (*advance)(Range range, double alpha, double *x, double beta, const double *z, double *p);
} VectorKernels;

typedef struct {
    /* y = (L + D + U) x; returns x.y. */
    double (*multiply)(const Portion *portion, const double *diagonal, const double *x, double *y);
    /* Returns r.x if asked. */
    double (*sweep)(const Portion *portion, int thread, const Sweep *sweep);
    /* y[to[k]] = the row of item k times x, for the extract's items. A NULL list stands for k. */
    void (*apply)(const Extract *extract, const double *x, double *y, const Row *to);
} SparseKernels;

typedef struct {
    /* y = A x; returns x.y. */
    double (*multiply)(const Lattice *lattice, Lines lines, const double *x, double *y);
    /* Returns r.x from the backward half of a sweep that did not start from zero. */
    double (*relax)(const Relaxation *relaxation, Lines lines);
    /* coarse_r = r - A x at the injected points of these lines of the coarse lattice. */
    void (*restrict_residual)(const Lattice *fine, const Lattice *coarse, Lines lines,
                              const double *r, const double *x, double *coarse_r);
} StencilKernels;

typedef struct InstructionSet {
    const char *name;
    bool (*is_supported)(void);
    const VectorKernels *vectors;
    const SparseKernels *sparse;
    const StencilKernels *stencil;
    const SparseKernels *gathering; /* NULL, or `sparse` with the hardware's gather instruction. */
} InstructionSet;

/* Those that this processor runs, best first; NULL past the last. */
const InstructionSet *instruction_set_at(int index);

/* Whether a non-temporal prefetch is a safe way to keep a stream out of the last cache. */
bool processor_can_bypass_cache(void);
