#include "machine/group.h"

int group_self(const Group *group) {
    (void)group;
    return 0;
}

int group_count(const Group *group) {
    (void)group;
    return 1;
}

bool group_is_sound(const Group *group, Refusal *refusal) {
    (void)group, (void)refusal;
    return true;
}

void group_reduce(Group *group, double *values, int count, Reduction reduction) {
    (void)group, (void)values, (void)count, (void)reduction;
}

void group_add(Group *group, uint64_t *values, int count) {
    (void)group, (void)values, (void)count;
}

int64_t group_total(Group *group, int64_t value) {
    (void)group;
    return value;
}

int64_t group_total_before(Group *group, int64_t value) {
    (void)group, (void)value;
    return 0;
}

void group_broadcast(Group *group, void *data, size_t bytes, int root) {
    (void)group, (void)data, (void)bytes, (void)root;
}
