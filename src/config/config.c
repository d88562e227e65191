#include "config/config.h"

#include "config/combine.h"
#include "config/command_line.h"
#include "config/dat_file.h"
#include "config/shape.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

enum { DEFAULT_SIDE = 104 };

static const char DEFAULT_FILE[] = "hpcg.dat";

static int number_or(const Setting *setting, int otherwise) {
    return setting->given ? setting->number : otherwise;
}

static const char *text_or(const Setting *setting, const char *otherwise) {
    return setting->given ? setting->text : otherwise;
}

/* NULL for none. A broken link or a closed folder counts as a file, so that it is reported. */
static const char *file_to_read(const Settings *settings) {
    if (settings->of[OPTION_DAT].given) return settings->of[OPTION_DAT].text;
    if (settings_give_box(settings)) return NULL;
    struct stat status;
    return lstat(DEFAULT_FILE, &status) != 0 && errno == ENOENT ? NULL : DEFAULT_FILE;
}

static Action action_of(const Setting *of) {
    if (of[OPTION_HELP].given) return ACTION_HELP;
    if (of[OPTION_VERSION].given) return ACTION_VERSION;
    if (of[OPTION_DRY_RUN].given) return ACTION_DRY_RUN;
    return of[OPTION_TUNE].given ? ACTION_TUNE : ACTION_RUN;
}

static Method method_of(const Setting *of) {
    Method method = {.kernels = (Kernels)of[OPTION_KERNELS].number,
                     .block_size = of[OPTION_BLOCK_SIZE].number,
                     .colors = of[OPTION_COLORS].number,
                     .cache = of[OPTION_CACHE].number};
    for (int level = 0; level < LEVELS; level++)
        method.smoother[level] = (Smoother)of[OPTION_SMOOTHER].per_level[level];
    method.without = (Techniques)of[OPTION_WITHOUT].number & KERNEL_SET[method.kernels].techniques;
    return method;
}

static void copy_plain_settings(Config *config, const Setting *of) {
    config->ranks = number_or(&of[OPTION_RANKS], config->ranks);
    config->memory_percent = of[OPTION_MEMORY].real;
    config->seconds = of[OPTION_RT].number;
    config->method = method_of(of);
    config->tolerance = of[OPTION_TOLERANCE].real;
    config->device = (DeviceChoice)of[OPTION_DEVICE].number;
    config->stages_halos = of[OPTION_HALOS].number;
    config->independent = of[OPTION_INDEPENDENT].number;
    config->json = of[OPTION_JSON].number;
    config->quiet = of[OPTION_QUIET].number;
    snprintf(config->instruction_set, sizeof config->instruction_set, "%s",
             text_or(&of[OPTION_ISA], "auto"));
    snprintf(config->output, sizeof config->output, "%s", text_or(&of[OPTION_OUTPUT], "."));
    snprintf(config->label, sizeof config->label, "%s", text_or(&of[OPTION_LABEL], ""));
}

/* The last line of the file that sets one of these options; 0 if none does. */
static int line_of(const Setting *of, OptionId first, OptionId last) {
    int line = 0;
    for (OptionId id = first; id <= last; id++)
        if (of[id].line > line) line = of[id].line;
    return line;
}

/* As in the reference code, a grid of zeros stands for the default. */
static bool resolve_grid(Config *config, const Setting *of, Refusal *refusal) {
    Domain *domain = &config->domain;
    config->grid_is_given = of[OPTION_NPX].number || of[OPTION_NPY].number || of[OPTION_NPZ].number;
    if (!config->grid_is_given) return shape_choose_grid(domain, config->ranks, refusal);
    domain->npx = number_or(&of[OPTION_NPX], 1);
    domain->npy = number_or(&of[OPTION_NPY], 1);
    domain->npz = number_or(&of[OPTION_NPZ], 1);
    return shape_check_grid(domain, config->ranks, refusal) ||
           refusal_at(config->dat_file, line_of(of, OPTION_NPX, OPTION_NPZ), refusal);
}

static bool resolve_slabs(Config *config, const Setting *of, Refusal *refusal) {
    Domain *domain = &config->domain;
    domain->pz = of[OPTION_PZ].number;
    domain->zl = of[OPTION_ZL].number;
    domain->zu = of[OPTION_ZU].number;
    /* Scripts for the reference code pass zl and zu always, and pz = 0 for no slabs. */
    if (domain->pz == 0 && (of[OPTION_PZ].given || (!domain->zl && !domain->zu))) {
        domain->zl = domain->zu = 0;
        return true;
    }
    if (!domain->pz || !domain->zl || !domain->zu) {
        refuse(refusal, "Uneven slabs need all of pz, zl and zu, each above 0.");
        return refusal_at(config->dat_file, line_of(of, OPTION_PZ, OPTION_ZU), refusal);
    }
    /* A file cannot leave nz out, so there it need not match. */
    const Setting *nz = &of[OPTION_NZ];
    if (nz->given && nz->line == 0 && nz->number != domain->zl && nz->number != domain->zu)
        return refuse(refusal, "nz = %d is neither zl = %d nor zu = %d. With slabs, leave it out.",
                      nz->number, domain->zl, domain->zu);
    return shape_check_slabs(domain, refusal) ||
           refusal_at(config->dat_file, of[OPTION_PZ].line, refusal);
}

/* Judges the sides as they were typed, before one stands in for another. */
static bool check_given_sides(const Config *config, const Setting *of, Refusal *refusal) {
    static const OptionId sides[] = {OPTION_SIDE, OPTION_NX, OPTION_NY,
                                     OPTION_NZ,   OPTION_ZL, OPTION_ZU};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const Setting *side = &of[sides[i]];
        const bool is_used = side->given && (sides[i] < OPTION_ZL || config->domain.pz > 0);
        if (is_used && !shape_check_side(option_table[sides[i]].name, side->number, refusal))
            return refusal_at(config->dat_file, side->line, refusal);
    }
    return true;
}

static bool resolve_box(Config *config, const Settings *settings, Refusal *refusal) {
    const Setting *of = settings->of;
    if (!check_given_sides(config, of, refusal)) return false;
    config->box_is_default = !settings_give_box(settings);
    int largest = config->box_is_default ? DEFAULT_SIDE : 0;
    for (OptionId id = OPTION_NX; id <= OPTION_NZ; id++)
        if (of[id].number > largest) largest = of[id].number;
    const int missing = number_or(&of[OPTION_SIDE], largest);
    Domain *domain = &config->domain;
    domain->nx = number_or(&of[OPTION_NX], missing);
    domain->ny = number_or(&of[OPTION_NY], missing);
    domain->nz = domain->pz > 0 ? domain->zl : number_or(&of[OPTION_NZ], missing);
    return shape_check_boxes(domain, refusal) ||
           refusal_at(config->dat_file, of[OPTION_NX].line, refusal);
}

static bool resolve(Config *config, Settings *settings, Refusal *refusal) {
    if (!settings_reconcile(settings, config->dat_file, refusal)) return false;
    copy_plain_settings(config, settings->of);
    return resolve_grid(config, settings->of, refusal) &&
           resolve_slabs(config, settings->of, refusal) &&
           (config->memory_percent > 0 || resolve_box(config, settings, refusal));
}

static bool read_input(Config *config, int argc, char **argv, Refusal *refusal) {
    Settings settings = {0}, from_file = {0};
    if (!command_line_read(&settings, argc, argv, refusal)) return false;
    config->action = action_of(settings.of);
    if (config->action == ACTION_HELP || config->action == ACTION_VERSION) return true;
    const char *path = file_to_read(&settings);
    if (!path) return resolve(config, &settings, refusal);

    snprintf(config->dat_file, sizeof config->dat_file, "%s", path);
    DatText text;
    bool accepted =
        dat_text_load(&text, path, refusal) && dat_file_read(&from_file, &text, refusal);
    if (accepted) {
        settings_merge(&settings, &from_file);
        accepted = resolve(config, &settings, refusal);
    }
    dat_text_destroy(&text);
    return accepted;
}

bool config_read(Config *config, int argc, char **argv, int ranks, Refusal *refusal) {
    *config = (Config){.ranks = ranks};
    command_line_join(config->command_line, sizeof config->command_line, argc, argv);
    if (read_input(config, argc, argv, refusal)) return true;
    /* A refusal quotes the input, whose control characters must not reach a terminal. */
    for (char *at = refusal->text; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = *at == '\t' ? ' ' : '?';
    return false;
}
