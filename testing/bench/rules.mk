BENCH_PROGRAMS := $(addprefix $(BUILD)/testing/bench/,kernels threads scaling iterations)
TEST_PROGRAMS += $(BENCH_PROGRAMS)
bench: $(BENCH_PROGRAMS)

$(BENCH_PROGRAMS): %: %.o $(CORE_OBJECTS) $(NOCUDA_OBJECTS)
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)

# It models boxes of hundreds of millions of rows, on the machine that builds it.
$(BUILD)/testing/bench/iterations.o: FEATURE_FLAGS += $(if $(filter $(TARGET_CPU),$(shell uname -m)),-march=native)

# Without MPI, whose start would be simulated too.
TEST_PROGRAMS += $(BUILD)/testing/bench/sets
bench: $(BUILD)/testing/bench/sets
$(BUILD)/testing/bench/sets: %: %.o $(UNIT_OBJECTS) $(NOCUDA_OBJECTS)
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)
