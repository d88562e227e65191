TEST_PROGRAMS += $(BUILD)/testing/cohorts/sort

$(BUILD)/testing/cohorts/sort: %: %.o $(CORE_OBJECTS) $(NOCUDA_OBJECTS)
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)
