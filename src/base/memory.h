/* Host memory. Running out of it is fatal, so no function here returns NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the system would grant this much address space now. It takes none. */
bool memory_could_allocate(size_t bytes);

/* Zeroed and aligned to a cache line. Large blocks ask for huge pages and stay untouched, so that
 * each page lands near the thread that first writes it. */
void *memory_allocate(size_t count, size_t size);

/* A block of `limit` bytes, of which about `expected` will be written. The rest costs only
 * address space. */
void *memory_reserve(size_t limit, size_t expected);

/* Keeps the contents that still fit, and zeroes any new bytes. A block that grows moves. */
void *memory_resize(void *block, size_t bytes);

/* Says that a block's first `bytes` will not be read again, so that the system may reuse them. */
void memory_discard(void *block, size_t bytes);

/* Accepts NULL. */
void memory_release(void *block);

/* The bytes that a block was allocated or resized with; 0 for NULL. */
size_t memory_bytes(const void *block);
