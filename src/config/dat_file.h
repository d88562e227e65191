/* The grammar of hpcg.dat: titles, the box, the seconds, a process grid, then key = value lines. */
#pragma once

#include "config/dat_text.h"
#include "config/options.h"

/* Fills empty settings, which borrow from `text`. A refusal names the file and the line. */
bool dat_file_read(Settings *settings, DatText *text, Refusal *refusal);
