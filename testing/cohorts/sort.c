/* Rank r stands for a node whose trait is argument r: a size, a text, or "-" for none. */
#include "machine/cohorts.h"
#include "machine/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    const char *word = argv[1 + ranks_self()];
    Trait trait = {.size = strtod(word, NULL)};
    snprintf(trait.text, sizeof trait.text, "%s", word);
    const Cohorts cohorts = cohorts_gather(strcmp(word, "-") == 0 ? NULL : &trait);
    for (int i = 0; i < cohorts.count && ranks_self() == 0; i++)
        printf("%s:%d:%s\n", cohorts.of[i].trait.text, cohorts.of[i].nodes, cohorts.of[i].hosts);
    ranks_stop();
    return 0;
}
