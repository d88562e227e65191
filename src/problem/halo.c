#include "problem/halo.h"

#include "base/memory.h"

void halo_list_injected(Halo *halo, const Row *marks) {
    halo->injected_surface = memory_allocate(halo->surface_count, sizeof(Row));
    halo->injected_coarse = memory_allocate(halo->surface_count, sizeof(Row));
    for (Row place = 0; place < halo->surface_count; place++) {
        if (!marks[place]) continue;
        halo->injected_surface[halo->injected_count] = place;
        halo->injected_coarse[halo->injected_count++] = marks[place] - 1;
    }
}

double halo_footprint(double items) {
    const double sent = items, surface = items, injected = 2 * items;
    return (sent + surface + injected) * sizeof(Row);
}

void halo_destroy(Halo *halo) {
    memory_release(halo->routes.rank);
    memory_release(halo->routes.first_sent);
    memory_release(halo->routes.first_received);
    memory_release(halo->sent);
    memory_release(halo->surface);
    memory_release(halo->injected_surface);
    memory_release(halo->injected_coarse);
}
