# Builds the CUDA back end. CUDA_ARCHS='90' narrows the machine code, which shortens the build.

KNOWN_ARCHS := $(patsubst compute_%,%,$(shell $(NVCC) --list-gpu-arch))
ifeq ($(filter 90,$(KNOWN_ARCHS))$(filter clean dist,$(MAKECMDGOALS)),)
$(error $(NVCC) is older than CUDA 11.8. Load a newer toolkit, or go without: CUDA=no)
endif
CUDA_ARCHS := $(filter $(KNOWN_ARCHS),80 90 100)
# The driver compiles the newest one's PTX for any later GPU.
CUDA_TARGETS := $(foreach sm,$(CUDA_ARCHS),-gencode=arch=compute_$(sm),code=sm_$(sm)) \
    -gencode=arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS))

# A spill or an array in local memory would cost more than any tuning gains, so ptxas warns.
NVCC_COMPILE := $(NVCC) -std=c++17 -O3 -lineinfo --extended-lambda $(CUDA_TARGETS) --threads 0 \
    -Isrc -Icuda -Itesting -Xptxas=--warn-on-spills,--warn-on-local-memory-usage \
    -Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers,-fPIC \
    $(if $(WERROR_FLAGS),-Werror=all-warnings -Xcompiler=-Werror -Xptxas=-Werror) $(NVCCFLAGS)

# nvcc's own link line names the toolkit's libraries, wherever it is installed.
CUDA_LIBRARY_PATH := $(filter-out %/stubs,$(filter -L%,$(subst ",,$(shell \
    $(NVCC) --dryrun nothing.o 2>&1 | sed -n 's/^.. LIBRARIES=//p'))))

CUDA_SETTINGS := $(BUILD)/cuda/settings
CUDA_STATE := $(NVCC_COMPILE) $(shell $(NVCC) --version | tail -1)
ifneq ($(shell cat $(CUDA_SETTINGS) 2>/dev/null),$(strip $(CUDA_STATE)))
$(CUDA_SETTINGS): FORCE
endif
$(CUDA_SETTINGS): | $(SETTINGS)
	@mkdir -p $(@D) && printf '%s\n' $(call quote,$(CUDA_STATE)) > $@

$(BUILD)/%.o: %.cu $(CUDA_SETTINGS)
	$(call announce,compile)$(NVCC_COMPILE) -MMD -MP -c $< -o $@

CUDA_OBJECTS += $(patsubst %.cu,$(BUILD)/%.o,$(sort $(wildcard cuda/*.cu)))
# The static runtime loads the driver on first use, so the program also starts without one.
CUDA_LIBS += $(CUDA_LIBRARY_PATH) -lcudart_static -lstdc++ -ldl -lrt -lpthread
