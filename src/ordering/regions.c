#include "ordering/regions.h"

#include "machine/threads.h"
#include "ordering/layout.h"
#include "ordering/slots.h"

#include <math.h>

/* On HPCG's graph the backward sweep trails the forward one by up to 6 steps, and by about 4 chains
 * at each cut between tiles. Those chains' matrix comes from memory twice. */
static const double TRAILING_CHAINS = 4.0;

/* The steps that should fit the cache: those 6, the one in hand, and room for all else that passes
 * through. Fewer make tiles wider, until the cache no longer holds what is needed again. */
static const double WINDOW_STEPS = 12.0;

/* Narrower tiles would read more of x twice than they save of the matrix. */
static const double LEAST_CHAINS = 8.0;

/* Of a row's bytes, those that still enter the cache if L bypasses it. */
static const double SHARE_WITHOUT_LOWER = 0.58;

static double row_bytes(double entries_per_row, Techniques techniques) {
    enum { VECTORS = 3 }; /* x, r and 1/d */
    const double index = (double)slot_index_bytes(uses(techniques, TECHNIQUE_SHORT_INDICES));
    return (entries_per_row - 1) * (sizeof(double) + index) + VECTORS * sizeof(double);
}

bool fits_cache(double rows, double entries_per_row, ScheduleRequest request) {
    return rows * row_bytes(entries_per_row, request.techniques) <=
           (double)request.threads * (double)request.cache;
}

/* How many rows a sweep can pass before what it needs again has left the cache. */
static double cached_rows(double entries_per_row, ScheduleRequest request) {
    const bool lower_bypasses =
        request.can_bypass_cache && uses(request.techniques, TECHNIQUE_REUSED_SUMS);
    return (double)request.cache / row_bytes(entries_per_row, request.techniques) /
           (lower_bypasses ? SHARE_WITHOUT_LOWER : 1.0);
}

double tiling_reuse(double entries_per_row, double chain_rows, ScheduleRequest request) {
    const double chains = cached_rows(entries_per_row, request) / WINDOW_STEPS / chain_rows;
    return uses(request.techniques, TECHNIQUE_TILING) ? fmax(0.0, 1 - TRAILING_CHAINS / chains) : 0;
}

/* The number that makes the largest region smallest, counting a little for its borders. */
static int count_columns(int threads, double sheets, double chains_per_sheet) {
    int best = 1;
    double least = INFINITY;
    for (int columns = 1; columns <= threads; columns++) {
        double largest = 0.0;
        for (int slabs = threads / columns; slabs <= groups_of(threads, columns); slabs++) {
            const double width = ceil(chains_per_sheet * slabs / threads) + (columns > 1 ? 1.5 : 0);
            const double size = width * (ceil(sheets / slabs) + 1);
            if (size > largest) largest = size; /* With fmax(), GCC 12 for Arm crashes. */
        }
        if (largest < least) least = largest, best = columns;
    }
    return best;
}

Regions regions_plan(const Ordering *ordering, double least_rows) {
    const ScheduleRequest request = ordering->request;
    const double rows = ordering->graph->rows;
    const double entries = mean_row_length(ordering->graph);
    const double sheets = ordering->texture.sheets.count, chains = ordering->texture.chains.count;
    const int columns = count_columns(request.threads, sheets, chains / sheets);
    Regions regions = {request.threads, columns, .tiles = 1, .steps = 1};

    const double region_rows = rows / request.threads, sheet_rows = rows / sheets / columns;
    if (!fits_cache(rows, entries, request) && least_rows < region_rows) {
        const double wanted = cached_rows(entries, request) / WINDOW_STEPS;
        const double narrowest = fmax(least_rows, LEAST_CHAINS * rows / chains);
        const int fewest_slabs = request.threads / columns;
        regions.tiles = (int)fmax(1, fmin(ceil(sheet_rows / wanted), sheet_rows / narrowest));
        /* Sheets that are too small for a step of their own are joined, as far as the cache allows.
         */
        const double joined = sheet_rows < least_rows ? fmax(least_rows, wanted) / sheet_rows : 1;
        regions.steps = (int)ceil(sheets / fewest_slabs / ceil(joined));
    }
    regions.cached_steps =
        cached_rows(entries, request) / (region_rows / regions.tiles / regions.steps);
    return regions;
}

/* Which of `parts` equal parts holds this fraction, counted from the far end if `mirrored`. */
static int part_at(double fraction, int parts, bool mirrored) {
    const int part = (int)fmax(0, fmin(fraction * parts, parts - 1));
    return mirrored ? parts - 1 - part : part;
}

int regions_locate(const Regions *regions, const Texture *texture, Row row, Moment *moment) {
    const Stretches *sheets = &texture->sheets;
    const Row *sheet = &sheets->first[stretch_from(sheets, row + 1) - 1];
    const double across = (double)(row - sheet[0]) / (sheet[1] - sheet[0]);
    const double along = ((double)sheet[0] + sheet[1]) / 2 / sheets->first[sheets->count];

    /* A column's width goes by its number of threads. */
    const int threads = regions->threads;
    const int column = share_holding(part_at(across, threads, false), threads, regions->columns);
    const Range team = team_share((Team){column, regions->columns}, threads);
    const int slabs = (int)(team.end - team.begin), slab = part_at(along, slabs, false);
    moment->tile =
        part_at((across * threads - (double)team.begin) / slabs, regions->tiles, column % 2);
    moment->step = part_at(along * slabs - slab, regions->steps, slab % 2);
    return (int)team.begin + slab;
}
