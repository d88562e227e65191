#include "has.h"

#include <swift_hpcg.h>

int swift_hpcg_has_threads(void) {
    return has_mpi() && has_openmp() && has_hwloc();
}
