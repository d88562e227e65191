#include "machine/threads.h"

bool threads_use_openmp(void) {
    return false;
}

int threads_count(void) {
    return 1;
}

void threads_set_count(int count) {
    (void)count;
}

bool threads_outnumber_cpus(void) {
    return false;
}

bool threads_are_bound(void) {
    return false;
}

CpuSet threads_places(void) {
    return (CpuSet){0};
}

void threads_run(void (*job)(void *context, Team team), void *context) {
    job(context, (Team){0, 1});
}
