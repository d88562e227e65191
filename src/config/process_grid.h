/* The process grid for a job that names none. It changes the residuals, so it is the reference's.
 */
#pragma once

typedef struct {
    int x, y, z;
} ProcessGrid;

/* `ranks` is at least 1. The grid may be too long to be legal. */
ProcessGrid process_grid_default(int ranks);
