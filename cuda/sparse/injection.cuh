/* A level's injected rows, in the order of their positions there. */
#pragma once

#include "sparse/color.cuh"
#include "sparse/pack.cuh"

struct Injection {
    Row count;
    Owned<Row> fine;   /* Their positions on this level. */
    Owned<Row> coarse; /* Their rows on the coarser level, for the caller to renumber. */
    /* Their entries, where the residual is formed at these rows alone. U is needed only for
     * r - A x. */
    Packed lower, upper;
};

/* `injected` has a row of `matrix` for each coarser row, and `layout` is the matrix's. */
Injection injection_create(Gpu *gpu, Matrix matrix, RowList injected, const Layout *layout,
                           Techniques techniques);

/* Its memory, if the injected rows have this many entries off the diagonal. */
double injection_predict_bytes(double count, double entries, const SmootherTraits *smoother,
                               Techniques techniques);
