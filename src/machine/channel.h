/* A standing exchange of doubles with a fixed set of other ranks. */
#pragma once

#include "base/types.h"

typedef struct Channel Channel;

/* Collective. Peer `i` is sent, and answers with, the items from start[i] to start[i + 1].
 * Answers arrive in the two inboxes by turns, so that the next receives are always posted.
 * The caller owns the buffers. */
Channel *channel_create(int peers, const int *rank, const Row *start, double *outbox,
                        double *const inbox[2]);
void channel_destroy(Channel *channel);

/* Starts sending the outbox. */
void channel_send(Channel *channel);

/* Completes the exchange and returns the inbox that holds the answers. It stays untouched until
 * the next call. */
const double *channel_wait(Channel *channel);
