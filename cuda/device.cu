/* Finding and starting a GPU; its memory, its clock and its graphs. */
#include "launch.cuh"

struct Recording {
    cudaGraphExec_t graph;
};

namespace {

/* A half sweep keeps about 36 bytes of x in use for each row of a stage. This leaves the rest of
 * the L2 cache to the matrix on its way through, and to data that both of its halves hold. */
enum { CACHE_BYTES_PER_WINDOW_ROW = 64 };
enum { PINNED_SCALARS = 16, BANDWIDTH_COPIES = 8 };

void finish(Device *device) {
    check(cudaStreamSynchronize(gpu_of(device)->stream), "running kernels");
}

void *allocate_block(Device *device, size_t count, size_t size) {
    Gpu *gpu = gpu_of(device);
    const size_t bytes = std::max<size_t>(count * size, 1);
    void *block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status == cudaErrorMemoryAllocation)
        fatal("%s has no room for %zu more bytes beside the %zu in use. Choose a smaller box.",
              gpu->name, bytes, gpu->live_bytes);
    check(status, "allocating memory");
    check(cudaMemsetAsync(block, 0, bytes, gpu->stream), "zeroing memory");
    gpu->block_bytes[block] = bytes;
    gpu->live_bytes += bytes;
    gpu->peak_bytes = std::max(gpu->peak_bytes, gpu->live_bytes);
    return block;
}

void release_block(Device *device, void *block) {
    if (!block) return;
    finish(device);
    check(cudaFree(block), "releasing memory");
    device->live_bytes -= gpu_of(device)->block_bytes.extract(block).mapped();
}

void start_copy(Device *device, void *target, const void *source, size_t bytes,
                cudaMemcpyKind kind) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(target, source, bytes, kind, gpu_of(device)->stream), "copying memory");
}

void write_block(Device *device, void *target, const void *host_source, size_t bytes) {
    start_copy(device, target, host_source, bytes, cudaMemcpyHostToDevice);
    finish(device);
}

void read_block(Device *device, void *host_target, const void *source, size_t bytes) {
    start_copy(device, host_target, source, bytes, cudaMemcpyDeviceToHost);
    finish(device);
}

void reduce(Device *device, double *scalars, int count) {
    if (ranks_count() == 1) return;
    if (count > PINNED_SCALARS) fatal("A GPU cannot reduce %d scalars at once.", count);
    double *pinned = gpu_of(device)->pinned_scalar;
    read_block(device, pinned, scalars, count * sizeof(double));
    ranks_reduce(pinned, count, REDUCE_SUM);
    start_copy(device, scalars, pinned, count * sizeof(double), cudaMemcpyHostToDevice);
}

struct Stamp {
    Accounts *accounts;
    Account account;

    __device__ void operator()(int64_t) const {
        const uint64_t now = device_nanoseconds(), last = accounts->last_stamp;
        if (last != 0 && now > last) accounts->nanoseconds[account] += now - last;
        accounts->last_stamp = now;
    }
};

void stamp(Device *device, Account account) {
    for_each(gpu_of(device), 1, WARP, Stamp{gpu_of(device)->accounts, account});
}

void take_times(Device *device, double host_seconds[ACCOUNTS]) {
    Gpu *gpu = gpu_of(device);
    const Accounts full = download(gpu, gpu->accounts), empty = {full.last_stamp, {}};
    for (int account = 0; account < ACCOUNTS; account++)
        host_seconds[account] = 1e-9 * (double)full.nanoseconds[account];
    write_block(gpu, gpu->accounts, &empty, sizeof empty);
}

Recording *record(Device *device, void (*steps)(void *context), void *context) {
    if (ranks_count() > 1) return nullptr; /* A graph cannot hold the calls to MPI. */
    const cudaStream_t stream = gpu_of(device)->stream;
    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a graph");
    steps(context);
    check(cudaStreamEndCapture(stream, &graph), "capturing a graph");
    Recording *recording = new Recording();
    check(cudaGraphInstantiateWithFlags(&recording->graph, graph, 0), "building a graph");
    check(cudaGraphDestroy(graph), "releasing a graph");
    check(cudaGraphUpload(recording->graph, stream), "uploading a graph");
    return recording;
}

void replay(Device *device, Recording *recording) {
    check(cudaGraphLaunch(recording->graph, gpu_of(device)->stream), "launching a graph");
}

void forget(Device *device, Recording *recording) {
    if (!recording) return;
    finish(device);
    check(cudaGraphExecDestroy(recording->graph), "releasing a graph");
    delete recording;
}

Backend *create_backend(Device *device, Problem *problem, const Method *method) {
    if (method->kernels == KERNELS_STENCIL) return stencil_backend_create(gpu_of(device), problem);
    return sparse_backend_create(gpu_of(device), problem, method);
}

/* Copies one half of the block to the other, and counts the bytes read and written. */
double measure_bandwidth(Device *device, size_t bytes) {
    const size_t half = bytes / 2;
    const Owned<char> source = allocate<char>(device, half), target = allocate<char>(device, half);
    start_copy(device, target.get(), source.get(), half, cudaMemcpyDeviceToDevice);
    finish(device);
    const double start = clock_seconds();
    for (int copy = 0; copy < BANDWIDTH_COPIES; copy++)
        start_copy(device, target.get(), source.get(), half, cudaMemcpyDeviceToDevice);
    finish(device);
    return 2.0 * (double)(half * BANDWIDTH_COPIES) / (clock_seconds() - start);
}

void destroy(Device *device) {
    Gpu *gpu = gpu_of(device);
    finish(gpu);
    check(cudaFree(gpu->accounts), "releasing memory");
    check(cudaFree(gpu->partial_sums), "releasing memory");
    check(cudaFreeHost(gpu->pinned_scalar), "releasing pinned memory");
    check(cudaStreamDestroy(gpu->stream), "destroying a stream");
    delete gpu;
}

const DeviceOps GPU_OPS = {
    .allocate = allocate_block,
    .release = release_block,
    .write = write_block,
    .read = read_block,
    .finish = finish,
    .zero = vectors_zero,
    .dot = vectors_dot,
    .subtract = vectors_subtract,
    .advance = vectors_advance,
    .transfer = vectors_transfer,
    .renumber = vectors_renumber,
    .reduce = reduce,
    .mailbox_open = mailbox_open,
    .mailbox_close = mailbox_close,
    .send = mailbox_send,
    .receive = mailbox_receive,
    .stamp = stamp,
    .take_times = take_times,
    .record = record,
    .replay = replay,
    .forget = forget,
    .generate = generate_problem,
    .create_backend = create_backend,
    .footprint = predict_footprint,
    .measure_bandwidth = measure_bandwidth,
    .destroy = destroy,
};

cudaDeviceProp properties_of(int index) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, index), "asking about a GPU");
    return properties;
}

/* Takes what a GPU needs whatever it solves, and proves that a kernel runs. */
void start(Gpu *gpu) {
    check(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), "creating a stream");
    check(cudaMallocHost((void **)&gpu->pinned_scalar, PINNED_SCALARS * sizeof(double)),
          "pinning memory");
    check(cudaMalloc((void **)&gpu->partial_sums, VECTOR_SUM_BLOCKS * sizeof(double)),
          "allocating memory");
    check(cudaMalloc((void **)&gpu->accounts, sizeof(Accounts)), "allocating memory");
    check(cudaMemsetAsync(gpu->accounts, 0, sizeof(Accounts), gpu->stream), "zeroing memory");
    stamp(gpu, ACCOUNT_IDLE);
    if (download(gpu, gpu->accounts).last_stamp == 0)
        fatal("%s accepted a kernel but did not run it.", gpu->name);
    check(cudaMemGetInfo(&gpu->own_memory_free, &gpu->own_memory), "asking for the free memory");
}

} // namespace

int gpu_count(Refusal *reason) {
    int count = 0, driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0) return count;
    if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0)
        refuse(reason, "No NVIDIA driver is installed.");
    else
        refuse(reason, "CUDA finds no GPU: %s.",
               cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
    return 0;
}

GpuIdentity gpu_identity(int index) {
    const cudaDeviceProp properties = properties_of(index);
    GpuIdentity identity = {};
    snprintf(identity.bus_id, sizeof identity.bus_id, "%04x:%02x:%02x.0", properties.pciDomainID,
             properties.pciBusID, properties.pciDeviceID);
    for (size_t k = 0; k < sizeof properties.uuid.bytes; k++)
        snprintf(identity.uuid + 2 * k, 3, "%02x", (unsigned char)properties.uuid.bytes[k]);
    return identity;
}

Device *gpu_create(int index, Refusal *refusal) {
    const cudaDeviceProp properties = properties_of(index);
    cudaFuncAttributes kernel = {};
    cudaError_t status = cudaSetDevice(index);
    if (status == cudaSuccess) status = cudaFuncGetAttributes(&kernel, run_items<Stamp>);
    if (status != cudaSuccess) {
        refuse(refusal, "GPU %d (%s, sm_%d%d) cannot be started: %s.", index, properties.name,
               properties.major, properties.minor, cudaGetErrorString(status));
        return nullptr;
    }
    Gpu *gpu = new Gpu();
    gpu->ops = &GPU_OPS;
    snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)sizeof gpu->name - 1, properties.name);
    snprintf(gpu->instruction_set, sizeof gpu->instruction_set, "sm_%d", kernel.binaryVersion);
    gpu->generation = kernel.ptxVersion / 10;
    gpu->resident_warps =
        properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor / WARP;
    gpu->tuning.window_rows = properties.l2CacheSize / CACHE_BYTES_PER_WINDOW_ROW;
    start(gpu);
    return gpu;
}
