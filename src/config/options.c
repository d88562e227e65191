#include "config/options.h"

#include <ctype.h>
#include <string.h>

static const char *const devices[] = {"auto", "cpu", "gpu", NULL};

#define WHOLE(from, to) .kind = VALUE_WHOLE, .least = (from), .most = (to)
#define TEXT_FOR(field) .kind = VALUE_TEXT, .most = sizeof(((Config *)NULL)->field) - 1

const Option option_table[OPTIONS] = {
    [OPTION_NX] = {"nx", "N", "points of a rank's box along x: a multiple of 8, from 16",
                   .heading = "Size and time", WHOLE(0, INT_MAX)},
    [OPTION_NY] = {"ny", "N", "along y; a missing side takes the largest one given",
                   WHOLE(0, INT_MAX)},
    [OPTION_NZ] = {"nz", "N", "along z", WHOLE(0, INT_MAX)},
    [OPTION_RT] = {"rt", "SECONDS", "time to run: 0 is the quick path, 1800 is official",
                   .letter = 't', WHOLE(0, INT_MAX)},
    [OPTION_SIDE] = {"side", "N", "every side that has no option of its own", .letter = 'n',
                     WHOLE(0, INT_MAX), .command_line_only = true},
    [OPTION_MEMORY] = {"memory", "N%", "pick the box that fills this share of memory",
                       .kind = VALUE_PERCENT},
    [OPTION_DAT] = {"dat", "FILE", "read this file instead of hpcg.dat", TEXT_FOR(dat_file),
                    .command_line_only = true},

    [OPTION_NPX] = {"npx", "N", "ranks along x; npx * npy * npz must be the rank count",
                    .heading = "Process grid", WHOLE(0, INT_MAX)},
    [OPTION_NPY] = {"npy", "N", "ranks along y", WHOLE(0, INT_MAX)},
    [OPTION_NPZ] = {"npz", "N", "ranks along z", WHOLE(0, INT_MAX)},
    [OPTION_PZ] = {"pz", "N", "uneven slabs: layers of ranks in the lower slab", WHOLE(0, INT_MAX)},
    [OPTION_ZL] = {"zl", "N", "nz in the lower slab", WHOLE(0, INT_MAX)},
    [OPTION_ZU] = {"zu", "N", "nz in the upper slab", WHOLE(0, INT_MAX)},

    [OPTION_KERNELS] = {"kernels", "NAME", "the kernel set; stencil gives no HPCG rating",
                        .heading = "Method", .kind = VALUE_CHOICE, .choices = KERNEL_SET_NAMES},
    [OPTION_SMOOTHER] = {"smoother", "NAMES", "one name, or four with commas, finest level first",
                         .kind = VALUE_PER_LEVEL, .choices = SMOOTHER_NAMES},
    [OPTION_BLOCK_SIZE] = {"block-size", "N", "the most rows in a block of the block smoother",
                           WHOLE(1, INT_MAX)},
    [OPTION_COLORS] = {"colors", "N", "the fewest colours for the block smoother",
                       WHOLE(1, MAX_COLORS)},
    [OPTION_DEVICE] = {"device", "NAME", "auto takes GPUs if every rank can have its own",
                       .kind = VALUE_CHOICE, .choices = devices},
    [OPTION_ISA] = {"isa", "NAME", "the CPU kernels' instruction set; auto takes the best",
                    TEXT_FOR(instruction_set)},

    [OPTION_OUTPUT] = {"output", "DIR", "the folder for the report and the log",
                       .heading = "Output", TEXT_FOR(output)},
    [OPTION_JSON] = {"json", .help = "also write the report as JSON"},
    [OPTION_QUIET] = {"quiet", .help = "show no progress"},

    [OPTION_DRY_RUN] = {"dry-run", .help = "check the input and print the plan",
                        .heading = "Instead of a run", .command_line_only = true},
    [OPTION_RANKS] = {"ranks", "N", "with --dry-run: plan for this many ranks", WHOLE(1, INT_MAX),
                      .command_line_only = true},
    [OPTION_TUNE] = {"tune", .help = "run short trials and write the best as an hpcg.dat",
                     .command_line_only = true},
    [OPTION_HELP] = {"help", .help = "print this text", .letter = 'h', .command_line_only = true},
    [OPTION_VERSION] = {"version", .help = "print the version", .command_line_only = true},
};

OptionId option_named(const char *name, size_t length) {
    OptionId id = 0;
    while (id < OPTIONS && !(strlen(option_table[id].name) == length &&
                             strncmp(option_table[id].name, name, length) == 0))
        id++;
    return id;
}

enum { LONGEST_TYPO = 32 }; /* Bytes that are compared; every name is shorter. */

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, but a swap of two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_TYPO + 1][LONGEST_TYPO + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = lesser(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                              lesser(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = lesser(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

OptionId option_nearest(const char *name, size_t length) {
    char typed[LONGEST_TYPO];
    length = lesser(length, LONGEST_TYPO);
    for (size_t i = 0; i < length; i++) typed[i] = (char)tolower((unsigned char)name[i]);
    OptionId nearest = 0;
    size_t least = SIZE_MAX;
    for (OptionId id = 0; id < OPTIONS; id++) {
        const char *known = option_table[id].name;
        const bool abbreviates = length >= 3 && strncmp(known, typed, length) == 0;
        const size_t edits = abbreviates ? 0 : edit_distance(typed, length, known, strlen(known));
        if (edits >= least) continue;
        least = edits;
        nearest = id;
    }
    return nearest;
}

static void print_option_help(const Option *option, FILE *stream) {
    char letter[4] = "", form[32];
    if (option->letter) snprintf(letter, sizeof letter, "-%c,", option->letter);
    snprintf(form, sizeof form, "--%s%s%s", option->name, option->placeholder ? "=" : "",
             option->placeholder ? option->placeholder : "");
    if (option->heading) fprintf(stream, "\n%s:\n", option->heading);
    fprintf(stream, "  %-3s %-17s %s\n", letter, form, option->help);
    if (!option->choices) return;
    fprintf(stream, "%24s%s (the default)", "", option->choices[0]);
    for (int i = 1; option->choices[i]; i++) fprintf(stream, ", %s", option->choices[i]);
    fputc('\n', stream);
}

void config_print_help(FILE *stream) {
    fputs("Usage: xhpcg [OPTION]... [NX NY NZ [SECONDS]] [FILE]\n"
          "Runs the HPCG 3.1 benchmark and writes its report.\n\n"
          "With no size on the command line, hpcg.dat in this folder is read. The command\n"
          "line wins over the file. A size without seconds means the quick path.\n",
          stream);
    for (OptionId id = 0; id < OPTIONS; id++) print_option_help(&option_table[id], stream);
    fputs("\nAn official run:\n"
          "  mpirun -np 8 xhpcg --memory=30% --rt=1800\n\n"
          "Exit status: 0 for a valid run, 1 for an invalid or failed one, 2 for refused\n"
          "input.\n",
          stream);
}
