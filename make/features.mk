# Decides which optional libraries this build uses: WITH_MPI and its like become yes or no.

FEATURES = MPI OPENMP HWLOC JANSSON CUDA
$(foreach name,$(FEATURES),$(if $(filter auto yes no,$($(name))),, \
    $(error $(name) is auto, yes or no, not '$($(name))')))

# The reference's way to switch them off. As there, a setup file wants MPI unless it says otherwise.
ifneq ($(filter -DHPCG_NO_MPI -DHPCG_NO_MPI=% -DHPCG_NOMPI,$(SITE_FLAGS)),)
MPI = no
else ifeq ($(MPI)$(if $(arch),-setup),auto-setup)
MPI = yes
endif
ifneq ($(filter -DHPCG_NO_OPENMP -DHPCG_NO_OPENMP=% -DHPCG_NOOPENMP,$(SITE_FLAGS)),)
OPENMP = no
endif

package = $(shell $(PKG_CONFIG) $(if $(STATIC),--static) $1 $2 2>/dev/null)

OPENMP_SPELLINGS = -fopenmp -fopenmp=% -qopenmp -fiopenmp -openmp -mp -mp=% -homp
FLAGS_OPENMP := $(or $(filter $(OPENMP_SPELLINGS),$(SITE_FLAGS)),-fopenmp)
FLAGS_HWLOC := $(call package,--cflags,hwloc)
LIBS_HWLOC := $(call package,--libs,hwloc)
FLAGS_JANSSON := $(call package,--cflags,jansson)
LIBS_JANSSON := $(call package,--libs,jansson)

# $(call uses,FEATURE,HEADER,FUNCTION)
uses = $(call linking,$2,void (*volatile used)(void) = (void (*)(void))$3; return !used,$(FLAGS_$1),$(LIBS_$1))
PROBE_C = $(call linking,,return _Generic(0, int: 0))
PROBE_MPI = $(call uses,MPI,mpi.h,MPI_Init)
PROBE_OPENMP = $(call uses,OPENMP,omp.h,omp_get_thread_num)
PROBE_HWLOC = $(call uses,HWLOC,hwloc.h,hwloc_topology_set_components)
PROBE_JANSSON = $(call uses,JANSSON,jansson.h,json_dumpf)
PROBE_CUDA = $(NVCC) --version

# The reference never links MPlib, so sites leave anything in it. It is a last resort.
LIBS_MPI := $(if $(and $(filter-out no,$(MPI)),$(strip $(MPlib))),$(if $(call succeeds,$(PROBE_MPI)),,$(MPlib)))

FOUND_MPI = $(call succeeds,$(PROBE_MPI))
FOUND_OPENMP = $(call succeeds,$(PROBE_OPENMP))
FOUND_HWLOC = $(call succeeds,$(PROBE_HWLOC))
FOUND_JANSSON = $(call succeeds,$(PROBE_JANSSON))
# CUDA 11.8, the oldest that will do, is the first to know sm_90.
NVCC_ARCHS = $(patsubst compute_%,%,$(shell $(NVCC) --list-gpu-arch 2>/dev/null))
FOUND_CUDA = $(and $(filter $(TARGET_CPU),$(shell uname -m)),$(filter 90,$(NVCC_ARCHS)))

ABSENT_MPI = '$(COMPILER)' cannot build an MPI program
ABSENT_OPENMP = '$(COMPILER) $(FLAGS_OPENMP)' cannot build an OpenMP program
ABSENT_HWLOC = $(PKG_CONFIG) finds no hwloc 2.1 or later that links$(if $(STATIC), statically)
ABSENT_JANSSON = $(PKG_CONFIG) finds no Jansson that links$(if $(STATIC), statically)
ABSENT_CUDA = there is no $(NVCC) of CUDA 11.8 or later for $(TARGET_CPU) on the PATH

LOSS_MPI = xhpcg will run as ONE RANK ONLY. Run 'make deps', load an MPI module or set CC to an MPI wrapper
LOSS_OPENMP = each rank will have one thread
LOSS_HWLOC = placement will rely on /sys alone
LOSS_JANSSON = --json will be refused

$(foreach name,$(FEATURES),$(eval \
    WITH_$(name) := $(if $(and $(filter-out no,$($(name))),$(FOUND_$(name))),yes,no)))
PRESENT := $(foreach name,$(FEATURES),$(if $(filter yes,$(WITH_$(name))),$(name)))
MISSING := $(foreach name,$(filter-out $(PRESENT),$(FEATURES)),$(if $(filter no,$($(name))),,$(name)))
REQUIRED := $(foreach name,$(MISSING),$(if $(filter yes,$($(name))),$(name)))

ifneq ($(filter-out clean dist print-%,$(or $(MAKECMDGOALS),all)),)
ifeq ($(or $(filter-out CUDA,$(PRESENT)),$(call succeeds,$(PROBE_C))),)
$(call show_messages,$(PROBE_C))
$(error '$(COMPILER)' builds no C program at all, for the reason above. Correct its flags or, \
    if it is missing, run 'make deps', load its module or set CC)
endif
$(foreach name,$(REQUIRED),$(call show_messages,$(PROBE_$(name))) \
    $(error This build needs $(name), but $(ABSENT_$(name)). \
    Run 'make deps', load its module, or go without: $(name)=no))
endif

OPENMP_FLAGS := $(if $(filter OPENMP,$(PRESENT)),$(FLAGS_OPENMP))
FEATURE_SUMMARY := $(foreach name,$(FEATURES),$(name)=$(WITH_$(name)))
FEATURE_FLAGS := $(foreach name,$(PRESENT),$(FLAGS_$(name)))
FEATURE_LIBS := $(foreach name,$(PRESENT),$(LIBS_$(name)))

.PHONY: features
features:
	@echo $(call quote,Built with $(COMPILER) for $(TARGET_CPU): $(FEATURE_SUMMARY))
	@$(foreach name,$(filter-out CUDA,$(MISSING)), \
	    echo $(call quote,Warning: no $(name): $(ABSENT_$(name)). So $(LOSS_$(name)). \
	        $(name)=yes shows the reason.) >&2;) :
	@$(foreach family,$(filter-out $(FAMILIES),$(FAMILIES_$(TARGET_CPU))), \
	    echo $(call quote,Warning: no $(family) kernels: $(COMPILER_VERSION) cannot compile them.) >&2;) :
