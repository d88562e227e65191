# Builds libswift_hpcg from the very objects that xhpcg is made of. Its interface takes a
# communicator, so there is none without MPI.

# Raised whenever a program linked against the last release would break.
LIBRARY_ABI = 1
LIBRARY_FOLDER := $(BUILD)/library
STATIC_LIBRARY := $(LIBRARY_FOLDER)/libswift_hpcg.a
SHARED_LIBRARY := $(LIBRARY_FOLDER)/libswift_hpcg.so
SONAME := libswift_hpcg.so.$(LIBRARY_ABI)
# Where programs are linked statically, MPI may have no form that a shared library can use.
LIBRARIES := $(STATIC_LIBRARY) $(if $(STATIC),,$(SHARED_LIBRARY))

LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
$(LIBRARY_OBJECTS): LANGUAGE_FLAGS := $(filter-out -fvisibility=hidden,$(LANGUAGE_FLAGS))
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

# What MPI's wrapper would add, so that pkg-config is enough for any compiler.
WRAPPER_FLAGS = $(subst -Xlinker ,-Wl$(comma),$(shell $(COMPILER) -show 2>/dev/null))
define PKG_CONFIG_FIELDS
libdir=$${prefix}/lib
includedir=$${prefix}/include

Name: $(PROGRAM)
Description: The conjugate gradient and multigrid kernels of $(PROGRAM), for any sparse matrix
Version: $(VERSION)
Cflags: -I$${includedir} $(filter -I%,$(WRAPPER_FLAGS) $(MPinc))
Libs: -L$${libdir} -Wl,-rpath,$${libdir} -lswift_hpcg $(if $(STATIC),$(PRIVATE_LIBS)) \
    $(filter -L% -l% -Wl$(comma)% -pthread,$(WRAPPER_FLAGS)) $(LIBS_MPI) $(SITE_LIBS) -lm
Libs.private: $(PRIVATE_LIBS)
endef
PRIVATE_LIBS = $(OPENMP_FLAGS) $(FEATURE_LIBS) -lpthread $(filter -fsanitize=%,$(SANITIZE_FLAGS))

.PHONY: library install-library
ifeq ($(WITH_MPI),yes)
library: $(LIBRARIES)
install: install-library
else
library:
	$(error The library needs MPI)
endif

install-library: private export FIELDS = $(PKG_CONFIG_FIELDS)
install-library: library
	install -D -m 644 -t $(call installed,include) include/*.h
	install -D -m 644 -t $(call installed,share/doc/$(PROGRAM)/examples) examples/*.c
	install -D -m 644 -t $(call installed,lib) $(STATIC_LIBRARY)
ifeq ($(STATIC),)
	install -t $(call installed,lib) $(LIBRARY_FOLDER)/$(SONAME)
	ln -sf $(SONAME) $(call installed,lib/$(notdir $(SHARED_LIBRARY)))
endif
	printf 'prefix=%s\n%s\n' "$$(realpath -ms $(call quote,$(PREFIX)/) | sed 's/ /\\ /g')" \
	    "$$FIELDS" | install -D -m 644 /dev/stdin $(call installed,lib/pkgconfig/$(PROGRAM).pc)
