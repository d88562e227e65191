#pragma once

#include "config/options.h"

/* Fills empty settings, which borrow their text from argv. Of a repeated option, the last counts.
 */
bool command_line_read(Settings *settings, int argc, char **argv, Refusal *refusal);
