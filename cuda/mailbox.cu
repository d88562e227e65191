/* Halo exchange. Sending only queues work. Receiving drives MPI, by which time the kernels that
 * overlap with the exchange are queued too, and the copies pass them on a stream of their own. */
#include "gpu.cuh"

#include <algorithm>

struct Mailbox {
    Gpu *gpu;
    Row count;
    Owned<double> buffers; /* On the device: the outbox, then the inboxes. */
    double *pinned;        /* The same on the host; NULL if MPI reaches the device's. */
    Channel *channel;
    cudaStream_t copies;
    cudaEvent_t packed, arrived;
};

namespace {

enum { BUFFERS = 3 };

void copy_halo(const Mailbox *mailbox, double *target, const double *source, cudaMemcpyKind kind) {
    check(cudaMemcpyAsync(target, source, mailbox->count * sizeof(double), kind, mailbox->copies),
          "copying a halo");
}

/* Holds back what `waiting` is given next until `leading` has done what it has now. */
void follow(cudaStream_t waiting, cudaStream_t leading, cudaEvent_t event) {
    check(cudaEventRecord(event, leading), "recording an event");
    check(cudaStreamWaitEvent(waiting, event, 0), "ordering two streams");
}

} // namespace

Mailbox *mailbox_open(Device *device, const Halo *halo) {
    const size_t room = std::max<size_t>(halo->count, 1);
    Mailbox *mailbox = new Mailbox();
    mailbox->gpu = gpu_of(device);
    mailbox->count = halo->count;
    mailbox->buffers = allocate<double>(device, BUFFERS * room);
    if (mailbox->gpu->stages_halos || !ranks_reach_gpu_memory())
        check(cudaMallocHost((void **)&mailbox->pinned, BUFFERS * room * sizeof(double)),
              "pinning a halo's buffers");
    check(cudaStreamCreateWithFlags(&mailbox->copies, cudaStreamNonBlocking), "creating a stream");
    for (cudaEvent_t *event : {&mailbox->packed, &mailbox->arrived})
        check(cudaEventCreateWithFlags(event, cudaEventDisableTiming), "creating an event");

    /* The buffers must be zeroed before MPI may write to them. */
    device->ops->finish(device);
    double *outbox = mailbox->pinned ? mailbox->pinned : mailbox->buffers.get();
    double *const inbox[2] = {outbox + room, outbox + 2 * room};
    mailbox->channel = channel_create(halo->peers, halo->rank, halo->start, outbox, inbox);
    return mailbox;
}

void mailbox_close(Mailbox *mailbox) {
    mailbox->gpu->ops->finish(mailbox->gpu);
    channel_destroy(mailbox->channel);
    for (cudaEvent_t event : {mailbox->packed, mailbox->arrived})
        check(cudaEventDestroy(event), "destroying an event");
    check(cudaStreamDestroy(mailbox->copies), "destroying a stream");
    if (mailbox->pinned) check(cudaFreeHost(mailbox->pinned), "releasing a halo's buffers");
    delete mailbox;
}

void mailbox_send(Mailbox *mailbox, const double *x, const Row *from) {
    double *outbox = mailbox->buffers.get();
    vectors_transfer(mailbox->gpu, {mailbox->count, x, from, outbox, nullptr, ASSIGN});
    follow(mailbox->copies, mailbox->gpu->stream, mailbox->packed);
    if (mailbox->pinned) copy_halo(mailbox, mailbox->pinned, outbox, cudaMemcpyDeviceToHost);
}

const double *mailbox_receive(Mailbox *mailbox) {
    /* After this the outbox is full, and everything that read the previous halo has finished. */
    check(cudaStreamSynchronize(mailbox->copies), "packing a halo");
    channel_send(mailbox->channel);
    const double *answers = channel_wait(mailbox->channel);
    if (!mailbox->pinned) return answers;

    double *inbox = mailbox->buffers.get() + mailbox->count;
    copy_halo(mailbox, inbox, answers, cudaMemcpyHostToDevice);
    follow(mailbox->gpu->stream, mailbox->copies, mailbox->arrived);
    return inbox;
}

void gpu_stage_halos(Device *device) {
    gpu_of(device)->stages_halos = true;
}
