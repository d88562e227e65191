/* Settings as text. config.h declares config_write_dat(). */
#pragma once

#include "config/config.h"

/* The options that ask for the same run, with the box and the grid spelled out. */
void config_spell_options(const Config *config, char *text, size_t size);

/* Copies the input file at `path` with the box and the method of `config` in place of its own.
 * Titles, comments and other keys stay, and a key that no longer applies becomes a comment. Unless
 * `config` was read from that file, so do the seconds and whatever else it leaves at the default.
 * Returns false, having written nothing, if there is no sound input file at `path`. */
bool config_rewrite_dat(const Config *config, const char *path, FILE *stream);
