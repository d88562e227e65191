/* The question is an extension, which MPICH's family and Open MPI each announce by a macro. */
#include "machine/gpu_messages.h"

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

bool messages_reach_gpu_memory(void) {
#if defined(MPIX_GPU_SUPPORT_CUDA)
    /* MPICH has Open MPI's query too, but in 3.4, and so in Cray's, it fails an assertion. */
    int supported = 0;
    return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported;
#elif defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}
