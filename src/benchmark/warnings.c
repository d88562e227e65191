#include "benchmark/warnings.h"

#include "base/text.h"
#include "machine/cohorts.h"

enum { WARNING_BYTES = sizeof((Warnings *)NULL)->text[0] };

static char *add_warning(Warnings *warnings) {
    if (warnings->count == MOST_WARNINGS) fatal("There are more than %d warnings.", MOST_WARNINGS);
    return warnings->text[warnings->count++];
}

static Trait trait_of_text(const char *text) {
    Trait trait = {0};
    snprintf(trait.text, sizeof trait.text, "%s", text);
    return trait;
}

static Trait trait_of_count(int count) {
    return trait_of_text(words_for_count(count).text);
}

static void add_advice(Warnings *warnings, const Platform *platform, const Advice *advice) {
    const Trait trait = trait_of_text(advice->text);
    const Cohorts cohorts =
        cohorts_gather(node_self(platform->node) == 0 && trait.text[0] ? &trait : NULL);
    for (int i = 0; i < cohorts.count; i++) {
        char *text = add_warning(warnings);
        if (platform->nodes > 1)
            text_append(text, WARNING_BYTES, "On %s%s: ", cohorts.of[i].hosts,
                        i == MOST_COHORTS ? ", this or the like" : "");
        text_append(text, WARNING_BYTES, "%s", cohorts.of[i].trait.text);
    }
}

static void compare_nodes(Warnings *warnings, const Node *node, const char *what, Trait trait) {
    const Cohorts cohorts = cohorts_gather(node_self(node) == 0 ? &trait : NULL);
    if (cohorts.count < 2) return;
    char *text = add_warning(warnings);
    text_append(text, WARNING_BYTES, "Nodes differ in %s:", what);
    for (int i = 0; i < cohorts.count; i++)
        text_append(text, WARNING_BYTES, " %s on %s%c",
                    i == MOST_COHORTS ? "others" : cohorts.of[i].trait.text, cohorts.of[i].hosts,
                    i < cohorts.count - 1 ? ';' : '.');
}

void warnings_gather(Warnings *warnings, const Budget *budget, const Advice *advice) {
    const Platform *platform = budget->platform;
    const Node *node = platform->node;
    const Seating *seating = placement_seating(platform->placement);
    int threads = 0;
    for (int rank = 0; rank < seating->ranks; rank++) threads += seating->seat[rank].threads;
    Trait memory = trait_of_text(words_for_bytes(budget->host.total).text);
    memory.size = budget->host.total;

    *warnings = (Warnings){0};
    add_advice(warnings, platform, advice);
    compare_nodes(warnings, node, "ranks", trait_of_count(seating->ranks));
    compare_nodes(warnings, node, "threads", trait_of_count(threads));
    compare_nodes(warnings, node, "cores", trait_of_count(cpu_set_count(&seating->allowed)));
    compare_nodes(warnings, node, "memory", memory);
    compare_nodes(warnings, node, "processor", trait_of_text(platform->cpu_model.text));
    compare_nodes(warnings, node, "instruction set",
                  trait_of_text(platform->device->instruction_set));
}
