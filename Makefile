# Goals
#   make                 bin/xhpcg, with bin/hpcg.dat beside it
#   make deps run        install what is missing (Debian, Ubuntu), then run a short benchmark
#   make deps test       likewise, then run the checks; ONLY='unit lint' picks suites by name
#   make test-all        the slow checks too: other compilers, emulation, the release
#   make library, bench, install [PREFIX=...], dist, clean
#
# Outside the checkout
#   make BUILD=/tmp/me/build BIN=/tmp/me/bin
#   make BUILD=/tmp/me/build /tmp/me/build/testing/unit/NAME_test       one unit test
#   make BUILD=/tmp/me/build test-programs sanitized                    all that test scripts use
#   BUILD=/tmp/me/build testing/runs/NAME_test.sh [test_FUNCTION...]    one test script
#
# Switches
#   MPI OPENMP HWLOC JANSSON CUDA    auto (the default), yes or no
#   SANITIZE=address,undefined       or whatever else -fsanitize takes
#   WERROR=yes  VERBOSE=yes          make warnings fatal; show the commands
#   arch=NAME                        compilers and flags from setup/Make.NAME
#   CC CFLAGS, or CXX CXXFLAGS       the same, from the command line
#
# A rules.mk is read from the top of the checkout, and puts what it makes under $(BUILD).
#   cuda/rules.mk (when CUDA is on)  appends to CUDA_OBJECTS and CUDA_LIBS
#   testing/*/rules.mk               appends to TEST_PROGRAMS (built for the scripts that name them)
#                                    or to UNIT_TESTS (cmocka programs, built and run)
# It may use
#   $(BUILD)/PATH.o                  made from any PATH.c; any $(BUILD)/**.d file is included
#   CORE_OBJECTS                     src/ without MAIN_OBJECT, NOCUDA_OBJECTS and LIBRARY_OBJECTS
#   STATIC_LIBRARY                   libswift_hpcg.a; only where WITH_MPI is yes
#   UNIT_OBJECTS                     CORE_OBJECTS with the one-rank twins in place of MPI's
#   SUPPORT_OBJECTS, CMOCKA_LIBS     testing/support/, and the test library
#   $(COMPILE) -c $< -o $@           to compile C
#   $(LINK) OBJECTS -o $@ $(LIBS)    to link; add -lstdc++ for C++ objects
#   SANITIZE_FLAGS, WERROR_FLAGS     for other compilers; also CXX, NVCC, and WITH_MPI and its like
#   SETTINGS                         a prerequisite that changes when the flags do
#   $(eval $(call remember,FILE,NAME))  makes such a file from another variable
#   $(call announce,VERB)COMMAND     starts a recipe: makes the target's folder, prints one line

# Plain assignments: names this common must not leak in from the environment.
BUILD = build
BIN = bin

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

ifneq ($(filter deps,$(MAKECMDGOALS)),)
include make/deps.mk
else
include make/toolchain.mk
include make/features.mk
include make/instruction_sets.mk
include make/program.mk
include make/build_info.mk
include make/library.mk
include make/testing.mk
include make/release.mk
include $(shell find $(BUILD)/src $(BUILD)/cuda $(BUILD)/testing -name '*.d' 2>/dev/null)
endif
