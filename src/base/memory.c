#include "base/memory.h"

#include "base/failure.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LINE = 64,
    HUGE_PAGE = 2 << 20,
    /* From here on a block is mapped, which costs system calls but returns it on release. */
    MAPPED_BYTES = 256 << 10,
    /* Large blocks start at one of these many offsets into their first huge page. Otherwise item i
     * of every vector would compete for the same cache set. */
    STAGGERS = 61,
    STAGGER_BYTES = 17 * LINE,
};

/* Sits in the cache line before each block. */
typedef struct {
    char *base;
    size_t mapped; /* 0 for a block from the heap. */
    size_t bytes;
} Header;

static Header *header_of(const void *block) {
    return (Header *)((const char *)block - LINE);
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static __attribute__((noreturn)) void run_out(size_t bytes) {
    fatal("Out of memory while asking for %.3g GB more.", (double)bytes / 1e9);
}

static void *from_heap(size_t bytes) {
    void *base = NULL;
    if (posix_memalign(&base, LINE, LINE + bytes) != 0) run_out(bytes);
    char *block = memset((char *)base + LINE, 0, bytes);
    *header_of(block) = (Header){base, 0, bytes};
    return block;
}

static char *map(size_t bytes) {
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                -1, 0);
}

bool memory_could_allocate(size_t bytes) {
    char *trial = map(bytes);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

void *memory_reserve(size_t limit, size_t expected) {
    if (limit < MAPPED_BYTES) return from_heap(limit);
    const size_t alignment = expected >= HUGE_PAGE ? HUGE_PAGE : LINE;
    const size_t mapped = alignment + LINE + (size_t)STAGGERS * STAGGER_BYTES + limit;
    char *base = map(mapped);
    if (base == MAP_FAILED) run_out(limit);
    char *start = base + (round_up((uintptr_t)base, alignment) - (uintptr_t)base);
    char *block = start + LINE + (uintptr_t)start / HUGE_PAGE % STAGGERS * STAGGER_BYTES;
    if (alignment == HUGE_PAGE) madvise(start, (size_t)(block - start) + expected, MADV_HUGEPAGE);
    *header_of(block) = (Header){base, mapped, limit};
    return block;
}

void *memory_allocate(size_t count, size_t size) {
    return memory_reserve(count * size, count * size);
}

void *memory_resize(void *block, size_t bytes) {
    Header *header = header_of(block);
    if (bytes > header->bytes) {
        void *grown = memcpy(memory_reserve(bytes, header->bytes), block, header->bytes);
        memory_release(block);
        return grown;
    }
    header->bytes = bytes;
    const size_t kept =
        round_up((size_t)((char *)block - header->base) + bytes, (size_t)sysconf(_SC_PAGESIZE));
    if (kept < header->mapped) {
        munmap(header->base + kept, header->mapped - kept);
        header->mapped = kept;
    }
    return block;
}

/* Whole huge pages only, since splitting one would free nothing at once. */
void memory_discard(void *block, size_t bytes) {
    const size_t skipped = round_up((uintptr_t)block, HUGE_PAGE) - (uintptr_t)block;
    if (bytes > skipped)
        madvise((char *)block + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_DONTNEED);
}

void memory_release(void *block) {
    if (!block) return;
    const Header header = *header_of(block);
    if (header.mapped)
        munmap(header.base, header.mapped);
    else
        free(header.base);
}

size_t memory_bytes(const void *block) {
    return block ? header_of(block)->bytes : 0;
}
