/* Stands for xhpcg in the tests of the build routes: prints what it was built with. */
#include "base/build_info.h"
#include "has.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#ifndef SITE_MARK
#define SITE_MARK 0
#endif

int main(void) {
    volatile double not_a_number = NAN, smallest_normal = DBL_MIN;
    volatile double subnormal = smallest_normal / 4;
    printf("mpi=%d\nopenmp=%d\nhwloc=%d\n", has_mpi(), has_openmp(), has_hwloc());
    printf("jansson=%d\ncuda=%d\n", has_jansson(), has_cuda());
    printf("sees_nan=%d\nkeeps_subnormals=%d\n", isnan(not_a_number) != 0, subnormal > 0);
    printf("mark=%d\nstandard=%ld\ncompiler=%s\n", SITE_MARK, __STDC_VERSION__, __VERSION__);
    printf("revision=%s\nflags=%s\n", BUILD_INFO.revision, BUILD_INFO.flags);
    return 0;
}
