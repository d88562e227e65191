#define JOIN(prefix, isa) prefix##isa
#define NAMED(prefix, isa) JOIN(prefix, isa)

const int NAMED(width_, ISA) = VECTOR_DOUBLES;
