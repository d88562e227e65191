/* One level's matrix in sliced form, made from its CSR form and its schedule alone. */
#pragma once

#include "cpu/sparse/injection.h"
#include "solver/traffic.h"

typedef struct {
    Portion *portion; /* One for each thread. */
    double *diagonal;
    Injection injection; /* Empty on the coarsest level. */
    bool forms_residual; /* As its schedule does. */
    PartSizes parts;
    size_t bytes; /* That the portions hold. */
} PackedLevel;

/* Takes over the injection, and consumes the matrix's columns and values. Each thread packs, and so
 * first touches, what it will sweep. */
PackedLevel pack_level(Cpu *cpu, const Level *level, const Schedule *schedule, Injection injection,
                       Techniques techniques);
void packed_level_destroy(Cpu *cpu, PackedLevel *packed);
