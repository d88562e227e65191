/* Sets of hardware threads, cores or NUMA nodes, by number. Plain data, so ranks can send them. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_CPUS = 8192, /* The most that Linux can be built for. */
    CPUS_PER_WORD = CHAR_BIT * sizeof(unsigned long),
};

/* Laid out as the kernel's affinity masks are. */
typedef struct {
    unsigned long word[MAX_CPUS / CPUS_PER_WORD];
} CpuSet;

/* Ignores a number out of range. */
void cpu_set_add(CpuSet *set, int cpu);
bool cpu_set_has(const CpuSet *set, int cpu);
int cpu_set_count(const CpuSet *set);

/* The least member from `cpu` on; -1 if there is none. */
int cpu_set_next(const CpuSet *set, int cpu);

void cpu_set_unite(CpuSet *set, const CpuSet *other);
void cpu_set_intersect(CpuSet *set, const CpuSet *other);
void cpu_set_remove(CpuSet *set, const CpuSet *other);
bool cpu_set_includes(const CpuSet *set, const CpuSet *part);
bool cpu_sets_meet(const CpuSet *a, const CpuSet *b);
bool cpu_sets_equal(const CpuSet *a, const CpuSet *b);

/* From and to lists such as "0-3,8". A list too long for `size`, which is 4 or more, ends in "...".
 */
CpuSet cpu_set_parse(const char *list);
void cpu_set_format(const CpuSet *set, char *list, size_t size);

/* Where the calling thread may run. */
CpuSet cpu_set_of_thread(void);

/* Where the process that started this one may run; none if the system does not tell. */
CpuSet cpu_set_of_parent(void);

/* Keeps the calling thread on the set. If the system forbids that, the thread stays as it was. */
void cpu_set_bind_thread(const CpuSet *set);
