/* Predicted bytes of the parts that every device's footprint has. `box` is on level 0. */
#pragma once

#include "problem/problem.h"

/* The right-hand side, the solver's vectors and its halo lists. `padding` is a vector's length over
 * its rows. */
double footprint_of_solver(const Box *box, double padding);

/* What validation adds, on the device and the host together. */
double footprint_of_validation(const Box *box, double padding);
