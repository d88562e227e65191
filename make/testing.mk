# Builds the test programs; testing/run runs them.

CMOCKA_LIBS = $(call package,--libs,cmocka)
$(BUILD)/testing/%.o: FEATURE_FLAGS += $(call package,--cflags,cmocka)

UNIT_OBJECTS := $(call core_objects,no)
SUPPORT_OBJECTS := $(call objects_of,$(wildcard testing/support/*.c))
UNIT_SOURCES := $(filter-out $(if $(filter no,$(WITH_HWLOC)),%_hwloc_test.c) \
    $(if $(filter no,$(WITH_JANSSON)),%_jansson_test.c),$(sort $(wildcard testing/unit/*_test.c)))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
UNIT_LIBRARY := $(BUILD)/testing/libhpcg.a
TEST_PROGRAMS :=

$(UNIT_LIBRARY): $(UNIT_OBJECTS) $(NOCUDA_OBJECTS) $(SUPPORT_OBJECTS) $(LINK_SETTINGS)
	$(archive)

unit-programs: $(UNIT_TESTS)
$(UNIT_TESTS): %: %.o $(UNIT_LIBRARY)
	$(call announce,link)$(LINK) $^ -o $@ $(CMOCKA_LIBS) $(LIBS)

include $(wildcard testing/*/rules.mk)

ONLY =
UNIT_NAMES = $(UNIT_TESTS:$(BUILD)/testing/%=%)
# How the paths under $(BUILD) of the programs to build begin.
PICK = xhpcg testing/ sanitized/xhpcg sanitized/testing/
SANITIZED_PICK = $(patsubst sanitized/%,%,$(filter sanitized/%,$(PICK)))

.PHONY: unit-programs test-programs sanitized test test-all bench lint-arguments
test-programs: $(filter $(addprefix $(BUILD)/,$(addsuffix %,$(PICK))), \
    $(BUILD)/xhpcg $(UNIT_TESTS) $(TEST_PROGRAMS))

sanitized:
	+@$(if $(SANITIZED_PICK),$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized \
	    SANITIZE=address$(comma)undefined CUDA=no PICK='$(SANITIZED_PICK)' test-programs)

test:
	+@BUILD=$(BUILD) testing/run $(ONLY)

test-all:
	+@BUILD=$(BUILD) testing/run --all $(ONLY)

bench: all
	@BUILD=$(call quote,$(abspath $(BUILD))) XHPCG=$(call quote,$(abspath $(BIN)/xhpcg)) \
	    testing/bench/bench.sh $(ARGS)

# clang-tidy's arguments, a line for each run.
LINT_FLAGS = $(INCLUDES) $(LANGUAGE_FLAGS) $(FEATURE_FLAGS) $(WARNINGS) \
    $(patsubst -I%,-isystem%,$(filter -I%,$(shell mpicc -show)))
LINT_SOURCES = $(filter-out $(SIMD_SOURCES),$(ALL_SOURCES)) $(wildcard examples/*.c testing/*/*.c)
lint-arguments:
	@printf '%s -- $(strip $(LINT_FLAGS))\n' $(LINT_SOURCES)
	@$(foreach isa,baseline $(lastword $(ISAS)), \
	    printf '%s -- $(LINT_FLAGS) $(call isa_flags,$(isa))\n' $(SIMD_SOURCES);)

# For scripts: `make print-NAME` prints a variable.
print-%:
	@echo $(call quote,$($*))
