/* MPI's default error handler ends the job, so no call's result is checked. */
#include "machine/ranks.h"

#include "base/memory.h"

#include <mpi.h>
#include <stdlib.h>

struct Node {
    MPI_Comm ranks;
    int self, count;
};

void ranks_start(int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
}

void ranks_stop(void) {
    MPI_Finalize();
}

void ranks_abort(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
    _Exit(status);
}

bool ranks_use_mpi(void) {
    return true;
}

int ranks_with_largest(double value) {
    struct {
        double value;
        int rank;
    } largest = {value, ranks_self()};
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    return largest.rank;
}

void ranks_barrier(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}

Node *node_create(void) {
    Node *node = memory_allocate(1, sizeof *node);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node->ranks);
    MPI_Comm_rank(node->ranks, &node->self);
    MPI_Comm_size(node->ranks, &node->count);
    return node;
}

void node_destroy(Node *node) {
    MPI_Comm_free(&node->ranks);
    memory_release(node);
}

int node_self(const Node *node) {
    return node->self;
}

int node_count(const Node *node) {
    return node->count;
}

void node_gather(const Node *node, const void *mine, size_t bytes, void *all) {
    MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, node->ranks);
}
