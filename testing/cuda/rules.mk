# The GPU's test programs. Each is built for the host shim, in shim/, and for a real GPU if there is
# an nvcc. None needs MPI or cmocka.

GPU_TESTS := $(BUILD)/testing/cuda
SHIM := $(GPU_TESTS)/shim
SHIM_CXX = g++
SHIM_COMPILE = $(SHIM_CXX) -std=c++17 -O2 -Itesting/cuda/shim -Isrc -Icuda -Itesting -Wall -Wextra \
    -Wshadow -Wno-missing-field-initializers -Wno-unknown-pragmas $(WERROR_FLAGS) \
    $(SANITIZE_FLAGS) -MMD -MP
SHIM_OBJECTS := $(patsubst %.cu,$(SHIM)/%.o,$(wildcard cuda/*.cu cuda/*/*.cu)) \
    $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard testing/cuda/shim/*.cpp))
GPU_SUPPORT := $(call objects_of,$(addprefix testing/support/,kernel_check.c sweep_order.c test_problem.c))

$(SHIM)/%.o: %.cu $(SETTINGS)
	$(call announce,compile)$(SHIM_COMPILE) -x c++ -c $< -o $@

$(SHIM)/%.o: testing/cuda/shim/%.cpp $(SETTINGS)
	$(call announce,compile)$(SHIM_COMPILE) -c $< -o $@

# These two run on several ranks.
$(SHIM)/xhpcg: $(MAIN_OBJECT)
$(SHIM)/counts: $(SHIM)/testing/cuda/counts.o
$(SHIM)/xhpcg $(SHIM)/counts: $(CORE_OBJECTS) $(SHIM_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) -o $@ -lstdc++ $(LIBS)

SHIM_PROGRAMS := $(addprefix $(SHIM)/,gpu_check shim_check tune)
$(SHIM_PROGRAMS): $(SHIM)/%: $(SHIM)/testing/cuda/%.o $(UNIT_OBJECTS) $(SHIM_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) -o $@ $(STAND_INS:%=-Wl,--wrap=%) -lstdc++ $(LIBS)
$(SHIM)/shim_check: STAND_INS = messages_reach_gpu_memory $(addprefix channel_,open destroy send wait)
$(SHIM)/gpu_check $(GPU_TESTS)/gpu_check: $(GPU_SUPPORT)
TEST_PROGRAMS += $(SHIM)/xhpcg $(SHIM)/counts $(SHIM_PROGRAMS)

ifeq ($(WITH_CUDA),yes)
GPU_PROGRAMS := $(addprefix $(GPU_TESTS)/,gpu_check tune cusparse)
$(GPU_PROGRAMS): %: %.o $(UNIT_OBJECTS) $(CUDA_OBJECTS) $(LINK_SETTINGS)
	$(call announce,link)$(LINK) $(filter %.o,$^) -o $@ $(CUDA_LIBS) $(MORE_CUDA_LIBS) $(LIBS)
$(GPU_TESTS)/cusparse: MORE_CUDA_LIBS = -lcusparse $(CUDA_LIBRARY_PATH:-L%=-Xlinker -rpath=%)
TEST_PROGRAMS += $(GPU_PROGRAMS)
endif
