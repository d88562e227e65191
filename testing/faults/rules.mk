# xhpcg itself, with the linker routing a few of its calls through faults.c.

FAULTY_WRAPS = solver_create problem_check cg_run_set clock_seconds gethostname
TEST_PROGRAMS += $(BUILD)/testing/faults/xhpcg

$(BUILD)/testing/faults/xhpcg: $(BUILD)/testing/faults/faults.o $(MAIN_OBJECT) $(CORE_OBJECTS) \
    $(NOCUDA_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) $(FAULTY_WRAPS:%=-Wl,--wrap=%) -o $@ $(LIBS)

# xhpcg as it is built where Jansson is missing.
TEST_PROGRAMS += $(BUILD)/testing/faults/xhpcg-without-json

$(BUILD)/testing/faults/xhpcg-without-json: $(MAIN_OBJECT) $(filter-out %jansson.o,$(CORE_OBJECTS)) \
    $(BUILD)/src/report/json_nojansson.o $(NOCUDA_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) -o $@ $(LIBS)

# On the CPU, and on a GPU through the shim.
TEST_PROGRAMS += $(BUILD)/testing/faults/wrong_problem

$(BUILD)/testing/faults/wrong_problem: %: %.o $(CORE_OBJECTS) $(SHIM_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) -Wl,--wrap=fatal -o $@ -lstdc++ $(LIBS)
