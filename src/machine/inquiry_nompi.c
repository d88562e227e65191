#include "machine/inquiry.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

void *inquire_of_nodes(const Node *node, const void *mine, size_t bytes, int *count) {
    (void)node;
    *count = 1;
    return memcpy(memory_allocate(1, bytes), mine, bytes);
}

void inquire_library(char *text, size_t size) {
    snprintf(text, size, "none");
}
