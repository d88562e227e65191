/* How settings bear on each other: which one wins, and which cannot go together. */
#pragma once

#include "config/options.h"

/* Whether any option from `first` to `last` is given. */
bool settings_give(const Settings *settings, OptionId first, OptionId last);
bool settings_give_box(const Settings *settings);

/* Adds the file's settings to the command line's, wherever that leaves room for them. */
void settings_merge(Settings *settings, const Settings *file);

/* Refuses a setting that another would leave without effect. One from `file` that the command line
 * overrules is dropped instead. */
bool settings_reconcile(Settings *settings, const char *file, Refusal *refusal);

bool kernels_take_smoother(Kernels kernels);
bool smoother_may_use_blocks(Smoother smoother);
