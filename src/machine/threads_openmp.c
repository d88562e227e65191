#include "machine/threads.h"

#include "base/failure.h"

#include <omp.h>

bool threads_use_openmp(void) {
    return true;
}

int threads_count(void) {
    const int wanted = omp_get_max_threads(), limit = omp_get_thread_limit();
    return wanted < limit ? wanted : limit;
}

void threads_set_count(int count) {
    omp_set_num_threads(count);
}

bool threads_are_bound(void) {
    return omp_get_proc_bind() != omp_proc_bind_false;
}

void threads_run(void (*job)(void *context, Team team), void *context) {
    const int count = threads_count();
    if (count == 1) {
        job(context, (Team){0, 1});
        return;
    }
    /* Threads wait for each other by number, so a smaller team would hang. */
    omp_set_dynamic(0);
#pragma omp parallel num_threads(count)
    {
        if (omp_get_num_threads() != count)
            fatal("OpenMP started %d threads of %d.", omp_get_num_threads(), count);
        job(context, (Team){omp_get_thread_num(), count});
    }
}
