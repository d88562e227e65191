/* No rank holds a table of all ranks' rows. They go through that table together a page at a time,
 * and each keeps the lines that it needs. */
#include "library/library.h"

#include "base/memory.h"

/* More make for fewer rounds; fewer, for less stack. */
enum { RANKS_PER_PAGE = 512 };

typedef struct {
    int count;
    OwnedRows owned[RANKS_PER_PAGE];
    GlobalRow end; /* The row after the last rank's. */
} Page;

/* The last that starts at or before `row`, which is never an empty one. */
static int find_owner(const OwnedRows *owned, int count, GlobalRow row) {
    int low = 0, high = count - 1;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        if (owned[middle].first <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void turn_page(Group *group, const Input *input, int first_rank, Page *page) {
    const int left = group_count(group) - first_rank, self = input->rank - first_rank;
    uint64_t rows[RANKS_PER_PAGE] = {0};
    page->count = left < RANKS_PER_PAGE ? left : RANKS_PER_PAGE;
    if (self >= 0 && self < page->count) rows[self] = (uint64_t)input->given.rows;
    group_add(group, rows, page->count);
    for (int line = 0; line < page->count; line++) {
        page->owned[line] = (OwnedRows){page->end, (Row)rows[line], first_rank + line, 0};
        page->end += (GlobalRow)rows[line];
    }
}

static void keep_needed_lines(Directory *directory, const Input *input, const Page *page) {
    bool needed[RANKS_PER_PAGE] = {false};
    int line = 0, count = 0;
    for (Offset entry = 0; entry < input->entries; entry++) {
        const GlobalRow column = input->given.column[entry];
        if (column < page->owned[0].first || column >= page->end) continue;
        if (!owned_rows_hold(page->owned[line], column))
            line = find_owner(page->owned, page->count, column);
        count += !needed[line];
        needed[line] = true;
    }
    directory->owned =
        memory_resize(directory->owned, (size_t)(directory->count + count) * sizeof(OwnedRows));
    for (line = 0; line < page->count; line++)
        if (needed[line]) directory->owned[directory->count++] = page->owned[line];
}

Directory directory_create(Group *group, const Input *input) {
    Directory directory = {0, memory_allocate(0, sizeof(OwnedRows))};
    Page page = {0};
    for (int first_rank = 0; first_rank < group_count(group); first_rank += RANKS_PER_PAGE) {
        turn_page(group, input, first_rank, &page);
        keep_needed_lines(&directory, input, &page);
    }
    return directory;
}

void directory_destroy(Directory *directory) {
    memory_release(directory->owned);
}

OwnedRows directory_rows_around(const void *context, GlobalRow row) {
    const Directory *directory = context;
    return directory->owned[find_owner(directory->owned, directory->count, row)];
}
