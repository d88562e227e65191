#include "scan.cuh"

#include "launch.cuh"

namespace {

/* Numbers that one thread scans. More need fewer launches; fewer keep a warp's reads together. */
enum { GROUP = 16 };

/* Scans the groups' totals in `room`, then each group from its total. */
void scan_groups(Gpu *gpu, uint32_t *numbers, int64_t count, uint32_t *room) {
    const int64_t groups = groups_of(count, GROUP);
    if (groups > 1) {
        for_each(gpu, groups, [=] __device__(int64_t group) {
            uint32_t total = 0;
            for (int64_t k = group * GROUP; k < (group + 1) * GROUP && k < count; k++)
                total += numbers[k];
            room[group] = total;
        });
        scan_groups(gpu, room, groups, room + groups);
    }
    for_each(gpu, groups, [=] __device__(int64_t group) {
        uint32_t before = groups > 1 ? room[group] : 0;
        for (int64_t k = group * GROUP; k < (group + 1) * GROUP && k < count; k++) {
            const uint32_t number = numbers[k];
            numbers[k] = before;
            before += number;
        }
    });
}

} // namespace

uint32_t exclusive_scan(Gpu *gpu, uint32_t *numbers, int64_t count) {
    const Owned<uint32_t> room = allocate<uint32_t>(gpu, 2 * groups_of(count, GROUP));
    scan_groups(gpu, numbers, count, room.get());
    return download(gpu, &numbers[count - 1]);
}

Owned<Row> order_by_key(Gpu *gpu, Row count, const Row *key, int stride, Row range) {
    const Owned<uint32_t> ranks = allocate<uint32_t>(gpu, (size_t)range + 1);
    Owned<Row> result = allocate<Row>(gpu, count);
    uint32_t *rank = ranks.get();
    Row *order = result.get();
    for_each(gpu, count, [=] __device__(int64_t k) { rank[key[k * stride]] = 1; });
    if (exclusive_scan(gpu, rank, (int64_t)range + 1) != (uint32_t)count)
        fatal("The GPU lost rows while sorting them.");
    for_each(gpu, count, [=] __device__(int64_t k) { order[rank[key[k * stride]]] = (Row)k; });
    return result;
}
