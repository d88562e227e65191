#include "scan.cuh"

#include "launch.cuh"

namespace {

/* A block scans THREADS runs of RUN numbers. Larger blocks need fewer launches. */
enum { THREADS = 128, RUN = 32, PER_BLOCK = THREADS * RUN };

/* Either writes each block's total, or scans each block's numbers from its entry in `totals`, which
 * by then are scanned themselves. A lone block has no totals. */
struct ScanBlocks {
    uint32_t *numbers;
    int64_t count;
    uint32_t *totals;
    bool writes_totals;

    struct Shared {
        uint32_t number[THREADS][RUN + 1]; /* The spare column avoids bank conflicts. */
        uint32_t before[THREADS];
    };

    /* Calls visit(number, run, place) for a thread's numbers. A warp's places are consecutive. */
    template <typename Visit>
    __device__ void stride(Shared &shared, int thread, Visit visit) const {
        for (int k = thread; k < PER_BLOCK; k += THREADS)
            visit(shared.number[k / RUN][k % RUN], k / RUN, (int64_t)blockIdx.x * PER_BLOCK + k);
    }

    __device__ static uint32_t scan(uint32_t *list, int length, uint32_t sum) {
        for (int k = 0; k < length; k++) {
            const uint32_t number = list[k];
            list[k] = sum;
            sum += number;
        }
        return sum;
    }

    __device__ void operator()(Block &block) const {
        Shared &shared = block.shared<Shared>();
        block.phase([&](int thread) {
            stride(shared, thread, [&](uint32_t &number, int, int64_t place) {
                number = place < count ? numbers[place] : 0;
            });
        });
        block.phase([&](int run) { shared.before[run] = scan(shared.number[run], RUN, 0); });
        block.phase([&](int thread) {
            if (thread != 0) return;
            if (writes_totals)
                totals[blockIdx.x] = scan(shared.before, THREADS, 0);
            else
                scan(shared.before, THREADS, totals ? totals[blockIdx.x] : 0);
        });
        if (writes_totals) return;
        block.phase([&](int thread) {
            stride(shared, thread, [&](uint32_t &number, int run, int64_t place) {
                if (place < count) numbers[place] = shared.before[run] + number;
            });
        });
    }
};

void scan_in_place(Gpu *gpu, uint32_t *numbers, int64_t count) {
    const int64_t blocks = groups_of(count, PER_BLOCK);
    Owned<uint32_t> totals;
    if (blocks > 1) {
        totals = allocate_unset<uint32_t>(gpu, blocks);
        for_each_block(gpu, blocks, THREADS, ScanBlocks{numbers, count, totals.get(), true});
        scan_in_place(gpu, totals.get(), blocks);
    }
    for_each_block(gpu, blocks, THREADS, ScanBlocks{numbers, count, totals.get(), false});
}

} // namespace

uint32_t exclusive_scan(Gpu *gpu, uint32_t *numbers, int64_t count) {
    scan_in_place(gpu, numbers, count);
    return download(gpu, &numbers[count - 1]);
}

Owned<Row> order_by_key(Gpu *gpu, Row count, const Row *key, int stride, Row range) {
    const Owned<uint32_t> ranks = allocate<uint32_t>(gpu, (size_t)range + 1);
    Owned<Row> result = allocate_unset<Row>(gpu, count);
    uint32_t *rank = ranks.get();
    Row *order = result.get();
    for_each(gpu, count, [=] __device__(int64_t k) { rank[key[k * stride]] = 1; });
    if (exclusive_scan(gpu, rank, (int64_t)range + 1) != (uint32_t)count)
        fatal("The GPU lost rows while sorting them.");
    for_each(gpu, count, [=] __device__(int64_t k) { order[rank[key[k * stride]]] = (Row)k; });
    return result;
}
