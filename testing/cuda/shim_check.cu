/* Checks that only the shim can make: that it catches what it claims to, that a set stays on the
 * device, and that halos overlap with kernels. The linker routes MPI's part to the stand-ins here.
 */
#include "system.cuh"
#include "tap.h"

#include <sys/wait.h>
#include <unistd.h>

/* A rank that is its own only neighbour. */
struct Channel {
    Row count;
    double *outbox, *inbox[2];
    cudaStream_t stream;
};

namespace {
bool mpi_reaches_gpu;
}

extern "C" bool __wrap_ranks_reach_gpu_memory() {
    return mpi_reaches_gpu;
}

extern "C" Channel *__wrap_channel_create(int, const int *, const Row *start, double *outbox,
                                          double *const inbox[2]) {
    Channel *channel = new Channel{start[1], outbox, {inbox[0], inbox[1]}};
    check(cudaStreamCreateWithFlags(&channel->stream, cudaStreamNonBlocking), "creating a stream");
    return channel;
}

extern "C" void __wrap_channel_destroy(Channel *channel) {
    check(cudaStreamDestroy(channel->stream), "destroying a stream");
    delete channel;
}

extern "C" void __wrap_channel_send(Channel *channel) {
    const size_t bytes = channel->count * sizeof(double);
    if (!mpi_reaches_gpu) return (void)memcpy(channel->inbox[0], channel->outbox, bytes);
    check(cudaMemcpyAsync(channel->inbox[0], channel->outbox, bytes, cudaMemcpyDeviceToDevice,
                          channel->stream),
          "sending");
}

extern "C" const double *__wrap_channel_wait(Channel *channel) {
    check(cudaStreamSynchronize(channel->stream), "receiving");
    std::swap(channel->inbox[0], channel->inbox[1]);
    return channel->inbox[1];
}

namespace {

template <typename Mistake>
bool is_fatal(Mistake mistake) {
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        mistake();
        _exit(0);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status != 0;
}

void check_mistakes(Results *results, Gpu *gpu) {
    const Owned<double> owner = allocate<double>(gpu, 64);
    double *x = owner.get(), host[64];
    const auto waits = [](void *device) { gpu_of((Gpu *)device)->ops->finish((Gpu *)device); };
    results->expect(!is_fatal([&] { gpu->ops->read(gpu, host, x, sizeof host); }), "a copy works");
    results->expect(is_fatal([&] { *(volatile double *)x = 1.0; }),
                    "the host cannot touch a GPU's memory");
    results->expect(is_fatal([&] { gpu->ops->read(gpu, host, x + 1, sizeof host); }),
                    "a copy cannot overrun");
    results->expect(is_fatal([&] { gpu->ops->record(gpu, waits, gpu); }), "a capture cannot wait");
    results->expect(is_fatal([&] { allocate<char>(gpu, gpu->own_memory); }), "memory runs out");
#if __has_builtin(__builtin_clear_padding)
    results->expect(is_fatal([&] { vectors_zero(gpu, 64, host); }),
                    "a kernel cannot take host memory");
#endif
#ifdef __SANITIZE_ADDRESS__
    results->expect(is_fatal([&] {
                        vectors_zero(gpu, 65, x);
                        gpu->ops->finish(gpu);
                    }),
                    "a kernel cannot overrun");
#endif
    for_each(gpu, 63, [=](int64_t k) { x[k + 1] = x[k] + 1.0; });
    results->expect(download(gpu, &x[63]) != 63.0, "a race between threads shows");
}

void check_set_stays_on_device(Results *results, Gpu *gpu) {
    const System system(gpu, box_domain(16, 16, 16), method_of(KERNELS_TUNED, SMOOTHER_AUTO));
    const auto cost_of = [&](int iterations) {
        shim::counts = {};
        cg_run_set(system.solver, iterations);
        return shim::counts;
    };
    const shim::Counts one = cost_of(1), five = cost_of(5);
    results->expect(five.graph_launches == 5 && five.launches == one.launches,
                    "an iteration is one graph");
    results->expect(five.host_copies == one.host_copies &&
                        five.synchronisations == one.synchronisations,
                    "an iteration neither copies to the host nor waits");
}

void check_mailbox(Results *results, Gpu *gpu, bool direct) {
    constexpr Row COUNT = 3, FROM[COUNT] = {5, 0, 2};
    mpi_reaches_gpu = direct;
    const Halo halo = {.peers = 1, .rank = {0}, .start = {0, COUNT}, .count = COUNT};
    const Owned<Row> from = upload(gpu, FROM, COUNT);
    const Owned<double> vector = allocate<double>(gpu, 8), answers = allocate<double>(gpu, COUNT);
    Mailbox *mailbox = mailbox_open(gpu, &halo);
    double *x = vector.get();
    bool overlaps = true;
    for (int round = 1; round <= 3; round++) {
        for_each(gpu, 8, [=](int64_t k) { x[k] = (double)(round * k); });
        mailbox_send(mailbox, x, from.get());
        /* The shim runs only what is waited for, so this must outlast the exchange. */
        static bool has_run;
        for_each(gpu, 1, [](int64_t) { has_run = true; });
        const double *received = mailbox_receive(mailbox);
        overlaps &= !has_run;
        vectors_transfer(gpu, {COUNT, received, nullptr, answers.get(), nullptr, ADD});
        for_each(gpu, 1, [](int64_t) { has_run = false; });
    }
    double sums[COUNT];
    gpu->ops->read(gpu, sums, answers.get(), sizeof sums);
    mailbox_close(mailbox);
    const std::string route = direct ? "direct halos " : "pinned halos ";
    results->expect(sums[0] == 30.0 && sums[1] == 0.0 && sums[2] == 12.0, route + "arrive");
    results->expect(overlaps, route + "do not wait for later kernels");
}

} // namespace

int main() {
    Results results;
    Gpu *gpu = open_gpu();
    check_mistakes(&results, gpu);
    check_set_stays_on_device(&results, gpu);
    for (bool direct : {false, true}) check_mailbox(&results, gpu, direct);
    gpu->ops->destroy(gpu);
    return results.finish();
}
