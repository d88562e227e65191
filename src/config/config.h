/* A run's settings, from the command line and hpcg.dat. Plain data: rank 0 reads and broadcasts. */
#pragma once

#include "base/failure.h"
#include "base/method.h"
#include "problem/domain.h"

#include <limits.h>
#include <stdio.h>

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU } DeviceChoice;
typedef enum { ACTION_RUN, ACTION_DRY_RUN, ACTION_TUNE, ACTION_HELP, ACTION_VERSION } Action;

typedef struct {
    Action action;
    int ranks;             /* The job's, or those that --ranks plans for. */
    Domain domain;         /* Legal and complete, except for the box when memory_percent is set. */
    bool grid_is_given;    /* The user chose the process grid. */
    double memory_percent; /* If above 0, the planner picks the box. */
    int seconds;           /* 0 is the quick path. */
    Method method;
    DeviceChoice device;
    char instruction_set[32]; /* For cpu_create(). */
    double tolerance;         /* If above 0, it stands in for the reference solve's residual. */
    bool stages_halos;        /* A GPU's halos go through the host, whatever MPI can do. */
    bool independent;         /* A launcher's tasks may each run as a job of their own. */
    bool json, quiet;
    char label[256];         /* The user's words for the report, as typed. */
    char command_line[1024]; /* As typed, and cut short if need be. */
    char output[PATH_MAX];   /* The folder for the report and the log. */
    char dat_file[PATH_MAX]; /* The file that was read; empty if none was. */
    bool box_is_default;     /* Neither the command line nor a file gave a size. */
} Config;

/* Reads the command line and, where it applies, hpcg.dat, for a job of `ranks` ranks. Makes no MPI
 * call, prints nothing and writes no file. */
bool config_read(Config *config, int argc, char **argv, int ranks, Refusal *refusal);

/* Whether a complete domain is legal on `ranks` ranks and within the index limits. */
bool config_check_domain(const Domain *domain, int ranks, Refusal *refusal);

void config_print_help(FILE *stream);

/* Writes an hpcg.dat that config_read() turns into the same domain, seconds and method. */
void config_write_dat(const Config *config, const char *title, FILE *stream);
