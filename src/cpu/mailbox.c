#include "cpu/host.h"

#include "base/clock.h"
#include "base/memory.h"
#include "machine/channel.h"

struct Mailbox {
    Device *device;
    Channel *channel;
    Row sent_count;
    double *buffers; /* The outbox, then the two inboxes. */
};

Mailbox *cpu_mailbox_open(Device *device, const Halo *halo) {
    Mailbox *mailbox = memory_allocate(1, sizeof *mailbox);
    const size_t sent = halo->sent_count, received = halo->count;
    double *buffers = device->ops->allocate(device, sent + 2 * received, sizeof(double));
    double *const inbox[2] = {buffers + sent, buffers + sent + received};
    *mailbox = (Mailbox){device, channel_open(device->group, &halo->routes, buffers, inbox),
                         halo->sent_count, buffers};
    return mailbox;
}

void cpu_mailbox_close(Mailbox *mailbox) {
    channel_destroy(mailbox->channel);
    mailbox->device->ops->release(mailbox->device, mailbox->buffers);
    memory_release(mailbox);
}

void cpu_send(Mailbox *mailbox, const double *x, const Row *from) {
    cpu_transfer(mailbox->device, (Transfer){.count = mailbox->sent_count,
                                             .source = x,
                                             .from = from,
                                             .target = mailbox->buffers});
    channel_send(mailbox->channel);
}

const double *cpu_receive(Mailbox *mailbox) {
    const double start = clock_seconds();
    const double *halo = channel_wait(mailbox->channel);
    mailbox->device->halo_wait_seconds += clock_seconds() - start;
    return halo;
}
