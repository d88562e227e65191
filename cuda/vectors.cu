/* The vector kernels, which both back ends share. */
#include "launch.cuh"

namespace {

/* Two neighbouring entries, moved by one instruction. */
struct alignas(16) Pair {
    double first, second;
};

__device__ double value_of(Ratio ratio) {
    return *ratio.numerator / *ratio.denominator;
}

__device__ Pair add_scaled(Pair y, double scale, Pair x) {
    return {y.first + scale * x.first, y.second + scale * x.second};
}

__device__ void apply(Update update, double *target, double value) {
    *target = update == ASSIGN ? value : update == ADD ? *target + value : *target - value;
}

struct FinishSum {
    const double *partial_sums;
    int count;
    Update update;
    double *sum;

    __device__ void operator()(Block &block) const {
        const auto share = [&](int thread) {
            double total = 0.0;
#pragma unroll 8
            for (int k = thread; k < count; k += MAX_THREADS) total += partial_sums[k];
            return total;
        };
        sum_over_block<MAX_THREADS>(block, share, [&](double total) { apply(update, sum, total); });
    }
};

/* The threads of a kernel that sums. Each strides through the items. */
int64_t summing_threads(const Gpu *gpu, int64_t items) {
    return std::min(items, (int64_t)VECTOR_SUM_BLOCKS * gpu->tuning.vector_threads);
}

} // namespace

void finish_sum(Gpu *gpu, const double *partial_sums, const double *end, Update update,
                double *sum) {
    for_each_block(gpu, 1, MAX_THREADS,
                   FinishSum{partial_sums, (int)(end - partial_sums), update, sum});
}

void vectors_zero(Device *device, Row length, double *x) {
    for_each(gpu_of(device), length, [=] __device__(int64_t k) { x[k] = 0.0; });
}

void vectors_dot(Device *device, Row length, const double *x, const double *y, Update update,
                 double *sum) {
    Gpu *gpu = gpu_of(device);
    const int64_t stride = summing_threads(gpu, length);
    const auto products = [=] __device__(int64_t first) {
        double total = 0.0;
#pragma unroll 4
        for (int64_t k = first; k < length; k += stride) total += x[k] * y[k];
        return total;
    };
    const double *end =
        sum_each(gpu, stride, gpu->tuning.vector_threads, products, gpu->partial_sums);
    finish_sum(gpu, gpu->partial_sums, end, update, sum);
}

void vectors_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                      double *w, double *sum) {
    Gpu *gpu = gpu_of(device);
    const int64_t pairs = length / 2, stride = summing_threads(gpu, pairs);
    const auto subtract = [=] __device__(int64_t first) {
        const double scale = -value_of(alpha);
        double total = 0.0;
        for (int64_t k = first; k < pairs; k += stride) {
            const Pair result = add_scaled(((const Pair *)y)[k], scale, ((const Pair *)x)[k]);
            ((Pair *)w)[k] = result;
            total += result.first * result.first + result.second * result.second;
        }
        return total;
    };
    for_each_with_sum(gpu, stride, gpu->tuning.vector_threads, subtract, gpu->partial_sums, sum);
}

void vectors_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta,
                     const double *z, double *p) {
    for_each(gpu_of(device), length / 2, [=] __device__(int64_t k) {
        const Pair old_x = ((const Pair *)x)[k], old_p = ((const Pair *)p)[k];
        const Pair correction = z ? ((const Pair *)z)[k] : Pair{};
        ((Pair *)x)[k] = add_scaled(old_x, value_of(alpha), old_p);
        if (z) ((Pair *)p)[k] = add_scaled(correction, value_of(beta), old_p);
    });
}

void vectors_transfer(Device *device, Transfer transfer) {
    for_each(gpu_of(device), transfer.count, [=] __device__(int64_t k) {
        apply(transfer.update, &transfer.target[transfer.to ? transfer.to[k] : k],
              transfer.source[transfer.from ? transfer.from[k] : k]);
    });
}

void vectors_renumber(Device *device, Row count, Row *list, const Row *map) {
    for_each(gpu_of(device), count, [=] __device__(int64_t k) { list[k] = map[list[k]]; });
}
