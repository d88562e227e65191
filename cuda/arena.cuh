/* A GPU's memory, taken from the driver in a few large regions and handed out in blocks.
 *
 * cudaMalloc() is slow and cudaFree() waits for the GPU, while taking and returning a block costs
 * neither. A returned block can be handed out again at once, since all that uses blocks is queued
 * on one stream. */
#pragma once

#include <cstddef>
#include <cuda_runtime.h>
#include <map>

class Arena {
  public:
    cudaStream_t stream = nullptr; /* That one. */
    /* Each block is a region of its own, so that a sanitizer knows where it ends. */
    bool keeps_blocks_apart = false;
    size_t held_bytes = 0, peak_bytes = 0; /* In regions: now, and the most so far. */

    /* NULL if the GPU has no room. A block that is `apart` shares its region with no other. */
    void *take(size_t bytes, bool apart);
    /* Returns the block's bytes. With the last block, the driver gets everything back. */
    size_t give_back(void *block);

    /* The most that an arena holds when its blocks come to this. */
    static double predict_bytes(double block_bytes);

  private:
    struct Span {
        char *region;
        size_t bytes;
    };
    struct Lease {
        Span span;
        size_t wanted_bytes;
        bool apart;
    };
    using Gaps = std::map<char *, Span>;

    std::map<char *, size_t> regions;
    std::map<char *, Lease> leases;
    Gaps gaps; /* Two in one region never touch. */

    char *add_region(size_t bytes);
    void drop_region(char *region);
    void drop_idle_regions();
    Gaps::iterator smallest_gap(size_t bytes);
    Gaps::iterator grow(size_t bytes);
    void join_with_next(Gaps::iterator gap);
};
