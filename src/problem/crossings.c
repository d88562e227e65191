#include "problem/crossings.h"

#include "base/memory.h"

enum {
    /* Slots for each key. More make collisions rarer; fewer are quicker to clear and to read. */
    SLOTS_PER_KEY = 2,
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
};

typedef struct {
    Row count;
    RowKey *key;
} Keys;

Crossings crossings_create(Device *device, int self, Row most) {
    Crossings crossings = {.self = self, .slots = SLOTS_PER_KEY * most};
    if (most == 0) return crossings;
    crossings.needed = device->ops->allocate(device, 2 * (size_t)crossings.slots, sizeof(RowKey));
    crossings.wanted = crossings.needed + crossings.slots;
    crossings.column = device->ops->allocate(device, crossings.slots, sizeof(Row));
    return crossings;
}

void crossings_destroy(Device *device, Crossings *crossings) {
    device->ops->release(device, crossings->needed);
    device->ops->release(device, crossings->column);
}

double crossings_footprint(double most) {
    const double sets = SLOTS_PER_KEY * most * (2 * sizeof(RowKey) + sizeof(Row));
    const double copy_on_host = sets, sorting = 3 * most * sizeof(RowKey);
    return sets + copy_on_host + sorting;
}

static int rank_of(RowKey key) {
    return (int)(key >> 32) - 1;
}

static Row row_of(RowKey key) {
    return (Row)(key & UINT32_MAX);
}

/* A radix sort, since on a GPU's scale of time qsort() would cost a percent of the rating. */
static void sort(Keys *keys) {
    RowKey varying = 0, *sorted = memory_allocate(keys->count, sizeof *sorted);
    for (Row k = 0; k < keys->count; k++) varying |= keys->key[k] ^ keys->key[0];
    while (varying) {
        const int shift = __builtin_ctzll(varying);
        Row next[DIGITS + 1] = {0};
        RowKey *key = keys->key;
        for (Row k = 0; k < keys->count; k++) next[(key[k] >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
        for (Row k = 0; k < keys->count; k++) sorted[next[(key[k] >> shift) % DIGITS]++] = key[k];
        keys->key = sorted;
        sorted = key;
        varying &= ~((RowKey)(DIGITS - 1) << shift);
    }
    memory_release(sorted);
}

static Keys sorted_keys_of(const RowKey *set, Row slots) {
    Keys keys = {0, memory_allocate(slots / SLOTS_PER_KEY + 1, sizeof(RowKey))};
    for (Row slot = 0; slot < slots; slot++) {
        keys.key[keys.count] = set[slot];
        keys.count += set[slot] != 0;
    }
    sort(&keys);
    return keys;
}

static bool starts_a_peer(Keys keys, Row k) {
    return k == 0 || rank_of(keys.key[k]) != rank_of(keys.key[k - 1]);
}

/* Where each peer's keys start, and then where they end. */
static Row *starts_of_peers(Keys keys, int peers) {
    Row *first = memory_allocate((size_t)peers + 1, sizeof *first);
    for (Row k = 0, peer = 0; k < keys.count; k++)
        if (starts_a_peer(keys, k)) first[peer++] = k;
    first[peers] = keys.count;
    return first;
}

static Routes plan_routes(Keys needed, Keys wanted) {
    Routes routes = {0};
    for (Row k = 0; k < needed.count; k++) routes.peers += starts_a_peer(needed, k);
    routes.first_sent = starts_of_peers(wanted, routes.peers);
    routes.first_received = starts_of_peers(needed, routes.peers);
    routes.rank = memory_allocate(routes.peers, sizeof(int));
    for (int peer = 0; peer < routes.peers; peer++)
        routes.rank[peer] = rank_of(needed.key[routes.first_received[peer]]);
    return routes;
}

/* The rows that are sent, once each. Overwrites the keys. */
static void list_surface(Halo *halo, Keys *wanted) {
    for (Row k = 0; k < wanted->count; k++) wanted->key[k] = (RowKey)halo->sent[k];
    sort(wanted);
    halo->surface = memory_allocate(wanted->count, sizeof(Row));
    for (Row k = 0; k < wanted->count; k++)
        if (k == 0 || wanted->key[k] != wanted->key[k - 1])
            halo->surface[halo->surface_count++] = row_of(wanted->key[k]);
}

/* The halo's columns follow the rank's own, by owner and then by row. */
static void number_columns(Device *device, const Crossings *crossings, RowKey *set, Keys needed,
                           Row rows) {
    Row *column = memory_allocate(crossings->slots, sizeof *column);
    for (Row k = 0; k < needed.count; k++)
        column[slot_of_key(set, crossings->slots, needed.key[k])] = rows + k;
    device->ops->write(device, crossings->column, column, memory_bytes(column));
    memory_release(column);
}

Halo crossings_plan_halo(Device *device, const Crossings *crossings, Row rows) {
    const Row slots = crossings->slots;
    if (slots == 0) return (Halo){0};
    RowKey *sets = memory_allocate(2 * (size_t)slots, sizeof *sets);
    device->ops->read(device, sets, crossings->needed, memory_bytes(sets));
    Keys needed = sorted_keys_of(sets, slots), wanted = sorted_keys_of(sets + slots, slots);
    number_columns(device, crossings, sets, needed, rows);
    memory_release(sets);

    Halo halo = {.routes = plan_routes(needed, wanted),
                 .count = needed.count,
                 .sent_count = wanted.count,
                 .sent = memory_allocate(wanted.count, sizeof(Row))};
    for (Row k = 0; k < wanted.count; k++) halo.sent[k] = row_of(wanted.key[k]);
    list_surface(&halo, &wanted);
    memory_release(needed.key);
    memory_release(wanted.key);
    return halo;
}
