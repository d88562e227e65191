/* What the kernels do beyond the reference's, for the people who judge a result. */
#pragma once

#include "base/method.h"
#include "report/tree.h"

/* Adds "Techniques", which says yes or no to each, and "Technique notes". */
void add_techniques(Tree *section, Kernels kernels, Techniques techniques);
