#include "ordering/stagewise.h"

#include "base/memory.h"
#include "machine/threads.h"
#include "ordering/layout.h"

typedef struct {
    const Staging *staging;
    StageSizes sizes;
    Row *longest; /* Like StageSizes.before, the longest block in each share. */
    Schedule *schedule;
} Dealer;

static void count_share(void *context, Team team) {
    const Dealer *dealer = context;
    const Staging *staging = dealer->staging;
    const size_t mine = (size_t)team.self * staging->stages;
    const Range share = team_share(team, staging->blocks.count);
    for (Row block = (Row)share.begin; block < share.end; block++) {
        const Row begin = stretch_first(&staging->blocks, block);
        const Row size = stretch_first(&staging->blocks, block + 1) - begin;
        const size_t cell = mine + staging->stage[begin];
        dealer->sizes.before[cell]++;
        if (size > dealer->longest[cell]) dealer->longest[cell] = size;
    }
}

StageSizes stage_sizes_create(const Staging *staging) {
    const size_t stages = staging->stages, cells = stages * threads_count();
    const StageSizes sizes = {staging->stages, memory_allocate(stages, sizeof(Row)),
                              memory_allocate(stages, sizeof(Row)),
                              memory_allocate(cells, sizeof(Row))};
    Dealer dealer = {staging, sizes, .longest = memory_allocate(cells, sizeof(Row))};
    threads_run(count_share, &dealer);
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t stage = cell % stages;
        const Row count = sizes.before[cell];
        sizes.before[cell] = sizes.width[stage];
        sizes.width[stage] += count;
        if (dealer.longest[cell] > sizes.depth[stage]) sizes.depth[stage] = dealer.longest[cell];
    }
    memory_release(dealer.longest);
    return sizes;
}

void stage_sizes_destroy(StageSizes *sizes) {
    memory_release(sizes->width);
    memory_release(sizes->depth);
    memory_release(sizes->before);
}

static Row bundles_in(const Dealer *dealer, int stage) {
    return (Row)groups_of(dealer->sizes.width[stage], dealer->schedule->lanes);
}

static Range bundles_of(const Dealer *dealer, int stage, int thread) {
    return team_share((Team){thread, dealer->schedule->threads}, bundles_in(dealer, stage));
}

static void deal_pieces(const Dealer *dealer) {
    Schedule *schedule = dealer->schedule;
    const size_t pieces = (size_t)schedule->threads * schedule->stages;
    schedule->piece = memory_allocate(pieces, sizeof(Piece));
    schedule->timing = memory_allocate(pieces, sizeof(Timing));
    for (int thread = 0, index = 0; thread < schedule->threads; thread++) {
        for (int stage = 0; stage < schedule->stages; stage++, index++) {
            const Range bundles = bundles_of(dealer, stage, thread);
            schedule->piece[index] = (Piece){.bundles = (Row)(bundles.end - bundles.begin),
                                             .depth = dealer->sizes.depth[stage]};
            schedule->timing[index] =
                (Timing){.stage = stage, .residual = schedule->forms_residual ? 0 : NEVER};
        }
        schedule->first_piece[thread + 1] = index;
    }
}

/* Within a stage, blocks keep their natural order, so neighbours stay near each other. */
static void place_share(void *context, Team team) {
    const Dealer *dealer = context;
    const Schedule *schedule = dealer->schedule;
    const Staging *staging = dealer->staging;
    Row *placed = dealer->sizes.before + (size_t)team.self * schedule->stages;
    const Range share = team_share(team, staging->blocks.count);
    for (Row block = (Row)share.begin; block < share.end; block++) {
        const int stage = staging->stage[stretch_first(&staging->blocks, block)];
        const Row ordinal = placed[stage]++;
        const int thread =
            share_holding(ordinal / schedule->lanes, bundles_in(dealer, stage), schedule->threads);
        layout_place(schedule, staging, block,
                     &schedule->piece[schedule->first_piece[thread] + stage],
                     ordinal - (Row)bundles_of(dealer, stage, thread).begin * schedule->lanes);
    }
}

void lay_out_stagewise(Schedule *schedule, const Ordering *ordering, const Staging *staging) {
    /* Injected rows lie in every piece, so residual steps would do all rows' work. */
    schedule->forms_residual = ordering->request.injected &&
                               !uses(ordering->request.techniques, TECHNIQUE_INJECTED_RESIDUAL);
    Dealer dealer = {staging, stage_sizes_create(staging), .schedule = schedule};
    deal_pieces(&dealer);
    layout_reserve(schedule);
    threads_run(place_share, &dealer);
    stage_sizes_destroy(&dealer.sizes);
}
