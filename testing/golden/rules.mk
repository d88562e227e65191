TEST_PROGRAMS += $(BUILD)/testing/golden/residuals

$(BUILD)/testing/golden/residuals: %: %.o $(CORE_OBJECTS) $(NOCUDA_OBJECTS)
	$(call announce,link)$(LINK) $^ -o $@ $(LIBS)
