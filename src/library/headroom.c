/* Bounds on the address space that each step takes. They are generous, since a trial costs nothing.
 */
#include "library/library.h"

#include "base/memory.h"
#include "machine/threads.h"
#include "problem/crossings.h"

#include <math.h>

enum {
    /* A new thread's stack and its arena in malloc(); and everything small. */
    BYTES_PER_THREAD = 80 << 20,
    /* Rows that are stored side by side, and padded to the longest. */
    LANES = 8,
    /* For each place in a vector: the solver's, the back end's and the schedule's arrays. */
    BYTES_PER_POSITION = 24 * sizeof(double),
    /* A value and a column, twice over while an array grows. */
    BYTES_PER_SLOT = 2 * (sizeof(double) + sizeof(Row)),
};

bool has_room(Group *group, double bytes, Refusal *refusal) {
    bytes += (double)BYTES_PER_THREAD * threads_count();
    const bool fits = memory_could_allocate((size_t)bytes) ||
                      refuse(refusal, "Rank %d cannot map the %.3g GB that it may need.",
                             group_self(group), bytes / 1e9);
    return group_accepts(group, fits, refusal);
}

double room_to_import(int levels, const Input *inputs) {
    double bytes = 0.0;
    for (const Input *input = inputs; input < inputs + levels; input++) {
        const double rows = input->given.rows, crossings = input->most_crossings;
        const double injection = rows * sizeof(Row), checks = (rows + crossings) * sizeof(Row);
        bytes += level_matrix_footprint(rows, (double)input->entries) + injection + checks +
                 crossings_footprint(crossings) + halo_footprint(crossings);
    }
    return bytes;
}

/* The stages of a sweep in natural order. Each may leave some lanes empty. */
static Row longest_chain(const Matrix *matrix) {
    Row *chain = memory_allocate(matrix->rows, sizeof *chain), longest = 0;
    for (Row row = 0; row < matrix->rows; row++) {
        for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            const Row column = matrix->column[entry];
            if (column < row && chain[column] > chain[row]) chain[row] = chain[column];
        }
        if (++chain[row] > longest) longest = chain[row];
    }
    memory_release(chain);
    return longest;
}

double room_to_pack(const Problem *problem, const Input *inputs) {
    double bytes = 0.0;
    for (int level = 0; level < problem->levels; level++) {
        const Level *source = &problem->level[level];
        const double rows = source->matrix.rows, longest = (double)inputs[level].longest_row;
        const double stages = longest_chain(&source->matrix) + longest;
        const double positions = fmin(LANES * rows, rows + LANES * stages * threads_count());
        const double injected = level + 1 < problem->levels ? source[1].matrix.rows : 0;
        /* L and U; then the injected rows again, and the off-rank entries. */
        const double lanes = 2 * positions + injected + source->halo.surface_count;
        const double slots = fmin(lanes * longest, 2.0 * LANES * (double)inputs[level].entries);
        const double halo = source->halo.count + source->halo.sent_count;
        bytes += slots * BYTES_PER_SLOT + (positions + halo) * BYTES_PER_POSITION;
    }
    return bytes;
}
