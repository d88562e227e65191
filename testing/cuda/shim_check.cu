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
bool mpi_reaches_gpu, mpi_was_given_gpu;
}

extern "C" bool __wrap_messages_reach_gpu_memory() {
    return mpi_reaches_gpu;
}

extern "C" Channel *__wrap_channel_open(Group *, const Routes *routes, double *outbox,
                                        double *const inbox[2]) {
    Channel *channel = new Channel{routes->first_sent[1], outbox, {inbox[0], inbox[1]}};
    mpi_was_given_gpu = shim::is_on_device(outbox);
    check(cudaStreamCreateWithFlags(&channel->stream, cudaStreamNonBlocking), "creating a stream");
    return channel;
}

extern "C" void __wrap_channel_destroy(Channel *channel) {
    check(cudaStreamDestroy(channel->stream), "destroying a stream");
    delete channel;
}

extern "C" void __wrap_channel_send(Channel *channel) {
    const size_t bytes = channel->count * sizeof(double);
    if (!mpi_was_given_gpu) return (void)memcpy(channel->inbox[0], channel->outbox, bytes);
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

/* What a process that makes the mistake prints as it fails; empty if it does not fail. */
template <typename Mistake>
std::string dying_words(Mistake mistake) {
    FILE *errors = tmpfile();
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        mistake();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    char words[256];
    rewind(errors);
    const bool spoke = fgets(words, sizeof words, errors);
    fclose(errors);
    return status == 0 ? "" : spoke ? words : "(nothing)";
}

template <typename Mistake>
bool is_fatal(Mistake mistake) {
    return !dying_words(mistake).empty();
}

void check_mistakes(Results *results, Gpu *gpu) {
    gpu->arena.keeps_blocks_apart = true;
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

void check_early_launch(Results *results) {
    for (const char *driver : {"12020", "12030"}) {
        setenv("SHIM_DRIVER", driver, 1);
        Gpu *gpu = open_gpu();
        gpu->tuning.one_block_rows = 0;
        shim::counts = {};
        {
            const System system(gpu, box_domain(16, 16, 16),
                                method_of(KERNELS_TUNED, SMOOTHER_AUTO));
            cg_run_set(system.solver, 1);
        }
        const shim::Counts &counts = shim::counts;
        if (strcmp(driver, "12020") == 0)
            results->expect(counts.early_launches == 0 && counts.prefetches == 0,
                            "nothing is launched early before CUDA 12.3");
        else
            results->expect(counts.early_launches == counts.launches && counts.prefetches > 0,
                            "from then on, kernels fetch the matrix before they wait");
        gpu->ops->destroy(gpu);
    }
}

void check_nearly_full(Results *results, Gpu *gpu) {
    const size_t eighth = gpu->own_memory_free / 8;
    const Owned<char> kept = allocate_unset<char>(gpu, eighth);
    allocate_unset<char>(gpu, 3 * eighth);
    const Owned<char> large = allocate_unset<char>(gpu, 6 * eighth + eighth * 7 / 8);
    const Owned<char> small = allocate_unset<char>(gpu, eighth / 16);
    results->expect(gpu->arena.held_bytes < gpu->live_bytes + 1024,
                    "a nearly full arena gives idle regions back and takes no more than it needs");
}

void check_long_row(Results *results, Gpu *gpu) {
    const Domain domain = box_domain(16, 16, 16);
    const Method method = method_of(KERNELS_TUNED, SMOOTHER_AUTO);
    const auto pack_with_first_row = [&](Offset entries) {
        Problem *problem = problem_create(gpu, &domain, stencil_of_hpcg(), true);
        block_write(gpu, problem->level[0].matrix.start + 1, &entries, sizeof entries);
        gpu->ops->create_backend(gpu, problem, &method);
    };
    results->expect(dying_words([&] { pack_with_first_row(33); }).find("A row has 33 entries") !=
                        std::string::npos,
                    "a row that is too long is named as the cause");
}

enum Route { DIRECT, PINNED, FORCED_THROUGH_HOST };

void check_mailbox(Results *results, Gpu *gpu, Route route, bool recorded) {
    constexpr Row COUNT = 3, FROM[COUNT] = {5, 0, 2};
    constexpr int ROUNDS = 3;
    mpi_reaches_gpu = route != PINNED;
    if (route == FORCED_THROUGH_HOST) gpu_stage_halos(gpu);
    int peer = 0;
    Row bounds[] = {0, COUNT};
    const Halo halo = {.routes = {1, &peer, bounds, bounds}, .count = COUNT, .sent_count = COUNT};
    const Owned<Row> from = upload(gpu, FROM, COUNT);
    const Owned<double> vector = allocate<double>(gpu, 8), answers = allocate<double>(gpu, COUNT);
    Mailbox *mailbox = mailbox_open(gpu, &halo);
    double *x = vector.get();
    bool overlaps = true;
    std::function<void()> exchange = [&] {
        for_each(gpu, 8, [=](int64_t k) { x[k] += (double)k; });
        mailbox_send(mailbox, x, from.get());
        /* The shim runs only what is waited for, so this must outlast the exchange. */
        static bool has_run;
        for_each(gpu, 1, [](int64_t) { has_run = true; });
        const double *received = mailbox_receive(mailbox);
        on_host(gpu, [&] { overlaps &= !has_run; });
        vectors_transfer(gpu, {COUNT, received, nullptr, answers.get(), nullptr, ADD});
        for_each(gpu, 1, [](int64_t) { has_run = false; });
    };
    Recording *recording = recorded ? record_work(gpu, &exchange) : nullptr;
    for (int round = 0; round < ROUNDS; round++)
        recorded ? recording_replay(gpu, recording) : exchange();
    double sums[COUNT];
    block_read(gpu, sums, answers.get(), sizeof sums);
    recording_destroy(gpu, recording);
    mailbox_close(mailbox);

    const char *const ROUTES[] = {"direct", "pinned", "forced"};
    const std::string name =
        std::string(ROUTES[route]) + (recorded ? ", replayed" : "") + " halos ";
    results->expect(sums[0] == 30.0 && sums[1] == 0.0 && sums[2] == 12.0, name + "arrive");
    results->expect(overlaps, name + "do not wait for later kernels");
    results->expect(mpi_was_given_gpu == (route == DIRECT), name + "take their route");
    results->expect(gpu->halo_wait_seconds > 0.0, name + "book the host's wait");
}

/* Runs a check on a GPU of its own. */
template <typename... Arguments>
void on_new_gpu(void (*check)(Results *, Gpu *, Arguments...), Results *results,
                Arguments... arguments) {
    Gpu *gpu = open_gpu();
    check(results, gpu, arguments...);
    gpu->ops->destroy(gpu);
}

} // namespace

int main() {
    setenv("SHIM_MEMORY_MB", "32", 1);
    Results results;
    for (auto check :
         {check_mistakes, check_set_stays_on_device, check_nearly_full, check_long_row})
        on_new_gpu(check, &results);
    for (Route route : {DIRECT, PINNED, FORCED_THROUGH_HOST})
        for (bool recorded : {false, true}) on_new_gpu(check_mailbox, &results, route, recorded);
    check_early_launch(&results);
    return results.finish();
}
