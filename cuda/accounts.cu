/* Kernel times, from timestamps that the GPU writes between its kernels. */
#include "launch.cuh"

namespace {

struct Stamp {
    Accounts *accounts;
    Account account;

    __device__ void operator()(int64_t) const {
        const uint64_t now = device_nanoseconds(), last = accounts->last_stamp;
        if (last != 0 && now > last) accounts->nanoseconds[account] += now - last;
        accounts->last_stamp = now;
    }
};

} // namespace

void accounts_stamp(Device *device, Account account) {
    for_each(gpu_of(device), 1, WARP, Stamp{gpu_of(device)->accounts, account});
}

void accounts_take(Device *device, double host_seconds[ACCOUNTS]) {
    Gpu *gpu = gpu_of(device);
    const Accounts full = download(gpu, gpu->accounts), empty = {full.last_stamp, {}};
    for (int account = 0; account < ACCOUNTS; account++)
        host_seconds[account] = 1e-9 * (double)full.nanoseconds[account];
    block_write(gpu, gpu->accounts, &empty, sizeof empty);
}
