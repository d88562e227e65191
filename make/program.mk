# Builds xhpcg.

objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)

# An optional library's calls are in files that end in _NAME.c, whose twins end in _noNAME.c.
unwanted = $(if $(filter yes,$2),%_no$1.c,%_$1.c)
ALL_SOURCES := $(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c))
SIMD_SOURCES := $(filter %_simd.c,$(ALL_SOURCES))
LIBRARY_SOURCES := $(filter src/library/%,$(ALL_SOURCES))
COMMON_SOURCES := $(filter-out src/main.c $(SIMD_SOURCES) $(LIBRARY_SOURCES) %_nocuda.c \
    $(call unwanted,openmp,$(WITH_OPENMP)) $(call unwanted,hwloc,$(WITH_HWLOC)) \
    $(call unwanted,jansson,$(WITH_JANSSON)),$(ALL_SOURCES))

SIMD_OBJECTS := $(foreach isa,$(ISAS),$(SIMD_SOURCES:%.c=$(BUILD)/%.$(isa).o))

BUILD_INFO_OBJECT := $(BUILD)/src/base/build_info.o
core_objects = $(call objects_of,$(filter-out $(call unwanted,mpi,$1),$(COMMON_SOURCES))) \
    $(SIMD_OBJECTS) $(BUILD_INFO_OBJECT)
CORE_OBJECTS := $(call core_objects,$(WITH_MPI))
MAIN_OBJECT := $(call objects_of,src/main.c)
NOCUDA_OBJECTS := $(call objects_of,$(filter %_nocuda.c,$(ALL_SOURCES)))

# $(call remember,FILE,VARIABLE): a rule that rewrites the file only when the value has changed.
define remember
ifneq ($$(shell cat $1 2>/dev/null),$$(strip $$($2)))
$1: FORCE
endif
$1:
	@mkdir -p $$(@D) && printf '%s\n' $$(call quote,$$($2)) > $$@
endef

SETTINGS := $(BUILD)/compile-settings
LINK_SETTINGS := $(BUILD)/link-settings

CUDA_OBJECTS =
CUDA_LIBS =
ifeq ($(WITH_CUDA),yes)
include cuda/rules.mk
endif
PROGRAM_OBJECTS = $(MAIN_OBJECT) $(CORE_OBJECTS) $(or $(strip $(CUDA_OBJECTS)),$(NOCUDA_OBJECTS))

# Swapping a module changes what a compiler's name means, so its path and version count too.
COMPILE_STATE := $(COMPILE) $(foreach isa,$(ISAS),$(call isa_flags,$(isa))) \
    $(shell command -v $(lastword $(filter-out -%,$(COMPILER)))) $(COMPILER_VERSION)
LINK_STATE := $(LINK) $(LIBS) $(CUDA_LIBS) $(PROGRAM_OBJECTS:$(BUILD)/%=%)
$(eval $(call remember,$(SETTINGS),COMPILE_STATE))
$(eval $(call remember,$(LINK_SETTINGS),LINK_STATE))

$(BUILD)/%.o: %.c $(SETTINGS)
	$(call announce,compile)$(COMPILE) -c $< -o $@

define isa_rule
$$(BUILD)/%.$1.o: %.c $$(SETTINGS)
	$$(call announce,compile)$$(COMPILE) $$(call isa_flags,$1) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

$(BUILD)/xhpcg: $(PROGRAM_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(PROGRAM_OBJECTS) -o $@ $(CUDA_LIBS) $(LIBS)

# Compared by content, since the last copy may have come from another build folder.
$(BIN)/xhpcg: $(BUILD)/xhpcg FORCE
	@cmp -s $< $@ || install -D $< $@

# No prerequisite: the user's edits must outlive any change to the original.
$(BIN)/hpcg.dat:
	$(call announce,copy)cp hpcg.dat $@

# The benchmark itself needs no Python.
$(BIN)/hpcg-compare: $(wildcard tools/compare/*.py tools/compare/*/*.*)
	$(call announce,pack)python3 -m zipapp tools/compare --python '/usr/bin/env python3' --output $@ && \
	    chmod +x $@ || echo 'Warning: no hpcg-compare: it needs Python 3.' >&2

.PHONY: all run clean FORCE
all: $(BIN)/xhpcg $(BIN)/hpcg.dat $(BIN)/hpcg-compare
features: | $(BIN)/xhpcg
all: features

run: all
	@make/run.sh $(BIN) $(WITH_MPI) $(ARGS)

# Names what it removes, since BUILD may also hold the user's files.
OWN_FOLDERS := $(addprefix $(BUILD)/,src cuda testing library)
clean:
	rm -rf $(OWN_FOLDERS) $(addprefix $(BUILD)/,sanitized variants xhpcg) \
	    $(SETTINGS) $(LINK_SETTINGS) $(BIN)/xhpcg $(BIN)/hpcg-compare

ifneq ($(words $(BUILD)) $(words $(BIN)),1 1)
$(error BUILD and BIN each name one folder, without spaces)
else ifeq ($(abspath $(BUILD)),$(abspath $(BIN)))
$(error BUILD and BIN must differ)
else ifneq ($(if $(wildcard $(SETTINGS)),,$(wildcard $(OWN_FOLDERS))),)
$(error BUILD holds $(firstword $(wildcard $(OWN_FOLDERS))), which this build did not make. Name another folder)
endif
