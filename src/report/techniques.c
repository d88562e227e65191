#include "report/techniques.h"

typedef struct {
    const char *key;
    const char *formula;   /* With A = L + D + U. */
    const char *precedent; /* In the vendors' codes on the HPCG list. */
    const char *worth;     /* What switching it off costs, as in docs/rules.md. */
} Description;

static const Description DESCRIPTION[TECHNIQUES] = {
    [TECHNIQUE_TILING] =
        {"Sweeps and residual run tile by tile",
         .formula =
             "the same operations on the same operands, in an order that keeps the matrix in cache",
         .precedent = "none known; it changes no arithmetic", .worth = "9%"},
    [TECHNIQUE_ZERO_GUESS] = {"No arithmetic on a zero initial guess",
                              .formula = "from x = 0, the forward sweep is x = (r - Lx) / D",
                              .precedent = "all listed vendor codes", .worth = "9%"},
    [TECHNIQUE_REUSED_SUMS] =
        {"Backward sweep reuses the forward sweep's sums",
         .formula =
             "the forward sweep keeps t = r - Lx, and the backward sweep is x = (t - Ux) / D",
         .precedent = "NVIDIA, Intel, NEC", .worth = "17%"},
    [TECHNIQUE_INJECTED_RESIDUAL] =
        {"Residual only at the injected rows",
         .formula = "r - Ax is formed only in the rows that the coarser level takes",
         .precedent = "AMD rocHPCG", .worth = "15%"},
    [TECHNIQUE_RESIDUAL_FROM_SUMS] =
        {"Residual from the sweep's sums",
         .formula = "r - Ax = L(f - x), where f is x after the forward sweep from zero",
         .precedent = "NVIDIA, Intel, NEC; none known also keeps to the injected rows",
         .worth = "4%"},
    [TECHNIQUE_FUSED_DOTS] =
        {"Dot products fused into neighbouring passes",
         .formula = "r.z, p.Ap and r.r are summed in the passes that produce z, Ap and r",
         .precedent = "Intel, NEC, AMD", .worth = "1%"},
    [TECHNIQUE_SHORT_INDICES] = {"A 16-bit offset per nonzero where it fits",
                                 .formula =
                                     "column = base + offset, with 32 bits where 16 do not reach",
                                 .precedent = "none known; there is still one index per nonzero",
                                 .worth = "13%"},
};

static void add_use(Tree *list, const char *key, bool is_used) {
    tree_text(list, key, "%s", is_used ? "yes" : "no");
}

void add_techniques(Tree *section, Kernels kernels, Techniques techniques) {
    const Storage storage = KERNEL_SET[kernels].storage;
    Tree *list = tree_section(section, "Techniques");
    add_use(list, "No stored matrix", storage == STORAGE_NONE);
    add_use(list, "Reordering, sliced storage, L and U apart", storage == STORAGE_SLICED);
    add_use(list, "Halo overlap", storage != STORAGE_CSR);

    Tree *notes = tree_section(section, "Technique notes");
    for (Technique technique = 0; technique < TECHNIQUES; technique++) {
        const Description *description = &DESCRIPTION[technique];
        add_use(list, description->key, uses(techniques, technique));
        Tree *note = tree_section(notes, TECHNIQUE_NAMES[technique]);
        tree_text(note, "Technique", "%s", description->key);
        tree_text(note, "Formula", "%s", description->formula);
        tree_text(note, "Precedent", "%s", description->precedent);
        tree_text(note, "Worth", "%s of the speed, on two Zen 5 cores", description->worth);
    }
}
