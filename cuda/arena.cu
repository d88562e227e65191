#include "arena.cuh"

#include "gpu.cuh"

#include <algorithm>

namespace {

/* As cudaMalloc() aligns, so that a warp's accesses start on a line. */
constexpr size_t ALIGNMENT = 256;
/* A new region is at least this part of what is held. More saves calls; less wastes less. */
constexpr double GROWTH = 1.0 / 16;
/* The gaps that suit no later block, as a part of the blocks' bytes. */
constexpr double TYPICAL_GAPS = 0.05;

size_t aligned(size_t bytes) {
    return groups_of(bytes, ALIGNMENT) * ALIGNMENT;
}

} // namespace

double Arena::predict_bytes(double block_bytes) {
    return block_bytes * (1.0 + GROWTH + TYPICAL_GAPS);
}

char *Arena::add_region(size_t bytes) {
    void *region = nullptr;
    const cudaError_t status = cudaMalloc(&region, bytes);
    if (status == cudaErrorMemoryAllocation) return nullptr;
    check(status, "allocating memory");
    regions[(char *)region] = bytes;
    held_bytes += bytes;
    peak_bytes = std::max(peak_bytes, held_bytes);
    return (char *)region;
}

void Arena::drop_region(char *region) {
    check(cudaStreamSynchronize(stream), "running kernels");
    check(cudaFree(region), "releasing memory");
    held_bytes -= regions.extract(region).mapped();
}

void Arena::drop_idle_regions() {
    for (auto gap = gaps.begin(); gap != gaps.end();) {
        const Span span = gap->second;
        const bool is_idle = span.bytes == regions[span.region];
        gap = is_idle ? gaps.erase(gap) : std::next(gap);
        if (is_idle) drop_region(span.region);
    }
}

Arena::Gaps::iterator Arena::smallest_gap(size_t bytes) {
    auto best = gaps.end();
    for (auto gap = gaps.begin(); gap != gaps.end(); ++gap)
        if (gap->second.bytes >= bytes &&
            (best == gaps.end() || gap->second.bytes < best->second.bytes))
            best = gap;
    return best;
}

/* On a GPU that is nearly full, it gives back what it can and asks for no more than it needs. */
Arena::Gaps::iterator Arena::grow(size_t bytes) {
    char *region = add_region(std::max(bytes, aligned((size_t)(GROWTH * (double)held_bytes))));
    if (!region) {
        drop_idle_regions();
        region = add_region(bytes);
    }
    return region ? gaps.insert({region, {region, regions[region]}}).first : gaps.end();
}

void Arena::join_with_next(Gaps::iterator gap) {
    const auto next = gaps.find(gap->first + gap->second.bytes);
    if (next == gaps.end() || next->second.region != gap->second.region) return;
    gap->second.bytes += next->second.bytes;
    gaps.erase(next);
}

void *Arena::take(size_t bytes, bool apart) {
    if (apart || keeps_blocks_apart) {
        char *region = add_region(bytes);
        if (region) leases[region] = {{region, bytes}, bytes, true};
        return region;
    }
    const size_t needed = aligned(bytes);
    auto gap = smallest_gap(needed);
    if (gap == gaps.end()) gap = grow(needed);
    if (gap == gaps.end()) return nullptr;
    const auto [block, span] = *gap;
    gaps.erase(gap);
    if (span.bytes > needed) gaps[block + needed] = {span.region, span.bytes - needed};
    leases[block] = {{span.region, needed}, bytes, false};
    return block;
}

size_t Arena::give_back(void *block) {
    const Lease lease = leases.extract((char *)block).mapped();
    if (lease.apart) {
        drop_region(lease.span.region);
    } else {
        const auto gap = gaps.insert({(char *)block, lease.span}).first;
        join_with_next(gap);
        if (gap != gaps.begin()) join_with_next(std::prev(gap));
    }
    if (leases.empty()) drop_idle_regions();
    return lease.wanted_bytes;
}
