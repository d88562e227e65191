/* This process's control group and its ancestors, in cgroup v1 or v2. */
#pragma once

#include "machine/system_file.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    char folder[PATH_MAX];
    size_t mount_length; /* The start of `folder` that names the topmost group in view. */
    bool is_unified;     /* cgroup v2, whose files have other names. */
} Cgroup;

/* The group for a controller such as "memory", if one is mounted. `root` is "" on a real machine;
 * tests name a folder that stands for /. */
bool cgroup_find(Cgroup *group, const char *root, const char *controller);

/* Moves to the parent, if one is in view. */
bool cgroup_ascend(Cgroup *group);

/* Reads one of the group's files, named for each version. Empty if the group lacks it. */
SystemFile cgroup_read(const Cgroup *group, const char *v1_name, const char *v2_name);

/* The tightest limit on CPU time among a process's groups. */
typedef struct {
    int cores;           /* Whole cores' worth, and at least 1; 0 for no limit. */
    unsigned long group; /* The same for the processes that draw on the same limit. */
} CpuQuota;

CpuQuota cgroup_cpu_quota(const char *root);
