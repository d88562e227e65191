#include "config/options.h"

#include <string.h>

static const char *const devices[] = {"auto", "cpu", "gpu", NULL};
static const char *const halo_routes[] = {"auto", "host", NULL};

#define WHOLE(from, to) .kind = VALUE_WHOLE, .least = (from), .most = (to)
#define TEXT_FOR(field) .kind = VALUE_TEXT, .most = sizeof(((Config *)NULL)->field) - 1
#define NAME_FOR(field) TEXT_FOR(field), .least = 1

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
    [OPTION_DAT] = {"dat", "FILE", "read this file instead of hpcg.dat", NAME_FOR(dat_file),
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
    [OPTION_WITHOUT] = {"without", "NAMES", "techniques to switch off, with commas",
                        .kind = VALUE_SET, .choices = TECHNIQUE_NAMES},
    [OPTION_CACHE] = {"cache", "SIZE", "a thread's cache for tiles, such as 4M; auto finds out",
                      .kind = VALUE_BYTES, .least = 1 << 10, .most = 1 << 30},
    [OPTION_TOLERANCE] = {"tolerance", "X", "skip the reference solve; gives only an estimate",
                          .kind = VALUE_FRACTION, .command_line_only = true},

    [OPTION_DEVICE] = {"device", "NAME", "auto takes GPUs if every rank can have its own",
                       .heading = "Machine", .kind = VALUE_CHOICE, .choices = devices},
    [OPTION_ISA] = {"isa", "NAME", "the CPU kernels' instruction set; auto takes the best",
                    NAME_FOR(instruction_set)},
    [OPTION_HALOS] = {"halos", "NAME", "host keeps GPU memory away from MPI", .kind = VALUE_CHOICE,
                      .choices = halo_routes},
    [OPTION_INDEPENDENT] = {"independent", .help = "let a launcher's tasks run as separate jobs"},

    [OPTION_OUTPUT] = {"output", "DIR", "the folder for the report and the log",
                       .heading = "Output", NAME_FOR(output)},
    [OPTION_LABEL] = {"label", "TEXT", "your own words for the report", TEXT_FOR(label)},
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
