/* What the CPU's sparse back end asks of a level's schedule. */
#pragma once

#include "cpu/host.h"
#include "ordering/request.h"

/* The caller adds the injection list, and whether the finest level is reordered. */
ScheduleRequest cpu_request(const Cpu *cpu, const Method *method, int level, double global_rows);
