#include "sparse/injection.cuh"

#include "launch.cuh"
#include "scan.cuh"

namespace {

/* map[list[k]], for each k. */
Owned<Row> look_up(Gpu *gpu, Row count, const Row *list, const Row *map) {
    Owned<Row> result = allocate_unset<Row>(gpu, count);
    Row *found = result.get();
    for_each(gpu, count, [=] __device__(int64_t k) { found[k] = map[list[k]]; });
    return result;
}

} // namespace

Injection injection_create(Gpu *gpu, Matrix matrix, RowList injected, const Layout *layout,
                           Techniques techniques) {
    const Row count = injected.count;
    const Owned<Row> unsorted = look_up(gpu, count, injected.row, layout->position);
    Injection injection = {.count = count,
                           .coarse = order_by_key(gpu, count, unsorted.get(), 1, layout->length)};
    injection.fine = look_up(gpu, count, injection.coarse.get(), unsorted.get());
    if (!uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)) return injection;

    const Owned<Row> rows = look_up(gpu, count, injection.coarse.get(), injected.row);
    injection.lower = pack(gpu, {matrix, layout->position, count, rows.get(), LOWER}, techniques);
    if (!uses(techniques, TECHNIQUE_RESIDUAL_FROM_SUMS))
        injection.upper =
            pack(gpu, {matrix, layout->position, count, rows.get(), UPPER}, techniques);
    return injection;
}

double injection_predict_bytes(double count, double entries, const SmootherTraits *smoother,
                               Techniques techniques) {
    const double lists = 2 * count * sizeof(Row);
    if (!uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)) return lists;
    if (!uses(techniques, TECHNIQUE_RESIDUAL_FROM_SUMS))
        return lists + pack_predict_bytes(2 * count, entries, techniques);
    /* A reordered sweep takes the injected rows last, so that all of their entries are in L. */
    const double in_lower = smoother->keeps_natural_order ? entries / 2 : entries;
    return lists + pack_predict_bytes(count, in_lower, techniques);
}
