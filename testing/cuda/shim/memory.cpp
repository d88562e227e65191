/* Device memory is one mapping, which is closed to the host except while queued work runs. */
#include "state.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

namespace {

/* Addresses are never reused, so a stale pointer stays wrong. */
constexpr size_t ADDRESS_SPACE = (size_t)1 << 37, PAGE = 4096, GARBAGE = 0xff;

struct Blocks : std::map<const char *, size_t> {
    bool hold(const void *start, size_t bytes) const {
        auto next = upper_bound((const char *)start);
        return next != begin() && (const char *)start + bytes <= (--next)->first + next->second;
    }
};

void protect_pages(char *start, size_t bytes, int protection) {
    if (mprotect(start, bytes, protection) == 0) return;
    perror("The shim cannot protect device memory");
    abort();
}

struct Memory {
    char *start = (char *)mmap(nullptr, ADDRESS_SPACE, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    size_t used = PAGE, live = 0, capacity = (size_t)shim::setting("SHIM_MEMORY_MB", 4096) << 20;
    Blocks device, pinned;
    int accesses = 0;

    bool contains(const void *address) const {
        return (uintptr_t)address - (uintptr_t)start < ADDRESS_SPACE;
    }
    void protect(int protection) const {
        char *first = device.empty() ? start + used : (char *)device.begin()->first;
        protect_pages(first, start + used - first, protection);
    }
};

Memory &memory() {
    static Memory instance;
    return instance;
}

/* A block's pages, and one more to overrun into. */
size_t span_of(size_t bytes) {
    return (bytes / PAGE + 2) * PAGE;
}

bool is_readable(void *address) {
    char byte;
    const iovec local = {&byte, 1}, remote = {address, 1};
    return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == 1;
}

} // namespace

shim::Access::Access() {
    if (memory().accesses++ == 0) memory().protect(PROT_READ | PROT_WRITE);
}

shim::Access::~Access() {
    if (--memory().accesses == 0) memory().protect(PROT_NONE);
}

bool shim::is_on_device(const void *address) {
    return memory().contains(address);
}

bool shim::holds_host_pointer(const void *argument, size_t bytes) {
    /* Below this, pairs of small integers would too often pass for addresses. */
    constexpr uintptr_t LOWEST = (uintptr_t)0x5000 << 32, HIGHEST = (uintptr_t)1 << 48;
    for (size_t at = 0; at + sizeof(void *) <= bytes; at += sizeof(void *)) {
        void *word;
        memcpy(&word, (const char *)argument + at, sizeof word);
        if ((uintptr_t)word >= LOWEST && (uintptr_t)word < HIGHEST && !memory().contains(word) &&
            is_readable(word))
            return true;
    }
    return false;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    *total = memory().capacity;
    *free = memory().capacity - memory().live;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **block, size_t bytes) {
    Memory &all = memory();
    const size_t span = span_of(bytes);
    if (shim::is_capturing()) return cudaErrorStreamCaptureUnsupported;
    if (all.live + bytes > all.capacity || all.used + span > ADDRESS_SPACE)
        return cudaErrorMemoryAllocation;
    char *start = all.start + all.used;
    shim::counts.allocations++;
    all.used += span;
    all.live += bytes;
    all.device[start] = bytes;
    protect_pages(start, span, PROT_READ | PROT_WRITE);
    memset(start, GARBAGE, span);
    protect_pages(start, span, PROT_NONE);
    ASAN_POISON_MEMORY_REGION(start + bytes, span - bytes);
    *block = start;
    return cudaSuccess;
}

cudaError_t cudaFree(void *block) {
    if (shim::is_capturing()) return cudaErrorStreamCaptureUnsupported;
    const auto entry = memory().device.extract((char *)block);
    if (!entry) return cudaErrorInvalidValue;
    memory().live -= entry.mapped();
    madvise(block, span_of(entry.mapped()), MADV_DONTNEED);
    ASAN_POISON_MEMORY_REGION(block, entry.mapped());
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **block, size_t bytes) {
    if (shim::is_capturing()) return cudaErrorStreamCaptureUnsupported;
    *block = memset(malloc(bytes), GARBAGE, bytes);
    memory().pinned[(char *)*block] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *block) {
    if (!memory().pinned.erase((char *)block)) return cudaErrorInvalidValue;
    free(block);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *target, int value, size_t bytes, cudaStream_t stream) {
    if (!memory().device.hold(target, bytes)) return cudaErrorInvalidValue;
    shim::counts.memsets++;
    return shim::enqueue(stream, [=] { memset(target, value, bytes); });
}

/* Even pageable memory is read and written late: CUDA promises no more than that. */
cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const auto suits = [&](const void *address, bool on_host) {
        return on_host ? !memory().contains(address) : memory().device.hold(address, bytes);
    };
    if (!suits(target, kind == cudaMemcpyDeviceToHost) ||
        !suits(source, kind == cudaMemcpyHostToDevice))
        return cudaErrorInvalidValue;
    if (kind != cudaMemcpyDeviceToDevice) {
        const void *on_host = kind == cudaMemcpyDeviceToHost ? target : source;
        if (shim::is_capturing() && !memory().pinned.hold(on_host, bytes))
            return cudaErrorStreamCaptureUnsupported;
        shim::counts.host_copies++;
    }
    return shim::enqueue(stream, [=] { memcpy(target, source, bytes); });
}
