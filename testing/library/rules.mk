# These use the library as a caller does, through its archive. xhpcg's own objects supply the names
# of the options and HPCG's problem.

ifeq ($(WITH_MPI),yes)
LIBRARY_TESTS := $(addprefix $(BUILD)/testing/library/,oracle errors scarcity hpcg)
TEST_PROGRAMS += $(LIBRARY_TESTS)

$(LIBRARY_TESTS): %: %.o $(BUILD)/testing/library/random_system.o $(STATIC_LIBRARY) \
    $(LIBRARY_FOLDER)/core.a
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)
endif
