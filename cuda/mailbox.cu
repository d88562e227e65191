/* Halo exchange. Sending only queues work. Receiving drives MPI, by which time the kernels that
 * overlap with the exchange are queued too, and the copies pass them on a stream of their own.
 * The host waits once: for the outbox that MPI is to send. */
#include "gpu.cuh"

#include <algorithm>

struct Mailbox {
    Gpu *gpu;
    Row sent_count, count;
    /* A graph's kernels cannot follow the channel from one inbox to the other, so they read this
     * copy. */
    Owned<double> halo;
    Owned<double> buffers; /* The outbox; then, unless they are pinned, the two inboxes. */
    double *pinned; /* The outbox and inboxes on the host; NULL if MPI reaches the device's. */
    Channel *channel;
    cudaStream_t copies;
    cudaEvent_t packed, arrived;
};

namespace {

void copy_halo(const Mailbox *mailbox, double *target, const double *source, Row count,
               cudaMemcpyKind kind) {
    check(cudaMemcpyAsync(target, source, count * sizeof(double), kind, mailbox->copies),
          "copying a halo");
}

/* Holds back what `waiting` is given next until `leading` has done what it has now. */
void follow(cudaStream_t waiting, cudaStream_t leading, cudaEvent_t event) {
    check(cudaEventRecord(event, leading), "recording an event");
    check(cudaStreamWaitEvent(waiting, event, 0), "ordering two streams");
}

void fetch_outbox(Mailbox *mailbox) {
    follow(mailbox->copies, mailbox->gpu->stream, mailbox->packed);
    if (mailbox->pinned)
        copy_halo(mailbox, mailbox->pinned, mailbox->buffers.get(), mailbox->sent_count,
                  cudaMemcpyDeviceToHost);
}

void exchange(Mailbox *mailbox) {
    /* After this the outbox is full, and everything that read the previous halo has finished. */
    check(cudaStreamSynchronize(mailbox->copies), "packing a halo");
    const double start = clock_seconds();
    channel_send(mailbox->channel);
    const double *inbox = channel_wait(mailbox->channel);
    mailbox->gpu->halo_wait_seconds += clock_seconds() - start;
    copy_halo(mailbox, mailbox->halo.get(), inbox, mailbox->count,
              mailbox->pinned ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice);
    follow(mailbox->gpu->stream, mailbox->copies, mailbox->arrived);
}

} // namespace

Mailbox *mailbox_open(Device *device, const Halo *halo) {
    Mailbox *mailbox = new Mailbox{gpu_of(device), halo->sent_count, halo->count};
    const bool is_staged = mailbox->gpu->stages_halos || !messages_reach_gpu_memory();
    const size_t outbox_bytes = mailbox->sent_count * sizeof(double);
    const size_t all_bytes = outbox_bytes + 2 * sizeof(double) * mailbox->count;
    /* Apart, since MPI may register the whole region that holds a buffer with the network. */
    void *buffers = block_take(device, is_staged ? outbox_bytes : all_bytes, !is_staged);
    mailbox->buffers = Owned<double>((double *)buffers, {device});
    mailbox->halo = allocate<double>(device, mailbox->count);
    if (is_staged)
        check(cudaMallocHost((void **)&mailbox->pinned, std::max<size_t>(all_bytes, 1)),
              "pinning a halo's buffers");
    check(cudaStreamCreateWithFlags(&mailbox->copies, cudaStreamNonBlocking), "creating a stream");
    for (cudaEvent_t *event : {&mailbox->packed, &mailbox->arrived})
        check(cudaEventCreateWithFlags(event, cudaEventDisableTiming), "creating an event");

    double *outbox = is_staged ? mailbox->pinned : mailbox->buffers.get();
    double *inboxes = outbox + mailbox->sent_count;
    double *const inbox[2] = {inboxes, inboxes + mailbox->count};
    mailbox->channel = channel_open(device->group, &halo->routes, outbox, inbox);
    return mailbox;
}

void mailbox_close(Mailbox *mailbox) {
    finish_stream(mailbox->gpu);
    channel_destroy(mailbox->channel);
    for (cudaEvent_t event : {mailbox->packed, mailbox->arrived})
        check(cudaEventDestroy(event), "destroying an event");
    check(cudaStreamDestroy(mailbox->copies), "destroying a stream");
    if (mailbox->pinned) check(cudaFreeHost(mailbox->pinned), "releasing a halo's buffers");
    delete mailbox;
}

void mailbox_send(Mailbox *mailbox, const double *x, const Row *from) {
    vectors_transfer(mailbox->gpu,
                     {mailbox->sent_count, x, from, mailbox->buffers.get(), nullptr, ASSIGN});
    on_host(mailbox->gpu, [=] { fetch_outbox(mailbox); });
}

const double *mailbox_receive(Mailbox *mailbox) {
    on_host(mailbox->gpu, [=] { exchange(mailbox); });
    return mailbox->halo.get();
}

void gpu_stage_halos(Device *device) {
    gpu_of(device)->stages_halos = true;
}
