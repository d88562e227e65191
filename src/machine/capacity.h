/* How much host memory this node offers the job. */
#pragma once

typedef struct {
    double installed;     /* Bytes of physical memory. */
    double total;         /* The lesser of that and the cgroup's limit. */
    double available;     /* What the job can still take without swapping or being killed. */
    double address_space; /* This process's limit (ulimit -v); infinite if it has none. */
    const char *bound_by; /* "the node" or "the job's cgroup": what sets `available`. */
} Capacity;

/* `root` is "" on a real machine; tests name a folder that stands for /. */
Capacity capacity_of_node(const char *root);

/* The most bytes that this process has had resident. */
double capacity_peak_resident(void);
