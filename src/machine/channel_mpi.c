#include "machine/channel.h"

#include "base/memory.h"
#include "machine/group_mpi.h"

/* The three sets of standing requests: receives into each inbox, then the sends. */
enum { SENDS = 2, REQUEST_SETS };

struct Channel {
    Group *group;
    MPI_Comm ranks; /* Its own, so that a receive posted ahead never takes another's message. */
    int peers;
    int turn;    /* The inbox that the next answers go to. */
    bool posted; /* Its receives have started. */
    double *inbox[2];
    MPI_Request *requests[REQUEST_SETS];
    MPI_Status *statuses;
};

static bool start(Channel *channel, int set) {
    return !group_has_failed(channel->group) &&
           group_note(channel->group, MPI_Startall(channel->peers, channel->requests[set]));
}

static void complete(Channel *channel, int set) {
    if (group_has_failed(channel->group)) return;
    group_note(channel->group,
               MPI_Waitall(channel->peers, channel->requests[set], channel->statuses));
}

static void prepare_set(Channel *channel, const Routes *routes, int set, double *buffer) {
    const Row *first = set == SENDS ? routes->first_sent : routes->first_received;
    channel->requests[set] = memory_allocate(routes->peers, sizeof(MPI_Request));
    for (int peer = 0; peer < routes->peers; peer++) {
        MPI_Request *request = &channel->requests[set][peer];
        double *items = buffer + first[peer];
        const int count = first[peer + 1] - first[peer], rank = routes->rank[peer];
        *request = MPI_REQUEST_NULL;
        if (group_has_failed(channel->group)) continue;
        group_note(channel->group,
                   set == SENDS
                       ? MPI_Send_init(items, count, MPI_DOUBLE, rank, 0, channel->ranks, request)
                       : MPI_Recv_init(items, count, MPI_DOUBLE, rank, 0, channel->ranks, request));
    }
}

Channel *channel_open(Group *group, const Routes *routes, double *outbox, double *const inbox[2]) {
    Channel *channel = memory_allocate(1, sizeof *channel);
    *channel = (Channel){.group = group,
                         .peers = routes->peers,
                         .inbox = {inbox[0], inbox[1]},
                         .statuses = memory_allocate(routes->peers, sizeof(MPI_Status))};
    if (group_has_failed(group) ||
        !group_note(group, MPI_Comm_dup(group_communicator(group), &channel->ranks)))
        channel->ranks = MPI_COMM_NULL;
    for (int set = 0; set < REQUEST_SETS; set++)
        prepare_set(channel, routes, set, set == SENDS ? outbox : inbox[set]);
    channel->posted = start(channel, channel->turn);
    return channel;
}

void channel_destroy(Channel *channel) {
    if (channel->posted) {
        MPI_Request *receives = channel->requests[channel->turn];
        for (int peer = 0; peer < channel->peers; peer++) MPI_Cancel(&receives[peer]);
        MPI_Waitall(channel->peers, receives, channel->statuses);
    }
    for (int set = 0; set < REQUEST_SETS; set++) {
        MPI_Request *requests = channel->requests[set];
        for (int peer = 0; peer < channel->peers; peer++)
            if (requests[peer] != MPI_REQUEST_NULL) MPI_Request_free(&requests[peer]);
        memory_release(requests);
    }
    if (channel->ranks != MPI_COMM_NULL) MPI_Comm_free(&channel->ranks);
    memory_release(channel->statuses);
    memory_release(channel);
}

void channel_send(Channel *channel) {
    if (!start(channel, SENDS)) return;
    /* Most libraries move a large message only once its receiver has entered MPI. */
    int arrived = 0;
    group_note(channel->group, MPI_Testall(channel->peers, channel->requests[channel->turn],
                                           &arrived, channel->statuses));
    channel->posted = !arrived;
}

const double *channel_wait(Channel *channel) {
    const int turn = channel->turn;
    complete(channel, turn);
    if (!group_has_failed(channel->group)) {
        channel->turn = 1 - turn;
        channel->posted = start(channel, channel->turn);
    }
    complete(channel, SENDS);
    return channel->inbox[turn];
}
