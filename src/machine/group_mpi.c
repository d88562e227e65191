#include "machine/group_mpi.h"

Group group_create(MPI_Comm ranks) {
    Group group = {MPI_COMM_NULL, MPI_SUCCESS};
    if (group_note(&group, MPI_Comm_dup(ranks, &group.ranks)))
        group_note(&group, MPI_Comm_set_errhandler(group.ranks, MPI_ERRORS_RETURN));
    else
        group.ranks = MPI_COMM_NULL;
    return group;
}

void group_destroy(Group *group) {
    if (group->ranks != MPI_COMM_NULL) MPI_Comm_free(&group->ranks);
}

MPI_Comm group_communicator(const Group *group) {
    return group ? group->ranks : MPI_COMM_WORLD;
}

bool group_has_failed(const Group *group) {
    return group && group->error != MPI_SUCCESS;
}

bool group_note(Group *group, int result) {
    if (group && group->error == MPI_SUCCESS) group->error = result;
    return !group_has_failed(group);
}

bool group_is_sound(const Group *group, Refusal *refusal) {
    if (!group_has_failed(group)) return true;
    char words[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(group->error, words, &length);
    return refuse(refusal, "An MPI call failed: %s.", words);
}

int group_self(const Group *group) {
    int self = 0;
    MPI_Comm_rank(group_communicator(group), &self);
    return self;
}

int group_count(const Group *group) {
    int count = 0;
    MPI_Comm_size(group_communicator(group), &count);
    return count;
}

static void combine(Group *group, void *values, int count, MPI_Datatype type, MPI_Op operation) {
    if (group_has_failed(group)) return;
    group_note(group, MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation,
                                    group_communicator(group)));
}

void group_reduce(Group *group, double *values, int count, Reduction reduction) {
    const MPI_Op operation[] = {
        [REDUCE_SUM] = MPI_SUM, [REDUCE_MIN] = MPI_MIN, [REDUCE_MAX] = MPI_MAX};
    combine(group, values, count, MPI_DOUBLE, operation[reduction]);
}

void group_add(Group *group, uint64_t *values, int count) {
    combine(group, values, count, MPI_UINT64_T, MPI_SUM);
}

int64_t group_total(Group *group, int64_t value) {
    combine(group, &value, 1, MPI_INT64_T, MPI_SUM);
    return value;
}

int64_t group_total_before(Group *group, int64_t value) {
    int64_t through = value;
    if (group_has_failed(group)) return 0;
    group_note(group,
               MPI_Scan(&value, &through, 1, MPI_INT64_T, MPI_SUM, group_communicator(group)));
    return through - value;
}

void group_broadcast(Group *group, void *data, size_t bytes, int root) {
    if (group_has_failed(group)) return;
    group_note(group, MPI_Bcast(data, (int)bytes, MPI_BYTE, root, group_communicator(group)));
}
