BENCH_PROGRAMS := $(addprefix $(BUILD)/testing/bench/,kernels threads scaling)
TEST_PROGRAMS += $(BENCH_PROGRAMS)
bench: $(BENCH_PROGRAMS)

$(BENCH_PROGRAMS): %: %.o $(CORE_OBJECTS) $(NOCUDA_OBJECTS)
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)
