#pragma once

#include "cpu/host.h"
#include "ordering/schedule.h"

/* The injected rows, as positions on both levels, in the order of the fine ones. */
typedef struct {
    Row count;
    Row *fine, *coarse;
} Injection;

/* `injected` gives each coarse row's fine row. The lists are the device's. */
Injection injection_create(Cpu *cpu, const Schedule *fine, const Row *coarse_position,
                           const Row *injected, Row coarse_rows);
