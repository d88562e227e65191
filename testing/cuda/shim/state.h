/* What the shim's parts share. */
#pragma once

#include <cuda_runtime.h>

namespace shim {

long setting(const char *name, long otherwise);

bool is_capturing();
/* Adds work to a stream, or to the graph that it is capturing. */
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/* Device memory can be touched only while one of these lives. */
struct Access {
    Access();
    ~Access();
};

} // namespace shim
