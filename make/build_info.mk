# Writes the definition for src/base/build_info.h. It is a file to itself, so that a new commit
# costs one tiny compilation and a link.

REVISION_STAMP := $(shell make/revision.sh)

c_string = "$(subst ?,\?,$(subst ",\",$(subst \,\\,$(strip $1))))"
BUILD_INFO_TEXT := const BuildInfo BUILD_INFO = { \
    .revision = $(call c_string,$(firstword $(REVISION_STAMP))), \
    .compiler = $(call c_string,$(COMPILER): $(COMPILER_VERSION)), \
    .flags = $(call c_string,$(SITE_COMPILE_FLAGS) $(LANGUAGE_FLAGS) $(OPENMP_FLAGS) $(SANITIZE_FLAGS)), \
    .features = $(call c_string,$(FEATURE_SUMMARY)), \
    .cuda_compiler = $(call c_string,$(CUDA_STATE))};

BUILD_INFO_SOURCE := $(BUILD_INFO_OBJECT:.o=.c)
$(eval $(call remember,$(BUILD_INFO_SOURCE),BUILD_INFO_TEXT))
$(BUILD_INFO_SOURCE): | $(SETTINGS)

$(BUILD_INFO_OBJECT): $(BUILD_INFO_SOURCE) $(SETTINGS)
	$(call announce,compile)$(COMPILE) -include src/base/build_info.h -c $< -o $@
