#include "cpu/host.h"

#include "reference/reference.h"

Footprint cpu_footprint(const Device *device, const Box *box, const Method *method) {
    const Storage storage = KERNEL_SET[method->kernels].storage;
    if (storage == STORAGE_CSR) return footprint_of_reference(box, true);
    if (storage == STORAGE_NONE) return cpu_stencil_footprint(box);
    return cpu_sparse_footprint((const Cpu *)device, box, method);
}
