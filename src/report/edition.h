/* The kinds of report. All but HPCG's own have a title, a file name and a last line that no script
 * can take for a result's. */
#pragma once

#include "benchmark/job.h"

typedef struct {
    bool is_hpcg;
    const char *title;
    const char *text_name, *json_name; /* strftime() patterns. */
    const char *banner;                /* What the screen's first line calls the run. */
    const char *rating;                /* The key of the figure in `Final Summary`. */
    const char *subject;               /* What is INVALID if a check fails. */
} Edition;

const Edition *edition_of(const Job *job);

/* The provisional report, while the sets run. */
extern const Edition UNFINISHED_EDITION;
