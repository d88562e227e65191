/* The table of --tune, and its outcome. Every function is silent on a NULL stream. */
#pragma once

#include "benchmark/trial.h"

void table_begin_contest(FILE *screen, const char *subject);
/* `remark` is for a sound trial; any other gets its own. */
void table_show_trial(FILE *screen, const Trial *trial, const char *remark);
/* `lead` is over the given settings, and 0 if these are they. */
void table_show_winner(FILE *screen, const Trial *winner, double lead);
