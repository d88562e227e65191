#include "config/dat_writer.h"

#include "base/text.h"
#include "config/combine.h"
#include "config/dat_file.h"
#include "config/process_grid.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_VALUE = 128 };

/* Each option's value. It is empty for a default, and for what would have no effect, which the
 * reader refuses. */
typedef struct {
    char of[OPTIONS][LONGEST_VALUE];
} Values;

static void add_name(Values *values, OptionId id, const char *name) {
    text_append(values->of[id], LONGEST_VALUE, "%s%s", values->of[id][0] ? "," : "", name);
}

static void set_number(Values *values, OptionId id, long long number) {
    if (number != 0) snprintf(values->of[id], LONGEST_VALUE, "%lld", number);
}

static void set_choice(Values *values, OptionId id, int choice) {
    if (choice != 0) add_name(values, id, option_table[id].choices[choice]);
}

static void set_method(Values *values, const Method *method) {
    add_name(values, OPTION_KERNELS, KERNEL_SET_NAMES[method->kernels]);
    if (!kernels_take_smoother(method->kernels)) return;
    bool has_blocks = false;
    for (int level = 0; level < LEVELS; level++) {
        add_name(values, OPTION_SMOOTHER, SMOOTHER_NAMES[method->smoother[level]]);
        has_blocks |= smoother_may_use_blocks(method->smoother[level]);
    }
    set_number(values, OPTION_BLOCK_SIZE, has_blocks ? method->block_size : 0);
    set_number(values, OPTION_COLORS, has_blocks ? method->colors : 0);
    for (Technique technique = 0; technique < TECHNIQUES; technique++)
        if (uses(method->without, technique))
            add_name(values, OPTION_WITHOUT, TECHNIQUE_NAMES[technique]);
    if (method->cache > 0) add_name(values, OPTION_CACHE, words_for_size(method->cache).text);
}

static Values values_of(const Config *config, bool with_grid) {
    const Domain *domain = &config->domain;
    const int number[OPTIONS] = {[OPTION_NX] = domain->nx,
                                 [OPTION_NY] = domain->ny,
                                 [OPTION_NZ] = domain->nz,
                                 [OPTION_NPX] = with_grid * domain->npx,
                                 [OPTION_NPY] = with_grid * domain->npy,
                                 [OPTION_NPZ] = with_grid * domain->npz,
                                 [OPTION_PZ] = domain->pz,
                                 [OPTION_ZL] = domain->zl,
                                 [OPTION_ZU] = domain->zu};
    Values values = {0};
    for (OptionId id = 0; id < OPTIONS; id++) set_number(&values, id, number[id]);
    snprintf(values.of[OPTION_RT], LONGEST_VALUE, "%d", config->seconds);
    set_method(&values, &config->method);
    set_choice(&values, OPTION_DEVICE, config->device);
    set_choice(&values, OPTION_HALOS, config->stages_halos);
    if (strcmp(config->instruction_set, "auto") != 0)
        add_name(&values, OPTION_ISA, config->instruction_set);
    return values;
}

void config_spell_options(const Config *config, char *text, size_t size) {
    const Values values = values_of(config, true);
    text[0] = '\0';
    for (OptionId id = 0; id < OPTIONS; id++)
        if (values.of[id][0])
            text_append(text, size, "%s--%s=%s", text[0] ? " " : "", option_table[id].name,
                        values.of[id]);
    if (config->tolerance > 0.0)
        text_append(text, size, " --%s=%.17g", option_table[OPTION_TOLERANCE].name,
                    config->tolerance);
}

/* Without a grid, the file also serves other rank counts. */
static Values values_for_file(const Config *config) {
    const Domain *domain = &config->domain;
    const ProcessGrid usual = process_grid_default(domain->npx * domain->npy * domain->npz);
    return values_of(config,
                     config->grid_is_given || domain->npx != usual.x || domain->npy != usual.y);
}

/* Empties the values that it writes. */
static void write_grid(Values *values, FILE *stream) {
    if (!values->of[OPTION_NPX][0]) return;
    for (OptionId id = OPTION_NPX; id <= OPTION_NPZ; id++) {
        fprintf(stream, "%s%c", values->of[id], id < OPTION_NPZ ? ' ' : '\n');
        values->of[id][0] = '\0';
    }
}

static void write_keys(const Values *values, FILE *stream) {
    for (OptionId id = OPTION_RT + 1; id < OPTIONS; id++)
        if (values->of[id][0]) fprintf(stream, "%s = %s\n", option_table[id].name, values->of[id]);
}

void config_write_dat(const Config *config, const char *title, FILE *stream) {
    Values values = values_for_file(config);
    fputs("HPCG benchmark input file\n", stream);
    for (const char *at = title; *at; at++) fputc(iscntrl((unsigned char)*at) ? ' ' : *at, stream);
    fprintf(stream, "\n%s %s %s\n%s\n", values.of[OPTION_NX], values.of[OPTION_NY],
            values.of[OPTION_NZ], values.of[OPTION_RT]);
    write_grid(&values, stream);
    write_keys(&values, stream);
}

/* An old file on its way to the stream. */
typedef struct {
    FILE *source, *stream;
    int last_byte;
    Settings old;
    Values values; /* Those still to be written. */
    bool keeps[OPTIONS];
} Rewriting;

static bool is_among(OptionId id, OptionId first, OptionId last) {
    return id >= first && id <= last;
}

static void choose_what_stays(Rewriting *rewriting, const Config *config, bool was_read) {
    Values *values = &rewriting->values;
    const Setting *old = rewriting->old.of;
    if (!was_read && config->seconds == 0) values->of[OPTION_RT][0] = '\0';
    if (!was_read && config->method.kernels == KERNELS_TUNED &&
        kernels_take_smoother((Kernels)old[OPTION_KERNELS].number))
        values->of[OPTION_KERNELS][0] = '\0';
    for (OptionId id = 0; id < OPTIONS; id++) {
        const bool is_tuned = id == OPTION_MEMORY || id == OPTION_CACHE ||
                              is_among(id, OPTION_PZ, OPTION_ZU) ||
                              is_among(id, OPTION_SMOOTHER, OPTION_COLORS);
        const bool is_spelled = is_among(id, OPTION_KERNELS, OPTION_HALOS);
        const bool is_overruled = is_tuned || (was_read && is_spelled);
        const bool is_default = old[id].text && strcmp(old[id].text, "auto") == 0;
        rewriting->keeps[id] = !values->of[id][0] && (!is_overruled || is_default);
    }
}

static void copy_until(Rewriting *rewriting, long offset) {
    for (int byte; ftell(rewriting->source) < offset && (byte = fgetc(rewriting->source)) != EOF;)
        rewriting->last_byte = fputc(byte, rewriting->stream);
}

static void replace(Rewriting *rewriting, long offset, size_t length, OptionId id) {
    copy_until(rewriting, offset);
    fputs(rewriting->values.of[id], rewriting->stream);
    rewriting->values.of[id][0] = '\0';
    rewriting->last_byte = ' ';
    fseek(rewriting->source, (long)length, SEEK_CUR);
}

/* The line's text begins at `offset` in the file. */
static void rewrite_line(Rewriting *rewriting, const Line *line, long offset) {
    static const char digits[] = "0123456789";
    const bool is_key = !isdigit((unsigned char)line->text[0]);
    size_t start = 0, length = 0;
    for (OptionId id = 0; id < OPTIONS; id++) {
        if (rewriting->old.of[id].line != line->number) continue;
        start += length;
        start += strcspn(line->text + start, is_key ? "=" : digits);
        if (is_key) start += 1 + strspn(line->text + start + 1, " \t");
        length = is_key ? strlen(line->text + start) : strspn(line->text + start, digits);
        if (rewriting->values.of[id][0]) {
            replace(rewriting, offset + (long)start, length, id);
        } else if (!rewriting->keeps[id]) {
            copy_until(rewriting, offset);
            fputs("# ", rewriting->stream);
        }
    }
}

static void rewrite(Rewriting *rewriting, const DatText *text) {
    const bool lacks_grid = !settings_give(&rewriting->old, OPTION_NPX, OPTION_NPZ);
    for (const Line *line = text->line; line < text->line + text->count; line++) {
        const long offset = line->text - text->bytes;
        if (lacks_grid && line->number > rewriting->old.of[OPTION_RT].line) {
            copy_until(rewriting, offset);
            write_grid(&rewriting->values, rewriting->stream);
        }
        rewrite_line(rewriting, line, offset);
    }
    copy_until(rewriting, LONG_MAX);
    if (rewriting->last_byte != '\n') fputc('\n', rewriting->stream);
    if (lacks_grid) write_grid(&rewriting->values, rewriting->stream);
    write_keys(&rewriting->values, rewriting->stream);
}

bool config_rewrite_dat(const Config *config, const char *path, FILE *stream) {
    Rewriting rewriting = {.stream = stream, .values = values_for_file(config)};
    /* Reading the settings cuts up the lines, so it gets a copy of its own. */
    DatText cut, whole = {0};
    Refusal ignored;
    if (dat_text_load(&cut, path, &ignored) && dat_file_read(&rewriting.old, &cut, &ignored) &&
        dat_text_load(&whole, path, &ignored))
        rewriting.source = fopen(path, "rb");
    const bool is_sound = rewriting.source != NULL;
    if (is_sound) {
        choose_what_stays(&rewriting, config, strcmp(path, config->dat_file) == 0);
        rewrite(&rewriting, &whole);
        fclose(rewriting.source);
    }
    dat_text_destroy(&whole);
    dat_text_destroy(&cut);
    return is_sound;
}
