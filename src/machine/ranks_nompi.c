#include "machine/ranks.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct Node {
    int self, count;
};

void ranks_start(int *argc, char ***argv) {
    (void)argc, (void)argv;
}

void ranks_stop(void) {}

void ranks_abort(int status) {
    _Exit(status);
}

bool ranks_use_mpi(void) {
    return false;
}

int ranks_with_largest(double value) {
    (void)value;
    return 0;
}

void ranks_barrier(void) {}

Node *node_create(void) {
    Node *node = memory_allocate(1, sizeof *node);
    *node = (Node){.self = 0, .count = 1};
    return node;
}

void node_destroy(Node *node) {
    memory_release(node);
}

int node_self(const Node *node) {
    return node->self;
}

int node_count(const Node *node) {
    return node->count;
}

void node_gather(const Node *node, const void *mine, size_t bytes, void *all) {
    memcpy(all, mine, bytes * (size_t)node->count);
}
