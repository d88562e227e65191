#include "machine/cohorts.h"

#include "base/text.h"
#include "machine/host_name.h"
#include "machine/ranks.h"

#include <math.h>
#include <string.h>

/* Firmware and kernels keep slightly different amounts of the same memory to themselves. */
static const double SIZE_TOLERANCE = 0.02;

static bool are_alike(const Trait *a, const Trait *b) {
    if (a->size > 0) return fabs(b->size / a->size - 1.0) <= SIZE_TOLERANCE;
    return strcmp(a->text, b->text) == 0;
}

static void name_hosts(Cohort *cohort, bool is_member) {
    const int named = cohort->nodes < NAMED_HOSTS ? cohort->nodes : NAMED_HOSTS;
    for (int i = 0; i < named; i++) {
        const int next = ranks_with_largest(is_member);
        HostName host = host_name();
        ranks_broadcast(&host, sizeof host, next);
        is_member &= next != ranks_self();
        text_append(cohort->hosts, sizeof cohort->hosts, "%s%s",
                    i == 0                   ? ""
                    : i == cohort->nodes - 1 ? " and "
                                             : ", ",
                    host.text);
    }
    const int more = cohort->nodes - named;
    if (more > 0)
        text_append(cohort->hosts, sizeof cohort->hosts, " and %d more node%s", more, plural(more));
}

Cohorts cohorts_gather(const Trait *trait) {
    Cohorts cohorts = {0};
    while (ranks_total(trait != NULL) > 0) {
        Cohort *cohort = &cohorts.of[cohorts.count++];
        if (trait) cohort->trait = *trait;
        ranks_broadcast(&cohort->trait, sizeof cohort->trait, ranks_with_largest(trait != NULL));
        const bool takes_rest = cohorts.count > MOST_COHORTS;
        const bool is_member = trait && (takes_rest || are_alike(&cohort->trait, trait));
        cohort->nodes = (int)ranks_total(is_member);
        name_hosts(cohort, is_member);
        if (is_member) trait = NULL;
    }
    return cohorts;
}
