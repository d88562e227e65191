#include "problem/halo.h"

#include "base/memory.h"

/* Lists the face, edge or corner that a neighbour needs, in the order of its halo's columns. */
static Row list_sent_rows(const Box *box, int direction, Row *sent) {
    const int side[3] = {direction % 3, direction / 3 % 3, direction / 9};
    int begin[3], end[3];
    for (int axis = 0; axis < 3; axis++) {
        begin[axis] = side[axis] == 2 ? box->size[axis] - 1 : 0;
        end[axis] = side[axis] == 0 ? 1 : box->size[axis];
    }
    Row count = 0;
    for (int z = begin[2]; z < end[2]; z++)
        for (int y = begin[1]; y < end[1]; y++)
            for (int x = begin[0]; x < end[0]; x++) sent[count++] = box_row(box, (Point){x, y, z});
    return count;
}

static bool faces_neighbour(const Box *box, int axis, int at) {
    return (at == 0 && box_reaches(box, axis, -1)) ||
           (at == box->size[axis] - 1 && box_reaches(box, axis, at + 1));
}

static void add_surface_row(Halo *halo, const Box *box, Point point) {
    if ((point.x | point.y | point.z) % 2 == 0) {
        const Row line = point.y / 2 + box->size[1] / 2 * (point.z / 2);
        halo->injected_surface[halo->injected_count] = halo->surface_count;
        halo->injected_coarse[halo->injected_count++] = point.x / 2 + box->size[0] / 2 * line;
    }
    halo->surface[halo->surface_count++] = box_row(box, point);
}

static void list_surface(Halo *halo, const Box *box) {
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            const bool whole_line = faces_neighbour(box, 1, y) || faces_neighbour(box, 2, z);
            const int step = whole_line ? 1 : box->size[0] - 1;
            for (int x = 0; x < box->size[0]; x += step)
                if (whole_line || faces_neighbour(box, 0, x))
                    add_surface_row(halo, box, (Point){x, y, z});
        }
    }
}

Halo halo_create(const Box *box) {
    Halo halo = {.count = box->columns - box->rows};
    if (halo.count == 0) return halo;
    /* Every surface row is sent at least once, so `count` bounds all the lists. */
    halo.sent = memory_allocate(halo.count, sizeof(Row));
    halo.surface = memory_allocate(halo.count, sizeof(Row));
    halo.injected_surface = memory_allocate(halo.count, sizeof(Row));
    halo.injected_coarse = memory_allocate(halo.count, sizeof(Row));
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (box->neighbour[direction] < 0) continue;
        const Row start = halo.start[halo.peers];
        halo.rank[halo.peers++] = box->neighbour[direction];
        halo.start[halo.peers] = start + list_sent_rows(box, direction, halo.sent + start);
    }
    list_surface(&halo, box);
    return halo;
}

void halo_destroy(Halo *halo) {
    memory_release(halo->sent);
    memory_release(halo->surface);
    memory_release(halo->injected_surface);
    memory_release(halo->injected_coarse);
}
