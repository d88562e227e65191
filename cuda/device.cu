/* Starting and stopping a GPU, and its table of functions. */
#include "launch.cuh"

namespace {

/* Early launch came with sm_90, and graphs take it from CUDA 12.3 on. */
enum { EARLY_LAUNCH_ARCHITECTURE = 90, EARLY_LAUNCH_CUDA = 12030 };

bool is_matrix_free(const Method *method) {
    return KERNEL_SET[method->kernels].storage == STORAGE_NONE;
}

Backend *create_backend(Device *device, Problem *problem, const Method *method) {
    if (is_matrix_free(method)) return stencil_backend_create(gpu_of(device), problem);
    return sparse_backend_create(gpu_of(device), problem, method);
}

Footprint predict_footprint(const Device *, const Box *box, const Method *method) {
    Footprint footprint =
        is_matrix_free(method) ? stencil_footprint(box) : sparse_footprint(box, method);
    footprint.peak = Arena::predict_bytes(footprint.peak);
    return footprint;
}

void destroy(Device *device) {
    Gpu *gpu = gpu_of(device);
    finish_stream(gpu);
    check(cudaFree(gpu->accounts), "releasing memory");
    check(cudaFree(gpu->partial_sums), "releasing memory");
    check(cudaFreeHost(gpu->pinned), "releasing pinned memory");
    check(cudaEventDestroy(gpu->square_copied), "destroying an event");
    check(cudaStreamDestroy(gpu->stream), "destroying a stream");
    delete gpu;
}

const DeviceOps GPU_OPS = {
    .allocate = block_allocate,
    .release = block_release,
    .write = block_write,
    .read = block_read,
    .finish = finish_stream,
    .zero = vectors_zero,
    .dot = vectors_dot,
    .subtract = vectors_subtract,
    .advance = vectors_advance,
    .transfer = vectors_transfer,
    .renumber = vectors_renumber,
    .reduce = reduce_scalars,
    .reduce_norm = reduce_norm,
    .mailbox_open = mailbox_open,
    .mailbox_close = mailbox_close,
    .send = mailbox_send,
    .receive = mailbox_receive,
    .stamp = accounts_stamp,
    .take_times = accounts_take,
    .record = recording_create,
    .replay = recording_replay,
    .forget = recording_destroy,
    .generate = generate_problem,
    .create_backend = create_backend,
    .footprint = predict_footprint,
    .measure_bandwidth = measure_bandwidth,
    .destroy = destroy,
};

/* CUDA would load each kernel, and compile its PTX if need be, inside whichever timed phase first
 * launched it. Asking about a kernel does both now. All have the same code versions. */
cudaError_t load_kernels(cudaFuncAttributes *code) {
    for (const void *entry : every_kernel())
        if (const cudaError_t status = cudaFuncGetAttributes(code, entry); status != cudaSuccess)
            return status;
    return cudaSuccess;
}

bool can_launch_early(const cudaFuncAttributes &code) {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "asking for the driver's version");
    return code.ptxVersion >= EARLY_LAUNCH_ARCHITECTURE &&
           std::min(driver, CUDART_VERSION) >= EARLY_LAUNCH_CUDA;
}

/* Takes what a GPU needs whatever it solves, and proves that a kernel runs. */
void start(Gpu *gpu) {
    check(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), "creating a stream");
    gpu->arena.stream = gpu->stream;
    check(cudaMallocHost((void **)&gpu->pinned, sizeof(Pinned)), "pinning memory");
    check(cudaEventCreateWithFlags(&gpu->square_copied, cudaEventDisableTiming),
          "creating an event");
    check(cudaMalloc((void **)&gpu->partial_sums, VECTOR_SUM_BLOCKS * sizeof(double)),
          "allocating memory");
    check(cudaMalloc((void **)&gpu->accounts, sizeof(Accounts)), "allocating memory");
    check(cudaMemsetAsync(gpu->accounts, 0, sizeof(Accounts), gpu->stream), "zeroing memory");
    accounts_stamp(gpu, ACCOUNT_IDLE);
    if (download(gpu, gpu->accounts).last_stamp == 0)
        fatal("%s accepted a kernel but did not run it.", gpu->name);
    check(cudaMemGetInfo(&gpu->own_memory_free, &gpu->own_memory), "asking for the free memory");
}

} // namespace

Device *gpu_create(int index, Refusal *refusal) {
    const cudaDeviceProp properties = properties_of(index);
    cudaFuncAttributes code = {};
    cudaError_t status = cudaSetDevice(index);
    if (status == cudaSuccess) status = load_kernels(&code);
    if (status != cudaSuccess) {
        refuse(refusal, "GPU %d (%s, sm_%d%d) cannot be started: %s.", index, properties.name,
               properties.major, properties.minor, cudaGetErrorString(status));
        return nullptr;
    }
    Gpu *gpu = new Gpu();
    gpu->ops = &GPU_OPS;
    snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)sizeof gpu->name - 1, properties.name);
    snprintf(gpu->instruction_set, sizeof gpu->instruction_set, "sm_%d", code.binaryVersion);
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->resident_warps = gpu->multiprocessors * properties.maxThreadsPerMultiProcessor / WARP;
    gpu->cache_bytes = properties.l2CacheSize;
    gpu->can_launch_early = can_launch_early(code);
    start(gpu);
    return gpu;
}
