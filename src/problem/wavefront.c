/* A line needs its neighbours in the plane below and the line before it. None of those has a larger
 * y + z, so bands of y + z depend on each other in one direction only. Threads take bands in turn,
 * and each follows the band before it from plane to plane. */
#include "problem/wavefront.h"

#include "machine/threads.h"

enum {
    /* Points in one plane of a band. Three planes of a few vectors should fit a core's cache, but
     * thinner bands read more of their neighbours' lines again. */
    BAND_POINTS = 8192,
    /* Bands differ in length, so a thread needs several to even out. */
    BANDS_PER_THREAD = 4,
};

static int band_height(const Box *box, int threads) {
    const int by_cache = BAND_POINTS / box->size[0];
    const int by_balance = (box->size[1] + box->size[2]) / (BANDS_PER_THREAD * threads);
    const int height = threads == 1 || by_cache < by_balance ? by_cache : by_balance;
    return height > 1 ? height : 1;
}

static void visit_bands(void *context, Team team) {
    const Wavefront *wavefront = context;
    const int ny = wavefront->box->size[1], nz = wavefront->box->size[2];
    const int height = band_height(wavefront->box, team.count);
    Progress *leader = &wavefront->progress[(team.self + team.count - 1) % team.count];
    for (int band = team.self; band * height < ny + nz - 1; band += team.count) {
        for (int z = 0; z < nz; z++) {
            const int first = band * height - z, beyond = first + height;
            const int y = first > 0 ? first : 0, end = beyond < ny ? beyond : ny;
            if (band > 0) progress_await(leader, (int64_t)(band - 1) * nz + z + 1);
            const Lines forward = {z, y, end, +1, team.self};
            const Lines backward = {nz - 1 - z, ny - 1 - y, ny - 1 - end, -1, team.self};
            if (y < end)
                wavefront->visit(wavefront->context, wavefront->step > 0 ? forward : backward);
            progress_publish(&wavefront->progress[team.self], (int64_t)band * nz + z + 1);
        }
    }
}

void wavefront_run(Wavefront wavefront) {
    progress_reset(wavefront.progress, threads_count());
    threads_run(visit_bands, &wavefront);
}
