# Builds the CUDA back end. CUDA_ARCHS='90' narrows the machine code, which shortens the build.

CUDA_ARCHS := $(filter $(NVCC_ARCHS),80 90 100)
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
$(eval $(call remember,$(CUDA_SETTINGS),CUDA_STATE))
$(CUDA_SETTINGS): | $(SETTINGS)

$(BUILD)/%.o: %.cu $(CUDA_SETTINGS)
	$(call announce,compile)$(NVCC_COMPILE) -MMD -MP -c $< -o $@

CUDA_OBJECTS += $(patsubst %.cu,$(BUILD)/%.o,$(sort $(wildcard cuda/*.cu cuda/*/*.cu)))
# The static runtime loads the driver on first use, so the program also starts without one.
CUDA_LIBS += $(CUDA_LIBRARY_PATH) -lcudart_static -lstdc++ -ldl -lrt -lpthread
