#include "machine/threads.h"

#include "base/failure.h"
#include "base/memory.h"

#include <omp.h>
#include <unistd.h>

bool threads_use_openmp(void) {
    return true;
}

int threads_count(void) {
    if (omp_get_active_level() >= omp_get_max_active_levels()) return 1;
    const int wanted = omp_get_max_threads(), limit = omp_get_thread_limit();
    return wanted < limit ? wanted : limit;
}

void threads_set_count(int count) {
    omp_set_num_threads(count);
}

bool threads_outnumber_cpus(void) {
    return omp_get_num_threads() > sysconf(_SC_NPROCESSORS_ONLN);
}

bool threads_are_bound(void) {
    return omp_get_proc_bind() != omp_proc_bind_false;
}

CpuSet threads_places(void) {
    CpuSet cpus = {0};
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *cpu = memory_allocate((size_t)count, sizeof *cpu);
        omp_get_place_proc_ids(place, cpu);
        for (int i = 0; i < count; i++) cpu_set_add(&cpus, cpu[i]);
        memory_release(cpu);
    }
    return cpus;
}

void threads_run(void (*job)(void *context, Team team), void *context) {
    const int count = threads_count();
    if (count == 1) {
        job(context, (Team){0, 1});
        return;
    }
    /* Threads wait for each other by number, so a smaller team would hang. */
    const int was_dynamic = omp_get_dynamic();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(count)
    {
        if (omp_get_num_threads() != count)
            fatal("OpenMP started %d threads of %d.", omp_get_num_threads(), count);
        job(context, (Team){omp_get_thread_num(), count});
    }
    omp_set_dynamic(was_dynamic);
}
