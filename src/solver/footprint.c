#include "solver/footprint.h"

/* Validation belongs to a later layer than the devices that ask for this. */
double footprint_of_validation(const Box *box, double padding) {
    const int own = 3, inverse_diagonal = 1, in_natural_order = 1;
    const double vector = footprint_rows(box, 0) * padding * sizeof(double);
    return (own + inverse_diagonal + in_natural_order) * vector;
}
