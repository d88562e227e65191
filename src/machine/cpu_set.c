#include "machine/cpu_set.h"

#include "base/failure.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORDS = MAX_CPUS / CPUS_PER_WORD };

void cpu_set_add(CpuSet *set, int cpu) {
    if (cpu >= 0 && cpu < MAX_CPUS) set->word[cpu / CPUS_PER_WORD] |= 1UL << cpu % CPUS_PER_WORD;
}

bool cpu_set_has(const CpuSet *set, int cpu) {
    return cpu >= 0 && cpu < MAX_CPUS &&
           (set->word[cpu / CPUS_PER_WORD] >> cpu % CPUS_PER_WORD & 1);
}

int cpu_set_count(const CpuSet *set) {
    int count = 0;
    for (int i = 0; i < WORDS; i++) count += __builtin_popcountl(set->word[i]);
    return count;
}

int cpu_set_next(const CpuSet *set, int cpu) {
    for (; cpu < MAX_CPUS; cpu += CPUS_PER_WORD - cpu % CPUS_PER_WORD) {
        const unsigned long rest = set->word[cpu / CPUS_PER_WORD] >> cpu % CPUS_PER_WORD;
        if (rest) return cpu + __builtin_ctzl(rest);
    }
    return -1;
}

void cpu_set_unite(CpuSet *set, const CpuSet *other) {
    for (int i = 0; i < WORDS; i++) set->word[i] |= other->word[i];
}

void cpu_set_intersect(CpuSet *set, const CpuSet *other) {
    for (int i = 0; i < WORDS; i++) set->word[i] &= other->word[i];
}

void cpu_set_remove(CpuSet *set, const CpuSet *other) {
    for (int i = 0; i < WORDS; i++) set->word[i] &= ~other->word[i];
}

bool cpu_set_includes(const CpuSet *set, const CpuSet *part) {
    for (int i = 0; i < WORDS; i++)
        if (part->word[i] & ~set->word[i]) return false;
    return true;
}

bool cpu_sets_meet(const CpuSet *a, const CpuSet *b) {
    for (int i = 0; i < WORDS; i++)
        if (a->word[i] & b->word[i]) return true;
    return false;
}

bool cpu_sets_equal(const CpuSet *a, const CpuSet *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

CpuSet cpu_set_parse(const char *list) {
    CpuSet set = {0};
    while (isdigit((unsigned char)*list)) {
        char *end = NULL;
        const long first = strtol(list, &end, 10);
        const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        for (long cpu = first; cpu <= last && cpu < MAX_CPUS; cpu++) cpu_set_add(&set, (int)cpu);
        list = end + (*end == ',');
    }
    return set;
}

void cpu_set_format(const CpuSet *set, char *list, size_t size) {
    size_t length = 0;
    list[0] = '\0';
    for (int first = cpu_set_next(set, 0); first >= 0;) {
        int last = first;
        while (cpu_set_has(set, last + 1)) last++;
        char run[32];
        const int used = snprintf(run, sizeof run, "%s%d", length > 0 ? "," : "", first);
        if (last > first) snprintf(run + used, sizeof run - (size_t)used, "-%d", last);
        const bool fits = length + strlen(run) + sizeof "..." <= size;
        length += (size_t)snprintf(list + length, size - length, "%s", fits ? run : "...");
        first = fits ? cpu_set_next(set, last + 1) : -1;
    }
}

CpuSet cpu_set_of_thread(void) {
    CpuSet set = {0};
    if (sched_getaffinity(0, sizeof set, (cpu_set_t *)&set) != 0)
        fatal("Cannot tell which cores this process may use: %s.", strerror(errno));
    return set;
}

CpuSet cpu_set_of_parent(void) {
    CpuSet set = {0};
    sched_getaffinity(getppid(), sizeof set, (cpu_set_t *)&set);
    return set;
}

void cpu_set_bind_thread(const CpuSet *set) {
    sched_setaffinity(0, sizeof *set, (const cpu_set_t *)set);
}
