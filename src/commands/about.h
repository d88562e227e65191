/* --help and --version. */
#pragma once

#include "config/config.h"

/* Returns the exit status, of which rank 0's counts. */
int tell_about(Action action);
