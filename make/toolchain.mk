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

# $(call set_by,ORIGIN,NAMES): those of the variables that were given a value there.
set_by = $(foreach name,$2,$(and $(filter $1,$(origin $(name))),$($(name)),$(name)))
# $(call chosen,C_NAME,CXX_NAME): the one to obey. Whoever names a setup file and gives both means
# the C++ one, as the reference code uses no other.
chosen = $(firstword $(foreach where,command file,$(call set_by,$(where),$(if $(arch),$2 $1,$1 $2))))

COMPILER_NAME := $(call chosen,CC,CXX)
ifneq ($(COMPILER_NAME),)
COMPILER := $($(COMPILER_NAME))
else ifneq ($(and $(filter-out no,$(MPI)),$(shell command -v mpicc)),)
COMPILER := mpicc
else
COMPILER := $(CC)
endif
SITE_FLAGS := $($(or $(call chosen,CFLAGS,CXXFLAGS),CFLAGS)) $(CPPFLAGS) $(HPCG_OPTS) $(MPinc)

COMPILER_VERSION := $(shell $(COMPILER) --version 2>&1 | grep -m 1 .)
TARGET := $(shell $(COMPILER) -dumpmachine 2>/dev/null)
TARGET_CPU := $(firstword $(subst -, ,$(TARGET)))

# Fast math lets NaN through the validity checks. On a link line it also adds start-up code that
# flushes subnormals to zero, and a later -fno-fast-math does not take that back after -Ofast.
FAST_MATH = -ffast-math -funsafe-math-optimizations -ffinite-math-only -fassociative-math \
            -freciprocal-math -ffp-model=fast -mdaz-ftz
CXX_ONLY = -std=c++% -std=gnu++% -stdlib=% -fpermissive -fno-rtti
without_fast_math = $(patsubst -Ofast,-O3,$(filter-out $(FAST_MATH),$1))

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
           -Wformat=2
WERROR_FLAGS = $(if $(filter yes,$(WERROR)),-Werror)
SANITIZER_OPTIONS = -fno-sanitize-recover=all -fno-omit-frame-pointer -g -O1
SANITIZE_FLAGS = $(if $(SANITIZE),-fsanitize=$(SANITIZE) $(SANITIZER_OPTIONS))

SITE_COMPILE_FLAGS := $(call without_fast_math,-O3 $(filter-out $(CXX_ONLY),$(SITE_FLAGS)))
SITE_COMPILE := $(call without_fast_math,$(COMPILER)) -x c $(SITE_COMPILE_FLAGS)
SITE_LINK := $(call without_fast_math,$(or $(LINKER),$(COMPILER)) \
                 $(filter-out $(CXX_ONLY),$(or $(LINKFLAGS),$(SITE_FLAGS))) $(LDFLAGS))
SITE_LIBS := $(HPCG_LIBS) $(MPlib) $(LDLIBS)

LANGUAGE_FLAGS = -std=c11 -D_GNU_SOURCE -iquote src -iquote testing -iquote include -Iinclude \
                 -fno-fast-math -ffp-contract=fast -fPIC -fvisibility=hidden
COMPILE = $(SITE_COMPILE) $(LANGUAGE_FLAGS) $(FEATURE_FLAGS) $(WARNINGS) $(WERROR_FLAGS) \
          $(SANITIZE_FLAGS) -MMD -MP
LINK = $(SITE_LINK) $(OPENMP_FLAGS) $(SANITIZE_FLAGS)
LIBS = $(FEATURE_LIBS) $(SITE_LIBS) -lm

SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
announce = @mkdir -p $(@D) && $(if $(filter yes,$(VERBOSE)),set -x &&,$(if $(SILENT),,echo '  $1 $@' &&))
archive = $(call announce,archive)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)
quote = '$(subst ','\'',$(strip $1))'
