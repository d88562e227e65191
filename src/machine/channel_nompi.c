/* A single rank has no peers, so it never opens a channel. */
#include "machine/channel.h"

#include "base/failure.h"

static __attribute__((noreturn)) void fail_without_mpi(void) {
    fatal("A build without MPI cannot exchange a halo.");
}

Channel *channel_open(Group *group, const Routes *routes, double *outbox, double *const inbox[2]) {
    (void)group, (void)routes, (void)outbox, (void)inbox;
    fail_without_mpi();
}

void channel_destroy(Channel *channel) {
    (void)channel;
    fail_without_mpi();
}

void channel_send(Channel *channel) {
    (void)channel;
    fail_without_mpi();
}

const double *channel_wait(Channel *channel) {
    (void)channel;
    fail_without_mpi();
}
