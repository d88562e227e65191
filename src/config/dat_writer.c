#include "config/combine.h"
#include "config/process_grid.h"

#include <ctype.h>
#include <string.h>

static void write_key(OptionId id, FILE *stream) {
    fprintf(stream, "%s = ", option_table[id].name);
}

static void write_name(OptionId id, const char *name, FILE *stream) {
    write_key(id, stream);
    fprintf(stream, "%s\n", name);
}

/* 0 stands for the default, which needs no line. */
static void write_number(OptionId id, int number, FILE *stream) {
    if (number == 0) return;
    write_key(id, stream);
    fprintf(stream, "%d\n", number);
}

/* Leaves out what would have no effect, since the reader refuses that. */
static void write_method(const Method *method, FILE *stream) {
    write_name(OPTION_KERNELS, KERNEL_SET_NAMES[method->kernels], stream);
    if (!kernels_take_smoother(method->kernels)) return;
    write_key(OPTION_SMOOTHER, stream);
    bool has_blocks = false;
    for (int level = 0; level < LEVELS; level++) {
        fprintf(stream, "%s%c", SMOOTHER_NAMES[method->smoother[level]],
                level < LEVELS - 1 ? ',' : '\n');
        has_blocks |= smoother_may_use_blocks(method->smoother[level]);
    }
    if (!has_blocks) return;
    write_number(OPTION_BLOCK_SIZE, method->block_size, stream);
    write_number(OPTION_COLORS, method->colors, stream);
}

void config_write_dat(const Config *config, const char *title, FILE *stream) {
    const Domain *domain = &config->domain;
    fputs("HPCG benchmark input file\n", stream);
    for (const char *at = title; *at; at++) fputc(iscntrl((unsigned char)*at) ? ' ' : *at, stream);
    fprintf(stream, "\n%d %d %d\n%d\n", domain->nx, domain->ny, domain->nz, config->seconds);
    /* Without a grid, the file also serves other rank counts. */
    const ProcessGrid usual = process_grid_default(domain->npx * domain->npy * domain->npz);
    if (config->grid_is_given || domain->npx != usual.x || domain->npy != usual.y)
        fprintf(stream, "%d %d %d\n", domain->npx, domain->npy, domain->npz);
    if (domain->pz > 0) {
        write_number(OPTION_PZ, domain->pz, stream);
        write_number(OPTION_ZL, domain->zl, stream);
        write_number(OPTION_ZU, domain->zu, stream);
    }
    write_method(&config->method, stream);
    if (config->device != DEVICE_AUTO)
        write_name(OPTION_DEVICE, option_table[OPTION_DEVICE].choices[config->device], stream);
    if (config->instruction_set[0] && strcmp(config->instruction_set, "auto") != 0)
        write_name(OPTION_ISA, config->instruction_set, stream);
}
