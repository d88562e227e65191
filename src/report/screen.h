/* What a person reads before and after the phases. Every function is silent on a NULL stream. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"
#include "report/files.h"

/* What will run, and where. */
void screen_introduce(FILE *screen, const Job *job);

/* The rating in one line, or the checks that failed. */
void screen_show_verdict(FILE *screen, const Job *job, const Result *result);
/* For a valid run: where the time went, and whether the result is official. */
void screen_explain(FILE *screen, const Job *job, const Result *result);

/* Names a file, if it was written. */
void screen_show_file(FILE *screen, const char *label, const File *file);

/* The table of --tune, and its outcome. */
void screen_begin_trials(FILE *screen);
void screen_show_trial(FILE *screen, const Config *config, const Effort *effort,
                       const char *remark);
void screen_show_winner(FILE *screen, const Config *config, double gflops, double first_gflops);
