#include "problem/assembly.h"

#include "base/memory.h"
#include "problem/crossings.h"

/* Asking who owns a column is slow. But in most matrices a row's k-th column lies near the previous
 * row's, so each of this many places in a row remembers its last answer. */
enum { PLACES = 32 };

struct Localizer {
    const Owners *owners;
    const Crossings *crossings;
    OwnedRows answer[PLACES];
    /* The same answers, laid out for vector instructions. Another rank's rows are an empty range.
     */
    GlobalRow first[PLACES], end[PLACES];
    uint32_t to_local[PLACES]; /* Local less global, modulo 2^32. */
};

static void remember(Localizer *localizer, int place, OwnedRows owned) {
    localizer->answer[place] = owned;
    localizer->first[place] = owned.first;
    localizer->end[place] = owned.first + (owned.rank == localizer->owners->self ? owned.count : 0);
    localizer->to_local[place] = (uint32_t)(owned.first_local - owned.first);
}

static __attribute__((noinline)) void
localize_by_asking(Localizer *localizer, Row row, const GlobalRow *global, int count, Row *local) {
    const Owners *owners = localizer->owners;
    OwnedRows owned = localizer->answer[0];
    for (int place = 0; place < count; place++) {
        const GlobalRow column = global[place];
        if (owned_rows_hold(localizer->answer[place], column)) {
            owned = localizer->answer[place];
        } else {
            if (!owned_rows_hold(owned, column)) owned = owners->around(owners->context, column);
            remember(localizer, place, owned);
        }
        local[place] = localize_entry(localizer->crossings, row, owned, column);
    }
}

/* Returns false if a column is not among the rank's own rows that its place remembers. */
static bool localize_from_memory(const Localizer *restrict localizer,
                                 const GlobalRow *restrict global, int count, Row *restrict local) {
    int64_t inside = -1; /* Its sign stays while first <= column < end. */
    for (int place = 0; place < count; place++) {
        const GlobalRow column = global[place];
        inside &= (column - localizer->end[place]) & ~(column - localizer->first[place]);
        local[place] = (Row)((uint32_t)column + localizer->to_local[place]);
    }
    return inside < 0;
}

void localize_row(Localizer *localizer, Row row, const GlobalRow *global, Offset count,
                  Row *local) {
    for (; count > PLACES; count -= PLACES, global += PLACES, local += PLACES)
        localize_row(localizer, row, global, PLACES, local);
    if (!localize_from_memory(localizer, global, (int)count, local))
        localize_by_asking(localizer, row, global, (int)count, local);
}

typedef struct {
    const Level *level;
    const RowSource *source;
    Crossings crossings;
} Assembly;

static void supply_rows(void *context, Team team) {
    const Assembly *assembly = context;
    const RowSource *source = assembly->source;
    Localizer localizer = {.owners = &source->owners, .crossings = &assembly->crossings};
    source->supply(source->context, &localizer, team);
}

static void settle_surface(void *context, Team team) {
    const Assembly *assembly = context;
    const Level *level = assembly->level;
    const Range share = team_share(team, level->halo.surface_count);
    for (int64_t place = share.begin; place < share.end; place++)
        settle_row(&assembly->crossings, &level->matrix, level->halo.surface[place]);
}

void assemble_level(Device *device, Level *level, const RowSource *source) {
    Assembly assembly = {level, source,
                         crossings_create(device, source->owners.self, source->most_crossings)};
    threads_run(supply_rows, &assembly);
    level->halo = crossings_plan_halo(device, &assembly.crossings, level->matrix.rows);
    if (level->matrix.start && level->halo.count > 0) threads_run(settle_surface, &assembly);
    crossings_destroy(device, &assembly.crossings);
}

typedef struct {
    const Halo *halo;
    const Level *coarse;
    Row *marks;
} Marking;

static void mark_injected(void *context, Team team) {
    const Marking *marking = context;
    const Range share = team_share(team, marking->coarse->matrix.rows);
    for (Row row = (Row)share.begin; row < share.end; row++)
        halo_mark_injected(marking->halo->surface, marking->halo->surface_count, row,
                           marking->coarse->injected[row], marking->marks);
}

void assemble_injection(Level *fine, const Level *coarse) {
    if (fine->halo.surface_count == 0) return;
    Marking marking = {&fine->halo, coarse, memory_allocate(fine->halo.surface_count, sizeof(Row))};
    threads_run(mark_injected, &marking);
    halo_list_injected(&fine->halo, marking.marks);
    memory_release(marking.marks);
}
