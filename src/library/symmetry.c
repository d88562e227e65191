/* Finds an entry without its mirror image, with neither a transpose nor messages between peers,
 * which an unsymmetric pattern could leave unanswered.
 *
 * Each pair i < j has a 64-bit hash, which entry (i, j) adds to a sum and entry (j, i) subtracts.
 * So all cancel in a symmetric pattern. One stray entry always shows, and several hide each other
 * with a chance of about 2^-63. Keeping a sum for each value of the next few bits of i, and then of
 * j, narrows a stray entry down. */
#include "library/library.h"

#include <inttypes.h>

enum { BITS_PER_PASS = 8, BUCKETS = 1 << BITS_PER_PASS };

/* The pairs still under suspicion: those whose i and j start with these bits. */
typedef struct {
    GlobalRow known[2];
    int unknown_bits[2];
} Suspects;

static uint64_t scramble(uint64_t bits) {
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
    return bits ^ bits >> 31;
}

static uint64_t hash_of(const GlobalRow pair[2]) {
    return scramble(scramble((uint64_t)pair[0] + 1) + (uint64_t)pair[1]) | 1;
}

static bool is_suspect(const Suspects *suspects, const GlobalRow pair[2]) {
    return pair[0] >> suspects->unknown_bits[0] == suspects->known[0] &&
           pair[1] >> suspects->unknown_bits[1] == suspects->known[1];
}

/* Sums the suspects by the bits of i (end 0) or j (end 1) from `shift` on. */
static void sum_hashes(const Input *input, const Suspects *suspects, int end, int shift,
                       uint64_t sums[BUCKETS]) {
    const swift_hpcg_level *given = &input->given;
    for (Row row = 0; row < given->rows; row++) {
        const GlobalRow global = input->first_row + row;
        for (Offset entry = given->start[row]; entry < given->start[row + 1]; entry++) {
            const GlobalRow column = given->column[entry];
            const bool is_upper = global < column;
            const GlobalRow pair[2] = {is_upper ? global : column, is_upper ? column : global};
            if (column == global || !is_suspect(suspects, pair)) continue;
            sums[(pair[end] >> shift) % BUCKETS] += is_upper ? hash_of(pair) : -hash_of(pair);
        }
    }
}

/* Learns more bits of one end. Returns the sum over the remaining suspects; 0 if there are none. */
static uint64_t narrow(Group *group, const Input *input, Suspects *suspects, int end) {
    const int unknown = suspects->unknown_bits[end];
    const int shift = (unknown - 1) / BITS_PER_PASS * BITS_PER_PASS;
    uint64_t sums[BUCKETS] = {0};
    sum_hashes(input, suspects, end, shift, sums);
    group_add(group, sums, BUCKETS);
    int bucket = 0;
    while (bucket < BUCKETS - 1 && sums[bucket] == 0) bucket++;
    suspects->known[end] = suspects->known[end] * BUCKETS + bucket;
    suspects->unknown_bits[end] = shift;
    return sums[bucket];
}

bool pattern_is_symmetric(Group *group, const Input *input, Refusal *refusal) {
    const int bits = 64 - __builtin_clzll((uint64_t)input->global_rows | 1);
    Suspects suspects = {.unknown_bits = {bits, bits}};
    uint64_t sum = 0;
    for (int end = 0; end < 2; end++)
        while (suspects.unknown_bits[end] > 0)
            if ((sum = narrow(group, input, &suspects, end)) == 0) return true;
    const bool is_upper = sum == hash_of(suspects.known);
    const GlobalRow row = suspects.known[!is_upper], column = suspects.known[is_upper];
    return refuse(refusal,
                  "Level %d: the pattern is not symmetric: row %" PRId64 " has column %" PRId64
                  ", but row %" PRId64 " lacks column %" PRId64 ".",
                  input->level, row, column, column, row);
}
