/* Reading a command line that is given as one string, with spaces between its words. */
#pragma once

#include "config/config.h"
#include "scratch_folder.h"

bool words_read(Config *config, int ranks, const char *words, Refusal *refusal);

/* These fail the test on the other outcome. */
Config words_accepted(int ranks, const char *words);
void words_refused(int ranks, const char *words, const char *phrase);

void assert_box(Config config, int nx, int ny, int nz, int seconds);
void assert_grid(Config config, int npx, int npy, int npz);

/* The same domain, seconds and method. */
bool same_run(const Config *a, const Config *b);
