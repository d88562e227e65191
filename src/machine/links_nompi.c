/* A single rank has no links. */
#include "machine/links.h"

Link links_try(const int *partner, int partners) {
    (void)partner, (void)partners;
    return (Link){0};
}
