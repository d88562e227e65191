# Builds libswift_hpcg from the very objects that xhpcg is made of.

# Raised whenever a program linked against the last release would break.
LIBRARY_ABI = 1
LIBRARY_FOLDER := $(BUILD)/library
STATIC_LIBRARY := $(LIBRARY_FOLDER)/libswift_hpcg.a
SHARED_LIBRARY := $(LIBRARY_FOLDER)/libswift_hpcg.so
SONAME := libswift_hpcg.so.$(LIBRARY_ABI)
# Where programs are linked statically, MPI may have no form that a shared library can use.
LIBRARIES := $(STATIC_LIBRARY) $(if $(STATIC),,$(SHARED_LIBRARY))

LIBRARY_OBJECTS := $(call objects_of,$(filter-out $(call unwanted,mpi,$(WITH_MPI)),$(LIBRARY_SOURCES)))
$(LIBRARY_OBJECTS): LANGUAGE_FLAGS += -fvisibility=default
binary_tool = $(shell $(COMPILER) -print-prog-name=$1 2>/dev/null || echo $1)

$(LIBRARY_FOLDER)/core.a: $(CORE_OBJECTS) $(NOCUDA_OBJECTS) $(LINK_SETTINGS)
	$(archive)

# One object, with just what the interface needs, in which every other name is made local.
$(LIBRARY_FOLDER)/swift_hpcg.o: $(LIBRARY_OBJECTS) $(LIBRARY_FOLDER)/core.a
	$(call announce,link)$(call binary_tool,ld) -r --force-group-allocation $^ -o $@ && \
	    $(call binary_tool,objcopy) --wildcard --keep-global-symbol='swift_hpcg_*' $@

$(STATIC_LIBRARY): $(LIBRARY_FOLDER)/swift_hpcg.o
	$(archive)

$(LIBRARY_FOLDER)/$(SONAME): $(LIBRARY_FOLDER)/swift_hpcg.o
	$(call announce,link)$(LINK) -shared -Wl,-soname,$(SONAME) $< -o $@ -Wl,--as-needed $(LIBS)

$(SHARED_LIBRARY): $(LIBRARY_FOLDER)/$(SONAME)
	$(call announce,link)ln -sf $(SONAME) $@

.PHONY: library
library: $(LIBRARIES)
