/* A standing exchange of doubles with a fixed set of other ranks. */
#pragma once

#include "base/types.h"
#include "machine/group.h"

typedef struct Channel Channel;

/* Peer i is sent the outbox's items from first_sent[i] up to first_sent[i + 1]. Its answer has the
 * like place in an inbox, by first_received. */
typedef struct {
    int peers;
    int *rank;
    Row *first_sent, *first_received;
} Routes;

/* Collective, also for a rank without peers. Answers arrive in the two inboxes by turns, so that
 * the next receives are always posted. The caller owns the buffers. */
Channel *channel_open(Group *group, const Routes *routes, double *outbox, double *const inbox[2]);
void channel_destroy(Channel *channel);

/* Starts sending the outbox. */
void channel_send(Channel *channel);

/* Completes the exchange and returns the inbox that holds the answers. It stays untouched until
 * the next call. */
const double *channel_wait(Channel *channel);
