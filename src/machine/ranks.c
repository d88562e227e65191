/* The group of all ranks. */
#include "machine/ranks.h"

int ranks_self(void) {
    return group_self(NULL);
}

int ranks_count(void) {
    return group_count(NULL);
}

void ranks_reduce(double *values, int count, Reduction reduction) {
    group_reduce(NULL, values, count, reduction);
}

int64_t ranks_total(int64_t value) {
    return group_total(NULL, value);
}

void ranks_broadcast(void *data, size_t bytes, int root) {
    group_broadcast(NULL, data, bytes, root);
}

bool all_accept(bool accepted, Refusal *refusal) {
    return group_accepts(NULL, accepted, refusal);
}
