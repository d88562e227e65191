# Turns a setup file and the command line into a C compiler, a linker and their flags.

arch =
MPI = auto
OPENMP = auto
HWLOC = auto
JANSSON = auto
CUDA = auto
SANITIZE =
WERROR = no
VERBOSE = no
PREFIX = /usr/local
NVCC ?= nvcc
PKG_CONFIG ?= pkg-config

# Left by ./configure in the checkout itself.
-include configured.mk

SETUP = setup/Make.$(arch)
ifneq ($(arch),)
ifeq ($(wildcard $(SETUP)),)
$(error There is no $(SETUP). arch is one of: $(patsubst setup/Make.%,%,$(wildcard setup/Make.*)))
endif
include $(SETUP)
endif

comma = ,
quote = '$(subst ','\'',$(strip $1))'

# $(call set_by,ORIGIN,NAMES): those of the variables that were given a value there.
set_by = $(foreach name,$2,$(and $(filter $1,$(origin $(name))),$($(name)),$(name)))
# $(call chosen,C_NAME,CXX_NAME): the one to obey. Whoever names a setup file and gives both means
# the C++ one, as the reference code uses no other; unless that comes from a file that it includes.
chosen = $(firstword $(call set_by,command,$(if $(arch),$2 $1,$1 $2)) \
    $(call set_by,file,$(if $(shell grep -sE '^\s*$2\s*[:?]?=' $(SETUP)),$2 $1,$1 $2)))

# A setup file's LINKER and LINKFLAGS are usually given in terms of these two.
COMPILER_NAME := $(call chosen,CC,CXX)
FLAGS_NAME := $(or $(call chosen,CFLAGS,CXXFLAGS),CFLAGS)
ifeq ($(COMPILER_NAME),CC)
CXX := $(CC)
endif
ifeq ($(FLAGS_NAME),CFLAGS)
CXXFLAGS := $(CFLAGS)
endif

# $(call aimed,COMMAND): if it is an MPI's generic wrapper, it is made to call BEHIND_WRAPPER.
WRAPPED := $(firstword $(foreach name,$(BEHIND_WRAPPER),$(if $(shell command -v $(name)),$(name))) \
    $(BEHIND_WRAPPER))
aimed = $(strip $(if $(and $(WRAPPED),$(filter mpicc mpicxx mpic++,$(notdir $(firstword $1)))), \
    env $(foreach mpi,OMPI MPICH I_MPI,$(mpi)_CC=$(WRAPPED) $(mpi)_CXX=$(WRAPPED))) $1)

ifneq ($(COMPILER_NAME),)
COMPILER := $(call aimed,$($(COMPILER_NAME)))
else ifneq ($(and $(filter-out no,$(MPI)),$(shell command -v mpicc)),)
COMPILER := mpicc
else
COMPILER := $(CC)
endif
SITE_FLAGS := $($(FLAGS_NAME)) $(CPPFLAGS) $(filter-out $($(FLAGS_NAME)),$(HPCG_OPTS)) $(MPinc)

COMPILER_VERSION := $(shell $(COMPILER) --version 2>&1 | grep -m 1 .)
TARGET_CPU := $(firstword $(subst -, ,$(shell $(COMPILER) -dumpmachine 2>/dev/null || uname -m)))

# Fast math lets NaN through the validity checks. On a link line it also adds start-up code that
# flushes subnormals to zero, and a later -fno-fast-math does not take that back after -Ofast.
FAST_MATH = -ffast-math -funsafe-math-optimizations -ffinite-math-only -fassociative-math \
            -freciprocal-math -ffp-model=fast -fp-model=fast% -Mfprelaxed% -mdaz-ftz
# The kernels are called through tables, so this gains nothing, and it keeps the library's inner
# names from being hidden.
LINK_TIME_OPTIMISATION = -flto -flto=% -ipo -Mipa%
CXX_ONLY = -std=c++% -std=gnu++% -stdlib=% -fpermissive -fno-rtti
usable = $(patsubst -Ofast,-O3,$(filter-out $(FAST_MATH) $(LINK_TIME_OPTIMISATION) $(CXX_ONLY),$1))

INCLUDES = -Isrc -Iinclude -Itesting
SITE_COMPILE_FLAGS := $(call usable,$(if $(filter -O%,$(SITE_FLAGS)),,-O3) $(SITE_FLAGS))
SITE_COMPILE := $(call usable,$(COMPILER)) $(INCLUDES) $(SITE_COMPILE_FLAGS)
SITE_LINK := $(call usable,$(or $(call aimed,$(LINKER)),$(COMPILER)) \
                 $(or $(strip $(LINKFLAGS)),$(SITE_FLAGS)) $(LDFLAGS))
SITE_LIBS := $(HPCG_LIBS) $(LDLIBS)
STATIC := $(filter -static -static-pie --static,$(SITE_LINK) $(SITE_LIBS))

# $(call compiling,HEADERS,STATEMENT,FLAGS) and $(call linking,HEADERS,STATEMENT,FLAGS,LIBRARIES)
# are commands that try it. $(call succeeds,COMMAND) is not empty if one does.
compiling = make/probe.sh '$1' $(call quote,$2) $(call quote,$(SITE_COMPILE) $3)
linking = $(call compiling,$1,$2,$(LANGUAGE_FLAGS) $3) $(call quote,$(SITE_LINK) $3) \
    $(call quote,$4 $(SITE_LIBS))
succeeds = $(shell $1 >/dev/null 2>&1 && echo yes)
show_messages = $(shell $1 >&2)

# $(call accepted,FLAGS,OTHERS): those flags that the compiler takes beside the others. Most take all.
takes = $(call succeeds,$(call compiling,,return 0,$1))
accepted = $(strip $(if $(call takes,$2 $1),$1,$(foreach flag,$1,$(if $(call takes,$2 $(flag)),$(flag)))))

GNU_CODE_FLAGS = -fno-fast-math -ffp-contract=fast -fPIC -fvisibility=hidden
GNU_WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
               -Wformat=2
AS_C := $(call accepted,-xc)
ACCEPTED := $(call accepted,$(GNU_CODE_FLAGS) $(GNU_WARNINGS) -MMD -MP,$(AS_C) -MMD)
# NVIDIA's spelling of -fno-fast-math.
IEEE_FLAGS := $(if $(filter -fno-fast-math,$(ACCEPTED)),,$(call accepted,-Kieee,$(AS_C)))

LANGUAGE_FLAGS = $(AS_C) -std=c11 -D_GNU_SOURCE $(filter $(GNU_CODE_FLAGS),$(ACCEPTED)) $(IEEE_FLAGS)
WARNINGS = $(filter $(GNU_WARNINGS),$(ACCEPTED))
WERROR_FLAGS = $(if $(filter yes,$(WERROR)),-Werror)
SANITIZER_OPTIONS = -fno-sanitize-recover=all -fno-omit-frame-pointer -g -O1
SANITIZE_FLAGS = $(if $(SANITIZE),-fsanitize=$(SANITIZE) $(SANITIZER_OPTIONS))

COMPILE = $(SITE_COMPILE) $(LANGUAGE_FLAGS) $(FEATURE_FLAGS) $(WARNINGS) $(WERROR_FLAGS) \
          $(SANITIZE_FLAGS) $(filter -MMD -MP,$(ACCEPTED))
LINK = $(SITE_LINK) $(OPENMP_FLAGS) $(IEEE_FLAGS) $(SANITIZE_FLAGS)
LIBS = $(FEATURE_LIBS) $(SITE_LIBS) -lpthread -lm

SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
announce = @mkdir -p $(@D) && $(if $(filter yes,$(VERBOSE)),set -x &&,$(if $(SILENT),,echo '  $1 $@' &&))
archive = $(call announce,archive)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)
