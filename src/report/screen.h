/* What a person reads before and after the phases. Every function is silent on a NULL stream. */
#pragma once

#include "base/text.h"
#include "benchmark/job.h"
#include "benchmark/result.h"
#include "report/files.h"

/* One line for each of the job's warnings. */
void screen_warn(FILE *screen, const Job *job);
/* What will run, and where. */
void screen_introduce(FILE *screen, const Job *job);

/* The rating in one line, or the checks that failed. */
void screen_show_verdict(FILE *screen, const Job *job, const Result *result);
/* The rating as the report's line has it, which scripts for vendors' programs search the screen
 * for. */
void screen_show_rating_line(FILE *screen, const Job *job, const Result *result);
/* The nodes' health and, for a valid run, where the time went and whether it is official. */
void screen_explain(FILE *screen, const Job *job, const Result *result);

/* Names a file, if it was written. */
void screen_show_file(FILE *screen, const char *label, const File *file);

/* As the screen spells them. */
Words words_for_box(const Domain *domain);
Words words_for_smoothers(const Smoother smoother[LEVELS]);
