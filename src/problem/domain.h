/* How the global grid is dealt out to the ranks. */
#pragma once

/* All of it is filled in and legal: see config/. */
typedef struct {
    int nx, ny, nz;    /* A rank's box. With slabs, nz is zl. */
    int npx, npy, npz; /* The process grid. */
    int pz, zl, zu;    /* With pz > 0, ranks with ipz < pz have nz = zl and the others nz = zu. */
} Domain;
