/* The GPUs in sight, and what tells them apart. */
#include "gpu.cuh"

#include <cuda.h>

namespace {

/* From this version on, the driver's UUID is a MIG slice's own. */
enum { DRIVER_WITH_MIG_UUIDS = 11040 };

/* Through the runtime, since linking the driver would keep the program from starting without it. */
template <typename Function>
Function *driver_function(const char *name) {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t status =
        cudaGetDriverEntryPointByVersion(name, &function, DRIVER_WITH_MIG_UUIDS, cudaEnableDefault);
#else
    const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
    check(status, "looking into the driver");
    if (!function) fatal("The NVIDIA driver lacks %s(). Install a newer one.", name);
    return (Function *)function;
}

/* MIG slices share a bus address, and the runtime's UUID may be that of their whole card. */
CUuuid uuid_of(int gpu_number) {
    const auto get_device = driver_function<CUresult(CUdevice *, int)>("cuDeviceGet");
    const auto get_uuid = driver_function<CUresult(CUuuid *, CUdevice)>("cuDeviceGetUuid");
    CUdevice device;
    CUuuid uuid;
    if (get_device(&device, gpu_number) != CUDA_SUCCESS || get_uuid(&uuid, device) != CUDA_SUCCESS)
        fatal("The NVIDIA driver gives no UUID for GPU %d.", gpu_number);
    return uuid;
}

} // namespace

cudaDeviceProp properties_of(int gpu_number) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, gpu_number), "asking about a GPU");
    return properties;
}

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
    const CUuuid uuid = uuid_of(index);
    GpuIdentity identity = {};
    snprintf(identity.bus_id, sizeof identity.bus_id, "%04x:%02x:%02x.0", properties.pciDomainID,
             properties.pciBusID, properties.pciDeviceID);
    for (size_t k = 0; k < sizeof uuid.bytes; k++)
        snprintf(identity.uuid + 2 * k, 3, "%02x", (unsigned char)uuid.bytes[k]);
    return identity;
}
