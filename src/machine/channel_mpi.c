#include "machine/channel.h"

#include "base/memory.h"

#include <mpi.h>

struct Channel {
    MPI_Comm ranks; /* Its own, so that a receive posted ahead never takes another's message. */
    int peers;
    int turn; /* The inbox whose receives are posted. */
    double *inbox[2];
    MPI_Request *sends, *receives[2];
    MPI_Status *statuses;
};

Channel *channel_create(int peers, const int *rank, const Row *start, double *outbox,
                        double *const inbox[2]) {
    Channel *channel = memory_allocate(1, sizeof *channel);
    MPI_Comm_dup(MPI_COMM_WORLD, &channel->ranks);
    channel->peers = peers;
    channel->statuses = memory_allocate(peers, sizeof(MPI_Status));
    channel->sends = memory_allocate(peers, sizeof(MPI_Request));
    for (int peer = 0; peer < peers; peer++)
        MPI_Send_init(outbox + start[peer], start[peer + 1] - start[peer], MPI_DOUBLE, rank[peer],
                      0, channel->ranks, &channel->sends[peer]);
    for (int turn = 0; turn < 2; turn++) {
        channel->inbox[turn] = inbox[turn];
        channel->receives[turn] = memory_allocate(peers, sizeof(MPI_Request));
        for (int peer = 0; peer < peers; peer++)
            MPI_Recv_init(inbox[turn] + start[peer], start[peer + 1] - start[peer], MPI_DOUBLE,
                          rank[peer], 0, channel->ranks, &channel->receives[turn][peer]);
    }
    MPI_Startall(peers, channel->receives[0]);
    return channel;
}

static void free_requests(MPI_Request *requests, int count) {
    for (int index = 0; index < count; index++) MPI_Request_free(&requests[index]);
    memory_release(requests);
}

void channel_destroy(Channel *channel) {
    MPI_Request *posted = channel->receives[channel->turn];
    for (int peer = 0; peer < channel->peers; peer++) MPI_Cancel(&posted[peer]);
    MPI_Waitall(channel->peers, posted, channel->statuses);
    free_requests(channel->sends, channel->peers);
    free_requests(channel->receives[0], channel->peers);
    free_requests(channel->receives[1], channel->peers);
    MPI_Comm_free(&channel->ranks);
    memory_release(channel->statuses);
    memory_release(channel);
}

void channel_send(Channel *channel) {
    MPI_Startall(channel->peers, channel->sends);
    /* Most libraries move a large message only once its receiver has entered MPI. */
    int arrived = 0;
    MPI_Testall(channel->peers, channel->receives[channel->turn], &arrived, channel->statuses);
}

const double *channel_wait(Channel *channel) {
    const int turn = channel->turn;
    MPI_Waitall(channel->peers, channel->receives[turn], channel->statuses);
    channel->turn = 1 - turn;
    MPI_Startall(channel->peers, channel->receives[channel->turn]);
    MPI_Waitall(channel->peers, channel->sends, channel->statuses);
    return channel->inbox[turn];
}
