/* One level's matrix in sliced form, made from its CSR form and its schedule alone. */
#pragma once

#include "cpu/sparse/injection.h"

typedef struct {
    Share *share; /* One for each thread. */
    double *diagonal;
    Injection injection; /* Empty on the coarsest level. */
    size_t lower_bytes, upper_bytes, injected_bytes, coupling_bytes, task_bytes;
} PackedLevel;

/* More batches free the CSR matrix sooner; each ends with the threads waiting for each other. */
enum { PACKING_BATCHES = 64 };

/* Takes over the injection, and consumes the matrix's columns and values. Each thread packs, and so
 * first touches, what it will sweep. */
PackedLevel pack_level(Cpu *cpu, const Level *level, const Schedule *schedule, Injection injection,
                       Techniques techniques);
void packed_level_destroy(Cpu *cpu, PackedLevel *packed);
