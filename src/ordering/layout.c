#include "ordering/layout.h"

#include "base/failure.h"
#include "base/memory.h"
#include "machine/threads.h"

#include <string.h>

static void mark_padding(void *context, Team team) {
    const Schedule *schedule = context;
    const Range share = team_share(team, schedule->length);
    memset(schedule->row + share.begin, -1, (size_t)(share.end - share.begin) * sizeof(Row));
}

void layout_reserve(Schedule *schedule) {
    int64_t slices = 0;
    for (int index = 0; index < schedule->first_piece[schedule->threads]; index++) {
        Piece *piece = &schedule->piece[index];
        piece->first_slice = (Row)slices;
        slices += (int64_t)piece->bundles * piece->depth;
    }
    if (slices * schedule->lanes > INT32_MAX)
        fatal("With its padding, this smoother's order has more than 2^31 rows. Use more ranks.");
    schedule->length = (Row)(slices * schedule->lanes);
    schedule->row = memory_allocate(schedule->length, sizeof(Row));
    threads_run(mark_padding, schedule);
}
