#include "config/combine.h"

#include <string.h>

bool kernels_take_smoother(Kernels kernels) {
    return KERNEL_SET[kernels].storage == STORAGE_SLICED;
}

bool smoother_may_use_blocks(Smoother smoother) {
    return smoother == SMOOTHER_AUTO || smoother == SMOOTHER_BLOCK;
}

bool settings_give(const Settings *settings, OptionId first, OptionId last) {
    for (OptionId id = first; id <= last; id++)
        if (settings->of[id].given) return true;
    return false;
}

bool settings_give_box(const Settings *settings) {
    return settings_give(settings, OPTION_NX, OPTION_NZ) || settings->of[OPTION_SIDE].given;
}

static void forget(Settings *settings, OptionId first, OptionId last) {
    for (OptionId id = first; id <= last; id++) settings->of[id] = (Setting){0};
}

void settings_merge(Settings *settings, const Settings *file) {
    Settings kept = *file;
    /* A box or a grid comes whole from one place, so --nx=64 means the same beside any file. */
    if (settings_give_box(settings)) forget(&kept, OPTION_NX, OPTION_NZ);
    if (settings_give(settings, OPTION_NPX, OPTION_NPZ)) forget(&kept, OPTION_NPX, OPTION_NPZ);
    const Setting *pz = &settings->of[OPTION_PZ];
    if (settings_give_box(settings) || pz->number > 0) forget(&kept, OPTION_MEMORY, OPTION_MEMORY);
    if (settings_give_box(settings) || settings->of[OPTION_MEMORY].given ||
        (pz->given && pz->number == 0))
        forget(&kept, OPTION_PZ, OPTION_ZU);
    for (OptionId id = 0; id < OPTIONS; id++)
        if (!settings->of[id].given) settings->of[id] = kept.of[id];
}

/* While `holds`, the option `cause` leaves the option `idle` without effect. */
typedef struct {
    OptionId idle, cause;
    bool holds;
    const char *reason;
} Clash;

static void describe(const Settings *settings, OptionId id, const char *file, char *text,
                     size_t size) {
    const Setting *setting = &settings->of[id];
    const char *name = option_table[id].name;
    if (setting->line > 0)
        snprintf(text, size, "%s = %.60s (%.200s, line %d)", name, setting->text, file,
                 setting->line);
    else if (option_table[id].kind == VALUE_FLAG)
        snprintf(text, size, "--%s", name);
    else
        snprintf(text, size, "--%s=%.60s", name, setting->text);
}

static bool settle_one(Settings *settings, const Clash *clash, const char *file, Refusal *refusal) {
    const Setting *idle = &settings->of[clash->idle], *cause = &settings->of[clash->cause];
    if (!clash->holds || !idle->given || !cause->given) return true;
    if (idle->line > 0 && cause->line == 0) {
        forget(settings, clash->idle, clash->idle);
        return true;
    }
    char first[320], second[320];
    describe(settings, clash->idle, file, first, sizeof first);
    describe(settings, clash->cause, file, second, sizeof second);
    return refuse(refusal, "%s cannot go with %s: %s. Leave one out.", first, second,
                  clash->reason);
}

static bool settle(Settings *settings, const Clash *clashes, size_t count, const char *file,
                   Refusal *refusal) {
    for (size_t i = 0; i < count; i++)
        if (!settle_one(settings, &clashes[i], file, refusal)) return false;
    return true;
}

static bool settle_method(Settings *settings, const char *file, Refusal *refusal) {
    const Setting *of = settings->of;
    const bool fixed = !kernels_take_smoother((Kernels)of[OPTION_KERNELS].number);
    const Techniques without = (Techniques)of[OPTION_WITHOUT].number;
    const bool sizes_cache = of[OPTION_CACHE].number > 0;
    bool names_smoother = false, has_blocks = false;
    for (int level = 0; level < LEVELS; level++) {
        const Smoother smoother = (Smoother)of[OPTION_SMOOTHER].per_level[level];
        names_smoother |= smoother != SMOOTHER_AUTO;
        has_blocks |= smoother_may_use_blocks(smoother);
    }
    const char *own_smoother = "those kernels have one smoother of their own";
    const char *no_blocks = "no level uses the block smoother";
    const Clash clashes[] = {
        {OPTION_TUNE, OPTION_KERNELS, fixed, "only the tuned and strict kernels can be tuned"},
        {OPTION_SMOOTHER, OPTION_KERNELS, fixed && names_smoother, own_smoother},
        {OPTION_BLOCK_SIZE, OPTION_KERNELS, fixed, own_smoother},
        {OPTION_COLORS, OPTION_KERNELS, fixed, own_smoother},
        {OPTION_BLOCK_SIZE, OPTION_SMOOTHER, !has_blocks, no_blocks},
        {OPTION_COLORS, OPTION_SMOOTHER, !has_blocks, no_blocks},
        {OPTION_WITHOUT, OPTION_KERNELS, fixed && without, "their techniques are fixed"},
        {OPTION_CACHE, OPTION_KERNELS, fixed && sizes_cache, "those kernels have no tiles"},
        {OPTION_CACHE, OPTION_WITHOUT, sizes_cache && uses(without, TECHNIQUE_TILING),
         "it sizes the tiles"},
    };
    return settle(settings, clashes, sizeof clashes / sizeof *clashes, file, refusal);
}

static bool settle_device(Settings *settings, const char *file, Refusal *refusal) {
    const Setting *of = settings->of;
    const bool plain = KERNEL_SET[of[OPTION_KERNELS].number].storage == STORAGE_CSR;
    const bool on_gpu = of[OPTION_DEVICE].number == DEVICE_GPU;
    const bool on_cpu = of[OPTION_DEVICE].number == DEVICE_CPU;
    const bool names_isa = of[OPTION_ISA].given && strcmp(of[OPTION_ISA].text, "auto") != 0;
    const bool stages_halos = of[OPTION_HALOS].number;
    const char *cpu_only = "those kernels run only on the CPU";
    const Clash clashes[] = {
        {OPTION_DEVICE, OPTION_KERNELS, on_gpu && plain, cpu_only},
        {OPTION_ISA, OPTION_KERNELS, names_isa && plain, "those kernels are compiled only once"},
        {OPTION_ISA, OPTION_DEVICE, names_isa && on_gpu, "it chooses among the CPU's kernels"},
        {OPTION_CACHE, OPTION_DEVICE, of[OPTION_CACHE].number > 0 && on_gpu,
         "it sizes the CPU's tiles"},
        {OPTION_HALOS, OPTION_KERNELS, stages_halos && plain, cpu_only},
        {OPTION_HALOS, OPTION_DEVICE, stages_halos && on_cpu, "it routes a GPU's halos"},
    };
    return settle(settings, clashes, sizeof clashes / sizeof *clashes, file, refusal);
}

static bool settle_size(Settings *settings, const char *file, Refusal *refusal) {
    const Setting *of = settings->of;
    const char *picks_box = "the share of memory picks one box for all ranks";
    const bool has_all_sides = of[OPTION_NY].given && of[OPTION_NZ].given;
    /* Every file has a box, so there the share of memory simply replaces it. */
    if (of[OPTION_MEMORY].given && of[OPTION_NX].line > 0) forget(settings, OPTION_NX, OPTION_NZ);
    const Clash clashes[] = {
        {OPTION_NX, OPTION_MEMORY, true, picks_box},
        {OPTION_NY, OPTION_MEMORY, true, picks_box},
        {OPTION_NZ, OPTION_MEMORY, true, picks_box},
        {OPTION_SIDE, OPTION_MEMORY, true, picks_box},
        {OPTION_PZ, OPTION_MEMORY, of[OPTION_PZ].number > 0, picks_box},
        {OPTION_SIDE, OPTION_NX, has_all_sides, "all three sides are already given"},
    };
    return settle(settings, clashes, sizeof clashes / sizeof *clashes, file, refusal);
}

bool settings_reconcile(Settings *settings, const char *file, Refusal *refusal) {
    if (settings->of[OPTION_RANKS].given && !settings->of[OPTION_DRY_RUN].given)
        return refuse(refusal, "--ranks works only with --dry-run. A real run has the ranks that "
                               "its launcher starts, as with mpirun -np N.");
    const Clash clashes[] = {
        {OPTION_TUNE, OPTION_DRY_RUN, true, "a dry run makes no trials"},
        {OPTION_JSON, OPTION_TUNE, true, "trials write no report"},
        {OPTION_TOLERANCE, OPTION_TUNE, true, "each box that is tried needs its own"},
    };
    return settle(settings, clashes, sizeof clashes / sizeof *clashes, file, refusal) &&
           settle_size(settings, file, refusal) && settle_device(settings, file, refusal) &&
           settle_method(settings, file, refusal);
}
