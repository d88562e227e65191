#pragma once

#include "config/options.h"

/* Fills empty settings, which borrow their text from argv. Of a repeated option, the last counts.
 */
bool command_line_read(Settings *settings, int argc, char **argv, Refusal *refusal);

/* The words as a shell would need them. A line too long for `size` ends in "...". */
void command_line_join(char *text, size_t size, int argc, char *const *argv);
