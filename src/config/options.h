/* The one table of options. The command line, hpcg.dat and --help all come from it. */
#pragma once

#include "config/config.h"

/* In the order of --help. The sides and the seconds are also in the order of bare numbers. */
typedef enum {
    OPTION_NX,
    OPTION_NY,
    OPTION_NZ,
    OPTION_RT,
    OPTION_SIDE,
    OPTION_MEMORY,
    OPTION_DAT,
    OPTION_NPX,
    OPTION_NPY,
    OPTION_NPZ,
    OPTION_PZ,
    OPTION_ZL,
    OPTION_ZU,
    OPTION_KERNELS,
    OPTION_SMOOTHER,
    OPTION_BLOCK_SIZE,
    OPTION_COLORS,
    OPTION_WITHOUT,
    OPTION_CACHE,
    OPTION_TOLERANCE,
    OPTION_DEVICE,
    OPTION_ISA,
    OPTION_HALOS,
    OPTION_INDEPENDENT,
    OPTION_OUTPUT,
    OPTION_LABEL,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_DRY_RUN,
    OPTION_RANKS,
    OPTION_TUNE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTIONS, /* Their number; also stands for none. */
} OptionId;

typedef enum {
    VALUE_FLAG,      /* None on the command line; yes or no in a file. */
    VALUE_WHOLE,     /* A whole number from `least` to `most`. */
    VALUE_PERCENT,   /* Above 0, up to 100. */
    VALUE_FRACTION,  /* Above 0 and below 1. */
    VALUE_BYTES,     /* From `least` to `most`, such as 4M; or auto, which is 0. */
    VALUE_CHOICE,    /* One of `choices`. */
    VALUE_PER_LEVEL, /* One of `choices`, or one for each level. */
    VALUE_SET,       /* Any of `choices`, or none. */
    VALUE_TEXT,      /* From `least` to `most` bytes. */
} ValueKind;

typedef struct {
    const char *name;
    const char *placeholder; /* Stands for the value in --help. */
    const char *help;
    const char *heading;        /* Set if the option opens a section of --help. */
    const char *const *choices; /* In the order of their enum, then NULL. */
    ValueKind kind;
    int least, most;
    char letter; /* Of the short form, if there is one. */
    bool command_line_only;
} Option;

/* What the user said about one option. All zero if nothing. */
typedef struct {
    bool given;
    int line;   /* In the input file; 0 for the command line. */
    int number; /* A whole number, a choice's index, a bit for each of a set, or 1 for yes. */
    int per_level[LEVELS];
    double real;
    const char *text; /* As typed, and borrowed from the reader. */
} Setting;

typedef struct {
    Setting of[OPTIONS];
} Settings;

extern const Option option_table[OPTIONS];

/* The option that the first `length` bytes spell in full, or OPTIONS. */
OptionId option_named(const char *name, size_t length);

/* Reads `text` as the option's value, said on `line`. */
bool option_parse(OptionId id, const char *text, int line, Setting *setting, Refusal *refusal);

/* Puts the file and the line before a refusal, unless `line` is 0. Returns false. */
bool refusal_at(const char *file, int line, Refusal *refusal);
