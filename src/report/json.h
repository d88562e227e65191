/* The report as JSON, in a build that has Jansson. */
#pragma once

#include "benchmark/result.h"
#include "report/tree.h"

bool json_is_available(void);

/* An object with the report's "title", its tree as "report", and the figures that are too many for
 * the text. Returns false, with errno set, if it could not all be written. */
bool json_write(const Tree *report, const Result *result, FILE *stream);
