/* How much host memory this node offers the job. */
#pragma once

typedef struct {
    double installed;  /* Bytes of physical memory. */
    double total;      /* The part that the job may use. */
    double available;  /* What the job can still take without swapping or being killed. */
    char bound_by[64]; /* What sets `available`, such as "the node" or "the job's cgroup". */
} Capacity;

/* `root` is "" on a real machine; tests name a folder that stands for /. */
Capacity capacity_of_node(const char *root);

/* The most bytes that this process has had resident. */
double capacity_peak_resident(void);

/* What this process can still map, whether or not it touches it. */
typedef struct {
    double bytes;         /* Infinite if it has no limit. */
    const char *bound_by; /* "ulimit -v" or "ulimit -d". */
} AddressSpace;

AddressSpace capacity_address_space(void);
