/* Bounds on the address space that each step takes. They are generous, since a trial costs nothing.
 */
#include "library/library.h"

#include "base/memory.h"
#include "cpu/host.h"
#include "machine/threads.h"
#include "problem/crossings.h"

enum {
    /* A new thread's stack and its arena in malloc(); and everything small. */
    BYTES_PER_THREAD = 80 << 20,
    /* The solver's and the library's vectors, at twice their length for padding; and halo lists. */
    BYTES_PER_COLUMN = 24 * sizeof(double),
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

double room_to_pack(int levels, const Input *inputs) {
    double bytes = 0.0;
    for (const Input *input = inputs; input < inputs + levels; input++) {
        const double rows = input->given.rows;
        bytes += cpu_sparse_bound(rows, (double)input->entries, (double)input->longest_row,
                                  threads_count()) +
                 (rows + input->most_crossings) * BYTES_PER_COLUMN;
    }
    return bytes;
}
